// Between f32 and the floats of up to 8 bits, in arithmetic that can be vectorised. It gives what
// runtime/float_format.h gives, for every format that has a mantissa.
#include "dialects/arith/arith.h"
#include "lower/loops/lowering.h"
#include "runtime/float_format.h"

#include <math.h>

enum { F32_MANTISSA = 23, F32_BIAS = 127, F32_INFINITY = 0x7f800000, F32_NAN = 0x7fc00000 };

typedef struct {
  int specials, mantissa, bias, dropped;
  int64_t sign, all_ones, infinity; // patterns of bits
  int64_t rebias;                   // from its exponent to that of f32
} small_float;

static small_float describe(int format) {
  int mantissa = th_rt_mantissa_bits(format), bias = th_rt_exponent_bias(format);
  int64_t sign = INT64_C(1) << (th_rt_exponent_bits(format) + mantissa);
  return (small_float){th_rt_specials(format),
                       mantissa,
                       bias,
                       F32_MANTISSA - mantissa,
                       sign,
                       sign - 1,
                       sign - (INT64_C(1) << mantissa),
                       (int64_t)(F32_BIAS - bias) << F32_MANTISSA};
}

#define WITH(kind, lhs, rhs) th_loops_with(loops, TH_ARITH_##kind, lhs, rhs)
#define BOTH(kind, lhs, rhs) th_loops_binary(loops, TH_ARITH_##kind, lhs, rhs)
#define IF(lhs, predicate, rhs, yes, no)                                                           \
  th_loops_select(loops, th_loops_compare_with(loops, TH_CMPI_##predicate, lhs, rhs), yes, no)
#define WORD(value) th_loops_integer(loops, loops->i32, value)

static th_value *bits_of(th_loops *loops, th_value *real) {
  return th_loops_cast(loops, TH_ARITH_BITCAST, real, loops->i32);
}

th_value *th_decode_small_float(th_loops *loops, int format, th_value *bits) {
  small_float small = describe(format);
  th_value *magnitude = WITH(ANDI, bits, small.all_ones),
           *shifted = WITH(SHLI, magnitude, small.dropped);
  th_value *units = th_loops_cast(loops, TH_ARITH_SITOFP, magnitude, loops->f32);
  th_value *subnormal = bits_of(
      loops, BOTH(MULF, units,
                  th_loops_float(loops, loops->f32, ldexp(1, 1 - small.bias - small.mantissa))));
  th_value *normal = WITH(ADDI, shifted, small.rebias);
  th_value *result = IF(magnitude, SLT, INT64_C(1) << small.mantissa, subnormal, normal);
  if (small.specials == TH_RT_IEEE) {
    th_value *nan = WITH(ORI, shifted, F32_NAN),
             *special = IF(magnitude, EQ, small.infinity, WORD(F32_INFINITY), nan);
    result = IF(magnitude, SLT, small.infinity, result, special);
  } else if (small.specials == TH_RT_NAN_ALL_ONES) {
    result = IF(magnitude, EQ, small.all_ones, WORD(F32_NAN), result);
  }
  result =
      BOTH(ORI, result,
           WITH(SHLI, WITH(ANDI, bits, small.sign), 31 - __builtin_ctzll((uint64_t)small.sign)));
  if (small.specials == TH_RT_NAN_NEGATIVE_ZERO)
    result = IF(bits, EQ, small.sign, WORD(F32_NAN), result);
  return th_loops_cast(loops, TH_ARITH_BITCAST, result, loops->f32);
}

// Adding a number whose last bit is the least subnormal rounds a small magnitude.
static th_value *round_magnitude(th_loops *loops, const small_float *small, th_value *magnitude) {
  th_value *real = th_loops_cast(loops, TH_ARITH_BITCAST, magnitude, loops->f32);
  th_value *rounder = th_loops_float(loops, loops->f32, ldexp(1, 1 - small->bias + small->dropped));
  th_value *subnormal = WITH(ANDI, bits_of(loops, BOTH(ADDF, real, rounder)), small->all_ones);
  th_value *odd = WITH(ANDI, WITH(SHRUI, magnitude, small->dropped), 1);
  th_value *raised =
      WITH(ADDI, magnitude, (INT64_C(1) << (small->dropped - 1)) - 1 - small->rebias);
  th_value *normal = WITH(SHRUI, BOTH(ADDI, raised, odd), small->dropped);
  return IF(magnitude, SLT, small->rebias + (1 << F32_MANTISSA), subnormal, normal);
}

th_value *th_encode_small_float(th_loops *loops, int format, th_value *real) {
  small_float small = describe(format);
  th_value *bits = bits_of(loops, real), *magnitude = WITH(ANDI, bits, INT32_MAX);
  th_value *sign = WITH(ANDI, WITH(SHRSI, bits, 31), small.sign),
           *rounded = round_magnitude(loops, &small, magnitude);
  th_value *result =
      BOTH(ORI, sign,
           WITH(MINSI, rounded, small.specials == TH_RT_IEEE ? small.infinity : small.all_ones));
  switch (small.specials) {
  case TH_RT_IEEE: {
    th_value *nan =
        WITH(ANDI, WITH(SHRUI, WITH(ORI, magnitude, F32_NAN), small.dropped), small.all_ones);
    nan = BOTH(ORI, sign, nan);
    return IF(magnitude, SGT, F32_INFINITY, nan, result);
  }
  case TH_RT_NAN_NEGATIVE_ZERO:
    result = IF(rounded, EQ, 0, rounded, result);
    return IF(rounded, SGT, small.all_ones, WORD(small.sign), result);
  case TH_RT_FINITE: return IF(magnitude, SGT, F32_INFINITY, WORD(0), result);
  default: return result;
  }
}
