// Moves out of each loop the pure ops that use nothing which the loop defines. Inner loops come
// first, so that an op can leave several. A loop may run no round at all, so an op that can trap
// stays.
#include "cleanup/cleanup.h"
#include "ir/op.h"

static bool is_invariant(th_op *op, th_op *loop) {
  for (th_op *inner = op; inner; inner = th_op_next_nested(inner, op)) {
    for (int i = 0; i < inner->operand_count; i++) {
      th_op *home = th_block_parent(th_value_block(inner->operands[i]));
      if (th_op_contains(loop, home) && !th_op_contains(op, home))
        return false;
    }
  }
  return true;
}

// For a pure op, in which every op has a definition.
static bool may_trap(th_op *op) {
  for (th_op *inner = op; inner; inner = th_op_next_nested(inner, op)) {
    const th_op_def *def = inner->info->def;
    if (def->may_trap ? def->may_trap(inner) : def->traits & TH_LOOP)
      return true;
    // Branches can make a loop too.
    for (int i = 0; i < th_op_regions(inner).count; i++)
      if (th_op_body(inner, i) && th_op_body(inner, i)->next)
        return true;
  }
  return false;
}

static int hoist_from(th_region *region) {
  th_op *loop = region->op;
  int count = 0;
  TH_EACH_BLOCK (block, region) {
    TH_EACH_OP_SAFE (op, block) {
      if (th_op_has_trait(op, TH_TERMINATOR) || !th_op_is_pure(op) || !is_invariant(op, loop))
        continue;
      if (may_trap(op)) {
        th_decline(op, "not hoisting '%s': it may fail or never end", th_op_name(op));
        continue;
      }
      th_op_move(op, th_before(loop));
      count++;
    }
  }
  return count;
}

static bool hoist_invariants(th_pass *pass, th_op *root) {
  th_arena arena = th_context_scratch(th_pass_context(pass));
  TH_VECTOR(th_op *) loops = {0};
  TH_EACH_NESTED_OP (op, root)
    if (th_op_has_trait(op, TH_LOOP) && !th_op_has_trait(op, TH_ISOLATED | TH_VERBATIM_REGIONS) &&
        !th_op_has_trait(th_op_parent(op), TH_VERBATIM_REGIONS))
      TH_PUSH(&arena, &loops, op);
  while (loops.count) {
    th_regions regions = th_op_regions(TH_POP(&loops));
    for (int i = 0; i < regions.count; i++) {
      // A block may come before one whose values it uses.
      int count;
      do {
        count = hoist_from(regions.at[i]);
        th_pass_count(pass, "num-hoisted", count);
      } while (count && regions.at[i]->first->next);
    }
  }
  th_arena_free(&arena);
  return true;
}

const th_pass_def th_loop_invariant_code_motion_pass = {"loop-invariant-code-motion",
                                                        "Move what does not change out of loops",
                                                        .run = hoist_invariants};
