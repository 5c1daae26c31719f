// Windows, and the two ops that reduce over them: reduce_window and select_and_scatter.
#include "dialects/hlo/family.h"

// ---- Reading a window

static th_ints list_or_ones(th_op *op, const char *name, int count) {
#define EIGHT_ONES 1, 1, 1, 1, 1, 1, 1, 1
  static const int64_t ones[TH_MAX_RANK] = {EIGHT_ONES, EIGHT_ONES, EIGHT_ONES, EIGHT_ONES};
  th_ints list = th_op_ints(op, name);
  return (th_ints){list.count ? list.at : ones, count};
}

static th_ints interned(th_op *op, th_dims dims) {
  return th_attr_ints(th_attr_get_ints(th_op_context(op), th_dims_ints(&dims)));
}

static void read_padding(th_op *op, th_hlo_window *window) {
  static const int64_t zeros[TH_MAX_RANK];
  int count = window->sizes.count;
  th_ints pairs = {0};
  bool is_known = true;
  if (th_op_kind(op) == TH_HLO_DYNAMIC_CONV)
    is_known = th_hlo_constant_ints(th_op_operand(op, 2), &pairs);
  else
    pairs = th_op_ints(op, "padding");
  window->padding_low = window->padding_high = (th_ints){zeros, count};
  if (is_known && th_ints_all(pairs, 0))
    return;
  th_dims low = th_dims_filled(count, TH_DYNAMIC), high = low;
  for (int i = 0; i < pairs.count; i++)
    (i % 2 ? &high : &low)->at[i / 2] = pairs.at[i];
  window->padding_low = interned(op, low);
  window->padding_high = interned(op, high);
}

th_hlo_window th_hlo_window_of(th_op *op) {
  th_hlo_window window = {0};
  bool is_convolution =
      th_op_kind(op) == TH_HLO_CONVOLUTION || th_op_kind(op) == TH_HLO_DYNAMIC_CONV;
  if (is_convolution) {
    th_ints kernel = th_type_shape(th_op_operand_type(op, 1));
    th_ints reversal = th_op_ints(op, "window_reversal");
    window.sizes = interned(op, th_dims_pick(kernel, th_hlo_conv_dims_of(op).kernel_spatial));
    for (int i = 0; i < reversal.count; i++)
      window.reversed |= (uint32_t)(reversal.at[i] != 0) << i;
  } else {
    window.sizes = th_op_ints(op, "window_dimensions");
  }
  int count = window.sizes.count;
  window.strides = list_or_ones(op, "window_strides", count);
  window.base_dilations =
      list_or_ones(op, is_convolution ? "lhs_dilation" : "base_dilations", count);
  window.window_dilations =
      list_or_ones(op, is_convolution ? "rhs_dilation" : "window_dilations", count);
  read_padding(op, &window);
  return window;
}

// ---- Checking a window

bool th_hlo_check_window_list(th_op *op, const char *length_rule, const char *positive_rule,
                              const char *name, int length) {
  th_ints list = th_op_ints(op, name);
  return !list.count || (th_hlo_check_length(op, length_rule, name, list, length) &&
                         th_hlo_check_at_least(op, positive_rule, name, list, 1));
}

bool th_hlo_check_padding(th_op *op, const char *rule, int length) {
  th_attr *padding = th_op_attr(op, "padding");
  return !padding || !th_attr_count(padding) || th_attr_count(padding) == (int64_t)2 * length ||
         th_hlo_fail(op, rule, "padding must be %d pairs, but is a %s", length,
                     th_type_str(th_attr_type(padding)));
}

int64_t th_hlo_dilate(int64_t size, int64_t dilation) {
  int64_t span = 0;
  bool fits = size == 0 ||
              (th_checked_multiply(size - 1, dilation, &span) && th_checked_add(span, 1, &span));
  return fits ? span : -1;
}

bool th_hlo_count_windows(th_op *op, const th_hlo_window *window, int dimension,
                          th_extent *extent) {
  int64_t *size = th_extent_known(extent), length = window->sizes.at[dimension];
  int64_t low = window->padding_low.at[dimension], high = window->padding_high.at[dimension];
  if (!size || length == TH_DYNAMIC ||
      (low == TH_DYNAMIC && th_op_kind(op) == TH_HLO_DYNAMIC_CONV)) {
    *extent = th_extent_sized(TH_DYNAMIC);
    return true;
  }
  int64_t padded = th_hlo_dilate(*size, window->base_dilations.at[dimension]);
  int64_t span = th_hlo_dilate(length, window->window_dilations.at[dimension]);
  if (padded < 0 || span < 0 || !th_checked_add(padded, low, &padded) ||
      !th_checked_add(padded, high, &padded) || padded == INT64_MAX)
    return th_op_error(op, "the dilation and padding of window dimension %d are too large",
                       dimension);
  *size = padded <= 0 || span > padded ? 0 : (padded - span) / window->strides.at[dimension] + 1;
  return true;
}

static bool window_shape(th_op *op, th_type *operand, th_extents *shape) {
  th_hlo_window window = th_hlo_window_of(op);
  th_extents_of(operand, shape);
  for (int i = 0; i < shape->rank; i++)
    if (!th_hlo_count_windows(op, &window, i, &shape->at[i]))
      return false;
  return true;
}

static bool check_sizes(th_op *op, const char *length_rule, const char *positive_rule, int rank) {
  th_ints sizes = th_op_ints(op, "window_dimensions");
  return th_hlo_check_length(op, length_rule, "window_dimensions", sizes, rank) &&
         th_hlo_check_at_least(op, positive_rule, "window_dimensions", sizes, 1);
}

// ---- The ops

static bool infer_reduce_window(th_op *op, th_inferred *results) {
  th_type *input = th_hlo_check_inputs_and_inits(op, "reduce_window_c2", "reduce_window_c3");
  if (!input)
    return false;
  th_values inputs = th_op_operand_group(op, 0);
  int rank = th_type_rank(input);
  th_extents shape;
  if (!check_sizes(op, "reduce_window_c4", "reduce_window_c5", rank) ||
      !th_hlo_check_window_list(op, "reduce_window_c6", "reduce_window_c7", "window_strides",
                                rank) ||
      !th_hlo_check_window_list(op, "reduce_window_c8", "reduce_window_c9", "base_dilations",
                                rank) ||
      !th_hlo_check_window_list(op, "reduce_window_c10", "reduce_window_c11", "window_dilations",
                                rank) ||
      !th_hlo_check_padding(op, "reduce_window_c12", rank) ||
      !th_hlo_check_reducer(op, "reduce_window_c13", 0, inputs) || !window_shape(op, input, &shape))
    return false;
  for (int i = 0; i < inputs.count; i++)
    th_hlo_infer_shape(op, results, &shape, th_hlo_reducer_element(op, 0, i));
  return true;
}

static bool infer_select_and_scatter(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *source = th_op_operand_type(op, 1);
  th_type *scalar = th_hlo_scalar_type(operand);
  int rank = th_type_rank(operand);
  th_extents shape;
  if (th_op_attr(op, "base_dilations") || th_op_attr(op, "window_dilations"))
    return th_op_error(op, "cannot have a dilated window");
  if (!th_hlo_check_elements(op, "select_and_scatter_c1", operand, source) ||
      !th_hlo_check_elements(op, "select_and_scatter_c3", operand, th_op_operand_type(op, 2)) ||
      !check_sizes(op, "select_and_scatter_c4", "select_and_scatter_c5", rank) ||
      !th_hlo_check_window_list(op, "select_and_scatter_c6", "select_and_scatter_c7",
                                "window_strides", rank) ||
      !th_hlo_check_padding(op, "select_and_scatter_c8", rank) ||
      !th_hlo_check_predicate(op, "select_and_scatter_c9", 0, TH_TYPES(scalar, scalar)) ||
      !th_hlo_check_reducer(op, "select_and_scatter_c10", 1, th_op_operand_group(op, 0)) ||
      !window_shape(op, operand, &shape))
    return false;
  th_type *windows = th_extents_type(&shape, th_type_element(source), th_op_dialect(op));
  if (!th_hlo_shapes_agree(source, windows))
    return th_hlo_fail(op, "select_and_scatter_c2",
                       "source must be a %s, with an element for each window, but is %s",
                       th_type_str(windows), th_type_str(source));
  return th_inferred_add(results, th_type_with_element(operand, th_hlo_reducer_element(op, 1, 0)));
}

static const th_op_def ops[] = {
    {"reduce_window", TH_HLO_REDUCE_WINDOW, TH_HLO_REGIONS,
     .operands = "inputs*:tensor init_values*:scalar", .results = "results*:tensor",
     .attributes = "window_dimensions:list window_strides?:list base_dilations?:list "
                   "window_dilations?:list padding?:pairs",
     .regions = "body", .infer = infer_reduce_window},
    {"select_and_scatter", TH_HLO_SELECT_AND_SCATTER, TH_HLO_REGIONS,
     .operands = "operand:tensor source:tensor init_value:scalar", .results = "result:tensor",
     .attributes = "window_dimensions?:list window_strides?:list padding?:pairs",
     .regions = "select scatter", .infer = infer_select_and_scatter},
};

void th_hlo_add_window_ops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
