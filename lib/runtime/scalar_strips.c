// The strip primitives that are rare, or gain little from lanes. They take one element at a time,
// which is still several times quicker than the loop that tcc would make.
#include "runtime/strip_loops.h"

#include <math.h>

#define TH_RT_READ_ELEMENT(x, number, T)                                                           \
  th_rt_##T x;                                                                                     \
  memcpy(&x, TH_RT_OPERAND_AT(x, T) + (col & ((splats >> number & 1) - 1)), sizeof x);

#define TH_RT_SCALAR_STRIP(name, arity, T, OUT, expression)                                        \
  TH_RT_STRIP_HEAD(name, arity) {                                                                  \
    for (int64_t row = 0; row < rows; row++)                                                       \
      for (int64_t col = 0; col < cols; col++) {                                                   \
        TH_RT_FOR_##arity(TH_RT_READ_ELEMENT, T, T, T);                                            \
        th_rt_##OUT result = (th_rt_##OUT)(expression);                                            \
        memcpy((th_rt_##OUT *)out + row * out_stride + col, &result, sizeof result);               \
      }                                                                                            \
  }

// The types are the operands' and the result's.
#define TH_RT_OF_ONE_STRIP(name, T, OUT, expression) TH_RT_SCALAR_STRIP(name, 1, T, OUT, expression)
#define TH_RT_OF_TWO_STRIP(name, T, OUT, expression) TH_RT_SCALAR_STRIP(name, 2, T, OUT, expression)

// The cast of the low limit is exact. That of the high one may round up, to the first number that
// does not fit.
#define TH_RT_SATURATE(T, a, low, high)                                                            \
  ((a) >= (double)(high) ? (high) : (a) > (double)(low) ? (th_rt_##T)(a) : (a) == (a) ? (low) : 0)

TH_RT_INLINE int th_rt_count_ones(uint64_t a) {
  a -= a >> 1 & 0x5555555555555555;
  a = (a & 0x3333333333333333) + (a >> 2 & 0x3333333333333333);
  return (int)(((a + (a >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

// clang-format off
#define TH_RT_SCALAR_STRIPS(STRIP) \
  STRIP(remainder_f32, OF_TWO, f32, f32, fmodf(a, b)) \
  STRIP(atan2_f32, OF_TWO, f32, f32, atan2f(a, b)) \
  STRIP(power_f64, OF_TWO, f64, f64, pow(a, b)) \
  STRIP(remainder_f64, OF_TWO, f64, f64, fmod(a, b)) \
  STRIP(atan2_f64, OF_TWO, f64, f64, atan2(a, b)) \
  STRIP(popcnt_i64, OF_ONE, u64, u64, th_rt_count_ones(a)) \
  STRIP(sign_i64, OF_ONE, i64, i64, (a > 0) - (a < 0)) \
  STRIP(lt_u64, OF_TWO, u64, u8, a < b) \
  STRIP(le_u64, OF_TWO, u64, u8, a <= b) \
  STRIP(convert_f32_u32, OF_ONE, f32, u32, TH_RT_SATURATE(u32, a, 0, UINT32_MAX)) \
  STRIP(convert_f32_i64, OF_ONE, f32, i64, TH_RT_SATURATE(i64, a, INT64_MIN, INT64_MAX)) \
  STRIP(convert_f64_i32, OF_ONE, f64, i32, TH_RT_SATURATE(i32, a, INT32_MIN, INT32_MAX)) \
  STRIP(convert_f64_i64, OF_ONE, f64, i64, TH_RT_SATURATE(i64, a, INT64_MIN, INT64_MAX)) \
  STRIP(convert_bool_f64, OF_ONE, u8, f64, a) \
  STRIP(convert_u32_f64, OF_ONE, u32, f64, a) \
  STRIP(convert_i32_f64, OF_ONE, i32, f64, a) \
  STRIP(convert_i64_f32, OF_ONE, i64, f32, a) \
  STRIP(convert_i64_f64, OF_ONE, i64, f64, a) \
  /* end */
// clang-format on

TH_RT_SCALAR_STRIPS(TH_RT_DEFINE_STRIP)
TH_RT_EXPORTS(scalar_strips, TH_RT_SCALAR_STRIPS(TH_RT_STRIP_SYMBOL))
