// The rows of the kernel table (see table.h) that are strip primitives (see strips.h). A row also
// defines its primitive, so adding one takes one line. Each list is sorted by name.
//
//   TH_RT_STRIP(X, op, type, SHAPE, ...)             th_rt_strip_OP_TYPE
//   TH_RT_PAIR(X, first, second, type, SHAPE, ...)   th_rt_strip_FIRST_SECOND_TYPE
//   TH_RT_CAST(X, from, to, SHAPE, ...)              th_rt_strip_convert_FROM_TO
//
// What follows SHAPE goes to the macro TH_RT_SHAPE_STRIP: the types that the elements are held in,
// and an expression of the operands `a`, `b`, `c` and `d`.
#ifndef TINYHLO_RUNTIME_STRIP_ROWS_H
#define TINYHLO_RUNTIME_STRIP_ROWS_H

// clang-format off
// Each gives X(name, operation, second operation, type, result type, text of the rest, SHAPE, ...).
#define TH_RT_STRIP(X, op, T, ...) \
  X(op##_##T, TH_RT_OP_##op, TH_RT_NO_OP, TH_RT_TYPE_##T, TH_RT_NO_TYPE, #__VA_ARGS__, __VA_ARGS__)
#define TH_RT_PAIR(X, first, second, T, ...) \
  X(first##_##second##_##T, TH_RT_OP_##first, TH_RT_OP_##second, TH_RT_TYPE_##T, TH_RT_NO_TYPE, \
    #__VA_ARGS__, __VA_ARGS__)
#define TH_RT_CAST(X, from, to, ...) \
  X(convert_##from##_##to, TH_RT_OP_convert, TH_RT_NO_OP, TH_RT_TYPE_##from, TH_RT_TYPE_##to, \
    #__VA_ARGS__, __VA_ARGS__)

// The words that name what a primitive does. Most are StableHLO's.
#define TH_RT_OPERATIONS(X) \
  X(abs) X(acos) X(acosh) X(add) X(and) X(asin) X(asinh) X(atan) X(atan2) X(atanh) X(cbrt) \
  X(ceil) X(clamp) X(complex) \
  X(convert) X(copy) X(cosh) X(cosine) X(count_leading_zeros) X(divide) X(eq) X(erf) X(erfc) \
  X(exp2) X(exponential) X(exponential_minus_one) X(floor) X(fma) X(iota) X(is_finite) X(le) \
  X(le_total) X(lgamma) X(log2) X(log) X(log_plus_one) X(logistic) X(lt) X(lt_total) \
  X(maximum) X(minimum) X(multiply) X(multiply_add) X(multiply_subtract) X(ne) X(negate) X(not) \
  X(or) X(popcnt) X(power) X(reduce_cols) X(reduce_rows) X(remainder) X(rotate_left) \
  X(round_nearest_afz) X(round_nearest_even) X(round_trip_bf16) X(round_trip_f16) X(rsqrt) \
  X(select) X(shift_left) X(shift_right_arithmetic) X(shift_right_logical) X(sign) X(sine) \
  X(sinh) X(sqrt) X(subtract) X(subtract_from) X(tan) X(tanh) X(xor) \
  /* end */

// The C type of a primitive of each shape. One that is defined with another fails to compile.
#define TH_RT_SIGNATURE_UNARY th_rt_unary_strip
#define TH_RT_SIGNATURE_LONG_UNARY th_rt_unary_strip
#define TH_RT_SIGNATURE_CONVERT th_rt_unary_strip
#define TH_RT_SIGNATURE_THROUGH_F64 th_rt_unary_strip
#define TH_RT_SIGNATURE_OF_ONE th_rt_unary_strip
#define TH_RT_SIGNATURE_BINARY th_rt_binary_strip
#define TH_RT_SIGNATURE_LONG_BINARY th_rt_binary_strip
#define TH_RT_SIGNATURE_COMPARE th_rt_binary_strip
#define TH_RT_SIGNATURE_WIDENING th_rt_binary_strip
#define TH_RT_SIGNATURE_QUOTIENT th_rt_binary_strip
#define TH_RT_SIGNATURE_REMAINDER th_rt_binary_strip
#define TH_RT_SIGNATURE_TWO_THROUGH_F64 th_rt_binary_strip
#define TH_RT_SIGNATURE_OF_TWO th_rt_binary_strip
#define TH_RT_SIGNATURE_TERNARY th_rt_ternary_strip
#define TH_RT_SIGNATURE_LONG_TERNARY th_rt_ternary_strip
#define TH_RT_SIGNATURE_SELECT th_rt_ternary_strip
#define TH_RT_SIGNATURE_QUATERNARY th_rt_quaternary_strip
#define TH_RT_SIGNATURE_CHOICE th_rt_quaternary_strip
#define TH_RT_SIGNATURE_COPY th_rt_copy_strip
#define TH_RT_SIGNATURE_IOTA th_rt_iota_strip
#define TH_RT_SIGNATURE_REDUCE_COLS th_rt_reduce_cols_strip
#define TH_RT_SIGNATURE_REDUCE_ROWS th_rt_reduce_rows_strip

// short_strips.c: those that take a few instructions on lanes. Integers that wrap are held unsigned.
#define TH_RT_SHORT_STRIPS(X) \
  TH_RT_STRIP(X, abs, f32, UNARY, f32, th_rt_abs_f32(a)) \
  TH_RT_STRIP(X, abs, f64, UNARY, f64, th_rt_abs_f64(a)) \
  TH_RT_STRIP(X, abs, i16, UNARY, u16, th_rt_select_u16((th_rt_vi16)a >> 15, -a, a)) \
  TH_RT_STRIP(X, abs, i32, UNARY, u32, th_rt_select_u32((th_rt_vi32)a >> 31, -a, a)) \
  TH_RT_STRIP(X, abs, i64, LONG_UNARY, u64, (a ^ -(a >> 63)) + (a >> 63)) \
  TH_RT_PAIR(X, add, add, f32, TERNARY, f32, a + b + c) \
  TH_RT_PAIR(X, add, add, i32, TERNARY, u32, a + b + c) \
  TH_RT_PAIR(X, add, add, i8, TERNARY, u8, a + b + c) \
  TH_RT_STRIP(X, add, f32, BINARY, f32, a + b) \
  TH_RT_STRIP(X, add, f64, BINARY, f64, a + b) \
  TH_RT_STRIP(X, add, i16, BINARY, u16, a + b) \
  TH_RT_STRIP(X, add, i32, BINARY, u32, a + b) \
  TH_RT_STRIP(X, add, i64, BINARY, u64, a + b) \
  TH_RT_STRIP(X, add, i8, BINARY, u8, a + b) \
  TH_RT_PAIR(X, add, minimum, i32, TERNARY, u32, th_rt_minimum_i32((th_rt_vi32)(a + b), (th_rt_vi32)c)) \
  TH_RT_PAIR(X, add, multiply, f32, TERNARY, f32, (a + b) * c) \
  TH_RT_STRIP(X, and, i16, BINARY, u16, a & b) \
  TH_RT_STRIP(X, and, i32, BINARY, u32, a & b) \
  TH_RT_STRIP(X, and, i64, BINARY, u64, a & b) \
  TH_RT_STRIP(X, and, i8, BINARY, u8, a & b) \
  TH_RT_STRIP(X, ceil, f32, LONG_UNARY, f32, th_rt_ceil_f32(a)) \
  TH_RT_STRIP(X, ceil, f64, LONG_UNARY, f64, th_rt_ceil_f64(a)) \
  TH_RT_STRIP(X, clamp, f32, LONG_TERNARY, f32, th_rt_minimum_f32(th_rt_maximum_f32(b, a), c)) \
  TH_RT_STRIP(X, clamp, f64, LONG_TERNARY, f64, th_rt_minimum_f64(th_rt_maximum_f64(b, a), c)) \
  TH_RT_STRIP(X, clamp, i32, TERNARY, i32, th_rt_minimum_i32(th_rt_maximum_i32(b, a), c)) \
  TH_RT_STRIP(X, complex, f32, WIDENING, u32, u64, u64, a | b << 32) \
  TH_RT_CAST(X, bool, f32, CONVERT, u8, i32, f32, TH_RT_CONVERT(f32, a)) \
  TH_RT_CAST(X, bool, i32, CONVERT, u8, u32, u32, a) \
  TH_RT_CAST(X, bool, i64, CONVERT, u8, u64, u64, a) \
  TH_RT_CAST(X, bool, i8, UNARY, u8, a) \
  TH_RT_CAST(X, f32, bool, CONVERT, f32, f32, u8, (a != 0.0f) & 1) \
  TH_RT_CAST(X, f32, f64, CONVERT, u32, u64, f64, th_rt_halves_to_f64(a)) \
  TH_RT_CAST(X, f32, i16, CONVERT, f32, f32, u16, th_rt_saturate(a, INT16_MIN, INT16_MAX)) \
  TH_RT_CAST(X, f32, i32, CONVERT, f32, f32, i32, th_rt_f32_to_i32(a)) \
  TH_RT_CAST(X, f32, i8, CONVERT, f32, f32, u8, th_rt_saturate(a, INT8_MIN, INT8_MAX)) \
  TH_RT_CAST(X, f32, u16, CONVERT, f32, f32, u16, th_rt_saturate(a, 0, UINT16_MAX)) \
  TH_RT_CAST(X, f32, u8, CONVERT, f32, f32, u8, th_rt_saturate(a, 0, UINT8_MAX)) \
  TH_RT_CAST(X, f64, f32, CONVERT, f64, f64, f32, th_rt_halves_from_f64(a)) \
  TH_RT_CAST(X, i16, f32, CONVERT, u16, u32, f32, TH_RT_CONVERT(f32, th_rt_sign_extend(a, 16))) \
  TH_RT_CAST(X, i16, i32, CONVERT, u16, u32, i32, th_rt_sign_extend(a, 16)) \
  TH_RT_CAST(X, i16, i8, CONVERT, u16, u16, u8, a) \
  TH_RT_CAST(X, i32, bool, CONVERT, u32, u32, u8, (a != 0) & 1) \
  TH_RT_CAST(X, i32, f32, CONVERT, i32, i32, f32, TH_RT_CONVERT(f32, a)) \
  TH_RT_CAST(X, i32, i16, CONVERT, u32, u32, u16, a) \
  TH_RT_CAST(X, i32, i64, CONVERT, u32, u64, u64, (a ^ 0x80000000u) - 0x80000000u) \
  TH_RT_CAST(X, i32, i8, CONVERT, u32, u32, u8, a) \
  TH_RT_CAST(X, i64, i32, CONVERT, u64, u64, u32, a) \
  TH_RT_CAST(X, i8, bool, UNARY, u8, (a != 0) & 1) \
  TH_RT_CAST(X, i8, f32, CONVERT, u8, u32, f32, TH_RT_CONVERT(f32, th_rt_sign_extend(a, 8))) \
  TH_RT_CAST(X, i8, i16, CONVERT, u8, u16, u16, (a ^ 0x80) - 0x80) \
  TH_RT_CAST(X, i8, i32, CONVERT, u8, u32, i32, th_rt_sign_extend(a, 8)) \
  TH_RT_CAST(X, u16, f32, CONVERT, u16, i32, f32, TH_RT_CONVERT(f32, a)) \
  TH_RT_CAST(X, u16, i32, CONVERT, u16, u32, u32, a) \
  TH_RT_CAST(X, u32, f32, CONVERT, u32, u32, f32, TH_RT_CONVERT(f32, a)) \
  TH_RT_CAST(X, u32, i64, CONVERT, u32, u64, u64, a) \
  TH_RT_CAST(X, u8, f32, CONVERT, u8, i32, f32, TH_RT_CONVERT(f32, a)) \
  TH_RT_CAST(X, u8, i16, CONVERT, u8, u16, u16, a) \
  TH_RT_CAST(X, u8, i32, CONVERT, u8, u32, u32, a) \
  TH_RT_STRIP(X, divide, f32, LONG_BINARY, f32, a / b) \
  TH_RT_STRIP(X, divide, f64, LONG_BINARY, f64, a / b) \
  TH_RT_STRIP(X, eq, f32, COMPARE, f32, a == b) \
  TH_RT_STRIP(X, eq, f64, COMPARE, f64, a == b) \
  TH_RT_STRIP(X, eq, i16, COMPARE, i16, a == b) \
  TH_RT_STRIP(X, eq, i32, COMPARE, i32, a == b) \
  TH_RT_STRIP(X, eq, i64, COMPARE, i64, a == b) \
  TH_RT_STRIP(X, eq, i8, COMPARE, i8, a == b) \
  TH_RT_PAIR(X, eq, select, f32, CHOICE, f32, a == b) \
  TH_RT_PAIR(X, eq, select, i32, CHOICE, i32, a == b) \
  TH_RT_STRIP(X, floor, f32, LONG_UNARY, f32, th_rt_floor_f32(a)) \
  TH_RT_STRIP(X, floor, f64, LONG_UNARY, f64, th_rt_floor_f64(a)) \
  TH_RT_STRIP(X, is_finite, f32, CONVERT, f32, f32, u8, (th_rt_abs_f32(a) < INFINITY) & 1) \
  TH_RT_STRIP(X, is_finite, f64, CONVERT, f64, f64, u8, (th_rt_abs_f64(a) < (double)INFINITY) & 1) \
  TH_RT_STRIP(X, le, f32, COMPARE, f32, a <= b) \
  TH_RT_STRIP(X, le, f64, COMPARE, f64, a <= b) \
  TH_RT_STRIP(X, le, i16, COMPARE, i16, a <= b) \
  TH_RT_STRIP(X, le, i32, COMPARE, i32, a <= b) \
  TH_RT_STRIP(X, le, i64, COMPARE, i64, a <= b) \
  TH_RT_STRIP(X, le, i8, COMPARE, i8, a <= b) \
  TH_RT_PAIR(X, le, select, f32, CHOICE, f32, a <= b) \
  TH_RT_PAIR(X, le, select, i32, CHOICE, i32, a <= b) \
  TH_RT_STRIP(X, le_total, f32, COMPARE, i32, th_rt_rank_of(a) <= th_rt_rank_of(b)) \
  TH_RT_STRIP(X, le, u32, COMPARE, u32, a <= b) \
  TH_RT_STRIP(X, le, u8, COMPARE, u8, a <= b) \
  TH_RT_STRIP(X, lt, f32, COMPARE, f32, a < b) \
  TH_RT_STRIP(X, lt, f64, COMPARE, f64, a < b) \
  TH_RT_STRIP(X, lt, i16, COMPARE, i16, a < b) \
  TH_RT_STRIP(X, lt, i32, COMPARE, i32, a < b) \
  TH_RT_STRIP(X, lt, i64, COMPARE, i64, a < b) \
  TH_RT_STRIP(X, lt, i8, COMPARE, i8, a < b) \
  TH_RT_PAIR(X, lt, select, f32, CHOICE, f32, a < b) \
  TH_RT_PAIR(X, lt, select, i32, CHOICE, i32, a < b) \
  TH_RT_STRIP(X, lt_total, f32, COMPARE, i32, th_rt_rank_of(a) < th_rt_rank_of(b)) \
  TH_RT_STRIP(X, lt, u32, COMPARE, u32, a < b) \
  TH_RT_STRIP(X, lt, u8, COMPARE, u8, a < b) \
  TH_RT_STRIP(X, maximum, f32, BINARY, f32, th_rt_maximum_f32(a, b)) \
  TH_RT_STRIP(X, maximum, f64, BINARY, f64, th_rt_maximum_f64(a, b)) \
  TH_RT_STRIP(X, maximum, i16, BINARY, i16, th_rt_maximum_i16(a, b)) \
  TH_RT_STRIP(X, maximum, i32, BINARY, i32, th_rt_maximum_i32(a, b)) \
  TH_RT_STRIP(X, maximum, i64, BINARY, i64, th_rt_maximum_i64(a, b)) \
  TH_RT_STRIP(X, maximum, i8, BINARY, i8, th_rt_maximum_i8(a, b)) \
  TH_RT_STRIP(X, maximum, u32, BINARY, u32, th_rt_maximum_u32(a, b)) \
  TH_RT_STRIP(X, maximum, u8, BINARY, u8, th_rt_maximum_u8(a, b)) \
  TH_RT_STRIP(X, minimum, f32, BINARY, f32, th_rt_minimum_f32(a, b)) \
  TH_RT_STRIP(X, minimum, f64, BINARY, f64, th_rt_minimum_f64(a, b)) \
  TH_RT_STRIP(X, minimum, i16, BINARY, i16, th_rt_minimum_i16(a, b)) \
  TH_RT_STRIP(X, minimum, i32, BINARY, i32, th_rt_minimum_i32(a, b)) \
  TH_RT_STRIP(X, minimum, i64, BINARY, i64, th_rt_minimum_i64(a, b)) \
  TH_RT_STRIP(X, minimum, i8, BINARY, i8, th_rt_minimum_i8(a, b)) \
  TH_RT_STRIP(X, minimum, u32, BINARY, u32, th_rt_minimum_u32(a, b)) \
  TH_RT_STRIP(X, minimum, u8, BINARY, u8, th_rt_minimum_u8(a, b)) \
  TH_RT_PAIR(X, multiply, add, f32, TERNARY, f32, a * b + c) \
  TH_RT_PAIR(X, multiply, add, f64, TERNARY, f64, a * b + c) \
  TH_RT_PAIR(X, multiply, add, i32, TERNARY, u32, a * b + c) \
  TH_RT_STRIP(X, multiply, f32, BINARY, f32, a * b) \
  TH_RT_STRIP(X, multiply, f64, BINARY, f64, a * b) \
  TH_RT_STRIP(X, multiply, i16, BINARY, u16, 1u * a * b) \
  TH_RT_STRIP(X, multiply, i32, BINARY, u32, a * b) \
  TH_RT_STRIP(X, multiply, i64, BINARY, u64, a * b) \
  TH_RT_STRIP(X, multiply, i8, BINARY, u8, a * b) \
  TH_RT_PAIR(X, multiply, multiply_add, f32, QUATERNARY, f32, a * b + c * d) \
  TH_RT_PAIR(X, multiply, multiply_add, f64, QUATERNARY, f64, a * b + c * d) \
  TH_RT_PAIR(X, multiply, multiply, f32, TERNARY, f32, a * b * c) \
  TH_RT_PAIR(X, multiply, multiply, f64, TERNARY, f64, a * b * c) \
  TH_RT_PAIR(X, multiply, multiply_subtract, f32, QUATERNARY, f32, a * b - c * d) \
  TH_RT_PAIR(X, multiply, subtract, f32, TERNARY, f32, a * b - c) \
  TH_RT_PAIR(X, multiply, subtract_from, f32, TERNARY, f32, c - a * b) \
  TH_RT_STRIP(X, ne, f32, COMPARE, f32, a != b) \
  TH_RT_STRIP(X, ne, f64, COMPARE, f64, a != b) \
  TH_RT_STRIP(X, ne, i16, COMPARE, i16, a != b) \
  TH_RT_STRIP(X, ne, i32, COMPARE, i32, a != b) \
  TH_RT_STRIP(X, ne, i64, COMPARE, i64, a != b) \
  TH_RT_STRIP(X, ne, i8, COMPARE, i8, a != b) \
  TH_RT_PAIR(X, ne, select, f32, CHOICE, f32, a != b) \
  TH_RT_PAIR(X, ne, select, i32, CHOICE, i32, a != b) \
  TH_RT_STRIP(X, negate, f32, UNARY, f32, th_rt_negate_f32(a)) \
  TH_RT_STRIP(X, negate, f64, UNARY, f64, th_rt_negate_f64(a)) \
  TH_RT_STRIP(X, negate, i32, UNARY, u32, -a) \
  TH_RT_STRIP(X, negate, i64, LONG_UNARY, u64, -a) \
  TH_RT_STRIP(X, not, bool, UNARY, u8, a ^ 1) \
  TH_RT_STRIP(X, not, i32, UNARY, u32, ~a) \
  TH_RT_STRIP(X, not, i64, LONG_UNARY, u64, ~a) \
  TH_RT_STRIP(X, not, i8, UNARY, u8, ~a) \
  TH_RT_STRIP(X, or, i16, BINARY, u16, a | b) \
  TH_RT_STRIP(X, or, i32, BINARY, u32, a | b) \
  TH_RT_STRIP(X, or, i64, BINARY, u64, a | b) \
  TH_RT_STRIP(X, or, i8, BINARY, u8, a | b) \
  TH_RT_STRIP(X, rotate_left, i32, BINARY, u32, th_rt_rotate_left(a, b)) \
  TH_RT_PAIR(X, rotate_left, xor, i32, TERNARY, u32, th_rt_rotate_left(a, b) ^ c) \
  TH_RT_STRIP(X, round_nearest_afz, f32, LONG_UNARY, f32, th_rt_round_away_f32(a)) \
  TH_RT_STRIP(X, round_nearest_even, f32, LONG_UNARY, f32, th_rt_round_even_f32(a)) \
  TH_RT_STRIP(X, round_nearest_even, f64, LONG_UNARY, f64, th_rt_round_even_f64(a)) \
  TH_RT_STRIP(X, select, b16, SELECT, i16) \
  TH_RT_STRIP(X, select, b32, SELECT, i32) \
  TH_RT_STRIP(X, select, b64, SELECT, i64) \
  TH_RT_STRIP(X, select, b8, SELECT, i8) \
  TH_RT_STRIP(X, shift_left, i16, WIDENING, u16, u32, u16, th_rt_shift_left(a, b)) \
  TH_RT_STRIP(X, shift_left, i32, BINARY, u32, th_rt_shift_left(a, b)) \
  TH_RT_STRIP(X, shift_left, i64, BINARY, u64, a << (b & 63) & (lanes)TH_RT_MASK(b >> 6 == 0)) \
  TH_RT_STRIP(X, shift_left, i8, WIDENING, u8, u32, u8, th_rt_shift_left(a, b)) \
  TH_RT_PAIR(X, shift_left, xor, i32, TERNARY, u32, th_rt_shift_left(a, b) ^ c) \
  TH_RT_STRIP(X, shift_right_arithmetic, i16, WIDENING, u16, u32, u16, th_rt_shift_signed(th_rt_sign_extend(a, 16), b)) \
  TH_RT_STRIP(X, shift_right_arithmetic, i32, BINARY, u32, th_rt_shift_signed((th_rt_vi32)a, b)) \
  TH_RT_STRIP(X, shift_right_arithmetic, i64, LONG_BINARY, u64, th_rt_shift_signed_u64(a, b)) \
  TH_RT_STRIP(X, shift_right_arithmetic, i8, WIDENING, u8, u32, u8, th_rt_shift_signed(th_rt_sign_extend(a, 8), b)) \
  TH_RT_STRIP(X, shift_right_logical, i16, WIDENING, u16, u32, u16, th_rt_shift_right(a, b)) \
  TH_RT_STRIP(X, shift_right_logical, i32, BINARY, u32, th_rt_shift_right(a, b)) \
  TH_RT_STRIP(X, shift_right_logical, i64, BINARY, u64, a >> (b & 63) & (lanes)TH_RT_MASK(b >> 6 == 0)) \
  TH_RT_STRIP(X, shift_right_logical, i8, WIDENING, u8, u32, u8, th_rt_shift_right(a, b)) \
  TH_RT_PAIR(X, shift_right_logical, xor, i32, TERNARY, u32, th_rt_shift_right(a, b) ^ c) \
  TH_RT_STRIP(X, sign, f32, LONG_UNARY, f32, th_rt_sign_f32(a)) \
  TH_RT_STRIP(X, sign, f64, LONG_UNARY, f64, th_rt_sign_f64(a)) \
  TH_RT_STRIP(X, sign, i32, UNARY, i32, TH_RT_MASK(a < 0) - TH_RT_MASK(a > 0)) \
  TH_RT_STRIP(X, sqrt, f32, LONG_UNARY, f32, th_rt_sqrt_f32(a)) \
  TH_RT_STRIP(X, sqrt, f64, LONG_UNARY, f64, th_rt_sqrt_f64(a)) \
  TH_RT_PAIR(X, subtract, add, f32, TERNARY, f32, a - b + c) \
  TH_RT_STRIP(X, subtract, f32, BINARY, f32, a - b) \
  TH_RT_STRIP(X, subtract, f64, BINARY, f64, a - b) \
  TH_RT_STRIP(X, subtract, i16, BINARY, u16, a - b) \
  TH_RT_STRIP(X, subtract, i32, BINARY, u32, a - b) \
  TH_RT_STRIP(X, subtract, i64, BINARY, u64, a - b) \
  TH_RT_STRIP(X, subtract, i8, BINARY, u8, a - b) \
  TH_RT_PAIR(X, subtract, multiply, f32, TERNARY, f32, (a - b) * c) \
  TH_RT_STRIP(X, xor, i16, BINARY, u16, a ^ b) \
  TH_RT_STRIP(X, xor, i32, BINARY, u32, a ^ b) \
  TH_RT_STRIP(X, xor, i64, BINARY, u64, a ^ b) \
  TH_RT_STRIP(X, xor, i8, BINARY, u8, a ^ b) \
  /* end */

// simd/elementary.c: the functions of math.h, and others that take many instructions.
#define TH_RT_ELEMENTARY_STRIPS(X) \
  TH_RT_STRIP(X, acos, f32, THROUGH_F64, th_rt_wide_acos) \
  TH_RT_STRIP(X, acosh, f32, THROUGH_F64, th_rt_wide_acosh) \
  TH_RT_STRIP(X, asin, f32, THROUGH_F64, th_rt_wide_asin) \
  TH_RT_STRIP(X, asinh, f32, THROUGH_F64, th_rt_wide_asinh) \
  TH_RT_STRIP(X, atan2, f32, TWO_THROUGH_F64, th_rt_wide_atan2) \
  TH_RT_STRIP(X, atan, f32, THROUGH_F64, th_rt_wide_atan) \
  TH_RT_STRIP(X, atanh, f32, THROUGH_F64, th_rt_wide_atanh) \
  TH_RT_STRIP(X, cbrt, f32, THROUGH_F64, th_rt_wide_cbrt) \
  TH_RT_CAST(X, bf16, f32, CONVERT, u16, u32, f32, th_rt_bf16_to_vf32(a)) \
  TH_RT_CAST(X, f16, f32, CONVERT, u16, u32, f32, th_rt_widen_f16(a)) \
  TH_RT_CAST(X, f32, bf16, CONVERT, f32, f32, u16, th_rt_bf16_from_vf32(a)) \
  TH_RT_CAST(X, f32, f16, CONVERT, f32, f32, u16, th_rt_narrow_f16(a)) \
  TH_RT_STRIP(X, cosh, f32, THROUGH_F64, th_rt_wide_cosh) \
  TH_RT_STRIP(X, cosine, f32, LONG_UNARY, f32, th_rt_cos_vf32(a)) \
  TH_RT_STRIP(X, cosine, f64, LONG_UNARY, f64, th_rt_cos_vf64(a)) \
  TH_RT_STRIP(X, count_leading_zeros, i32, LONG_UNARY, u32, th_rt_count_leading_zeros(a)) \
  TH_RT_STRIP(X, divide, i32, QUOTIENT, i32, u32) \
  TH_RT_STRIP(X, divide, i64, QUOTIENT, i64, u64) \
  TH_RT_STRIP(X, divide, u32, QUOTIENT, u32, u32) \
  TH_RT_STRIP(X, divide, u64, QUOTIENT, u64, u64) \
  TH_RT_STRIP(X, erf, f32, LONG_UNARY, f32, th_rt_erf_vf32(a)) \
  TH_RT_STRIP(X, erfc, f32, LONG_UNARY, f32, th_rt_erfc_vf32(a)) \
  TH_RT_STRIP(X, exp2, f32, THROUGH_F64, th_rt_wide_exp2) \
  TH_RT_STRIP(X, exponential, f32, LONG_UNARY, f32, th_rt_exp_vf32(a)) \
  TH_RT_STRIP(X, exponential, f64, LONG_UNARY, f64, th_rt_exp_vf64(a)) \
  TH_RT_STRIP(X, exponential_minus_one, f32, LONG_UNARY, f32, th_rt_expm1_vf32(a)) \
  TH_RT_STRIP(X, exponential_minus_one, f64, LONG_UNARY, f64, th_rt_expm1_vf64(a)) \
  TH_RT_STRIP(X, fma, f32, TERNARY, f32, th_rt_fused_vf32(a, b, c)) \
  TH_RT_STRIP(X, fma, f64, TERNARY, f64, th_rt_fused_vf64(a, b, c)) \
  TH_RT_STRIP(X, iota, i32, IOTA, u32) \
  TH_RT_STRIP(X, iota, i64, IOTA, u64) \
  TH_RT_STRIP(X, lgamma, f32, THROUGH_F64, th_rt_wide_lgamma) \
  TH_RT_STRIP(X, log2, f32, THROUGH_F64, th_rt_wide_log2) \
  TH_RT_STRIP(X, log, f32, LONG_UNARY, f32, th_rt_log_vf32(a)) \
  TH_RT_STRIP(X, log, f64, LONG_UNARY, f64, th_rt_log_vf64(a)) \
  TH_RT_STRIP(X, log_plus_one, f32, LONG_UNARY, f32, th_rt_log1p_vf32(a)) \
  TH_RT_STRIP(X, log_plus_one, f64, LONG_UNARY, f64, th_rt_log1p_vf64(a)) \
  TH_RT_STRIP(X, logistic, f32, LONG_UNARY, f32, th_rt_logistic_vf32(a)) \
  TH_RT_STRIP(X, logistic, f64, LONG_UNARY, f64, th_rt_logistic_vf64(a)) \
  TH_RT_STRIP(X, popcnt, i32, LONG_UNARY, u32, th_rt_count_ones_u32(a)) \
  TH_RT_STRIP(X, power, f32, LONG_BINARY, f32, th_rt_pow_vf32(a, b)) \
  TH_RT_STRIP(X, remainder, f32, TWO_THROUGH_F64, th_rt_wide_remainder) \
  TH_RT_STRIP(X, remainder, i32, REMAINDER, i32, u32) \
  TH_RT_STRIP(X, remainder, i64, REMAINDER, i64, u64) \
  TH_RT_STRIP(X, remainder, u32, REMAINDER, u32, u32) \
  TH_RT_STRIP(X, remainder, u64, REMAINDER, u64, u64) \
  TH_RT_STRIP(X, round_trip_bf16, f32, UNARY, f32, th_rt_bf16_to_vf32(th_rt_bf16_from_vf32(a))) \
  TH_RT_STRIP(X, round_trip_f16, f32, UNARY, f32, th_rt_round_trip_f16(a)) \
  TH_RT_STRIP(X, rsqrt, f32, LONG_UNARY, f32, th_rt_rsqrt_vf32(a)) \
  TH_RT_STRIP(X, rsqrt, f64, LONG_UNARY, f64, 1.0 / th_rt_sqrt_f64(a)) \
  TH_RT_STRIP(X, sine, f32, LONG_UNARY, f32, th_rt_sin_vf32(a)) \
  TH_RT_STRIP(X, sine, f64, LONG_UNARY, f64, th_rt_sin_vf64(a)) \
  TH_RT_STRIP(X, sinh, f32, THROUGH_F64, th_rt_wide_sinh) \
  TH_RT_STRIP(X, tan, f32, THROUGH_F64, th_rt_wide_tan) \
  TH_RT_STRIP(X, tanh, f32, LONG_UNARY, f32, th_rt_tanh_vf32(a)) \
  TH_RT_STRIP(X, tanh, f64, LONG_UNARY, f64, th_rt_tanh_vf64(a)) \
  /* end */

// simd/reduce.c: the reductions.
#define TH_RT_REDUCE_STRIPS(X) \
  TH_RT_PAIR(X, reduce_cols, add, f32, REDUCE_COLS, f32, i32, -0.0f, a + b) \
  TH_RT_PAIR(X, reduce_cols, add, f64, REDUCE_COLS, f64, i64, -0.0f, a + b) \
  TH_RT_PAIR(X, reduce_cols, add, i32, REDUCE_COLS, u32, i32, 0, a + b) \
  TH_RT_PAIR(X, reduce_cols, add, i64, REDUCE_COLS, u64, i64, 0, a + b) \
  TH_RT_PAIR(X, reduce_cols, and, i32, REDUCE_COLS, u32, i32, UINT32_MAX, a & b) \
  TH_RT_PAIR(X, reduce_cols, and, i8, REDUCE_COLS, u8, i8, UINT8_MAX, a & b) \
  TH_RT_PAIR(X, reduce_cols, maximum, f32, REDUCE_COLS, f32, i32, -INFINITY, th_rt_running_maximum_f32(a, b)) \
  TH_RT_PAIR(X, reduce_cols, maximum, f64, REDUCE_COLS, f64, i64, -INFINITY, th_rt_running_maximum_f64(a, b)) \
  TH_RT_PAIR(X, reduce_cols, maximum, i32, REDUCE_COLS, i32, i32, INT32_MIN, th_rt_maximum_i32(a, b)) \
  TH_RT_PAIR(X, reduce_cols, maximum, i64, REDUCE_COLS, i64, i64, INT64_MIN, th_rt_maximum_i64(a, b)) \
  TH_RT_PAIR(X, reduce_cols, maximum, u32, REDUCE_COLS, u32, i32, 0, th_rt_maximum_u32(a, b)) \
  TH_RT_PAIR(X, reduce_cols, minimum, f32, REDUCE_COLS, f32, i32, INFINITY, th_rt_running_minimum_f32(a, b)) \
  TH_RT_PAIR(X, reduce_cols, minimum, f64, REDUCE_COLS, f64, i64, INFINITY, th_rt_running_minimum_f64(a, b)) \
  TH_RT_PAIR(X, reduce_cols, minimum, i32, REDUCE_COLS, i32, i32, INT32_MAX, th_rt_minimum_i32(a, b)) \
  TH_RT_PAIR(X, reduce_cols, minimum, i64, REDUCE_COLS, i64, i64, INT64_MAX, th_rt_minimum_i64(a, b)) \
  TH_RT_PAIR(X, reduce_cols, minimum, u32, REDUCE_COLS, u32, i32, UINT32_MAX, th_rt_minimum_u32(a, b)) \
  TH_RT_PAIR(X, reduce_cols, multiply, f32, REDUCE_COLS, f32, i32, 1, a * b) \
  TH_RT_PAIR(X, reduce_cols, multiply, f64, REDUCE_COLS, f64, i64, 1, a * b) \
  TH_RT_PAIR(X, reduce_cols, multiply, i32, REDUCE_COLS, u32, i32, 1, a * b) \
  TH_RT_PAIR(X, reduce_cols, or, i32, REDUCE_COLS, u32, i32, 0, a | b) \
  TH_RT_PAIR(X, reduce_cols, or, i8, REDUCE_COLS, u8, i8, 0, a | b) \
  TH_RT_PAIR(X, reduce_rows, add, f32, REDUCE_ROWS, f32, a + b) \
  TH_RT_PAIR(X, reduce_rows, add, f64, REDUCE_ROWS, f64, a + b) \
  TH_RT_PAIR(X, reduce_rows, add, i32, REDUCE_ROWS, u32, a + b) \
  TH_RT_PAIR(X, reduce_rows, add, i64, REDUCE_ROWS, u64, a + b) \
  TH_RT_PAIR(X, reduce_rows, and, i32, REDUCE_ROWS, u32, a & b) \
  TH_RT_PAIR(X, reduce_rows, and, i8, REDUCE_ROWS, u8, a & b) \
  TH_RT_PAIR(X, reduce_rows, maximum, f32, REDUCE_ROWS, f32, th_rt_running_maximum_f32(a, b)) \
  TH_RT_PAIR(X, reduce_rows, maximum, f64, REDUCE_ROWS, f64, th_rt_running_maximum_f64(a, b)) \
  TH_RT_PAIR(X, reduce_rows, maximum, i32, REDUCE_ROWS, i32, th_rt_maximum_i32(a, b)) \
  TH_RT_PAIR(X, reduce_rows, maximum, i64, REDUCE_ROWS, i64, th_rt_maximum_i64(a, b)) \
  TH_RT_PAIR(X, reduce_rows, maximum, u32, REDUCE_ROWS, u32, th_rt_maximum_u32(a, b)) \
  TH_RT_PAIR(X, reduce_rows, minimum, f32, REDUCE_ROWS, f32, th_rt_running_minimum_f32(a, b)) \
  TH_RT_PAIR(X, reduce_rows, minimum, f64, REDUCE_ROWS, f64, th_rt_running_minimum_f64(a, b)) \
  TH_RT_PAIR(X, reduce_rows, minimum, i32, REDUCE_ROWS, i32, th_rt_minimum_i32(a, b)) \
  TH_RT_PAIR(X, reduce_rows, minimum, i64, REDUCE_ROWS, i64, th_rt_minimum_i64(a, b)) \
  TH_RT_PAIR(X, reduce_rows, minimum, u32, REDUCE_ROWS, u32, th_rt_minimum_u32(a, b)) \
  TH_RT_PAIR(X, reduce_rows, multiply, f32, REDUCE_ROWS, f32, a * b) \
  TH_RT_PAIR(X, reduce_rows, multiply, f64, REDUCE_ROWS, f64, a * b) \
  TH_RT_PAIR(X, reduce_rows, multiply, i32, REDUCE_ROWS, u32, a * b) \
  TH_RT_PAIR(X, reduce_rows, or, i32, REDUCE_ROWS, u32, a | b) \
  TH_RT_PAIR(X, reduce_rows, or, i8, REDUCE_ROWS, u8, a | b) \
  /* end */

// scalar_strips.c: those that are rare, or gain little from lanes.
#define TH_RT_SCALAR_STRIPS(X) \
  TH_RT_STRIP(X, atan2, f64, OF_TWO, f64, f64, atan2(a, b)) \
  TH_RT_CAST(X, bool, f64, OF_ONE, u8, f64, a) \
  TH_RT_CAST(X, f32, i64, OF_ONE, f32, i64, TH_RT_SATURATE(i64, a, INT64_MIN, INT64_MAX)) \
  TH_RT_CAST(X, f32, u32, OF_ONE, f32, u32, TH_RT_SATURATE(u32, a, 0, UINT32_MAX)) \
  TH_RT_CAST(X, f64, i32, OF_ONE, f64, i32, TH_RT_SATURATE(i32, a, INT32_MIN, INT32_MAX)) \
  TH_RT_CAST(X, f64, i64, OF_ONE, f64, i64, TH_RT_SATURATE(i64, a, INT64_MIN, INT64_MAX)) \
  TH_RT_CAST(X, i32, f64, OF_ONE, i32, f64, a) \
  TH_RT_CAST(X, i64, f32, OF_ONE, i64, f32, a) \
  TH_RT_CAST(X, i64, f64, OF_ONE, i64, f64, a) \
  TH_RT_CAST(X, u32, f64, OF_ONE, u32, f64, a) \
  TH_RT_STRIP(X, le, u64, OF_TWO, u64, u8, a <= b) \
  TH_RT_STRIP(X, lt, u64, OF_TWO, u64, u8, a < b) \
  TH_RT_STRIP(X, popcnt, i64, OF_ONE, u64, u64, th_rt_count_ones(a)) \
  TH_RT_STRIP(X, power, f64, OF_TWO, f64, f64, pow(a, b)) \
  TH_RT_STRIP(X, remainder, f64, OF_TWO, f64, f64, fmod(a, b)) \
  TH_RT_STRIP(X, sign, i64, OF_ONE, i64, i64, (a > 0) - (a < 0)) \
  /* end */

// simd/copy.c, which defines them all itself, since th_rt_copy calls them.
#define TH_RT_COPY_STRIPS(X) \
  TH_RT_STRIP(X, copy, b128, COPY, ) \
  TH_RT_STRIP(X, copy, b16, COPY, ) \
  TH_RT_STRIP(X, copy, b32, COPY, ) \
  TH_RT_STRIP(X, copy, b64, COPY, ) \
  TH_RT_STRIP(X, copy, b8, COPY, ) \
  /* end */
// clang-format on

#endif
