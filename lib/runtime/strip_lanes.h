// The shapes of strip primitives that work on lanes.
//
// All operands are held in lanes as wide as the widest of them: a narrower one is zero-extended as
// it is loaded, and a narrower result is cut as it is stored. An operand with one value a row is
// read from a few registers' worth of copies, through a pointer that does not move.
#ifndef TINYHLO_RUNTIME_STRIP_LANES_H
#define TINYHLO_RUNTIME_STRIP_LANES_H

#include "runtime/lanes.h"
#include "runtime/strip_loops.h"

#if TH_RT_VECTOR_BYTES

// Between elements of `size` bytes and lanes of `width` bytes, which is more.
TH_RT_INLINE th_rt_vu8 th_rt_widened(th_rt_vu8 v, size_t size, size_t width) {
  if (size <= 2)
    v = width == 2 ? th_rt_widen(v, 1) : size == 1 ? TH_RT_WIDEN_TWICE(v) : th_rt_widen(v, 2);
  return width == 8 ? th_rt_widen(v, 4) : v;
}

TH_RT_INLINE th_rt_vu8 th_rt_narrowed(th_rt_vu8 v, size_t size, size_t width) {
  v = width == 8 ? th_rt_narrow(v, 4) : v;
  if (size > 2)
    return v;
  return width == 2 ? th_rt_narrow(v, 1) : size == 1 ? TH_RT_NARROW_TWICE(v) : th_rt_narrow(v, 2);
}

// Kept out of line, since each primitive has a tail and there are hundreds.
TH_RT_OUT_OF_LINE void th_rt_store_tail(void *p, th_rt_vu8 v, int64_t bytes) {
  th_rt_store_part(p, v, bytes, 1);
}

#define TH_RT_LOAD_OPERAND(x, number, T)                                                           \
  th_rt_vu8 x##_bytes =                                                                            \
      !whole ? th_rt_load_part(x##_at + (x##_step ? cols - tail : 0), tail, sizeof *x##_at)        \
      : sizeof *x##_at == width ? th_rt_load_u8(x##_at + ahead)                                    \
                                : th_rt_load_low(x##_at + ahead, lane_count * sizeof *x##_at);     \
  lanes x = (lanes)(sizeof *x##_at == width ? x##_bytes                                            \
                                            : th_rt_widened(x##_bytes, sizeof *x##_at, width));
#define TH_RT_STORE_RESULT(result)                                                                 \
  th_rt_vu8 bytes = (th_rt_vu8)(result);                                                           \
  if (sizeof *out_at != width)                                                                     \
    bytes = th_rt_narrowed(bytes, sizeof *out_at, width);                                          \
  if (whole)                                                                                       \
    memcpy(out_at + ahead, &bytes, lane_count * sizeof *out_at);                                   \
  else                                                                                             \
    th_rt_store_tail(whole_end, bytes, tail *(int64_t)sizeof *out_at);
#else
#define TH_RT_LOAD_OPERAND(x, number, T) lanes x = (lanes)th_rt_load_##T(x##_at + ahead);
#define TH_RT_STORE_RESULT(result)                                                                 \
  result_element element = (result_element)(result);                                               \
  memcpy(out_at + ahead, &element, sizeof element);
#endif

#define TH_RT_START_OPERAND(x, number, T)                                                          \
  const th_rt_##T *x##_at = TH_RT_OPERAND_AT(x, T);                                                \
  th_rt_v##T x##_copies[block];                                                                    \
  int64_t x##_step = splats >> number & 1 ? 0 : lane_count;                                        \
  if (!x##_step) {                                                                                 \
    th_rt_##T value;                                                                               \
    memcpy(&value, x##_at, sizeof value);                                                          \
    TH_RT_UNROLL(4)                                                                                \
    for (int i = 0; i < block; i++)                                                                \
      x##_copies[i] = th_rt_splat_##T(value);                                                      \
    x##_at = (const th_rt_##T *)x##_copies;                                                        \
  }
#define TH_RT_ADVANCE_OPERAND(x, number, T) x##_at += registers * x##_step;

// One register of a row: a whole one that lies `ahead` of the pointers, or the tail. The tail goes
// first, while the pointers are still at the start of the row.
#define TH_RT_LANE_STEP(is_whole, arity, A, B, C, expression)                                      \
  enum { whole = is_whole };                                                                       \
  TH_RT_FOR_##arity(TH_RT_LOAD_OPERAND, A, B, C);                                                  \
  TH_RT_STORE_RESULT(expression)

// Goes along the row by `count` registers at a time, while it has that many.
#define TH_RT_LANE_LOOP(count, arity, A, B, C, expression)                                         \
  for (const result_element *end =                                                                 \
           whole_end - (whole_end - out_at) % ((int64_t)(count)*lane_count);                       \
       out_at != end;) {                                                                           \
    enum { registers = (count) };                                                                  \
    TH_RT_UNROLL(4)                                                                                \
    for (int ahead = 0; ahead < registers * lane_count; ahead += lane_count) {                     \
      TH_RT_LANE_STEP(1, arity, A, B, C, expression)                                               \
    }                                                                                              \
    out_at += (int64_t)registers * lane_count;                                                     \
    TH_RT_FOR_##arity(TH_RT_ADVANCE_OPERAND, A, B, C)                                              \
  }

// L is the type of the lanes, OUT that of the result's elements, and A, B and C the operands'. A
// round of the loop does `unrolling` registers.
#define TH_RT_LANE_STRIP(name, unrolling, arity, L, OUT, A, B, C, expression)                      \
  TH_RT_STRIP_HEAD(name, arity) {                                                                  \
    typedef th_rt_v##L lanes;                                                                      \
    typedef th_rt_##OUT result_element;                                                            \
    enum { lane_count = TH_RT_LANES(L), width = sizeof(th_rt_##L), block = (unrolling) };          \
    TH_RT_FLATTEN_ROWS(arity)                                                                      \
    int64_t tail = cols & (lane_count - 1);                                                        \
    for (int64_t row = 0; row < rows && cols > 0; row++) {                                         \
      result_element *out_at = (result_element *)out + row * out_stride;                           \
      result_element *whole_end = out_at + (cols - tail);                                          \
      TH_RT_FOR_##arity(TH_RT_START_OPERAND, A, B, C);                                             \
      if (tail) {                                                                                  \
        enum { ahead };                                                                            \
        TH_RT_LANE_STEP(0, arity, A, B, C, expression)                                             \
      }                                                                                            \
      if (block > 1)                                                                               \
        TH_RT_LANE_LOOP(block, arity, A, B, C, expression)                                         \
      TH_RT_LANE_LOOP(1, arity, A, B, C, expression)                                               \
    }                                                                                              \
  }

// Moving the pointers would cost as much as an op of a few instructions, so those are unrolled.
// The baseline of x86-64 is seldom run, and not worth the size.
#define TH_RT_SHORT_STRIP(name, ...) TH_RT_LANE_STRIP(name, TH_RT_HAS_FMA ? 4 : 1, __VA_ARGS__)
#define TH_RT_LONG_STRIP(name, arity, T, expression)                                               \
  TH_RT_LANE_STRIP(name, 1, arity, T, T, T, T, T, expression)
#define TH_RT_LONG_UNARY_STRIP(name, ...) TH_RT_LONG_STRIP(name, 1, __VA_ARGS__)
#define TH_RT_LONG_BINARY_STRIP(name, ...) TH_RT_LONG_STRIP(name, 2, __VA_ARGS__)
#define TH_RT_LONG_TERNARY_STRIP(name, ...) TH_RT_LONG_STRIP(name, 3, __VA_ARGS__)

#define TH_RT_UNARY_STRIP(name, T, expression) TH_RT_SHORT_STRIP(name, 1, T, T, T, , , expression)
#define TH_RT_BINARY_STRIP(name, T, expression) TH_RT_SHORT_STRIP(name, 2, T, T, T, T, , expression)
#define TH_RT_TERNARY_STRIP(name, T, expression)                                                   \
  TH_RT_SHORT_STRIP(name, 3, T, T, T, T, T, expression)
#define TH_RT_QUATERNARY_STRIP(name, T, expression)                                                \
  TH_RT_SHORT_STRIP(name, 4, T, T, T, T, T, expression)
#define TH_RT_COMPARE_STRIP(name, T, comparison)                                                   \
  TH_RT_SHORT_STRIP(name, 2, T, u8, T, T, , (comparison)&1)
#define TH_RT_SELECT_STRIP(name, I)                                                                \
  TH_RT_SHORT_STRIP(name, 3, I, I, u8, I, I, th_rt_select_##I((lanes)TH_RT_MASK(a == 0), c, b))
#define TH_RT_CHOICE_STRIP(name, T, comparison)                                                    \
  TH_RT_QUATERNARY_STRIP(name, T, th_rt_select_##T(TH_RT_MASK(comparison), c, d))
#define TH_RT_CONVERT_STRIP(name, FROM, L, TO, expression)                                         \
  TH_RT_SHORT_STRIP(name, 1, L, TO, FROM, , , expression)
#define TH_RT_WIDENING_STRIP(name, FROM, L, TO, expression)                                        \
  TH_RT_LANE_STRIP(name, 1, 2, L, TO, FROM, FROM, , expression)

#endif
