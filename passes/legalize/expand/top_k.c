// The largest or smallest few elements are the start of a sort.
#include "legalize/expand/expand.h"

bool th_expand_replace_with_sorted(th_builder *builder, th_op *op, th_values inputs,
                                   th_region *comparator, int64_t dimension) {
  th_context *context = th_op_context(op);
  th_op *sort = TH_BUILD_OP(
      builder, .kind = TH_HLO_SORT, .operands = inputs, .regions = TH_REGIONS(comparator),
      .attrs = TH_NAMED_ATTRS(th_named("dimension", th_attr_get_i64(context, dimension)),
                              th_named("is_stable", th_attr_get_bool(context, true))));
  if (!sort || !th_op_verify(sort))
    return false;
  th_value **kept = th_context_allocate(context, (size_t)inputs.count, sizeof(th_value *));
  for (int i = 0; i < inputs.count; i++) {
    th_type *stated = th_op_result_type(op, i);
    th_ints limits = th_type_shape(stated);
    th_dims starts = th_dims_filled(limits.count, 0);
    kept[i] =
        th_hlo_slice(builder, th_op_result(sort, i), th_dims_ints(&starts), limits, (th_ints){0});
    if (!kept[i])
      return false;
    if (th_value_type(kept[i]) != stated)
      return th_op_error(op, "yields %s, but states %s", th_type_str(th_value_type(kept[i])),
                         th_type_str(stated));
  }
  th_op_replace(op, (th_values){kept, inputs.count});
  return true;
}

// top_k(x)  =>  slice(sort(x, iota))
bool th_expand_top_k(th_builder *builder, th_op *op, th_hlo_direction direction) {
  if (!th_expand_require_static(op))
    return false;
  th_context *context = th_op_context(op);
  th_value *input = th_op_operand(op, 0);
  th_type *index = th_type_get_tensor((th_ints){0}, th_type_get_int(context, 32));
  th_type *key = th_type_get_tensor((th_ints){0}, th_value_element(input));
  th_attr *order = NULL;
  if (th_type_kind(th_type_element(key)) == TH_TYPE_FLOAT)
    order = th_hlo_enum_attr(builder, TH_HLO_ENUM_COMPARISON_TYPE, TH_HLO_COMPARE_TOTALORDER);

  th_block *comparator = th_block_create(context, TH_TYPES(key, key, index, index));
  th_place place = th_builder_set_place(builder, th_at_end(comparator));
  th_attr *relation = th_hlo_enum_attr(builder, TH_HLO_ENUM_DIRECTION, (int)direction);
  th_value *precedes =
      TH_BUILD(builder, .kind = TH_HLO_COMPARE, .operands = {th_block_arguments(comparator).at, 2},
               .attrs = TH_NAMED_ATTRS(th_named("comparison_direction", relation),
                                       th_named("compare_type", order)));
  th_hlo_return(builder, TH_VALUES(precedes));
  th_builder_set_place(builder, place);

  th_ints shape = th_value_shape(input);
  th_value *positions = th_hlo_iota(builder, th_type_with_shape(index, shape), shape.count - 1);
  return th_expand_replace_with_sorted(builder, op, TH_VALUES(input, positions),
                                       th_region_create(context, comparator), shape.count - 1);
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  bool succeeded = true;
  for (th_op *op = function, *next; op && succeeded; op = next) {
    next = th_op_next_nested(op, function);
    th_builder_stand_in(builder, op);
    succeeded = th_op_kind(op) != TH_CHLO_TOP_K || th_expand_top_k(builder, op, TH_HLO_GT);
  }
  th_builder_destroy(builder);
  return succeeded;
}

const th_pass_def th_expand_top_k_pass = {"hlo-expand-top-k", "Rewrite chlo.top_k as a sort",
                                          .run = run, .anchor = "func.func"};
