// Converts types while patterns run. Wherever a value of a new type meets a user that wants the old
// one, or the other way round, a *bridge* keeps the IR valid: an unrealized_conversion_cast. Most
// bridges lose their users or cancel out. The converter materializes the rest at the end.
#include "pass/types.h"

#include "ir/flow.h"
#include "tinyhlo/func.h"

static th_rewriter *rewriter_of(th_builder *builder) {
  th_rewriter *rewriter = (th_rewriter *)th_builder_context(builder)->listener;
  if (rewriter && rewriter->converter)
    return rewriter;
  th_error(th_builder_loc(builder), "types are converted only in the patterns of th_convert_types");
  return NULL;
}

// ---- Bridges

bool th_types_is_bridge(th_rewriter *rewriter, th_op *op) {
  return op && th_map_get(&rewriter->bridges, op);
}

// What lies behind the bridges that lead to `value`: the first value of `type`, or else the last.
static th_value *look_behind(th_rewriter *rewriter, th_value *value, th_type *type) {
  while (value->type != type && th_types_is_bridge(rewriter, th_value_op(value)))
    value = th_value_op(value)->operands[0];
  return value;
}

// The bridge comes right after the value, and so is in reach wherever that is.
static th_op *create_bridge(th_rewriter *rewriter, th_value *value, th_type *type) {
  th_builder *builder = th_builder_create(rewriter->context);
  th_op *definer = th_value_op(value);
  th_builder_set_place(builder, definer ? th_after(definer) : th_at_start(th_value_block(value)));
  th_builder_set_loc(builder, th_value_loc(value));
  th_op *bridge = TH_BUILD_OP(builder, .kind = TH_BUILTIN_UNREALIZED_CONVERSION_CAST,
                              .operands = {&value, 1}, .results = {&type, 1});
  th_builder_destroy(builder);
  th_map_put(&rewriter->arena, &rewriter->bridges, bridge, bridge);
  return bridge;
}

// Always a new bridge: the value behind `value` may be the one that is being replaced.
static th_value *adapt(th_listener *listener, th_value *value, th_type *type) {
  return create_bridge((th_rewriter *)listener, value, type)->results[0];
}

void th_types_start(th_rewriter *rewriter, const th_type_converter *converter) {
  rewriter->converter = converter;
  rewriter->listener.adapt = adapt;
}

// ---- For patterns

th_type *th_converted_type(th_builder *builder, th_type *type) {
  th_rewriter *rewriter = rewriter_of(builder);
  th_type *converted = rewriter ? rewriter->converter->convert(type, rewriter->set->data) : NULL;
  if (rewriter && !converted && rewriter->context->error_count == rewriter->error_count)
    th_error(th_builder_loc(builder), "the type %s has no conversion", th_type_str(type));
  return converted;
}

th_value *th_converted(th_builder *builder, th_value *value) {
  th_type *type = value ? th_converted_type(builder, value->type) : NULL;
  if (!type)
    return NULL;
  th_value *source = look_behind(rewriter_of(builder), value, type);
  return source->type == type ? source
                              : create_bridge(rewriter_of(builder), value, type)->results[0];
}

// ---- Signatures

// Its users keep the old type, through a bridge.
static void convert_value(th_builder *builder, th_value *value) {
  th_type *old = value->type, *type = th_converted_type(builder, old);
  if (!type || type == old)
    return;
  th_value_set_type(value, type);
  if (!value->first_use)
    return;
  th_op *bridge = create_bridge(rewriter_of(builder), value, old);
  TH_EACH_USE (use, value)
    if (use->op != bridge)
      th_op_set_operand(use->op, th_use_index(use), bridge->results[0]);
}

static void convert_values(th_builder *builder, th_values values) {
  for (int i = 0; i < values.count; i++)
    convert_value(builder, values.at[i]);
}

static th_types convert_list(th_builder *builder, th_types types) {
  th_type **converted = TH_NEW_ARRAY(&rewriter_of(builder)->arena, th_type *, types.count);
  for (int i = 0; i < types.count; i++) {
    th_type *type = th_converted_type(builder, types.at[i]);
    converted[i] = type ? type : types.at[i];
  }
  return (th_types){converted, types.count};
}

static void convert_function_type(th_builder *builder, th_op *op, th_type *old) {
  th_type *type =
      th_type_get_function(th_op_context(op), convert_list(builder, th_type_inputs(old)),
                           convert_list(builder, th_type_results(old)));
  if (type != old)
    th_op_set_attr(op, "function_type", th_attr_get_type(type));
}

static void convert_operands(th_builder *builder, th_op *op) {
  for (int i = 0; i < op->operand_count; i++) {
    th_value *operand = th_converted(builder, op->operands[i]);
    if (operand && operand != op->operands[i])
      th_op_set_operand(op, i, operand);
  }
}

bool th_convert_signature(th_builder *builder, th_op *op) {
  if (!rewriter_of(builder))
    return false;
  uint64_t changes = th_op_context(op)->changes;
  convert_operands(builder, op);
  convert_values(builder, th_op_results(op));
  th_regions regions = th_op_regions(op);
  for (int i = 0; i < regions.count; i++)
    TH_EACH_BLOCK (block, regions.at[i])
      convert_values(builder, th_block_arguments(block));
  if (th_op_has_trait(op, TH_FUNCTION))
    convert_function_type(builder, op, th_function_type(op));
  return th_op_context(op)->changes != changes;
}

// A branch also sees to the blocks that it leads to, whatever op they lie in.
static bool convert_branch(th_builder *builder, th_op *op) {
  uint64_t changes = th_op_context(op)->changes;
  convert_operands(builder, op);
  th_blocks successors = th_op_successors(op);
  for (int i = 0; i < successors.count; i++)
    convert_values(builder, th_block_arguments(successors.at[i]));
  return th_op_context(op)->changes != changes;
}

static bool passes_values_on(th_rewriter *rewriter, th_op *op) {
  if (th_op_has_trait(op, TH_TERMINATOR))
    op = th_op_parent(op);
  if (op == rewriter->root)
    return false;
  return th_op_has_trait(op, TH_FUNCTION | TH_CALL) ? !rewriter->converter->keeps_functions
                                                    : op->info->def && op->info->def->flow;
}

void th_types_visit_legal(th_rewriter *rewriter, th_op *op) {
  static const th_pattern branch = {TH_REWRITE(convert_branch)};
  static const th_pattern signature = {TH_REWRITE(th_convert_signature)};
  if (th_op_has_trait(op, TH_BRANCH))
    th_rewriter_try(rewriter, &branch, op);
  else if (passes_values_on(rewriter, op))
    th_rewriter_try(rewriter, &signature, op);
}

// ---- The end

static void materialize(th_rewriter *rewriter, th_op *bridge) {
  th_value *source = bridge->operands[0], *wanted = bridge->results[0], *value = NULL;
  th_builder_stand_in(rewriter->builder, bridge);
  if (rewriter->converter->materialize)
    value = rewriter->converter->materialize(rewriter->builder, source, wanted->type,
                                             rewriter->set->data);
  if (value && value->type == wanted->type) {
    th_replace(bridge, value);
    return;
  }
  th_op_error(wanted->first_use->op,
              "needs a value of type %s, but after the conversion gets %s, and nothing "
              "materializes the one from the other",
              th_type_str(wanted->type), th_type_str(source->type));
}

// Has the bridge's users take an earlier one that does the same, if their block has one.
static void share(th_rewriter *rewriter, th_map *latest_by_source, th_op *bridge) {
  th_map_slot *slot = th_map_entry(&rewriter->arena, latest_by_source, bridge->operands[0]);
  th_op *earlier = slot->pointer;
  if (earlier && earlier->block == bridge->block &&
      earlier->results[0]->type == bridge->results[0]->type)
    th_replace(bridge, earlier->results[0]);
  else
    slot->pointer = bridge;
}

void th_types_finish(th_rewriter *rewriter) {
  th_op_list bridges = {0};
  TH_EACH_NESTED_OP (op, rewriter->root)
    if (th_types_is_bridge(rewriter, op))
      TH_PUSH(&rewriter->arena, &bridges, op);
  // After this no bridge leads to another.
  for (int i = 0; i < bridges.count; i++) {
    th_op *bridge = bridges.at[i];
    th_value *source = look_behind(rewriter, bridge->operands[0], NULL);
    if (source->type == bridge->results[0]->type)
      th_replace(bridge, source);
    else
      th_op_set_operand(bridge, 0, source);
  }
  th_map latest_by_source = {0};
  for (int i = 0; i < bridges.count; i++)
    if (!bridges.at[i]->is_erased)
      share(rewriter, &latest_by_source, bridges.at[i]);
  for (int i = 0; i < bridges.count; i++) {
    th_op *bridge = bridges.at[i];
    if (bridge->is_erased)
      continue;
    if (bridge->results[0]->first_use)
      materialize(rewriter, bridge);
    else
      th_op_erase(bridge);
  }
}
