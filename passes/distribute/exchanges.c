// Builders for the custom calls by which devices exchange tensors.
#include "distribute/exchanges.h"

th_table th_table_create(th_context *context, int rows, int width) {
  size_t size = sizeof(int32_t) * (size_t)rows * (size_t)width;
  return (th_table){memset(th_context_allocate(context, size + 1, 1), -1, size), rows, width};
}

th_table th_table_of_all(th_context *context, int count) {
  th_table all = th_table_create(context, 1, count);
  for (int i = 0; i < count; i++)
    all.ids[i] = i;
  return all;
}

static th_type *i32_tensor(th_builder *builder, th_ints shape) {
  return th_type_get_tensor(shape, th_type_get_int(th_builder_context(builder), 32));
}

static th_value *build_numbers(th_builder *builder, const int32_t *numbers, th_ints shape) {
  return th_hlo_constant(builder,
                         th_attr_get_dense(i32_tensor(builder, shape), numbers,
                                           sizeof *numbers * (size_t)th_ints_product(shape)));
}

th_op *th_build_call(th_builder *builder, const char *target, const char *config,
                     th_values operands, th_types results) {
  th_context *context = th_builder_context(builder);
  return TH_BUILD_OP(
      builder, .kind = TH_HLO_CUSTOM_CALL, .operands = operands, .results = results,
      .attrs = TH_NAMED_ATTRS(
          th_named("backend_config", config ? th_attr_get_string(context, config) : NULL),
          th_named("call_target_name", th_attr_get_string(context, target)),
          th_named("has_side_effect", th_attr_get_bool(context, true))));
}

th_value *th_build_exchange(th_builder *builder, th_exchange_kind kind, th_value *x, th_value *root,
                            th_table table, const char *config, th_type *result) {
  th_value *operands[3] = {x, root};
  int count = !!x + !!root;
  operands[count++] = build_numbers(builder, table.ids, TH_INTS(table.rows, table.width));
  th_op *call = th_build_call(builder, th_exchange_targets[kind], config,
                              (th_values){operands, count}, (th_types){&result, result != NULL});
  return call && result ? call->results[0] : NULL;
}

th_value *th_build_i32(th_builder *builder, int64_t number) {
  return build_numbers(builder, &(int32_t){(int32_t)number}, (th_ints){0});
}

th_value *th_build_device_id(th_builder *builder) {
  th_op *call = th_build_call(builder, th_exchange_targets[TH_DEVICE_ID], NULL, (th_values){0},
                              TH_TYPES(i32_tensor(builder, (th_ints){0})));
  th_op_set_attr(call, "has_side_effect", NULL); // so that one call serves all
  return call->results[0];
}

th_value *th_build_lookup(th_builder *builder, const int32_t *numbers, int count) {
  int same = 1;
  while (same < count && numbers[same] == *numbers)
    same++;
  if (same == count)
    return th_build_i32(builder, *numbers);
  th_value *all = build_numbers(builder, numbers, TH_INTS(count));
  return th_hlo_reshape(
      builder,
      th_hlo_dynamic_slice(builder, all, TH_VALUES(th_build_device_id(builder)), TH_INTS(1)),
      (th_ints){0});
}

th_value *th_build_nothing(th_builder *builder, th_type *type) {
  return th_hlo_is_token(type)
             ? TH_BUILD(builder, .kind = TH_HLO_AFTER_ALL, .results = TH_TYPES(type))
             : th_hlo_splat(builder, type, 0);
}

th_value *th_build_all_gather(th_builder *builder, th_value *x, th_table groups) {
  th_dims shape = th_dims_insert(th_dims_from(th_value_shape(x)), 0, groups.width);
  return th_build_exchange(builder, TH_ALL_GATHER, x, NULL, groups, NULL,
                           th_type_with_shape(x->type, th_dims_ints(&shape)));
}

th_value *th_build_shared(th_builder *builder, th_value *x, int owner, int count) {
  if (th_hlo_is_token(x->type) || count == 1)
    return x;
  return th_build_exchange(builder, TH_BROADCAST, x, th_build_i32(builder, owner),
                           th_table_of_all(th_builder_context(builder), count), NULL, x->type);
}

th_op *th_build_case(th_builder *builder, int count, th_types results) {
  th_context *context = th_builder_context(builder);
  th_region **regions = th_context_allocate(context, (size_t)count, sizeof *regions);
  for (int i = 0; i < count; i++)
    regions[i] = th_region_create(context, th_block_create(context, (th_types){0}));
  th_value *index = th_build_device_id(builder);
  for (int i = 0; i < count; i++) {
    th_place place = th_builder_set_place(builder, th_at_end(th_region_first(regions[i])));
    th_value **nothing = th_context_allocate(context, (size_t)results.count, sizeof *nothing);
    for (int k = 0; k < results.count; k++)
      nothing[k] = th_build_nothing(builder, results.at[k]);
    th_hlo_return(builder, (th_values){nothing, results.count});
    th_builder_set_place(builder, place);
  }
  return TH_BUILD_OP(builder, .kind = TH_HLO_CASE, .operands = TH_VALUES(index), .results = results,
                     .regions = {regions, count});
}

bool th_is_exchange(th_op *op) {
  return th_op_kind(op) == TH_HLO_CUSTOM_CALL &&
         th_find_name(th_attr_string(th_op_attr(op, "call_target_name")), th_exchange_targets,
                      TH_COUNT(th_exchange_targets)) >= 0;
}
