// Convolutions and their two gradients, each of which is one convolution of HLO. The gradient of
// the input is also the transposed convolution.
//
// A filter has the shape [spatial..., inputs of a group, outputs]. A depthwise one has the shape
// [spatial..., channels, multiplier], and is reshaped to have a group for each channel.
#include "legalize/tf/rules.h"

// A variant is the number of spatial dimensions, or this.
enum { DEPTHWISE = 0 };

typedef struct {
  th_tf_window window;
  th_dims filter;      // its shape, in groups
  th_dims filter_axes; // the spatial ones
  int inputs, outputs; // its other two axes
  int64_t groups;
} convolution;

static bool describe(th_tf_op *tf, th_dims input, th_dims filter, convolution *conv) {
  int spatial = tf->variant == DEPTHWISE ? 2 : tf->variant;
  *conv = (convolution){.filter = filter,
                        .filter_axes = th_dims_iota(spatial),
                        .inputs = spatial,
                        .outputs = spatial + 1};
  if (input.count != spatial + 2 || filter.count != spatial + 2)
    return th_decline(tf->op, "the input has shape %s and the filter %s, and both need rank %d",
                      th_tf_show(tf, input), th_tf_show(tf, filter), spatial + 2);
  if (th_ints_find((th_ints){input.at + 1, input.count - 1}, TH_DYNAMIC) >= 0)
    return th_decline(tf->op, "the input has shape %s, and only its batch may be dynamic",
                      th_tf_show(tf, input));
  if (!th_tf_read_window(tf, input, (th_ints){filter.at, spatial}, th_op_ints(tf->op, "strides"),
                         &conv->window))
    return false;
  int64_t channels = input.at[conv->window.channel_axis], taken = filter.at[conv->inputs];
  if (!taken || !channels ||
      (tf->variant == DEPTHWISE
           ? channels != taken
           : channels % taken || filter.at[conv->outputs] % (channels / taken)))
    return th_decline(tf->op, "a filter of shape %s does not fit %" PRId64 " input channels",
                      th_tf_show(tf, filter), channels);
  if (tf->variant == DEPTHWISE) {
    conv->filter.at[conv->outputs] *= taken;
    conv->filter.at[conv->inputs] = 1;
  }
  conv->groups = channels / conv->filter.at[conv->inputs];
  return true;
}

static th_hlo_conv_dims forward_dims(const convolution *conv) {
  const th_tf_window *window = &conv->window;
  return (th_hlo_conv_dims){.input_feature = window->channel_axis,
                            .input_spatial = ints(&window->axes),
                            .kernel_input_feature = conv->inputs,
                            .kernel_output_feature = conv->outputs,
                            .kernel_spatial = ints(&conv->filter_axes),
                            .output_feature = window->channel_axis,
                            .output_spatial = ints(&window->axes),
                            .feature_groups = conv->groups};
}

// (input, filter)
static th_value *forward(th_tf_op *tf) {
  convolution conv;
  if (!th_tf_check_operand(tf, 1, false) ||
      !describe(tf, shape_of(tf->in[0]), shape_of(tf->in[1]), &conv))
    return NULL;
  th_hlo_conv_dims dims = forward_dims(&conv);
  th_hlo_window window = {.strides = ints(&conv.window.strides),
                          .padding_low = ints(&conv.window.low),
                          .padding_high = ints(&conv.window.high),
                          .window_dilations = ints(&conv.window.dilations)};
  return th_hlo_convolution(tf->builder, tf->in[0], th_tf_reshape(tf, tf->in[1], conv.filter),
                            &dims, &window, NULL);
}

// Whether the last operand has the shape of the forward convolution's result.
static bool check_gradient(th_tf_op *tf, th_dims input, const convolution *conv) {
  th_dims expected = th_dims_insert(conv->window.output, 0, input.at[0]);
  expected = th_dims_insert(expected, conv->window.channel_axis, conv->filter.at[conv->outputs]);
  return th_ints_equal(ints(&expected), th_type_shape(tf->in[2]->type)) ||
         th_decline(tf->op, "operand 2 has shape %s, but the convolution's result has shape %s",
                    th_tf_show(tf, shape_of(tf->in[2])), th_tf_show(tf, expected));
}

// [spatial..., inputs of a group, outputs]  =>  [spatial..., inputs, outputs of a group]
static th_value *regroup(th_tf_op *tf, th_value *filter, const convolution *conv) {
  th_dims split = th_dims_insert(conv->filter, conv->outputs, conv->groups), merged = conv->filter;
  merged.at[conv->inputs] *= conv->groups;
  split.at[split.count - 1] = merged.at[conv->outputs] /= conv->groups;
  if (conv->groups > 1 && conv->filter.at[conv->inputs] > 1) {
    th_dims order = th_dims_iota(split.count);
    order.at[conv->inputs] = conv->outputs;
    order.at[conv->outputs] = conv->inputs;
    filter = th_tf_transpose(tf, th_tf_reshape(tf, filter, split), order);
  }
  return th_tf_reshape(tf, filter, merged);
}

// Conv2DBackpropInput may be given only the height and the width.
static bool read_input_shape(th_tf_op *tf, th_dims *input) {
  int64_t channel_axis;
  *input = shape_of(tf->op->results[0]);
  if (!th_tf_check_operand(tf, 1, false))
    return false;
  if (input->count > 0 && shape_of(tf->in[2]).at[0] == TH_DYNAMIC) {
    input->at[0] = TH_DYNAMIC;
    return true;
  }
  if (!th_tf_result_shape(tf, 0, input))
    return false;
  if (tf->variant != 2 || input->count != 2)
    return true;
  if (!th_tf_check_rank(tf, 1, 4, 4) || !th_tf_check_rank(tf, 2, 4, 4) ||
      !th_tf_channel_axis(tf, 4, &channel_axis))
    return false;
  *input = th_dims_insert(*input, 0, shape_of(tf->in[2]).at[0]);
  *input = th_dims_insert(*input, channel_axis, shape_of(tf->in[1]).at[2]);
  return true;
}

// (input's shape, filter, gradient): the flipped filter slides over the gradient, spread out by the
// strides.
static th_value *input_gradient(th_tf_op *tf) {
  th_dims input, low, high;
  convolution conv;
  if (!read_input_shape(tf, &input) || !describe(tf, input, shape_of(tf->in[1]), &conv) ||
      !check_gradient(tf, input, &conv))
    return NULL;
  th_tf_backward_padding(&conv.window, &low, &high);
  th_hlo_conv_dims dims = forward_dims(&conv);
  dims.kernel_input_feature = conv.outputs;
  dims.kernel_output_feature = conv.inputs;
  th_hlo_window window = {.padding_low = ints(&low),
                          .padding_high = ints(&high),
                          .base_dilations = ints(&conv.window.strides),
                          .window_dilations = ints(&conv.window.dilations)};
  th_value *filter = th_tf_reverse(tf, regroup(tf, tf->in[1], &conv), ints(&conv.filter_axes));
  return th_hlo_convolution(tf->builder, tf->in[2], filter, &dims, &window, NULL);
}

// (input, filter's shape, gradient): the gradient slides over the input, and the batch is summed.
static th_value *filter_gradient(th_tf_op *tf) {
  th_dims input = shape_of(tf->in[0]), filter, high = {0};
  convolution conv;
  if (!th_tf_result_shape(tf, 1, &filter) || !describe(tf, input, filter, &conv) ||
      !check_gradient(tf, input, &conv))
    return NULL;
  const th_tf_window *given = &conv.window;
  for (int i = 0; i < given->axes.count; i++) {
    int64_t reach = (given->output.at[i] - 1) * given->strides.at[i] +
                    (given->sizes.at[i] - 1) * given->dilations.at[i] + 1;
    th_dims_add(&high, reach - given->input.at[i] - given->low.at[i]);
  }
  th_hlo_conv_dims dims = {.input_batch = given->channel_axis,
                           .input_spatial = ints(&given->axes),
                           .kernel_output_feature = given->channel_axis,
                           .kernel_spatial = ints(&given->axes),
                           .output_batch = conv.inputs,
                           .output_feature = conv.outputs,
                           .output_spatial = ints(&conv.filter_axes),
                           .batch_groups = conv.groups};
  th_hlo_window window = {.strides = ints(&given->dilations),
                          .padding_low = ints(&given->low),
                          .padding_high = ints(&high),
                          .window_dilations = ints(&given->strides)};
  return th_tf_reshape(
      tf, th_hlo_convolution(tf->builder, tf->in[0], tf->in[2], &dims, &window, NULL), filter);
}

const th_tf_rule th_tf_convolution_rules[] = {
    {"Conv2D", 2, forward, .variant = 2, ANY_SHAPE},
    {"Conv2DBackpropFilter", 3, filter_gradient, .variant = 2},
    {"Conv2DBackpropInput", 3, input_gradient, .variant = 2, ANY_SHAPE},
    {"Conv3D", 2, forward, .variant = 3, ANY_SHAPE},
    {"Conv3DBackpropFilterV2", 3, filter_gradient, .variant = 3},
    {"Conv3DBackpropInputV2", 3, input_gradient, .variant = 3, ANY_SHAPE},
    {"DepthwiseConv2dNative", 2, forward, .variant = DEPTHWISE, ANY_SHAPE},
    {"DepthwiseConv2dNativeBackpropFilter", 3, filter_gradient, .variant = DEPTHWISE},
    {"DepthwiseConv2dNativeBackpropInput", 3, input_gradient, .variant = DEPTHWISE, ANY_SHAPE},
    {0},
};
