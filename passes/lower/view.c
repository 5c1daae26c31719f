// Making views and asking about them. Nothing here writes code.
#include "lower/lowering.h"

th_ints th_view_shape(const th_view *view) { return th_type_shape(view->type); }
th_type *th_view_element(const th_view *view) { return th_type_element(view->type); }
int64_t th_view_count(const th_view *view) { return th_max(th_type_count(view->type), 0); }

th_ints th_view_strides(const th_view *view) {
  return (th_ints){view->strides, th_view_shape(view).count};
}

th_view *th_view_restride(th_lowering *lowering, const th_view *base, th_type *type,
                          th_ints strides, int64_t offset) {
  int64_t *kept = TH_NEW_ARRAY(lowering->arena, int64_t, strides.count);
  for (int i = 0; i < strides.count; i++)
    kept[i] = th_type_dim(type, i) > 1 ? strides.at[i] : 0;
  th_view *view = th_arena_copy(lowering->arena, base, sizeof *base);
  view->type = type;
  view->strides = kept;
  view->offset += offset;
  return view;
}

th_view *th_view_window(th_lowering *lowering, const th_view *base, th_ints shape, th_ints strides,
                        int64_t offset) {
  return th_view_restride(lowering, base, th_type_with_shape(base->type, shape), strides, offset);
}

th_view *th_view_transpose(th_lowering *lowering, const th_view *view, th_ints order) {
  th_dims shape = th_dims_pick(th_view_shape(view), order);
  th_dims strides = th_dims_pick(th_view_strides(view), order);
  return th_view_window(lowering, view, th_dims_ints(&shape), th_dims_ints(&strides), 0);
}

static th_view *row_major(th_lowering *lowering, th_view base, th_type *type) {
  th_dims strides = th_dims_strides(th_type_shape(type));
  return th_view_restride(lowering, &base, type, th_dims_ints(&strides), 0);
}

static th_view *uniform(th_lowering *lowering, th_view base, th_type *type) {
  th_dims strides = th_dims_filled(th_type_shape(type).count, 0);
  return th_view_restride(lowering, &base, type, th_dims_ints(&strides), 0);
}

th_view *th_view_of_storage(th_lowering *lowering, th_storage *storage, th_type *type) {
  return row_major(lowering, (th_view){.kind = TH_IN_STORAGE, .storage = storage}, type);
}

th_view *th_view_of_scalars(th_lowering *lowering, const th_scalar *scalars, th_type *type) {
  return row_major(lowering, (th_view){.kind = TH_IN_SCALARS, .scalars = scalars}, type);
}

th_view *th_view_of_constant(th_lowering *lowering, th_attr *dense) {
  th_view base = {.kind = TH_IN_CONSTANT, .constant = dense};
  return (th_attr_is_splat(dense) ? uniform : row_major)(lowering, base, th_attr_type(dense));
}

th_view *th_view_splat(th_lowering *lowering, const th_view *view, th_type *type) {
  return uniform(lowering, *view, type);
}

th_view *th_view_of_splat(th_lowering *lowering, th_scalar scalar, th_type *type) {
  th_scalar *kept = th_arena_copy(lowering->arena, &scalar, sizeof scalar);
  return uniform(lowering, (th_view){.kind = TH_IN_SCALARS, .scalars = kept}, type);
}

// From the last dimension to the first, each new dimension takes its share of a run of old ones
// that is evenly spaced.
th_view *th_view_reshape(th_lowering *lowering, const th_view *view, th_type *type) {
  th_ints old_shape = th_view_shape(view), shape = th_type_shape(type);
  th_dims strides = th_dims_filled(shape.count, 0);
  int64_t run_size = 1, run_stride = 0;
  int old = old_shape.count - 1;
  for (int i = shape.count - 1; i >= 0 && th_view_count(view) > 0; i--) {
    for (; run_size % shape.at[i] != 0; old--) {
      if (run_size == 1)
        run_stride = view->strides[old];
      else if (old_shape.at[old] > 1 && view->strides[old] != run_stride * run_size)
        return NULL;
      run_size *= old_shape.at[old];
    }
    strides.at[i] = run_stride;
    run_stride *= shape.at[i];
    run_size /= shape.at[i];
  }
  return th_view_restride(lowering, view, type, th_dims_ints(&strides), 0);
}

bool th_view_is_row_major(const th_view *view) {
  th_ints shape = th_view_shape(view);
  int64_t stride = 1;
  for (int i = shape.count - 1; i >= 0 && th_view_count(view) > 0; stride *= shape.at[i--])
    if (shape.at[i] > 1 && view->strides[i] != stride)
      return false;
  return true;
}

bool th_view_is_whole(const th_view *view) {
  return view->kind == TH_IN_STORAGE && !view->offset && !view->moving_offset &&
         th_view_is_row_major(view) &&
         view->storage->size == th_view_count(view) * th_type_size(th_view_element(view));
}

int64_t th_view_position(const th_view *view, int64_t number) {
  th_ints shape = th_view_shape(view);
  int64_t position = 0;
  for (int i = shape.count - 1; i >= 0 && number; number /= shape.at[i--])
    position += number % shape.at[i] * view->strides[i];
  return position;
}

void th_view_reach(const th_view *view, int64_t *lowest, int64_t *highest) {
  th_ints shape = th_view_shape(view);
  *lowest = *highest = 0;
  for (int i = 0; i < shape.count; i++)
    *(view->strides[i] < 0 ? lowest : highest) += view->strides[i] * (shape.at[i] - 1);
}

// ---- Tuples

typedef TH_VECTOR(th_view *) view_list;

static void add_leaves(th_arena *arena, view_list *leaves, th_views views) {
  for (int i = 0; i < views.count; i++) {
    th_view *view = views.at[i];
    if (view->kind == TH_IN_TUPLE)
      add_leaves(arena, leaves,
                 (th_views){view->elements, th_type_tuple_elements(view->type).count});
    else
      TH_PUSH(arena, leaves, view);
  }
}

th_views th_views_flatten(th_lowering *lowering, th_views views) {
  view_list leaves = {0};
  add_leaves(lowering->arena, &leaves, views);
  return (th_views){leaves.at, leaves.count};
}

th_view *th_view_unflatten(th_lowering *lowering, th_type *type, th_views *leaves) {
  if (th_type_kind(type) != TH_TYPE_TUPLE) {
    leaves->count--;
    return *leaves->at++;
  }
  th_types types = th_type_tuple_elements(type);
  th_view *tuple = TH_NEW(lowering->arena, th_view);
  *tuple = (th_view){type, TH_IN_TUPLE,
                     .elements = TH_NEW_ARRAY(lowering->arena, th_view *, types.count)};
  for (int i = 0; i < types.count; i++)
    tuple->elements[i] = th_view_unflatten(lowering, types.at[i], leaves);
  return tuple;
}
