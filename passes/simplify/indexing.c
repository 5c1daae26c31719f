// Indexing that is simpler than its op allows: a gather or scatter of one window, and a dynamic
// slice whose start is known.
#include "simplify/rules.h"

static th_value *build_window(th_builder *builder, th_value *source, const th_dims *starts,
                              th_ints sizes) {
  th_dims limits = *starts;
  for (int i = 0; i < sizes.count; i++)
    limits.at[i] += sizes.at[i];
  return th_hlo_slice(builder, source, th_dims_ints(starts), th_dims_ints(&limits), (th_ints){0});
}

// dynamic_slice(x, 3)  =>  slice(x), with the start clamped as the op would
static bool slice_at_constant(th_builder *builder, th_op *op) {
  th_ints shape = th_value_shape(op->operands[0]), sizes = th_result_shape(op);
  th_dims starts = th_dims_filled(shape.count, 0);
  for (int i = 0; i < shape.count; i++) {
    th_attr *start = th_dense_constant(op->operands[1 + i]);
    if (!start && sizes.at[i] != shape.at[i])
      return false;
    if (start)
      starts.at[i] = th_max(0, th_min(th_constant_index(start, 0), shape.at[i] - sizes.at[i]));
  }
  return th_forward(op, build_window(builder, op->operands[0], &starts, sizes));
}

// An update of everything is the update, and one of nothing is the operand.
static bool drop_trivial_update(th_builder *builder, th_op *op) {
  (void)builder;
  return th_forward(op, op->operands[th_type_count(op->operands[1]->type) ? 1 : 0]);
}

// gather(x, one index vector)  =>  reshape(dynamic_slice(x, its elements)); both clamp the start.
static bool gather_one_window(th_builder *builder, th_op *op) {
  th_value *source = op->operands[0], *indices = op->operands[1], *starts[TH_MAX_RANK];
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_ints sizes = th_op_ints(op, "slice_sizes"), indexed = dims.start_index_map;
  if (dims.operand_batching_dims.count || !indexed.count ||
      th_type_count(indices->type) != indexed.count ||
      th_ints_product(sizes) != th_type_count(op->results[0]->type))
    return false;
  th_value *vector = th_hlo_reshape(builder, indices, TH_INTS(indexed.count));
  th_value *zero = th_hlo_splat(builder, th_type_with_shape(indices->type, (th_ints){0}), 0);
  for (int i = 0; i < sizes.count; i++) {
    int at = th_ints_find(indexed, i);
    starts[i] = at < 0 ? zero
                       : th_hlo_reshape(builder,
                                        th_hlo_slice(builder, vector, TH_INTS(at), TH_INTS(at + 1),
                                                     (th_ints){0}),
                                        (th_ints){0});
  }
  th_value *window = th_hlo_dynamic_slice(builder, source, (th_values){starts, sizes.count}, sizes);
  return th_forward(op, th_hlo_reshape(builder, window, th_result_shape(op)));
}

// Whether the body of a scatter of one operand only returns the update.
static bool overwrites(th_block *body) {
  return body->first == body->last && body->last->operands[0] == th_block_argument(body, 1);
}

// scatter(x, one constant index vector, u)  =>  dynamic_update_slice(x, combine(slice(x), u))
// A scatter drops what falls outside its operand, so the window must lie inside.
static bool scatter_one_window(th_builder *builder, th_op *op) {
  th_attr *indices = op->result_count == 1 ? th_dense_constant(op->operands[1]) : NULL;
  if (!indices)
    return false;
  th_value *target = op->operands[0], *update = op->operands[2], *start_values[TH_MAX_RANK];
  th_hlo_scatter_dims dims = th_hlo_scatter_dims_of(op);
  th_ints shape = th_value_shape(target), indexed = dims.scatter_dims_to_operand_dims;
  int combiner = th_hlo_region_kind(th_op_regions(op).at[0]);
  if (dims.input_batching_dims.count || !indexed.count || th_attr_count(indices) != indexed.count ||
      target->type != op->results[0]->type ||
      th_value_element(update) != th_value_element(target) ||
      !(combiner || overwrites(th_op_body(op, 0))))
    return false;

  th_dims starts = th_dims_filled(shape.count, 0), sizes = th_dims_filled(shape.count, 1);
  th_dims spanned = th_dims_others(shape.count, dims.inserted_window_dims);
  for (int i = 0; i < spanned.count; i++)
    sizes.at[spanned.at[i]] = th_value_shape(update).at[dims.update_window_dims.at[i]];
  for (int i = 0; i < indexed.count; i++)
    starts.at[indexed.at[i]] = th_constant_index(indices, i);
  th_type *index_type = th_type_get_tensor((th_ints){0}, th_type_get_int(th_op_context(op), 64));
  for (int i = 0; i < shape.count; i++) {
    if (starts.at[i] < 0 || starts.at[i] > shape.at[i] - sizes.at[i])
      return th_decline(op, "not turning scatter into an update: the window is out of bounds");
    start_values[i] =
        th_hlo_constant(builder, th_attr_get_dense_ints(index_type, TH_INTS(starts.at[i])));
  }
  update = th_hlo_reshape(builder, update, th_dims_ints(&sizes));
  if (combiner)
    update = th_hlo_binary(builder, combiner,
                           build_window(builder, target, &starts, th_dims_ints(&sizes)), update);
  return th_forward(op, th_hlo_dynamic_update_slice(builder, target, update,
                                                    (th_values){start_values, shape.count}));
}

const th_rule th_indexing_rules[] = {
    {TH_HLO_DYNAMIC_SLICE, TH_REWRITE(slice_at_constant), .flags = TH_RULE_EVALUATES},
    {TH_HLO_DYNAMIC_UPDATE_SLICE, TH_REWRITE(drop_trivial_update)},
    {TH_HLO_GATHER, TH_REWRITE(gather_one_window)},
    {TH_HLO_SCATTER, TH_REWRITE(scatter_one_window), .flags = TH_RULE_EVALUATES},
    {0},
};
