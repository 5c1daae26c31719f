// Lanes of any TH_RT_NUMBER_ type, so that the contraction and window kernels are written once.
//
// A kernel is an inline function whose first parameter is the type. TH_RT_SPECIALIZE makes a copy
// of it for each type, in which the choices below fold away.
#ifndef TINYHLO_RUNTIME_SIMD_NUMBERS_H
#define TINYHLO_RUNTIME_SIMD_NUMBERS_H

#include "runtime/contraction.h"
#include "runtime/lanes.h"

#include <stdbool.h>

#if TH_RT_VECTOR_BYTES
typedef th_rt_vf32 th_rt_numbers;
#define TH_RT_AS(T, v) ((th_rt_v##T)(v))
#define TH_RT_FROM(T, v) ((th_rt_numbers)(v))
#else
typedef union {
  th_rt_f32 f32;
  th_rt_f64 f64;
  th_rt_i32 i32;
  th_rt_i64 i64;
  th_rt_u32 u32;
  th_rt_u64 u64;
} th_rt_numbers;
#define TH_RT_AS(T, v) ((v).T)
#define TH_RT_FROM(T, v) ((th_rt_numbers){.T = (v)})
#endif

// Returns `real(T)` for a float type and `integer(T)` for the others, signed (i) or not (u).
#define TH_RT_RETURN_BY_TYPE(real, integer, sign)                                                  \
  switch (type) {                                                                                  \
  case TH_RT_NUMBER_F32: return TH_RT_FROM(f32, real(f32));                                        \
  case TH_RT_NUMBER_F64: return TH_RT_FROM(f64, real(f64));                                        \
  case TH_RT_NUMBER_I32: return TH_RT_FROM(sign##32, integer(sign##32));                           \
  default: return TH_RT_FROM(sign##64, integer(sign##64));                                         \
  }

// Defines `name##_by_type`, a table of `name(type, argument)` for each type.
#define TH_RT_SPECIALIZE(name, Argument)                                                           \
  static void name##_f32(const Argument *argument) { name(TH_RT_NUMBER_F32, argument); }           \
  static void name##_f64(const Argument *argument) { name(TH_RT_NUMBER_F64, argument); }           \
  static void name##_i32(const Argument *argument) { name(TH_RT_NUMBER_I32, argument); }           \
  static void name##_i64(const Argument *argument) { name(TH_RT_NUMBER_I64, argument); }           \
  static void (*const name##_by_type[])(const Argument *) = {name##_f32, name##_f64, name##_i32,   \
                                                             name##_i64};

TH_RT_INLINE int64_t th_rt_numbers_count(int64_t type) {
  return th_rt_number_bytes(type) == 4 ? TH_RT_LANES(f32) : TH_RT_LANES(f64);
}

TH_RT_INLINE th_rt_numbers th_rt_numbers_zero(void) { return TH_RT_FROM(u64, th_rt_splat_u64(0)); }

TH_RT_INLINE th_rt_numbers th_rt_numbers_load(int64_t type, const void *from) {
  th_rt_numbers v = th_rt_numbers_zero();
  memcpy(&v, from, th_rt_numbers_count(type) * th_rt_number_bytes(type));
  return v;
}

TH_RT_INLINE void th_rt_numbers_store(int64_t type, void *to, th_rt_numbers v) {
  memcpy(to, &v, th_rt_numbers_count(type) * th_rt_number_bytes(type));
}

// The lanes past `count` are zero.
TH_RT_INLINE th_rt_numbers th_rt_numbers_load_part(int64_t type, const void *from, int64_t count) {
  if (th_rt_number_bytes(type) == 4)
    return TH_RT_FROM(u32, th_rt_load_part_u32(from, count));
  return TH_RT_FROM(u64, th_rt_load_part_u64(from, count));
}

TH_RT_INLINE void th_rt_numbers_store_part(int64_t type, void *to, th_rt_numbers v, int64_t count) {
  if (th_rt_number_bytes(type) == 4)
    th_rt_store_part_u32(to, TH_RT_AS(u32, v), count);
  else
    th_rt_store_part_u64(to, TH_RT_AS(u64, v), count);
}

TH_RT_INLINE void th_rt_numbers_store_first(int64_t type, void *to, th_rt_numbers v) {
  memcpy(to, &v, th_rt_number_bytes(type));
}

// The element at `from`, in every lane.
TH_RT_INLINE th_rt_numbers th_rt_numbers_splat(int64_t type, const void *from) {
  union {
    th_rt_f32 f32;
    th_rt_f64 f64;
    th_rt_u32 u32;
    th_rt_u64 u64;
  } element = {0};
  memcpy(&element, from, th_rt_number_bytes(type));
#define TH_RT_EXPRESSION(T) th_rt_splat_##T(element.T)
  TH_RT_RETURN_BY_TYPE(TH_RT_EXPRESSION, TH_RT_EXPRESSION, u)
#undef TH_RT_EXPRESSION
}

TH_RT_INLINE th_rt_numbers th_rt_numbers_add(int64_t type, th_rt_numbers a, th_rt_numbers b){
#define TH_RT_EXPRESSION(T) TH_RT_AS(T, a) + TH_RT_AS(T, b)
    TH_RT_RETURN_BY_TYPE(TH_RT_EXPRESSION, TH_RT_EXPRESSION, u)
#undef TH_RT_EXPRESSION
}

TH_RT_INLINE th_rt_numbers th_rt_numbers_subtract(int64_t type, th_rt_numbers a, th_rt_numbers b){
#define TH_RT_EXPRESSION(T) TH_RT_AS(T, a) - TH_RT_AS(T, b)
    TH_RT_RETURN_BY_TYPE(TH_RT_EXPRESSION, TH_RT_EXPRESSION, u)
#undef TH_RT_EXPRESSION
}

TH_RT_INLINE th_rt_numbers th_rt_numbers_multiply(int64_t type, th_rt_numbers a, th_rt_numbers b){
#define TH_RT_EXPRESSION(T) TH_RT_AS(T, a) * TH_RT_AS(T, b)
    TH_RT_RETURN_BY_TYPE(TH_RT_EXPRESSION, TH_RT_EXPRESSION, u)
#undef TH_RT_EXPRESSION
}

// Taking the smaller both ways round gives both operands when they tie or one is NaN, and the union
// of their bits is then -0 or a NaN. That is half the work of th_rt_minimum, which keeps payloads.
#define TH_RT_LEAST(T, a, b)                                                                       \
  th_rt_from_bits_##T(th_rt_bits_##T(th_rt_smaller_##T(a, b)) |                                    \
                      th_rt_bits_##T(th_rt_smaller_##T(b, a)))

TH_RT_INLINE th_rt_numbers th_rt_numbers_maximum(int64_t type, th_rt_numbers a, th_rt_numbers b){
#define TH_RT_REAL(T) -TH_RT_LEAST(T, -TH_RT_AS(T, a), -TH_RT_AS(T, b))
#define TH_RT_INTEGER(T) th_rt_maximum_##T(TH_RT_AS(T, a), TH_RT_AS(T, b))
    TH_RT_RETURN_BY_TYPE(TH_RT_REAL, TH_RT_INTEGER, i)
#undef TH_RT_REAL
#undef TH_RT_INTEGER
}

TH_RT_INLINE th_rt_numbers th_rt_numbers_minimum(int64_t type, th_rt_numbers a, th_rt_numbers b){
#define TH_RT_REAL(T) TH_RT_LEAST(T, TH_RT_AS(T, a), TH_RT_AS(T, b))
#define TH_RT_INTEGER(T) th_rt_minimum_##T(TH_RT_AS(T, a), TH_RT_AS(T, b))
    TH_RT_RETURN_BY_TYPE(TH_RT_REAL, TH_RT_INTEGER, i)
#undef TH_RT_REAL
#undef TH_RT_INTEGER
}

TH_RT_INLINE th_rt_numbers
    th_rt_numbers_combine(int64_t type, int64_t combine, th_rt_numbers a, th_rt_numbers b) {
  switch (combine) {
  case TH_RT_COMBINE_MULTIPLY: return th_rt_numbers_multiply(type, a, b);
  case TH_RT_COMBINE_MAXIMUM: return th_rt_numbers_maximum(type, a, b);
  case TH_RT_COMBINE_MINIMUM: return th_rt_numbers_minimum(type, a, b);
  case TH_RT_COMBINE_SUBTRACT: return th_rt_numbers_subtract(type, a, b);
  case TH_RT_COMBINE_DIVIDE:
    return type == TH_RT_NUMBER_F32 ? TH_RT_FROM(f32, TH_RT_AS(f32, a) / TH_RT_AS(f32, b))
                                    : TH_RT_FROM(f64, TH_RT_AS(f64, a) / TH_RT_AS(f64, b));
  default: return th_rt_numbers_add(type, a, b); // version 0.1.0 also wrote 4 and 5 for sums
  }
}

// a * b + c
TH_RT_INLINE th_rt_numbers th_rt_numbers_fma(int64_t type, th_rt_numbers a, th_rt_numbers b,
                                             th_rt_numbers c){
#define TH_RT_FUSED(T) th_rt_fma_##T(TH_RT_AS(T, a), TH_RT_AS(T, b), TH_RT_AS(T, c))
#define TH_RT_WRAPPING(T) TH_RT_AS(T, a) * TH_RT_AS(T, b) + TH_RT_AS(T, c)
    TH_RT_RETURN_BY_TYPE(TH_RT_FUSED, TH_RT_WRAPPING, u)
#undef TH_RT_FUSED
#undef TH_RT_WRAPPING
}

// The sum of the lanes, in every lane.
TH_RT_INLINE th_rt_numbers th_rt_numbers_sum(int64_t type, th_rt_numbers v){
#define TH_RT_EXPRESSION(T) th_rt_splat_##T(th_rt_sum_##T(TH_RT_AS(T, v)))
    TH_RT_RETURN_BY_TYPE(TH_RT_EXPRESSION, TH_RT_EXPRESSION, u)
#undef TH_RT_EXPRESSION
}

// ---- Long sums of floats

TH_RT_INLINE bool th_rt_is_long_sum(int64_t type, int64_t terms) {
  return type <= TH_RT_NUMBER_F64 && terms > TH_RT_LONGEST_SERIAL_SUM;
}

// A float in every lane.
TH_RT_INLINE th_rt_numbers th_rt_numbers_of(int64_t type, double value) {
  return type == TH_RT_NUMBER_F32 ? TH_RT_FROM(f32, th_rt_splat_f32((float)value))
                                  : TH_RT_FROM(f64, th_rt_splat_f64(value));
}

// Kahan's compensated sum. `excess` is what rounding has added so far, and comes off the next term.
typedef struct {
  th_rt_numbers sum, excess;
} th_rt_total;

TH_RT_INLINE th_rt_total th_rt_total_start(int64_t type) {
  return (th_rt_total){th_rt_numbers_of(type, -0.0), th_rt_numbers_zero()};
}

// Beside an infinite sum the excess is not finite, and is dropped so that it makes no NaN.
TH_RT_INLINE void th_rt_total_add(int64_t type, th_rt_total *total, th_rt_numbers term) {
#define TH_RT_ADD_COMPENSATED(T, I)                                                                \
  {                                                                                                \
    th_rt_v##T next = TH_RT_AS(T, term) - TH_RT_AS(T, total->excess);                              \
    th_rt_v##T sum = TH_RT_AS(T, total->sum) + next, zero = th_rt_splat_##T(0);                    \
    th_rt_v##T excess = sum - TH_RT_AS(T, total->sum) - next;                                      \
    total->sum = TH_RT_FROM(T, sum);                                                               \
    total->excess = TH_RT_FROM(                                                                    \
        T, th_rt_select_##T((th_rt_v##I)TH_RT_MASK(excess * zero == zero), excess, zero));         \
  }
  if (type == TH_RT_NUMBER_F32)
    TH_RT_ADD_COMPENSATED(f32, i32)
  else
    TH_RT_ADD_COMPENSATED(f64, i64)
#undef TH_RT_ADD_COMPENSATED
}

// Adds terms plainly in short blocks, and the blocks with compensation. So it is as quick as a
// plain sum, and its error does not grow with its length.
typedef struct {
  th_rt_total total;
  th_rt_numbers block;
  int64_t terms; // in the block
} th_rt_long_sum;

TH_RT_INLINE th_rt_long_sum th_rt_long_sum_start(int64_t type) {
  return (th_rt_long_sum){th_rt_total_start(type), th_rt_numbers_of(type, -0.0), 0};
}

TH_RT_INLINE void th_rt_long_sum_add(int64_t type, th_rt_long_sum *sum, th_rt_numbers term) {
  enum { BLOCK_TERMS = 128 };
  sum->block = th_rt_numbers_add(type, sum->block, term);
  if (++sum->terms < BLOCK_TERMS)
    return;
  th_rt_total_add(type, &sum->total, sum->block);
  sum->block = th_rt_numbers_of(type, -0.0);
  sum->terms = 0;
}

TH_RT_INLINE th_rt_numbers th_rt_long_sum_value(int64_t type, const th_rt_long_sum *sum) {
  return th_rt_numbers_add(type, sum->total.sum, sum->block);
}

// ---- Uneven access

// Every other element, for windows with a stride of 2. No element leaves its 16 bytes of a
// register. The second load starts one element early, so as to end on the last one that is wanted.
TH_RT_INLINE th_rt_numbers th_rt_load_alternate(int64_t type, const char *from) {
#if TH_RT_VECTOR_BYTES
  const int bytes = (int)th_rt_number_bytes(type);
  enum { LANES = TH_RT_LANES(f32) };
  th_rt_vf32 low = (th_rt_vf32)th_rt_load_pieces(from, 32);
  th_rt_vf32 high = (th_rt_vf32)th_rt_load_pieces(from + 16 - bytes, 32);
  th_rt_vi32 sources = {0};
  TH_RT_UNROLL(16)
  for (int i = 0; i < LANES; i++)
    sources[i] =
        (i % 4 < 2 ? i : LANES + i) + (bytes == 4 && i % 4 == 1) - (bytes == 4 && i % 4 == 2);
#ifdef __clang__
  th_rt_vf32 v = {0};
  TH_RT_UNROLL(16)
  for (int i = 0; i < LANES; i++)
    v[i] = sources[i] < LANES ? low[sources[i]] : high[sources[i] - LANES];
  return v;
#else
  return __builtin_shuffle(low, high, sources);
#endif
#else
  return th_rt_numbers_load(type, from);
#endif
}

// The uneven cases of the two functions below. Lanes past `count` repeat an element or are zero.
#define TH_RT_DEFINE_UNEVEN_ACCESS(U)                                                              \
  TH_RT_OUT_OF_LINE th_rt_numbers th_rt_read_uneven_##U(const char *from, int64_t stride,          \
                                                        int64_t count) {                           \
    if (stride == 1)                                                                               \
      return TH_RT_FROM(U, th_rt_load_part_##U(from, count));                                      \
    th_rt_v##U v = {0};                                                                            \
    TH_RT_UNROLL(16)                                                                               \
    for (int i = 0; i < TH_RT_LANES(U); i++) {                                                     \
      th_rt_##U element;                                                                           \
      memcpy(&element, from, sizeof element);                                                      \
      TH_RT_LANE(v, i) = element;                                                                  \
      from += i + 1 < count ? stride * (int64_t)sizeof element : 0;                                \
    }                                                                                              \
    return TH_RT_FROM(U, v);                                                                       \
  }                                                                                                \
  TH_RT_OUT_OF_LINE void th_rt_write_uneven_##U(char *to, int64_t stride, int64_t count,           \
                                                th_rt_numbers v) {                                 \
    const int64_t bytes = sizeof(th_rt_##U);                                                       \
    if (stride == 1)                                                                               \
      th_rt_store_part_##U(to, TH_RT_AS(U, v), count);                                             \
    else                                                                                           \
      for (int64_t i = 0; i < count; i++)                                                          \
        memcpy(to + i * stride * bytes, (const char *)&v + i * bytes, sizeof(th_rt_##U));          \
  }
TH_RT_DEFINE_UNEVEN_ACCESS(u32)
TH_RT_DEFINE_UNEVEN_ACCESS(u64)

// Loads `count` elements, from one to all lanes, that lie `stride` elements apart.
TH_RT_INLINE th_rt_numbers th_rt_numbers_read(int64_t type, const char *from, int64_t stride,
                                              int64_t count) {
  if (stride == 1 && count == th_rt_numbers_count(type))
    return th_rt_numbers_load(type, from);
  if (stride == 2 && count == th_rt_numbers_count(type) && type <= TH_RT_NUMBER_F64)
    return th_rt_load_alternate(type, from);
  if (stride == 0 || count == 1)
    return th_rt_numbers_splat(type, from);
  if (stride == 1 && TH_RT_VECTOR_BYTES > 16) // where it is a single instruction
    return th_rt_numbers_load_part(type, from, count);
  return th_rt_number_bytes(type) == 4 ? th_rt_read_uneven_u32(from, stride, count)
                                       : th_rt_read_uneven_u64(from, stride, count);
}

TH_RT_INLINE void th_rt_numbers_write(int64_t type, char *to, int64_t stride, int64_t count,
                                      th_rt_numbers v) {
  if (stride == 1 && count == th_rt_numbers_count(type))
    th_rt_numbers_store(type, to, v);
  else if (count == 1)
    th_rt_numbers_store_first(type, to, v);
  else if (th_rt_number_bytes(type) == 4)
    th_rt_write_uneven_u32(to, stride, count, v);
  else
    th_rt_write_uneven_u64(to, stride, count, v);
}

#endif
