// Steps for batch normalization. The plain ops are the specification's decomposition.
#include "generator.h"

// Combines each element with its feature's.
static value *by_feature(generator *g, const char *name, value *x, value *vector, int feature) {
  return binary_op(g, name, x, broadcast(g, vector, x->shape, (th_dims){{feature}, 1}));
}

static value *sum(generator *g, value *x, int feature) {
  th_dims others = th_dims_others(x->shape.count, TH_INTS(feature));
  value *zero = constant(g, x->element, (th_dims){0}, 0);
  const char *details = FORMAT(g, "(%s) {dimensions = %s}", binary_region(g, "add", x->element),
                               array_text(g, others));
  return write_value(g, "reduce", VALUES(x, zero), details,
                     new_value(g, x->element, (th_dims){{x->shape.at[feature]}, 1}, NO_FACTS));
}

static double terms(const value *x, int feature) {
  return (double)x->count / (double)th_max(x->shape.at[feature], 1);
}

static value *mean(generator *g, value *x, int feature) {
  value *total = sum(g, x, feature);
  return binary_op(g, "divide", total, constant_like(g, total, terms(x, feature)));
}

// Epsilon is 1.
static value *over_deviation(generator *g, value *x, value *variance, int feature) {
  value *deviation =
      unary_op(g, "sqrt", binary_op(g, "add", variance, constant_like(g, variance, 1)));
  return by_feature(g, "divide", x, deviation, feature);
}

// The operands are x, scale, offset, mean and variance.
static value *normalize(generator *g, value *const *operands, int feature) {
  value *centered = by_feature(g, "subtract", operands[0], operands[3], feature);
  value *unit = over_deviation(g, centered, operands[4], feature);
  return by_feature(g, "add", by_feature(g, "multiply", unit, operands[1], feature), operands[2],
                    feature);
}

static const char *details_text(generator *g, int feature) {
  return FORMAT(g, "{epsilon = 1.0 : f32, feature_index = %d}", feature);
}

// Narrow floats are computed in f32.
static value *inference_step(generator *g) {
  value *x = pick(g, REAL, 1), *operands[5], *wide[5];
  int feature = (int)between(g, 0, x->shape.count - 1);
  for (int i = 0; i < 5; i++) {
    operands[i] = i ? obtain(g, x->element, (th_dims){{x->shape.at[feature]}, 1}) : x;
    wide[i] = at_least(g, operands[i], 32);
  }
  value *plain = convert(g, normalize(g, wide, feature), x->element);
  return write_shorthand(g, plain, "batch_norm_inference", (values){operands, 5},
                         details_text(g, feature));
}

static void train(generator *g, value **operands, int feature, value **results) {
  results[1] = operands[3] = mean(g, operands[0], feature);
  value *centered = by_feature(g, "subtract", operands[0], results[1], feature);
  results[2] = operands[4] = mean(g, binary_op(g, "multiply", centered, centered), feature);
  results[0] = normalize(g, operands, feature);
}

// The operands are x, scale, mean, variance and the output's gradient.
static void differentiate(generator *g, value **operands, int feature, value **results) {
  value *variance = operands[3] = unary_op(g, "abs", operands[3]), *gradient = operands[4];
  value *centered = by_feature(g, "subtract", operands[0], operands[2], feature);
  value *unit = over_deviation(g, centered, variance, feature);
  value *product = binary_op(g, "multiply", gradient, unit);
  value *rest = by_feature(g, "subtract", gradient, mean(g, gradient, feature), feature);
  rest = binary_op(g, "subtract", rest,
                   by_feature(g, "multiply", unit, mean(g, product, feature), feature));
  results[0] =
      over_deviation(g, by_feature(g, "multiply", rest, operands[1], feature), variance, feature);
  results[1] = sum(g, product, feature);
  results[2] = sum(g, gradient, feature);
}

// With operands up to 9, a normalized element is at most 18. Each result is then off by at most
// n + 16 roundings of the largest size that it can have.
static value *training_step(generator *g) {
  th_type *element = wide_real(g);
  th_dims shape = random_shape(g, (int)between(g, 1, 4), th_min(g->budget, 5000));
  int feature = (int)between(g, 0, shape.count - 1);
  bool is_gradient = chance(g, 50);
  value *operands[5], *plain[3], *results[3];
  for (int i = 0; i < (is_gradient ? 5 : 3); i++)
    operands[i] = digits(g, element, i % 4 ? (th_dims){{shape.at[feature]}, 1} : shape);
  int exact_values = g->pool.count;
  (is_gradient ? differentiate : train)(g, operands, feature, plain);
  g->pool.count = exact_values;
  write_shorthands(g, (values){plain, 3}, is_gradient ? "batch_norm_grad" : "batch_norm_training",
                   (values){operands, is_gradient ? 5 : 3}, details_text(g, feature), results);
  double n = terms(operands[0], feature);
  double largest[2][3] = {{9 * 18 + 9, 0, 18 * 18}, {9 * 18 * 18 * 10, 9 * 18 * n, 0}};
  for (int i = 0; i < 3; i++) {
    results[i]->distance = largest[is_gradient][i] * (n + 16) / exact_limit(element);
    offer(g, results[i]);
  }
  return NULL;
}

const step normalization_steps[] = {
    {inference_step, .weight = 3}, {training_step, 3, ONLY_IN_MAIN}, {0}};
