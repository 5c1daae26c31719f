// The inner loops of gather and scatter. A *mover* copies or combines one row of each of several
// windows, and there is one for each type of element and way of combining.
#ifndef TINYHLO_RUNTIME_SIMD_MOVERS_H
#define TINYHLO_RUNTIME_SIMD_MOVERS_H

#include "runtime/indexing.h"
#include "runtime/math_lanes.h"
#include "runtime/simd/short_copy.h"

#include <stdbool.h>

enum { TH_RT_WINDOWS_AHEAD = 16, TH_RT_LONG_ROW_BYTES = 256 };

// The place of a window that lies outside the operand.
#define TH_RT_DROPPED INT64_MIN

// An unsigned index past the range of int64_t becomes its largest value.
TH_RT_INLINE int64_t th_rt_read_index(const char *at, int64_t bytes, bool is_signed) {
#define TH_RT_READ_INDEX(bits)                                                                     \
  case bits / 8: {                                                                                 \
    int##bits##_t index;                                                                           \
    memcpy(&index, at, sizeof index);                                                              \
    if (is_signed || index >= 0)                                                                   \
      return index;                                                                                \
    return bits == 64 ? INT64_MAX : (int64_t)(uint##bits##_t)index;                                \
  }
  switch (bytes) {
    TH_RT_READ_INDEX(8)
    TH_RT_READ_INDEX(16)
    TH_RT_READ_INDEX(32)
    TH_RT_READ_INDEX(64)
  default: return 0;
  }
}

// A distance in both tensors, in bytes, and how often it is gone.
typedef struct {
  int64_t count, operand, packed;
} th_rt_steps;

// A row in each of several windows. In the operand, each window is moved on by its place too.
typedef struct {
  th_rt_steps windows, row;
  const int64_t *places;
  // Without places, each window is the element that its index picks along `picked`.
  const char *indices;
  th_rt_steps picked;
} th_rt_rows;

// Returns how many windows it did, which is all unless it stops at an index that is out of range.
typedef int64_t th_rt_row_mover(const th_rt_rows *rows, char *operand, char *packed);

// `one` moves an element between `at` in the operand and `other`. `many` moves contiguous ones, and
// leaves `left` at the number that remain.
#define TH_RT_DEFINE_MOVER(name, size, one, many)                                                  \
  static int64_t name(const th_rt_rows *rows, char *operand, char *packed) {                       \
    const th_rt_steps windows = rows->windows, row = rows->row, picked = rows->picked;             \
    const int64_t *places = rows->places;                                                          \
    const char *indices = rows->indices;                                                           \
    int64_t i = 0;                                                                                 \
    if (!places) {                                                                                 \
      TH_RT_UNROLL(4)                                                                              \
      for (; i < windows.count; i++) {                                                             \
        int64_t start = th_rt_read_index(indices + 4 * i, 4, true);                                \
        if ((uint64_t)start >= (uint64_t)picked.count)                                             \
          break;                                                                                   \
        char *at = operand + start * picked.operand, *other = packed + i * windows.packed;         \
        one;                                                                                       \
      }                                                                                            \
      return i;                                                                                    \
    }                                                                                              \
    for (; row.count == 1 && i < windows.count; i++)                                               \
      if (places[i] != TH_RT_DROPPED) {                                                            \
        char *at = operand + i * windows.operand + places[i],                                      \
             *other = packed + i * windows.packed;                                                 \
        one;                                                                                       \
      }                                                                                            \
    bool dense = row.operand == (size) && row.packed == (size);                                    \
    for (; i < windows.count; i++) {                                                               \
      if (places[i] == TH_RT_DROPPED)                                                              \
        continue;                                                                                  \
      char *at = operand + i * windows.operand + places[i], *other = packed + i * windows.packed;  \
      if (i + TH_RT_WINDOWS_AHEAD < windows.count && places[i + TH_RT_WINDOWS_AHEAD] >= 0)         \
        TH_RT_PREFETCH(operand + places[i + TH_RT_WINDOWS_AHEAD]);                                 \
      int64_t left = row.count;                                                                    \
      if (dense)                                                                                   \
        many;                                                                                      \
      for (; left; left--, at += row.operand, other += row.packed)                                 \
        one;                                                                                       \
    }                                                                                              \
    return i;                                                                                      \
  }

TH_RT_INLINE void th_rt_copy_row(char *to, const char *from, int64_t bytes) {
  if (bytes < TH_RT_LONG_ROW_BYTES)
    th_rt_copy_short(to, from, bytes);
  else
    memcpy(to, from, bytes);
}

#define TH_RT_DEFINE_ROW_COPY(size)                                                                \
  TH_RT_DEFINE_MOVER(th_rt_take_rows_##size, size, memcpy(other, at, size),                        \
                     (th_rt_copy_row(other, at, left * (size)), left = 0))                         \
  TH_RT_DEFINE_MOVER(th_rt_put_rows_##size, size, memcpy(at, other, size),                         \
                     (th_rt_copy_row(at, other, left * (size)), left = 0))

// `single` does to two elements what `expression` does to lanes.
#define TH_RT_DEFINE_ROW_COMBINER(op, T, expression, single)                                       \
  TH_RT_INLINE th_rt_v##T th_rt_##op##_lanes_##T(th_rt_v##T a, th_rt_v##T b) {                     \
    return expression;                                                                             \
  }                                                                                                \
  TH_RT_INLINE void th_rt_##op##_one_##T(char *at, const char *other) {                            \
    th_rt_##T a, b;                                                                                \
    memcpy(&a, at, sizeof a);                                                                      \
    memcpy(&b, other, sizeof b);                                                                   \
    single;                                                                                        \
    memcpy(at, &a, sizeof a);                                                                      \
  }                                                                                                \
  TH_RT_DEFINE_MOVER(                                                                              \
      th_rt_##op##_row_##T, (int64_t)sizeof(th_rt_##T), th_rt_##op##_one_##T(at, other),           \
      for (; left >= TH_RT_LANES(T);                                                               \
           left -= TH_RT_LANES(T), at += sizeof(th_rt_v##T), other += sizeof(th_rt_v##T))          \
          th_rt_store_##T(at, th_rt_##op##_lanes_##T(th_rt_load_##T(at), th_rt_load_##T(other))))
#define TH_RT_DEFINE_ROW_EXTREME(op, T)                                                            \
  TH_RT_DEFINE_ROW_COMBINER(op, T, th_rt_##op##_##T(a, b),                                         \
                            th_rt_v##T both =                                                      \
                                th_rt_##op##_##T(th_rt_splat_##T(a), th_rt_splat_##T(b));          \
                            a = TH_RT_LANE(both, 0))
#define TH_RT_DEFINE_ROW_ORDERING(T)                                                               \
  TH_RT_DEFINE_ROW_EXTREME(maximum, T) TH_RT_DEFINE_ROW_EXTREME(minimum, T)

// The factor 1u keeps a lone 16-bit lane from being promoted to int, where it could overflow.
#define TH_RT_DEFINE_ROW_ARITHMETIC(T)                                                             \
  TH_RT_DEFINE_ROW_COMBINER(add, T, a + b, a += b)                                                 \
  TH_RT_DEFINE_ROW_COMBINER(multiply, T, 1u * a * b, a = 1u * a * b)                               \
  TH_RT_DEFINE_ROW_ORDERING(T)

// Each sum is rounded to 16 bits. A lane of 32 bits holds two elements.
#define TH_RT_DEFINE_ROW_HALVES(T)                                                                 \
  TH_RT_INLINE th_rt_vu32 th_rt_add_low_##T(th_rt_vu32 a, th_rt_vu32 b) {                          \
    return th_rt_##T##_from_vf32(th_rt_##T##_to_vf32(a & 0xffff) +                                 \
                                 th_rt_##T##_to_vf32(b & 0xffff));                                 \
  }                                                                                                \
  TH_RT_OUT_OF_LINE void th_rt_add_run_##T(char *at, const char *other, int64_t count) {           \
    const int64_t step = sizeof(th_rt_vu32);                                                       \
    for (; 2 * count >= step; count -= step / 2, at += step, other += step) {                      \
      th_rt_vu32 a = th_rt_load_u32(at), b = th_rt_load_u32(other);                                \
      th_rt_store_u32(at, th_rt_add_low_##T(a, b) | th_rt_add_low_##T(a >> 16, b >> 16) << 16);    \
    }                                                                                              \
    for (; count; count--, at += 2, other += 2) {                                                  \
      uint16_t a, b;                                                                               \
      memcpy(&a, at, 2);                                                                           \
      memcpy(&b, other, 2);                                                                        \
      a = (uint16_t)th_rt_##T##_from_f32(th_rt_##T##_to_f32(a) + th_rt_##T##_to_f32(b));           \
      memcpy(at, &a, 2);                                                                           \
    }                                                                                              \
  }                                                                                                \
  TH_RT_DEFINE_MOVER(th_rt_add_row_##T, 2, th_rt_add_run_##T(at, other, 1),                        \
                     (th_rt_add_run_##T(at, other, left), left = 0))

// clang-format off
TH_RT_DEFINE_ROW_COPY(1) TH_RT_DEFINE_ROW_COPY(2) TH_RT_DEFINE_ROW_COPY(4)
TH_RT_DEFINE_ROW_COPY(8) TH_RT_DEFINE_ROW_COPY(16)
TH_RT_DEFINE_ROW_ARITHMETIC(u8) TH_RT_DEFINE_ROW_ARITHMETIC(u16) TH_RT_DEFINE_ROW_ARITHMETIC(u32)
TH_RT_DEFINE_ROW_ARITHMETIC(u64) TH_RT_DEFINE_ROW_ARITHMETIC(f32) TH_RT_DEFINE_ROW_ARITHMETIC(f64)
TH_RT_DEFINE_ROW_ORDERING(i8) TH_RT_DEFINE_ROW_ORDERING(i16) TH_RT_DEFINE_ROW_ORDERING(i32)
TH_RT_DEFINE_ROW_ORDERING(i64) TH_RT_DEFINE_ROW_HALVES(f16) TH_RT_DEFINE_ROW_HALVES(bf16)

#define TH_RT_ROW_MOVERS(op, sign) { \
  {th_rt_##op##_row_##sign##8, th_rt_##op##_row_##sign##16, th_rt_##op##_row_##sign##32, \
   th_rt_##op##_row_##sign##64}, \
  {th_rt_##op##_row_u8, th_rt_##op##_row_u16, th_rt_##op##_row_u32, th_rt_##op##_row_u64}, \
  {NULL, NULL, th_rt_##op##_row_f32, th_rt_##op##_row_f64}}

#define TH_RT_ROW_COPIES(verb) { \
  th_rt_##verb##_rows_1, th_rt_##verb##_rows_2, th_rt_##verb##_rows_4, th_rt_##verb##_rows_8, \
  th_rt_##verb##_rows_16}

static th_rt_row_mover *const th_rt_row_copies[2][5] = {
    TH_RT_ROW_COPIES(take), TH_RT_ROW_COPIES(put)};
static th_rt_row_mover *const th_rt_row_combiners[4][3][4] = {
    TH_RT_ROW_MOVERS(add, u), TH_RT_ROW_MOVERS(multiply, u), TH_RT_ROW_MOVERS(maximum, i),
    TH_RT_ROW_MOVERS(minimum, i)};
// clang-format on

static inline th_rt_row_mover *th_rt_choose_mover(const th_rt_indexing_descriptor *descriptor,
                                                  bool is_scatter) {
  int64_t bytes = descriptor->element_bytes;
  int width = (bytes > 1) + (bytes > 2) + (bytes > 4) + (bytes > 8);
  if (!is_scatter || !descriptor->combine)
    return th_rt_row_copies[is_scatter][width];
  if (descriptor->element_kind >= TH_RT_SCATTER_F16)
    return descriptor->element_kind == TH_RT_SCATTER_F16 ? th_rt_add_row_f16 : th_rt_add_row_bf16;
  return th_rt_row_combiners[descriptor->combine - 1][descriptor->element_kind][width];
}

#endif
