// A body of one block takes the place of the call. For one of several, the call's block is split,
// and each return becomes a jump to the second half, whose arguments stand for the call's results.
#include "cleanup/inline_call.h"

#include "ir/flow.h"
#include "tinyhlo/builder.h"

// ---- Types that differ

// `other` is the callee or one of its returns. NULL if neither's dialect can.
static th_value *cast(th_builder *builder, th_op *call, th_op *other, th_value *value,
                      th_type *type) {
  if (value->type == type)
    return value;
  th_dialect *dialect = call->info->dialect;
  if (!dialect->def->create_cast && other->info->dialect)
    dialect = other->info->dialect;
  th_value *result =
      dialect->def->create_cast ? dialect->def->create_cast(builder, value, type) : NULL;
  return result && result->type == type ? result : NULL;
}

// Tries the casts out in a block of their own.
static bool can_pass(th_builder *builder, th_op *call, th_op *other, th_values from, th_values to) {
  if (th_values_same_types(from, to))
    return true;
  if (from.count != to.count)
    return false;
  th_context *context = th_op_context(call);
  th_block *trial = th_block_create(context, th_values_types(context, from));
  th_builder_stand_in(builder, call);
  th_builder_set_place(builder, th_at_end(trial));
  bool can = true;
  for (int i = 0; can && i < from.count; i++)
    can = cast(builder, call, other, trial->arguments.at[i], to.at[i]->type);
  th_block_erase(trial);
  return can;
}

static th_values pass(th_builder *builder, th_op *call, th_op *other, th_values from,
                      th_values to) {
  if (th_values_same_types(from, to))
    return from;
  th_value **values = TH_NEW_ARRAY(&th_op_context(call)->arena, th_value *, from.count);
  for (int i = 0; i < from.count; i++)
    values[i] = cast(builder, call, other, from.at[i], to.at[i]->type);
  return (th_values){values, from.count};
}

// ---- Deciding

// Of the dialect of one of the body's own branches.
static const char *find_jump(th_region *body) {
  TH_EACH_BLOCK (block, body) {
    const char *name = th_op_successors(block->last).count
                           ? th_dialect_jump_name(block->last->info->dialect)
                           : NULL;
    if (name)
      return name;
  }
  return NULL;
}

static const char *obstacle_to_branches(th_op *call, th_op *callee) {
  th_op *holder = th_op_parent(call);
  if (!holder->info->def ||
      th_op_has_trait(holder, TH_SINGLE_BLOCK | TH_GRAPH_REGIONS | TH_NO_TERMINATOR))
    return "it has several blocks, and the call lies in a region of only one";
  th_region *body = th_op_regions(callee).at[0];
  TH_EACH_BLOCK (block, body)
    if (th_op_is_exit(block->last) && block->last->info->dialect != callee->info->dialect)
      return "it has several blocks, and one ends in neither a branch nor a return";
  return find_jump(body) ? NULL
                         : "it has several blocks, and no dialect of its branches has a jump";
}

const char *th_inline_obstacle(th_builder *builder, th_op *call, th_op *callee) {
  th_block *entry = th_op_body(callee, 0);
  if (th_op_has_trait(callee, TH_NO_TERMINATOR) || th_op_has_trait(call, TH_TERMINATOR))
    return "it has no return, or the call ends a block";
  const char *reason = entry->next ? obstacle_to_branches(call, callee) : NULL;
  if (reason)
    return reason;
  bool fits = can_pass(builder, call, callee, th_op_operands(call), th_block_arguments(entry));
  for (th_block *block = entry; fits && block; block = block->next)
    fits = block->last &&
           (th_op_successors(block->last).count ||
            can_pass(builder, call, block->last, th_op_operands(block->last), th_op_results(call)));
  return fits ? NULL : "its types are not exactly the call's";
}

static bool allows(th_op *op, th_op *call) {
  th_dialect *dialect = op->info->dialect;
  return !dialect || !dialect->def->may_inline || dialect->def->may_inline(op, call);
}

const char *th_inline_veto(th_op *call, th_op *callee) {
  th_op *objector = allows(call, call) ? NULL : call;
  for (th_op *op = callee; op && !objector; op = th_op_next_nested(op, callee))
    objector = allows(op, call) ? NULL : op;
  return objector ? th_context_format(th_op_context(call), "'%s' does not allow it here",
                                      th_op_name(objector))
                  : NULL;
}

// ---- Inlining

static th_inlined inline_block(th_builder *builder, th_op *call, th_block *body,
                               th_values arguments, bool takes_body) {
  th_op *end = body->last;
  th_values returned;
  if (takes_body) {
    th_block_splice(body, arguments, th_before(call));
    returned = th_op_operands(end);
  } else {
    returned = th_block_inline_copy(builder, body, arguments);
  }
  returned = pass(builder, call, end, returned, th_op_results(call));
  for (int i = 0; i < returned.count; i++)
    th_value_replace_uses(call->results[i], returned.at[i]);
  if (takes_body)
    th_op_erase(end);
  return (th_inlined){call->block, call->previous};
}

static th_inlined inline_region(th_builder *builder, th_op *call, th_region *body,
                                th_values arguments) {
  const char *jump = find_jump(body);
  th_block *rest = th_block_split(th_after(call)), *entry = body->first;
  for (int i = 0; i < call->result_count; i++)
    th_value_replace_uses(call->results[i],
                          th_block_add_argument(rest, call->results[i]->type, th_op_loc(call)));
  while (body->first) {
    th_op *end = body->first->last;
    th_block_move(body->first, rest->region, rest);
    if (!th_op_is_exit(end))
      continue;
    th_builder_stand_in(builder, end);
    TH_BUILD_OP(builder, .name = jump, .successors = {&rest, 1},
                .operands = pass(builder, call, end, th_op_operands(end), th_op_results(call)));
    th_op_erase(end);
  }
  th_block_splice(entry, arguments, th_before(call));
  return (th_inlined){rest->previous, rest->previous->last};
}

th_inlined th_inline_call(th_builder *builder, th_op *call, th_op *callee, bool takes_body) {
  th_region *body = th_op_regions(callee).at[0];
  th_builder_stand_in(builder, call);
  th_values arguments =
      pass(builder, call, callee, th_op_operands(call), th_block_arguments(body->first));
  th_inlined last =
      body->first->next
          ? inline_region(builder, call, takes_body ? body : th_region_clone(body, NULL), arguments)
          : inline_block(builder, call, body->first, arguments, takes_body);
  th_op_erase(call);
  if (takes_body)
    th_op_erase(callee);
  return last;
}
