// Pooling, and its gradients. TensorFlow pools in one dimension by adding a second.
#include "legalize/tf/rules.h"

// The variant is the input's rank.
static bool read_pool(th_tf_op *tf, th_dims input, th_ints sizes, th_ints strides,
                      th_tf_window *window) {
  if (input.count != tf->variant)
    return th_decline(tf->op, "the input has shape %s, and needs rank %d", th_tf_show(tf, input),
                      tf->variant);
  return th_tf_read_window(tf, input, sizes, strides, window);
}

static bool read_attributes(th_tf_op *tf, th_dims input, th_tf_window *window) {
  return read_pool(tf, input, th_op_ints(tf->op, "ksize"), th_op_ints(tf->op, "strides"), window);
}

// A spatial list, with `filler` added for the batch and the channels.
static th_ints in_full(th_tf_op *tf, const th_tf_window *window, th_dims spatial, int64_t filler) {
  th_dims full = th_dims_insert(th_dims_insert(spatial, 0, filler), window->channel_axis, filler);
  return (th_ints){th_arena_copy(tf->arena, full.at, sizeof *full.at * full.count), full.count};
}

static th_hlo_window hlo_window(th_tf_op *tf, const th_tf_window *window) {
  return (th_hlo_window){.sizes = in_full(tf, window, window->sizes, 1),
                         .strides = in_full(tf, window, window->strides, 1),
                         .padding_low = in_full(tf, window, window->low, 0),
                         .padding_high = in_full(tf, window, window->high, 0)};
}

static th_value *pool(th_tf_op *tf, int kind, th_value *x, th_hlo_window window) {
  return th_hlo_reduce_window(tf->builder, kind, x, th_tf_identity_of(tf, kind, x), &window);
}

// ---- Maximum

// The channels form groups that do not overlap, and the other dimensions stay as they are.
static th_value *max_pool_channels(th_tf_op *tf, int64_t axis, th_ints sizes, th_ints strides) {
  th_dims shape = shape_of(tf->in[0]), others = th_dims_remove(th_dims_from(sizes), axis);
  int64_t group = sizes.at[axis];
  if (!th_ints_all(ints(&others), 1) || !th_ints_equal(sizes, strides) || shape.at[axis] % group)
    return DECLINE("a window over channels must divide them, span nothing else and equal the "
                   "strides, but the shape is %s, the window %s and the strides %s",
                   th_tf_show(tf, shape), th_ints_str(tf->context, sizes),
                   th_ints_str(tf->context, strides));
  return pool(tf, TH_HLO_MAXIMUM, tf->in[0], (th_hlo_window){sizes, .strides = strides});
}

static th_value *max_pool_with(th_tf_op *tf, th_ints sizes, th_ints strides) {
  th_tf_window window;
  int64_t axis;
  if (tf->variant == 4 && rank_of(tf->in[0]) == 4 && sizes.count == 4 &&
      th_tf_channel_axis(tf, 4, &axis) && sizes.at[axis] > 1)
    return max_pool_channels(tf, axis, sizes, strides);
  if (!read_pool(tf, shape_of(tf->in[0]), sizes, strides, &window))
    return NULL;
  return pool(tf, TH_HLO_MAXIMUM, tf->in[0], hlo_window(tf, &window));
}

static th_value *max_pool(th_tf_op *tf) {
  return max_pool_with(tf, th_op_ints(tf->op, "ksize"), th_op_ints(tf->op, "strides"));
}

static th_value *max_pool_v2(th_tf_op *tf) {
  th_ints sizes, strides;
  return th_tf_ints(tf, 1, &sizes) && th_tf_ints(tf, 2, &strides)
             ? max_pool_with(tf, sizes, strides)
             : NULL;
}

static th_region *first_is_at_least_second(th_tf_op *tf, th_type *scalar) {
  th_block *block = th_block_create(tf->context, TH_TYPES(scalar, scalar));
  th_place place = th_builder_set_place(tf->builder, th_at_end(block));
  th_hlo_return(tf->builder,
                TH_VALUES(IS(th_block_argument(block, 0), GE, th_block_argument(block, 1))));
  th_builder_set_place(tf->builder, place);
  return th_region_create(tf->context, block);
}

// (input, output, gradient)
static th_value *max_pool_grad(th_tf_op *tf) {
  th_value *x = tf->in[0], *zero = NUMBER(x, 0);
  th_tf_window given;
  if (!zero || !read_attributes(tf, shape_of(x), &given))
    return NULL;
  th_hlo_window window = hlo_window(tf, &given);
  th_builder *builder = tf->builder;
  return TH_BUILD(
      builder, .kind = TH_HLO_SELECT_AND_SCATTER, .operands = TH_VALUES(x, tf->in[2], zero),
      .attrs =
          TH_NAMED_ATTRS(th_named("window_dimensions", th_hlo_ints_attr(builder, window.sizes)),
                         th_named("window_strides", th_hlo_ints_attr(builder, window.strides)),
                         th_named("padding", th_hlo_padding_attr(builder, window.padding_low,
                                                                 window.padding_high))),
      .regions = TH_REGIONS(first_is_at_least_second(tf, zero->type),
                            th_hlo_binary_region(builder, TH_HLO_ADD, element_of(x))));
}

// ---- Average

// Divides by the number of elements in each window. Padding does not count.
static th_value *divide_by_counts(th_tf_op *tf, th_value *x, const th_tf_window *window) {
  if (!x || (th_ints_all(ints(&window->low), 0) && th_ints_all(ints(&window->high), 0)))
    return DIV(x, NUMBER(x, (double)th_ints_product(ints(&window->sizes))));
  th_type *image = th_type_get_tensor(in_full(tf, window, window->input, 1), element_of(x));
  return DIV(x, pool(tf, TH_HLO_ADD, th_hlo_splat(tf->builder, image, 1), hlo_window(tf, window)));
}

static th_value *average_pool(th_tf_op *tf) {
  th_tf_window window;
  if (!read_attributes(tf, shape_of(tf->in[0]), &window))
    return NULL;
  th_value *sums = pool(tf, TH_HLO_ADD, th_tf_widen(tf, tf->in[0]), hlo_window(tf, &window));
  return CONVERT(divide_by_counts(tf, sums, &window), tf->element);
}

// (input's shape, gradient): each element gets a share from every window that it was in.
static th_value *average_pool_grad(th_tf_op *tf) {
  th_dims input, low, high;
  th_tf_window given;
  if (!th_tf_result_shape(tf, 0, &input) || !read_attributes(tf, input, &given))
    return NULL;
  th_tf_backward_padding(&given, &low, &high);
  th_hlo_window window = {.sizes = in_full(tf, &given, given.sizes, 1),
                          .padding_low = in_full(tf, &given, low, 0),
                          .padding_high = in_full(tf, &given, high, 0),
                          .base_dilations = in_full(tf, &given, given.strides, 1)};
  th_value *shares = divide_by_counts(tf, th_tf_widen(tf, tf->in[1]), &given);
  return CONVERT(pool(tf, TH_HLO_ADD, shares, window), tf->element);
}

const th_tf_rule th_tf_pooling_rules[] = {
    {"AvgPool", 1, average_pool, .variant = 4},
    {"AvgPool3D", 1, average_pool, .variant = 5},
    {"AvgPool3DGrad", 2, average_pool_grad, .variant = 5},
    {"AvgPoolGrad", 2, average_pool_grad, .variant = 4},
    {"MaxPool", 1, max_pool, .variant = 4},
    {"MaxPool3D", 1, max_pool, .variant = 5},
    {"MaxPool3DGrad", 3, max_pool_grad, .variant = 5},
    {"MaxPoolGrad", 3, max_pool_grad, .variant = 4},
    {"MaxPoolV2", 3, max_pool_v2, .variant = 4},
    {0},
};
