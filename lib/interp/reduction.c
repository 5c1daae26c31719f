// reduce and map. A reduction starts from its init value and takes elements in row-major order.
#include "interp/reducer.h"

static void reduce(th_step *step) {
  th_array **inputs = step->operands, **inits = step->operands + step->result_count;
  th_dims kept = th_dims_others(inputs[0]->shape.count, th_op_ints(step->op, "dimensions"));
  th_dims shape = th_dims_pick(inputs[0]->shape, th_dims_ints(&kept));
  for (int i = 0; i < step->result_count; i++) {
    th_array *result = th_step_result(step, i, th_dims_ints(&shape));
    for (int64_t place = 0; place < result->count; place++)
      th_array_copy(result, place, inits[i], 0);
  }
  th_reducer reducer = th_reducer_create(step, 0);
  th_reducer_begin(&reducer, inputs[0]->count / th_max(step->results[0]->count, 1));
  int64_t result_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, inputs[0]->shape) {
    for (int d = 0; d < kept.count; d++)
      result_index[d] = index.at[kept.at[d]];
    th_reducer_take(&reducer, th_array_place(step->results[0], result_index), inputs, index.place);
  }
  th_reducer_end(&reducer);
}

static void map(th_step *step) {
  th_array *result = th_step_result(step, 0, step->operands[0]->shape);
  th_step_cell *arguments = TH_STEP_SCRATCH(step, th_step_cell, step->operand_count);
  for (int64_t place = 0; place < result->count; place++) {
    for (int i = 0; i < step->operand_count; i++)
      arguments[i] = (th_step_cell){step->operands[i], place};
    th_step_apply(step, 0, arguments, &(th_step_cell){result, place});
  }
}

const th_step_rule th_step_reduction_rules[] = {
    {TH_HLO_MAP, .run = map},
    {TH_HLO_REDUCE, .run = reduce},
    {0},
};
