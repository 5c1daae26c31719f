// Gathers blocks of a view. Both indices are cut into runs along their innermost axis. A pair of
// runs is a rectangle with two strides, of which each row is clipped to the bounds and copied.
#include "runtime/view.h"

// Makes the coordinates of a bound `factor` times finer.
static void view_refine_bound(th_rt_view *view, int64_t bound, int64_t factor) {
  th_rt_space *spaces[] = {&view->batch, &view->free, &view->depth};
  for (int s = 0; s < 3; s++)
    for (int64_t i = 0; i < spaces[s]->rank; i++)
      if (spaces[s]->axes[i].bound == bound)
        spaces[s]->axes[i].step *= factor;
  view->bounds[bound].limit *= factor;
  view->origin.coordinates[bound] *= factor;
}

// A bounded axis can absorb an unbounded one too: a row of pixels and their channels are one run.
static bool view_merge_axes(th_rt_view *view, th_rt_axis *outer, th_rt_axis inner) {
  if (inner.bound != TH_RT_UNBOUNDED || outer->stride != inner.size * inner.stride)
    return false;
  if (outer->bound != TH_RT_UNBOUNDED) {
    if (outer->step != 1 || view->bounds[outer->bound].dilation != 1)
      return false;
    view_refine_bound(view, outer->bound, inner.size);
    outer->step = 1;
  }
  outer->size *= inner.size;
  outer->stride = inner.stride;
  return true;
}

static void view_simplify_space(th_rt_view *view, th_rt_space *space) {
  int64_t kept = 0;
  for (int64_t i = 0; i < space->rank; i++) {
    th_rt_axis axis = space->axes[i];
    if (axis.size != 1 && !(kept && view_merge_axes(view, &space->axes[kept - 1], axis)))
      space->axes[kept++] = axis;
  }
  space->rank = kept;
  if (!kept)
    th_rt_space_append(space, 1, 1);
}

TH_RT_KERNEL void th_rt_view_simplify(th_rt_view *view) {
  view_simplify_space(view, &view->free);
  view_simplify_space(view, &view->depth);
}

TH_RT_KERNEL void th_rt_point_move(th_rt_point *point, const th_rt_space *space, int64_t index) {
  for (int64_t i = space->rank - 1; index; i--) {
    const th_rt_axis *axis = &space->axes[i];
    int64_t along = index < axis->size ? index : index % axis->size;
    index = index < axis->size ? 0 : index / axis->size;
    point->offset += along * axis->stride;
    if (axis->bound != TH_RT_UNBOUNDED)
      point->coordinates[axis->bound] += along * axis->step;
  }
}

// Whether a coordinate holds an element; if so, adds the bound's share to `offset`.
TH_RT_INLINE bool view_locate(const th_rt_bound *bound, int64_t coordinate, int64_t *offset) {
  if (coordinate < 0 || coordinate >= bound->limit)
    return false;
  if (bound->dilation == 1)
    return true;
  *offset += coordinate / bound->dilation * bound->stride;
  return coordinate % bound->dilation == 0;
}

// Most runs are too short to repay a call of memcpy. The last piece may overlap the one before it.
TH_RT_INLINE void view_copy_bytes(char *to, const char *from, int64_t size) {
  if (size >= 32) {
    for (int64_t at = 0; at < size - 32; at += 32)
      memcpy(to + at, from + at, 32);
    memcpy(to + size - 32, from + size - 32, 32);
  } else if (size >= 16) {
    memcpy(to, from, 16);
    memcpy(to + size - 16, from + size - 16, 16);
  } else {
    memcpy(to, from, 4);
    memcpy(to + size / 8 * 4, from + size / 8 * 4, 4);
    memcpy(to + size - 4, from + size - 4, 4);
  }
}

TH_RT_INLINE void view_clear(int64_t bytes, char *to, int64_t count) {
  if (count == 1)
    memset(to, 0, bytes);
  else
    memset(to, 0, count * bytes);
}

TH_RT_INLINE void view_copy_run(int64_t bytes, char *to, const char *from, int64_t stride,
                                int64_t count) {
  if (stride == 1) {
    view_copy_bytes(to, from, count * bytes);
    return;
  }
  TH_RT_UNROLL(4)
  for (int64_t i = 0; i < count; i++)
    memcpy(to + i * bytes, from + i * stride * bytes, bytes);
}

// The steps along an axis that it takes to cover `distance`.
TH_RT_INLINE int64_t view_steps(const th_rt_axis *axis, int64_t distance) {
  return axis->step == 1 ? distance : th_rt_divide_up(distance, axis->step);
}

// Copies a run along a bounded axis.
TH_RT_INLINE void view_clip_run(int64_t bytes, const th_rt_view *view, const th_rt_axis *axis,
                                int64_t offset, int64_t coordinate, int64_t count, char *to) {
  const th_rt_bound *bound = &view->bounds[axis->bound];
  if (bound->dilation != 1) {
    memset(to, 0, count * bytes);
    for (int64_t i = 0; i < count; i++) {
      int64_t at = offset;
      if (view_locate(bound, coordinate + i * axis->step, &at))
        memcpy(to + i * bytes, view->data + at * bytes, bytes);
    }
    return;
  }
  int64_t begin = 0, end = count;
  if (coordinate < 0) {
    begin = th_rt_min(count, view_steps(axis, -coordinate));
    view_clear(bytes, to, begin);
  }
  if (coordinate + (count - 1) * axis->step >= bound->limit) {
    end = th_rt_max(begin, view_steps(axis, bound->limit - coordinate));
    view_clear(bytes, to + end * bytes, count - end);
  }
  if (begin < end)
    view_copy_run(bytes, to + begin * bytes, view->data + (offset + begin * axis->stride) * bytes,
                  axis->stride, end - begin);
}

// The sizes of `rows` and `columns` are those of the rectangle.
TH_RT_INLINE void view_copy_rectangle(int64_t bytes, const th_rt_view *view, th_rt_point corner,
                                      th_rt_axis rows, th_rt_axis columns, char *to,
                                      int64_t pitch) {
  bool inside = true;
  for (int64_t i = 0; i < view->bound_count; i++)
    if (i != rows.bound && i != columns.bound)
      inside &= view_locate(&view->bounds[i], corner.coordinates[i], &corner.offset);
  if (inside && rows.bound == TH_RT_UNBOUNDED && columns.bound == TH_RT_UNBOUNDED) {
    const char *from = view->data + corner.offset * bytes;
    for (int64_t row = 0; row < rows.size; row++)
      view_copy_run(bytes, to + row * pitch, from + row * rows.stride * bytes, columns.stride,
                    columns.size);
    return;
  }
  bool rows_bounded = rows.bound != TH_RT_UNBOUNDED && rows.bound != columns.bound;
  for (int64_t row = 0; row < rows.size; row++, to += pitch) {
    int64_t offset = corner.offset + row * rows.stride, moved = row * rows.step;
    if (!inside || (rows_bounded && !view_locate(&view->bounds[rows.bound],
                                                 corner.coordinates[rows.bound] + moved, &offset)))
      memset(to, 0, columns.size * bytes);
    else if (columns.bound == TH_RT_UNBOUNDED)
      view_copy_run(bytes, to, view->data + offset * bytes, columns.stride, columns.size);
    else
      view_clip_run(bytes, view, &columns, offset,
                    corner.coordinates[columns.bound] + (rows.bound == columns.bound ? moved : 0),
                    columns.size, to);
  }
}

// The innermost axis of a space, cut to the run that starts `done` indices into a span.
static th_rt_axis view_next_run(const th_rt_space *space, th_rt_span span, int64_t done) {
  th_rt_axis run = space->axes[space->rank - 1];
  run.size = th_rt_min(span.count - done, run.size - (done ? 0 : span.first % run.size));
  return run;
}

static void view_copy_block(const th_rt_view *view, const th_rt_point *origin,
                            const th_rt_space *outer, th_rt_span rows, const th_rt_space *inner,
                            th_rt_span columns, char *buffer) {
  int64_t bytes = view->element_bytes, pitch = columns.count * bytes;
  for (int64_t row = 0; row < rows.count;) {
    th_rt_axis row_run = view_next_run(outer, rows, row);
    th_rt_point row_start = *origin;
    th_rt_point_move(&row_start, outer, rows.first + row);
    for (int64_t column = 0; column < columns.count;) {
      th_rt_axis column_run = view_next_run(inner, columns, column);
      th_rt_point corner = row_start;
      th_rt_point_move(&corner, inner, columns.first + column);
      char *to = buffer + row * pitch + column * bytes;
      if (bytes == 4)
        view_copy_rectangle(4, view, corner, row_run, column_run, to, pitch);
      else
        view_copy_rectangle(8, view, corner, row_run, column_run, to, pitch);
      column += column_run.size;
    }
    row += row_run.size;
  }
}

// Roughly the cycles that an element costs when runs go along this space.
static double view_run_cost(const th_rt_view *view, const th_rt_space *space, th_rt_span span) {
  const th_rt_axis *axis = &space->axes[space->rank - 1];
  bool dilated = axis->bound != TH_RT_UNBOUNDED && view->bounds[axis->bound].dilation != 1;
  double copy = dilated ? 6 : axis->stride == 1 ? 0.2 : th_rt_magnitude(axis->stride) < 8 ? 1 : 2;
  return copy + 16.0 / (double)th_rt_min(axis->size, span.count);
}

TH_RT_KERNEL th_rt_placement th_rt_view_gather(const th_rt_view *view, const th_rt_point *origin,
                                               th_rt_span free, th_rt_span depth, char *buffer) {
  if (view_run_cost(view, &view->depth, depth) <= view_run_cost(view, &view->free, free)) {
    view_copy_block(view, origin, &view->free, free, &view->depth, depth, buffer);
    return (th_rt_placement){0, depth.count, 1};
  }
  view_copy_block(view, origin, &view->depth, depth, &view->free, free, buffer);
  return (th_rt_placement){0, 1, free.count};
}
