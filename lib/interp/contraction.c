// dot_general, and the sums of products that convolution is made of too.
#include "interp/contraction.h"

#include "interp/long_sum.h"
#include "interp/scalar.h"
#include "ir/type.h"

// The result's element type, except that narrow floats accumulate in f32.
static th_type *accumulator_type(th_step *step) {
  th_type *element = th_type_element(th_op_result_type(step->op, 0));
  return th_is_narrow_float(element) ? th_type_get_float(th_op_context(step->op), TH_F32) : element;
}

th_array *th_contraction_arrange(th_step *step, int operand, th_ints first, th_ints second,
                                 th_ints third) {
  th_dims order = th_dims_join(first, second, third);
  th_array *converted = th_step_convert(step, step->operands[operand], accumulator_type(step));
  return th_step_transpose(step, converted, th_dims_ints(&order));
}

void th_contraction_finish(th_step *step, th_array *sums) {
  step->results[0] = th_step_convert(step, sums, th_type_element(th_op_result_type(step->op, 0)));
}

static th_array_number long_sum(const th_array *lhs, int64_t left, const th_array *rhs,
                                int64_t right, int64_t depth) {
  th_long_sum real = {0}, imag = {0};
  if (lhs->element.kind == TH_ARRAY_REAL && lhs->element.float_kind == TH_F32) {
    // A double has bits enough to spare.
    for (int64_t k = 0; k < depth; k++)
      real.sum +=
          (double)((const float *)lhs->data)[left + k] * ((const float *)rhs->data)[right + k];
    return (th_array_number){.real = real.sum};
  }
  for (int64_t k = 0; k < depth; k++) {
    th_array_number x = th_array_get(lhs, left + k), y = th_array_get(rhs, right + k);
    th_long_sum_add(&real, x.real * y.real - x.imag * y.imag);
    th_long_sum_add(&imag, x.real * y.imag + x.imag * y.real);
  }
  return (th_array_number){.real = th_long_sum_value(real), .imag = th_long_sum_value(imag)};
}

void th_contraction_sum(th_array *sums, int64_t place, const th_array *lhs, int64_t left,
                        const th_array *rhs, int64_t right, int64_t depth) {
  if (depth > TH_RT_LONGEST_SERIAL_SUM && !th_array_is_integer(&sums->element)) {
    th_array_set(sums, place, long_sum(lhs, left, rhs, right, depth));
    return;
  }
  if (sums->element.kind == TH_ARRAY_REAL && sums->element.float_kind == TH_F32) {
    // The same as below, but quick enough for whole models.
    float sum = 0;
    for (int64_t k = 0; k < depth; k++)
      sum += ((const float *)lhs->data)[left + k] * ((const float *)rhs->data)[right + k];
    ((float *)sums->data)[place] = sum;
    return;
  }
  const th_scalar_meaning *add = th_scalar_meaning_of(TH_HLO_ADD);
  const th_scalar_meaning *multiply = th_scalar_meaning_of(TH_HLO_MULTIPLY);
  for (int64_t k = 0; k < depth; k++) {
    th_array_number sum = th_array_get(sums, place);
    th_array_set(sums, place,
                 th_scalar_apply(multiply, &sums->element, th_array_get(lhs, left + k),
                                 th_array_get(rhs, right + k)));
    th_array_set(sums, place, th_scalar_apply(add, &sums->element, sum, th_array_get(sums, place)));
  }
}

static th_dims free_dimensions(th_array *operand, th_ints batching, th_ints contracting) {
  th_dims bound = th_dims_join(batching, contracting, (th_ints){0});
  return th_dims_others(operand->shape.count, th_dims_ints(&bound));
}

static void dot_general(th_step *step) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(step->op);
  th_ints lhs_shape = step->operands[0]->shape, rhs_shape = step->operands[1]->shape;
  th_dims lhs_free = free_dimensions(step->operands[0], dims.lhs_batching, dims.lhs_contracting);
  th_dims rhs_free = free_dimensions(step->operands[1], dims.rhs_batching, dims.rhs_contracting);
  th_array *lhs = th_contraction_arrange(step, 0, dims.lhs_batching, th_dims_ints(&lhs_free),
                                         dims.lhs_contracting);
  th_array *rhs = th_contraction_arrange(step, 1, dims.rhs_batching, th_dims_ints(&rhs_free),
                                         dims.rhs_contracting);

  th_dims batch_shape = th_dims_pick(lhs_shape, dims.lhs_batching);
  th_dims row_shape = th_dims_pick(lhs_shape, th_dims_ints(&lhs_free));
  th_dims column_shape = th_dims_pick(rhs_shape, th_dims_ints(&rhs_free));
  th_dims depth_shape = th_dims_pick(lhs_shape, dims.lhs_contracting);
  th_dims shape = th_dims_join(th_dims_ints(&batch_shape), th_dims_ints(&row_shape),
                               th_dims_ints(&column_shape));
  th_array *sums = th_step_array(step, lhs->element.type, th_dims_ints(&shape));

  int64_t rows = th_ints_product(th_dims_ints(&row_shape));
  int64_t columns = th_ints_product(th_dims_ints(&column_shape));
  int64_t depth = th_ints_product(th_dims_ints(&depth_shape));
  th_step_spend(step, sums->count, depth);
  for (int64_t place = 0; place < sums->count; place++) {
    int64_t row = place / columns, batch = row / rows, column = batch * columns + place % columns;
    th_contraction_sum(sums, place, lhs, row * depth, rhs, column * depth, depth);
  }
  th_contraction_finish(step, sums);
}

const th_step_rule th_step_contraction_rules[] = {
    {TH_HLO_DOT_GENERAL, .run = dot_general},
    {0},
};
