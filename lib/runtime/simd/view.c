// Gathers blocks of a view. Both indices are cut into runs along one of their axes. A pair of runs
// is a rectangle with two strides, which is clipped to the bounds and copied row by row.
#include "runtime/simd/view.h"

#include "runtime/simd/numbers.h"
#include "runtime/simd/short_copy.h"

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

TH_RT_KERNEL void TH_RT_NAME(th_rt_view_simplify)(th_rt_view *view) {
  view_simplify_space(view, &view->free);
  view_simplify_space(view, &view->depth);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_point_move)(th_rt_point *point, const th_rt_space *space,
                                               int64_t index) {
  for (int64_t i = space->rank - 1; index; i--) {
    const th_rt_axis *axis = &space->axes[i];
    int64_t along = index < axis->size ? index : index % axis->size;
    index = index < axis->size ? 0 : index / axis->size;
    point->offset += along * axis->stride;
    if (axis->bound != TH_RT_UNBOUNDED)
      point->coordinates[axis->bound] += along * axis->step;
  }
}

// ---- Gathering

// Rows of a buffer, `pitch` bytes apart.
typedef struct {
  char *to;
  int64_t pitch, count;
} view_rows;

TH_RT_INLINE void view_clear(int64_t bytes, view_rows rows, int64_t first, int64_t end) {
  if (end - first > 4)
    for (int64_t row = 0; row < rows.count; row++)
      memset(rows.to + row * rows.pitch + first * bytes, 0, (end - first) * bytes);
  else
    for (int64_t column = first; column < end; column++)
      for (int64_t row = 0; row < rows.count; row++)
        memset(rows.to + row * rows.pitch + column * bytes, 0, bytes);
}

// Fills the `columns` of each row from the elements at `place`.
TH_RT_INLINE void view_copy_rows(int64_t bytes, view_rows rows, th_rt_span columns,
                                 const char *data, th_rt_placement place) {
  const int64_t lanes = TH_RT_LANES(f32), count = columns.count, stride = place.column_stride;
  if (TH_RT_VECTOR_BYTES == 64 && stride == 1 &&
      count * bytes <= TH_RT_VECTOR_BYTES) { // one masked move
    for (int64_t row = 0; row < rows.count; row++)
      th_rt_store_part_u8(
          rows.to + row * rows.pitch + columns.first * bytes,
          th_rt_load_part_u8(data + th_rt_place(place, row, columns.first) * bytes, count * bytes),
          count * bytes);
    return;
  }
  for (int64_t row = 0; row < rows.count; row++) {
    const char *from = data + th_rt_place(place, row, columns.first) * bytes;
    char *to = rows.to + row * rows.pitch + columns.first * bytes;
    if (stride == 1) {
      th_rt_copy_short(to, from, count * bytes);
    } else if (stride == 2 && bytes == 4 && count >= lanes) {
      for (int64_t i = 0; i < count; i += lanes) {
        int64_t at = th_rt_min(i, count - lanes) * bytes;
        th_rt_numbers_store(TH_RT_NUMBER_F32, to + at,
                            th_rt_load_alternate(TH_RT_NUMBER_F32, from + 2 * at));
      }
    } else {
      TH_RT_UNROLL(4)
      for (int64_t i = 0; i < count; i++)
        memcpy(to + i * bytes, from + i * stride * bytes, bytes);
    }
  }
}

// How many steps along a run from `coordinate` it takes to reach `goal`, or the run's end.
TH_RT_INLINE int64_t view_steps(th_rt_axis run, int64_t coordinate, int64_t goal) {
  if (goal <= coordinate)
    return 0;
  if (goal > coordinate + (run.size - 1) * run.step)
    return run.size;
  return run.step == 1 ? goal - coordinate : th_rt_divide_up(goal - coordinate, run.step);
}

// The part of a run that lies on elements, once it is `moved` along its bound.
TH_RT_INLINE th_rt_span view_clip(const th_rt_view *view, const th_rt_point *corner, th_rt_axis run,
                                  int64_t moved) {
  if (run.bound == TH_RT_UNBOUNDED)
    return (th_rt_span){0, run.size};
  int64_t coordinate = corner->coordinates[run.bound] + moved;
  int64_t first = view_steps(run, coordinate, 0);
  return (th_rt_span){first, view_steps(run, coordinate, view->bounds[run.bound].limit) - first};
}

// The sizes of `down` and `across` are those of the rectangle. Rows that are clipped alike go
// together.
TH_RT_INLINE void view_copy_rectangle(int64_t bytes, const th_rt_view *view,
                                      const th_rt_point *corner, th_rt_axis down, th_rt_axis across,
                                      char *to, int64_t pitch) {
  bool slants = down.bound != TH_RT_UNBOUNDED && down.bound == across.bound;
  th_rt_span inside = slants ? (th_rt_span){0, down.size} : view_clip(view, corner, down, 0);
  for (int64_t i = 0; i < view->bound_count; i++)
    if (i != down.bound && i != across.bound &&
        (corner->coordinates[i] < 0 || corner->coordinates[i] >= view->bounds[i].limit))
      inside = (th_rt_span){0, 0};
  for (int64_t row = 0, end; row < down.size; row = end) {
    th_rt_span columns = {0, 0};
    end = row < inside.first ? inside.first : down.size;
    if (row >= inside.first && row < inside.first + inside.count) {
      columns = view_clip(view, corner, across, slants ? row * down.step : 0);
      end = slants ? row + 1 : inside.first + inside.count;
    }
    if (slants && columns.count == across.size)
      end = view_steps(down, corner->coordinates[down.bound] + (across.size - 1) * across.step,
                       view->bounds[down.bound].limit);
    view_rows rows = {to + row * pitch, pitch, end - row};
    view_clear(bytes, rows, 0, columns.first);
    view_clear(bytes, rows, columns.first + columns.count, across.size);
    if (columns.count)
      view_copy_rows(
          bytes, rows, columns, view->data,
          (th_rt_placement){corner->offset + row * down.stride, down.stride, across.stride});
  }
}

// Copies the rows that lie along `down` from `start`, a run of the inner space at a time.
static void view_copy_band(const th_rt_view *view, const th_rt_point *start, th_rt_axis down,
                           const th_rt_space *inner, th_rt_span columns, char *to, int64_t pitch) {
  th_rt_axis across = inner->axes[inner->rank - 1];
  int64_t whole = across.size, left = whole - columns.first % whole;
  for (int64_t column = 0; column < columns.count; column += across.size, left = whole) {
    across.size = th_rt_min(left, columns.count - column);
    th_rt_point corner = *start;
    TH_RT_NAME(th_rt_point_move)(&corner, inner, columns.first + column);
    if (view->element_bytes == 4)
      view_copy_rectangle(4, view, &corner, down, across, to + column * 4, pitch);
    else
      view_copy_rectangle(8, view, &corner, down, across, to + column * 8, pitch);
  }
}

// A band takes every `period`th row, so as to go along the axis that gives the longest: the
// channels, say, instead of the three taps within them.
static void view_copy_block(const th_rt_view *view, const th_rt_point *origin,
                            const th_rt_space *outer, th_rt_span rows, const th_rt_space *inner,
                            th_rt_span columns, char *buffer, int64_t pitch) {
  th_rt_axis down = outer->axes[outer->rank - 1];
  int64_t period = 1;
  for (int64_t i = outer->rank - 2, within = 1; i >= 0; i--) {
    within *= outer->axes[i + 1].size;
    if (th_rt_min(outer->axes[i].size, rows.count / within) > down.size) {
      down = outer->axes[i];
      period = within;
    }
  }
  int64_t whole = period * down.size, left = whole - rows.first % whole;
  for (int64_t row = 0; row < rows.count; row += left, left = whole) {
    int64_t end = th_rt_min(row + left, rows.count);
    for (int64_t first = row; first < th_rt_min(row + period, end); first++) {
      th_rt_point start = *origin;
      TH_RT_NAME(th_rt_point_move)(&start, outer, rows.first + first);
      down.size = th_rt_divide_up(end - first, period);
      view_copy_band(view, &start, down, inner, columns, buffer + first * pitch, period * pitch);
    }
  }
}

// Goes element by element, since only weights that are not finite leave holes to be gathered.
static void view_copy_dilated(const th_rt_view *view, const th_rt_point *origin, th_rt_span free,
                              th_rt_span depth, char *buffer, th_rt_placement place) {
  const int64_t bytes = view->element_bytes;
  for (int64_t i = 0; i < free.count * depth.count; i++) {
    th_rt_point point = *origin;
    TH_RT_NAME(th_rt_point_move)(&point, &view->free, free.first + i / depth.count);
    TH_RT_NAME(th_rt_point_move)(&point, &view->depth, depth.first + i % depth.count);
    bool inside = true;
    for (int64_t b = 0; inside && b < view->bound_count; b++) {
      th_rt_bound bound = view->bounds[b];
      int64_t coordinate = point.coordinates[b];
      inside = coordinate >= 0 && coordinate < bound.limit && coordinate % bound.dilation == 0;
      point.offset += coordinate / bound.dilation * bound.stride;
    }
    memcpy(buffer + th_rt_place(place, i / depth.count, i % depth.count) * bytes,
           inside ? view->data + point.offset * bytes : (const char *)&(int64_t){0}, bytes);
  }
}

// Roughly the cycles that an element costs when runs go along this space.
static double view_run_cost(const th_rt_space *space, th_rt_span span) {
  const th_rt_axis *axis = &space->axes[space->rank - 1];
  double copy = axis->stride == 1 ? 0.2 : th_rt_magnitude(axis->stride) < 8 ? 1 : 2;
  return copy + 8.0 / (double)th_rt_min(axis->size, span.count);
}

TH_RT_KERNEL bool TH_RT_NAME(th_rt_view_runs_along_depth)(const th_rt_view *view, th_rt_span free,
                                                          th_rt_span depth) {
  return view_run_cost(&view->depth, depth) <= view_run_cost(&view->free, free);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_view_gather)(const th_rt_view *view, const th_rt_point *origin,
                                                th_rt_span free, th_rt_span depth, char *buffer,
                                                th_rt_placement place) {
  bool dilated = false;
  for (int64_t i = 0; i < view->bound_count; i++)
    dilated |= view->bounds[i].dilation != 1;
  if (dilated)
    view_copy_dilated(view, origin, free, depth, buffer, place);
  else if (place.column_stride == 1)
    view_copy_block(view, origin, &view->free, free, &view->depth, depth, buffer,
                    place.row_stride * view->element_bytes);
  else
    view_copy_block(view, origin, &view->depth, depth, &view->free, free, buffer,
                    place.column_stride * view->element_bytes);
}
