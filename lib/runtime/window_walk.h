// Cuts the positions of a sliding window into blocks in which every position has the same taps on
// real elements, so that the pooling and depthwise kernels never test a bound.
#ifndef TINYHLO_RUNTIME_WINDOW_WALK_H
#define TINYHLO_RUNTIME_WINDOW_WALK_H

#include "runtime/contraction.h"
#include "runtime/env.h"

#include <stdbool.h>

enum { TH_RT_WALK_MAX_RANK = 9 };

// Beside the input and the result, a walk follows two offsets that the kernel gives a meaning: a
// *companion*, which positions and taps both move (the weights, say), and a feature number.
typedef struct th_rt_walk_axis {
  th_rt_window_dimension window;
  int64_t companion_stride, companion_tap_stride, feature_step;
} th_rt_walk_axis;

typedef struct th_rt_tap {
  int64_t input, companion;
} th_rt_tap;

typedef struct th_rt_tap_axis {
  int64_t size;
  th_rt_tap stride;
} th_rt_tap_axis;

// Rows and columns of positions, with lanes meant to go along the columns. The places of the input
// and the companion are those of the first tap. The taps are `lines` runs of `line`, in row-major
// order of the walk's axes.
typedef struct th_rt_window_block {
  const void *context;
  int64_t rows, columns;
  th_rt_placement input, result, companion, feature;
  int64_t skipped_taps; // those on padding and holes
  int64_t lines, outer_rank;
  th_rt_tap_axis line, outer[TH_RT_WALK_MAX_RANK];
} th_rt_window_block;

typedef struct th_rt_walk {
  void (*kernel)(const th_rt_window_block *block);
  const void *context;
  bool scatters;    // the kernel writes through its taps, so windows that overlap share a thread
  int64_t tap_cost; // how many times the usual work a tap is, if more than once
  int64_t companion_offset;
  int64_t rank;
  th_rt_walk_axis axes[TH_RT_WALK_MAX_RANK];
} th_rt_walk;

// A dimension in which each position reads the one element at the same index.
static inline th_rt_window_dimension th_rt_no_window(int64_t size, int64_t input_stride,
                                                     int64_t result_stride) {
  return (th_rt_window_dimension){size, input_stride, size, result_stride, 1, 1, 0, 1, 1};
}

static inline bool th_rt_is_no_window(const th_rt_window_dimension *window) {
  return window->window_size == 1 && window->stride == 1 && window->padding_low == 0 &&
         window->base_dilation == 1 && window->result_size == window->input_size;
}

// Where a line of taps starts, from the first tap.
static inline th_rt_tap th_rt_line_start(const th_rt_window_block *block, int64_t line) {
  th_rt_tap start = {0, 0};
  for (int64_t i = block->outer_rank - 1; i > 0; line /= block->outer[i--].size) {
    start.input += line % block->outer[i].size * block->outer[i].stride.input;
    start.companion += line % block->outer[i].size * block->outer[i].stride.companion;
  }
  start.input += line * block->outer[0].stride.input;
  start.companion += line * block->outer[0].stride.companion;
  return start;
}

// Calls the kernel on blocks that cover each position once and do not depend on the thread count.
TH_RT_KERNEL void th_rt_walk_windows(th_rt_env *env, th_rt_walk *walk);

#endif
