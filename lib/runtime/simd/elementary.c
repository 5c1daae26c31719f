// The functions of math.h as strip primitives, and as symbols for straight-line code.
#include "runtime/half_lanes.h"
#include "runtime/strip_lanes.h"

#define TH_RT_THROUGH_F64_STRIP(name, function)                                                    \
  TH_RT_LANE_STRIP(name, 1, 1, u64, f32, u32, , ,                                                  \
                   th_rt_halves_from_f64(function(th_rt_halves_to_f64(a))))
#define TH_RT_TWO_THROUGH_F64_STRIP(name, function)                                                \
  TH_RT_LANE_STRIP(                                                                                \
      name, 1, 2, u64, f32, u32, u32, ,                                                            \
      th_rt_halves_from_f64(function(th_rt_halves_to_f64(a), th_rt_halves_to_f64(b))))

TH_RT_DEFINE_STRIPS(TH_RT_ELEMENTARY_STRIPS)

// ---- The copies that compiled code calls where it cannot inline math.h

#ifndef TH_RT_STANDALONE
#define TH_RT_CALLED(name, result, ...)                                                            \
  __typeof__(th_rt_##name) TH_RT_NAME(th_rt_called_##name);                                        \
  result TH_RT_NAME(th_rt_called_##name)(__VA_ARGS__)

// One value comes soonest from a lane, since scalar code selects in the integer registers.
#define TH_RT_CALLED_IN_A_LANE(name, T)                                                            \
  TH_RT_CALLED(name##_##T, th_rt_##T, th_rt_##T x) {                                               \
    th_rt_v##T lanes = th_rt_##name##_v##T(th_rt_splat_##T(x));                                    \
    return TH_RT_LANE(lanes, 0);                                                                   \
  }

TH_RT_CALLED_IN_A_LANE(exp, f32)
TH_RT_CALLED_IN_A_LANE(expm1, f32)
TH_RT_CALLED_IN_A_LANE(log, f32)
TH_RT_CALLED_IN_A_LANE(log1p, f32)
TH_RT_CALLED_IN_A_LANE(tanh, f32)
TH_RT_CALLED_IN_A_LANE(logistic, f32)
TH_RT_CALLED_IN_A_LANE(erf, f32)
TH_RT_CALLED_IN_A_LANE(sin, f32)
TH_RT_CALLED_IN_A_LANE(cos, f32)
TH_RT_CALLED_IN_A_LANE(exp, f64)
TH_RT_CALLED_IN_A_LANE(expm1, f64)
TH_RT_CALLED_IN_A_LANE(log, f64)
TH_RT_CALLED_IN_A_LANE(log1p, f64)
TH_RT_CALLED_IN_A_LANE(tanh, f64)
TH_RT_CALLED_IN_A_LANE(logistic, f64)
TH_RT_CALLED(erfc_f32, float, float x) { return th_rt_erfc_f32(x); }
TH_RT_CALLED(rsqrt_f32, float, float x) { return th_rt_rsqrt_f32(x); }
TH_RT_CALLED(pow_f32, float, float x, float y) { return th_rt_pow_f32(x, y); }
TH_RT_CALLED(f16_to_f32, float, uint32_t bits) { return th_rt_f16_to_f32(bits); }
TH_RT_CALLED(bf16_to_f32, float, uint32_t bits) { return th_rt_bf16_to_f32(bits); }
TH_RT_CALLED(f16_from_f32, uint32_t, float x) { return th_rt_f16_from_f32(x); }
TH_RT_CALLED(bf16_from_f32, uint32_t, float x) { return th_rt_bf16_from_f32(x); }
#endif
