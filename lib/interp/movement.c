// Ops that make tensors, or rearrange their elements without looking at them.
#include "interp/step.h"

static void constant(th_step *step) {
  step->results[0] = th_step_constant(step, th_op_attr(step->op, "value"));
}

static const char *lacks_data(th_op *op) {
  return th_attr_is(th_op_attr(op, "value"), TH_ATTR_DENSE)
             ? NULL
             : "its elements are missing; print the program again without eliding large constants";
}

static void copy(th_step *step) { step->results[0] = step->operands[0]; }

static void iota(th_step *step) {
  int64_t dimension = th_op_int(step->op, "iota_dimension", 0);
  th_array *result = th_step_result(step, 0, th_result_shape(step->op));
  th_array *number =
      th_step_array(step, th_type_get_int(th_op_context(step->op), 64), (th_ints){0});
  TH_EACH_INDEX(index, result->shape) {
    th_array_set(number, 0, (th_array_number){.integer = index.at[dimension]});
    th_array_copy(result, index.place, number, 0);
  }
}

// Makes the result, by repeating `operand`.
static th_array *broadcast(th_step *step, th_array *operand, th_ints dimensions) {
  th_array *result = th_step_result(step, 0, th_result_shape(step->op));
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, result->shape) {
    for (int d = 0; d < dimensions.count; d++)
      operand_index[d] = operand->shape.at[d] == 1 ? 0 : index.at[dimensions.at[d]];
    th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
  return result;
}

static void broadcast_in_dim(th_step *step) {
  broadcast(step, step->operands[0], th_op_ints(step->op, "broadcast_dimensions"));
}

static void reshape(th_step *step) {
  th_array *operand = step->operands[0];
  step->results[0] =
      th_step_view(step, operand->element.type, th_result_shape(step->op), operand->data, operand);
}

th_array *th_step_transpose(th_step *step, th_array *operand, th_ints permutation) {
  if (th_ints_is_iota(permutation))
    return operand;
  th_dims shape = th_dims_pick(operand->shape, permutation);
  th_array *result = th_step_array(step, operand->element.type, th_dims_ints(&shape));
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, result->shape) {
    for (int d = 0; d < permutation.count; d++)
      operand_index[permutation.at[d]] = index.at[d];
    th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
  return result;
}

static void transpose(th_step *step) {
  step->results[0] =
      th_step_transpose(step, step->operands[0], th_op_ints(step->op, "permutation"));
}

static void reverse(th_step *step) {
  th_array *operand = step->operands[0], *result = th_step_result(step, 0, operand->shape);
  th_ints dimensions = th_op_ints(step->op, "dimensions"), shape = operand->shape;
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, shape) {
    for (int d = 0; d < shape.count; d++)
      operand_index[d] =
          th_ints_find(dimensions, d) < 0 ? index.at[d] : shape.at[d] - 1 - index.at[d];
    th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
}

static void concatenate(th_step *step) {
  int64_t dimension = th_op_int(step->op, "dimension", 0);
  th_array *result = th_step_result(step, 0, th_result_shape(step->op));

  int64_t start = 0, stride = th_dims_strides(result->shape).at[dimension];
  for (int i = 0; i < step->operand_count && result->count; i++) {
    th_array *input = step->operands[i];
    TH_EACH_INDEX(index, input->shape) {
      th_array_copy(result, th_array_place(result, index.at) + start * stride, input, index.place);
    }
    start += input->shape.at[dimension];
  }
}

static void pad(th_step *step) {
  th_ints low = th_op_ints(step->op, "edge_padding_low");
  th_ints interior = th_op_ints(step->op, "interior_padding");
  th_array *operand = step->operands[0], *result = broadcast(step, step->operands[1], (th_ints){0});
  int64_t result_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, operand->shape) {
    for (int d = 0; d < low.count; d++)
      result_index[d] = low.at[d] + index.at[d] * interior.at[d] + index.at[d];
    if (th_array_contains(result, result_index))
      th_array_copy(result, th_array_place(result, result_index), operand, index.place);
  }
}

const th_step_rule th_step_movement_rules[] = {
    {TH_HLO_BROADCAST_IN_DIM, .run = broadcast_in_dim},
    {TH_HLO_CONCATENATE, .run = concatenate},
    {TH_HLO_CONSTANT, .run = constant, .objection = lacks_data},
    {TH_HLO_COPY, .run = copy},
    {TH_HLO_IOTA, .run = iota},
    {TH_HLO_PAD, .run = pad},
    {TH_HLO_RESHAPE, .run = reshape},
    {TH_HLO_REVERSE, .run = reverse},
    {TH_HLO_TRANSPOSE, .run = transpose},
    {0},
};
