// Chains of broadcast, reshape, transpose and reverse. An op that only adds, drops or moves
// dimensions of size 1 is a reshape, and a broadcast takes in the ops on both sides of it.
#include "simplify/rules.h"

enum { ANYWHERE = -1 };

static th_ints broadcast_dimensions(th_op *op) { return th_op_ints(op, "broadcast_dimensions"); }
static th_ints permutation(th_op *op) { return th_op_ints(op, "permutation"); }

// transpose(splat)  =>  splat
static bool reshape_splat(th_builder *builder, th_op *op) {
  th_attr *splat = th_splat_constant(op->operands[0]);
  return splat && th_value_element(op->operands[0]) == th_value_element(op->results[0]) &&
         th_forward(op, th_hlo_constant(builder, th_attr_with_type(splat, op->results[0]->type)));
}

static bool replace_with_reshape(th_builder *builder, th_op *op) {
  return th_forward(op, op->operands[0]) ||
         th_forward(op, th_hlo_reshape(builder, op->operands[0], th_result_shape(op)));
}

// Whether `places`, which has an entry for each dimension of `shape`, rises along those that are
// not of size 1.
static bool keeps_order(th_ints shape, th_ints places) {
  int64_t last = -1;
  for (int i = 0; i < shape.count; i++) {
    if (shape.at[i] != 1 && places.at[i] < last)
      return false;
    last = shape.at[i] != 1 ? places.at[i] : last;
  }
  return true;
}

// The dimension that a reshape from `from` to `to` makes of dimension `index`, whose size is above
// 1; or -1 if it splits it or joins it to another.
static int dimension_after_reshape(th_ints from, int64_t index, th_ints to) {
  int64_t before = th_ints_product((th_ints){from.at, (int)index}), passed = 1;
  for (int i = 0; i < to.count && passed <= before; passed *= to.at[i++])
    if (passed == before && to.at[i] == from.at[index])
      return i;
  return -1;
}

// Replaces `op` by a broadcast of `source`. A dimension of size 1 may have the place ANYWHERE.
static bool replace_with_broadcast(th_builder *builder, th_op *op, th_value *source,
                                   th_dims places) {
  int rank = th_result_shape(op).count;
  if (places.count > rank)
    return false;
  for (int i = 0; i < places.count; i++) {
    int64_t place = i ? places.at[i - 1] + 1 : 0;
    for (; places.at[i] == ANYWHERE; place++)
      if (th_ints_find(th_dims_ints(&places), place % rank) < 0)
        places.at[i] = place % rank;
  }
  return th_forward(
      op, th_hlo_broadcast_in_dim(builder, source, th_result_shape(op), th_dims_ints(&places)));
}

// ---- Broadcast

static bool spell_broadcast_in_dim(th_builder *builder, th_op *op) {
  int rank = th_value_shape(op->operands[0]).count, added = th_result_shape(op).count - rank;
  th_dims places = th_dims_iota(rank);
  for (int i = 0; i < rank; i++)
    places.at[i] += added;
  return replace_with_broadcast(builder, op, op->operands[0], places);
}

// A broadcast that repeats nothing is a reshape or a transpose.
static bool drop_idle_broadcast(th_builder *builder, th_op *op) {
  th_value *source = op->operands[0];
  th_ints places = broadcast_dimensions(op);
  if (th_type_count(source->type) != th_type_count(op->results[0]->type))
    return false;
  if (keeps_order(th_value_shape(source), places))
    return replace_with_reshape(builder, op);
  if (places.count != th_result_shape(op).count)
    return false;
  th_dims inverse = th_dims_invert(places);
  return th_forward(op, th_hlo_transpose(builder, source, th_dims_ints(&inverse)));
}

static bool broadcast_of_broadcast(th_builder *builder, th_op *op) {
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_BROADCAST_IN_DIM);
  return inner && replace_with_broadcast(
                      builder, op, inner->operands[0],
                      th_dims_pick(broadcast_dimensions(op), broadcast_dimensions(inner)));
}

static bool broadcast_of_transpose(th_builder *builder, th_op *op) {
  th_op *transpose = th_defined_by(op->operands[0], TH_HLO_TRANSPOSE);
  if (!transpose)
    return false;
  th_ints order = permutation(transpose), outer = broadcast_dimensions(op);
  th_dims places = {.count = order.count};
  for (int i = 0; i < order.count; i++)
    places.at[order.at[i]] = outer.at[i];
  return replace_with_broadcast(builder, op, transpose->operands[0], places);
}

static bool broadcast_of_reshape(th_builder *builder, th_op *op) {
  th_op *reshape = th_defined_by(op->operands[0], TH_HLO_RESHAPE);
  if (!reshape)
    return false;
  th_ints from = th_value_shape(reshape->operands[0]), outer = broadcast_dimensions(op);
  th_dims places = th_dims_filled(from.count, ANYWHERE);
  for (int i = 0; i < from.count; i++) {
    if (from.at[i] == 1)
      continue;
    int reshaped = dimension_after_reshape(from, i, th_result_shape(reshape));
    if (reshaped < 0)
      return false;
    places.at[i] = outer.at[reshaped];
  }
  return replace_with_broadcast(builder, op, reshape->operands[0], places);
}

// ---- Reshape

static bool merge_reshapes(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_RESHAPE);
  if (inner)
    th_op_set_operand(op, 0, inner->operands[0]);
  return th_forward(op, op->operands[0]) || inner;
}

// This holds where the reshape rearranges only what the broadcast repeats.
static bool reshape_of_broadcast(th_builder *builder, th_op *op) {
  th_op *broadcast = th_defined_by(op->operands[0], TH_HLO_BROADCAST_IN_DIM);
  if (!broadcast)
    return false;
  th_ints from = th_value_shape(broadcast->operands[0]), inner = broadcast_dimensions(broadcast);
  th_dims places = th_dims_filled(from.count, ANYWHERE);
  for (int i = 0; i < from.count; i++) {
    if (from.at[i] == 1)
      continue;
    places.at[i] =
        dimension_after_reshape(th_result_shape(broadcast), inner.at[i], th_result_shape(op));
    if (places.at[i] < 0)
      return false;
  }
  return replace_with_broadcast(builder, op, broadcast->operands[0], places);
}

// ---- Transpose and reverse

static bool drop_idle_transpose(th_builder *builder, th_op *op) {
  return keeps_order(th_result_shape(op), permutation(op)) && replace_with_reshape(builder, op);
}

static bool merge_transposes(th_builder *builder, th_op *op) {
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_TRANSPOSE);
  if (!inner)
    return false;
  th_dims order = th_dims_pick(permutation(inner), permutation(op));
  return th_forward(op, th_hlo_transpose(builder, inner->operands[0], th_dims_ints(&order)));
}

static bool transpose_of_broadcast(th_builder *builder, th_op *op) {
  th_op *broadcast = th_defined_by(op->operands[0], TH_HLO_BROADCAST_IN_DIM);
  if (!broadcast)
    return false;
  th_dims places = th_dims_from(broadcast_dimensions(broadcast));
  for (int i = 0; i < places.count; i++)
    places.at[i] = th_ints_find(permutation(op), places.at[i]);
  return replace_with_broadcast(builder, op, broadcast->operands[0], places);
}

// A dimension that is reversed twice, or has size 1, is not reversed.
static bool merge_reverses(th_builder *builder, th_op *op) {
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_REVERSE);
  th_ints shape = th_result_shape(op), own = th_op_ints(op, "dimensions");
  th_ints earlier = inner ? th_op_ints(inner, "dimensions") : (th_ints){0};
  th_dims reversed = {.count = 0};
  for (int i = 0; i < shape.count; i++)
    if (shape.at[i] > 1 && (th_ints_find(own, i) >= 0) != (th_ints_find(earlier, i) >= 0))
      th_dims_add(&reversed, i);
  th_value *source = (inner ? inner : op)->operands[0];
  if (!reversed.count)
    return th_forward(op, source);
  return (inner || reversed.count < own.count) &&
         th_forward(op, th_hlo_reverse(builder, source, th_dims_ints(&reversed)));
}

// ---- What the type alone decides

static bool drop_iota_of_one(th_builder *builder, th_op *op) {
  return th_result_shape(op).at[th_op_int(op, "iota_dimension", 0)] == 1 &&
         th_forward(op, th_hlo_splat(builder, op->results[0]->type, 0));
}

const th_rule th_shape_rules[] = {
    {TH_HLO_BROADCAST, TH_REWRITE(spell_broadcast_in_dim)},
    {TH_HLO_BROADCAST_IN_DIM, TH_REWRITE(reshape_splat)},
    {TH_HLO_BROADCAST_IN_DIM, TH_REWRITE(broadcast_of_broadcast)},
    {TH_HLO_BROADCAST_IN_DIM, TH_REWRITE(drop_idle_broadcast)},
    {TH_HLO_BROADCAST_IN_DIM, TH_REWRITE(broadcast_of_reshape)},
    {TH_HLO_BROADCAST_IN_DIM, TH_REWRITE(broadcast_of_transpose)},
    {TH_HLO_RESHAPE, TH_REWRITE(reshape_splat)},
    {TH_HLO_RESHAPE, TH_REWRITE(merge_reshapes)},
    {TH_HLO_RESHAPE, TH_REWRITE(reshape_of_broadcast)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(reshape_splat)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(merge_transposes)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(transpose_of_broadcast)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(drop_idle_transpose)},
    {TH_HLO_REVERSE, TH_REWRITE(reshape_splat)},
    {TH_HLO_REVERSE, TH_REWRITE(merge_reverses)},
    {TH_HLO_SLICE, TH_REWRITE(reshape_splat)},
    {TH_HLO_DYNAMIC_SLICE, TH_REWRITE(reshape_splat)},
    {TH_HLO_IOTA, TH_REWRITE(drop_iota_of_one)},
    {0},
};
