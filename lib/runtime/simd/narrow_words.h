// Narrow values in panels of words: how they get there, and how they come out as floats.
#ifndef TINYHLO_RUNTIME_SIMD_NARROW_WORDS_H
#define TINYHLO_RUNTIME_SIMD_NARROW_WORDS_H

#include "runtime/float_format.h"
#include "runtime/half_lanes.h"
#include "runtime/narrow_matmul.h"
#include "runtime/simd/product.h"

enum { TH_RT_PANEL_WORDS = TH_RT_PANEL_BYTES / 4 }; // in a row of a panel

// Copies a slab into panels that lie `panel_stride` words apart. Its depth counts values, and
// starts on an element. What is left of the last words and of the last panel is zero.
TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_words)(uint32_t *panels, int64_t panel_stride,
                                               const th_rt_narrow_matrix *matrix, const char *data,
                                               th_rt_slab slab);

// How a small float's bits become those of f32.
typedef struct {
  uint32_t magnitude_mask, exponent_shift, exponent_offset, sign_shift, sign_mask;
  int32_t largest, nan; // a magnitude above the one, and a byte equal to the other, is not finite
  float least_normal;
} th_rt_small_float;

TH_RT_INLINE th_rt_small_float th_rt_small_float_of(const th_rt_narrow_matrix *matrix) {
  if (matrix->kind != TH_RT_NARROW_F8)
    return (th_rt_small_float){0};
  int format = (int)matrix->float_format, specials = th_rt_specials(format);
  int mantissa = th_rt_mantissa_bits(format), width = th_rt_exponent_bits(format) + mantissa;
  int32_t all_ones = (1 << width) - 1;
  return (th_rt_small_float){(uint32_t)all_ones,
                             23 - mantissa,
                             (uint32_t)(127 - th_rt_exponent_bias(format)) << 23,
                             31 - width,
                             specials == TH_RT_POWERS_OF_TWO ? 0 : 0x80000000u,
                             specials == TH_RT_IEEE ? all_ones - (1 << mantissa) : all_ones,
                             specials == TH_RT_NAN_NEGATIVE_ZERO ? all_ones + 1
                             : specials == TH_RT_FINITE          ? -1
                                                                 : all_ones,
                             (float)th_rt_decode_float(format, 1u << mantissa)};
}

TH_RT_INLINE th_rt_vf32 th_rt_widen_small_float(const th_rt_small_float *format, th_rt_vu32 byte) {
  th_rt_vu32 magnitude = byte & format->magnitude_mask;
  th_rt_vf32 value =
      th_rt_from_bits_f32((magnitude << format->exponent_shift) + format->exponent_offset);
  // A subnormal number has got a leading one, which this takes off. A power of two has only that.
  th_rt_vf32 least = th_rt_splat_f32(format->least_normal);
  value = format->sign_mask ? th_rt_smaller_f32(value - least + value, value)
                            : th_rt_larger_f32(least * 0.5f, value);
  th_rt_vu32 code = format->nan > (int32_t)format->magnitude_mask ? byte & 255 : magnitude;
  th_rt_vu32 bits = th_rt_bits_f32(value) | (byte << format->sign_shift & format->sign_mask);
  bits |= (th_rt_vu32)TH_RT_MASK((th_rt_vi32)magnitude > format->largest) & 0x7f800000u;
  bits |= (th_rt_vu32)TH_RT_MASK((th_rt_vi32)code == format->nan) & 0x7fc00000u;
  return th_rt_from_bits_f32(bits);
}

// Value number `index` of each word.
TH_RT_INLINE th_rt_vf32 th_rt_widen_value(int64_t kind, const th_rt_small_float *format,
                                          th_rt_vu32 words, int index) {
  const int bits = 32 / th_rt_values_per_word(kind), low = index * bits, high = 32 - low - bits;
#if TH_RT_VECTOR_BYTES == 64
  if (bits == 4) { // a look-up reads only the low four bits
    th_rt_vi32 values = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    values = kind == TH_RT_NARROW_I4 ? (values ^ 8) - 8 : values;
    return _mm512_permutexvar_ps((__m512i)(words >> low), TH_RT_CONVERT(f32, values));
  }
#endif
  switch (kind) {
  case TH_RT_NARROW_F32: return th_rt_from_bits_f32(words);
  case TH_RT_NARROW_BF16: return th_rt_from_bits_f32(index ? words & 0xffff0000u : words << 16);
  case TH_RT_NARROW_F16: return th_rt_widen_f16(words >> low & 0xffffu);
  case TH_RT_NARROW_F8: return th_rt_widen_small_float(format, words >> low);
  case TH_RT_NARROW_I8:
  case TH_RT_NARROW_I4: return TH_RT_CONVERT(f32, (th_rt_vi32)(words << high) >> (32 - bits));
  default: return TH_RT_CONVERT(f32, (th_rt_vi32)(words >> low & ((1u << bits) - 1)));
  }
}

#endif
