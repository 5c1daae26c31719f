// A dot_general or a convolution can read and write its dimensions in any order, so the transposes
// around it go into its dimension numbers.
#include "simplify/rules.h"

// A sum of no products.
static bool fold_empty_product(th_builder *builder, th_op *op) {
  return th_type_count(op->operands[0]->type) == 0 &&
         th_forward(op, th_hlo_splat(builder, op->results[0]->type, 0));
}

// The op of this kind whose result only `transpose` uses, or NULL.
static th_op *sole_source(th_op *transpose, int kind) {
  th_value *source = transpose->operands[0];
  return th_value_only_user(source) ? th_defined_by(source, kind) : NULL;
}

// For a `source` that now computes what `transpose` did.
static bool take_over(th_op *source, th_op *transpose) {
  th_value_set_type(source->results[0], transpose->results[0]->type);
  return th_replace(transpose, source->results[0]);
}

static bool replace_keeping_precision(th_op *op, th_value *value) {
  if (value)
    th_op_set_attr(th_value_op(value), "precision_config", th_op_attr(op, "precision_config"));
  return th_forward(op, value);
}

// ---- dot_general

static bool spell_dot_general(th_builder *builder, th_op *op) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_value *product = th_hlo_dot_general(builder, op->operands[0], op->operands[1], &dims,
                                         th_value_element(op->results[0]));
  return replace_keeping_precision(op, product);
}

// dot_general(transpose(x), y)  =>  dot_general(x, y)
static bool transpose_into_dot_operand(th_builder *builder, th_op *op, int side) {
  th_op *transpose = th_defined_by(op->operands[side], TH_HLO_TRANSPOSE);
  if (!transpose)
    return false;
  th_ints order = th_op_ints(transpose, "permutation");
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_ints *batching = side ? &dims.rhs_batching : &dims.lhs_batching;
  th_ints *contracting = side ? &dims.rhs_contracting : &dims.lhs_contracting;
  int64_t last_free = -1;
  for (int i = 0; i < order.count; i++) {
    if (th_ints_find(*batching, i) >= 0 || th_ints_find(*contracting, i) >= 0)
      continue;
    if (order.at[i] < last_free)
      return th_decline(op, "not folding transpose: it reorders dimensions of the result");
    last_free = order.at[i];
  }
  th_dims new_batching = th_dims_pick(order, *batching);
  th_dims new_contracting = th_dims_pick(order, *contracting);
  *batching = th_dims_ints(&new_batching);
  *contracting = th_dims_ints(&new_contracting);
  th_op_set_attr(op, "dot_dimension_numbers", th_hlo_dot_dims_attr(builder, &dims));
  th_op_set_operand(op, side, transpose->operands[0]);
  return true;
}

static bool transpose_into_dot(th_builder *builder, th_op *op) {
  return transpose_into_dot_operand(builder, op, 0) || transpose_into_dot_operand(builder, op, 1);
}

// transpose(dot_general(x, y))  =>  dot_general(y, x)
static bool swap_dot_operands(th_builder *builder, th_op *op) {
  th_op *dot = sole_source(op, TH_HLO_DOT_GENERAL);
  if (!dot || th_op_attr(dot, "algorithm"))
    return false;
  th_value *lhs = dot->operands[0], *rhs = dot->operands[1];
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(dot);
  th_ints order = th_op_ints(op, "permutation");
  int batch = dims.lhs_batching.count, free_count = order.count - batch;
  int lhs_free = th_value_shape(lhs).count - batch - dims.lhs_contracting.count;
  for (int i = 0; i < order.count; i++)
    if (order.at[i] != (i < batch ? i : batch + (i - batch + lhs_free) % free_count))
      return false;

  th_hlo_dot_dims swapped = {dims.rhs_batching, dims.lhs_batching, dims.rhs_contracting,
                             dims.lhs_contracting};
  th_builder_stand_in(builder, dot);
  th_op_set_attr(dot, "dot_dimension_numbers", th_hlo_dot_dims_attr(builder, &swapped));
  th_attr *precision = th_op_attr(dot, "precision_config");
  th_attrs each = precision ? th_attr_elements(precision) : (th_attrs){0};
  if (each.count == 2)
    th_op_set_attr(dot, "precision_config",
                   th_attr_get_array(th_op_context(dot), TH_ATTRS(each.at[1], each.at[0])));
  th_op_set_operands(dot, TH_VALUES(rhs, lhs));
  return take_over(dot, op);
}

// ---- Convolution

enum { INPUT, KERNEL, OUTPUT };

// Dimension d of the input, kernel or output is from now on dimension `places[d]`.
static void renumber(th_builder *builder, th_op *convolution, int tensor, th_ints places) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(convolution);
  int64_t *first[] = {&dims.input_batch, &dims.kernel_input_feature, &dims.output_batch};
  int64_t *second[] = {&dims.input_feature, &dims.kernel_output_feature, &dims.output_feature};
  th_ints *spatial[] = {&dims.input_spatial, &dims.kernel_spatial, &dims.output_spatial};
  th_dims moved = th_dims_pick(places, *spatial[tensor]);
  *first[tensor] = places.at[*first[tensor]];
  *second[tensor] = places.at[*second[tensor]];
  *spatial[tensor] = th_dims_ints(&moved);
  th_builder_stand_in(builder, convolution);
  th_op_set_attr(convolution, "dimension_numbers", th_hlo_conv_dims_attr(builder, &dims));
}

static bool transpose_into_convolution(th_builder *builder, th_op *op) {
  for (int tensor = INPUT; tensor <= KERNEL; tensor++) {
    th_op *transpose = th_defined_by(op->operands[tensor], TH_HLO_TRANSPOSE);
    if (transpose) {
      renumber(builder, op, tensor, th_op_ints(transpose, "permutation"));
      th_op_set_operand(op, tensor, transpose->operands[0]);
      return true;
    }
  }
  return false;
}

static bool transpose_of_convolution(th_builder *builder, th_op *op) {
  th_op *convolution = sole_source(op, TH_HLO_CONVOLUTION);
  if (!convolution)
    return false;
  th_dims places = th_dims_invert(th_op_ints(op, "permutation"));
  renumber(builder, convolution, OUTPUT, th_dims_ints(&places));
  return take_over(convolution, op);
}

// convolution(x, reverse(k))  =>  convolution(x, k) with its window reversed
static bool reverse_into_convolution(th_builder *builder, th_op *op) {
  th_op *reverse = th_defined_by(op->operands[KERNEL], TH_HLO_REVERSE);
  if (!reverse)
    return false;
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  th_hlo_window window = th_hlo_window_of(op);
  th_ints reversed = th_op_ints(reverse, "dimensions");
  for (int i = 0; i < reversed.count; i++) {
    int spatial = th_ints_find(dims.kernel_spatial, reversed.at[i]);
    if (spatial < 0)
      return th_decline(op, "not folding reverse: it reverses a feature dimension");
    window.reversed ^= UINT32_C(1) << spatial;
  }
  th_value *result = th_hlo_convolution(builder, op->operands[INPUT], reverse->operands[0], &dims,
                                        &window, th_value_element(op->results[0]));
  return replace_keeping_precision(op, result);
}

const th_rule th_contraction_rules[] = {
    {TH_HLO_DOT, TH_REWRITE(spell_dot_general)},
    {TH_HLO_DOT_GENERAL, TH_REWRITE(fold_empty_product)},
    {TH_HLO_DOT_GENERAL, TH_REWRITE(transpose_into_dot)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(swap_dot_operands)},
    {TH_HLO_CONVOLUTION, TH_REWRITE(transpose_into_convolution)},
    {TH_HLO_CONVOLUTION, TH_REWRITE(reverse_into_convolution)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(transpose_of_convolution)},
    {0},
};
