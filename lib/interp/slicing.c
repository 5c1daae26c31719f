// Slices, at fixed places and at places that operands give.
#include "interp/step.h"

// `strides` is NULL for ones.
static void take(th_step *step, const int64_t *starts, const int64_t *strides) {
  th_array *operand = step->operands[0],
           *result = th_step_result(step, 0, th_result_shape(step->op));
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, result->shape) {
    for (int d = 0; d < result->shape.count; d++)
      operand_index[d] = starts[d] + index.at[d] * (strides ? strides[d] : 1);
    th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
}

static void slice(th_step *step) {
  take(step, th_op_ints(step->op, "start_indices").at, th_op_ints(step->op, "strides").at);
}

// The start indices, from operand `first` on, moved so that a slice of `sizes` lies in the operand.
static th_dims clamped_starts(th_step *step, int first, th_ints sizes) {
  th_dims starts = {0};
  for (int d = 0; d < sizes.count; d++) {
    int64_t start = th_array_get_index(step->operands[first + d], 0);
    th_dims_add(&starts, th_min(th_max(start, 0), step->operands[0]->shape.at[d] - sizes.at[d]));
  }
  return starts;
}

static void dynamic_slice(th_step *step) {
  th_dims starts = clamped_starts(step, 1, th_result_shape(step->op));
  take(step, starts.at, NULL);
}

static void dynamic_update_slice(th_step *step) {
  th_array *operand = step->operands[0], *update = step->operands[1];
  th_array *result = step->results[0] = th_step_convert(step, operand, operand->element.type);
  th_dims starts = clamped_starts(step, 2, update->shape);
  int64_t result_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, update->shape) {
    for (int d = 0; d < starts.count; d++)
      result_index[d] = starts.at[d] + index.at[d];
    th_array_copy(result, th_array_place(result, result_index), update, index.place);
  }
}

const th_step_rule th_step_slicing_rules[] = {
    {TH_HLO_DYNAMIC_SLICE, .run = dynamic_slice},
    {TH_HLO_DYNAMIC_UPDATE_SLICE, .run = dynamic_update_slice},
    {TH_HLO_SLICE, .run = slice},
    {0},
};
