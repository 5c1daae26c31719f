// The ops that take as operands what their static twins take as attributes.
#include "interp/step.h"

th_ints th_step_operand_ints(th_step *step, int operand, int count) {
  th_array *array = step->operands[operand];
  if (count < 0 ? array->count > TH_MAX_RANK : array->count != count)
    th_step_fail(step, "needs %s%d elements in operand %d, but got %" PRId64,
                 count < 0 ? "at most " : "", count < 0 ? TH_MAX_RANK : count, operand,
                 array->count);
  int64_t *values = TH_STEP_SCRATCH(step, int64_t, array->count);
  for (int i = 0; i < array->count; i++)
    values[i] = th_array_get_index(array, i);
  return (th_ints){values, (int)array->count};
}

// An operand with an entry for each dimension of the first.
static th_ints per_dimension(th_step *step, int operand) {
  return th_step_operand_ints(step, operand, step->operands[0]->shape.count);
}

static void dynamic_broadcast_in_dim(th_step *step) {
  step->results[0] = th_step_broadcast(step, step->operands[0], th_step_operand_ints(step, 1, -1),
                                       th_op_ints(step->op, "broadcast_dimensions"));
}

static void dynamic_conv(th_step *step) {
  th_hlo_window window = th_hlo_window_of(step->op);
  th_ints padding = th_step_operand_ints(step, 2, 2 * window.strides.count);
  th_dims low = {0}, high = {0};
  for (int i = 0; i < padding.count; i++)
    th_dims_add(i % 2 ? &high : &low, padding.at[i]);
  window.padding_low = th_dims_ints(&low);
  window.padding_high = th_dims_ints(&high);
  th_step_convolve(step, &window);
}

static void dynamic_gather(th_step *step) { th_step_gather(step, per_dimension(step, 2)); }

static void dynamic_iota(th_step *step) { th_step_iota(step, th_step_operand_ints(step, 0, -1)); }

static void dynamic_pad(th_step *step) {
  step->results[0] = th_step_pad(step, step->operands[0], step->operands[1], per_dimension(step, 2),
                                 per_dimension(step, 3), per_dimension(step, 4));
}

static void dynamic_reshape(th_step *step) {
  step->results[0] = th_step_reshape(step, step->operands[0], th_step_operand_ints(step, 1, -1));
}

static void real_dynamic_slice(th_step *step) {
  step->results[0] = th_step_slice(step, step->operands[0], per_dimension(step, 1),
                                   per_dimension(step, 2), per_dimension(step, 3));
}

static void get_dimension_size(th_step *step) {
  int64_t size = step->operands[0]->shape.at[th_op_int(step->op, "dimension", 0)];
  if (size > INT32_MAX)
    th_step_fail(step, "cannot return the size %" PRId64 " in 32 bits", size);
  th_array_set(th_step_result(step, 0, (th_ints){0}), 0, (th_array_number){.integer = size});
}

// The dimension is cut at its end, or grows by zeros.
static void set_dimension_size(th_step *step) {
  th_array *operand = step->operands[0];
  int64_t dimension = th_op_int(step->op, "dimension", 0);
  th_dims shape = th_dims_from(operand->shape);
  shape.at[dimension] = th_step_operand_ints(step, 1, 1).at[0];
  th_array *result = th_step_result(step, 0, th_dims_ints(&shape));
  TH_EACH_INDEX(index, result->shape) {
    if (th_array_contains(operand, index.at))
      th_array_copy(result, index.place, operand, th_array_place(operand, index.at));
  }
}

const th_step_rule th_step_dynamic_rules[] = {
    {TH_HLO_DYNAMIC_BROADCAST_IN_DIM, .run = dynamic_broadcast_in_dim},
    {TH_HLO_DYNAMIC_CONV, .run = dynamic_conv},
    {TH_HLO_DYNAMIC_GATHER, .run = dynamic_gather},
    {TH_HLO_DYNAMIC_IOTA, .run = dynamic_iota},
    {TH_HLO_DYNAMIC_PAD, .run = dynamic_pad},
    {TH_HLO_DYNAMIC_RESHAPE, .run = dynamic_reshape},
    {TH_HLO_GET_DIMENSION_SIZE, .run = get_dimension_size},
    {TH_HLO_REAL_DYNAMIC_SLICE, .run = real_dynamic_slice},
    {TH_HLO_SET_DIMENSION_SIZE, .run = set_dimension_size},
    {0},
};
