// --ripple-infer: gives every signal its length. Run --inline first.
#include "ripple.h"

// An op comes after those that it uses, so one walk is enough.
static bool infer_lengths(th_pass *pass, th_op *function) {
  (void)pass;
  TH_EACH_NESTED_OP (op, function) {
    th_types types;
    if (!th_op_results(op).count)
      continue;
    if (!th_op_definition(op)->infer)
      return th_op_error(op, "has no infer hook; a call must be inlined, and so cannot recurse");
    if (!th_op_infer(op, &types))
      return false;
    th_value_set_type(th_op_result(op, 0), types.at[0]);
  }
  return true;
}

const th_pass_def ripple_infer_pass = {"ripple-infer", "Work out the length of each signal",
                                       .run = infer_lengths, .anchor = "func.func"};
