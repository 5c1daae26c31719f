// The functions of math.h on lanes, named th_rt_NAME_vf32 and _vf64; the sines of f64; and
// the rarer functions of f32.
#ifndef TINYHLO_RUNTIME_MATH_LANES_H
#define TINYHLO_RUNTIME_MATH_LANES_H

#include "runtime/lanes.h"
#include "runtime/math.h"

// A double for each lane of floats.
#if TH_RT_VECTOR_BYTES
typedef double th_rt_wide_lanes __attribute__((vector_size(2 * TH_RT_VECTOR_BYTES)));
#else
typedef double th_rt_wide_lanes;
#endif

#define TH_RT_MATH_ON_LANES
#define TH_RT_MATH_BITS 32
#include "runtime/math_template.h"
#define TH_RT_MATH_BITS 64
#include "runtime/math_template.h"
#undef TH_RT_MATH_ON_LANES

TH_RT_OUT_OF_LINE th_rt_vf32 th_rt_mend_sines(th_rt_vf32 sines, th_rt_vf32 a, int quarter_turns) {
  float exact[TH_RT_LANES(f32)];
  for (int i = 0; i < TH_RT_LANES(f32); i++)
    exact[i] = th_rt_sine_of_any(TH_RT_LANE(a, i), quarter_turns);
  return th_rt_select_f32(TH_RT_MASK(a > th_rt_sine_limit_vf32()), th_rt_load_f32(exact), sines);
}

// sin(a + quarter_turns * pi / 2), for a >= 0.
TH_RT_INLINE th_rt_vf32 th_rt_sine_vf32(th_rt_vf32 a, int quarter_turns) {
  th_rt_vf32 sines = th_rt_moderate_sine_vf32(a, quarter_turns);
  return TH_RT_ANY(TH_RT_MASK(a > th_rt_sine_limit_vf32()))
             ? th_rt_mend_sines(sines, a, quarter_turns)
             : sines;
}

TH_RT_INLINE th_rt_vf32 th_rt_sin_vf32(th_rt_vf32 x) {
  return th_rt_flip_sign_vf32(th_rt_sine_vf32(th_rt_magnitude_vf32(x), 0), x);
}

TH_RT_INLINE th_rt_vf32 th_rt_cos_vf32(th_rt_vf32 x) {
  return th_rt_sine_vf32(th_rt_magnitude_vf32(x), 1);
}

// Up to the limit, the multiples of parts of pi / 2 that have 33 bits are exact. libm does the
// rest.
#define TH_RT_WIDE_SINE_LIMIT 0x1p20

TH_RT_OUT_OF_LINE th_rt_vf64 th_rt_mend_wide_sines(th_rt_vf64 sines, th_rt_vf64 a,
                                                   int quarter_turns) {
  for (int i = 0; i < TH_RT_LANES(f64); i++)
    if (TH_RT_LANE(a, i) > TH_RT_WIDE_SINE_LIMIT)
      TH_RT_LANE(sines, i) = quarter_turns ? cos(TH_RT_LANE(a, i)) : sin(TH_RT_LANE(a, i));
  return sines;
}

// sin(a + quarter_turns * pi / 2), for a >= 0, from the sine and cosine of at most pi / 4.
TH_RT_INLINE th_rt_vf64 th_rt_sine_vf64(th_rt_vf64 a, int quarter_turns) {
  static const double half_pi[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                   0x1.b839a252049c1p-104};
  static const double odd[8] = {
      1.0 / 355687428096000, -1.0 / 1307674368000, 1.0 / 6227020800, -1.0 / 39916800,
      1.0 / 362880,          -1.0 / 5040,          1.0 / 120,        -1.0 / 6};
  static const double even[8] = {
      1.0 / 20922789888000, -1.0 / 87178291200, 1.0 / 479001600, -1.0 / 3628800,
      1.0 / 40320,          -1.0 / 720,         1.0 / 24,        -1.0 / 2};
  th_rt_vf64 rounded = a * 0.6366197723675814 + 0x1.8p52, n = rounded - 0x1.8p52;
  th_rt_vf64 head = (a - n * half_pi[0]) - n * half_pi[1];
  th_rt_vf64 lost = ((a - n * half_pi[0]) - head) - n * half_pi[1];
  th_rt_vf64 r = (head + (lost - n * half_pi[2])) - n * half_pi[3], square = r * r;
  th_rt_vf64 sine = th_rt_fma_f64(r * square, th_rt_horner_vf64(square, odd, 8), r);
  th_rt_vf64 cosine = th_rt_fma_f64(square, th_rt_horner_vf64(square, even, 8), th_rt_splat_f64(1));
  th_rt_vu64 quarter = th_rt_bits_f64(rounded) + (uint64_t)quarter_turns;
  th_rt_vf64 sines =
      th_rt_flip_sign_vf64(th_rt_select_f64((th_rt_vi64) - (quarter & 1), cosine, sine),
                           th_rt_from_bits_f64(quarter << 62));
  return TH_RT_ANY(TH_RT_MASK(a > TH_RT_WIDE_SINE_LIMIT))
             ? th_rt_mend_wide_sines(sines, a, quarter_turns)
             : sines;
}

TH_RT_INLINE th_rt_vf64 th_rt_sin_vf64(th_rt_vf64 x) {
  return th_rt_flip_sign_vf64(th_rt_sine_vf64(th_rt_magnitude_vf64(x), 0), x);
}

TH_RT_INLINE th_rt_vf64 th_rt_cos_vf64(th_rt_vf64 x) {
  return th_rt_sine_vf64(th_rt_magnitude_vf64(x), 1);
}

// These are for floats that have been widened, so the plain formulas lose nothing that matters.

TH_RT_INLINE th_rt_vf64 th_rt_wide_sinh(th_rt_vf64 x) {
  th_rt_vf64 e = th_rt_expm1_vf64(th_rt_smaller_f64(th_rt_splat_f64(100), th_rt_magnitude_vf64(x)));
  return th_rt_flip_sign_vf64(0.5 * (e + e / (e + 1.0)), x);
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_cosh(th_rt_vf64 x) {
  th_rt_vf64 e = th_rt_exp_vf64(th_rt_magnitude_vf64(x));
  return 0.5 * e + 0.5 / e;
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_asinh(th_rt_vf64 x) {
  th_rt_vf64 square = th_rt_smaller_f64(th_rt_splat_f64(1e100), x * x);
  th_rt_vf64 excess = square / (1.0 + th_rt_sqrt_f64(1.0 + square));
  return th_rt_flip_sign_vf64(th_rt_log1p_vf64(th_rt_magnitude_vf64(x) + excess), x);
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_acosh(th_rt_vf64 x) {
  return th_rt_log_vf64(x + th_rt_sqrt_f64((x - 1.0) * (th_rt_magnitude_vf64(x) + 1.0)));
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_atanh(th_rt_vf64 x) {
  th_rt_vf64 a = th_rt_magnitude_vf64(x);
  return th_rt_flip_sign_vf64(0.5 * th_rt_log1p_vf64((a + a) / (1.0 - a)), x);
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_cbrt(th_rt_vf64 x) {
  th_rt_vf64 root = th_rt_exp_vf64(th_rt_log_vf64(th_rt_magnitude_vf64(x)) * (1.0 / 3));
  return th_rt_flip_sign_vf64(root, x);
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_exp2(th_rt_vf64 x) {
  return th_rt_exp_vf64(x * 0.6931471805599453);
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_log2(th_rt_vf64 x) {
  return th_rt_log_vf64(x) * 1.4426950408889634;
}

// a * b + c with one rounding, which libm gives where the machine does not.
#define TH_RT_DEFINE_FUSED(T, function)                                                            \
  TH_RT_INLINE th_rt_v##T th_rt_fused_v##T(th_rt_v##T a, th_rt_v##T b, th_rt_v##T c) {             \
    if (TH_RT_HAS_FMA)                                                                             \
      return th_rt_fma_##T(a, b, c);                                                               \
    for (int i = 0; i < TH_RT_LANES(T); i++)                                                       \
      TH_RT_LANE(c, i) = function(TH_RT_LANE(a, i), TH_RT_LANE(b, i), TH_RT_LANE(c, i));           \
    return c;                                                                                      \
  }
TH_RT_DEFINE_FUSED(f32, fmaf)
TH_RT_DEFINE_FUSED(f64, fma)

// Stirling's series at x + 8. libm does the rest: what cancels, and what is not positive.
TH_RT_INLINE th_rt_vf64 th_rt_wide_lgamma(th_rt_vf64 x) {
  static const double series[] = {-1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12};
  th_rt_vf64 u = x * (x + 7.0), rising = u * (u + 6.0) * (u + 10.0) * (u + 12.0);
  th_rt_vf64 w = x + 8.0, r = 1.0 / w;
  th_rt_vf64 result = (w - 0.5) * th_rt_log_vf64(w) - w + 0.9189385332046728 +
                      r * th_rt_horner_vf64(r * r, series, 4) - th_rt_log_vf64(rising);
  th_rt_vi64 is_doubtful = ~(th_rt_vi64)(TH_RT_MASK(x > 0.0) & TH_RT_MASK(x < 1e30) &
                                         TH_RT_MASK(th_rt_magnitude_vf64(result) > 1e-3));
  for (int i = 0; TH_RT_ANY(is_doubtful) && i < TH_RT_LANES(f64); i++)
    if (TH_RT_LANE(is_doubtful, i))
      TH_RT_LANE(result, i) = lgamma(TH_RT_LANE(x, i));
  return result;
}

// The angle of a ratio of at most 1, which is first brought below tan(pi / 8).
TH_RT_INLINE th_rt_vf64 th_rt_wide_atan2(th_rt_vf64 y, th_rt_vf64 x) {
  static const double series[] = {1.0 / 21,  -1.0 / 19, 1.0 / 17, -1.0 / 15, 1.0 / 13,
                                  -1.0 / 11, 1.0 / 9,   -1.0 / 7, 1.0 / 5,   -1.0 / 3};
  const double pi = 3.141592653589793;
  // Infinity goes as a number beyond all floats, and the ratio of two zeros as 0.
  th_rt_vf64 a = th_rt_smaller_f64(th_rt_splat_f64(1e100), th_rt_magnitude_vf64(y));
  th_rt_vf64 b = th_rt_smaller_f64(th_rt_splat_f64(1e100), th_rt_magnitude_vf64(x));
  th_rt_vi64 is_steep = (th_rt_vi64)TH_RT_MASK(a > b);
  th_rt_vf64 low = th_rt_select_f64(is_steep, b, a),
             high = th_rt_select_f64(is_steep, a, b) + 1e-100;
  th_rt_vi64 is_far = (th_rt_vi64)TH_RT_MASK(low > high * 0.41421356);
  th_rt_vf64 r =
      th_rt_select_f64(is_far, low - high, low) / th_rt_select_f64(is_far, low + high, high);
  th_rt_vf64 angle = th_rt_fma_f64(r * r * r, th_rt_horner_vf64(r * r, series, 10), r);
  angle = th_rt_select_f64(is_far, angle + pi / 4, angle);
  angle = th_rt_select_f64(is_steep, pi / 2 - angle, angle);
  angle = th_rt_select_f64((th_rt_vi64) - (th_rt_bits_f64(x) >> 63), pi - angle, angle);
  return th_rt_flip_sign_vf64(angle, y);
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_atan(th_rt_vf64 x) {
  return th_rt_wide_atan2(x, th_rt_splat_f64(1));
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_asin(th_rt_vf64 x) {
  return th_rt_wide_atan2(x, th_rt_sqrt_f64(1.0 - x * x));
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_acos(th_rt_vf64 x) {
  return th_rt_wide_atan2(th_rt_sqrt_f64(1.0 - x * x), x);
}

// The multiple of a small quotient is exact. libm does the rest.
TH_RT_INLINE th_rt_vf64 th_rt_wide_remainder(th_rt_vf64 x, th_rt_vf64 y) {
  th_rt_vf64 a = th_rt_magnitude_vf64(x),
             b = th_rt_smaller_f64(th_rt_splat_f64(1e100), th_rt_magnitude_vf64(y));
  th_rt_vf64 quotient = a / b, rest = a - ((quotient + 0x1p52) - 0x1p52) * b;
  rest =
      th_rt_flip_sign_vf64(th_rt_select_f64((th_rt_vi64)TH_RT_MASK(rest < 0.0), rest + b, rest), x);
  th_rt_vi64 is_large = ~(th_rt_vi64)TH_RT_MASK(quotient < 0x1p28);
  for (int i = 0; TH_RT_ANY(is_large) && i < TH_RT_LANES(f64); i++)
    if (TH_RT_LANE(is_large, i))
      TH_RT_LANE(rest, i) = fmod(TH_RT_LANE(x, i), TH_RT_LANE(y, i));
  return rest;
}

TH_RT_INLINE th_rt_vf64 th_rt_wide_tan(th_rt_vf64 x) {
  return th_rt_sin_vf64(x) / th_rt_cos_vf64(x);
}

#endif
