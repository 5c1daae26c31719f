// What each elementwise op means for one element. Reals are computed in double and complex numbers
// in long double; storing the result rounds a float and wraps an integer.
#include "interp/scalar.h"

#include "tinyhlo/hlo.h"

#include <complex.h>
#include <math.h>

typedef const th_array_element *element;

// ---- Integers. They arrive extended to 64 bits, and unsigned arithmetic makes them wrap.

static bool is_negative(element type, uint64_t x) {
  return type->kind == TH_ARRAY_SIGNED && (int64_t)x < 0;
}
static uint64_t own_bits(element type, uint64_t x) { return x & UINT64_MAX >> (64 - type->width); }
static bool is_less(element type, uint64_t x, uint64_t y) {
  return type->kind == TH_ARRAY_SIGNED ? (int64_t)x < (int64_t)y : x < y;
}

// Defines the function `name` by the expression for its value.
#define INTEGER(name, expression)                                                                  \
  static uint64_t name(element type, uint64_t x, uint64_t y) {                                     \
    (void)type, (void)y;                                                                           \
    return expression;                                                                             \
  }

// clang-format off
INTEGER(integer_abs, is_negative(type, x) ? -x : x)
INTEGER(integer_add, type->kind == TH_ARRAY_BOOLEAN ? x | y : x + y)
INTEGER(integer_and, x & y)
INTEGER(integer_leading_zeros, x ? __builtin_clzll(x << (64 - type->width)) : type->width)
INTEGER(integer_maximum, is_less(type, x, y) ? y : x)
INTEGER(integer_minimum, is_less(type, x, y) ? x : y)
INTEGER(integer_multiply, x * y)
INTEGER(integer_negate, -x)
INTEGER(integer_not, ~x)
INTEGER(integer_or, x | y)
INTEGER(integer_popcnt, __builtin_popcountll(own_bits(type, x)))
INTEGER(integer_shift_left, y < (uint64_t)type->width ? x << y : 0)
INTEGER(integer_shift_right_logical, y < (uint64_t)type->width ? own_bits(type, x) >> y : 0)
INTEGER(integer_sign, is_negative(type, x) ? UINT64_MAX : x != 0)
INTEGER(integer_subtract, x - y)
INTEGER(integer_xor, x ^ y)
// clang-format on

static uint64_t integer_shift_right_arithmetic(element type, uint64_t x, uint64_t y) {
  int spare = 64 - type->width;
  return (uint64_t)((int64_t)(x << spare) >> spare >> (y < 63 ? y : 63));
}

static uint64_t integer_divide(element type, uint64_t x, uint64_t y) {
  if (y == 0)
    return UINT64_MAX;
  uint64_t magnitude = integer_abs(type, x, 0) / integer_abs(type, y, 0);
  return is_negative(type, x) != is_negative(type, y) ? -magnitude : magnitude;
}

static uint64_t integer_remainder(element type, uint64_t x, uint64_t y) {
  return x - integer_divide(type, x, y) * y;
}

static uint64_t integer_power(element type, uint64_t x, uint64_t y) {
  if (is_negative(type, y) && integer_abs(type, x, 0) != 1)
    return 0;
  uint64_t result = 1;
  for (; y; y /= 2, x *= x)
    if (y % 2)
      result *= x;
  return result;
}

// ---- Reals

static double real_add(double x, double y) { return x + y; }
static double real_divide(double x, double y) { return x / y; }
static double real_multiply(double x, double y) { return x * y; }
static double real_subtract(double x, double y) { return x - y; }
static double real_negate(double x) { return -x; }
static double real_real(double x) { return x; }
static double real_rsqrt(double x) { return 1 / sqrt(x); }
static double real_sign(double x) { return isnan(x) || x == 0 ? x : copysign(1, x); }
// glibc's cbrt can be more than 3 ULP off.
static double real_cbrt(double x) { return (double)cbrtl(x); }
// lgamma itself writes a global variable.
static double real_lgamma(double x) { return lgamma_r(x, &(int){0}); }
static double real_logistic(double x) { return x < 0 ? exp(x) / (1 + exp(x)) : 1 / (1 + exp(-x)); }

static double real_imag(double x) {
  (void)x;
  return 0;
}

static double real_maximum(double x, double y) {
  return isnan(x) || x > y || (x == y && signbit(y)) ? x : y;
}

static double real_minimum(double x, double y) {
  return isnan(x) || x < y || (x == y && signbit(x)) ? x : y;
}

// ---- Complex numbers

typedef th_scalar_complex wide;

static wide make(long double real, long double imag) {
  union {
    long double parts[2];
    wide whole;
  } number = {{real, imag}};
  return number.whole;
}

static wide complex_abs(wide z) { return cabsl(z); }
static wide complex_imag(wide z) { return cimagl(z); }
static wide complex_real(wide z) { return creall(z); }
static wide complex_negate(wide z) { return -z; }
static wide complex_cbrt(wide z) { return cbrtl(cabsl(z)) * cexpl(make(0, cargl(z) / 3)); }

// C's own * and / leave the signs of zeros, and the second part of an infinity, to the compiler.
static wide product(wide z, wide w) {
  long double a = creall(z), b = cimagl(z), c = creall(w), d = cimagl(w);
  return make(a * c - b * d, a * d + b * c);
}

static wide times_i(wide z) { return make(-cimagl(z), creall(z)); }
static bool is_infinite(wide z) { return isinf(creall(z)) || isinf(cimagl(z)); }

// Of an infinity only the direction counts.
static wide finite_stand_in(wide z) {
  long double x = creall(z), y = cimagl(z);
  return is_infinite(z) ? make(copysignl(isinf(x) != 0, x), copysignl(isinf(y) != 0, y)) : z;
}

static wide quotient(wide z, wide w) {
  if (w == 0)
    return z / creall(w);
  long double scale = (is_infinite(z) ? INFINITY : 1) / (is_infinite(w) ? INFINITY : 1);
  z = finite_stand_in(z);
  w = finite_stand_in(w);
  return product(z, conjl(w)) / creall(product(w, conjl(w))) * scale;
}

static wide complex_rsqrt(wide z) { return quotient(1, csqrtl(z)); }

static wide complex_sign(wide z) {
  if (isnan(creall(z)) || isnan(cimagl(z)))
    return make(NAN, NAN);
  return z == 0 ? 0 : z / cabsl(z);
}

// An angle that is not finite gives NaN whatever the magnitude, which C does not promise.
static wide complex_exp(wide z) { return isfinite(cimagl(z)) ? cexpl(z) : make(NAN, NAN); }

static wide complex_expm1(wide z) {
  long double x = creall(z), y = cimagl(z), half_sine = sinl(y / 2);
  if (!(fabsl(x) < 1))
    return complex_exp(z) - 1;
  return make(expm1l(x) * cosl(y) - 2 * half_sine * half_sine, expl(x) * sinl(y));
}

static wide complex_log1p(wide z) {
  long double x = creall(z), y = cimagl(z);
  if (!(fabsl(x) < 0.5L && fabsl(y) < 2))
    return clogl(make(1 + x, y));
  return make(log1pl(fmal(x, x, fmal(y, y, 2 * x))) / 2, atan2l(y, 1 + x));
}

// Near a pole, 1 + exp(z) would cancel.
static wide complex_logistic(wide z) {
  bool is_left = creall(z) < 0;
  wide inner = is_left ? z : -z, small = isinf(creall(z)) ? 0 : complex_exp(inner);
  long double x = creall(inner), y = cimagl(inner), half_cosine = cosl(y / 2);
  long double sum =
      x > -1 ? expm1l(x) * cosl(y) + 2 * half_cosine * half_cosine : 1 + creall(small);
  return quotient(is_left ? small : 1, make(sum, cimagl(small)));
}

// This is atan(y / x), or half a turn from it. The specification's formula tells which, but it
// loses a small result, and the sign of one near half a turn.
static wide arc_tangent(wide y, wide x) {
  wide radius = csqrtl(product(x, x) + product(y, y)), ratio = quotient(y, x);
  wide rough = -times_i(clogl(quotient(x + times_i(y), radius)));
  long double size = fabsl(creall(rough)), side = creall(ratio) > 0 ? -1 : 1;
  if (cabsl(ratio) < 0.25L && !isnan(size))
    return size > 2 ? catanl(ratio) + side * M_PI : catanl(ratio);
  return size > 2 ? make(side * size, cimagl(rough)) : rough;
}

static wide power(wide z, wide w) {
  if (w == 0 || z == 1)
    return 1;
  return z == 0 && creall(w) > 0 ? 0 : cexpl(product(w, clogl(z)));
}

static bool is_before(wide z, wide w) {
  return creall(z) == creall(w) ? cimagl(z) < cimagl(w) : creall(z) < creall(w);
}

#define COMPLEX(name, expression)                                                                  \
  static wide name(element type, wide z, wide w) {                                                 \
    (void)type;                                                                                    \
    return expression;                                                                             \
  }

// clang-format off
COMPLEX(complex_add, make((double)creall(z) + (double)creall(w), (double)cimagl(z) + (double)cimagl(w)))
COMPLEX(complex_atan2, arc_tangent(z, w))
COMPLEX(complex_divide, quotient(z, w))
COMPLEX(complex_maximum, is_before(z, w) ? w : z)
COMPLEX(complex_minimum, is_before(w, z) ? w : z)
COMPLEX(complex_power, power(z, w))
COMPLEX(complex_subtract, complex_add(type, z, -w))
// clang-format on

// Each of the four products is rounded, as it is in compiled code.
static wide complex_multiply(element type, wide z, wide w) {
  double a = (double)creall(z), b = (double)cimagl(z), c = (double)creall(w), d = (double)cimagl(w);
  return make(th_array_round(type, a * c) - th_array_round(type, b * d),
              th_array_round(type, a * d) + th_array_round(type, b * c));
}

// The exponent is rounded to f64, as compiled code has it.
static wide complex_exp2(wide z) {
  return complex_exp(make((double)creall(z) * log(2), (double)cimagl(z) * log(2)));
}
static wide complex_log2(wide z) { return clogl(z) / logl(2); }

// ---- The table

#define OP(kind) [(kind)-TH_KINDS_HLO]

static const th_scalar_meaning MEANINGS[] = {
    OP(TH_HLO_ABS) = {integer_abs, .real_unary = fabs, .complex_unary = complex_abs},
    OP(TH_HLO_CBRT) = {.real_unary = real_cbrt, .complex_unary = complex_cbrt},
    OP(TH_HLO_CEIL) = {.real_unary = ceil},
    OP(TH_HLO_COSINE) = {.real_unary = cos, .complex_unary = ccosl},
    OP(TH_HLO_COUNT_LEADING_ZEROS) = {.integer = integer_leading_zeros},
    OP(TH_HLO_EXPONENTIAL) = {.real_unary = exp, .complex_unary = complex_exp},
    OP(TH_HLO_EXPONENTIAL_MINUS_ONE) = {.real_unary = expm1, .complex_unary = complex_expm1},
    OP(TH_HLO_FLOOR) = {.real_unary = floor},
    OP(TH_HLO_IMAG) = {.real_unary = real_imag, .complex_unary = complex_imag},
    OP(TH_HLO_EXP2) = {.real_unary = exp2, .complex_unary = complex_exp2},
    OP(TH_HLO_LOG2) = {.real_unary = log2, .complex_unary = complex_log2},
    OP(TH_HLO_LOG) = {.real_unary = log, .complex_unary = clogl},
    OP(TH_HLO_LOG_PLUS_ONE) = {.real_unary = log1p, .complex_unary = complex_log1p},
    OP(TH_HLO_LOGISTIC) = {.real_unary = real_logistic, .complex_unary = complex_logistic},
    OP(TH_HLO_NEGATE) = {integer_negate, .real_unary = real_negate,
                         .complex_unary = complex_negate},
    OP(TH_HLO_NOT) = {.integer = integer_not},
    OP(TH_HLO_POPCNT) = {.integer = integer_popcnt},
    OP(TH_HLO_REAL) = {.real_unary = real_real, .complex_unary = complex_real},
    OP(TH_HLO_ROUND_NEAREST_AFZ) = {.real_unary = round},
    OP(TH_HLO_ROUND_NEAREST_EVEN) = {.real_unary = nearbyint},
    OP(TH_HLO_RSQRT) = {.real_unary = real_rsqrt, .complex_unary = complex_rsqrt},
    OP(TH_HLO_SIGN) = {integer_sign, .real_unary = real_sign, .complex_unary = complex_sign},
    OP(TH_HLO_SINE) = {.real_unary = sin, .complex_unary = csinl},
    OP(TH_HLO_SQRT) = {.real_unary = sqrt, .complex_unary = csqrtl},
    OP(TH_HLO_TAN) = {.real_unary = tan, .complex_unary = ctanl},
    OP(TH_HLO_TANH) = {.real_unary = tanh, .complex_unary = ctanhl},

    OP(TH_HLO_ADD) = {integer_add, .real_binary = real_add, .complex_binary = complex_add},
    OP(TH_HLO_AND) = {.integer = integer_and},
    OP(TH_HLO_ATAN2) = {.real_binary = atan2, .complex_binary = complex_atan2},
    OP(TH_HLO_DIVIDE) = {integer_divide, .real_binary = real_divide,
                         .complex_binary = complex_divide},
    OP(TH_HLO_MAXIMUM) = {integer_maximum, .real_binary = real_maximum,
                          .complex_binary = complex_maximum},
    OP(TH_HLO_MINIMUM) = {integer_minimum, .real_binary = real_minimum,
                          .complex_binary = complex_minimum},
    OP(TH_HLO_MULTIPLY) = {integer_multiply, .real_binary = real_multiply,
                           .complex_binary = complex_multiply},
    OP(TH_HLO_OR) = {.integer = integer_or},
    OP(TH_HLO_POWER) = {integer_power, .real_binary = pow, .complex_binary = complex_power},
    OP(TH_HLO_REMAINDER) = {integer_remainder, .real_binary = fmod},
    OP(TH_HLO_SHIFT_LEFT) = {.integer = integer_shift_left},
    OP(TH_HLO_SHIFT_RIGHT_ARITHMETIC) = {.integer = integer_shift_right_arithmetic},
    OP(TH_HLO_SHIFT_RIGHT_LOGICAL) = {.integer = integer_shift_right_logical},
    OP(TH_HLO_SUBTRACT) = {integer_subtract, .real_binary = real_subtract,
                           .complex_binary = complex_subtract},
    OP(TH_HLO_XOR) = {.integer = integer_xor},

    OP(TH_CHLO_ACOS) = {.real_unary = acos},
    OP(TH_CHLO_ACOSH) = {.real_unary = acosh},
    OP(TH_CHLO_ASIN) = {.real_unary = asin},
    OP(TH_CHLO_ASINH) = {.real_unary = asinh},
    OP(TH_CHLO_ATAN) = {.real_unary = atan},
    OP(TH_CHLO_ATANH) = {.real_unary = atanh},
    OP(TH_CHLO_COSH) = {.real_unary = cosh},
    OP(TH_CHLO_ERF) = {.real_unary = erf},
    OP(TH_CHLO_ERFC) = {.real_unary = erfc},
    OP(TH_CHLO_LGAMMA) = {.real_unary = real_lgamma},
    OP(TH_CHLO_SINH) = {.real_unary = sinh},
    OP(TH_CHLO_TAN) = {.real_unary = tan},
};

const th_scalar_meaning *th_scalar_meaning_of(int kind) {
  int row = kind - TH_KINDS_HLO;
  const th_scalar_meaning *meaning = row >= 0 && row < TH_COUNT(MEANINGS) ? &MEANINGS[row] : NULL;
  return meaning && (meaning->integer || meaning->real_unary || meaning->real_binary) ? meaning
                                                                                      : NULL;
}

bool th_scalar_accepts(const th_scalar_meaning *meaning, element type) {
  switch (type->kind) {
  case TH_ARRAY_REAL: return meaning->real_unary || meaning->real_binary;
  case TH_ARRAY_COMPLEX: return meaning->complex_unary || meaning->complex_binary;
  default: return meaning->integer;
  }
}

th_array_number th_scalar_apply(const th_scalar_meaning *meaning, element type, th_array_number x,
                                th_array_number y) {
  if (th_array_is_integer(type))
    return (th_array_number){.bits = meaning->integer(type, x.bits, y.bits)};
  if (type->kind == TH_ARRAY_REAL)
    return (th_array_number){.real = meaning->real_unary ? meaning->real_unary(x.real)
                                                         : meaning->real_binary(x.real, y.real)};
  wide result = meaning->complex_unary ? meaning->complex_unary(x.both)
                                       : meaning->complex_binary(type, x.both, y.both);
  return (th_array_number){.both = (double _Complex)result};
}
