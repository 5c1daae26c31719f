// Binary floating-point formats narrower than double, and exact conversion to and from them.
#ifndef TINYHLO_RUNTIME_FLOAT_FORMAT_H
#define TINYHLO_RUNTIME_FLOAT_FORMAT_H

#include "runtime/kernel.h"

// Which bit patterns are not ordinary numbers.
typedef enum {
  TH_RT_IEEE,              // the top exponent holds the infinities and NaNs
  TH_RT_NAN_ALL_ONES,      // no infinity; NaN has every exponent and mantissa bit set
  TH_RT_NAN_NEGATIVE_ZERO, // no infinity and no negative zero, whose pattern is the NaN
  TH_RT_FINITE,            // neither infinity nor NaN
  TH_RT_POWERS_OF_TWO,     // no sign, zero or infinity; NaN is all ones
} th_rt_float_specials;

// A format is one integer, so that generated code can pass it as a constant.
#define TH_RT_FLOAT_FORMAT(exponent_bits, mantissa_bits, bias, specials)                           \
  ((exponent_bits) | (mantissa_bits) << 4 | (specials) << 10 | (bias) << 13)

TH_RT_SMALL int th_rt_exponent_bits(int format) { return format & 15; }
TH_RT_SMALL int th_rt_mantissa_bits(int format) { return format >> 4 & 63; }
TH_RT_SMALL int th_rt_specials(int format) { return format >> 10 & 7; }
TH_RT_SMALL int th_rt_exponent_bias(int format) { return format >> 13; }

#define TH_RT_DOUBLE_INFINITY (UINT64_C(0x7ff) << 52)
#define TH_RT_DOUBLE_MANTISSA ((UINT64_C(1) << 52) - 1)

TH_RT_SMALL double th_rt_double_from_bits(uint64_t bits) {
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

TH_RT_SMALL double th_rt_decode_float(int format, uint32_t bits) {
  int mantissa_bits = th_rt_mantissa_bits(format), specials = th_rt_specials(format);
  int width = th_rt_exponent_bits(format) + mantissa_bits;
  uint32_t all_ones = (UINT32_C(1) << width) - 1, magnitude = bits & all_ones;
  uint64_t sign = specials == TH_RT_POWERS_OF_TWO ? 0 : (uint64_t)(bits >> width & 1) << 63;
  uint64_t mantissa = magnitude & ((UINT32_C(1) << mantissa_bits) - 1);
  uint64_t quiet_nan = TH_RT_DOUBLE_INFINITY | UINT64_C(1) << 51;
  int exponent = (int)(magnitude >> mantissa_bits);

  if (specials == TH_RT_IEEE && exponent == (int)(all_ones >> mantissa_bits))
    return th_rt_double_from_bits(sign | TH_RT_DOUBLE_INFINITY | mantissa << (52 - mantissa_bits));
  if ((specials == TH_RT_NAN_ALL_ONES || specials == TH_RT_POWERS_OF_TWO) && magnitude == all_ones)
    return th_rt_double_from_bits(sign | quiet_nan);
  if (specials == TH_RT_NAN_NEGATIVE_ZERO && sign && magnitude == 0)
    return th_rt_double_from_bits(quiet_nan);

  if (exponent == 0 && specials != TH_RT_POWERS_OF_TWO)
    exponent = 1;
  else
    mantissa |= UINT64_C(1) << mantissa_bits;
  int scale = exponent - th_rt_exponent_bias(format) - mantissa_bits;
  return (double)mantissa * th_rt_double_from_bits(sign | (uint64_t)(scale + 1023) << 52);
}

// The exponent and mantissa fields nearest to a finite magnitude, ties to even. The result may lie
// above the format's range.
TH_RT_SMALL uint64_t th_rt_round_magnitude(int format, uint64_t magnitude) {
  int mantissa_bits = th_rt_mantissa_bits(format);
  int exponent = (int)(magnitude >> 52) - 1023 + th_rt_exponent_bias(format);
  uint64_t significand = (magnitude & TH_RT_DOUBLE_MANTISSA) | UINT64_C(1) << 52;
  if (th_rt_specials(format) == TH_RT_POWERS_OF_TWO)
    return exponent < 0 ? 0 : (uint64_t)exponent + (significand >> 51 & 1);

  int dropped = 52 - mantissa_bits + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > 53)
    return 0;
  uint64_t odd = significand >> dropped & 1;
  uint64_t kept = (significand + (UINT64_C(1) << (dropped - 1)) - 1 + odd) >> dropped;
  return exponent < 1 ? kept : ((uint64_t)(exponent - 1) << mantissa_bits) + kept;
}

// Rounds to nearest even. Overflow gives infinity, else NaN, else the largest number.
TH_RT_SMALL uint32_t th_rt_encode_float(int format, double value) {
  int mantissa_bits = th_rt_mantissa_bits(format);
  int width = th_rt_exponent_bits(format) + mantissa_bits;
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  uint64_t magnitude = bits << 1 >> 1;
  uint32_t sign = (uint32_t)(bits >> 63) << width, all_ones = (UINT32_C(1) << width) - 1;
  uint64_t rounded =
      magnitude >= TH_RT_DOUBLE_INFINITY ? UINT64_MAX : th_rt_round_magnitude(format, magnitude);
  uint32_t saturated = rounded < all_ones ? (uint32_t)rounded : all_ones;
  uint32_t infinity = all_ones >> mantissa_bits << mantissa_bits;

  switch (th_rt_specials(format)) {
  case TH_RT_IEEE:
    if (magnitude > TH_RT_DOUBLE_INFINITY)
      return sign | infinity | UINT32_C(1) << (mantissa_bits - 1) |
             (uint32_t)((magnitude & TH_RT_DOUBLE_MANTISSA) >> (52 - mantissa_bits));
    return sign | (saturated < infinity ? saturated : infinity);
  case TH_RT_NAN_NEGATIVE_ZERO:
    return rounded > all_ones ? all_ones + 1 : rounded == 0 ? 0 : sign | saturated;
  case TH_RT_POWERS_OF_TWO: return sign || magnitude == 0 ? all_ones : saturated;
  case TH_RT_FINITE: return magnitude > TH_RT_DOUBLE_INFINITY ? 0 : sign | saturated;
  default: return sign | saturated;
  }
}

// The two that generated code calls, for formats whose every value is a float.
TH_RT_SMALL float th_rt_decode_f32(int format, uint32_t bits) {
  return (float)th_rt_decode_float(format, bits);
}

TH_RT_SMALL uint32_t th_rt_encode_f64(int format, double value) {
  return th_rt_encode_float(format, value);
}

#endif
