// Activations, normalizations and losses, with their gradients.
#include "legalize/tf/rules.h"

#include <math.h>

static const double SELU_SCALE = 1.0507009873554804934193349852946;
static const double SELU_SCALE_ALPHA = 1.7580993408473768599402175208123;

// ---- Activations

static th_value *is_positive(th_tf_op *tf, th_value *x) { return IS(x, GT, NUMBER(x, 0)); }
static th_value *times(th_tf_op *tf, th_value *x, double factor) {
  return MUL(x, NUMBER(x, factor));
}
static th_value *plus(th_tf_op *tf, th_value *x, double term) { return ADD(x, NUMBER(x, term)); }
static double leak(th_tf_op *tf) { return th_tf_float(tf, "alpha", 0.2F); }

static th_value *relu(th_tf_op *tf) { return BINARY(MAXIMUM, tf->in[0], NUMBER(tf->in[0], 0)); }
static th_value *relu6(th_tf_op *tf) { return BINARY(MINIMUM, relu(tf), NUMBER(tf->in[0], 6)); }

static th_value *leaky_relu(th_tf_op *tf) {
  th_value *x = tf->in[0];
  return SELECT(is_positive(tf, x), x, times(tf, x, leak(tf)));
}

static th_value *elu(th_tf_op *tf) {
  th_value *x = tf->in[0];
  return SELECT(is_positive(tf, x), x, UNARY(EXPONENTIAL_MINUS_ONE, x));
}

static th_value *selu(th_tf_op *tf) {
  th_value *x = tf->in[0];
  return SELECT(is_positive(tf, x), times(tf, x, SELU_SCALE),
                times(tf, UNARY(EXPONENTIAL_MINUS_ONE, x), SELU_SCALE_ALPHA));
}

// log(1 + exp(x)) = max(x, 0) + log1p(exp(-|x|)), which cannot overflow.
static th_value *softplus(th_tf_op *tf) {
  return ADD(relu(tf),
             UNARY(LOG_PLUS_ONE, UNARY(EXPONENTIAL, UNARY(NEGATE, UNARY(ABS, tf->in[0])))));
}

static th_value *softsign(th_tf_op *tf) {
  return DIV(tf->in[0], plus(tf, UNARY(ABS, tf->in[0]), 1));
}

// ---- Gradients of activations. These take dy, then x or y.

static th_value *relu_grad(th_tf_op *tf) {
  return SELECT(is_positive(tf, tf->in[1]), tf->in[0], NUMBER(tf->in[0], 0));
}

static th_value *relu6_grad(th_tf_op *tf) {
  th_value *x = tf->in[1];
  return SELECT(IS(x, LT, NUMBER(x, 6)), relu_grad(tf), NUMBER(x, 0));
}

static th_value *leaky_relu_grad(th_tf_op *tf) {
  return SELECT(is_positive(tf, tf->in[1]), tf->in[0], times(tf, tf->in[0], leak(tf)));
}

static th_value *elu_grad(th_tf_op *tf) {
  th_value *dy = tf->in[0], *y = tf->in[1];
  return SELECT(IS(y, LT, NUMBER(y, 0)), MUL(dy, plus(tf, y, 1)), dy);
}

static th_value *selu_grad(th_tf_op *tf) {
  th_value *dy = tf->in[0], *y = tf->in[1];
  return SELECT(IS(y, LT, NUMBER(y, 0)), MUL(dy, plus(tf, y, SELU_SCALE_ALPHA)),
                times(tf, dy, SELU_SCALE));
}

static th_value *softplus_grad(th_tf_op *tf) { return MUL(tf->in[0], UNARY(LOGISTIC, tf->in[1])); }

static th_value *softsign_grad(th_tf_op *tf) {
  th_value *denominator = plus(tf, UNARY(ABS, tf->in[1]), 1);
  return DIV(tf->in[0], MUL(denominator, denominator));
}

// ---- Gradients of elementary functions. These take y, then dy.

static th_value *sigmoid_grad(th_tf_op *tf) {
  th_value *y = th_tf_conjugate(tf, tf->in[0]);
  return MUL(MUL(tf->in[1], y), SUB(NUMBER(y, 1), y));
}

static th_value *tanh_grad(th_tf_op *tf) {
  th_value *y = th_tf_conjugate(tf, tf->in[0]);
  return MUL(tf->in[1], SUB(NUMBER(y, 1), MUL(y, y)));
}

static th_value *sqrt_grad(th_tf_op *tf) {
  return DIV(times(tf, tf->in[1], 0.5), th_tf_conjugate(tf, tf->in[0]));
}

static th_value *rsqrt_grad(th_tf_op *tf) {
  th_value *y = th_tf_conjugate(tf, tf->in[0]);
  return MUL(times(tf, MUL(tf->in[1], y), -0.5), MUL(y, y));
}

static th_value *reciprocal_grad(th_tf_op *tf) {
  th_value *y = th_tf_conjugate(tf, tf->in[0]);
  return MUL(UNARY(NEGATE, tf->in[1]), MUL(y, y));
}

// ---- Biases

static th_value *bias_add(th_tf_op *tf) {
  int64_t axis;
  if (!th_tf_channel_axis(tf, rank_of(tf->in[0]), &axis))
    return NULL;
  return ADD(tf->in[0], th_tf_spread(tf, tf->in[1], tf->in[0], axis));
}

static th_value *sum_for_each_channel(th_tf_op *tf, th_value *x, int64_t axis) {
  th_dims others = th_dims_others(rank_of(x), TH_INTS(axis));
  return th_tf_reduce(tf, TH_HLO_ADD, x, ints(&others));
}

static th_value *bias_add_grad(th_tf_op *tf) {
  int64_t axis;
  if (!th_tf_channel_axis(tf, rank_of(tf->in[0]), &axis))
    return NULL;
  return CONVERT(sum_for_each_channel(tf, th_tf_widen(tf, tf->in[0]), axis), tf->element);
}

// ---- Softmax and losses

// Reduces along the last axis, and spreads the result back over it.
static th_value *across_classes(th_tf_op *tf, int kind, th_value *x, bool takes_log) {
  th_dims shape = shape_of(x), rows = th_dims_iota((int)th_max(shape.count - 1, 0));
  th_value *reduced = th_tf_reduce(tf, kind, x, TH_INTS(rows.count));
  return th_hlo_broadcast_in_dim(tf->builder, takes_log ? UNARY(LOG, reduced) : reduced,
                                 ints(&shape), ints(&rows));
}

static th_value *softmax_of(th_tf_op *tf, th_value *logits, bool takes_log) {
  th_value *x = th_tf_widen(tf, logits);
  th_value *shifted = SUB(x, across_classes(tf, TH_HLO_MAXIMUM, x, false));
  th_value *powers = UNARY(EXPONENTIAL, shifted);
  th_value *total = across_classes(tf, TH_HLO_ADD, powers, takes_log);
  return takes_log ? SUB(shifted, total) : DIV(powers, total);
}

static th_value *softmax(th_tf_op *tf) {
  if (!th_tf_check_rank(tf, 0, 1, TH_TF_MAX_RANK))
    return NULL;
  return CONVERT(softmax_of(tf, tf->in[0], tf->variant), tf->element);
}

// Both cross entropies yield the loss of each row, and its gradient.
static th_value *finish_cross_entropy(th_tf_op *tf, th_value *terms, th_value *labels) {
  tf->results[1] = CONVERT(SUB(softmax_of(tf, tf->in[0], false), labels), tf->element);
  return CONVERT(UNARY(NEGATE, th_tf_reduce(tf, TH_HLO_ADD, terms, TH_INTS(1))), tf->element);
}

static th_value *cross_entropy(th_tf_op *tf) {
  if (!th_tf_check_rank(tf, 0, 2, 2) || !th_tf_check_result_count(tf, 2))
    return NULL;
  th_value *labels = th_tf_widen(tf, tf->in[1]);
  return finish_cross_entropy(tf, MUL(labels, softmax_of(tf, tf->in[0], true)), labels);
}

static th_value *sparse_cross_entropy(th_tf_op *tf) {
  if (!th_tf_check_rank(tf, 0, 2, 2) || !th_tf_check_result_count(tf, 2))
    return NULL;
  th_value *logits = tf->in[0], *labels = tf->in[1], *first = th_tf_index(tf, 0);
  if (!th_tf_require_range(tf, "label", labels, first, th_tf_size(tf, logits, 1)))
    return NULL;
  th_value *logs = softmax_of(tf, logits, true), *zero = NUMBER(logs, 0);
  th_value *is_label = IS(th_tf_spread(tf, labels, logits, 0), EQ,
                          th_tf_iota(tf, shape_of(logits), element_of(labels), 1));
  // Unchecked, a label that names no class makes its row NaN, as on TensorFlow's accelerators.
  if (tf->is_portable)
    zero =
        SELECT(th_tf_reduce_in_place(tf, TH_HLO_OR, is_label, TH_INTS(1)), zero, NUMBER(logs, NAN));
  return finish_cross_entropy(tf, SELECT(is_label, logs, zero),
                              SELECT(is_label, NUMBER(logs, 1), zero));
}

static th_value *l2_loss(th_tf_op *tf) {
  th_value *x = th_tf_widen(tf, tf->in[0]);
  return CONVERT(times(tf, th_tf_reduce_all(tf, TH_HLO_ADD, MUL(x, x)), 0.5), tf->element);
}

// ---- Normalization

static th_value *local_response_normalization(th_tf_op *tf) {
  th_value *x = th_tf_widen(tf, tf->in[0]);
  int64_t radius = th_op_int(tf->op, "depth_radius", 5);
  if (!th_tf_check_rank(tf, 0, 4, 4))
    return NULL;
  if (radius < 0)
    return DECLINE("depth_radius is %" PRId64 ", and must not be negative", radius);
  radius = th_min(radius, shape_of(x).at[3]);
  th_ints padding = TH_INTS(0, 0, 0, radius);
  th_hlo_window window = {TH_INTS(1, 1, 1, 2 * radius + 1), .padding_low = padding,
                          .padding_high = padding};
  th_value *sum = th_hlo_reduce_window(tf->builder, TH_HLO_ADD, MUL(x, x), NUMBER(x, 0), &window);
  th_value *base =
      plus(tf, times(tf, sum, th_tf_float(tf, "alpha", 1)), th_tf_float(tf, "bias", 1));
  th_value *factor = BINARY(POWER, base, NUMBER(x, -th_tf_float(tf, "beta", 0.5)));
  return CONVERT(MUL(x, factor), tf->element);
}

static double count_for_each_channel(th_value *x, int64_t axis) {
  th_dims others = th_dims_remove(shape_of(x), axis);
  return (double)th_ints_product(ints(&others));
}

static th_value *mean_for_each_channel(th_tf_op *tf, th_value *x, int64_t axis) {
  return DIV(sum_for_each_channel(tf, x, axis), NUMBER(x, count_for_each_channel(x, axis)));
}

static th_value *inverse_deviation(th_tf_op *tf, th_value *variance) {
  return UNARY(RSQRT, plus(tf, variance, th_tf_float(tf, "epsilon", 1e-4F)));
}

static th_value *running_average(th_tf_op *tf, th_value *old, th_value *fresh) {
  double factor = th_tf_float(tf, "exponential_avg_factor", 1);
  return factor == 1 ? fresh : ADD(times(tf, old, 1 - factor), times(tf, fresh, factor));
}

// (x, scale, offset, mean, variance) to y, the running mean and variance, and for the gradient the
// mean and variance that were used, and a value that nothing reads.
static th_value *batch_norm(th_tf_op *tf) {
  th_value *x = CONVERT(tf->in[0], element_of(tf->in[1]));
  th_value *mean = tf->in[3], *variance = tf->in[4];
  bool is_training = th_op_int(tf->op, "is_training", true);
  int64_t axis;
  if (!th_tf_check_result_count(tf, tf->variant) || !th_tf_channel_axis(tf, rank_of(x), &axis))
    return NULL;
  if (is_training && !th_tf_check_operand(tf, 0, false))
    return NULL;
  tf->results[1] = mean;
  tf->results[2] = variance;
  if (is_training)
    mean = mean_for_each_channel(tf, x, axis);
  th_value *centered = SUB(x, th_tf_spread(tf, mean, x, axis));
  if (is_training) {
    double count = count_for_each_channel(x, axis);
    variance = mean_for_each_channel(tf, MUL(centered, centered), axis);
    tf->results[1] = running_average(tf, tf->in[3], mean);
    tf->results[2] =
        running_average(tf, tf->in[4], times(tf, variance, count / fmax(count - 1, 1)));
  }
  th_value *reserves[] = {mean, variance, NUMBER(x, 0)};
  for (int i = 3; i < tf->op->result_count; i++)
    if (reserves[i - 3] && th_types_compatible(reserves[i - 3]->type, tf->op->results[i]->type))
      tf->results[i] = reserves[i - 3];
  th_value *factor = MUL(tf->in[1], inverse_deviation(tf, variance));
  th_value *scaled = MUL(centered, th_tf_spread(tf, factor, x, axis));
  return CONVERT(ADD(scaled, th_tf_spread(tf, tf->in[2], x, axis)), tf->element);
}

// (dy, x, scale, mean, variance) to the gradients of x, scale and offset.
static th_value *batch_norm_grad(th_tf_op *tf) {
  th_value *scale = tf->in[2];
  th_value *dy = CONVERT(tf->in[0], element_of(scale));
  th_value *x = CONVERT(tf->in[1], element_of(scale));
  int64_t axis;
  if (!th_tf_check_result_count(tf, 5) || !th_tf_channel_axis(tf, rank_of(x), &axis))
    return NULL;
  th_value *inverse = inverse_deviation(tf, tf->in[4]);
  th_value *normal =
      MUL(SUB(x, th_tf_spread(tf, tf->in[3], x, axis)), th_tf_spread(tf, inverse, x, axis));
  tf->results[1] = sum_for_each_channel(tf, MUL(dy, normal), axis);
  tf->results[2] = sum_for_each_channel(tf, dy, axis);
  if (th_op_int(tf->op, "is_training", true)) {
    th_value *through_statistics = ADD(MUL(normal, th_tf_spread(tf, tf->results[1], x, axis)),
                                       th_tf_spread(tf, tf->results[2], x, axis));
    dy = SUB(dy, DIV(through_statistics, NUMBER(x, count_for_each_channel(x, axis))));
  }
  return CONVERT(MUL(dy, th_tf_spread(tf, MUL(scale, inverse), x, axis)), tf->element);
}

const th_tf_rule th_tf_nn_rules[] = {
    {"Elu", 1, elu, ANY_SHAPE},
    {"LeakyRelu", 1, leaky_relu, ANY_SHAPE},
    {"Relu", 1, relu, ANY_SHAPE},
    {"Relu6", 1, relu6, ANY_SHAPE},
    {"Selu", 1, selu, ANY_SHAPE},
    {"Softplus", 1, softplus, ANY_SHAPE},
    {"Softsign", 1, softsign, ANY_SHAPE},

    {"EluGrad", 2, elu_grad, ANY_SHAPE, SAME_SHAPES},
    {"LeakyReluGrad", 2, leaky_relu_grad, ANY_SHAPE, SAME_SHAPES},
    {"ReciprocalGrad", 2, reciprocal_grad, ANY_SHAPE, SAME_SHAPES},
    {"Relu6Grad", 2, relu6_grad, ANY_SHAPE, SAME_SHAPES},
    {"ReluGrad", 2, relu_grad, ANY_SHAPE, SAME_SHAPES},
    {"RsqrtGrad", 2, rsqrt_grad, ANY_SHAPE, SAME_SHAPES},
    {"SeluGrad", 2, selu_grad, ANY_SHAPE, SAME_SHAPES},
    {"SigmoidGrad", 2, sigmoid_grad, ANY_SHAPE, SAME_SHAPES},
    {"SoftplusGrad", 2, softplus_grad, ANY_SHAPE, SAME_SHAPES},
    {"SoftsignGrad", 2, softsign_grad, ANY_SHAPE, SAME_SHAPES},
    {"SqrtGrad", 2, sqrt_grad, ANY_SHAPE, SAME_SHAPES},
    {"TanhGrad", 2, tanh_grad, ANY_SHAPE, SAME_SHAPES},

    {"BiasAdd", 2, bias_add, ANY_SHAPE},
    {"BiasAddGrad", 1, bias_add_grad, ANY_SHAPE},
    {"BiasAddV1", 2, bias_add, ANY_SHAPE},
    {"L2Loss", 1, .convert = l2_loss},
    {"LRN", 1, .convert = local_response_normalization},
    {"SoftmaxCrossEntropyWithLogits", 2, .convert = cross_entropy},
    {"SparseSoftmaxCrossEntropyWithLogits", 2, .convert = sparse_cross_entropy},
    // The variant says whether to take the logarithm.
    {"LogSoftmax", 1, softmax, .variant = true},
    {"Softmax", 1, softmax, .variant = false},
    // The variant is the number of results.
    {"FusedBatchNorm", 5, batch_norm, .variant = 5, ANY_SHAPE},
    {"FusedBatchNormV2", 5, batch_norm, .variant = 5, ANY_SHAPE},
    {"FusedBatchNormV3", 5, batch_norm, .variant = 6, ANY_SHAPE},
    {"FusedBatchNormGrad", 5, .convert = batch_norm_grad},
    {"FusedBatchNormGradV2", 5, .convert = batch_norm_grad},
    {"FusedBatchNormGradV3", 6, .convert = batch_norm_grad},
    {0},
};
