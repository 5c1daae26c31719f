// CHLO's ops on integers and real floats that take a few elementary steps.
#include "legalize/chlo/formulas.h"

#include "tinyhlo/type.h"

// Beyond this, x^2 + 1 is x^2 even in f64.
static const double LARGE = 0x1p28;

static th_term *identity(th_term *x) { return x; }
static th_term *is_negative_infinity(th_term *x) { return EQ(x, -INFINITY); }
static th_term *is_positive_infinity(th_term *x) { return EQ(x, INFINITY); }

// ---- Trigonometry

static th_term *other_leg(th_term *x) { return SQRT(MUL(SUB(1, x), ADD(1, x))); }
static th_term *arc_cosine(th_term *x) { return ATAN2(other_leg(x), x); }
static th_term *arc_sine(th_term *x) { return ATAN2(x, other_leg(x)); }
static th_term *arc_tangent(th_term *x) { return ATAN2(x, 1); }
static th_term *tangent(th_term *x) { return TAN(x); }

// exp(x) / 2, which is still finite a little after exp(x) has overflowed.
static th_term *half_exp(th_term *x) {
  th_term *root = EXP(MUL(x, 0.5));
  return MUL(MUL(root, 0.5), root);
}

static th_term *hyperbolic_cosine(th_term *x) {
  th_term *size = ABS(x), *grown = EXP(size);
  return SELECT(is_infinite(grown), half_exp(size), ADD(MUL(grown, 0.5), DIV(0.5, grown)));
}

static th_term *hyperbolic_sine(th_term *x) {
  th_term *size = ABS(x), *growth = EXPM1(size);
  th_term *usual = MUL(ADD(growth, DIV(growth, ADD(growth, 1))), 0.5);
  return MUL(SIGN(x), SELECT(is_infinite(growth), half_exp(size), usual));
}

static th_term *area_cosine(th_term *x) {
  th_term *below = SQRT(SUB(x, 1)), *above = SQRT(ADD(x, 1));
  return SELECT(GT(x, LARGE), ADD(LOG(x), M_LN2), LOG1P(MUL(below, ADD(above, below))));
}

static th_term *area_sine(th_term *x) {
  th_term *size = ABS(x), *square = square_of(x);
  th_term *excess = DIV(square, ADD(SQRT(ADD(square, 1)), 1));
  return MUL(SIGN(x), SELECT(GT(size, LARGE), ADD(LOG(size), M_LN2), LOG1P(ADD(size, excess))));
}

static th_term *area_tangent(th_term *x) { return MUL(SUB(LOG1P(x), LOG1P(NEG(x))), 0.5); }

// ---- Bits

// Floats of one sign are ordered like their bits, so the neighbour is one step away.
static th_term *next_after(th_term *x, th_term *toward) {
  th_type *element = th_term_element(x);
  th_term *bits = th_term_bits(x), *one = th_term_like(bits, 1);
  th_term *sign = AND(th_term_bits(toward), -ldexp(1, th_type_width(element) - 1));
  th_term *grows = EQ(LT(x, toward), GT(x, 0));
  th_term *next = SELECT(EQ(x, 0), OR(sign, one), SELECT(grows, ADD(bits, one), SUB(bits, one)));
  th_term *moved = th_term_cast(TH_HLO_BITCAST_CONVERT, next, element);
  return SELECT(is_nan(x), x, SELECT(OR(is_nan(toward), EQ(x, toward)), toward, moved));
}

static th_term *low_half(th_term *x) { return AND(x, UINT32_MAX); }
static th_term *high_half(th_term *x) { return TH_TERM_BINARY(SHIFT_RIGHT_LOGICAL, x, 32); }

// The upper half of the double-width product.
static th_term *multiply_high(th_term *x, th_term *y) {
  th_type *element = th_term_element(x);
  bool is_unsigned = th_type_is_unsigned(element);
  if (th_type_width(element) <= 32) {
    th_type *wide = th_type_get_integer(th_type_context(element), 64, th_type_signedness(element));
    th_term *product =
        MUL(th_term_cast(TH_HLO_CONVERT, x, wide), th_term_cast(TH_HLO_CONVERT, y, wide));
    return th_term_binary(is_unsigned ? TH_HLO_SHIFT_RIGHT_LOGICAL : TH_HLO_SHIFT_RIGHT_ARITHMETIC,
                          TH_TERM(product), TH_TERM(th_type_width(element)));
  }
  th_term *x_low = low_half(x), *x_high = high_half(x);
  th_term *y_low = low_half(y), *y_high = high_half(y);
  th_term *first = ADD(MUL(x_high, y_low), high_half(MUL(x_low, y_low)));
  th_term *second = ADD(MUL(x_low, y_high), low_half(first));
  th_term *high = ADD(MUL(x_high, y_high), ADD(high_half(first), high_half(second)));
  return is_unsigned ? high : SUB(high, ADD(SELECT(LT(x, 0), y, 0), SELECT(LT(y, 0), x, 0)));
}

const th_formula th_chlo_elementary_formulas[] = {
    {TH_CHLO_ACOS, TH_FORMULA_AT_LEAST_F32, .unary = arc_cosine},
    {TH_CHLO_ACOSH, TH_FORMULA_AT_LEAST_F32, .unary = area_cosine},
    {TH_CHLO_ASIN, TH_FORMULA_AT_LEAST_F32, .unary = arc_sine},
    {TH_CHLO_ASINH, TH_FORMULA_AT_LEAST_F32, .unary = area_sine},
    {TH_CHLO_ATAN, TH_FORMULA_AT_LEAST_F32, .unary = arc_tangent},
    {TH_CHLO_ATANH, TH_FORMULA_AT_LEAST_F32, .unary = area_tangent},
    {TH_CHLO_CONJ, TH_FORMULA_AS_GIVEN, .unary = identity},
    {TH_CHLO_COSH, TH_FORMULA_AT_LEAST_F32, .unary = hyperbolic_cosine},
    {TH_CHLO_IS_INF, TH_FORMULA_AT_LEAST_F32, .unary = is_infinite},
    {TH_CHLO_IS_NEG_INF, TH_FORMULA_AT_LEAST_F32, .unary = is_negative_infinity},
    {TH_CHLO_IS_POS_INF, TH_FORMULA_AT_LEAST_F32, .unary = is_positive_infinity},
    {TH_CHLO_MULHI, TH_FORMULA_AS_GIVEN, .binary = multiply_high},
    {TH_CHLO_NEXT_AFTER, TH_FORMULA_AS_GIVEN, .binary = next_after},
    {TH_CHLO_SINH, TH_FORMULA_AT_LEAST_F32, .unary = hyperbolic_sine},
    {TH_CHLO_SQUARE, TH_FORMULA_AS_GIVEN, .unary = square_of},
    {TH_CHLO_TAN, TH_FORMULA_AS_GIVEN, .unary = tangent},
    {0},
};
