// Constants, identities, and the ops that read or change a shape.
#include "legalize/tf/rules.h"

#include "tinyhlo/pattern.h"

#include <math.h>

// ---- Constants and identities

static bool constant(th_tf_op *tf) {
  th_attr *value = th_op_attr(tf->op, "value");
  if (!th_tf_check_result_count(tf, 1))
    return false;
  if (!th_value_is_used(tf->op->results[0])) { // such as the message of an assertion
    th_op_erase(tf->op);
    return true;
  }
  if (!th_type_width(tf->element))
    return th_decline(tf->op, "it holds %s, and only numbers are supported",
                      th_type_str(tf->element));
  if (!th_attr_is(value, TH_ATTR_DENSE))
    return th_decline(tf->op,
                      "its value is missing or was elided; export the graph with all its data");
  if (!th_types_compatible(th_attr_type(value), tf->op->results[0]->type))
    return th_decline(tf->op, "its value has type %s, unlike its result",
                      th_type_str(th_attr_type(value)));
  return th_replace(tf->op, th_hlo_constant(tf->builder, value));
}

static bool identity(th_tf_op *tf) {
  if (!th_tf_check_result_count(tf, tf->op->operand_count))
    return false;
  th_op_replace(tf->op, th_op_operands(tf->op));
  return true;
}

// For an op that passes on values of any type.
static bool never(th_tf_op *tf) {
  (void)tf;
  return false;
}

// The driver compares the operand's shape with the stated one.
static th_value *ensure_shape(th_tf_op *tf) { return tf->in[0]; }

// ---- Reading shapes

static th_value *vector_of(th_tf_op *tf, th_dims values) {
  return th_tf_int_constant(tf, TH_INTS(values.count), tf->element, ints(&values));
}

static th_value *shapes(th_tf_op *tf) {
  if (!th_tf_check_result_count(tf, tf->op->operand_count))
    return NULL;
  for (int i = 0; i < tf->op->operand_count; i++) {
    th_tf_extents shape = th_tf_extents_of(tf, tf->in[i]);
    tf->results[i] = th_type_is_static(tf->in[i]->type)
                         ? vector_of(tf, shape.known)
                         : CONVERT(th_tf_extent_list(tf, &shape), tf->element);
  }
  return tf->results[0];
}

static th_value *element_count(th_tf_op *tf) {
  th_tf_extents shape = th_tf_extents_of(tf, tf->in[0]);
  if (!th_type_is_static(tf->in[0]->type))
    return CONVERT(th_tf_count(tf, &shape), tf->element);
  return th_tf_int_constant(tf, NO_INTS, tf->element, TH_INTS(th_type_count(tf->in[0]->type)));
}

static th_value *dimension_count(th_tf_op *tf) {
  return th_tf_int_constant(tf, NO_INTS, tf->element, TH_INTS(rank_of(tf->in[0])));
}

static th_value *broadcast_args(th_tf_op *tf) {
  th_dims shape, other;
  if (!th_tf_sizes(tf, 0, &shape) || !th_tf_sizes(tf, 1, &other) ||
      !th_tf_broadcast_shapes(tf, &shape, other))
    return NULL;
  return vector_of(tf, shape);
}

// For each of two shapes, the axes along which its gradient must be summed.
static th_value *broadcast_gradient_args(th_tf_op *tf) {
  th_dims given[2];
  if (!th_tf_check_result_count(tf, 2) || !th_tf_sizes(tf, 0, &given[0]) ||
      !th_tf_sizes(tf, 1, &given[1]))
    return NULL;
  th_dims both = given[0];
  if (!th_tf_broadcast_shapes(tf, &both, given[1]))
    return NULL;
  bool are_equal = th_ints_equal(ints(&given[0]), ints(&given[1]));
  for (int side = 0; side < 2; side++) {
    th_dims axes = {0};
    for (int axis = 0, own = given[side].count - both.count; axis < both.count; axis++, own++)
      if (!are_equal && (own < 0 || given[side].at[own] == 1))
        th_dims_add(&axes, axis);
    tf->results[side] = vector_of(tf, axes);
  }
  return tf->results[0];
}

// Where each of the shapes starts in their concatenation.
static th_value *concat_offset(th_tf_op *tf) {
  int64_t axis, total = 0;
  if (!th_tf_check_result_count(tf, tf->op->operand_count - 1))
    return NULL;
  for (int i = 0; i < tf->op->result_count; i++) {
    th_dims shape;
    if (!th_tf_sizes(tf, i + 1, &shape) || !th_tf_axis_operand(tf, 0, shape.count, &axis))
      return NULL;
    th_dims offset = th_dims_filled(shape.count, 0);
    offset.at[axis] = total;
    total += shape.at[axis];
    tf->results[i] = vector_of(tf, offset);
  }
  return tf->results[0];
}

// ---- Changing shapes

static int64_t nonzero_product(th_dims sizes) {
  for (int i = 0; i < sizes.count; i++)
    sizes.at[i] += !sizes.at[i];
  return th_ints_product(ints(&sizes));
}

// A size of -1 takes what the others leave.
static th_value *reshape_at_run_time(th_tf_op *tf) {
  th_value *list = CONVERT(tf->in[1], th_type_get_int(tf->context, 64));
  if (!th_tf_check_operand(tf, 1, false) || !th_tf_check_rank(tf, 1, 1, 1))
    return NULL;
  if (!holds(tf->in[1], TH_TYPE_INTEGER) || shape_of(list).at[0] > TH_MAX_RANK)
    return DECLINE("the shape must be a list of at most %d integers", TH_MAX_RANK);
  th_tf_extents own = th_tf_extents_of(tf, tf->in[0]),
                shape = {.known = th_dims_filled((int)shape_of(list).at[0], 0)};
  th_value *one = th_tf_index(tf, 1);
  th_value *others = th_tf_reduce_all(tf, TH_HLO_MULTIPLY, BINARY(MAXIMUM, list, one));
  th_value *rest = DIV(th_tf_count(tf, &own), others);
  for (int i = 0; i < shape.known.count; i++) {
    th_value *size = CONVERT(th_tf_pick(tf, tf->in[1], i), element_of(list));
    th_attr *known = th_tf_evaluate(tf, size);
    if (!known || th_attr_int_at(known, 0) == -1)
      size = SELECT(IS(size, EQ, th_tf_index(tf, -1)), rest, size);
    th_tf_set_extent(tf, &shape, i, size);
  }
  return th_tf_reshape_to(tf, tf->in[0], &shape);
}

static th_value *reshape(th_tf_op *tf) {
  th_ints given;
  th_dims shape;
  if (!th_type_is_static(tf->in[0]->type))
    return reshape_at_run_time(tf);
  if (!th_tf_evaluate(tf, tf->in[1]))
    return th_tf_result_shape(tf, 1, &shape) ? th_tf_reshape(tf, tf->in[0], shape) : NULL;
  if (!th_tf_ints(tf, 1, &given))
    return NULL;
  if (given.count > TH_MAX_RANK)
    return DECLINE("the shape has %d dimensions, and the limit is %d", given.count, TH_MAX_RANK);
  shape = th_dims_from(given);
  int unknown = th_ints_find(given, -1);
  if (unknown >= 0) {
    // Where the new shape has a size of 0, TensorFlow leaves the zeros out of both products.
    th_dims known = th_dims_remove(shape, unknown);
    bool is_empty_anyway = th_ints_find(given, 0) >= 0;
    int64_t count =
        is_empty_anyway ? nonzero_product(shape_of(tf->in[0])) : th_type_count(tf->in[0]->type);
    int64_t product = nonzero_product(known);
    if (product > 0 && count >= 0 && (is_empty_anyway || count % product == 0))
      shape.at[unknown] = count / product;
  }
  return th_tf_reshape(tf, tf->in[0], shape);
}

static th_value *expand_dims(th_tf_op *tf) {
  int64_t axis;
  th_type *stated = tf->op->results[0]->type;
  if (!th_tf_evaluate(tf, tf->in[1]) && th_type_is_static(stated) &&
      th_type_is_static(tf->in[0]->type))
    return th_tf_reshape(tf, tf->in[0], shape_of(tf->op->results[0]));
  if (!th_tf_axis_operand(tf, 1, rank_of(tf->in[0]) + 1, &axis))
    return NULL;
  return th_tf_insert_axes(tf, tf->in[0], TH_INTS(axis));
}

static th_value *squeeze(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]), dropped = {0};
  th_ints axes = th_op_ints(tf->op, "squeeze_dims");
  if (!axes.count && !th_tf_check_operand(tf, 0, false)) // the rank would depend on the sizes
    return NULL;
  bool is_named[TH_MAX_RANK] = {0};
  for (int i = 0; i < axes.count; i++) {
    int64_t axis = axes.at[i];
    if (!th_tf_wrap_axis(tf, &axis, shape.count))
      return NULL;
    if (shape.at[axis] == TH_DYNAMIC &&
        !th_tf_require_extent(tf, tf->in[0], axis, th_tf_index(tf, 1)))
      return NULL;
    if (shape.at[axis] != 1 && shape.at[axis] != TH_DYNAMIC)
      return DECLINE("dimension %" PRId64 " of %s is not 1", axis, th_tf_show(tf, shape));
    is_named[axis] = true;
  }
  for (int i = 0; i < shape.count; i++)
    if (axes.count ? is_named[i] : shape.at[i] == 1)
      th_dims_add(&dropped, i);
  return th_tf_drop_axes(tf, tf->in[0], ints(&dropped));
}

static bool read_permutation(th_tf_op *tf, int index, int rank, th_dims *permutation) {
  th_ints given;
  if (!th_tf_ints(tf, index, &given))
    return false;
  bool fits = given.count == rank;
  *permutation = (th_dims){0};
  for (int i = 0; i < given.count && fits; i++) {
    int64_t axis = given.at[i] < 0 ? given.at[i] + given.count : given.at[i];
    fits = axis >= 0 && axis < given.count && th_ints_find(ints(permutation), axis) < 0;
    th_dims_add(permutation, axis);
  }
  return fits || th_decline(tf->op, "%s is not a permutation of the dimensions",
                            th_ints_str(tf->context, given));
}

static th_value *transpose(th_tf_op *tf) {
  th_dims permutation;
  if (!read_permutation(tf, 1, rank_of(tf->in[0]), &permutation))
    return NULL;
  return th_tf_transpose(tf, tf->in[0], permutation);
}

static th_value *conjugate_transpose(th_tf_op *tf) { return th_tf_conjugate(tf, transpose(tf)); }

// ---- Repeating and counting

// The variant is the operand that holds the shape.
static th_value *broadcast_to(th_tf_op *tf) {
  th_dims shape;
  if (!th_tf_result_shape(tf, tf->variant, &shape))
    return NULL;
  return th_tf_broadcast(tf, tf->in[1 - tf->variant], shape);
}

// Broadcasts along a new dimension before each of the old ones, and merges each pair.
static th_value *tile(th_tf_op *tf) {
  th_tf_extents shape = th_tf_extents_of(tf, tf->in[0]), pairs = {0};
  th_dims multiples, old = {0};
  if (!th_tf_sizes(tf, 1, &multiples) || !th_tf_check_rank(tf, 0, multiples.count, multiples.count))
    return NULL;
  for (int i = 0; i < multiples.count; i++) {
    if (multiples.at[i] != 1)
      th_dims_add(&pairs.known, multiples.at[i]);
    th_dims_add(&old, pairs.known.count);
    th_tf_add_extent(&pairs, &shape, i);
    th_tf_set_extent(tf, &shape, i,
                     MUL(th_tf_extent(tf, &shape, i), th_tf_index(tf, multiples.at[i])));
  }
  return th_tf_reshape_to(tf, th_tf_broadcast_in(tf, tf->in[0], &pairs, ints(&old)), &shape);
}

// How many steps lead from the start to the limit, as TensorFlow counts them: in their own type.
static double count_steps(th_attr *start, th_attr *limit, th_attr *delta) {
  th_type *element = th_type_element(th_attr_type(start));
  if (th_type_kind(element) == TH_TYPE_INTEGER) {
    long double distance = (long double)th_attr_int_at(limit, 0) - th_attr_int_at(start, 0);
    return (double)(distance / th_attr_int_at(delta, 0));
  }
  double distance = th_attr_float_at(limit, 0) - th_attr_float_at(start, 0);
  distance = th_attr_float(th_attr_get_float(element, distance));
  return th_attr_float(th_attr_get_float(element, distance / th_attr_float_at(delta, 0)));
}

static th_value *range_at_run_time(th_tf_op *tf) {
  bool is_integer = holds(tf->in[0], TH_TYPE_INTEGER);
  th_type *type = is_integer ? th_type_get_int(tf->context, 64) : tf->element;
  th_value *delta = CONVERT(tf->in[2], type), *step = UNARY(ABS, delta), *zero = NUMBER(step, 0);
  th_value *distance = SUB(CONVERT(tf->in[1], type), CONVERT(tf->in[0], type));
  distance = MUL(distance, UNARY(SIGN, delta));
  th_value *arrives = BINARY(AND, IS(step, GT, zero), IS(distance, GE, zero));
  if (!th_tf_require(tf, arrives, "the delta does not lead from the start to the limit",
                     (th_values){0}))
    return NULL;
  th_value *steps = is_integer ? DIV(ADD(distance, SUB(step, NUMBER(step, 1))), step)
                               : UNARY(CEIL, DIV(distance, step));
  th_tf_extents shape = {.known = th_dims_filled(1, 0)};
  th_tf_set_extent(tf, &shape, 0, SELECT(arrives, steps, zero));
  return ADD(MUL(th_tf_iota_over(tf, &shape, tf->element, 0), tf->in[2]), tf->in[0]);
}

static th_value *range(th_tf_op *tf) {
  th_attr *bounds[3];
  for (int i = 0; i < 3; i++) {
    if (!th_tf_check_rank(tf, i, 0, 0))
      return NULL;
    if (element_of(tf->in[i]) != tf->element || holds(tf->in[i], TH_TYPE_COMPLEX))
      return DECLINE("the start, limit, delta and result must hold real numbers of one type");
    bounds[i] = th_tf_evaluate(tf, tf->in[i]);
  }
  th_dims shape = shape_of(tf->op->results[0]);
  if (bounds[0] && bounds[1] && bounds[2]) {
    double steps = count_steps(bounds[0], bounds[1], bounds[2]);
    if (!(steps >= 0 && steps <= TH_TF_MAX_SIZE))
      return DECLINE("the delta leads from the start to the limit in %g steps", steps);
    shape = th_dims_filled(1, (int64_t)ceil(steps));
  } else if (shape.count != 1 || shape.at[0] == TH_DYNAMIC) {
    return range_at_run_time(tf);
  }
  return ADD(MUL(th_tf_iota(tf, shape, tf->element, 0), tf->in[2]), tf->in[0]);
}

const th_tf_rule th_tf_shape_rules[] = {
    {"Const", 0, .rewrite = constant},
    {"Identity", 1, .rewrite = identity, .waits = never},
    {"IdentityN", AT_LEAST(0), .rewrite = identity, .waits = never},
    {"PlaceholderWithDefault", 1, .rewrite = identity},
    {"PreventGradient", 1, .rewrite = identity},
    {"Snapshot", 1, .rewrite = identity},
    {"StopGradient", 1, .rewrite = identity},
    {"EnsureShape", 1, ensure_shape, ANY_SHAPE},

    {"BroadcastArgs", 2, .convert = broadcast_args},
    {"BroadcastGradientArgs", 2, .convert = broadcast_gradient_args},
    {"ConcatOffset", AT_LEAST(2), .convert = concat_offset},
    {"Rank", 1, dimension_count, ANY_SHAPE},
    {"Shape", 1, shapes, ANY_SHAPE},
    {"ShapeN", AT_LEAST(1), shapes, ANY_SHAPE},
    {"Size", 1, element_count, ANY_SHAPE},

    {"BroadcastTo", 2, broadcast_to, .variant = 1},
    {"ConjugateTranspose", 2, conjugate_transpose, ANY_SHAPE},
    {"ExpandDims", 2, expand_dims, ANY_SHAPE},
    {"Fill", 2, broadcast_to, .variant = 0},
    {"Range", 3, .convert = range},
    {"Reshape", 2, reshape, ANY_SHAPE},
    {"Squeeze", 1, squeeze, ANY_SHAPE},
    {"Tile", 2, tile, ANY_SHAPE},
    {"Transpose", 2, transpose, ANY_SHAPE},
    {0},
};
