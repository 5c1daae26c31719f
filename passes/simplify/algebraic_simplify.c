// --algebraic-simplify applies the tables of rules, and the two rules that suit any op.
#include "simplify/rules.h"
#include "simplify/simplify.h"

#include "interp/interp.h"
#include "legalize/expand/accumulators.h"

#include <inttypes.h>

// A broadcast or an iota costs nothing where it is read, so it becomes a constant only if tiny.
enum { LARGEST_EXPANSION = 64 };

// ---- Rules for any op

static bool is_tensor_computation(th_op *op) {
  return th_is_hlo_or_chlo(op) && op->result_count && !th_op_has_trait(op, TH_CONSTANT);
}

// A result without elements is a constant, whatever it is computed from.
static bool fold_empty_results(th_builder *builder, th_op *op) {
  bool has_changed = false;
  for (int i = 0; i < op->result_count && is_tensor_computation(op); i++) {
    th_value *result = op->results[i];
    if (th_type_count(result->type) != 0 || !th_is_plain_type(result->type) || !result->first_use)
      continue;
    th_value *empty = th_hlo_constant(builder, th_attr_get_dense(result->type, "", 0));
    if (empty)
      th_value_replace_uses(result, empty);
    has_changed = true;
  }
  return has_changed;
}

static bool evaluate(th_builder *builder, th_op *op, int64_t limit, th_arena *arena) {
  th_attr **operands = TH_NEW_ARRAY(arena, th_attr *, op->operand_count + op->result_count);
  th_attr **results = operands + op->operand_count;
  for (int i = 0; i < op->operand_count; i++)
    operands[i] = th_value_constant(op->operands[i]);
  if (!th_interp_fold(op, (th_attrs){operands, op->operand_count}, limit, results))
    return th_decline(op, "not folding %s: it cannot be evaluated within the limit of %" PRId64,
                      th_op_name(op), limit);
  th_value **values = TH_NEW_ARRAY(arena, th_value *, op->result_count);
  for (int i = 0; i < op->result_count; i++) {
    values[i] = th_hlo_constant(builder, results[i]);
    if (!values[i] || values[i]->type != op->results[i]->type)
      return false;
  }
  th_op_replace(op, (th_values){values, op->result_count});
  return true;
}

// Replaces a pure op, whose operands are constants, by its results.
static bool fold(th_builder *builder, th_op *op) {
  int64_t limit = *(const int64_t *)th_pattern_data(builder);
  if (!is_tensor_computation(op))
    return false;
  for (int i = 0; i < op->operand_count; i++)
    if (!th_dense_constant(op->operands[i]))
      return false;
  if (!th_is_plain(op) || !th_op_is_pure(op))
    return false;
  if (th_has_narrow_accumulator(op))
    return th_decline(op, "not folding %s: it needs --hlo-widen-accumulators first",
                      th_op_name(op));
  int kind = th_op_kind(op);
  int64_t count = th_type_count(op->results[0]->type);
  if ((kind == TH_HLO_IOTA || kind == TH_HLO_BROADCAST_IN_DIM) && count > LARGEST_EXPANSION)
    return th_decline(op, "not folding %s: it would expand to %" PRId64 " elements", th_op_name(op),
                      count);
  th_arena arena = th_context_scratch(th_op_context(op));
  bool is_folded = evaluate(builder, op, limit, &arena);
  th_arena_free(&arena);
  return is_folded;
}

// ---- The pass

static bool apply_rule(th_builder *builder, th_op *op) {
  const th_rule *rule = th_pattern_data(builder);
  return th_is_plain(op) && rule->rewrite(builder, op);
}

static void add_pattern(th_context *context, th_pattern_set *set, th_pattern pattern) {
  th_pattern_set_add(set, th_arena_copy(&context->arena, &pattern, sizeof pattern), 1);
}

// Folding comes last, since a rule that applies is quicker than the evaluator.
static void add_patterns(th_context *context, th_pattern_set *set, int64_t fold_limit) {
  static const th_rule *const tables[] = {
      th_elementwise_rules,    th_shape_rules,     th_slicing_rules, th_indexing_rules,
      th_contraction_rules,    th_reduction_rules, th_padding_rules, th_control_rules,
      th_unused_operand_rules, th_dynamic_rules};
  add_pattern(context, set, (th_pattern){TH_REWRITE(fold_empty_results)});
  for (int i = 0; i < TH_COUNT(tables); i++) {
    for (const th_rule *rule = tables[i]; rule->rewrite; rule++) {
      bool (*rewrite)(th_builder *, th_op *) =
          rule->flags & TH_RULE_ANY_TYPES ? rule->rewrite : apply_rule;
      if (fold_limit > 0 || !(rule->flags & TH_RULE_EVALUATES))
        add_pattern(context, set, (th_pattern){rule->kind, NULL, rewrite, rule, rule->label});
    }
  }
  if (fold_limit > 0)
    add_pattern(context, set,
                (th_pattern){TH_REWRITE(fold), .data = th_arena_copy(&context->arena, &fold_limit,
                                                                     sizeof fold_limit)});
}

static bool simplify(th_pass *pass, th_op *root) {
  th_context *context = th_op_context(root);
  th_pattern_set *set = th_pattern_set_create(context, NULL);
  add_patterns(context, set, th_pass_bool(pass, "fold") ? th_pass_int(pass, "fold-limit") : 0);
  bool succeeded = th_apply_patterns(root, set, 0);
  th_pattern_set_destroy(set);
  return succeeded;
}

static const th_pass_option options[] = {
    {"fold", TH_OPTION_BOOL, "true", "Evaluate ops on constants"},
    {"fold-limit", TH_OPTION_INT, "1024", "The most elements or steps of one fold"},
    {0},
};

const th_pass_def th_algebraic_simplify_pass = {"algebraic-simplify",
                                                "Simplify HLO without changing any value",
                                                .run = simplify, .options = options};
