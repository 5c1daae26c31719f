// Reductions along axes, running sums and products, and the positions of extremes.
#include "legalize/tf/rules.h"

// Gives a reduced value the result's element type, and its axes back if `keep_dims` says so.
static th_value *finish(th_tf_op *tf, th_value *reduced, th_dims axes) {
  reduced = CONVERT(reduced, element_of(tf->in[0]));
  return th_op_int(tf->op, "keep_dims", false) ? th_tf_insert_axes(tf, reduced, ints(&axes))
                                               : reduced;
}

static th_value *reduce(th_tf_op *tf) {
  th_dims axes;
  if (!th_tf_axes(tf, 1, rank_of(tf->in[0]), &axes))
    return NULL;
  bool rounds = tf->variant == TH_HLO_ADD || tf->variant == TH_HLO_MULTIPLY;
  th_value *x = rounds ? th_tf_widen(tf, tf->in[0]) : tf->in[0];
  return finish(tf, th_tf_reduce(tf, tf->variant, x, ints(&axes)), axes);
}

static th_value *mean(th_tf_op *tf) {
  th_value *x = th_tf_widen(tf, tf->in[0]);
  th_dims shape = shape_of(x), axes;
  if (!th_tf_axes(tf, 1, shape.count, &axes))
    return NULL;
  if (holds(x, TH_TYPE_INTEGER) && th_type_width(element_of(x)) < 64) // the sum must not wrap
    x = CONVERT(x, th_type_get_int(tf->context, 64));
  th_tf_extents all = th_tf_extents_of(tf, x), sizes = th_tf_pick_extents(&all, ints(&axes));
  th_value *sum = th_tf_reduce(tf, TH_HLO_ADD, x, ints(&axes));
  // The mean of no integers is 0.
  th_value *count = th_tf_count(tf, &sizes);
  count = BINARY(MAXIMUM, count, th_tf_index(tf, holds(x, TH_TYPE_INTEGER)));
  th_attr *known = th_tf_evaluate(tf, count);
  count = known ? NUMBER(x, (double)th_attr_int_at(known, 0)) : CONVERT(count, element_of(x));
  return finish(tf, DIV(sum, count), axes);
}

static th_value *euclidean_norm(th_tf_op *tf) {
  th_value *x = th_tf_widen(tf, tf->in[0]);
  th_dims axes;
  if (!th_tf_axes(tf, 1, rank_of(x), &axes))
    return NULL;
  th_value *sum = th_tf_reduce(tf, TH_HLO_ADD, MUL(x, th_tf_conjugate(tf, x)), ints(&axes));
  return finish(tf, UNARY(SQRT, sum), axes);
}

// The first position that holds the extreme. TensorFlow passes over NaN.
static th_value *position_of_extreme(th_tf_op *tf) {
  th_value *x = tf->in[0];
  th_dims shape = shape_of(x);
  int64_t axis;
  if (!th_tf_axis_operand(tf, 1, shape.count, &axis))
    return NULL;
  if (!shape.at[axis])
    return DECLINE("dimension %" PRId64 " of %s is empty", axis, th_tf_show(tf, shape));
  if (shape.at[axis] == TH_DYNAMIC &&
      !th_tf_require(tf, IS(th_tf_size(tf, x, axis), GT, th_tf_index(tf, 0)), "the axis is empty",
                     (th_values){0}))
    return NULL;
  if (holds(x, TH_TYPE_FLOAT))
    x = SELECT(IS(x, EQ, x), x, th_tf_identity_of(tf, tf->variant, x));
  th_value *is_extreme = IS(x, EQ, th_tf_reduce_in_place(tf, tf->variant, x, TH_INTS(axis)));
  th_tf_extents extents = th_tf_extents_of(tf, x);
  th_value *positions = th_tf_iota_over(tf, &extents, th_type_get_int(tf->context, 32), axis);
  positions = SELECT(is_extreme, positions, th_tf_identity_of(tf, TH_HLO_MINIMUM, positions));
  return CONVERT(th_tf_reduce(tf, TH_HLO_MINIMUM, positions, TH_INTS(axis)), tf->element);
}

// A window as long as the axis, padded so that it ends at each element in turn, or just before it.
static th_value *accumulate(th_tf_op *tf) {
  th_value *x = th_tf_widen(tf, tf->in[0]);
  th_dims shape = shape_of(x), sizes = th_dims_filled(shape.count, 1);
  th_dims behind = th_dims_filled(shape.count, 0), ahead = behind;
  int64_t axis;
  if (!th_tf_axis_operand(tf, 1, shape.count, &axis))
    return NULL;
  if (!shape.at[axis])
    return tf->in[0];
  bool is_exclusive = th_op_int(tf->op, "exclusive", false),
       is_reversed = th_op_int(tf->op, "reverse", false);
  sizes.at[axis] = shape.at[axis];
  behind.at[axis] = shape.at[axis] - 1;
  th_hlo_window window = {ints(&sizes), .padding_low = ints(is_reversed ? &ahead : &behind),
                          .padding_high = ints(is_reversed ? &behind : &ahead)};
  th_value *identity = th_tf_identity_of(tf, tf->variant, x);
  x = th_hlo_reduce_window(tf->builder, tf->variant, x, identity, &window);
  if (is_exclusive) { // shifts by one
    behind.at[axis] = 1;
    ahead.at[axis] = -1;
    x = th_hlo_pad(tf->builder, x, identity, window.padding_low, window.padding_high, NO_INTS);
  }
  return CONVERT(x, element_of(tf->in[0]));
}

static th_value *top_k(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  int64_t k;
  if (!th_tf_check_rank(tf, 0, 1, TH_TF_MAX_RANK) || !th_tf_check_result_count(tf, 2) ||
      !th_tf_int(tf, 1, &k))
    return NULL;
  if (k < 0 || k > shape.at[shape.count - 1])
    return DECLINE("k is %" PRId64 ", and the shape is %s", k, th_tf_show(tf, shape));
  th_op *top = TH_BUILD_OP(tf->builder, .kind = TH_CHLO_TOP_K, .operands = TH_VALUES(tf->in[0]),
                           .attrs = TH_NAMED_ATTRS(th_named("k", th_attr_get_i64(tf->context, k))));
  if (!top)
    return NULL;
  tf->results[1] = CONVERT(top->results[1], element_of(tf->op->results[1]));
  return top->results[0];
}

const th_tf_rule th_tf_reduction_rules[] = {
    {"All", 2, reduce, .variant = TH_HLO_AND, ANY_SHAPE},
    {"Any", 2, reduce, .variant = TH_HLO_OR, ANY_SHAPE},
    {"Max", 2, reduce, .variant = TH_HLO_MAXIMUM, ANY_SHAPE},
    {"Min", 2, reduce, .variant = TH_HLO_MINIMUM, ANY_SHAPE},
    {"Prod", 2, reduce, .variant = TH_HLO_MULTIPLY, ANY_SHAPE},
    {"Sum", 2, reduce, .variant = TH_HLO_ADD, ANY_SHAPE},
    {"EuclideanNorm", 2, euclidean_norm, ANY_SHAPE},
    {"Mean", 2, mean, ANY_SHAPE},

    {"ArgMax", 2, position_of_extreme, .variant = TH_HLO_MAXIMUM, ANY_SHAPE},
    {"ArgMin", 2, position_of_extreme, .variant = TH_HLO_MINIMUM, ANY_SHAPE},
    {"Cumprod", 2, accumulate, .variant = TH_HLO_MULTIPLY},
    {"Cumsum", 2, accumulate, .variant = TH_HLO_ADD},
    {"TopKV2", 2, .convert = top_k},
    {0},
};
