// The functions of math.h as strip primitives, and as symbols for straight-line code.
#include "runtime/math_lanes.h"
#include "runtime/strip_lanes.h"

#if TH_RT_VECTOR_BYTES > 16 && defined(__F16C__)
typedef long long th_rt_half_register __attribute__((vector_size(TH_RT_VECTOR_BYTES / 2)));

TH_RT_INLINE th_rt_vf32 th_rt_widen_f16(th_rt_vu32 a) {
  th_rt_vu8 packed = th_rt_narrow((th_rt_vu8)a, 2);
  return TH_RT_X86(cvtph_ps)((th_rt_half_register)TH_RT_X86_LOW_FLOATS(packed));
}

TH_RT_INLINE th_rt_vu32 th_rt_narrow_f16(th_rt_vf32 a) {
  return (th_rt_vu32)TH_RT_X86(cvtepu16_epi32)(TH_RT_X86(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT));
}

TH_RT_INLINE th_rt_vf32 th_rt_round_trip_f16(th_rt_vf32 a) {
  return TH_RT_X86(cvtph_ps)(TH_RT_X86(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT));
}
#else
#define th_rt_widen_f16 th_rt_f16_to_vf32
#define th_rt_narrow_f16 th_rt_f16_from_vf32
#define th_rt_round_trip_f16(a) th_rt_f16_to_vf32(th_rt_f16_from_vf32(a))
#endif

#define TH_RT_THROUGH_F64_STRIP(name, function)                                                    \
  TH_RT_LANE_STRIP(name, 1, 1, u64, f32, u32, , ,                                                  \
                   th_rt_halves_from_f64(function(th_rt_halves_to_f64(a))))

// clang-format off
#define TH_RT_ELEMENTARY_STRIPS(STRIP) \
  STRIP(exponential_f32, LONG, f32, 1, th_rt_exp_vf32(a)) \
  STRIP(exponential_minus_one_f32, LONG, f32, 1, th_rt_expm1_vf32(a)) \
  STRIP(log_f32, LONG, f32, 1, th_rt_log_vf32(a)) \
  STRIP(log_plus_one_f32, LONG, f32, 1, th_rt_log1p_vf32(a)) \
  STRIP(tanh_f32, LONG, f32, 1, th_rt_tanh_vf32(a)) \
  STRIP(logistic_f32, LONG, f32, 1, th_rt_logistic_vf32(a)) \
  STRIP(sine_f32, LONG, f32, 1, th_rt_sin_vf32(a)) \
  STRIP(cosine_f32, LONG, f32, 1, th_rt_cos_vf32(a)) \
  STRIP(erf_f32, LONG, f32, 1, th_rt_erf_vf32(a)) \
  STRIP(erfc_f32, LONG, f32, 1, th_rt_erfc_vf32(a)) \
  STRIP(rsqrt_f32, LONG, f32, 1, th_rt_rsqrt_vf32(a)) \
  STRIP(power_f32, LONG, f32, 2, th_rt_pow_vf32(a, b)) \
  STRIP(sinh_f32, THROUGH_F64, th_rt_wide_sinh) \
  STRIP(cosh_f32, THROUGH_F64, th_rt_wide_cosh) \
  STRIP(asinh_f32, THROUGH_F64, th_rt_wide_asinh) \
  STRIP(acosh_f32, THROUGH_F64, th_rt_wide_acosh) \
  STRIP(atanh_f32, THROUGH_F64, th_rt_wide_atanh) \
  STRIP(cbrt_f32, THROUGH_F64, th_rt_wide_cbrt) \
  STRIP(lgamma_f32, THROUGH_F64, th_rt_wide_lgamma) \
  STRIP(tan_f32, THROUGH_F64, th_rt_wide_tan) \
  STRIP(exponential_f64, LONG, f64, 1, th_rt_exp_vf64(a)) \
  STRIP(exponential_minus_one_f64, LONG, f64, 1, th_rt_expm1_vf64(a)) \
  STRIP(log_f64, LONG, f64, 1, th_rt_log_vf64(a)) \
  STRIP(log_plus_one_f64, LONG, f64, 1, th_rt_log1p_vf64(a)) \
  STRIP(tanh_f64, LONG, f64, 1, th_rt_tanh_vf64(a)) \
  STRIP(logistic_f64, LONG, f64, 1, th_rt_logistic_vf64(a)) \
  STRIP(sine_f64, LONG, f64, 1, th_rt_sin_vf64(a)) \
  STRIP(cosine_f64, LONG, f64, 1, th_rt_cos_vf64(a)) \
  STRIP(convert_f16_f32, CONVERT, u16, u32, f32, th_rt_widen_f16(a)) \
  STRIP(convert_bf16_f32, CONVERT, u16, u32, f32, th_rt_bf16_to_vf32(a)) \
  STRIP(convert_f32_f16, CONVERT, f32, f32, u16, th_rt_narrow_f16(a)) \
  STRIP(convert_f32_bf16, CONVERT, f32, f32, u16, th_rt_bf16_from_vf32(a)) \
  STRIP(round_trip_f16_f32, UNARY, f32, th_rt_round_trip_f16(a)) \
  STRIP(round_trip_bf16_f32, UNARY, f32, th_rt_bf16_to_vf32(th_rt_bf16_from_vf32(a))) \
  /* end */

// One value comes soonest from a lane, since scalar code selects in the integer registers.
#define TH_RT_FUNCTIONS_OF_A_LANE(X) \
  X(exp, f32) X(expm1, f32) X(log, f32) X(log1p, f32) X(tanh, f32) X(logistic, f32) X(erf, f32) \
  X(sin, f32) X(cos, f32) \
  X(exp, f64) X(expm1, f64) X(log, f64) X(log1p, f64) X(tanh, f64) X(logistic, f64)

#define TH_RT_SCALAR_FUNCTIONS(X) \
  X(erfc) X(rsqrt) X(pow) X(f16_to) X(bf16_to) X(f16_from) X(bf16_from)
// clang-format on

TH_RT_ELEMENTARY_STRIPS(TH_RT_DEFINE_STRIP)

#define TH_RT_DEFINE_LANE_FUNCTION(name, T)                                                        \
  TH_RT_INLINE th_rt_##T th_rt_##name##_in_lane_##T(th_rt_##T x) {                                 \
    th_rt_v##T lanes = th_rt_##name##_v##T(th_rt_splat_##T(x));                                    \
    return TH_RT_LANE(lanes, 0);                                                                   \
  }
TH_RT_FUNCTIONS_OF_A_LANE(TH_RT_DEFINE_LANE_FUNCTION)

#define TH_RT_LANE_SYMBOL(name, T) TH_RT_SYMBOL_AT(th_rt_##name##_##T, th_rt_##name##_in_lane_##T)
#define TH_RT_SCALAR_SYMBOL(name) TH_RT_SYMBOL_AT(th_rt_##name##_f32, th_rt_##name##_f32)
// clang-format off
TH_RT_EXPORTS(elementary,
  TH_RT_ELEMENTARY_STRIPS(TH_RT_STRIP_SYMBOL) TH_RT_FUNCTIONS_OF_A_LANE(TH_RT_LANE_SYMBOL)
  TH_RT_SCALAR_FUNCTIONS(TH_RT_SCALAR_SYMBOL))
// clang-format on
