// --hlo-hoist-invariants: moves what a `while` computes anew in every round, from values that never
// change, in front of the loop. No pure HLO op can trap, so it is harmless if the loop never runs.
#include "dialects/hlo/hlo.h"
#include "lower/tensors/passes.h"

static bool is_invariant(th_op *op, th_block *body) {
  if (th_op_has_trait(op, TH_TERMINATOR) || th_op_kind(op) == TH_HLO_WHILE)
    return false;
  for (th_op *inner = op; inner; inner = th_op_next_nested(inner, op)) {
    th_values operands = th_op_operands(inner);
    for (int i = 0; i < operands.count; i++)
      if (th_value_block(operands.at[i]) == body || th_op_kind(inner) == TH_HLO_WHILE)
        return false;
  }
  return th_op_is_pure(op);
}

// Inner loops come first, so that what leaves them can go on to leave the outer ones.
static void hoist_within(th_op *parent) {
  th_regions regions = th_op_regions(parent);
  for (int i = 0; i < regions.count; i++) {
    TH_EACH_BLOCK (block, regions.at[i]) {
      TH_EACH_OP (op, block)
        hoist_within(op);
      if (th_op_kind(parent) != TH_HLO_WHILE)
        continue;
      TH_EACH_OP_SAFE (op, block)
        if (is_invariant(op, block))
          th_op_move(op, th_before(parent));
    }
  }
}

static bool run(th_pass *pass, th_op *function) {
  (void)pass;
  hoist_within(function);
  return true;
}

const th_pass_def th_hlo_hoist_invariants_pass = {"hlo-hoist-invariants",
                                                  "Move what does not change out of while loops",
                                                  .run = run, .anchor = "func.func"};
