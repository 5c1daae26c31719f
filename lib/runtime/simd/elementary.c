// The strip primitives that take many instructions, and the functions of math.h as symbols for
// straight-line code.
#include "runtime/half_lanes.h"
#include "runtime/strip_division.h"
#include "runtime/strip_lanes.h"

TH_RT_INLINE th_rt_vu32 th_rt_count_ones_u32(th_rt_vu32 a) {
  a -= a >> 1 & 0x55555555u;
  a = (a & 0x33333333u) + (a >> 2 & 0x33333333u);
  return ((a + (a >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}

TH_RT_INLINE th_rt_vu32 th_rt_count_leading_zeros(th_rt_vu32 a) {
  TH_RT_UNROLL(5)
  for (int shift = 1; shift < 32; shift *= 2)
    a |= a >> shift;
  return th_rt_count_ones_u32(~a);
}

#define TH_RT_IOTA_STRIP(name, U)                                                                  \
  TH_RT_KERNEL void TH_RT_NAME(th_rt_strip_##name)(int64_t rows, int64_t cols, void *out,          \
                                                   int64_t out_stride, int64_t start,              \
                                                   int64_t row_step, int64_t col_step) {           \
    static const th_rt_##U counting[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};  \
    th_rt_v##U first = th_rt_load_##U(counting) * (th_rt_##U)col_step + (th_rt_##U)start;          \
    for (int64_t row = 0; row < rows; row++, first += (th_rt_##U)row_step) {                       \
      th_rt_##U *at = (th_rt_##U *)out + row * out_stride;                                         \
      th_rt_v##U values = first;                                                                   \
      int64_t col = 0;                                                                             \
      for (; col + TH_RT_LANES(U) <= cols; col += TH_RT_LANES(U)) {                                \
        th_rt_store_##U(at + col, values);                                                         \
        values += (th_rt_##U)col_step * TH_RT_LANES(U);                                            \
      }                                                                                            \
      th_rt_store_part_##U(at + col, values, cols - col);                                          \
    }                                                                                              \
  }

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
