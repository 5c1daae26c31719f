// Batch normalization, by the specification's decomposition into simpler ops.
#include "interp/step.h"

#define ADD(x, y) th_step_elementwise(step, TH_HLO_ADD, x, y)
#define SUBTRACT(x, y) th_step_elementwise(step, TH_HLO_SUBTRACT, x, y)
#define MULTIPLY(x, y) th_step_elementwise(step, TH_HLO_MULTIPLY, x, y)
#define DIVIDE(x, y) th_step_elementwise(step, TH_HLO_DIVIDE, x, y)
#define SQRT(x) th_step_elementwise(step, TH_HLO_SQRT, x, NULL)

static int64_t feature_index(th_step *step) { return th_op_int(step->op, "feature_index", 0); }

// A vector with `value` for each feature.
static th_array *for_each_feature(th_step *step, double value) {
  th_array *operand = step->operands[0];
  th_array *vector =
      th_step_array(step, operand->element.type, TH_INTS(operand->shape.at[feature_index(step)]));
  for (int64_t i = 0; i < vector->count; i++)
    th_array_set(vector, i, (th_array_number){.real = value});
  return vector;
}

static th_array *elements_per_feature(th_step *step) {
  th_array *operand = step->operands[0];
  int64_t count = operand->count / th_max(operand->shape.at[feature_index(step)], 1);
  return for_each_feature(step, (double)count);
}

static th_array *plus_epsilon(th_step *step, th_array *variance) {
  return ADD(variance, for_each_feature(step, th_attr_float(th_op_attr(step->op, "epsilon"))));
}

// From a vector of features to the operand's shape.
static th_array *spread(th_step *step, th_array *vector) {
  return th_step_broadcast(step, vector, step->operands[0]->shape, TH_INTS(feature_index(step)));
}

// And back, by adding.
static th_array *sum(th_step *step, th_array *values) {
  th_array *sums = for_each_feature(step, 0);
  int64_t dimension = feature_index(step);
  TH_EACH_INDEX(index, values->shape) {
    double total =
        th_array_get(sums, index.at[dimension]).real + th_array_get(values, index.place).real;
    th_array_set(sums, index.at[dimension], (th_array_number){.real = total});
  }
  return sums;
}

static th_array *normalize(th_step *step, th_array *mean, th_array *variance) {
  th_array *operand = step->operands[0], *scale = step->operands[1], *offset = step->operands[2];
  th_array *centered = SUBTRACT(operand, spread(step, mean));
  th_array *normalized = DIVIDE(centered, spread(step, SQRT(plus_epsilon(step, variance))));
  return ADD(MULTIPLY(spread(step, scale), normalized), spread(step, offset));
}

static void batch_norm_inference(th_step *step) {
  step->results[0] = normalize(step, step->operands[3], step->operands[4]);
}

static void batch_norm_training(th_step *step) {
  th_array *operand = step->operands[0], *count = elements_per_feature(step);
  th_array *mean = step->results[1] = DIVIDE(sum(step, operand), count);
  th_array *centered = SUBTRACT(operand, spread(step, mean));
  th_array *variance = step->results[2] = DIVIDE(sum(step, MULTIPLY(centered, centered)), count);
  step->results[0] = normalize(step, mean, variance);
}

static void batch_norm_grad(th_step *step) {
  th_array *scale = step->operands[1], *mean = step->operands[2], *grad = step->operands[4];
  th_array *variance = plus_epsilon(step, step->operands[3]), *deviation = SQRT(variance);
  th_array *count = elements_per_feature(step);
  th_array *centered = SUBTRACT(step->operands[0], spread(step, mean));

  th_array *grad_offset = sum(step, grad);
  th_array *through_mean = SUBTRACT(MULTIPLY(grad, spread(step, count)), spread(step, grad_offset));
  th_array *covariance = spread(step, sum(step, MULTIPLY(grad, centered)));
  th_array *through_variance = DIVIDE(MULTIPLY(covariance, centered), spread(step, variance));
  step->results[0] = MULTIPLY(spread(step, DIVIDE(DIVIDE(scale, deviation), count)),
                              SUBTRACT(through_mean, through_variance));
  step->results[1] = sum(step, MULTIPLY(grad, DIVIDE(centered, spread(step, deviation))));
  step->results[2] = grad_offset;
}

const th_step_rule th_step_normalization_rules[] = {
    {TH_HLO_BATCH_NORM_GRAD, .run = batch_norm_grad},
    {TH_HLO_BATCH_NORM_INFERENCE, .run = batch_norm_inference},
    {TH_HLO_BATCH_NORM_TRAINING, .run = batch_norm_training},
    {0},
};
