// Ops that make tensors, or rearrange their elements without looking at them.
#include "interp/step.h"

static const char *describe(th_step *step, th_ints ints) {
  return th_ints_str(th_op_context(step->op), ints);
}

static th_ints declared_shape(th_step *step) {
  return th_type_shape(th_op_result_type(step->op, 0));
}

static void constant(th_step *step) {
  step->results[0] = th_step_constant(step, th_op_attr(step->op, "value"));
}

static const char *lacks_data(th_op *op) {
  return th_attr_is(th_op_attr(op, "value"), TH_ATTR_DENSE)
             ? NULL
             : "its elements are missing; print the program again without eliding large constants";
}

static void copy(th_step *step) { step->results[0] = step->operands[0]; }

th_array *th_step_iota(th_step *step, th_ints shape) {
  int64_t dimension = th_op_int(step->op, "iota_dimension", 0);
  if (dimension >= shape.count)
    th_step_fail(step, "counts along dimension %" PRId64 " of the shape %s", dimension,
                 describe(step, shape));
  th_array *result = th_step_result(step, 0, shape);
  th_array *number =
      th_step_array(step, th_type_get_int(th_op_context(step->op), 64), (th_ints){0});
  TH_EACH_INDEX(index, result->shape) {
    th_array_set(number, 0, (th_array_number){.integer = index.at[dimension]});
    th_array_copy(result, index.place, number, 0);
  }
  return result;
}

static void iota(th_step *step) { th_step_iota(step, declared_shape(step)); }

th_array *th_step_broadcast(th_step *step, th_array *operand, th_ints shape, th_ints dimensions) {
  for (int d = 0; d < dimensions.count; d++)
    if (dimensions.at[d] >= shape.count ||
        (operand->shape.at[d] != 1 && operand->shape.at[d] != shape.at[dimensions.at[d]]))
      th_step_fail(step, "cannot broadcast the shape %s to %s along the dimensions %s",
                   describe(step, operand->shape), describe(step, shape),
                   describe(step, dimensions));
  th_array *result = th_step_array(step, operand->element.type, shape);
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, shape) {
    for (int d = 0; d < dimensions.count; d++)
      operand_index[d] = operand->shape.at[d] == 1 ? 0 : index.at[dimensions.at[d]];
    th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
  return result;
}

// A bounded dimension of the result has the size of the operand's.
static void broadcast_in_dim(th_step *step) {
  th_ints dimensions = th_op_ints(step->op, "broadcast_dimensions");
  th_dims shape = th_dims_from(declared_shape(step));
  for (int d = 0; d < dimensions.count; d++)
    if (dimensions.at[d] < shape.count && shape.at[dimensions.at[d]] == TH_DYNAMIC)
      shape.at[dimensions.at[d]] = step->operands[0]->shape.at[d];
  step->results[0] = th_step_broadcast(step, step->operands[0], th_dims_ints(&shape), dimensions);
}

th_array *th_step_reshape(th_step *step, th_array *operand, th_ints shape) {
  if (th_ints_product(shape) != operand->count)
    th_step_fail(step, "cannot reshape %s, which has %" PRId64 " elements, to %s",
                 describe(step, operand->shape), operand->count, describe(step, shape));
  return th_step_view(step, operand->element.type, shape, operand->data, operand);
}

// A bounded dimension of the result takes what the others leave.
static void reshape(th_step *step) {
  th_dims shape = th_dims_from(declared_shape(step));
  int bounded = th_ints_find(th_dims_ints(&shape), TH_DYNAMIC);
  if (bounded >= 0) {
    shape.at[bounded] = 1;
    shape.at[bounded] = step->operands[0]->count / th_max(th_ints_product(th_dims_ints(&shape)), 1);
  }
  step->results[0] = th_step_reshape(step, step->operands[0], th_dims_ints(&shape));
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
  th_dims shape = th_dims_from(step->operands[0]->shape);
  for (int i = 1; i < step->operand_count; i++)
    shape.at[dimension] += step->operands[i]->shape.at[dimension];
  th_array *result = th_step_result(step, 0, th_dims_ints(&shape));

  int64_t start = 0, stride = th_dims_strides(result->shape).at[dimension];
  for (int i = 0; i < step->operand_count && result->count; i++) {
    th_array *input = step->operands[i];
    TH_EACH_INDEX(index, input->shape) {
      th_array_copy(result, th_array_place(result, index.at) + start * stride, input, index.place);
    }
    start += input->shape.at[dimension];
  }
}

// -1 if the padding is not valid.
static int64_t padded_size(int64_t size, int64_t low, int64_t high, int64_t interior) {
  int64_t padded;
  bool fits = interior >= 0 && th_checked_multiply(th_max(size - 1, 0), interior, &padded) &&
              th_checked_add(padded, size, &padded) && th_checked_add(padded, low, &padded) &&
              th_checked_add(padded, high, &padded);
  return fits ? padded : -1;
}

th_array *th_step_pad(th_step *step, th_array *operand, th_array *padding_value, th_ints low,
                      th_ints high, th_ints interior) {
  th_dims shape = th_dims_from(operand->shape);
  for (int d = 0; d < shape.count; d++) {
    shape.at[d] = padded_size(shape.at[d], low.at[d], high.at[d], interior.at[d]);
    if (shape.at[d] < 0)
      th_step_fail(step, "cannot pad the shape %s by low %s, high %s and interior %s",
                   describe(step, operand->shape), describe(step, low), describe(step, high),
                   describe(step, interior));
  }
  th_array *result = th_step_broadcast(step, padding_value, th_dims_ints(&shape), (th_ints){0});
  int64_t result_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, operand->shape) {
    for (int d = 0; d < shape.count; d++)
      result_index[d] = low.at[d] + index.at[d] * interior.at[d] + index.at[d];
    if (th_array_contains(result, result_index))
      th_array_copy(result, th_array_place(result, result_index), operand, index.place);
  }
  return result;
}

static void pad(th_step *step) {
  step->results[0] = th_step_pad(
      step, step->operands[0], step->operands[1], th_op_ints(step->op, "edge_padding_low"),
      th_op_ints(step->op, "edge_padding_high"), th_op_ints(step->op, "interior_padding"));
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
