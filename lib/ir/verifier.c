// The verifier. For each op it checks, in this order: that the operands are in reach, the lists of
// the definition, the traits, the regions with the ops in them, and last the op's own hooks. So a
// hook may rely on all the rest. It stops at the first error.
#include "ir/dominance.h"
#include "ir/op.h"
#include "tinyhlo/attr.h"

static bool verify_op(th_dominance *dominance, th_op *op);

// Nothing is known of an op without a definition, so it may have any trait.
static bool may_have_trait(th_op *op, uint32_t trait) {
  return !op->info->def || th_op_has_trait(op, trait);
}

static bool operand_error(th_op *op, int index, const char *problem) {
  th_op_error(op, "operand #%d %s", index, problem);
  th_report(TH_NOTE, th_value_loc(op->operands[index]), "the operand is defined here");
  return false;
}

static bool verify_operand(th_dominance *dominance, th_op *op, int index) {
  th_value *value = op->operands[index];
  th_op *definer = value->is_argument ? NULL : value->owner;
  if (definer && op->block && definer->block == op->block && definer->order < op->order)
    return true;
  th_block *defining = th_value_block(value);
  if (!defining || (definer && definer->is_erased))
    return operand_error(op, index, "comes from an op that is not in the program");

  // The use counts as being at the op that holds it in the region of the definition.
  th_op *user = op, *barrier = NULL;
  while (user->block != defining && !(user->block && user->block->region == defining->region)) {
    user = th_op_parent(user);
    if (!user)
      return operand_error(op, index, "is defined in a region that does not hold this use");
    if (!barrier && th_op_has_trait(user, TH_ISOLATED))
      barrier = user;
  }
  if (barrier)
    return operand_error(op, index,
                         th_context_format(op->info->context,
                                           "is defined outside '%s', which is isolated from above",
                                           th_op_name(barrier)));

  return th_value_dominates(dominance, value, user) ||
         operand_error(op, index, "does not dominate this use");
}

static bool verify_successors(th_op *op) {
  th_blocks successors = th_op_successors(op);
  if (op->next && (successors.count || th_op_has_trait(op, TH_TERMINATOR)))
    return th_op_error(op, "must be the last operation in its block");
  for (int i = 0; i < successors.count; i++) {
    if (!op->block || successors.at[i]->region != op->block->region)
      return th_op_error(op, "branches to a block of another region");
    if (!successors.at[i]->previous)
      return th_op_error(op, "branches to the entry block of its region");
  }
  return true;
}

static bool verify_block(th_dominance *dominance, th_op *parent, th_block *block) {
  bool needs_terminator =
      block->previous || block->next || !may_have_trait(parent, TH_NO_TERMINATOR);
  if (needs_terminator && !block->last)
    return th_op_error(parent, "has an empty block, where at least a terminator is expected");
  TH_EACH_OP (op, block)
    if (!verify_op(dominance, op))
      return false;
  if (needs_terminator && !may_have_trait(block->last, TH_TERMINATOR))
    return th_op_error(block->last, "ends a block of '%s', but is not a terminator",
                       th_op_name(parent));
  return true;
}

static bool verify_regions(th_dominance *dominance, th_op *op) {
  th_regions regions = th_op_regions(op);
  for (int i = 0; i < regions.count; i++) {
    if (th_op_has_trait(op, TH_SINGLE_BLOCK | TH_GRAPH_REGIONS) &&
        regions.at[i]->first != regions.at[i]->last)
      return th_op_error(op, "expects region #%d to have at most one block", i);
    TH_EACH_BLOCK (block, regions.at[i])
      if (!verify_block(dominance, op, block))
        return false;
  }
  return true;
}

static bool check_op(th_dominance *dominance, th_op *op) {
  for (int i = 0; i < op->operand_count; i++)
    if (!verify_operand(dominance, op, i))
      return false;
  const th_op_def *def = op->info->def;
  if (op->info == op->info->context->failed_build)
    return th_error(th_op_report_loc(op), "an op is missing here, because building it failed");
  if (!def)
    return verify_successors(op) && verify_regions(dominance, op);
  return th_op_check_signature(op, true) && verify_successors(op) && th_op_check_traits(op) &&
         (!op->extras || verify_regions(dominance, op)) && th_op_check_result_types(op) &&
         (!def->verify || def->verify(op));
}

// A hook may fail without a word.
static bool verify_op(th_dominance *dominance, th_op *op) {
  th_context *context = op->info->context;
  int64_t errors = context->error_count;
  return check_op(dominance, op) ||
         (context->error_count == errors && th_op_error(op, "fails the checks of its definition"));
}

static bool verify_root(void *root) {
  th_arena arena = th_context_scratch(th_op_context(root));
  bool is_valid = verify_op(&(th_dominance){.arena = &arena}, root);
  th_arena_free(&arena);
  return is_valid;
}

// Verifying again what has not changed is free, so that th_compile need not trust its caller.
bool th_op_verify(th_op *op) {
  th_context *context = th_op_context(op);
  if (op == context->verified && context->changes == context->changes_when_verified)
    return true;
  if (!th_context_guard(context, verify_root, op))
    return false;
  context->verified = op;
  context->changes_when_verified = context->changes;
  return true;
}
