// The strip primitives that take a few instructions on lanes. Integers that wrap are held unsigned.
#include "runtime/strip_division.h"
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

// AVX's shifts by 32 or more give what StableHLO asks for; C's are undefined.
#if TH_RT_VECTOR_BYTES > 16
#define TH_RT_X86_SHIFT(op, a, by) TH_RT_X86(op)((th_rt_register)(a), (th_rt_register)(by))
#define th_rt_shift_left(a, by) ((th_rt_vu32)TH_RT_X86_SHIFT(sllv_epi32, a, by))
#define th_rt_shift_right(a, by) ((th_rt_vu32)TH_RT_X86_SHIFT(srlv_epi32, a, by))
#define th_rt_shift_signed(a, by) TH_RT_X86_SHIFT(srav_epi32, a, by)
#else
#define th_rt_shift_left(a, by) ((a) << ((by)&31) & (th_rt_vu32)TH_RT_MASK((by) >> 5 == 0))
#define th_rt_shift_right(a, by) ((a) >> ((by)&31) & (th_rt_vu32)TH_RT_MASK((by) >> 5 == 0))
#define th_rt_shift_signed(a, by) ((a) >> (th_rt_vi32)th_rt_minimum_u32(by, th_rt_splat_u32(31)))
#endif

// AVX2 has only the logical shift of 64 bits.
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

// clang-format off
#define TH_RT_ELEMENTWISE_STRIPS(STRIP) \
  STRIP(add_f32, BINARY, f32, a + b) \
  STRIP(subtract_f32, BINARY, f32, a - b) \
  STRIP(multiply_f32, BINARY, f32, a * b) \
  STRIP(divide_f32, LONG, f32, 2, a / b) \
  STRIP(maximum_f32, BINARY, f32, th_rt_maximum_f32(a, b)) \
  STRIP(minimum_f32, BINARY, f32, th_rt_minimum_f32(a, b)) \
  STRIP(clamp_f32, LONG, f32, 3, th_rt_minimum_f32(th_rt_maximum_f32(b, a), c)) \
  STRIP(negate_f32, UNARY, f32, th_rt_negate_f32(a)) \
  STRIP(abs_f32, UNARY, f32, th_rt_abs_f32(a)) \
  STRIP(sign_f32, LONG, f32, 1, th_rt_sign_f32(a)) \
  STRIP(sqrt_f32, LONG, f32, 1, th_rt_sqrt_f32(a)) \
  STRIP(floor_f32, LONG, f32, 1, th_rt_floor_f32(a)) \
  STRIP(ceil_f32, LONG, f32, 1, th_rt_ceil_f32(a)) \
  STRIP(round_nearest_even_f32, LONG, f32, 1, th_rt_round_even_f32(a)) \
  STRIP(round_nearest_afz_f32, LONG, f32, 1, th_rt_round_away_f32(a)) \
  STRIP(is_finite_f32, CONVERT, f32, f32, u8, (th_rt_abs_f32(a) < INFINITY) & 1) \
  STRIP(eq_f32, COMPARE, f32, a == b) \
  STRIP(ne_f32, COMPARE, f32, a != b) \
  STRIP(lt_f32, COMPARE, f32, a < b) \
  STRIP(le_f32, COMPARE, f32, a <= b) \
  STRIP(lt_total_f32, COMPARE, i32, th_rt_rank_of(a) < th_rt_rank_of(b)) \
  STRIP(le_total_f32, COMPARE, i32, th_rt_rank_of(a) <= th_rt_rank_of(b)) \
  STRIP(add_f64, BINARY, f64, a + b) \
  STRIP(subtract_f64, BINARY, f64, a - b) \
  STRIP(multiply_f64, BINARY, f64, a * b) \
  STRIP(divide_f64, LONG, f64, 2, a / b) \
  STRIP(maximum_f64, BINARY, f64, th_rt_maximum_f64(a, b)) \
  STRIP(minimum_f64, BINARY, f64, th_rt_minimum_f64(a, b)) \
  STRIP(negate_f64, UNARY, f64, th_rt_negate_f64(a)) \
  STRIP(abs_f64, UNARY, f64, th_rt_abs_f64(a)) \
  STRIP(sign_f64, LONG, f64, 1, th_rt_sign_f64(a)) \
  STRIP(sqrt_f64, LONG, f64, 1, th_rt_sqrt_f64(a)) \
  STRIP(rsqrt_f64, LONG, f64, 1, 1.0 / th_rt_sqrt_f64(a)) \
  STRIP(floor_f64, LONG, f64, 1, th_rt_floor_f64(a)) \
  STRIP(ceil_f64, LONG, f64, 1, th_rt_ceil_f64(a)) \
  STRIP(eq_f64, COMPARE, f64, a == b) \
  STRIP(ne_f64, COMPARE, f64, a != b) \
  STRIP(lt_f64, COMPARE, f64, a < b) \
  STRIP(le_f64, COMPARE, f64, a <= b) \
  STRIP(clamp_f64, LONG, f64, 3, th_rt_minimum_f64(th_rt_maximum_f64(b, a), c)) \
  STRIP(round_nearest_even_f64, LONG, f64, 1, th_rt_round_even_f64(a)) \
  STRIP(is_finite_f64, CONVERT, f64, f64, u8, (th_rt_abs_f64(a) < (double)INFINITY) & 1) \
  STRIP(add_i32, BINARY, u32, a + b) \
  STRIP(subtract_i32, BINARY, u32, a - b) \
  STRIP(multiply_i32, BINARY, u32, a * b) \
  STRIP(divide_i32, QUOTIENT, i32, u32) \
  STRIP(divide_u32, QUOTIENT, u32, u32) \
  STRIP(remainder_i32, REMAINDER, i32, u32) \
  STRIP(remainder_u32, REMAINDER, u32, u32) \
  STRIP(negate_i32, UNARY, u32, -a) \
  STRIP(abs_i32, UNARY, u32, th_rt_select_u32((th_rt_vi32)a >> 31, -a, a)) \
  STRIP(sign_i32, UNARY, i32, TH_RT_MASK(a < 0) - TH_RT_MASK(a > 0)) \
  STRIP(maximum_i32, BINARY, i32, th_rt_maximum_i32(a, b)) \
  STRIP(minimum_i32, BINARY, i32, th_rt_minimum_i32(a, b)) \
  STRIP(maximum_u32, BINARY, u32, th_rt_maximum_u32(a, b)) \
  STRIP(minimum_u32, BINARY, u32, th_rt_minimum_u32(a, b)) \
  STRIP(clamp_i32, TERNARY, i32, th_rt_minimum_i32(th_rt_maximum_i32(b, a), c)) \
  STRIP(and_i32, BINARY, u32, a & b) \
  STRIP(or_i32, BINARY, u32, a | b) \
  STRIP(xor_i32, BINARY, u32, a ^ b) \
  STRIP(not_i32, UNARY, u32, ~a) \
  STRIP(shift_left_i32, BINARY, u32, th_rt_shift_left(a, b)) \
  STRIP(shift_right_logical_i32, BINARY, u32, th_rt_shift_right(a, b)) \
  STRIP(shift_right_arithmetic_i32, BINARY, u32, th_rt_shift_signed((th_rt_vi32)a, b)) \
  STRIP(rotate_left_i32, BINARY, u32, th_rt_rotate_left(a, b)) \
  STRIP(count_leading_zeros_i32, LONG, u32, 1, th_rt_count_leading_zeros(a)) \
  STRIP(popcnt_i32, LONG, u32, 1, th_rt_count_ones_u32(a)) \
  STRIP(eq_i32, COMPARE, i32, a == b) \
  STRIP(ne_i32, COMPARE, i32, a != b) \
  STRIP(lt_i32, COMPARE, i32, a < b) \
  STRIP(le_i32, COMPARE, i32, a <= b) \
  STRIP(lt_u32, COMPARE, u32, a < b) \
  STRIP(le_u32, COMPARE, u32, a <= b) \
  STRIP(add_i64, BINARY, u64, a + b) \
  STRIP(subtract_i64, BINARY, u64, a - b) \
  STRIP(multiply_i64, BINARY, u64, a * b) \
  STRIP(divide_i64, QUOTIENT, i64, u64) \
  STRIP(divide_u64, QUOTIENT, u64, u64) \
  STRIP(remainder_i64, REMAINDER, i64, u64) \
  STRIP(remainder_u64, REMAINDER, u64, u64) \
  STRIP(maximum_i64, BINARY, i64, th_rt_maximum_i64(a, b)) \
  STRIP(minimum_i64, BINARY, i64, th_rt_minimum_i64(a, b)) \
  STRIP(eq_i64, COMPARE, i64, a == b) \
  STRIP(ne_i64, COMPARE, i64, a != b) \
  STRIP(lt_i64, COMPARE, i64, a < b) \
  STRIP(le_i64, COMPARE, i64, a <= b) \
  STRIP(and_i64, BINARY, u64, a & b) \
  STRIP(or_i64, BINARY, u64, a | b) \
  STRIP(xor_i64, BINARY, u64, a ^ b) \
  STRIP(not_i64, LONG, u64, 1, ~a) \
  STRIP(negate_i64, LONG, u64, 1, -a) \
  STRIP(abs_i64, LONG, u64, 1, (a ^ -(a >> 63)) + (a >> 63)) \
  STRIP(add_i16, BINARY, u16, a + b) \
  STRIP(subtract_i16, BINARY, u16, a - b) \
  STRIP(multiply_i16, BINARY, u16, 1u * a * b) \
  STRIP(maximum_i16, BINARY, i16, th_rt_maximum_i16(a, b)) \
  STRIP(minimum_i16, BINARY, i16, th_rt_minimum_i16(a, b)) \
  STRIP(abs_i16, UNARY, u16, th_rt_select_u16((th_rt_vi16)a >> 15, -a, a)) \
  STRIP(and_i16, BINARY, u16, a & b) \
  STRIP(or_i16, BINARY, u16, a | b) \
  STRIP(xor_i16, BINARY, u16, a ^ b) \
  STRIP(shift_left_i16, WIDENING, u16, u32, u16, th_rt_shift_left(a, b)) \
  STRIP(shift_right_logical_i16, WIDENING, u16, u32, u16, th_rt_shift_right(a, b)) \
  STRIP(shift_right_arithmetic_i16, WIDENING, u16, u32, u16, th_rt_shift_signed(th_rt_sign_extend(a, 16), b)) \
  STRIP(eq_i16, COMPARE, i16, a == b) \
  STRIP(ne_i16, COMPARE, i16, a != b) \
  STRIP(lt_i16, COMPARE, i16, a < b) \
  STRIP(le_i16, COMPARE, i16, a <= b) \
  STRIP(add_i8, BINARY, u8, a + b) \
  STRIP(subtract_i8, BINARY, u8, a - b) \
  STRIP(multiply_i8, BINARY, u8, a * b) \
  STRIP(maximum_i8, BINARY, i8, th_rt_maximum_i8(a, b)) \
  STRIP(minimum_i8, BINARY, i8, th_rt_minimum_i8(a, b)) \
  STRIP(maximum_u8, BINARY, u8, th_rt_maximum_u8(a, b)) \
  STRIP(minimum_u8, BINARY, u8, th_rt_minimum_u8(a, b)) \
  STRIP(and_i8, BINARY, u8, a & b) \
  STRIP(or_i8, BINARY, u8, a | b) \
  STRIP(xor_i8, BINARY, u8, a ^ b) \
  STRIP(not_i8, UNARY, u8, ~a) \
  STRIP(not_bool, UNARY, u8, a ^ 1) \
  STRIP(shift_left_i8, WIDENING, u8, u32, u8, th_rt_shift_left(a, b)) \
  STRIP(shift_right_logical_i8, WIDENING, u8, u32, u8, th_rt_shift_right(a, b)) \
  STRIP(shift_right_arithmetic_i8, WIDENING, u8, u32, u8, th_rt_shift_signed(th_rt_sign_extend(a, 8), b)) \
  STRIP(eq_i8, COMPARE, i8, a == b) \
  STRIP(ne_i8, COMPARE, i8, a != b) \
  STRIP(lt_i8, COMPARE, i8, a < b) \
  STRIP(le_i8, COMPARE, i8, a <= b) \
  STRIP(lt_u8, COMPARE, u8, a < b) \
  STRIP(le_u8, COMPARE, u8, a <= b) \
  STRIP(select_b8, SELECT, i8) \
  STRIP(select_b16, SELECT, i16) \
  STRIP(select_b32, SELECT, i32) \
  STRIP(select_b64, SELECT, i64) \
  STRIP(convert_bool_f32, CONVERT, u8, i32, f32, TH_RT_CONVERT(f32, a)) \
  STRIP(convert_u8_f32, CONVERT, u8, i32, f32, TH_RT_CONVERT(f32, a)) \
  STRIP(convert_i8_f32, CONVERT, u8, u32, f32, TH_RT_CONVERT(f32, th_rt_sign_extend(a, 8))) \
  STRIP(convert_i16_f32, CONVERT, u16, u32, f32, TH_RT_CONVERT(f32, th_rt_sign_extend(a, 16))) \
  STRIP(convert_i32_f32, CONVERT, i32, i32, f32, TH_RT_CONVERT(f32, a)) \
  STRIP(convert_u32_f32, CONVERT, u32, u32, f32, TH_RT_CONVERT(f32, a)) \
  STRIP(convert_f32_bool, CONVERT, f32, f32, u8, (a != 0.0f) & 1) \
  STRIP(convert_f32_i8, CONVERT, f32, f32, u8, th_rt_saturate(a, INT8_MIN, INT8_MAX)) \
  STRIP(convert_f32_u8, CONVERT, f32, f32, u8, th_rt_saturate(a, 0, UINT8_MAX)) \
  STRIP(convert_f32_i32, CONVERT, f32, f32, i32, th_rt_f32_to_i32(a)) \
  STRIP(convert_bool_i32, CONVERT, u8, u32, u32, a) \
  STRIP(convert_u8_i32, CONVERT, u8, u32, u32, a) \
  STRIP(convert_i8_i32, CONVERT, u8, u32, i32, th_rt_sign_extend(a, 8)) \
  STRIP(convert_i32_bool, CONVERT, u32, u32, u8, (a != 0) & 1) \
  STRIP(convert_i32_i8, CONVERT, u32, u32, u8, a) \
  STRIP(convert_i16_i32, CONVERT, u16, u32, i32, th_rt_sign_extend(a, 16)) \
  STRIP(convert_u16_i32, CONVERT, u16, u32, u32, a) \
  STRIP(convert_i32_i16, CONVERT, u32, u32, u16, a) \
  STRIP(convert_u8_i16, CONVERT, u8, u16, u16, a) \
  STRIP(convert_i8_i16, CONVERT, u8, u16, u16, (a ^ 0x80) - 0x80) \
  STRIP(convert_i16_i8, CONVERT, u16, u16, u8, a) \
  STRIP(convert_u16_f32, CONVERT, u16, i32, f32, TH_RT_CONVERT(f32, a)) \
  STRIP(convert_f32_i16, CONVERT, f32, f32, u16, th_rt_saturate(a, INT16_MIN, INT16_MAX)) \
  STRIP(convert_f32_u16, CONVERT, f32, f32, u16, th_rt_saturate(a, 0, UINT16_MAX)) \
  STRIP(convert_bool_i64, CONVERT, u8, u64, u64, a) \
  STRIP(convert_i32_i64, CONVERT, u32, u64, u64, (a ^ 0x80000000u) - 0x80000000u) \
  STRIP(convert_bool_i8, UNARY, u8, a) \
  STRIP(convert_i8_bool, UNARY, u8, (a != 0) & 1) \
  STRIP(convert_f32_f64, CONVERT, u32, u64, f64, th_rt_halves_to_f64(a)) \
  STRIP(convert_f64_f32, CONVERT, f64, f64, f32, th_rt_halves_from_f64(a)) \
  STRIP(convert_u32_i64, CONVERT, u32, u64, u64, a) \
  STRIP(convert_i64_i32, CONVERT, u64, u64, u32, a) \
  STRIP(shift_left_i64, BINARY, u64, a << (b & 63) & (lanes)TH_RT_MASK(b >> 6 == 0)) \
  STRIP(shift_right_logical_i64, BINARY, u64, a >> (b & 63) & (lanes)TH_RT_MASK(b >> 6 == 0)) \
  STRIP(shift_right_arithmetic_i64, LONG, u64, 2, th_rt_shift_signed_u64(a, b)) \
  STRIP(complex_f32, WIDENING, u32, u64, u64, a | b << 32) \
  STRIP(add_add_f32, TERNARY, f32, a + b + c) \
  STRIP(add_multiply_f32, TERNARY, f32, (a + b) * c) \
  STRIP(subtract_multiply_f32, TERNARY, f32, (a - b) * c) \
  STRIP(subtract_add_f32, TERNARY, f32, a - b + c) \
  STRIP(multiply_add_f32, TERNARY, f32, a * b + c) \
  STRIP(multiply_subtract_f32, TERNARY, f32, a * b - c) \
  STRIP(multiply_subtract_from_f32, TERNARY, f32, c - a * b) \
  STRIP(multiply_multiply_f32, TERNARY, f32, a * b * c) \
  STRIP(multiply_multiply_add_f32, QUATERNARY, f32, a * b + c * d) \
  STRIP(multiply_multiply_subtract_f32, QUATERNARY, f32, a * b - c * d) \
  STRIP(eq_select_f32, CHOICE, f32, a == b) \
  STRIP(ne_select_f32, CHOICE, f32, a != b) \
  STRIP(lt_select_f32, CHOICE, f32, a < b) \
  STRIP(le_select_f32, CHOICE, f32, a <= b) \
  STRIP(multiply_add_f64, TERNARY, f64, a * b + c) \
  STRIP(multiply_multiply_f64, TERNARY, f64, a * b * c) \
  STRIP(multiply_multiply_add_f64, QUATERNARY, f64, a * b + c * d) \
  STRIP(add_add_i32, TERNARY, u32, a + b + c) \
  STRIP(add_minimum_i32, TERNARY, u32, th_rt_minimum_i32((th_rt_vi32)(a + b), (th_rt_vi32)c)) \
  STRIP(multiply_add_i32, TERNARY, u32, a * b + c) \
  STRIP(rotate_left_xor_i32, TERNARY, u32, th_rt_rotate_left(a, b) ^ c) \
  STRIP(shift_left_xor_i32, TERNARY, u32, th_rt_shift_left(a, b) ^ c) \
  STRIP(shift_right_logical_xor_i32, TERNARY, u32, th_rt_shift_right(a, b) ^ c) \
  STRIP(eq_select_i32, CHOICE, i32, a == b) \
  STRIP(ne_select_i32, CHOICE, i32, a != b) \
  STRIP(lt_select_i32, CHOICE, i32, a < b) \
  STRIP(le_select_i32, CHOICE, i32, a <= b) \
  STRIP(add_add_i8, TERNARY, u8, a + b + c) \
  STRIP(iota_i32, IOTA, u32) \
  STRIP(iota_i64, IOTA, u64) \
  /* end */
// clang-format on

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

TH_RT_ELEMENTWISE_STRIPS(TH_RT_DEFINE_STRIP)
TH_RT_EXPORTS(elementwise, TH_RT_ELEMENTWISE_STRIPS(TH_RT_STRIP_SYMBOL))
