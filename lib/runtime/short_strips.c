// The strip primitives that take a few instructions on lanes. strip_rows.h lists them. They are
// built only for the baseline, since with AVX2 those ops are machine code in a loop.
#include "runtime/strip_lanes.h"

#define TH_RT_DEFINE_FLOAT_OPS(T, U, I, fraction_limit)                                            \
  TH_RT_INLINE th_rt_v##U th_rt_sign_bit_##T(void) {                                               \
    return th_rt_bits_##T(th_rt_splat_##T(-0.0f));                                                 \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_negate_##T(th_rt_v##T a) {                                         \
    return th_rt_from_bits_##T(th_rt_bits_##T(a) ^ th_rt_sign_bit_##T());                          \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_abs_##T(th_rt_v##T a) {                                            \
    return th_rt_from_bits_##T(th_rt_bits_##T(a) & ~th_rt_sign_bit_##T());                         \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_with_sign_##T(th_rt_v##T a, th_rt_v##T of) {                       \
    return th_rt_from_bits_##T(th_rt_bits_##T(a) | (th_rt_bits_##T(of) & th_rt_sign_bit_##T()));   \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_one_if_less_##T(th_rt_v##T a, th_rt_v##T b) {                      \
    return th_rt_select_##T((th_rt_v##I)TH_RT_MASK(a < b), th_rt_splat_##T(1),                     \
                            th_rt_splat_##T(0));                                                   \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_sign_##T(th_rt_v##T a) {                                           \
    return th_rt_select_##T((th_rt_v##I)TH_RT_MASK(th_rt_abs_##T(a) > 0.0f),                       \
                            th_rt_with_sign_##T(th_rt_splat_##T(1), a), a);                        \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_round_even_##T(th_rt_v##T a) {                                     \
    th_rt_v##T size = th_rt_abs_##T(a), rounded = (size + fraction_limit) - fraction_limit;        \
    return th_rt_select_##T((th_rt_v##I)TH_RT_MASK(size < fraction_limit),                         \
                            th_rt_with_sign_##T(rounded, a), a);                                   \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_floor_##T(th_rt_v##T a) {                                          \
    th_rt_v##T nearest = th_rt_round_even_##T(a);                                                  \
    return nearest - th_rt_one_if_less_##T(a, nearest);                                            \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_ceil_##T(th_rt_v##T a) {                                           \
    th_rt_v##T nearest = th_rt_round_even_##T(a);                                                  \
    return th_rt_with_sign_##T(nearest + th_rt_one_if_less_##T(nearest, a), a);                    \
  }

TH_RT_DEFINE_FLOAT_OPS(f32, u32, i32, 0x1p23f)
TH_RT_DEFINE_FLOAT_OPS(f64, u64, i64, 0x1p52)

TH_RT_INLINE th_rt_vf32 th_rt_round_away_f32(th_rt_vf32 a) {
  return th_rt_with_sign_f32(th_rt_floor_f32(th_rt_abs_f32(a) + 0x1.fffffep-2f), a);
}

// C's shifts by 32 or more are undefined.
#define th_rt_shift_left(a, by) ((a) << ((by)&31) & (th_rt_vu32)TH_RT_MASK((by) >> 5 == 0))
#define th_rt_shift_right(a, by) ((a) >> ((by)&31) & (th_rt_vu32)TH_RT_MASK((by) >> 5 == 0))
#define th_rt_shift_signed(a, by) ((a) >> (th_rt_vi32)th_rt_minimum_u32(by, th_rt_splat_u32(31)))

// x86 has only the logical shift of 64 bits.
TH_RT_INLINE th_rt_vu64 th_rt_shift_signed_u64(th_rt_vu64 a, th_rt_vu64 by) {
  th_rt_vu64 sign = -(a >> 63);
  return ((a ^ sign) >> (by & 63) & (th_rt_vu64)TH_RT_MASK(by >> 6 == 0)) ^ sign;
}

// An integer that orders as the float with these bits does in the total order.
TH_RT_INLINE th_rt_vi32 th_rt_rank_of(th_rt_vi32 bits) { return bits ^ (bits >> 31 & INT32_MAX); }

// `by` is from 1 to 31.
TH_RT_INLINE th_rt_vu32 th_rt_rotate_left(th_rt_vu32 a, th_rt_vu32 by) {
  return th_rt_shift_left(a, by) | th_rt_shift_right(a, 32 - by);
}

TH_RT_INLINE th_rt_vi32 th_rt_sign_extend(th_rt_vu32 a, int bits) {
  return (th_rt_vi32)(a << (32 - bits)) >> (32 - bits);
}

// Converts only numbers that fit, which is all that C defines.
TH_RT_INLINE th_rt_vi32 th_rt_saturate(th_rt_vf32 a, float low, float high) {
  a = th_rt_select_f32(TH_RT_MASK(a == a), a, th_rt_splat_f32(0));
  a = th_rt_smaller_f32(th_rt_larger_f32(a, th_rt_splat_f32(low)), th_rt_splat_f32(high));
  return TH_RT_CONVERT(i32, a);
}

TH_RT_INLINE th_rt_vi32 th_rt_f32_to_i32(th_rt_vf32 a) {
  return th_rt_saturate(a, -0x1p31f, 0x1.fffffep30f) | (TH_RT_MASK(a >= 0x1p31f) & INT32_MAX);
}

TH_RT_DEFINE_STRIPS(TH_RT_SHORT_STRIPS)
