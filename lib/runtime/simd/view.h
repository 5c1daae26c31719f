// An operand of a contraction, seen as a batch of matrices whatever its layout.
//
// The batch, the free index (m or n) and the depth (k) each count through a space of several axes.
// A step along an axis moves the address, and may also move the coordinate of a *bound*: a padded
// or dilated dimension. An element whose coordinates fall on padding or on a hole is zero. So the
// windows of a convolution are a matrix too, with both a position and a tap moving the same bound.
#ifndef TINYHLO_RUNTIME_SIMD_VIEW_H
#define TINYHLO_RUNTIME_SIMD_VIEW_H

#include "runtime/contraction.h"

#include <stdbool.h>

enum { TH_RT_VIEW_MAX_AXES = 7, TH_RT_VIEW_MAX_BOUNDS = 5, TH_RT_UNBOUNDED = -1 };

typedef struct th_rt_axis {
  int64_t size, stride;
  int64_t bound, step; // TH_RT_UNBOUNDED, or the bound whose coordinate moves by `step` > 0
} th_rt_axis;

// Outermost axis first.
typedef struct th_rt_space {
  int64_t rank;
  th_rt_axis axes[TH_RT_VIEW_MAX_AXES];
} th_rt_space;

// The coordinates that hold elements are the multiples of `dilation` from 0 up to `limit`. The
// strides of the axes already account for an undilated bound, whose own `stride` is 0.
typedef struct th_rt_bound {
  int64_t limit, dilation, stride;
} th_rt_bound;

typedef struct th_rt_point {
  int64_t offset;
  int64_t coordinates[TH_RT_VIEW_MAX_BOUNDS];
} th_rt_point;

typedef struct th_rt_view {
  const char *data;
  int64_t element_bytes;
  th_rt_point origin;
  th_rt_space batch, free, depth;
  int64_t bound_count;
  th_rt_bound bounds[TH_RT_VIEW_MAX_BOUNDS];
} th_rt_view;

// The indices from `first` up to `first + count`.
typedef struct th_rt_span {
  int64_t first, count;
} th_rt_span;

// Starts a view with no axes.
static inline void th_rt_view_init(th_rt_view *view, int64_t type, const void *data) {
  view->data = data;
  view->element_bytes = th_rt_number_bytes(type);
  view->origin = (th_rt_point){0};
  view->batch.rank = view->free.rank = view->depth.rank = view->bound_count = 0;
}

static inline void th_rt_space_append(th_rt_space *space, int64_t size, int64_t stride) {
  space->axes[space->rank++] = (th_rt_axis){size, stride, TH_RT_UNBOUNDED, 0};
}

static inline int64_t th_rt_space_size(const th_rt_space *space) {
  int64_t size = 1;
  for (int64_t i = 0; i < space->rank; i++)
    size *= space->axes[i].size;
  return size;
}

// Whether a simplified view is a matrix with two strides, those of its only free and depth axes.
static inline bool th_rt_view_is_plain(const th_rt_view *view) {
  return view->bound_count == 0 && view->free.rank == 1 && view->depth.rank == 1;
}

// Leaves the free and depth spaces with as few axes as can be, but at least one.
TH_RT_KERNEL void TH_RT_NAME(th_rt_view_simplify)(th_rt_view *view);

// Moves `point` to element `index` of a space.
TH_RT_KERNEL void TH_RT_NAME(th_rt_point_move)(th_rt_point *point, const th_rt_space *space,
                                               int64_t index);

// Whether a block is gathered faster with its depth contiguous than with its free index so.
TH_RT_KERNEL bool TH_RT_NAME(th_rt_view_runs_along_depth)(const th_rt_view *view, th_rt_span free,
                                                          th_rt_span depth);

// Copies a block of the matrix at `origin` to the start of a buffer. `place` has the free index as
// its row, and a stride of 1.
TH_RT_KERNEL void TH_RT_NAME(th_rt_view_gather)(const th_rt_view *view, const th_rt_point *origin,
                                                th_rt_span free, th_rt_span depth, char *buffer,
                                                th_rt_placement place);

#endif
