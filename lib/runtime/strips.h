// Strip primitives: one op over a tile of `rows` by `cols` elements, usually in the L1 cache.
//
// They are named th_rt_strip_OP_TYPE, with OP as in StableHLO and TYPE among f32 f64 i8 i16 i32 i64
// u8 u16 u32 u64 bool. Not every pair exists: strip_rows.h lists those that do.
//
// - An op that ignores sign exists only as iN: add, subtract, multiply, negate, and, or, xor, not,
//   the three shifts, popcnt, count_leading_zeros, eq and ne. Booleans are bytes 0 and 1, for which
//   the i8 ops serve, but for not_bool.
// - Comparisons are eq, ne, lt and le; they take TYPE and give booleans. lt_total and
//   le_total follow the total order.
// - select_b8 to select_b64 take (predicate, on_true, on_false); clamp takes (min, operand, max).
// - convert_FROM_TO also knows f16 and bf16, to and from f32. Between integers TO is always iN, and
//   FROM is uN only when it is narrower than TO.
// - rotate_left_i32 turns a by b, which is from 1 to 31. round_trip_f16_f32 and round_trip_bf16_f32
//   convert to the narrow type and back.
// - Some do two or three ops, each with its own rounding, and name them in the order of doing:
//   multiply_add is a * b + c, multiply_subtract_from is c - a * b, multiply_multiply_add is
//   a * b + c * d, and lt_select is a < b ? c : d, where c and d are any elements as wide as TYPE.
//
// A stride is the distance between rows, in elements, and 0 repeats a row. Bit i of `splats` says
// that operand i has one value a row instead of `cols`. `out` may be exactly an operand whose
// elements are no narrower than its own, and must otherwise overlap none.
#ifndef TINYHLO_RUNTIME_STRIPS_H
#define TINYHLO_RUNTIME_STRIPS_H

#include <stdint.h>

typedef void th_rt_unary_strip(int64_t rows, int64_t cols, int64_t splats, void *out,
                               int64_t out_stride, const void *a, int64_t a_stride);
typedef void th_rt_binary_strip(int64_t rows, int64_t cols, int64_t splats, void *out,
                                int64_t out_stride, const void *a, int64_t a_stride, const void *b,
                                int64_t b_stride);
typedef void th_rt_ternary_strip(int64_t rows, int64_t cols, int64_t splats, void *out,
                                 int64_t out_stride, const void *a, int64_t a_stride, const void *b,
                                 int64_t b_stride, const void *c, int64_t c_stride);
typedef void th_rt_quaternary_strip(int64_t rows, int64_t cols, int64_t splats, void *out,
                                    int64_t out_stride, const void *a, int64_t a_stride,
                                    const void *b, int64_t b_stride, const void *c,
                                    int64_t c_stride, const void *d, int64_t d_stride);

// th_rt_strip_copy_b8 to _b128: out[r * out_stride + c * out_step] = in[r * in_stride + c *
// in_step]. It fills, broadcasts, reverses and transposes. The buffers must not overlap.
typedef void th_rt_copy_strip(int64_t rows, int64_t cols, void *out, int64_t out_stride,
                              int64_t out_step, const void *in, int64_t in_stride, int64_t in_step);

// th_rt_strip_iota_i32 and _i64: out[r * out_stride + c] = start + r * row_step + c * col_step.
typedef void th_rt_iota_strip(int64_t rows, int64_t cols, void *out, int64_t out_stride,
                              int64_t start, int64_t row_step, int64_t col_step);

// th_rt_strip_reduce_cols_OP_TYPE folds row r into acc[r * acc_step], in an order of its own. OP is
// add, multiply, maximum, minimum, and or or.
typedef void th_rt_reduce_cols_strip(int64_t rows, int64_t cols, void *acc, int64_t acc_step,
                                     const void *in, int64_t in_stride);

// th_rt_strip_reduce_rows_OP_TYPE folds column c into acc[c], from the first row to the last.
typedef void th_rt_reduce_rows_strip(int64_t rows, int64_t cols, void *acc, const void *in,
                                     int64_t in_stride);

#endif
