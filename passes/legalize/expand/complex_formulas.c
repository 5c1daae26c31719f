// Complex arithmetic on real and imaginary parts. What has more than one rounding is computed in
// f64. Infinities, NaNs, signed zeros and branch cuts follow Annex G of C99.
#include "legalize/expand/complex_formulas.h"

#include "dialects/hlo/hlo.h"
#include "tinyhlo/type.h"

static th_term *real_number(th_term *like, double number) {
  return COMPLEX(th_term_like(REAL(like), number), 0);
}
static th_term *times_real(th_term *z, th_term *factor) {
  return COMPLEX(MUL(REAL(z), factor), MUL(IMAG(z), factor));
}
static th_term *over_real(th_term *z, th_term *divisor) {
  return COMPLEX(DIV(REAL(z), divisor), DIV(IMAG(z), divisor));
}
static th_term *squared_size(th_term *z) { return ADD(square_of(REAL(z)), square_of(IMAG(z))); }
static th_term *equals(th_term *z, double real) { return AND(EQ(REAL(z), real), EQ(IMAG(z), 0)); }

// ---- Order: by the real parts, and where those are equal by the imaginary ones

static th_term *ordered(th_hlo_direction direction, th_term *z, th_term *w) {
  th_term *by_real = th_term_compare(direction, TH_TERM(REAL(z)), TH_TERM(REAL(w)));
  th_term *by_imag = th_term_compare(direction, TH_TERM(IMAG(z)), TH_TERM(IMAG(w)));
  if (direction == TH_HLO_EQ)
    return AND(by_real, by_imag);
  return direction == TH_HLO_NE ? OR(by_real, by_imag)
                                : SELECT(EQ(REAL(z), REAL(w)), by_imag, by_real);
}

static th_term *compare(th_term *z, th_term *w) {
  return ordered(th_hlo_direction_of(th_term_op(z)), z, w);
}
static th_term *maximum(th_term *z, th_term *w) { return SELECT(ordered(TH_HLO_LT, z, w), w, z); }
static th_term *minimum(th_term *z, th_term *w) { return SELECT(ordered(TH_HLO_LT, w, z), w, z); }

// ---- Arithmetic

static th_term *negate(th_term *z) { return COMPLEX(NEG(REAL(z)), NEG(IMAG(z))); }

// Squares of floats fit in doubles. The rest stays in floats, of which a register holds more.
static th_term *absolute(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z);
  th_type *part = th_term_element(x), *f64 = th_type_get_float(th_type_context(part), TH_F64);
  if (part == f64)
    return HYPOT(x, y);
  th_term *root = SQRT(ADD(square_of(th_term_cast(TH_HLO_CONVERT, x, f64)),
                           square_of(th_term_cast(TH_HLO_CONVERT, y, f64))));
  root = SELECT(is_infinite(x), INFINITY, th_term_cast(TH_HLO_CONVERT, root, part));
  return SELECT(is_infinite(y), INFINITY, root);
}

static th_term *add(th_term *z, th_term *w) {
  return COMPLEX(ADD(REAL(z), REAL(w)), ADD(IMAG(z), IMAG(w)));
}

static th_term *subtract(th_term *z, th_term *w) {
  return COMPLEX(SUB(REAL(z), REAL(w)), SUB(IMAG(z), IMAG(w)));
}

static th_term *multiply(th_term *z, th_term *w) {
  th_term *a = REAL(z), *b = IMAG(z), *c = REAL(w), *d = IMAG(w);
  return COMPLEX(SUB(MUL(a, c), MUL(b, d)), ADD(MUL(a, d), MUL(b, c)));
}

// A number of moderate size, which is the original times `scale`. For an infinite original that is
// 0, and the number gives only the direction.
typedef struct {
  th_term *number, *scale;
} scaled;

static scaled normalize(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z), *scale = th_term_scale(x, y);
  th_term *x_is_infinite = is_infinite(x), *y_is_infinite = is_infinite(y);
  th_term *is_unbounded = OR(x_is_infinite, y_is_infinite);
  th_term *direction = COMPLEX(times_sign_of(SELECT(x_is_infinite, 1, 0), x),
                               times_sign_of(SELECT(y_is_infinite, 1, 0), y));
  return (scaled){SELECT(is_unbounded, direction, times_real(z, scale)),
                  SELECT(is_unbounded, 0, scale)};
}

static th_term *divide(th_term *z, th_term *w) {
  scaled top = normalize(z), bottom = normalize(w);
  th_term *conjugate = COMPLEX(REAL(bottom.number), NEG(IMAG(bottom.number)));
  th_term *norm = squared_size(bottom.number);
  th_term *quotient = over_real(multiply(top.number, conjugate), norm);
  // Equal scales cancel first. Unequal ones pull the same way, and their ratio may overflow.
  th_term *cancels = EQ(top.scale, bottom.scale);
  th_term *factor = SELECT(cancels, DIV(bottom.scale, top.scale), bottom.scale);
  th_term *usual = over_real(times_real(quotient, factor), SELECT(cancels, 1, top.scale));
  return SELECT(EQ(norm, 0), over_real(z, REAL(w)), usual);
}

static th_term *sign(th_term *z) {
  th_term *moderate = times_real(z, th_term_scale(REAL(z), IMAG(z)));
  return SELECT(equals(z, 0), real_number(z, 0), over_real(moderate, SQRT(squared_size(moderate))));
}

// ---- Roots

static th_term *square_root(th_term *z) {
  scaled moderate = normalize(z);
  th_term *y = IMAG(z), *sum = ADD(ABS(REAL(moderate.number)), SQRT(squared_size(moderate.number)));
  th_term *larger = DIV(SQRT(MUL(sum, 0.5)), SQRT(moderate.scale));
  th_term *ratio = SELECT(EQ(larger, 0), 0, DIV(ABS(y), MUL(larger, 2)));
  th_term *smaller = SELECT(is_infinite(y), INFINITY, ratio);
  th_term *root = SELECT(LT(REAL(z), 0), COMPLEX(smaller, larger), COMPLEX(larger, smaller));
  return COMPLEX(REAL(root), times_sign_of(IMAG(root), y));
}

static th_term *reciprocal_root(th_term *z) { return divide(real_number(z, 1), square_root(z)); }

static th_term *cube_root(th_term *z) {
  th_term *angle = DIV(ATAN2(IMAG(z), REAL(z)), 3);
  th_term *scale = th_term_scale(REAL(z), IMAG(z)), *size = absolute(times_real(z, scale));
  th_term *root = DIV(th_term_unary(TH_HLO_CBRT, size), th_term_unary(TH_HLO_CBRT, scale));
  return times_real(COMPLEX(COS(angle), SIN(angle)), root);
}

// ---- Exponentials

// factor * growth, where growth is `share` * exp(x) and may overflow although the product does not.
// A zero factor stays zero whatever the growth.
static th_term *grow(th_term *factor, th_term *growth, th_term *share, th_term *x) {
  th_term *root = EXP(MUL(x, 0.5));
  th_term *product =
      SELECT(is_infinite(growth), MUL(MUL(MUL(root, share), factor), root), MUL(factor, growth));
  return SELECT(EQ(factor, 0), MUL(factor, share), product);
}

// As in the evaluator, an angle that is not finite gives NaN whatever the magnitude.
static th_term *exponential(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z), *growth = EXP(x), *one = th_term_like(x, 1);
  return COMPLEX(grow(COS(y), growth, one, x), grow(SIN(y), growth, one, x));
}

static th_term *exponential_minus_one(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z), *whole = exponential(z);
  th_term *near = SUB(MUL(EXPM1(x), COS(y)), MUL(square_of(SIN(MUL(y, 0.5))), 2));
  return COMPLEX(SELECT(LT(ABS(x), 1), near, SUB(REAL(whole), 1)), IMAG(whole));
}

// Near a pole, 1 + exp(z) would cancel.
static th_term *logistic(th_term *z) {
  th_term *is_left = LT(REAL(z), 0), *inner = SELECT(is_left, z, negate(z));
  th_term *x = REAL(inner), *y = IMAG(inner);
  th_term *small = SELECT(is_infinite(x), real_number(z, 0), exponential(inner));
  th_term *near = ADD(MUL(EXPM1(x), COS(y)), MUL(square_of(COS(MUL(y, 0.5))), 2));
  th_term *sum = COMPLEX(SELECT(GT(x, -1), near, ADD(REAL(small), 1)), IMAG(small));
  return divide(SELECT(is_left, small, real_number(z, 1)), sum);
}

static th_term *times_cosh(th_term *factor, th_term *x) {
  return grow(factor, th_term_unary(TH_CHLO_COSH, x), th_term_like(x, 0.5), ABS(x));
}

static th_term *times_sinh(th_term *factor, th_term *x) {
  th_term *share = times_sign_of(th_term_like(x, 0.5), x);
  th_term *product = grow(factor, th_term_unary(TH_CHLO_SINH, x), share, ABS(x));
  return SELECT(AND(EQ(x, 0), is_nan(factor)), x, product);
}

// An infinite size with no known angle is an infinity and a NaN.
static th_term *keep_infinite(th_term *part, th_term *exponent) {
  return SELECT(AND(is_infinite(exponent), is_nan(part)), INFINITY, part);
}

static th_term *cosine(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z);
  return COMPLEX(keep_infinite(times_cosh(COS(x), y), y), times_sinh(NEG(SIN(x)), y));
}

static th_term *sine(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z);
  return COMPLEX(times_cosh(SIN(x), y), keep_infinite(times_sinh(COS(x), y), y));
}

static th_term *hyperbolic_tangent(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z), *size = ABS(x), *cos_y = COS(y), *swing = MUL(SIN(y), cos_y);
  th_term *sinh_x = th_term_unary(TH_CHLO_SINH, x), *cosh_x = th_term_unary(TH_CHLO_COSH, x);
  th_term *near =
      over_real(COMPLEX(MUL(sinh_x, cosh_x), swing), ADD(square_of(sinh_x), square_of(cos_y)));
  // Beyond 20 the real part rounds to 1.
  th_term *decay = MUL(EXP(NEG(size)), 2), *fading = MUL(MUL(swing, decay), decay);
  th_term *far = COMPLEX(SIGN(x), SELECT(AND(is_infinite(x), is_nan(swing)), 0, fading));
  th_term *result = SELECT(AND(GT(size, 20), GE(ABS(IMAG(far)), 0)), far, near);
  return COMPLEX(SELECT(EQ(x, 0), x, REAL(result)), SELECT(EQ(y, 0), y, IMAG(result)));
}

static th_term *tangent(th_term *z) { return over_i(hyperbolic_tangent(times_i(z))); }

// ---- Logarithms

// What rounding took from `sum`, the sum of x and y (Knuth).
static th_term *sum_error(th_term *sum, th_term *x, th_term *y) {
  th_term *from_y = SUB(sum, x);
  return ADD(SUB(x, SUB(sum, from_y)), SUB(y, from_y));
}

// What rounding took from `square`, the square of x (Dekker).
static th_term *square_error(th_term *square, th_term *x) {
  th_term *spread = MUL(x, 0x1p27 + 1), *head = SUB(spread, SUB(spread, x)), *tail = SUB(x, head);
  return ADD(ADD(SUB(square_of(head), square), MUL(MUL(head, tail), 2)), square_of(tail));
}

// |z|^2 + offset, accurate even where the terms cancel.
static th_term *squared_size_plus(th_term *z, th_term *offset) {
  th_term *x = REAL(z), *y = IMAG(z), *x_squared = square_of(x), *y_squared = square_of(y);
  th_term *partial = ADD(offset, x_squared), *total = ADD(partial, y_squared);
  th_term *error = ADD(sum_error(partial, offset, x_squared), sum_error(total, partial, y_squared));
  if (!th_term_is_widened(z))
    error = ADD(error, ADD(square_error(x_squared, x), square_error(y_squared, y)));
  return ADD(total, error);
}

// `excess` is |z|^2 - 1.
static th_term *logarithm_with(th_term *z, th_term *excess) {
  scaled moderate = normalize(z);
  th_term *far = SUB(MUL(LOG(squared_size(moderate.number)), 0.5), LOG(moderate.scale));
  th_term *is_near_one = AND(GT(excess, -0.75), LT(excess, 3));
  return COMPLEX(SELECT(is_near_one, MUL(LOG1P(excess), 0.5), far), ATAN2(IMAG(z), REAL(z)));
}

static th_term *logarithm(th_term *z) {
  return logarithm_with(z, squared_size_plus(z, th_term_like(REAL(z), -1)));
}

static th_term *binary_exponential(th_term *z) {
  return exponential(times_real(z, th_term_like(REAL(z), log(2))));
}

static th_term *binary_logarithm(th_term *z) {
  return over_real(logarithm(z), th_term_like(REAL(z), log(2)));
}

static th_term *logarithm_plus_one(th_term *z) {
  return logarithm_with(COMPLEX(ADD(REAL(z), 1), IMAG(z)), squared_size_plus(z, MUL(REAL(z), 2)));
}

// A size of 0 or infinity needs no angle.
static th_term *power(th_term *z, th_term *w) {
  th_term *exponent = multiply(w, logarithm(z)), *size = REAL(exponent);
  th_term *usual = exponential(exponent), *has_no_angle = is_nan(REAL(usual));
  th_term *vanishes = OR(AND(equals(z, 0), GT(REAL(w), 0)), AND(has_no_angle, EQ(size, -INFINITY)));
  usual = COMPLEX(keep_infinite(REAL(usual), size), IMAG(usual));
  return SELECT(OR(equals(w, 0), equals(z, 1)), real_number(z, 1),
                SELECT(vanishes, real_number(z, 0), usual));
}

// This is atan(y / x), or half a turn from it. The specification's formula tells which, but it
// loses a small result, and the sign of one near half a turn.
static th_term *arc_tangent(th_term *y, th_term *x) {
  th_term *ratio = divide(y, x), *turned = times_i(ratio);
  th_term *excess = divide(add(turned, turned), subtract(real_number(x, 1), turned));
  th_term *twice = over_i(logarithm_plus_one(excess)), *angle = MUL(REAL(twice), 0.5);

  th_term *scale =
      th_term_scale(MAXIMUM(ABS(REAL(y)), ABS(IMAG(y))), MAXIMUM(ABS(REAL(x)), ABS(IMAG(x))));
  y = times_real(y, scale);
  x = times_real(x, scale);
  th_term *radius = square_root(add(multiply(x, x), multiply(y, y)));
  th_term *rough = over_i(logarithm(divide(add(x, times_i(y)), radius))), *size = ABS(REAL(rough));
  th_term *is_turned = GT(size, 2), *side = SELECT(GT(REAL(ratio), 0), -1, 1);
  th_term *small =
      COMPLEX(SELECT(is_turned, ADD(angle, MUL(side, M_PI)), angle), MUL(IMAG(twice), 0.5));
  return SELECT(AND(LT(squared_size(ratio), 0.0625), GE(size, 0)), small,
                COMPLEX(SELECT(is_turned, MUL(side, size), REAL(rough)), IMAG(rough)));
}

const th_formula th_hlo_complex_formulas[] = {
    {TH_HLO_ABS, TH_FORMULA_AS_GIVEN, .unary = absolute},
    {TH_HLO_ADD, TH_FORMULA_AS_GIVEN, .binary = add},
    {TH_HLO_ATAN2, TH_FORMULA_IN_F64, .binary = arc_tangent},
    {TH_HLO_CBRT, TH_FORMULA_IN_F64, .unary = cube_root},
    {TH_HLO_COMPARE, TH_FORMULA_AS_GIVEN, .binary = compare},
    {TH_HLO_COSINE, TH_FORMULA_IN_F64, .unary = cosine},
    {TH_HLO_DIVIDE, TH_FORMULA_IN_F64, .binary = divide},
    {TH_HLO_EXPONENTIAL, TH_FORMULA_IN_F64, .unary = exponential},
    {TH_HLO_EXPONENTIAL_MINUS_ONE, TH_FORMULA_IN_F64, .unary = exponential_minus_one},
    {TH_HLO_EXP2, TH_FORMULA_IN_F64, .unary = binary_exponential},
    {TH_HLO_LOG2, TH_FORMULA_IN_F64, .unary = binary_logarithm},
    {TH_HLO_LOG, TH_FORMULA_IN_F64, .unary = logarithm},
    {TH_HLO_LOG_PLUS_ONE, TH_FORMULA_IN_F64, .unary = logarithm_plus_one},
    {TH_HLO_LOGISTIC, TH_FORMULA_IN_F64, .unary = logistic},
    {TH_HLO_MAXIMUM, TH_FORMULA_AS_GIVEN, .binary = maximum},
    {TH_HLO_MINIMUM, TH_FORMULA_AS_GIVEN, .binary = minimum},
    {TH_HLO_MULTIPLY, TH_FORMULA_AS_GIVEN, .binary = multiply},
    {TH_HLO_NEGATE, TH_FORMULA_AS_GIVEN, .unary = negate},
    {TH_HLO_POWER, TH_FORMULA_IN_F64, .binary = power},
    {TH_HLO_RSQRT, TH_FORMULA_IN_F64, .unary = reciprocal_root},
    {TH_HLO_SIGN, TH_FORMULA_IN_F64, .unary = sign},
    {TH_HLO_SINE, TH_FORMULA_IN_F64, .unary = sine},
    {TH_HLO_SQRT, TH_FORMULA_IN_F64, .unary = square_root},
    {TH_HLO_SUBTRACT, TH_FORMULA_AS_GIVEN, .binary = subtract},
    {TH_HLO_TAN, TH_FORMULA_IN_F64, .unary = tangent},
    {TH_HLO_TANH, TH_FORMULA_IN_F64, .unary = hyperbolic_tangent},
    {0},
};
