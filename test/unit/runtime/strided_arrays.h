// Arrays in random layouts, for testing the contraction and window kernels against plain loops.
//
// Elements are small integers, so that sums are exact in any order and results compare equal.
#ifndef TINYHLO_TEST_STRIDED_ARRAYS_H
#define TINYHLO_TEST_STRIDED_ARRAYS_H

#include "kernels.h"
#include "runtime/contraction.h"
#include "runtime/pool.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { ARRAY_MAX_RANK = 10 };

typedef struct {
  int64_t type, rank, sizes[ARRAY_MAX_RANK], strides[ARRAY_MAX_RANK];
  int64_t length, origin; // of the storage, and where in it the first element lies
  char *storage;
} array;

// From `low` to `high`, both included.
static inline int64_t pick(uint64_t *seed, int64_t low, int64_t high) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return low + (int64_t)((*seed >> 33) % (uint64_t)(high - low + 1));
}

static inline bool one_in(uint64_t *seed, int64_t odds) { return pick(seed, 1, odds) == 1; }

static inline void *element(const array *a, int64_t offset) {
  return a->storage + (a->origin + offset) * th_rt_number_bytes(a->type);
}

static inline double get(const array *a, int64_t offset) {
  switch (a->type) {
  case TH_RT_NUMBER_F32: return *(float *)element(a, offset);
  case TH_RT_NUMBER_F64: return *(double *)element(a, offset);
  case TH_RT_NUMBER_I32: return *(int32_t *)element(a, offset);
  default: return (double)*(int64_t *)element(a, offset);
  }
}

static inline void set(array *a, int64_t offset, double value) {
  switch (a->type) {
  case TH_RT_NUMBER_F32: *(float *)element(a, offset) = (float)value; break;
  case TH_RT_NUMBER_F64: *(double *)element(a, offset) = value; break;
  case TH_RT_NUMBER_I32: *(int32_t *)element(a, offset) = (int32_t)value; break;
  default: *(int64_t *)element(a, offset) = (int64_t)value;
  }
}

static inline void allocate(uint64_t *seed, array *a) {
  a->storage = malloc(th_rt_max(a->length * th_rt_number_bytes(a->type), 1));
  for (int64_t i = 0; i < a->length; i++)
    set(a, i - a->origin, (double)pick(seed, -3, 3));
}

// Row-major if `plain`. Else the dimensions are in any order, now and then with gaps or reversed.
static inline array make_array(uint64_t *seed, int64_t type, int64_t rank, const int64_t *sizes,
                               bool plain) {
  array a = {.type = type, .rank = rank, .length = 1};
  int64_t order[ARRAY_MAX_RANK] = {0};
  for (int64_t i = 0; i < rank; i++) {
    int64_t other = plain ? i : pick(seed, 0, i);
    order[i] = order[other];
    order[other] = i;
    a.sizes[i] = sizes[i];
  }
  for (int64_t i = rank - 1; i >= 0; i--) {
    int64_t d = order[i], stride = a.length + (!plain && one_in(seed, 8));
    bool reversed = !plain && sizes[d] && one_in(seed, 12);
    a.strides[d] = reversed ? -stride : stride;
    a.origin += reversed ? (sizes[d] - 1) * stride : 0;
    a.length = sizes[d] ? a.length + (sizes[d] - 1) * stride : 0;
  }
  allocate(seed, &a);
  return a;
}

static inline array make_vector(uint64_t *seed, int64_t type, int64_t size) {
  return make_array(seed, type, 1, &size, true);
}

static inline array copy_array(const array *a) {
  array copy = *a;
  size_t bytes = a->length * th_rt_number_bytes(a->type);
  copy.storage = memcpy(malloc(bytes + !bytes), a->storage, bytes);
  return copy;
}

static inline int64_t count_indices(int64_t rank, const int64_t *sizes) {
  int64_t count = 1;
  for (int64_t i = 0; i < rank; i++)
    count *= sizes[i];
  return count;
}

// Steps in row-major order, from the last index round to the first.
static inline void next_index(int64_t rank, const int64_t *sizes, int64_t *index) {
  for (int64_t i = rank - 1; i >= 0 && ++index[i] == sizes[i]; i--)
    index[i] = 0;
}

static inline int64_t offset_of(const array *a, const int64_t *index) {
  int64_t offset = 0;
  for (int64_t i = 0; i < a->rank; i++)
    offset += index[i] * a->strides[i];
  return offset;
}

// Compares the gaps between elements too.
static inline void assert_same(const array *got, const array *expected, int trial) {
  for (int64_t i = -got->origin; i < got->length - got->origin; i++)
    if (get(got, i) != get(expected, i) && !(isnan(get(got, i)) && isnan(get(expected, i))))
      ck_abort_msg("trial %d, offset %ld: got %g, expected %g", trial, (long)i, get(got, i),
                   get(expected, i));
}

static inline double combine(int64_t how, double a, double b) {
  if (how == TH_RT_COMBINE_ADD || isnan(a) || isnan(b))
    return a + b;
  if (how == TH_RT_COMBINE_MULTIPLY)
    return a * b;
  return (how == TH_RT_COMBINE_MAXIMUM) == (a > b) ? a : b;
}

static inline th_rt_env threaded_env(th_rt_pool *pool, int64_t threads) {
  return (th_rt_env){.scheduler = threads > 1 ? th_rt_pool_run : NULL,
                     .scheduler_state = pool,
                     .threads = threads};
}

// An epilogue whose buffers are a scalar, vectors along m and n, and a full array.
typedef struct {
  th_rt_epilogue steps;
  array buffers[TH_RT_EPILOGUE_BUFFERS];
} epilogue;

enum { EPILOGUE_CONSTANT = 2 };

// There is no vector along m if `m` is negative.
static inline epilogue make_epilogue(uint64_t *seed, const array *result, int64_t m, int64_t n) {
  epilogue e = {.steps.count = one_in(seed, 2) ? 0 : pick(seed, 1, TH_RT_EPILOGUE_MAX_STEPS)};
  e.buffers[0] = make_vector(seed, result->type, 1);
  e.buffers[1] = make_vector(seed, result->type, th_rt_max(m, 0));
  e.buffers[2] = make_vector(seed, result->type, n);
  e.buffers[3] = *result;
  allocate(seed, &e.buffers[3]);
  const int64_t constant_bits[] = {0x40000000, 0x4000000000000000, 2, 2};
  for (int64_t i = 0; i < e.steps.count; i++) {
    int64_t operand = pick(seed, TH_RT_EPILOGUE_CONSTANT, TH_RT_EPILOGUE_FULL);
    if (operand == TH_RT_EPILOGUE_ALONG_M && m < 0)
      operand = TH_RT_EPILOGUE_ALONG_N;
    e.steps.steps[i] = (th_rt_epilogue_step){
        pick(seed, TH_RT_COMBINE_ADD, TH_RT_COMBINE_MINIMUM), operand,
        operand == TH_RT_EPILOGUE_CONSTANT ? constant_bits[result->type] : operand - 1};
  }
  return e;
}

static inline double apply_epilogue(const epilogue *e, double value, int64_t m, int64_t n,
                                    int64_t offset) {
  const int64_t offsets[] = {0, m, n, offset};
  for (int64_t i = 0; i < e->steps.count; i++) {
    const th_rt_epilogue_step *step = &e->steps.steps[i];
    bool constant = step->operand == TH_RT_EPILOGUE_CONSTANT;
    value =
        combine(step->combine, value,
                constant ? EPILOGUE_CONSTANT : get(&e->buffers[step->value], offsets[step->value]));
  }
  return value;
}

#define EPILOGUE_BUFFERS(e)                                                                        \
  element(&(e).buffers[0], 0), element(&(e).buffers[1], 0), element(&(e).buffers[2], 0),           \
      element(&(e).buffers[3], 0)

static inline void free_epilogue(epilogue *e) {
  for (int i = 0; i < TH_RT_EPILOGUE_BUFFERS; i++)
    free(e->buffers[i].storage);
}

// A window over `size` elements, without its strides in memory.
static inline th_rt_window_dimension make_window(uint64_t *seed, int64_t size, bool dilated) {
  th_rt_window_dimension w = {.input_size = size,
                              .window_size =
                                  one_in(seed, 8) ? pick(seed, 1, size + 1) : pick(seed, 1, 3),
                              .stride = one_in(seed, 3) ? pick(seed, 2, 3) : 1,
                              .padding_low = one_in(seed, 3) ? 0 : pick(seed, -1, 3),
                              .base_dilation = dilated && one_in(seed, 5) ? pick(seed, 2, 4) : 1,
                              .window_dilation = dilated && one_in(seed, 4) ? pick(seed, 2, 3) : 1};
  int64_t padded =
      (size ? (size - 1) * w.base_dilation + 1 : 0) + w.padding_low + pick(seed, -1, 3);
  int64_t extent = (w.window_size - 1) * w.window_dilation + 1;
  w.result_size = padded < extent ? 0 : (padded - extent) / w.stride + 1;
  return w;
}

// The index that a tap reads, or -1 on padding or a hole.
static inline int64_t window_index(const th_rt_window_dimension *w, int64_t position, int64_t tap) {
  int64_t at = position * w->stride + tap * w->window_dilation - w->padding_low;
  return at < 0 || at % w->base_dilation || at / w->base_dilation >= w->input_size
             ? -1
             : at / w->base_dilation;
}

#endif
