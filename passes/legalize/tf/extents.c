// Shapes of which some sizes are only known at run time. Each builder makes the static op if it
// can, and else its dynamic twin.
#include "legalize/tf/rules.h"

static bool is_static(const th_tf_extents *shape) {
  return th_ints_find(ints(&shape->known), TH_DYNAMIC) < 0;
}

th_tf_extents th_tf_extents_of(th_tf_op *tf, th_value *value) {
  th_tf_extents shape = {.known = shape_of(value)};
  for (int i = 0; i < shape.known.count; i++)
    if (shape.known.at[i] == TH_DYNAMIC)
      shape.sizes[i] = th_tf_size(tf, value, i);
  return shape;
}

th_value *th_tf_extent(th_tf_op *tf, const th_tf_extents *shape, int64_t axis) {
  int64_t known = shape->known.at[axis];
  return known == TH_DYNAMIC ? shape->sizes[axis] : th_tf_index(tf, known);
}

void th_tf_set_extent(th_tf_op *tf, th_tf_extents *shape, int64_t axis, th_value *size) {
  size = CONVERT(size, th_type_get_int(tf->context, 64));
  th_attr *known = th_tf_evaluate(tf, size);
  shape->known.at[axis] =
      known && th_attr_int_at(known, 0) >= 0 ? th_attr_int_at(known, 0) : TH_DYNAMIC;
  shape->sizes[axis] = size;
}

void th_tf_add_extent(th_tf_extents *shape, const th_tf_extents *from, int64_t axis) {
  shape->sizes[shape->known.count] = from->sizes[axis];
  th_dims_add(&shape->known, from->known.at[axis]);
}

th_tf_extents th_tf_pick_extents(const th_tf_extents *shape, th_ints axes) {
  th_tf_extents picked = {0};
  for (int i = 0; i < axes.count; i++)
    if (axes.at[i] == TH_TF_NEW_AXIS)
      th_dims_add(&picked.known, 1);
    else
      th_tf_add_extent(&picked, shape, axes.at[i]);
  return picked;
}

th_value *th_tf_count(th_tf_op *tf, const th_tf_extents *shape) {
  if (is_static(shape))
    return th_tf_index(tf, th_ints_product(ints(&shape->known)));
  th_value *count = th_tf_extent(tf, shape, 0);
  for (int i = 1; i < shape->known.count; i++)
    count = MUL(count, th_tf_extent(tf, shape, i));
  return count;
}

th_value *th_tf_extent_list(th_tf_op *tf, const th_tf_extents *shape) {
  int rank = shape->known.count;
  if (is_static(shape))
    return th_tf_int_constant(tf, TH_INTS(rank), th_type_get_int(tf->context, 64),
                              ints(&shape->known));
  th_value *sizes[TH_MAX_RANK];
  for (int i = 0; i < rank; i++)
    sizes[i] = th_hlo_reshape(tf->builder, th_tf_extent(tf, shape, i), TH_INTS(1));
  return th_hlo_concatenate(tf->builder, (th_values){sizes, rank}, 0);
}

bool th_tf_require_extent(th_tf_op *tf, th_value *value, int64_t axis, th_value *needed) {
  th_value *size = th_tf_size(tf, value, axis);
  return th_tf_require(tf, IS(size, EQ, needed), "a dimension has size {0}, and needs {1}",
                       TH_VALUES(size, needed));
}

// ---- Builders

static th_value *build(th_tf_op *tf, int kind, th_values operands, const th_tf_extents *shape,
                       th_type *element, th_named_attr attr) {
  return TH_BUILD(tf->builder, .kind = kind, .operands = operands, .attrs = {&attr, 1},
                  .results = TH_TYPES(th_type_get_tensor(ints(&shape->known), element)));
}

th_value *th_tf_reshape_to(th_tf_op *tf, th_value *value, const th_tf_extents *shape) {
  if (!value || (is_static(shape) && th_type_is_static(value->type)))
    return th_tf_reshape(tf, value, shape->known);
  return build(tf, TH_HLO_DYNAMIC_RESHAPE, TH_VALUES(value, th_tf_extent_list(tf, shape)), shape,
               element_of(value), (th_named_attr){0});
}

th_value *th_tf_broadcast_in(th_tf_op *tf, th_value *value, const th_tf_extents *shape,
                             th_ints axes) {
  if (!value || (is_static(shape) && th_type_is_static(value->type)))
    return th_hlo_broadcast_in_dim(tf->builder, value, ints(&shape->known), axes);
  return build(tf, TH_HLO_DYNAMIC_BROADCAST_IN_DIM, TH_VALUES(value, th_tf_extent_list(tf, shape)),
               shape, element_of(value),
               th_named("broadcast_dimensions", th_hlo_ints_attr(tf->builder, axes)));
}

th_value *th_tf_fill(th_tf_op *tf, th_value *scalar, const th_tf_extents *shape) {
  return shape->known.count ? th_tf_broadcast_in(tf, scalar, shape, NO_INTS) : scalar;
}

th_value *th_tf_iota_over(th_tf_op *tf, const th_tf_extents *shape, th_type *element,
                          int64_t axis) {
  if (is_static(shape))
    return th_tf_iota(tf, shape->known, element, axis);
  return build(tf, TH_HLO_DYNAMIC_IOTA, TH_VALUES(th_tf_extent_list(tf, shape)), shape, element,
               th_named("iota_dimension", th_attr_get_i64(tf->context, axis)));
}

th_value *th_tf_slice_at(th_tf_op *tf, th_value *value, const th_tf_extents *starts,
                         const th_tf_extents *shape) {
  th_tf_extents ones = {.known = th_dims_filled(shape->known.count, 1)};
  th_value *first = th_tf_extent_list(tf, starts),
           *limits = ADD(first, th_tf_extent_list(tf, shape));
  return value ? build(tf, TH_HLO_REAL_DYNAMIC_SLICE,
                       TH_VALUES(value, first, limits, th_tf_extent_list(tf, &ones)), shape,
                       element_of(value), (th_named_attr){0})
               : NULL;
}

th_value *th_tf_drop_axes(th_tf_op *tf, th_value *value, th_ints axes) {
  th_dims kept = th_dims_others(rank_of(value), axes);
  th_tf_extents all = th_tf_extents_of(tf, value), shape = th_tf_pick_extents(&all, ints(&kept));
  return th_tf_reshape_to(tf, value, &shape);
}

th_value *th_tf_insert_axes(th_tf_op *tf, th_value *value, th_ints axes) {
  th_dims sources = {0};
  for (int i = 0, next = 0; i < rank_of(value) + axes.count; i++)
    th_dims_add(&sources, th_ints_find(axes, i) >= 0 ? TH_TF_NEW_AXIS : next++);
  th_tf_extents own = th_tf_extents_of(tf, value), shape = th_tf_pick_extents(&own, ints(&sources));
  return th_tf_reshape_to(tf, value, &shape);
}
