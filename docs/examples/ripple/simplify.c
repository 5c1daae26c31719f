// --ripple-simplify: rewrites that save work.
#include "ripple.h"

// reverse(reverse(x))  =>  x
static bool drop_double_reverse(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(inner) != REVERSE)
    return th_decline(op, "its operand is not reversed");
  return th_replace(op, th_op_operand(inner, 0));
}

static const th_pattern patterns[] = {{REVERSE, TH_REWRITE(drop_double_reverse)}};

static bool simplify(th_pass *pass, th_op *function) {
  th_pattern_set *set = th_pattern_set_create(th_pass_context(pass), NULL);
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded = th_apply_patterns(function, set, 0);
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def ripple_simplify_pass = {"ripple-simplify", "Remove needless work",
                                          .run = simplify, .anchor = "func.func"};
