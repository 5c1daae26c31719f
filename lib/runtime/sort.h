// Stable sorting along the middle dimension of dense tensors of shape [outer, length, inner].
//
// th_rt_sort finds the order, which is itself the result of an argsort, and th_rt_permute applies
// it to each operand. To sort on several keys, sort on the least significant first, then on each of
// the others with `refines` set.
#ifndef TINYHLO_RUNTIME_SORT_H
#define TINYHLO_RUNTIME_SORT_H

#include "runtime/env.h"

// Floats are those with a sign bit on top, in total order: -NaN < -inf < -0 < +0 < +inf < +NaN.
enum { TH_RT_KEY_SIGNED, TH_RT_KEY_UNSIGNED, TH_RT_KEY_FLOAT };

typedef struct th_rt_sort_descriptor {
  int64_t outer, length, inner; // `length` is below 2^31
  int64_t element_bytes;        // 1, 2, 4 or 8; th_rt_permute also takes 16, and reads no further
  int64_t key_kind;             // TH_RT_KEY_...
  int64_t descending;           // equal keys keep their order either way
  int64_t refines;              // start from the order given, instead of 0, 1, 2, ...
} th_rt_sort_descriptor;

enum { TH_RT_SORT_STACK_LENGTH = 4096, TH_RT_SORT_SLOTS = 16 };

// The size of `scratch`, which is aligned to 8 bytes. Short rows need none.
static inline int64_t th_rt_sort_scratch_bytes(const th_rt_sort_descriptor *descriptor) {
  if (descriptor->length <= TH_RT_SORT_STACK_LENGTH)
    return 0;
  return th_rt_min(descriptor->outer * descriptor->inner, TH_RT_SORT_SLOTS) * descriptor->length *
         16;
}

// order[o, j, i], an int32_t, becomes the position along `length` of the j-th key.
TH_RT_KERNEL void th_rt_sort(th_rt_env *env, const th_rt_sort_descriptor *descriptor, void *order,
                             const void *keys, void *scratch);

// out[o, j, i] = in[o, order[o, j, i], i]. `out` must not overlap `in`.
TH_RT_KERNEL void th_rt_permute(th_rt_env *env, const th_rt_sort_descriptor *descriptor, void *out,
                                const void *in, const void *order);

// The first `k` keys of each sorted row and their positions (int32_t), both of shape
// [outer, k, inner]. `descending` gives the largest, and `refines` must be 0.
TH_RT_KERNEL void th_rt_top_k(th_rt_env *env, const th_rt_sort_descriptor *descriptor, int64_t k,
                              void *values, void *positions, const void *keys, void *scratch);

#endif
