// reduce_window and select_and_scatter with the usual bodies, in any layout.
//
// List the dimensions in any order for reduce_window, and in the operand's order for
// select_and_scatter, where it decides ties. Neighbours without a window need not be merged first.
#ifndef TINYHLO_RUNTIME_POOLING_H
#define TINYHLO_RUNTIME_POOLING_H

#include "runtime/contraction.h"
#include "runtime/env.h"

enum { TH_RT_POOLING_MAX_RANK = 8 };

typedef struct th_rt_reduce_window_descriptor {
  int64_t type;    // TH_RT_NUMBER_...
  int64_t combine; // TH_RT_COMBINE_...
  int64_t rank;
  th_rt_window_dimension dimensions[TH_RT_POOLING_MAX_RANK];
} th_rt_reduce_window_descriptor;

// Each window starts from the element at `init`, which padding and holes hold too. A cumulative
// reduction in either direction, written as a padded window as long as its dimension, takes linear
// time provided that combining `init` twice is the same as combining it once.
TH_RT_KERNEL void TH_RT_NAME(th_rt_reduce_window)(th_rt_env *env,
                                                  const th_rt_reduce_window_descriptor *descriptor,
                                                  void *result, const void *input,
                                                  const void *init);

// The comparison of `select(kept, next)`: where it is false, the next element is kept instead.
enum { TH_RT_SELECT_GE, TH_RT_SELECT_GT, TH_RT_SELECT_LE, TH_RT_SELECT_LT };

// In `dimensions`, the input is the operand and the result is the *source*, which has an element
// for each window. Both dilations are 1.
typedef struct th_rt_select_and_scatter_descriptor {
  int64_t type;    // TH_RT_NUMBER_...
  int64_t select;  // TH_RT_SELECT_...
  int64_t combine; // TH_RT_COMBINE_...
  int64_t rank;
  int64_t scattered_strides[TH_RT_POOLING_MAX_RANK]; // of the result, which has the operand's shape
  th_rt_window_dimension dimensions[TH_RT_POOLING_MAX_RANK];
} th_rt_select_and_scatter_descriptor;

// Fills the result with the element at `init`, then combines each element of the source with the
// place that its window selects. Padding is never selected.
TH_RT_KERNEL void TH_RT_NAME(th_rt_select_and_scatter)(
    th_rt_env *env, const th_rt_select_and_scatter_descriptor *descriptor, void *result,
    const void *operand, const void *source, const void *init);

#endif
