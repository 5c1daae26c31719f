// Tuples, tokens and barriers exist only while compiling.
#include "dialects/hlo/hlo.h"
#include "lower/lowering.h"

// The results hold the operands' tensors, in the same order.
static bool lower_regrouping(th_lowering *lowering, th_op *op) {
  th_views leaves = th_views_flatten(lowering, th_views_of(lowering, th_op_operands(op)));
  th_bind_flat(lowering, th_op_results(op), leaves);
  return true;
}

static bool lower_get_tuple_element(th_lowering *lowering, th_op *op) {
  th_view *tuple = th_operand_view(lowering, op, 0);
  return th_bind_result(lowering, op, 0, tuple->elements[th_op_int(op, "index", 0)]);
}

static bool lower_token(th_lowering *lowering, th_op *op) {
  return th_bind_result(lowering, op, 0,
                        th_view_of_scalars(lowering, NULL, th_op_result_type(op, 0)));
}

const th_lowering_rule th_lower_tuple_rules[] = {
    {TH_HLO_TUPLE, lower_regrouping},
    {TH_HLO_OPTIMIZATION_BARRIER, lower_regrouping},
    {TH_HLO_COPY, lower_regrouping},
    {TH_HLO_GET_TUPLE_ELEMENT, lower_get_tuple_element},
    {TH_HLO_AFTER_ALL, lower_token},
    {TH_HLO_CREATE_TOKEN, lower_token},
    {0},
};
