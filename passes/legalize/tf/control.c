// Branches and loops in their Region forms.
//
// Types flow through the regions before the op itself is converted. A branch waits until its
// regions are converted, and takes the types that they yield. A loop first gives each argument the
// type of its operand, which lets the regions be converted, and then checks that they keep it.
#include "legalize/tf/rules.h"

static th_op *yield_of(th_op *op, int region) { return th_block_last(th_op_body(op, region)); }

// Whether there are `region_count` regions, or any number for 0, each one block that ends in a
// tf.Yield and has `argument_count` arguments.
static bool has_regions(th_op *op, int region_count, int argument_count) {
  int count = th_op_regions(op).count;
  for (int i = 0; i < count; i++) {
    th_block *block = th_op_body(op, i);
    if (!block || block->next || block->arguments.count != argument_count ||
        !th_tf_is_named(block->last, "Yield"))
      return false;
  }
  return region_count ? count == region_count : count > 0;
}

static bool any_is_pending(th_tf_op *tf, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (th_tf_is_pending(tf, values.at[i]))
      return true;
  return false;
}

static bool any_yield_is_pending(th_tf_op *tf) {
  for (int i = 0; i < th_op_regions(tf->op).count; i++)
    if (any_is_pending(tf, th_op_operands(yield_of(tf->op, i))))
      return true;
  return false;
}

static const char *show_types(th_tf_op *tf, th_values values) {
  return th_types_str(tf->context, th_values_types(tf->context, values));
}

// A scalar is true if it is not 0, and any other tensor if it is not empty.
static th_value *truth_of(th_tf_op *tf, th_value *x) {
  th_type *flag = th_type_get_int(tf->context, 1);
  if (rank_of(x) == 0)
    return CONVERT(x, flag);
  if (!th_type_is_static(x->type))
    return DECLINE("its condition has type %s, which is not static", th_type_str(x->type));
  return th_expand_scalar(tf->builder, flag, th_type_count(x->type) > 0);
}

static th_value *to_bool(th_tf_op *tf) { return truth_of(tf, tf->in[0]); }

// Makes the op of HLO, which takes over the regions.
static bool finish(th_tf_op *tf, int kind, th_values operands, th_values like_results) {
  th_regions old = th_op_regions(tf->op);
  th_region **regions = TH_NEW_ARRAY(tf->arena, th_region *, old.count);
  th_types results = th_values_types(tf->context, like_results);
  for (int i = 0; i < old.count; i++) {
    th_op *yield = yield_of(tf->op, i);
    th_builder_set_place(tf->builder, th_before(yield));
    th_hlo_return(tf->builder, th_op_operands(yield));
    th_op_erase(yield);
    regions[i] = th_region_take(old.at[i]);
  }
  th_builder_set_place(tf->builder, th_before(tf->op));
  th_op *made = TH_BUILD_OP(tf->builder, .kind = kind, .operands = operands, .results = results,
                            .regions = {regions, old.count});
  if (made)
    th_op_replace(tf->op, th_op_results(made));
  return true;
}

// ---- Branches. The variant is TH_HLO_IF or TH_HLO_CASE.

static bool is_branch(th_tf_op *tf) {
  return has_regions(tf->op, tf->variant == TH_HLO_IF ? 2 : 0, 0);
}

// The region that is always taken, or -1. The others may not even be valid for these shapes.
static int known_branch(th_tf_op *tf) {
  th_value *selector = tf->in[0];
  th_attr *constant = rank_of(selector) == 0 && holds(selector, TH_TYPE_INTEGER)
                          ? th_tf_evaluate(tf, selector)
                          : NULL;
  if (!constant)
    return -1;
  int64_t index = th_attr_int_at(constant, 0), last = th_op_regions(tf->op).count - 1;
  return tf->variant == TH_HLO_IF ? !index : (int)(index < 0 || index > last ? last : index);
}

static bool branch_waits(th_tf_op *tf) {
  return is_branch(tf) &&
         (th_tf_is_pending(tf, tf->in[0]) || (any_yield_is_pending(tf) && known_branch(tf) < 0));
}

static bool branch(th_tf_op *tf) {
  th_op *op = tf->op;
  if (!is_branch(tf))
    return th_decline(op, "each branch must be a region without arguments that ends in tf.Yield");
  int taken = known_branch(tf);
  th_op *yield = yield_of(op, taken < 0 ? 0 : taken);
  if (!th_tf_check_operand(tf, 0, false) || !th_tf_check_result_count(tf, yield->operand_count))
    return false;
  if (taken >= 0) {
    while (yield->block->first != yield)
      th_op_move(yield->block->first, th_before(op));
    th_op_replace(op, th_op_operands(yield));
    return true;
  }
  for (int i = 1; i < th_op_regions(op).count; i++)
    if (!th_values_same_types(th_op_operands(yield), th_op_operands(yield_of(op, i))))
      return th_decline(op, "its branches yield %s and %s, so a shape depends on the data",
                        show_types(tf, th_op_operands(yield)),
                        show_types(tf, th_op_operands(yield_of(op, i))));
  if (tf->variant == TH_HLO_CASE &&
      (rank_of(tf->in[0]) || !th_type_is_int(element_of(tf->in[0]), 32)))
    return th_decline(op, "its index has type %s, and must be tensor<i32>",
                      th_type_str(tf->in[0]->type));
  th_value *selector = tf->variant == TH_HLO_IF ? truth_of(tf, tf->in[0]) : tf->in[0];
  return selector && finish(tf, tf->variant, TH_VALUES(selector), th_op_operands(yield));
}

// ---- Loops

enum { CONDITION, BODY };

static bool is_loop(th_op *op) {
  return has_regions(op, 2, op->operand_count) && op->result_count == op->operand_count &&
         yield_of(op, CONDITION)->operand_count > 0 &&
         yield_of(op, BODY)->operand_count == op->operand_count;
}

static th_value *argument(th_op *loop, int region, int index) {
  return th_block_argument(th_op_body(loop, region), index);
}

// TensorFlow passes all that a loop reads as state. Using the operand itself instead lets a shape
// or an axis be seen as the constant that it is.
static bool is_invariant(th_op *loop, int index) {
  return th_tf_skip_identities(yield_of(loop, BODY)->operands[index]) ==
         argument(loop, BODY, index);
}

static bool can_settle(th_tf_op *tf, int index) {
  return th_tf_is_pending(tf, argument(tf->op, BODY, index)) &&
         !th_tf_is_pending(tf, tf->in[index]);
}

static void settle(th_tf_op *tf, int index) {
  bool stays = is_invariant(tf->op, index);
  for (int region = CONDITION; region <= BODY; region++) {
    th_value *state = argument(tf->op, region, index);
    th_map_put(tf->arena, tf->settled, state, state);
    th_value_set_type(state, tf->in[index]->type);
    if (stays)
      th_value_replace_uses(state, tf->in[index]);
    TH_EACH_USE (use, state)
      th_op_notify_changed(th_use_op(use));
  }
  if (stays)
    th_value_replace_uses(tf->op->results[index], tf->in[index]);
}

static bool loop_waits(th_tf_op *tf) {
  if (!is_loop(tf->op))
    return false;
  for (int i = 0; i < tf->op->operand_count; i++)
    if (can_settle(tf, i))
      return false;
  return any_is_pending(tf, th_op_operands(tf->op)) || any_yield_is_pending(tf);
}

static bool loop(th_tf_op *tf) {
  th_op *op = tf->op;
  if (!is_loop(op))
    return th_decline(op, "it needs a condition and a body that take its operands and end in "
                          "tf.Yield, and a result for each operand");
  bool has_settled = false;
  for (int i = 0; i < op->operand_count; i++) {
    if (!can_settle(tf, i))
      continue;
    settle(tf, i);
    has_settled = true;
  }
  if (has_settled)
    return true;

  th_values state = th_op_operands(op), next = th_op_operands(yield_of(op, BODY));
  if (!th_values_same_types(state, next))
    return th_decline(op, "its state changes from %s to %s, so a shape depends on the data",
                      show_types(tf, state), show_types(tf, next));
  th_op *test = yield_of(op, CONDITION);
  th_builder_set_place(tf->builder, th_before(test));
  th_value *continues = truth_of(tf, test->operands[0]);
  if (!continues)
    return false;
  th_op_set_operands(test, TH_VALUES(continues));
  return finish(tf, TH_HLO_WHILE, state, state);
}

// The op that holds a tf.Yield converts it.
static bool yield_waits(th_tf_op *tf) { return th_tf_is_tf(th_op_parent(tf->op)) && !tf->op->next; }

static bool stray_yield(th_tf_op *tf) {
  return th_decline(tf->op, "it does not end a region of a tf op");
}

static bool erase(th_tf_op *tf) {
  if (!th_tf_check_result_count(tf, 0))
    return false;
  th_op_erase(tf->op);
  return true;
}

const th_tf_rule th_tf_control_rules[] = {
    {"CaseRegion", 1, .variant = TH_HLO_CASE, .rewrite = branch, .waits = branch_waits},
    {"IfRegion", 1, .variant = TH_HLO_IF, .rewrite = branch, .waits = branch_waits},
    {"WhileRegion", AT_LEAST(0), .rewrite = loop, .waits = loop_waits},
    {"Yield", AT_LEAST(0), .rewrite = stray_yield, .waits = yield_waits},
    {"ToBool", 1, .convert = to_bool},
    {"NoOp", 0, .rewrite = erase},
    {0},
};
