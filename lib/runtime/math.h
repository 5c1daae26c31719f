// The common functions, on scalars:
//
//   float th_rt_NAME_f32(float)   exp expm1 log log1p tanh logistic sin cos erf erfc rsqrt
//   double th_rt_NAME_f64(double) exp expm1 log log1p tanh logistic
//   float th_rt_pow_f32(float, float)
//   float th_rt_f16_to_f32(uint32_t), uint32_t th_rt_f16_from_f32(float), and the same for bf16
//
// A loop that calls them can be vectorised. math_template.h holds the algorithms.
#ifndef TINYHLO_RUNTIME_MATH_H
#define TINYHLO_RUNTIME_MATH_H

#include "runtime/kernel.h"

#include <math.h>

#define TH_RT_DEFINE_SCALAR_BITS(T, U)                                                             \
  TH_RT_INLINE th_rt_##U th_rt_##T##_bits(th_rt_##T value) {                                       \
    th_rt_##U bits;                                                                                \
    memcpy(&bits, &value, sizeof bits);                                                            \
    return bits;                                                                                   \
  }                                                                                                \
  TH_RT_INLINE th_rt_##T th_rt_##T##_from_bits(th_rt_##U bits) {                                   \
    th_rt_##T value;                                                                               \
    memcpy(&value, &bits, sizeof value);                                                           \
    return value;                                                                                  \
  }                                                                                                \
  TH_RT_INLINE th_rt_##T th_rt_##T##_choose(int condition, th_rt_##T x, th_rt_##T y) {             \
    th_rt_##U mask = -(th_rt_##U)condition;                                                        \
    return th_rt_##T##_from_bits((th_rt_##T##_bits(x) & mask) | (th_rt_##T##_bits(y) & ~mask));    \
  }

// Choosing by masks keeps gcc from moving arithmetic into branches, which it could not vectorise.
TH_RT_DEFINE_SCALAR_BITS(f32, u32)
TH_RT_DEFINE_SCALAR_BITS(f64, u64)

#define TH_RT_MATH_BITS 32
#include "runtime/math_template.h"
#define TH_RT_MATH_BITS 64
#include "runtime/math_template.h"

// sin(a + quarter_turns * pi / 2), for any a >= 0. A float times 28 bits of 1 / pi is an exact
// double, and the leading bits, whose products are even integers, can be left out.
TH_RT_INLINE float th_rt_sine_of_any(float a, int quarter_turns) {
  TH_RT_TABLE double one_over_pi[4][3] = {
      {0x1.45f306cp-2, 0x1.c9c8828p-30, 0x1.29fc2757d1f53p-57},
      {0x1.c9c8828p-30, 0x1.29fc274p-57, 0x1.7d1f534ddc0dbp-85},
      {0x1.29fc274p-57, 0x1.7d1f534p-85, 0x1.bb81b6c52b328p-114},
      {0x1.7d1f534p-85, 0x1.bb81b6cp-114, 0x1.4acc9e21c821p-144}};
  TH_RT_TABLE double starts[4] = {0, 0x1p52, 0x1p80, 0x1p108};
  double x = a, parts[3];
  TH_RT_UNROLL(3)
  for (int i = 0; i < 3; i++) {
    uint64_t factor = th_rt_f64_bits(one_over_pi[0][i]); // moves down a row at each start passed
    TH_RT_UNROLL(3)
    for (int row = 1; row < 4; row++)
      factor ^= (th_rt_f64_bits(one_over_pi[row - 1][i]) ^ th_rt_f64_bits(one_over_pi[row][i])) &
                ((th_rt_f64_bits(x - starts[row]) >> 63) - 1);
    parts[i] = x * th_rt_f64_from_bits(factor);
  }
  double head = parts[0] - ((parts[0] + 0x1.8p53) - 0x1.8p53), offset = 0.5 * quarter_turns;
  double rounded = (head + parts[1] + parts[2] + offset) + 0x1.8p52;
  double rest = (head - ((rounded - 0x1.8p52) - offset)) + parts[1] + parts[2];
  uint64_t angle = th_rt_f64_bits(rest * 3.141592653589793) ^ th_rt_f64_bits(rounded) << 63;
  return th_rt_sine_near_zero_f32((float)th_rt_f64_from_bits(angle));
}

// A scalar loop takes the branch, and a vectorised one computes both sides.
TH_RT_INLINE float th_rt_sine_f32(float a, int quarter_turns) {
  return a > th_rt_sine_limit_f32() ? th_rt_sine_of_any(a, quarter_turns)
                                    : th_rt_moderate_sine_f32(a, quarter_turns);
}

TH_RT_INLINE float th_rt_sin_f32(float x) { return th_rt_sine_f32(fabsf(x), 0) * copysignf(1, x); }
TH_RT_INLINE float th_rt_cos_f32(float x) { return th_rt_sine_f32(fabsf(x), 1); }

#endif
