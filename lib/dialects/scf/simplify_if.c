// The canonicalizations of scf.if.
#include "dialects/affine/affine.h"
#include "dialects/scf/families.h"

enum { THEN, ELSE };

static th_value *condition_of(th_op *op) { return th_op_operand(op, 0); }

static th_value *build_truth(th_builder *builder, bool truth) {
  return th_arith_constant(builder, th_attr_get_bool(th_builder_context(builder), truth));
}

static bool is_truth(th_value *value, bool truth) {
  int64_t constant;
  return th_type_is_int(th_value_type(value), 1) && th_arith_match_int(value, &constant) &&
         (constant != 0) == truth;
}

// The x of `xori x, true`, or NULL.
static th_value *negated(th_value *condition) {
  th_op *op = th_value_op(condition);
  return th_op_kind(op) == TH_ARITH_XORI && is_truth(th_op_operand(op, 1), true)
             ? th_op_operand(op, 0)
             : NULL;
}

// The region of `op` in which `inner` lies at any depth, or -1.
static int region_around(th_op *op, th_op *inner) {
  while (inner && th_op_parent(inner) != op)
    inner = th_op_parent(inner);
  return !inner ? -1 : th_op_block(inner) == th_op_body(op, THEN) ? THEN : ELSE;
}

static void ensure_else(th_builder *builder, th_op *op) {
  if (!th_op_body(op, ELSE))
    th_block_move(th_region_first(th_build_body(builder, (th_types){0}, TH_SCF_YIELD)),
                  th_op_regions(op).at[ELSE], NULL);
}

// Inside a branch the condition is known.
static bool use_condition(th_builder *builder, th_op *op) {
  th_value *known[2] = {NULL, NULL};
  TH_EACH_USE (use, condition_of(op)) {
    int region = region_around(op, th_use_op(use));
    if (region < 0)
      continue;
    if (!known[region])
      known[region] = build_truth(builder, region == THEN);
    th_op_set_operand(th_use_op(use), th_use_index(use), known[region]);
  }
  return known[THEN] || known[ELSE];
}

// if (not c) a else b  =>  if (c) b else a
static bool swap_branches(th_op *op) {
  th_value *condition = negated(condition_of(op));
  th_block *then = th_op_body(op, THEN), *otherwise = th_op_body(op, ELSE);
  if (!condition || !otherwise)
    return false;
  th_block_move(then, th_op_regions(op).at[ELSE], NULL);
  th_block_move(otherwise, th_op_regions(op).at[THEN], NULL);
  th_op_set_operand(op, 0, condition);
  return true;
}

static th_value *build_choice(th_builder *builder, th_value *condition, th_value *if_true,
                              th_value *if_false) {
  if (if_true == if_false)
    return if_true;
  if (is_truth(if_true, true) && is_truth(if_false, false))
    return condition;
  if (is_truth(if_true, false) && is_truth(if_false, true))
    return th_arith_binary(builder, TH_ARITH_XORI, condition, if_false);
  return th_arith_select(builder, condition, if_true, if_false);
}

// A result that only chooses between two earlier values is a select, and one that nothing uses
// goes.
static bool drop_idle_results(th_builder *builder, th_op *op) {
  th_values results = th_op_results(op);
  th_drops drops = {.count = results.count};
  for (int i = 0; i < results.count; i++) {
    th_value *if_true = th_op_yielded(op, THEN).at[i], *if_false = th_op_yielded(op, ELSE).at[i];
    if (th_value_is_used(results.at[i])) {
      if (!th_is_defined_outside(op, if_true) || !th_is_defined_outside(op, if_false))
        continue;
      th_value_replace_uses(results.at[i],
                            build_choice(builder, condition_of(op), if_true, if_false));
    }
    th_drop(th_op_context(op), &drops, i);
  }
  if (!drops.is_dropped)
    return false;
  for (int region = THEN; region <= ELSE; region++)
    th_drop_operands(th_block_last(th_op_body(op, region)), drops);
  return th_drop_results(builder, op, drops);
}

// if (a) { if (b) x else y } else y  =>  if (a and b) x else y
static bool merge_nested(th_builder *builder, th_op *op) {
  th_block *then = th_op_body(op, THEN);
  th_op *inner = th_block_first(then), *yield = th_block_last(then);
  if (th_op_kind(inner) != TH_SCF_IF || th_op_next(inner) != yield ||
      (th_op_body(op, ELSE) && !th_block_is_bare(th_op_body(op, ELSE))) ||
      (th_op_body(inner, ELSE) && !th_block_is_bare(th_op_body(inner, ELSE))))
    return false;
  th_values yielded = th_op_operands(yield);
  for (int i = 0; i < yielded.count; i++)
    if (th_value_op(yielded.at[i]) != inner ||
        th_op_yielded(inner, ELSE).at[th_value_index(yielded.at[i])] !=
            th_op_yielded(op, ELSE).at[i])
      return false;
  th_op_set_operand(op, 0,
                    th_arith_binary(builder, TH_ARITH_ANDI, condition_of(op), condition_of(inner)));
  return th_replace_with_branch(inner, true);
}

// A result of `first` may be an affine symbol, but what a branch yields for it may not.
static bool may_pass_symbols(th_op *first, th_op *second) {
  bool is_passed = false;
  th_values results = th_op_results(first);
  for (int i = 0; i < results.count; i++) {
    th_type_class kind = th_type_kind(th_value_type(results.at[i]));
    if (kind == TH_TYPE_INDEX || kind == TH_TYPE_MEMREF || kind == TH_TYPE_TENSOR)
      TH_EACH_USE (use, results.at[i])
        is_passed |= th_op_contains(second, th_use_op(use));
  }
  if (is_passed)
    TH_EACH_NESTED_OP (op, second)
      if (th_is_affine_op(op))
        return true;
  return false;
}

// if (c) a; if (c) b  =>  if (c) { a; b }, and likewise if one condition negates the other.
static bool merge_adjacent(th_builder *builder, th_op *first, th_op *second) {
  if (th_op_kind(first) != TH_SCF_IF || th_op_kind(second) != TH_SCF_IF)
    return false;
  th_value *condition = condition_of(first), *other = condition_of(second);
  bool is_opposite = negated(condition) == other || negated(other) == condition;
  if ((condition != other && !is_opposite) || may_pass_symbols(first, second))
    return false;
  th_context *context = th_op_context(first);
  ensure_else(builder, first);
  ensure_else(builder, second);
  th_values results = th_op_results(first);
  for (int i = 0; i < results.count; i++) {
    TH_EACH_USE (use, results.at[i]) {
      int region = region_around(second, th_use_op(use));
      if (region >= 0)
        th_op_set_operand(th_use_op(use), th_use_index(use),
                          th_op_yielded(first, region ^ is_opposite).at[i]);
    }
  }
  for (int region = THEN; region <= ELSE; region++) {
    th_op *yield = th_block_last(th_op_body(first, region));
    th_values added = th_op_yielded(second, region ^ is_opposite);
    th_move_body(th_op_body(second, region ^ is_opposite), (th_values){0}, th_before(yield));
    th_op_set_operands(yield, th_values_concat(context, th_op_operands(yield), added));
  }
  th_values all = th_values_concat(context, results, th_op_results(second));
  th_values merged =
      th_op_results(th_rebuild_with_results(builder, first, th_values_types(context, all)));
  th_op_replace(second, th_values_after(merged, results.count));
  th_op_replace(first, merged);
  return true;
}

bool th_scf_simplify_if(th_builder *builder, th_op *op) {
  int64_t condition;
  if (th_arith_match_int(condition_of(op), &condition))
    return th_replace_with_branch(op, condition);
  return th_erase_bare_else(op) || drop_idle_results(builder, op) || use_condition(builder, op) ||
         swap_branches(op) || merge_nested(builder, op) ||
         merge_adjacent(builder, th_op_previous(op), op) ||
         merge_adjacent(builder, op, th_op_next(op));
}
