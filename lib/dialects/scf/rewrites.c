// The rewrites that ops with regions share: inlining a body, and changing what an op passes on.
#include "dialects/scf/regions.h"

#include "dialects/arith/mixed.h"
#include "ir/context.h"
#include "tinyhlo/attr.h"

th_values th_values_concat(th_context *context, th_values first, th_values second) {
  th_value **values = TH_NEW_ARRAY(&context->arena, th_value *, first.count + second.count);
  for (int i = 0; i < first.count + second.count; i++)
    values[i] = i < first.count ? first.at[i] : second.at[i - first.count];
  return (th_values){values, first.count + second.count};
}

// ---- Inlining

void th_move_body(th_block *block, th_values arguments, th_place place) {
  for (int i = 0; i < arguments.count; i++)
    th_value_replace_uses(th_block_argument(block, i), arguments.at[i]);
  while (!th_block_is_bare(block))
    th_op_move(th_block_first(block), place);
}

bool th_replace_with_body(th_op *op, int region, th_values arguments, int first) {
  th_move_body(th_op_body(op, region), arguments, th_before(op));
  th_op_replace(op, th_values_after(th_op_yielded(op, region), first));
  return true;
}

bool th_replace_with_branch(th_op *op, bool condition) {
  if (th_op_body(op, !condition))
    return th_replace_with_body(op, !condition, (th_values){0}, 0);
  th_op_erase(op);
  return true;
}

bool th_erase_bare_else(th_op *op) {
  th_block *otherwise = th_op_body(op, 1);
  if (th_op_results(op).count || !otherwise || !th_block_is_bare(otherwise))
    return false;
  th_block_erase(otherwise);
  return true;
}

// ---- Changing operands and results

void th_set_operand_group(th_op *op, int group, th_values values) {
  th_context *context = th_op_context(op);
  int count = (int)th_attr_count(th_op_attr(op, "operandSegmentSizes"));
  int32_t *sizes = TH_NEW_ARRAY(&context->arena, int32_t, count);
  th_values operands = {0};
  for (int i = 0; i < count; i++) {
    th_values part = i == group ? values : th_op_operand_group(op, i);
    sizes[i] = part.count;
    operands = th_values_concat(context, operands, part);
  }
  th_op_set_operands(op, operands);
  th_op_set_attr(op, "operandSegmentSizes", th_operand_segments(context, sizes, count).value);
}

th_op *th_rebuild_with_results(th_builder *builder, th_op *op, th_types results) {
  th_regions old = th_op_regions(op);
  th_region **regions = TH_NEW_ARRAY(&th_op_context(op)->arena, th_region *, old.count);
  for (int i = 0; i < old.count; i++)
    regions[i] = th_region_take(old.at[i]);
  return TH_BUILD_OP(builder, .kind = th_op_kind(op), .operands = th_op_operands(op),
                     .results = results, .attrs = th_op_attrs(op), .regions = {regions, old.count});
}

void th_drop(th_context *context, th_drops *drops, int index) {
  if (!drops->is_dropped)
    drops->is_dropped = TH_NEW_ARRAY(&context->arena, bool, drops->count);
  drops->is_dropped[index] = true;
}

th_values th_values_drop(th_context *context, th_values values, th_drops drops) {
  th_value **kept = TH_NEW_ARRAY(&context->arena, th_value *, values.count);
  int count = 0, first = values.count - drops.count;
  for (int i = 0; i < values.count; i++)
    if (i < first || !drops.is_dropped[i - first])
      kept[count++] = values.at[i];
  return (th_values){kept, count};
}

void th_drop_operands(th_op *op, th_drops drops) {
  th_op_set_operands(op, th_values_drop(th_op_context(op), th_op_operands(op), drops));
}

void th_drop_arguments(th_block *block, th_drops drops) {
  int count = th_block_arguments(block).count;
  bool *is_erased = TH_NEW_ARRAY(&th_op_context(th_block_parent(block))->arena, bool, count);
  memcpy(is_erased + count - drops.count, drops.is_dropped, drops.count);
  th_block_erase_arguments(block, is_erased);
}

bool th_drop_results(th_builder *builder, th_op *op, th_drops drops) {
  th_context *context = th_op_context(op);
  th_values kept = th_values_drop(context, th_op_results(op), drops);
  th_op *smaller = th_rebuild_with_results(builder, op, th_values_types(context, kept));
  for (int i = 0; i < kept.count; i++)
    th_value_replace_uses(kept.at[i], th_op_result(smaller, i));
  th_op_erase(op);
  return true;
}
