// The forms that a fusion's body may have, as fuse.c describes them. The lowering checks them
// again, since a fusion can also be written by hand or changed by another pass.
#include "dialects/hlo/hlo.h"
#include "lower/fusion/fusion.h"

static int64_t result_count(th_op *op) { return th_type_count(th_op_result_type(op, 0)); }
static int64_t operand_count(th_op *op) { return th_type_count(th_op_operand_type(op, 0)); }

int64_t th_reduction_row_length(th_op *reduce) {
  th_ints shape = th_type_shape(th_op_operand_type(reduce, 0));
  th_ints dimensions = th_op_ints(reduce, "dimensions");
  int64_t length = 1;
  for (int i = 0; i < shape.count; i++) {
    if (th_ints_find(dimensions, i) >= 0)
      length *= shape.at[i];
    else if (shape.at[i] > 1 && length > 1)
      return 0;
  }
  return length > 1 && length <= TH_LONGEST_ROW ? length : 0;
}

int64_t th_broadcast_row_length(th_op *op) {
  th_ints from = th_type_shape(th_op_operand_type(op, 0));
  th_ints dimensions = th_op_ints(op, "broadcast_dimensions");
  if (operand_count(op) <= 0 || result_count(op) <= 0)
    return 0;
  th_dims from_strides = th_dims_strides(from);
  th_dims to_strides = th_dims_strides(th_type_shape(th_op_result_type(op, 0)));
  int64_t length = result_count(op) / operand_count(op);
  for (int i = 0; i < from.count; i++)
    if (from.at[i] > 1 && to_strides.at[dimensions.at[i]] != from_strides.at[i] * length)
      return 0;
  return length;
}

static bool misfit(th_op *op) {
  return th_op_error(op, "cannot be compiled in this place of a fusion");
}

static bool is_view(th_op *op) {
  return th_op_kind(op) == TH_HLO_RESHAPE || th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM;
}

static bool may_be_member(th_op *op) {
  if (th_op_kind(op) == TH_HLO_REDUCE)
    return th_reduction_has_primitive(op) && !th_value_op(th_op_operand(op, 1));
  return is_view(op) || th_hlo_is_elementwise(op);
}

static bool fits(th_op *op, const th_fusion_plan *plan, bool is_last) {
  int64_t full = plan->space.full_count, length = plan->space.row_length;
  switch (th_op_kind(op)) {
  case TH_HLO_REDUCE:
    return operand_count(op) == full &&
           (plan->accumulates ? is_last : th_reduction_row_length(op) == length);
  case TH_HLO_BROADCAST_IN_DIM:
    return result_count(op) == full && th_broadcast_row_length(op) == length;
  default: return result_count(op) == full || result_count(op) * length == full;
  }
}

// The results are those of computing ops, in order, and the last op's is among them.
static bool check_results(th_op *yield) {
  th_op *previous = NULL;
  for (int i = 0; i < th_op_operands(yield).count; i++) {
    th_op *op = th_value_op(th_op_operand(yield, i));
    if (!op || is_view(op) || (previous && !th_op_is_before(previous, op)))
      return misfit(yield);
    previous = op;
  }
  return (previous && th_op_next(previous) == yield) || misfit(yield);
}

bool th_fusion_measure(th_op *fusion, th_fusion_plan *plan) {
  th_block *body = th_op_body(fusion, 0);
  th_op *yield = th_block_last(body), *last = th_op_previous(yield);
  th_space *space = &plan->space;
  space->row_length = 1;
  for (th_op *op = th_block_first(body); op != yield; op = th_op_next(op)) {
    if (!may_be_member(op) || operand_count(op) <= 0 || result_count(op) <= 0)
      return misfit(op);
    space->full_count = th_max(space->full_count, th_max(operand_count(op), result_count(op)));
    space->widest = th_max(space->widest, th_type_size(th_type_element(th_op_operand_type(op, 0))));
    space->widest = th_max(space->widest, th_type_size(th_type_element(th_op_result_type(op, 0))));
    if (th_op_kind(op) == TH_HLO_REDUCE)
      space->row_length = th_max(space->row_length, th_reduction_row_length(op));
    if (th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM)
      space->row_length = th_max(space->row_length, th_broadcast_row_length(op));
  }
  plan->accumulates = th_op_kind(last) == TH_HLO_REDUCE && !th_reduction_row_length(last);
  if (space->full_count <= TH_TINY_COUNT || (plan->accumulates && space->row_length > 1))
    return misfit(yield);
  for (th_op *op = th_block_first(body); op != yield; op = th_op_next(op))
    if (!fits(op, plan, op == last))
      return misfit(op);
  return check_results(yield);
}

bool th_fusion_check_epilogue(th_op *fusion) {
  th_block *body = th_op_body(fusion, 0);
  th_op *product = th_block_first(body), *yield = th_block_last(body);
  int steps = 0, buffers = 0;
  for (th_op *op = th_op_next(product); op != yield; op = th_op_next(op)) {
    if (th_kernel_combine(th_op_kind(op)) < 0 || !th_product_takes_epilogue(product) ||
        th_value_only_user(th_op_result(th_op_previous(op), 0)) != op)
      return misfit(op);
    th_value *other = th_op_operand(op, th_value_op(th_op_operand(op, 0)) != NULL);
    if (th_value_op(other))
      return misfit(op);
    buffers += !th_hlo_splat_of(th_op_operand(fusion, th_value_index(other)));
    if (++steps > TH_RT_EPILOGUE_MAX_STEPS || buffers > TH_RT_EPILOGUE_BUFFERS)
      return misfit(op);
  }
  return check_results(yield);
}
