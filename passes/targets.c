// A call of a target that nothing serves is refused at compile time if every run would reach it.
// One in a branch or in the body of a loop may never be reached, so it fails only when it is.
#include "targets.h"

#include "distribute/exchanges.h"
#include "interp/kernel_call.h"
#include "legalize/refine/dynamic_ops.h"

static const char *target_of(th_op *call) {
  return th_attr_string(th_op_attr(call, "call_target_name"));
}

static bool is_registered(th_op *call, const th_options *options) {
  const th_rt_target *target = options->targets;
  while (target && strcmp(target->name, target_of(call)) != 0)
    target = target->next;
  return target;
}

bool th_is_served(th_op *op, const th_options *options) {
  return th_op_kind(op) == TH_HLO_CUSTOM_CALL &&
         (th_custom_call_class(op) == TH_TARGET_LAPACK || is_registered(op, options));
}

bool th_is_unserved(th_op *op, const th_options *options) {
  return th_op_kind(op) == TH_HLO_CUSTOM_CALL && th_custom_call_class(op) == TH_TARGET_HOST &&
         !is_registered(op, options) && !th_expand_is_shorthand_call(op) &&
         !th_refine_is_dynamic_op(op) && !th_is_exchange(op);
}

// The block inside `op` that runs whenever the op does, or NULL.
static th_block *sure_block(th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_HLO_WHILE || (kind == TH_HLO_CASE && th_op_regions(op).count == 1))
    return th_op_body(op, 0);
  th_attr *selector =
      kind == TH_HLO_IF || kind == TH_HLO_CASE ? th_dense_constant(th_op_operand(op, 0)) : NULL;
  return selector ? th_op_body(op, th_hlo_taken_branch(op, selector)) : NULL;
}

static bool check_block(th_block *block, const th_options *options) {
  TH_EACH_OP (op, block) {
    if (th_is_unserved(op, options) && !th_op_is_dead(op))
      return th_op_error(op, "cannot run: no target named '%s' is registered", target_of(op));
    th_block *inner = sure_block(op);
    if (inner && !check_block(inner, options))
      return false;
  }
  return true;
}

bool th_check_targets(th_op *module, th_attr *entry, const th_options *options) {
  TH_EACH_NESTED_OP (op, module)
    if (th_is_unserved(op, options))
      return th_run_pipeline(module, "prepare-hlo") &&
             check_block(th_op_body(th_symbol_lookup(module, entry), 0), options);
  return true;
}
