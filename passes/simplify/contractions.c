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

// Puts the free dimensions of a dot's operand in the order in which `order` has them. They start at
// `first` in the dot's result, whose dimensions they are then added to.
static th_value *order_free_dimensions(th_builder *builder, th_value *operand, th_ints batching,
                                       th_ints contracting, int first, th_ints order,
                                       th_dims *result) {
  th_dims named = th_dims_join(batching, contracting, (th_ints){0});
  th_dims permutation = th_dims_iota(th_value_shape(operand).count);
  th_dims free = th_dims_others(permutation.count, th_dims_ints(&named));
  for (int i = 0, next = 0; i < order.count; i++) {
    if (order.at[i] < first || order.at[i] >= first + free.count)
      continue;
    permutation.at[free.at[next++]] = free.at[order.at[i] - first];
    th_dims_add(result, order.at[i]);
  }
  return th_ints_is_iota(th_dims_ints(&permutation))
             ? operand
             : th_hlo_transpose(builder, operand, th_dims_ints(&permutation));
}

// transpose(dot_general(x, y))  =>  dot_general(y, x)
//
// The product is written with the transpose's last dimension last, and each operand's dimensions in
// their final order. What is left of the transpose then moves whole rows.
static bool transpose_of_dot(th_builder *builder, th_op *op) {
  th_op *dot = sole_source(op, TH_HLO_DOT_GENERAL);
  if (!dot || th_op_attr(dot, "algorithm"))
    return false;
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(dot);
  th_ints order = th_op_ints(op, "permutation");
  th_ints batching[] = {dims.lhs_batching, dims.rhs_batching},
          contracting[] = {dims.lhs_contracting, dims.rhs_contracting};
  int batch = batching[0].count, last = order.count - 1;
  int firsts[] = {batch, th_value_shape(dot->operands[0]).count - contracting[0].count};
  while (last > 0 && th_result_shape(op).at[last] == 1)
    last--;
  if (last < 0 || order.at[last] < batch)
    return false;
  int right = order.at[last] >= firsts[1], left = !right;
  th_builder_stand_in(builder, dot);
  th_dims written = th_dims_iota(batch);
  th_value *lhs = order_free_dimensions(builder, dot->operands[left], batching[left],
                                        contracting[left], firsts[left], order, &written);
  th_value *rhs = order_free_dimensions(builder, dot->operands[right], batching[right],
                                        contracting[right], firsts[right], order, &written);
  if (th_ints_is_iota(th_dims_ints(&written)))
    return false;

  dims = (th_hlo_dot_dims){batching[left], batching[right], contracting[left], contracting[right]};
  th_value *product =
      th_hlo_dot_general(builder, lhs, rhs, &dims, th_value_element(dot->results[0]));
  th_attr *precision = th_op_attr(dot, "precision_config");
  th_attrs each = precision ? th_attr_elements(precision) : (th_attrs){0};
  if (each.count == 2)
    precision = th_attr_get_array(th_op_context(dot), TH_ATTRS(each.at[left], each.at[right]));
  th_op_set_attr(th_value_op(product), "precision_config", precision);
  th_dims places = th_dims_invert(th_dims_ints(&written)),
          rest = th_dims_pick(th_dims_ints(&places), order);
  return th_forward(op, th_ints_is_iota(th_dims_ints(&rest))
                            ? product
                            : th_hlo_transpose(builder, product, th_dims_ints(&rest)));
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
    {TH_HLO_TRANSPOSE, TH_REWRITE(transpose_of_dot)},
    {TH_HLO_CONVOLUTION, TH_REWRITE(transpose_into_convolution)},
    {TH_HLO_CONVOLUTION, TH_REWRITE(reverse_into_convolution)},
    {TH_HLO_TRANSPOSE, TH_REWRITE(transpose_of_convolution)},
    {0},
};
