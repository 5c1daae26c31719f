// Small builders that the expansions share.
#include "legalize/expand/expand.h"

#include "dialects/func/func.h"
#include "dialects/tensor/tensor.h"

static bool require_static(th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!th_type_is_static(th_value_type(values.at[i])))
      return th_decline(op, "%s is not static", th_type_str(th_value_type(values.at[i])));
  return true;
}

bool th_expand_require_static(th_op *op) {
  return require_static(op, th_op_operands(op)) && require_static(op, th_op_results(op));
}

th_value *th_expand_scalar(th_builder *builder, th_type *element, double number) {
  return th_hlo_splat(builder, th_type_get_tensor((th_ints){0}, element), number);
}

th_value *th_expand_size_of(th_builder *builder, th_value *value, int dimension) {
  th_attr *index = th_attr_get_i64(th_builder_context(builder), dimension);
  th_value *size =
      TH_BUILD(builder, .kind = TH_HLO_GET_DIMENSION_SIZE, .operands = TH_VALUES(value),
               .attrs = TH_NAMED_ATTRS(th_named("dimension", index)));
  return th_hlo_reshape(builder, size, TH_INTS(1));
}

th_value *th_expand_broadcast_like(th_builder *builder, th_value *operand, th_value *like,
                                   th_ints dimensions) {
  th_ints shape = th_value_shape(like);
  if (!operand || th_type_is_static(th_value_type(like)))
    return th_hlo_broadcast_in_dim(builder, operand, shape, dimensions);
  th_value *sizes[TH_MAX_RANK];
  for (int i = 0; i < shape.count; i++)
    sizes[i] = th_expand_size_of(builder, like, i);
  th_value *all = th_hlo_concatenate(builder, (th_values){sizes, shape.count}, 0);
  return TH_BUILD(
      builder, .kind = TH_HLO_DYNAMIC_BROADCAST_IN_DIM, .operands = TH_VALUES(operand, all),
      .results = TH_TYPES(th_type_get_tensor(shape, th_value_element(operand))),
      .attrs =
          TH_NAMED_ATTRS(th_named("broadcast_dimensions", th_hlo_ints_attr(builder, dimensions))));
}

th_value *th_expand_splat_like(th_builder *builder, th_value *like, th_type *element,
                               double number) {
  if (th_type_is_static(th_value_type(like)))
    return th_hlo_splat(builder, th_type_get_tensor(th_value_shape(like), element), number);
  return th_expand_broadcast_like(builder, th_expand_scalar(builder, element, number), like,
                                  (th_ints){0});
}

th_value *th_expand_convert(th_builder *builder, th_value *operand, th_type *element) {
  if (!operand || th_value_element(operand) == element)
    return operand;
  return th_hlo_convert(builder, operand, element);
}

th_value *th_expand_sum(th_builder *builder, th_value *operand, th_ints dimensions) {
  if (!operand || !dimensions.count)
    return operand;
  th_value *zero = th_expand_scalar(builder, th_value_element(operand), 0);
  return th_hlo_reduce(builder, TH_HLO_ADD, operand, zero, dimensions);
}

th_value *th_expand_window_padding(th_builder *builder, th_value *input, th_ints spatial,
                                   th_hlo_window *window, double fill) {
  if (!input)
    return NULL;
  th_dims low = th_dims_filled(th_value_shape(input).count, 0), high = low, holes = low;
  for (int i = 0; i < spatial.count; i++) {
    low.at[spatial.at[i]] = window->padding_low.at[i];
    high.at[spatial.at[i]] = window->padding_high.at[i];
    holes.at[spatial.at[i]] = window->base_dilations.at[i] - 1;
  }
  window->padding_low = window->padding_high = window->base_dilations = (th_ints){0};
  return th_hlo_pad(builder, input, th_expand_scalar(builder, th_value_element(input), fill),
                    th_dims_ints(&low), th_dims_ints(&high), th_dims_ints(&holes));
}

th_value *th_expand_gather(th_builder *builder, th_value *operand, th_value *indices,
                           const th_hlo_gather_dims *dims, th_ints sizes) {
  if (th_ints_find(sizes, TH_DYNAMIC) < 0)
    return th_hlo_gather(builder, operand, indices, dims, sizes);
  th_type *list = th_type_get_tensor(TH_INTS(1), th_type_get_int(th_builder_context(builder), 32));
  th_value *each[TH_MAX_RANK];
  for (int i = 0; i < sizes.count; i++)
    each[i] = sizes.at[i] == TH_DYNAMIC ? th_expand_size_of(builder, operand, i)
                                        : th_hlo_splat(builder, list, (double)sizes.at[i]);
  th_value *all = th_hlo_concatenate(builder, (th_values){each, sizes.count}, 0);
  th_named_attr numbers = th_named("dimension_numbers", th_hlo_gather_dims_attr(builder, dims));
  return TH_BUILD(builder, .kind = TH_HLO_DYNAMIC_GATHER, .attrs = {&numbers, 1},
                  .operands = TH_VALUES(operand, indices, all));
}

th_value *th_expand_take(th_builder *builder, th_value *operand, th_value *indices, int64_t axis,
                         int64_t batch_rank) {
  if (!operand || !indices)
    return NULL;
  int index_rank = th_value_shape(indices).count;
  th_dims sizes = th_dims_from(th_value_shape(operand)), offsets = {0};
  for (int i = 0; i < sizes.count; i++) {
    if (i < batch_rank || i == axis)
      sizes.at[i] = sizes.at[i] != 0;
    else
      th_dims_add(&offsets, i < axis ? i : i - 1 + index_rank - batch_rank);
  }
  th_dims batch = th_dims_iota((int)batch_rank);
  th_hlo_gather_dims dims = {.offset_dims = th_dims_ints(&offsets),
                             .collapsed_slice_dims = TH_INTS(axis),
                             .operand_batching_dims = th_dims_ints(&batch),
                             .start_indices_batching_dims = th_dims_ints(&batch),
                             .start_index_map = TH_INTS(axis),
                             .index_vector_dim = index_rank};
  return th_expand_gather(builder, operand, indices, &dims, th_dims_ints(&sizes));
}

th_region *th_expand_called_region(th_builder *builder, th_op *custom_call) {
  th_attr *list = th_op_attr(custom_call, "called_computations");
  th_attrs names = list ? th_attr_elements(list) : (th_attrs){0};
  th_op *callee = names.count == 1 ? th_symbol_lookup(custom_call, names.at[0]) : NULL;
  th_block *body = th_op_kind(callee) == TH_FUNC_FUNC ? th_op_body(callee, 0) : NULL;
  if (!body || th_block_next(body) || th_op_contains(callee, custom_call)) {
    th_op_error(custom_call, "must name one other function of one block in called_computations");
    return NULL;
  }
  th_context *context = th_op_context(custom_call);
  th_block *copy = th_block_create(context, th_type_inputs(th_func_type(callee)));
  th_place place = th_builder_set_place(builder, th_at_end(copy));
  th_hlo_return(builder, th_block_inline_copy(builder, body, th_block_arguments(copy)));
  th_builder_set_place(builder, place);
  return th_region_create(context, copy);
}

th_value *th_expand_cast(th_builder *builder, th_value *value, th_type *type) {
  if (!value || value->type == type)
    return value;
  int kind = th_type_kind(type) != TH_TYPE_TENSOR ? TH_BUILTIN_UNREALIZED_CONVERSION_CAST
             : th_type_rank(type) < 0 || th_type_rank(value->type) < 0 ? TH_TENSOR_CAST
                                                                       : TH_HLO_CONVERT;
  return TH_BUILD(builder, .kind = kind, .operands = TH_VALUES(value), .results = TH_TYPES(type));
}

bool th_expand_replace_all(th_builder *builder, th_op *op, th_values values) {
  th_value **cast = th_context_allocate(th_op_context(op), values.count, sizeof(th_value *));
  for (int i = 0; i < values.count; i++) {
    th_type *stated = th_op_result_type(op, i);
    if (values.at[i] && th_type_is_shaped(stated) &&
        !th_shapes_compatible(values.at[i]->type, stated))
      return th_op_error(op, "yields %s, but states %s", th_type_str(values.at[i]->type),
                         th_type_str(stated));
    cast[i] = th_expand_cast(builder, values.at[i], stated);
    if (!cast[i])
      return false;
  }
  th_op_replace(op, (th_values){cast, values.count});
  return true;
}

bool th_expand_replace(th_builder *builder, th_op *op, th_value *value) {
  return th_expand_replace_all(builder, op, TH_VALUES(value));
}
