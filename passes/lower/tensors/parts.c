// The ops that a part can pass through name no sizes in their attributes, so each is cloned with
// other operands and a smaller result.
#include "lower/tensors/parts.h"

#include "ir/op.h"
#include "legalize/expand/expand.h"

bool th_rearranges(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_HLO_RESHAPE || kind == TH_HLO_TRANSPOSE || kind == TH_HLO_BROADCAST_IN_DIM;
}

// The dimension must have the same size, and as many elements before it.
static int through_reshape(th_ints from, th_ints to, int dimension) {
  int64_t wanted = th_ints_product((th_ints){to.at, dimension}), before = 1;
  for (int i = 0; i < from.count; before *= from.at[i++])
    if (before == wanted && from.at[i] == to.at[dimension])
      return i;
  return TH_NO_PART;
}

static int through_dot(th_op *op, int operand, int dimension) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_ints batching = operand ? dims.rhs_batching : dims.lhs_batching;
  if (dimension < batching.count)
    return (int)batching.at[dimension];
  th_dims named =
      th_dims_join(batching, operand ? dims.rhs_contracting : dims.lhs_contracting, (th_ints){0});
  th_dims free = th_dims_others(th_value_shape(op->operands[operand]).count, th_dims_ints(&named));
  int place = dimension - (operand ? th_result_shape(op).count - free.count : batching.count);
  return place >= 0 && place < free.count ? (int)free.at[place] : TH_WHOLE_OPERAND;
}

int th_operand_dimension(th_op *op, int operand, int dimension) {
  th_ints from = th_value_shape(op->operands[operand]), to = th_result_shape(op);
  switch (th_op_kind(op)) {
  case TH_HLO_BITCAST_CONVERT: return dimension < from.count ? dimension : TH_NO_PART;
  case TH_HLO_BROADCAST_IN_DIM: {
    int found = th_ints_find(th_op_ints(op, "broadcast_dimensions"), dimension);
    return found >= 0 && from.at[found] == to.at[dimension] ? found : TH_WHOLE_OPERAND;
  }
  case TH_HLO_CONCATENATE:
    return th_op_int(op, "dimension", 0) == dimension ? TH_NO_PART : dimension;
  case TH_HLO_DOT_GENERAL: return through_dot(op, operand, dimension);
  case TH_HLO_REDUCE:
    return from.count ? (int)th_dims_others(from.count, th_op_ints(op, "dimensions")).at[dimension]
                      : TH_WHOLE_OPERAND;
  case TH_HLO_RESHAPE: return through_reshape(from, to, dimension);
  case TH_HLO_TRANSPOSE: return (int)th_op_ints(op, "permutation").at[dimension];
  default:
    return !th_hlo_is_elementwise(op) ? TH_NO_PART : from.count ? dimension : TH_WHOLE_OPERAND;
  }
}

static bool passes_through(th_taker *taker, th_op *op, int dimension) {
  enum { DEEPEST = 256 };
  if (th_op_kind(op) == TH_HLO_IOTA)
    return th_op_int(op, "iota_dimension", 0) != dimension;
  if (!op || op->result_count != 1 || !op->operand_count || taker->depth > DEEPEST ||
      !(th_rearranges(op) || taker->recomputes(taker, op)))
    return false;
  for (int i = 0; i < op->operand_count; i++)
    if (th_operand_dimension(op, i, dimension) == TH_NO_PART)
      return false;
  return true;
}

static th_value *make_part(th_taker *taker, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  th_dims shape = th_dims_from(th_value_shape(value));
  shape.at[dimension] = taker->size;
  th_type *type = th_type_with_shape(value->type, th_dims_ints(&shape));
  th_attr *splat = th_hlo_splat_of(value);
  if (splat)
    return th_hlo_constant(taker->builder, th_attr_with_type(splat, type));
  if (!passes_through(taker, op, dimension))
    return taker->cut(taker, value, dimension);
  th_value **operands = TH_NEW_ARRAY(taker->arena, th_value *, op->operand_count);
  taker->depth++;
  for (int i = 0; i < op->operand_count; i++) {
    int along = th_operand_dimension(op, i, dimension);
    operands[i] = along < 0 ? op->operands[i] : th_take_part(taker, op->operands[i], along);
  }
  taker->depth--;
  th_op *clone = th_op_clone(taker->builder, op, NULL);
  th_op_set_operands(clone, (th_values){operands, op->operand_count});
  th_value_set_type(clone->results[0], type);
  return clone->results[0];
}

th_value *th_take_part(th_taker *taker, th_value *value, int dimension) {
  th_value **parts = th_map_get(&taker->parts, value);
  if (!parts) {
    parts = TH_NEW_ARRAY(taker->arena, th_value *, th_value_shape(value).count);
    th_map_put(taker->arena, &taker->parts, value, parts);
  }
  if (!parts[dimension])
    parts[dimension] = make_part(taker, value, dimension);
  return parts[dimension];
}

th_value *th_slice_along(th_builder *builder, th_value *value, int dimension, th_value *start,
                         int64_t size) {
  th_dims sizes = th_dims_from(th_value_shape(value));
  th_value *starts[TH_MAX_RANK], *zero = th_expand_scalar(builder, th_value_element(start), 0);
  for (int i = 0; i < sizes.count; i++)
    starts[i] = i == dimension ? start : zero;
  sizes.at[dimension] = size;
  return th_hlo_dynamic_slice(builder, value, (th_values){starts, sizes.count},
                              th_dims_ints(&sizes));
}

void th_erase_dead_ops(th_op *parent) {
  th_regions regions = th_op_regions(parent);
  for (int i = 0; i < regions.count; i++)
    TH_EACH_BLOCK (block, regions.at[i])
      TH_EACH_OP_REVERSE (op, block) {
        if (th_op_is_dead(op))
          th_op_erase(op);
        else
          th_erase_dead_ops(op);
      }
}
