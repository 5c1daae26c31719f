// The strided copy behind transpose, reverse, broadcast, pad, concatenate and slices.
#ifndef TINYHLO_RUNTIME_COPY_H
#define TINYHLO_RUNTIME_COPY_H

#include "runtime/env.h"

// Strides count elements and may be negative; `in_stride` may be 0.
typedef struct th_rt_copy_dimension {
  int64_t size, out_stride, in_stride;
} th_rt_copy_dimension;

typedef struct th_rt_copy_descriptor {
  int64_t element_bytes; // 1, 2, 4, 8 or 16
  int64_t rank;
  th_rt_copy_dimension dimensions[TH_RT_MAX_RANK]; // in any order; only `rank` are read
} th_rt_copy_descriptor;

// The offsets, in elements, locate the element whose indices are all 0. No element may be both read
// and written, or written twice. The kernel sorts and merges dimensions by itself.
TH_RT_KERNEL void TH_RT_NAME(th_rt_copy)(th_rt_env *env, const th_rt_copy_descriptor *descriptor,
                                         void *out, int64_t out_offset, const void *in,
                                         int64_t in_offset);

// Moves a donated argument into its result's buffer, unless the caller passed one buffer for both.
TH_RT_KERNEL void TH_RT_NAME(th_rt_adopt)(void *result, const void *argument, int64_t bytes);

#endif
