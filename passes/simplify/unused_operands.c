// Drops what a loop, a branch, a reduction or a sort carries for nobody.
//
// Each of these ops has a lane for each result: the operands, block arguments and returned values
// that lead to it. A lane is live if its result is used, or if its arguments feed something live:
// another live lane, an op with effects, a loop's condition or a sort's comparison. A lane that
// only feeds itself, like a counter that nothing reads, is not.
#include "simplify/rules.h"

typedef struct {
  th_op *op;
  th_arena arena;
  bool *is_live;   // by lane
  th_map live_ops; // among those directly in the op's regions
  th_value_list pending;
} lanes;

static bool is_branch(th_op *op) {
  return th_op_kind(op) == TH_HLO_IF || th_op_kind(op) == TH_HLO_CASE;
}

// Whether a region returns a value for each lane, and not a decision.
static bool returns_lanes(th_op *op, int region) {
  return th_op_kind(op) == TH_HLO_WHILE ? region == 1 : th_op_kind(op) != TH_HLO_SORT;
}

static int lane_of_argument(th_op *op, int index) {
  return th_op_kind(op) == TH_HLO_SORT ? index / 2 : index % op->result_count;
}

// ---- Finding the live lanes

static void need_lane(lanes *state, int lane) {
  if (state->is_live[lane])
    return;
  state->is_live[lane] = true;
  for (int i = 0; i < th_op_regions(state->op).count; i++)
    if (returns_lanes(state->op, i))
      TH_PUSH(&state->arena, &state->pending, th_op_body(state->op, i)->last->operands[lane]);
}

static void need_op(lanes *state, th_op *needed) {
  if (th_map_get(&state->live_ops, needed))
    return;
  th_map_put(&state->arena, &state->live_ops, needed, needed);
  for (th_op *op = needed; op; op = th_op_next_nested(op, needed))
    for (int i = 0; i < op->operand_count; i++)
      TH_PUSH(&state->arena, &state->pending, op->operands[i]);
}

// Returns their number.
static int find_live_lanes(lanes *state) {
  th_op *op = state->op;
  for (int i = 0; i < op->result_count; i++)
    if (op->results[i]->first_use)
      need_lane(state, i);
  for (int i = 0; i < th_op_regions(op).count; i++)
    TH_EACH_OP (inner, th_op_body(op, i))
      if (inner->next ? !th_op_is_pure(inner) : !returns_lanes(op, i))
        need_op(state, inner);

  while (state->pending.count) {
    th_value *value = TH_POP(&state->pending);
    if (th_block_parent(th_value_block(value)) != op)
      continue;
    if (value->is_argument)
      need_lane(state, lane_of_argument(op, value->index));
    else
      need_op(state, th_value_op(value));
  }
  int count = 0;
  for (int i = 0; i < op->result_count; i++)
    count += state->is_live[i];
  return count;
}

// ---- Dropping the others

// `values` has an entry for each lane, or several such runs one after another.
static th_values live_values(lanes *state, th_values values) {
  th_value_list live = {0};
  for (int i = 0; i < values.count; i++)
    if (state->is_live[i % state->op->result_count])
      TH_PUSH(&state->arena, &live, values.at[i]);
  return (th_values){live.at, live.count};
}

static void narrow_region(lanes *state, int region) {
  th_block *block = th_op_body(state->op, region);
  if (returns_lanes(state->op, region))
    th_op_set_operands(block->last, live_values(state, th_op_operands(block->last)));
  TH_EACH_OP_REVERSE (inner, block)
    if (inner->next && !th_map_get(&state->live_ops, inner))
      th_op_erase(inner);
  bool *is_dead = TH_NEW_ARRAY(&state->arena, bool, block->arguments.count);
  for (int i = 0; i < block->arguments.count; i++)
    is_dead[i] = !state->is_live[lane_of_argument(state->op, i)];
  th_block_erase_arguments(block, is_dead);
}

static bool narrow(th_builder *builder, lanes *state) {
  th_op *op = state->op;
  for (int i = 0; i < th_op_regions(op).count; i++)
    narrow_region(state, i);
  th_values results = live_values(state, th_op_results(op));
  th_values operands = is_branch(op) ? th_op_operands(op) : live_values(state, th_op_operands(op));
  th_op *narrower = th_rebuild(builder, op, operands, th_values_types(th_op_context(op), results));
  if (!narrower)
    return false;
  for (int i = 0; i < results.count; i++)
    th_value_replace_uses(results.at[i], narrower->results[i]);
  th_op_erase(op);
  return true;
}

static bool drop_dead_lanes(th_builder *builder, th_op *op) {
  int used = 0;
  for (int i = 0; i < op->result_count; i++)
    used += th_value_is_used(op->results[i]);
  // A reduction or a sort needs at least one operand.
  bool may_be_empty = is_branch(op) || th_op_kind(op) == TH_HLO_WHILE;
  if (used == op->result_count || (!used && !may_be_empty))
    return false;
  lanes state = {op, .arena = th_context_scratch(th_op_context(op))};
  state.is_live = TH_NEW_ARRAY(&state.arena, bool, op->result_count);
  bool has_changed = find_live_lanes(&state) < op->result_count && narrow(builder, &state);
  th_arena_free(&state.arena);
  return has_changed;
}

const th_rule th_unused_operand_rules[] = {
    {TH_HLO_WHILE, TH_REWRITE(drop_dead_lanes), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_IF, TH_REWRITE(drop_dead_lanes), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_CASE, TH_REWRITE(drop_dead_lanes), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_REDUCE, TH_REWRITE(drop_dead_lanes)},
    {TH_HLO_REDUCE_WINDOW, TH_REWRITE(drop_dead_lanes)},
    {TH_HLO_SORT, TH_REWRITE(drop_dead_lanes)},
    {0},
};
