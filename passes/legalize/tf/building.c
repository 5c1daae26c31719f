// The pieces of HLO that many of TensorFlow's ops are made of.
#include "legalize/tf/rules.h"

#include "dialects/chlo/chlo.h"

#include <math.h>

// ---- Constants

th_value *th_tf_scalar(th_tf_op *tf, th_value *like, double number) {
  return like ? th_expand_scalar(tf->builder, element_of(like), number) : NULL;
}

th_value *th_tf_index(th_tf_op *tf, int64_t number) {
  return th_tf_int_constant(tf, NO_INTS, th_type_get_int(tf->context, 64), TH_INTS(number));
}

th_value *th_tf_size(th_tf_op *tf, th_value *value, int64_t axis) {
  if (!value)
    return NULL;
  if (shape_of(value).at[axis] != TH_DYNAMIC)
    return th_tf_index(tf, shape_of(value).at[axis]);
  th_value *size =
      TH_BUILD(tf->builder, .kind = TH_HLO_GET_DIMENSION_SIZE, .operands = TH_VALUES(value),
               .attrs = TH_NAMED_ATTRS(th_named("dimension", th_attr_get_i64(tf->context, axis))));
  return CONVERT(size, th_type_get_int(tf->context, 64));
}

th_value *th_tf_zeros(th_tf_op *tf, th_dims shape, th_type *element) {
  return th_tf_broadcast(tf, th_expand_scalar(tf->builder, element, 0), shape);
}

th_value *th_tf_int_constant(th_tf_op *tf, th_ints shape, th_type *element, th_ints values) {
  if (th_type_kind(element) != TH_TYPE_INTEGER)
    return DECLINE("the result holds %s, and must hold integers", th_type_str(element));
  return th_hlo_constant(tf->builder,
                         th_attr_get_dense_ints(th_type_get_tensor(shape, element), values));
}

th_value *th_tf_iota(th_tf_op *tf, th_dims shape, th_type *element, int64_t axis) {
  return th_hlo_iota(tf->builder, th_type_get_tensor(ints(&shape), element), axis);
}

// ---- Changing types and moving elements

th_value *th_tf_widen(th_tf_op *tf, th_value *value) {
  bool is_narrow = value && th_is_narrow_float(element_of(value));
  return is_narrow ? CONVERT(value, th_type_get_float(tf->context, TH_F32)) : value;
}

th_value *th_tf_conjugate(th_tf_op *tf, th_value *value) {
  return holds(value, TH_TYPE_COMPLEX) ? th_hlo_unary(tf->builder, TH_CHLO_CONJ, value) : value;
}

th_value *th_tf_reshape(th_tf_op *tf, th_value *value, th_dims shape) {
  if (!value || th_ints_equal(th_value_shape(value), ints(&shape)))
    return value;
  if (th_ints_product(ints(&shape)) != th_type_count(value->type))
    return DECLINE("shape %s cannot be reshaped to %s", th_tf_show(tf, shape_of(value)),
                   th_tf_show(tf, shape));
  return th_hlo_reshape(tf->builder, value, ints(&shape));
}

th_value *th_tf_transpose(th_tf_op *tf, th_value *value, th_dims permutation) {
  return th_ints_is_iota(ints(&permutation))
             ? value
             : th_hlo_transpose(tf->builder, value, ints(&permutation));
}

th_value *th_tf_reverse(th_tf_op *tf, th_value *value, th_ints axes) {
  return axes.count ? th_hlo_reverse(tf->builder, value, axes) : value;
}

th_value *th_tf_slice_along(th_tf_op *tf, th_value *value, int64_t axis, int64_t start,
                            int64_t limit) {
  th_dims starts = th_dims_filled(rank_of(value), 0), limits = shape_of(value);
  if (!value || (start == 0 && limit == limits.at[axis]))
    return value;
  starts.at[axis] = start;
  if (!th_type_is_static(value->type)) {
    th_tf_extents shape = th_tf_extents_of(tf, value);
    shape.known.at[axis] = limit - start;
    return th_tf_slice_at(tf, value, &(th_tf_extents){.known = starts}, &shape);
  }
  limits.at[axis] = limit;
  return th_hlo_slice(tf->builder, value, ints(&starts), ints(&limits), NO_INTS);
}

th_value *th_tf_pick(th_tf_op *tf, th_value *vector, int64_t position) {
  // Taking the piece itself shows a constant that was packed beside run-time values.
  th_op *pack = th_value_op(vector);
  bool is_packed =
      th_op_kind(pack) == TH_HLO_CONCATENATE && pack->operand_count == shape_of(vector).at[0];
  for (int i = 0; is_packed && i < pack->operand_count; i++)
    is_packed = th_type_count(pack->operands[i]->type) == 1;
  th_value *piece = is_packed ? pack->operands[position]
                              : th_tf_slice_along(tf, vector, 0, position, position + 1);
  return th_tf_reshape(tf, piece, (th_dims){0});
}

// ---- Reductions

th_value *th_tf_identity_of(th_tf_op *tf, int kind, th_value *like) {
  switch (kind) {
  case TH_HLO_MULTIPLY:
  case TH_HLO_AND: return NUMBER(like, 1);
  case TH_HLO_MINIMUM: return NUMBER(like, INFINITY);
  case TH_HLO_MAXIMUM:
    return NUMBER(like, like && th_type_is_int(element_of(like), 1) ? 0 : -INFINITY);
  default: return NUMBER(like, 0);
  }
}

th_value *th_tf_reduce(th_tf_op *tf, int kind, th_value *value, th_ints axes) {
  if (!axes.count)
    return value;
  return th_hlo_reduce(tf->builder, kind, value, th_tf_identity_of(tf, kind, value), axes);
}

th_value *th_tf_reduce_all(th_tf_op *tf, int kind, th_value *value) {
  th_dims axes = th_dims_iota(rank_of(value));
  return th_tf_reduce(tf, kind, value, ints(&axes));
}

th_value *th_tf_reduce_in_place(th_tf_op *tf, int kind, th_value *value, th_ints axes) {
  return th_tf_insert_axes(tf, th_tf_reduce(tf, kind, value, axes), axes);
}

// ---- Broadcasting

bool th_tf_broadcast_shapes(th_tf_op *tf, th_dims *shape, th_dims other) {
  th_dims longer = shape->count >= other.count ? *shape : other;
  th_dims shorter = shape->count >= other.count ? other : *shape;
  for (int i = 0; i < shorter.count; i++) {
    int64_t *size = &longer.at[longer.count - shorter.count + i];
    if (*size == 1)
      *size = shorter.at[i];
    else if (shorter.at[i] != 1 && shorter.at[i] != *size)
      return th_decline(tf->op, "shapes %s and %s do not broadcast", th_tf_show(tf, *shape),
                        th_tf_show(tf, other));
  }
  *shape = longer;
  return true;
}

th_value *th_tf_broadcast(th_tf_op *tf, th_value *value, th_dims shape) {
  th_dims from = shape_of(value), dimensions = {0};
  if (!value || th_ints_equal(ints(&from), ints(&shape)))
    return value;
  for (int i = 0, to = shape.count - from.count; i < from.count; i++, to++) {
    if (to < 0 || (from.at[i] != 1 && from.at[i] != shape.at[to]))
      return DECLINE("shape %s does not broadcast to %s", th_tf_show(tf, from),
                     th_tf_show(tf, shape));
    th_dims_add(&dimensions, to);
  }
  return th_hlo_broadcast_in_dim(tf->builder, value, ints(&shape), ints(&dimensions));
}

th_value *th_tf_spread(th_tf_op *tf, th_value *vector, th_value *like, int64_t axis) {
  th_dims shape = shape_of(like);
  if (!vector || !like)
    return NULL;
  int64_t length = shape_of(vector).at[0];
  bool is_known = length != TH_DYNAMIC && shape.at[axis] != TH_DYNAMIC;
  if (rank_of(vector) != 1 || (is_known && length != shape.at[axis]))
    return DECLINE("shape %s does not match dimension %" PRId64 " of %s",
                   th_tf_show(tf, shape_of(vector)), axis, th_tf_show(tf, shape));
  if (!is_known && !th_tf_require_extent(tf, vector, 0, th_tf_size(tf, like, axis)))
    return NULL;
  th_tf_extents extents = th_tf_extents_of(tf, like);
  return th_tf_broadcast_in(tf, vector, &extents, TH_INTS(axis));
}

// With dynamic shapes, broadcasting is left to CHLO.
static bool any_is_dynamic(th_value **values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i] && !th_type_is_static(values[i]->type))
      return true;
  return false;
}

static bool broadcast_together(th_tf_op *tf, th_value **values, int count) {
  th_dims shape = {0};
  for (int i = 0; i < count; i++)
    if (!values[i] || !th_tf_broadcast_shapes(tf, &shape, shape_of(values[i])))
      return false;
  for (int i = 0; i < count; i++)
    values[i] = th_tf_broadcast(tf, values[i], shape);
  return true;
}

th_value *th_tf_binary(th_tf_op *tf, int kind, th_value *lhs, th_value *rhs) {
  th_value *in[] = {lhs, rhs};
  if (any_is_dynamic(in, 2))
    return TH_BUILD(tf->builder, .kind = th_chlo_broadcasting_form(kind), .operands = {in, 2});
  return broadcast_together(tf, in, 2) ? th_hlo_binary(tf->builder, kind, in[0], in[1]) : NULL;
}

th_value *th_tf_compare(th_tf_op *tf, th_hlo_direction direction, th_value *lhs, th_value *rhs) {
  th_value *in[] = {lhs, rhs};
  if (!any_is_dynamic(in, 2))
    return broadcast_together(tf, in, 2) ? th_hlo_compare(tf->builder, direction, in[0], in[1])
                                         : NULL;
  th_attr *attr = th_hlo_enum_attr(tf->builder, TH_HLO_ENUM_DIRECTION, direction);
  th_op *compare =
      TH_HLO_BUILD_OP(tf->builder, .kind = TH_CHLO_BROADCAST_COMPARE, .operands = {in, 2},
                      .attrs = TH_NAMED_ATTRS(th_named("comparison_direction", attr)));
  return compare ? compare->results[0] : NULL;
}

th_value *th_tf_select(th_tf_op *tf, th_value *predicate, th_value *on_true, th_value *on_false) {
  th_value *in[] = {predicate, on_true, on_false};
  if (any_is_dynamic(in, 3))
    return TH_BUILD(tf->builder, .kind = TH_CHLO_BROADCAST_SELECT, .operands = {in, 3});
  return broadcast_together(tf, in, 3) ? th_hlo_select(tf->builder, in[0], in[1], in[2]) : NULL;
}
