// Slices, at fixed places and at places that operands give.
#include "interp/step.h"

// `strides` is NULL for ones.
static th_array *take(th_step *step, th_array *operand, const int64_t *starts,
                      const int64_t *strides, th_ints sizes) {
  th_array *result = th_step_array(step, operand->element.type, sizes);
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, sizes) {
    for (int d = 0; d < sizes.count; d++)
      operand_index[d] = starts[d] + index.at[d] * (strides ? strides[d] : 1);
    th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
  return result;
}

th_array *th_step_slice(th_step *step, th_array *operand, th_ints starts, th_ints limits,
                        th_ints strides) {
  th_context *context = th_op_context(step->op);
  th_dims sizes = {0};
  for (int d = 0; d < operand->shape.count; d++) {
    if (starts.at[d] < 0 || starts.at[d] > limits.at[d] || limits.at[d] > operand->shape.at[d] ||
        strides.at[d] < 1)
      th_step_fail(step, "cannot slice the shape %s from %s to %s in steps of %s",
                   th_ints_str(context, operand->shape), th_ints_str(context, starts),
                   th_ints_str(context, limits), th_ints_str(context, strides));
    th_dims_add(&sizes, th_ceil_div(limits.at[d] - starts.at[d], strides.at[d]));
  }
  return take(step, operand, starts.at, strides.at, th_dims_ints(&sizes));
}

static void slice(th_step *step) {
  step->results[0] =
      th_step_slice(step, step->operands[0], th_op_ints(step->op, "start_indices"),
                    th_op_ints(step->op, "limit_indices"), th_op_ints(step->op, "strides"));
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
  th_ints sizes = th_op_ints(step->op, "slice_sizes");
  th_dims starts = clamped_starts(step, 1, sizes);
  step->results[0] = take(step, step->operands[0], starts.at, NULL, sizes);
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
