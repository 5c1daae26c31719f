// The strip primitives that reduce a tile along its rows or its columns.
#include "runtime/strip_lanes.h"

// A mask of the first `count` bytes.
TH_RT_INLINE th_rt_vi8 th_rt_first_bytes(int64_t count) {
  static const int8_t ramp[64] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                  16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
                                  32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47,
                                  48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63};
  return (th_rt_vi8)TH_RT_MASK(th_rt_load_i8(ramp) < (int8_t)count);
}

// Quicker than those of lanes.h, because any NaN will do for a NaN. Comparing both ways round gives
// both operands when they tie or one is NaN, and the `or` of a NaN with anything is a NaN.
#define TH_RT_DEFINE_RUNNING_EXTREMES(T, U)                                                        \
  TH_RT_INLINE th_rt_v##T th_rt_running_maximum_##T(th_rt_v##T a, th_rt_v##T b) {                  \
    th_rt_v##U bits =                                                                              \
        th_rt_bits_##T(th_rt_larger_##T(a, b)) & th_rt_bits_##T(th_rt_larger_##T(b, a));           \
    return th_rt_from_bits_##T(bits | (th_rt_v##U)th_rt_unordered_##T(a, b));                      \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_running_minimum_##T(th_rt_v##T a, th_rt_v##T b) {                  \
    return th_rt_from_bits_##T(th_rt_bits_##T(th_rt_smaller_##T(a, b)) |                           \
                               th_rt_bits_##T(th_rt_smaller_##T(b, a)));                           \
  }
TH_RT_DEFINE_RUNNING_EXTREMES(f32, u32)
TH_RT_DEFINE_RUNNING_EXTREMES(f64, u64)

// Four running values hide the latency of the op on a long row.
#define TH_RT_REDUCE_COLS_STRIP(name, T, I, identity, expression)                                  \
  TH_RT_INLINE th_rt_v##T th_rt_step_##name(th_rt_v##T a, th_rt_v##T b) { return expression; }     \
  TH_RT_STRIP_REDUCE_COLS(name, T, I, identity, th_rt_step_##name)
#define TH_RT_STRIP_REDUCE_COLS(name, T, I, identity, step)                                        \
  TH_RT_KERNEL void TH_RT_NAME(th_rt_strip_##name)(int64_t rows, int64_t cols, void *acc,          \
                                                   int64_t acc_step, const void *in,               \
                                                   int64_t in_stride) {                            \
    const int64_t lanes = TH_RT_LANES(T);                                                          \
    if (acc_step == 0 && in_stride == cols && rows > 1) {                                          \
      cols *= rows;                                                                                \
      rows = 1;                                                                                    \
    }                                                                                              \
    int64_t whole = cols & -lanes, tail = cols - whole;                                            \
    th_rt_v##I in_tail = (th_rt_v##I)th_rt_first_bytes(tail * (int64_t)sizeof(th_rt_##T));         \
    for (int64_t row = 0; row < rows && cols > 0; row++) {                                         \
      const th_rt_##T *at = (const th_rt_##T *)in + row * in_stride, *end = at + whole;            \
      th_rt_##T total, *result = (th_rt_##T *)acc + row * acc_step;                                \
      th_rt_v##T v = th_rt_splat_##T(identity), v1 = v, v2 = v, v3 = v;                            \
      if (tail)                                                                                    \
        v = th_rt_select_##T(in_tail, th_rt_load_part_##T(end, tail), v);                          \
      if (whole >= 8 * lanes) {                                                                    \
        for (; end - at >= 4 * lanes; at += 4 * lanes) {                                           \
          v = step(v, th_rt_load_##T(at));                                                         \
          v1 = step(v1, th_rt_load_##T(at + lanes));                                               \
          v2 = step(v2, th_rt_load_##T(at + 2 * lanes));                                           \
          v3 = step(v3, th_rt_load_##T(at + 3 * lanes));                                           \
        }                                                                                          \
        v = step(step(v, v1), step(v2, v3));                                                       \
      }                                                                                            \
      for (; at != end; at += lanes)                                                               \
        v = step(v, th_rt_load_##T(at));                                                           \
      TH_RT_UNROLL(6)                                                                              \
      for (int bytes = TH_RT_VECTOR_BYTES / 2; bytes >= (int)sizeof total; bytes /= 2)             \
        v = step(v, TH_RT_SWAP(T, v, bytes));                                                      \
      memcpy(&total, result, sizeof total);                                                        \
      v = step(th_rt_splat_##T(total), v);                                                         \
      memcpy(result, &v, sizeof total);                                                            \
    }                                                                                              \
  }

// Rows go in groups, so that `acc` is seldom touched while the input is still read nearly in order.
enum { TH_RT_ROWS_AT_ONCE = 8 };

// Folds `height` rows into `count` registers of totals, each of `lanes` elements.
#define TH_RT_FOLD_ROWS(T, count, load, store, expression)                                         \
  {                                                                                                \
    th_rt_v##T running[count];                                                                     \
    const th_rt_##T *at = top + col;                                                               \
    TH_RT_UNROLL(4)                                                                                \
    for (int64_t i = 0; i < (count); i++)                                                          \
      running[i] = load(T, totals + col + i * lanes);                                              \
    for (int64_t row = 0; row < height; row++, at += in_stride) {                                  \
      TH_RT_UNROLL(4)                                                                              \
      for (int64_t i = 0; i < (count); i++) {                                                      \
        th_rt_v##T a = running[i], b = load(T, at + i * lanes);                                    \
        running[i] = expression;                                                                   \
      }                                                                                            \
    }                                                                                              \
    TH_RT_UNROLL(4)                                                                                \
    for (int64_t i = 0; i < (count); i++)                                                          \
      store(T, totals + col + i * lanes, running[i]);                                              \
  }
#define TH_RT_LOAD_WHOLE(T, p) th_rt_load_##T(p)
#define TH_RT_STORE_WHOLE(T, p, v) th_rt_store_##T(p, v)
#define TH_RT_LOAD_TAIL(T, p) th_rt_load_part_##T(p, cols - col)
#define TH_RT_STORE_TAIL(T, p, v) th_rt_store_part_##T(p, v, cols - col)

#define TH_RT_REDUCE_ROWS_STRIP(name, T, expression)                                               \
  TH_RT_KERNEL void TH_RT_NAME(th_rt_strip_##name)(int64_t rows, int64_t cols, void *acc,          \
                                                   const void *in, int64_t in_stride) {            \
    const int64_t lanes = TH_RT_LANES(T);                                                          \
    int64_t group = cols > 2 * lanes ? TH_RT_ROWS_AT_ONCE : 8 * TH_RT_ROWS_AT_ONCE;                \
    th_rt_##T *totals = acc;                                                                       \
    for (int64_t first = 0; first < rows; first += group) {                                        \
      const th_rt_##T *top = (const th_rt_##T *)in + first * in_stride;                            \
      int64_t height = th_rt_min(group, rows - first), col = 0;                                    \
      for (; TH_RT_HAS_FMA && col + 4 * lanes <= cols; col += 4 * lanes)                           \
        TH_RT_FOLD_ROWS(T, 4, TH_RT_LOAD_WHOLE, TH_RT_STORE_WHOLE, expression)                     \
      for (; col + lanes <= cols; col += lanes)                                                    \
        TH_RT_FOLD_ROWS(T, 1, TH_RT_LOAD_WHOLE, TH_RT_STORE_WHOLE, expression)                     \
      if (col < cols)                                                                              \
        TH_RT_FOLD_ROWS(T, 1, TH_RT_LOAD_TAIL, TH_RT_STORE_TAIL, expression)                       \
    }                                                                                              \
  }

TH_RT_DEFINE_STRIPS(TH_RT_REDUCE_STRIPS)
