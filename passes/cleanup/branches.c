// Simplifies a region of several blocks, whatever dialect its branches are of: erases the blocks
// that nothing reaches, merges those that always run one after the other, bypasses those that only
// jump on, and erases the values that only feed each other.
#include "cleanup/branches.h"

#include "ir/dominance.h"
#include "ir/flow.h"

static void erase_unreachable_blocks(th_arena *arena, th_region *region) {
  th_dominance dominance = {.arena = arena};
  for (th_block *block = region->first, *next; block; block = next) {
    next = block->next;
    if (!th_block_is_reachable(&dominance, block))
      th_block_erase(block);
  }
}

// ---- Merging

// Whether the only way into the block is a jump from another.
static bool is_continuation(th_block *block) {
  th_edge edge = th_block_first_edge(block);
  return edge.op && !th_edge_next(edge).op && edge.op->block != block && th_op_is_jump(edge.op);
}

// a; br ^next(%x)   ^next(%y): b(%y)  =>  a; b(%x)
static void merge_blocks(th_region *region) {
  TH_EACH_BLOCK (block, region) {
    // Only the head of a chain takes others in, so that no op moves twice.
    if (is_continuation(block))
      continue;
    while (th_op_is_jump(block->last) && is_continuation(th_op_successors(block->last).at[0])) {
      th_op *jump = block->last;
      th_block_splice(th_op_successors(jump).at[0], th_op_operands(jump), th_at_end(block));
      th_op_erase(jump);
    }
  }
}

// ---- Bypassing

static bool only_jumps_on(th_block *block) {
  th_op *jump = block->first;
  if (!th_op_is_jump(jump) || th_op_successors(jump).at[0] == block)
    return false;
  for (int i = 0; i < block->arguments.count; i++)
    TH_EACH_USE (use, block->arguments.at[i])
      if (use->op != jump)
        return false;
  return th_block_has_known_edges(block);
}

// cond_br %p, ^via(%x), ...   ^via(%y): br ^to(%y)  =>  cond_br %p, ^to(%x), ...
static void bypass(th_arena *arena, th_block *block) {
  th_op *jump = block->first;
  th_value **passed = TH_NEW_ARRAY(arena, th_value *, jump->operand_count);
  TH_EACH_PREDECESSOR (edge, block) {
    th_values arguments = th_op_successor_operands(edge.op, edge.index);
    for (int i = 0; i < jump->operand_count; i++) {
      th_value *value = jump->operands[i];
      passed[i] = value->owner == block ? arguments.at[value->index] : value;
    }
    th_op_set_successor_operands(edge.op, edge.index, (th_values){passed, jump->operand_count});
    th_op_set_successor(edge.op, edge.index, th_op_successors(jump).at[0]);
  }
  th_block_erase(block);
}

static void bypass_blocks(th_arena *arena, th_region *region) {
  for (th_block *block = region->last, *previous; block; block = previous) {
    previous = block->previous;
    if (only_jumps_on(block))
      bypass(arena, block);
  }
}

// ---- Dead values

typedef struct {
  th_arena *arena;
  th_region *region;
  th_map is_live; // of values and of ops
  TH_VECTOR(th_value *) pending;
} liveness;

static bool mark(liveness *live, void *thing) {
  th_map_slot *slot = th_map_entry(live->arena, &live->is_live, thing);
  bool is_new = !slot->pointer;
  slot->pointer = thing;
  return is_new;
}

static void mark_value(liveness *live, th_value *value) {
  if (th_value_block(value)->region == live->region && mark(live, value))
    TH_PUSH(live->arena, &live->pending, value);
}

// What a branch passes on is live only if the argument that takes it is.
static void mark_op(liveness *live, th_op *op) {
  if (!mark(live, op))
    return;
  int count = op->operand_count;
  for (int i = 0; th_op_has_trait(op, TH_BRANCH) && i < th_op_successors(op).count; i++)
    count -= th_op_successors(op).at[i]->arguments.count;
  for (int i = 0; i < count; i++)
    mark_value(live, op->operands[i]);
  TH_EACH_NESTED_OP (inner, op)
    for (int i = 0; i < inner->operand_count; i++)
      mark_value(live, inner->operands[i]);
}

static void mark_region(liveness *live) {
  TH_EACH_BLOCK (block, live->region) {
    bool keeps_arguments = !th_block_has_known_edges(block);
    for (int i = 0; keeps_arguments && i < block->arguments.count; i++)
      mark_value(live, block->arguments.at[i]);
    TH_EACH_OP (op, block)
      if (!th_op_is_removable(op))
        mark_op(live, op);
  }
  while (live->pending.count) {
    th_value *value = TH_POP(&live->pending);
    if (!value->is_argument) {
      mark_op(live, value->owner);
      continue;
    }
    TH_EACH_PREDECESSOR (edge, value->owner)
      if (th_op_has_trait(edge.op, TH_BRANCH))
        mark_value(live, th_op_successor_operands(edge.op, edge.index).at[value->index]);
  }
}

static void erase_dead_arguments(liveness *live, th_block *block) {
  int count = block->arguments.count, dead_count = 0;
  bool *is_dead = TH_NEW_ARRAY(live->arena, bool, count);
  for (int i = 0; i < count; i++) {
    is_dead[i] = !th_map_get(&live->is_live, block->arguments.at[i]);
    dead_count += is_dead[i];
  }
  if (!dead_count)
    return;
  th_value **kept = TH_NEW_ARRAY(live->arena, th_value *, count);
  TH_EACH_PREDECESSOR (edge, block) {
    th_values passed = th_op_successor_operands(edge.op, edge.index);
    for (int i = 0, next = 0; i < count; i++)
      if (!is_dead[i])
        kept[next++] = passed.at[i];
    th_op_set_successor_operands(edge.op, edge.index, (th_values){kept, count - dead_count});
  }
  th_block_erase_arguments(block, is_dead);
}

// A counter that nothing else reads is used by its own increment, so use lists cannot tell.
static void erase_dead_values(th_arena *arena, th_region *region) {
  liveness live = {arena, .region = region};
  mark_region(&live);
  TH_EACH_BLOCK (block, region) {
    erase_dead_arguments(&live, block);
    TH_EACH_OP_SAFE (op, block)
      if (!th_map_get(&live.is_live, op))
        th_op_erase(op);
  }
}

bool th_simplify_branches(th_op *root) {
  th_context *context = th_op_context(root);
  uint64_t changes = context->changes;
  for (th_op *op = root; op; op = th_op_next_nested(op, root)) {
    for (int i = 0; op->extras && i < op->extras->regions.count; i++) {
      th_region *region = op->extras->regions.at[i];
      if (region->first == region->last || th_op_has_trait(op, TH_VERBATIM_REGIONS))
        continue;
      th_arena arena = th_context_scratch(context);
      erase_unreachable_blocks(&arena, region);
      merge_blocks(region);
      bypass_blocks(&arena, region);
      erase_dead_values(&arena, region);
      th_arena_free(&arena);
    }
  }
  return context->changes != changes;
}
