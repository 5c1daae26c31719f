// CHLO's ops on complex numbers. The inverse functions follow Hull, Fairgrieve and Tang (1997) and
// Kahan (1987), in f64, with the branch cuts of C99.
#include "legalize/chlo/formulas.h"

// Beyond LARGE the 1 beside z does not count. Below TINY a square would underflow.
static const double LARGE = 0x1p60, TINY = 0x1p-400;

static th_term *conjugate(th_term *z) { return COMPLEX(REAL(z), NEG(IMAG(z))); }

static th_term *square(th_term *z) {
  th_term *x = REAL(z), *y = IMAG(z), *size = ABS(x);
  th_term *cancels = AND(EQ(size, ABS(y)), LT(size, INFINITY));
  th_term *twice = SELECT(GT(size, 1), MUL(x, MUL(y, 2)), MUL(MUL(x, 2), y));
  return COMPLEX(SELECT(cancels, 0, MUL(SUB(x, y), ADD(x, y))),
                 SELECT(GT(MINIMUM(size, ABS(y)), 1), MUL(MUL(x, y), 2), twice));
}

// The parts are d and h in asin(z) = atan2(x, d) +- ih and acos(z) = atan2(d, x) -+ ih. They come
// from the distances to -1 and 1, whose mean is cosh(h), with each difference rewritten as a sum.
static th_term *arc_kernel(th_term *z) {
  th_term *x = ABS(REAL(z)), *y = ABS(IMAG(z)), *y_squared = square_of(y);
  th_term *beyond = ADD(x, 1), *gap = ABS(SUB(x, 1)), *is_inside = LE(x, 1);
  th_term *far = HYPOT(beyond, y), *near = HYPOT(gap, y), *mean = MUL(ADD(far, near), 0.5);
  th_term *far_sum = ADD(far, beyond), *near_sum = ADD(near, gap);
  th_term *far_excess = DIV(y_squared, far_sum), *half = MUL(ADD(mean, x), 0.5);

  th_term *inner = SQRT(MUL(half, ADD(far_excess, near_sum)));
  th_term *outer = MUL(y, SQRT(ADD(DIV(half, far_sum), DIV(half, near_sum))));

  th_term *is_between = LT(x, 1);
  th_term *excess = ADD(far_excess, SELECT(is_between, DIV(y_squared, near_sum), near_sum));
  th_term *root = SQRT(MUL(excess, MUL(ADD(mean, 1), 0.5)));
  th_term *height = SELECT(AND(is_between, LT(y, TINY)), DIV(y, SQRT(MUL(gap, beyond))),
                           LOG1P(ADD(MUL(excess, 0.5), root)));

  th_term *far_height = ADD(LOG(HYPOT(MUL(x, 0.5), MUL(y, 0.5))), 2 * M_LN2);
  // On the imaginary axis any positive d gives the right angle.
  th_term *width = SELECT(AND(EQ(x, 0), is_nan(y)), 1, SELECT(is_inside, inner, outer));
  return SELECT(OR(GT(x, LARGE), GT(y, LARGE)), COMPLEX(y, far_height), COMPLEX(width, height));
}

static th_term *arc_sine(th_term *z) {
  th_term *kernel = arc_kernel(z);
  return COMPLEX(ATAN2(REAL(z), REAL(kernel)), times_sign_of(IMAG(kernel), IMAG(z)));
}

static th_term *arc_cosine(th_term *z) {
  th_term *kernel = arc_kernel(z);
  return COMPLEX(ATAN2(REAL(kernel), REAL(z)), NEG(times_sign_of(IMAG(kernel), IMAG(z))));
}

static th_term *area_cosine(th_term *z) {
  th_term *kernel = arc_kernel(z);
  return COMPLEX(IMAG(kernel), times_sign_of(ATAN2(REAL(kernel), REAL(z)), IMAG(z)));
}

static th_term *area_sine(th_term *z) { return over_i(arc_sine(times_i(z))); }

static th_term *area_tangent(th_term *z) {
  th_term *x = ABS(REAL(z)), *y = ABS(IMAG(z)), *gap = SUB(1, x), *y_squared = square_of(y);
  th_term *usual = MUL(LOG1P(DIV(MUL(x, 4), ADD(square_of(gap), y_squared))), 0.25);
  th_term *at_pole = MUL(SUB(M_LN2, LOG(y)), 0.5);
  th_term *angle = MUL(ATAN2(MUL(y, 2), SUB(MUL(gap, ADD(1, x)), y_squared)), 0.5);
  th_term *near = COMPLEX(SELECT(AND(EQ(x, 1), LT(y, TINY)), at_pole, usual), angle);

  // Far out it is 1 / z + i pi / 2.
  th_term *half_size = HYPOT(MUL(x, 0.5), MUL(y, 0.5));
  th_term *reciprocal = DIV(DIV(MUL(x, 0.25), half_size), half_size);
  th_term *far = COMPLEX(SELECT(is_infinite(half_size), 0, reciprocal),
                         SELECT(is_nan(ADD(half_size, y)), NAN, M_PI_2));
  th_term *result = SELECT(OR(GT(x, LARGE), GT(y, LARGE)), far, near);
  th_term *real = SELECT(EQ(x, 0), 0, REAL(result));
  return COMPLEX(times_sign_of(real, REAL(z)), times_sign_of(IMAG(result), IMAG(z)));
}

static th_term *arc_tangent(th_term *z) { return over_i(area_tangent(times_i(z))); }
static th_term *hyperbolic_cosine(th_term *z) { return COS(times_i(z)); }
static th_term *hyperbolic_sine(th_term *z) { return over_i(SIN(times_i(z))); }
static th_term *tangent(th_term *z) { return TAN(z); }

const th_formula th_chlo_complex_formulas[] = {
    {TH_CHLO_ACOS, TH_FORMULA_IN_F64, .unary = arc_cosine},
    {TH_CHLO_ACOSH, TH_FORMULA_IN_F64, .unary = area_cosine},
    {TH_CHLO_ASIN, TH_FORMULA_IN_F64, .unary = arc_sine},
    {TH_CHLO_ASIN_ACOS_KERNEL, TH_FORMULA_IN_F64, .unary = arc_kernel},
    {TH_CHLO_ASINH, TH_FORMULA_IN_F64, .unary = area_sine},
    {TH_CHLO_ATAN, TH_FORMULA_IN_F64, .unary = arc_tangent},
    {TH_CHLO_ATANH, TH_FORMULA_IN_F64, .unary = area_tangent},
    {TH_CHLO_CONJ, TH_FORMULA_AS_GIVEN, .unary = conjugate},
    {TH_CHLO_COSH, TH_FORMULA_AS_GIVEN, .unary = hyperbolic_cosine},
    {TH_CHLO_SINH, TH_FORMULA_AS_GIVEN, .unary = hyperbolic_sine},
    {TH_CHLO_SQUARE, TH_FORMULA_AS_GIVEN, .unary = square},
    {TH_CHLO_TAN, TH_FORMULA_AS_GIVEN, .unary = tangent},
    {0},
};
