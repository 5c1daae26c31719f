// Reductions, windows and sorts over one element, none, or all of them.
#include "simplify/rules.h"

// Whether the op has one input, and a body that works in that input's element type.
static bool is_simple(th_op *op) {
  return op->result_count == 1 &&
         th_value_element(op->operands[0]) == th_value_element(op->results[0]);
}

static int combiner_of(th_op *op) {
  return is_simple(op) ? th_hlo_region_kind(th_op_regions(op).at[0]) : 0;
}

// The init value still takes part: -0 summed from 0 is 0. A later rule drops it where it is
// neutral.
static bool combine_with_init(th_builder *builder, th_op *op, th_value *elements) {
  th_value *init =
      th_hlo_broadcast_in_dim(builder, op->operands[1], th_result_shape(op), (th_ints){0});
  return th_forward(op, th_hlo_binary(builder, combiner_of(op), init, elements));
}

static bool reduce_nothing(th_builder *builder, th_op *op) {
  return is_simple(op) && th_type_count(op->operands[0]->type) == 0 &&
         th_replace_with_fill(builder, op, op->operands[1]);
}

// reduce(x : 8x1, init) over dimension 1  =>  combine(init, reshape(x))
static bool reduce_one_element(th_builder *builder, th_op *op) {
  th_value *input = op->operands[0];
  return th_type_count(input->type) == th_type_count(op->results[0]->type) && combiner_of(op) &&
         combine_with_init(builder, op, th_hlo_reshape(builder, input, th_result_shape(op)));
}

static bool reads_only_input(const th_hlo_window *window) {
  return th_ints_all(window->padding_low, 0) && th_ints_all(window->padding_high, 0) &&
         th_ints_all(window->base_dilations, 1) && th_ints_all(window->window_dilations, 1);
}

// A window of one element is a strided slice.
static bool window_of_one_element(th_builder *builder, th_op *op) {
  th_hlo_window window = th_hlo_window_of(op);
  if (!th_ints_all(window.sizes, 1) || !reads_only_input(&window) || !combiner_of(op))
    return false;
  th_value *input = op->operands[0];
  th_dims starts = th_dims_filled(window.sizes.count, 0);
  return combine_with_init(
      builder, op,
      th_hlo_slice(builder, input, th_dims_ints(&starts), th_value_shape(input), window.strides));
}

// A window that spans whole dimensions, as in global pooling, is a reduce.
static bool window_of_whole_dimensions(th_builder *builder, th_op *op) {
  th_hlo_window window = th_hlo_window_of(op);
  if (!is_simple(op) || !reads_only_input(&window))
    return false;
  th_ints shape = th_value_shape(op->operands[0]);
  th_dims reduced = {.count = 0};
  for (int i = 0; i < shape.count; i++) {
    if (window.sizes.at[i] == 1 && window.strides.at[i] == 1)
      continue;
    if (window.sizes.at[i] != shape.at[i])
      return false;
    th_dims_add(&reduced, i);
  }
  th_op *reduce = th_hlo_reduce_with(builder, th_region_take(th_op_regions(op).at[0]),
                                     TH_VALUES(op->operands[0]), TH_VALUES(op->operands[1]),
                                     th_dims_ints(&reduced));
  return reduce && th_replace(op, th_hlo_reshape(builder, reduce->results[0], th_result_shape(op)));
}

static bool sort_one_element(th_builder *builder, th_op *op) {
  (void)builder;
  th_ints shape = th_result_shape(op);
  int64_t dimension = th_op_int(op, "dimension", -1);
  if (shape.at[dimension < 0 ? dimension + shape.count : dimension] > 1)
    return false;
  th_op_replace(op, th_op_operands(op));
  return true;
}

const th_rule th_reduction_rules[] = {
    {TH_HLO_REDUCE, TH_REWRITE(reduce_nothing)},
    {TH_HLO_REDUCE, TH_REWRITE(reduce_one_element)},
    {TH_HLO_REDUCE_WINDOW, TH_REWRITE(window_of_one_element)},
    {TH_HLO_REDUCE_WINDOW, TH_REWRITE(window_of_whole_dimensions)},
    {TH_HLO_SORT, TH_REWRITE(sort_one_element)},
    {0},
};
