// The batch norm ops, as the specification defines them. Narrow floats are computed in f32.
#include "legalize/expand/expand.h"
#include "legalize/expand/formula.h"

typedef struct {
  th_builder *builder;
  th_op *op;
  th_type *element;
  th_value *input;
  int64_t feature;
} norm;

static th_value *operand(norm *norm, int index) {
  return th_expand_convert(norm->builder, th_op_operand(norm->op, index), norm->element);
}

static norm start(th_builder *builder, th_op *op) {
  th_type *given = th_value_element(th_op_operand(op, 0));
  norm norm = {builder, op, th_formula_element(given, TH_FORMULA_AT_LEAST_F32),
               .feature = th_op_int(op, "feature_index", 0)};
  norm.input = operand(&norm, 0);
  return norm;
}

static bool finish(norm *norm, th_value **results, int count) {
  for (int i = 0; i < count; i++) {
    th_type *element = th_type_element(th_op_result_type(norm->op, i));
    results[i] = th_expand_convert(norm->builder, results[i], element);
    if (!results[i])
      return false;
  }
  th_op_replace(norm->op, (th_values){results, count});
  return true;
}

// Combines each element of `whole` with its feature's element of `per_feature`.
static th_value *by_feature(norm *norm, int kind, th_value *whole, th_value *per_feature) {
  th_value *spread =
      th_expand_broadcast_like(norm->builder, per_feature, norm->input, TH_INTS(norm->feature));
  return th_hlo_binary(norm->builder, kind, whole, spread);
}

static th_value *with_number(norm *norm, int kind, th_value *value, double number) {
  if (!value)
    return NULL;
  return th_hlo_binary(norm->builder, kind, value,
                       th_expand_splat_like(norm->builder, value, norm->element, number));
}

static th_value *feature_sum(norm *norm, th_value *whole) {
  th_dims others = th_dims_others(th_value_shape(norm->input).count, TH_INTS(norm->feature));
  return th_expand_sum(norm->builder, whole, th_dims_ints(&others));
}

static th_value *per_element(norm *norm, th_value *sum) {
  th_ints shape = th_value_shape(norm->input);
  double count = 1;
  for (int i = 0; i < shape.count; i++)
    count *= i == norm->feature ? 1 : (double)shape.at[i];
  return with_number(norm, TH_HLO_DIVIDE, sum, count);
}

static th_value *deviation(norm *norm, th_value *variance) {
  double epsilon = th_attr_float(th_op_attr(norm->op, "epsilon"));
  return th_hlo_unary(norm->builder, TH_HLO_SQRT, with_number(norm, TH_HLO_ADD, variance, epsilon));
}

// centered / deviation * scale + offset
static th_value *normalize(norm *norm, th_value *centered, th_value *variance) {
  th_value *unit = by_feature(norm, TH_HLO_DIVIDE, centered, deviation(norm, variance));
  th_value *scaled = by_feature(norm, TH_HLO_MULTIPLY, unit, operand(norm, 1));
  return by_feature(norm, TH_HLO_ADD, scaled, operand(norm, 2));
}

bool th_expand_batch_norm_inference(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  norm norm = start(builder, op);
  th_value *centered = by_feature(&norm, TH_HLO_SUBTRACT, norm.input, operand(&norm, 3));
  th_value *result = normalize(&norm, centered, operand(&norm, 4));
  return finish(&norm, &result, 1);
}

bool th_expand_batch_norm_training(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  norm norm = start(builder, op);
  th_value *mean = per_element(&norm, feature_sum(&norm, norm.input));
  th_value *centered = by_feature(&norm, TH_HLO_SUBTRACT, norm.input, mean);
  th_value *squares = th_hlo_binary(builder, TH_HLO_MULTIPLY, centered, centered);
  th_value *variance = per_element(&norm, feature_sum(&norm, squares));
  th_value *results[] = {normalize(&norm, centered, variance), mean, variance};
  return finish(&norm, results, TH_COUNT(results));
}

// With unit = (input - mean) / deviation, the input's gradient is
//   (gradient - mean(gradient) - unit * mean(gradient * unit)) * scale / deviation
bool th_expand_batch_norm_grad(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  norm norm = start(builder, op);
  th_value *gradient = operand(&norm, 4);
  th_value *spread = deviation(&norm, operand(&norm, 3));
  th_value *centered = by_feature(&norm, TH_HLO_SUBTRACT, norm.input, operand(&norm, 2));
  th_value *unit = by_feature(&norm, TH_HLO_DIVIDE, centered, spread);
  th_value *of_scale = feature_sum(&norm, th_hlo_binary(builder, TH_HLO_MULTIPLY, gradient, unit));
  th_value *of_offset = feature_sum(&norm, gradient);

  th_value *shifted = by_feature(&norm, TH_HLO_SUBTRACT, gradient, per_element(&norm, of_offset));
  th_value *along = by_feature(&norm, TH_HLO_MULTIPLY, unit, per_element(&norm, of_scale));
  th_value *across = th_hlo_binary(builder, TH_HLO_SUBTRACT, shifted, along);
  th_value *gain = th_hlo_binary(builder, TH_HLO_DIVIDE, operand(&norm, 1), spread);
  th_value *results[] = {by_feature(&norm, TH_HLO_MULTIPLY, across, gain), of_scale, of_offset};
  return finish(&norm, results, TH_COUNT(results));
}
