// The geometry of views. Nothing here reads or writes IR.
#include "dialects/tinyhlo/view.h"

#include <assert.h>

th_view th_view_window(th_arena *arena, th_view view, th_ints shape, th_ints strides,
                       int64_t offset) {
  assert(strides.count == shape.count);
  int64_t *lists = th_arena_reserve(arena, 2 * sizeof *lists * shape.count);
  for (int i = 0; i < shape.count; i++) {
    lists[i] = shape.at[i];
    lists[shape.count + i] = shape.at[i] > 1 ? strides.at[i] : 0;
  }
  return (th_view){view.base,           view.element,         {lists, shape.count},
                   lists + shape.count, view.offset + offset, th_ints_product(shape)};
}

th_view th_view_dense(th_arena *arena, th_value *base, th_type *element, th_ints shape) {
  int64_t strides[TH_MAX_RANK], stride = 1;
  for (int i = shape.count - 1; i >= 0; stride *= th_max(shape.at[i--], 1))
    strides[i] = stride;
  return th_view_window(arena, (th_view){base, .element = element}, shape,
                        (th_ints){strides, shape.count}, 0);
}

th_view th_view_splat(th_arena *arena, th_view view, th_ints shape) {
  static const int64_t zeros[TH_MAX_RANK];
  return th_view_window(arena, view, shape, (th_ints){zeros, shape.count}, 0);
}

th_view th_view_transpose(th_arena *arena, th_view view, th_ints order) {
  th_dims shape = th_dims_pick(view.shape, order);
  th_dims strides = th_dims_pick(th_view_strides(view), order);
  return th_view_window(arena, view, th_dims_ints(&shape), th_dims_ints(&strides), 0);
}

// From the last dimension to the first, each new dimension takes its share of a run of old ones
// that is evenly spaced.
bool th_view_reshape(th_arena *arena, th_view view, th_ints shape, th_view *reshaped) {
  assert(th_ints_product(shape) == view.count);
  th_dims strides = th_dims_filled(shape.count, 0);
  int64_t run_size = 1, run_stride = 0;
  int old = view.shape.count - 1;
  for (int i = shape.count - 1; i >= 0 && view.count > 0; i--) {
    for (; run_size % shape.at[i] != 0; old--) {
      if (run_size == 1)
        run_stride = view.strides[old];
      else if (view.shape.at[old] > 1 && view.strides[old] != run_stride * run_size)
        return false;
      run_size *= view.shape.at[old];
    }
    strides.at[i] = run_stride;
    run_stride *= shape.at[i];
    run_size /= shape.at[i];
  }
  *reshaped = th_view_window(arena, view, shape, th_dims_ints(&strides), 0);
  return true;
}

bool th_view_is_row_major(th_view view) {
  int64_t stride = 1;
  for (int i = view.shape.count - 1; i >= 0 && view.count > 0; stride *= view.shape.at[i--])
    if (view.shape.at[i] > 1 && view.strides[i] != stride)
      return false;
  return true;
}

bool th_view_is_splat(th_view view) {
  return view.count > 0 && th_ints_all(th_view_strides(view), 0);
}

int64_t th_view_position(th_view view, int64_t number) {
  int64_t position = 0;
  for (int i = view.shape.count - 1; i >= 0 && number; number /= view.shape.at[i--])
    position += number % view.shape.at[i] * view.strides[i];
  return position;
}

th_reach th_view_reach(th_view view) {
  th_reach reach = {0, 0};
  for (int i = 0; i < view.shape.count; i++)
    *(view.strides[i] < 0 ? &reach.lowest : &reach.highest) +=
        view.strides[i] * (view.shape.at[i] - 1);
  return reach;
}

void th_walk_add(th_walk *walk, th_walk_axis axis) {
  if (axis.size == 1)
    return;
  bool merges = walk->count > 0;
  for (int i = 0; merges && i < TH_COUNT(axis.strides); i++)
    merges = walk->at[walk->count - 1].strides[i] == axis.strides[i] * axis.size;
  if (merges)
    axis.size *= walk->at[--walk->count].size;
  walk->at[walk->count++] = axis;
}
