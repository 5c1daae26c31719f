// Reading the operands and attributes of TensorFlow's ops. Nothing verifies these ops beforehand,
// so whatever is out of range is declined here, with the offending value.
#include "legalize/tf/rules.h"

bool th_tf_is_tf(th_op *op) {
  return op && !op->info->kind && th_starts_with(th_op_name(op), "tf.");
}

bool th_tf_is_named(th_op *op, const char *name) {
  return th_tf_is_tf(op) && strcmp(th_op_name(op) + strlen("tf."), name) == 0;
}

th_value *th_tf_skip_identities(th_value *value) {
  for (th_op *op;
       th_tf_is_named(op = th_value_op(value), "Identity") || th_tf_is_named(op, "IdentityN");) {
    if (value->index >= op->operand_count)
      break;
    value = op->operands[value->index];
  }
  return value;
}

bool th_tf_is_pending(th_tf_op *tf, th_value *value) {
  if (!value->is_argument)
    return th_tf_is_tf(th_value_op(value));
  return th_tf_is_tf(th_block_parent(th_value_block(value))) && !th_map_get(tf->settled, value);
}

const char *th_tf_show(th_tf_op *tf, th_dims dims) { return th_ints_str(tf->context, ints(&dims)); }

// ---- Types

static const char *fault_of(th_type *type, bool may_be_dynamic) {
  if (th_type_kind(type) != TH_TYPE_TENSOR || !th_type_width(th_type_element(type)))
    return "is not a tensor of numbers";
  if (th_type_rank(type) < 0)
    return "is unranked";
  if (!may_be_dynamic && !th_type_is_static(type))
    return "is not static; give the function's arguments static shapes, as tinyhlo-run does";
  if (th_type_rank(type) > TH_TF_MAX_RANK)
    return "has more than 16 dimensions";
  for (int i = 0; i < th_type_rank(type); i++)
    if (th_type_dim(type, i) > TH_TF_MAX_SIZE)
      return "has a dimension of 2^31 or more";
  return th_type_is_static(type) && th_type_count(type) < 0 ? "has 2^63 elements or more" : NULL;
}

bool th_tf_check_operand(th_tf_op *tf, int index, bool may_be_dynamic) {
  th_type *type = tf->in[index]->type;
  const char *fault = fault_of(type, may_be_dynamic);
  return !fault ||
         th_decline(tf->op, "operand %d has type %s, which %s", index, th_type_str(type), fault);
}

bool th_tf_check_rank(th_tf_op *tf, int index, int least, int most) {
  int rank = rank_of(tf->in[index]);
  if (rank >= least && rank <= most)
    return true;
  const char *bound = least == most ? "" : rank < least ? "at least " : "at most ";
  return th_decline(tf->op, "operand %d has rank %d, and needs rank %s%d", index, rank, bound,
                    rank < least ? least : most);
}

bool th_tf_check_same_shape(th_tf_op *tf, int index, int other) {
  return th_shapes_compatible(tf->in[index]->type, tf->in[other]->type) ||
         th_decline(tf->op, "operands %d and %d have shapes %s and %s, and need the same", other,
                    index, th_tf_show(tf, shape_of(tf->in[other])),
                    th_tf_show(tf, shape_of(tf->in[index])));
}

bool th_tf_check_result_count(th_tf_op *tf, int64_t count) {
  return tf->op->result_count == count ||
         th_decline(tf->op, "it has %d results, and needs %" PRId64, tf->op->result_count, count);
}

// ---- Constant operands

th_attr *th_tf_evaluate(th_tf_op *tf, th_value *value) {
  return value ? th_evaluation_constant(tf->evaluation, value) : NULL;
}

bool th_tf_ints(th_tf_op *tf, int index, th_ints *values) {
  th_attr *constant = th_tf_evaluate(tf, tf->in[index]);
  *values = NO_INTS;
  if (!constant)
    return th_decline(tf->op, "operand %d must be a constant, or follow from static shapes", index);
  if (!holds(tf->in[index], TH_TYPE_INTEGER) || th_attr_count(constant) > TH_MAX_LIST)
    return th_decline(tf->op, "operand %d has type %s, and must be a list of integers", index,
                      th_type_str(tf->in[index]->type));
  *values = th_attr_ints(constant);
  return true;
}

bool th_tf_int(th_tf_op *tf, int index, int64_t *value) {
  th_ints values;
  if (!th_tf_ints(tf, index, &values))
    return false;
  *value = values.count ? values.at[0] : 0;
  return values.count == 1 ||
         th_decline(tf->op, "operand %d holds %d numbers, and must hold one", index, values.count);
}

bool th_tf_sizes(th_tf_op *tf, int index, th_dims *sizes) {
  th_ints values;
  if (!th_tf_ints(tf, index, &values))
    return false;
  if (values.count > TH_MAX_RANK)
    return th_decline(tf->op, "operand %d holds %d sizes, and the limit is %d", index, values.count,
                      TH_MAX_RANK);
  *sizes = th_dims_from(values);
  for (int i = 0; i < values.count; i++)
    if (values.at[i] < 0 || values.at[i] > TH_TF_MAX_SIZE)
      return th_decline(tf->op, "operand %d is %s, and a size must be from 0 to 2^31 - 1", index,
                        th_tf_show(tf, *sizes));
  return true;
}

bool th_tf_result_shape(th_tf_op *tf, int index, th_dims *shape) {
  th_value *result = tf->op->results[0];
  if (fault_of(result->type, false) || th_tf_evaluate(tf, tf->in[index]))
    return th_tf_sizes(tf, index, shape);
  *shape = shape_of(result);
  return true;
}

// ---- Axes

bool th_tf_wrap_axis(th_tf_op *tf, int64_t *axis, int rank) {
  if (*axis < -rank || *axis >= rank)
    return th_decline(tf->op, "axis %" PRId64 " is out of range for rank %d", *axis, rank);
  *axis += *axis < 0 ? rank : 0;
  return true;
}

bool th_tf_axis_operand(th_tf_op *tf, int index, int rank, int64_t *axis) {
  return th_tf_int(tf, index, axis) && th_tf_wrap_axis(tf, axis, rank);
}

bool th_tf_axes(th_tf_op *tf, int index, int rank, th_dims *axes) {
  th_ints given;
  bool is_named[TH_MAX_RANK] = {0};
  if (!th_tf_ints(tf, index, &given))
    return false;
  for (int i = 0; i < given.count; i++) {
    int64_t axis = given.at[i];
    if (!th_tf_wrap_axis(tf, &axis, rank))
      return false;
    if (is_named[axis])
      return th_decline(tf->op, "the axes %s name dimension %" PRId64 " twice",
                        th_ints_str(tf->context, given), axis);
    is_named[axis] = true;
  }
  *axes = (th_dims){0};
  for (int axis = 0; axis < rank; axis++)
    if (is_named[axis])
      th_dims_add(axes, axis);
  return true;
}

// ---- Attributes

const char *th_tf_string(th_tf_op *tf, const char *name, const char *otherwise) {
  th_attr *attr = th_op_attr(tf->op, name);
  return !attr                              ? otherwise
         : th_attr_is(attr, TH_ATTR_STRING) ? th_attr_string(attr)
                                            : th_attr_str(attr);
}

double th_tf_float(th_tf_op *tf, const char *name, double otherwise) {
  th_attr *attr = th_op_attr(tf->op, name);
  return th_attr_is(attr, TH_ATTR_FLOAT) ? th_attr_float(attr) : otherwise;
}

bool th_tf_channel_axis(th_tf_op *tf, int rank, int64_t *axis) {
  const char *format = th_tf_string(tf, "data_format", "NHWC");
  bool is_first = !strcmp(format, "NCHW") || !strcmp(format, "NCDHW");
  *axis = is_first ? 1 : -1;
  if (!is_first && strcmp(format, "NHWC") != 0 && strcmp(format, "NDHWC") != 0)
    return th_decline(tf->op, "data_format is %s, and must be NHWC, NCHW, NDHWC or NCDHW", format);
  return th_tf_wrap_axis(tf, axis, rank);
}

// ---- Windows

static bool read_spatial_list(th_tf_op *tf, const char *what, th_ints list,
                              const th_tf_window *window, th_dims *spatial) {
  int count = window->axes.count;
  const char *fault = NULL;
  if (list.count != count && list.count != count + 2)
    fault = "need an entry for each dimension";
  else if (list.count > count && (list.at[0] != 1 || list.at[window->channel_axis] != 1))
    fault = "must be 1 in the batch and channel dimensions";
  for (int i = 0; i < list.count && !fault; i++)
    if (list.at[i] < 1 || list.at[i] > TH_TF_MAX_SIZE)
      fault = "must be from 1 to 2^31 - 1";
  if (fault)
    return th_decline(tf->op, "the %s are %s, and %s", what, th_ints_str(tf->context, list), fault);
  *spatial = list.count == count ? th_dims_from(list) : th_dims_pick(list, ints(&window->axes));
  return true;
}

static int64_t extent_of(const th_tf_window *window, int i) {
  return (window->sizes.at[i] - 1) * window->dilations.at[i] + 1;
}

static bool read_explicit_padding(th_tf_op *tf, th_tf_window *window) {
  th_ints pairs = th_op_ints(tf->op, "explicit_paddings");
  bool fits = pairs.count == 2 * (window->axes.count + 2);
  for (int i = 0; i < pairs.count && fits; i++) {
    int spatial = th_ints_find(ints(&window->axes), i / 2);
    fits = pairs.at[i] >= 0 && pairs.at[i] <= (spatial < 0 ? 0 : TH_TF_MAX_SIZE);
    if (spatial >= 0)
      (i % 2 ? &window->high : &window->low)->at[spatial] = pairs.at[i];
  }
  return fits || th_decline(tf->op,
                            "explicit_paddings is %s, and needs two sizes for each dimension, with "
                            "zeros for the batch and the channels",
                            th_ints_str(tf->context, pairs));
}

static bool read_padding(th_tf_op *tf, th_tf_window *window) {
  const char *padding = th_tf_string(tf, "padding", "missing");
  window->low = window->high = th_dims_filled(window->axes.count, 0);
  if (!strcmp(padding, "EXPLICIT"))
    return read_explicit_padding(tf, window);
  if (strcmp(padding, "SAME") != 0)
    return !strcmp(padding, "VALID") ||
           th_decline(tf->op, "padding is %s, and must be SAME, VALID or EXPLICIT", padding);
  for (int i = 0; i < window->axes.count; i++) {
    int64_t size = window->input.at[i], stride = window->strides.at[i];
    int64_t total =
        th_max(0, (th_ceil_div(size, stride) - 1) * stride + extent_of(window, i) - size);
    window->low.at[i] = total / 2;
    window->high.at[i] = total - total / 2;
  }
  return true;
}

bool th_tf_read_window(th_tf_op *tf, th_dims input, th_ints sizes, th_ints strides,
                       th_tf_window *window) {
  *window = (th_tf_window){0};
  if (!th_tf_channel_axis(tf, input.count, &window->channel_axis))
    return false;
  window->axes = th_dims_others(input.count, TH_INTS(0, window->channel_axis));
  window->input = th_dims_pick(ints(&input), ints(&window->axes));
  window->dilations = th_dims_filled(window->axes.count, 1);
  th_ints dilations = th_op_ints(tf->op, th_op_attr(tf->op, "rates") ? "rates" : "dilations");
  if (!read_spatial_list(tf, "window's sizes", sizes, window, &window->sizes) ||
      !read_spatial_list(tf, "strides", strides, window, &window->strides) ||
      (dilations.count &&
       !read_spatial_list(tf, "dilations", dilations, window, &window->dilations)) ||
      !read_padding(tf, window))
    return false;
  for (int i = 0; i < window->axes.count; i++) {
    int64_t room =
        window->input.at[i] + window->low.at[i] + window->high.at[i] - extent_of(window, i);
    // TensorFlow gives an empty result for a window that is only a little too large.
    if (room <= -2 * window->strides.at[i])
      return th_decline(tf->op,
                        "a window of extent %" PRId64 " does not fit dimension %" PRId64 " of %s",
                        extent_of(window, i), window->axes.at[i], th_tf_show(tf, input));
    th_dims_add(&window->output, room < 0 ? 0 : room / window->strides.at[i] + 1);
  }
  return true;
}

void th_tf_backward_padding(const th_tf_window *window, th_dims *low, th_dims *high) {
  *low = *high = (th_dims){0};
  for (int i = 0; i < window->axes.count; i++) {
    int64_t spread = th_max(0, (window->output.at[i] - 1) * window->strides.at[i] + 1);
    th_dims_add(low, extent_of(window, i) - 1 - window->low.at[i]);
    th_dims_add(high, window->input.at[i] + window->low.at[i] - spread);
  }
}
