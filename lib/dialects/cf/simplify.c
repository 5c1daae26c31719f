// Simplifies the choice that a branch makes. Merging blocks and skipping empty ones suit any
// dialect, so --canonicalize does those itself.
#include "dialects/cf/simplify.h"

#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"

// The edge into the block if there is just one; else its `op` is NULL.
static th_edge only_edge(th_block *block) {
  th_edge edge = th_block_first_edge(block);
  return edge.op && !th_edge_next(edge).op ? edge : (th_edge){0};
}

// The only way to `op`, if that comes from a branch of its kind on the same value.
static th_edge earlier_choice(th_op *op) {
  th_edge edge = only_edge(th_op_block(op));
  bool is_same = th_op_kind(edge.op) == th_op_kind(op) && edge.op != op &&
                 th_op_operand(edge.op, 0) == th_op_operand(op, 0);
  return is_same ? edge : (th_edge){0};
}

static bool replace_with_jump(th_builder *builder, th_op *op, th_cf_edge edge) {
  th_cf_br(builder, edge);
  th_op_erase(op);
  return true;
}

static bool decide(th_builder *builder, th_op *op, int64_t value) {
  return replace_with_jump(builder, op, th_cf_edge_at(op, th_cf_successor_for(op, value)));
}

static bool are_same(th_cf_edge a, th_cf_edge b) {
  for (int i = 0; a.target == b.target && i < a.passed.count; i++)
    if (a.passed.at[i] != b.passed.at[i])
      return false;
  return a.target == b.target;
}

// ---- cf.cond_br

// cond_br c, ^a(x), ^a(y)  =>  br ^a(select c, x, y)
static bool merge_edges(th_builder *builder, th_op *op) {
  th_cf_edge if_true = th_cf_edge_at(op, 0), if_false = th_cf_edge_at(op, 1);
  if (if_true.target != if_false.target)
    return false;
  // With other ways into the block its arguments stay, and a select would only add work.
  TH_EACH_PREDECESSOR (edge, if_true.target)
    if (edge.op != op && !are_same(if_true, if_false))
      return false;
  th_values a = if_true.passed, b = if_false.passed;
  th_value **chosen = th_context_allocate(th_op_context(op), a.count, sizeof *chosen);
  for (int i = 0; i < a.count; i++)
    chosen[i] = a.at[i] == b.at[i]
                    ? a.at[i]
                    : th_arith_select(builder, th_op_operand(op, 0), a.at[i], b.at[i]);
  return replace_with_jump(builder, op, (th_cf_edge){if_true.target, {chosen, a.count}});
}

// In a block that only one edge leads to, the condition is known.
static bool use_condition(th_builder *builder, th_op *op) {
  th_value *known[2] = {NULL, NULL};
  TH_EACH_USE (use, th_op_operand(op, 0)) {
    th_edge edge = only_edge(th_op_block(th_use_op(use)));
    if (edge.op != op || th_op_block(th_use_op(use)) == th_op_block(op))
      continue;
    if (!known[edge.index])
      known[edge.index] =
          th_arith_constant(builder, th_attr_get_bool(th_op_context(op), !edge.index));
    th_op_set_operand(th_use_op(use), th_use_index(use), known[edge.index]);
  }
  return known[0] || known[1];
}

bool th_cf_simplify_cond_br(th_builder *builder, th_op *op) {
  int64_t condition;
  if (th_arith_match_int(th_op_operand(op, 0), &condition))
    return decide(builder, op, condition);
  th_edge earlier = earlier_choice(op);
  if (earlier.op)
    return decide(builder, op, !earlier.index);
  return merge_edges(builder, op) || use_condition(builder, op);
}

// ---- cf.switch

// Drops the cases that do as the default does, and those that an earlier switch has ruled out.
static bool drop_cases(th_builder *builder, th_op *op, th_ints ruled_out) {
  th_context *context = th_op_context(op);
  th_ints cases = th_op_ints(op, "case_values");
  int64_t *kept = th_context_allocate(context, cases.count, sizeof *kept);
  th_cf_edge *edges = th_context_allocate(context, 1 + cases.count, sizeof *edges);
  edges[0] = th_cf_edge_at(op, 0);
  int count = 0;
  for (int i = 0; i < cases.count; i++) {
    th_cf_edge edge = th_cf_edge_at(op, 1 + i);
    // A repeated case is never taken, and must not become the first.
    if (are_same(edge, edges[0]) || th_ints_find(ruled_out, cases.at[i]) >= 0 ||
        th_ints_find((th_ints){cases.at, i}, cases.at[i]) >= 0)
      continue;
    kept[count] = cases.at[i];
    edges[++count] = edge;
  }
  if (!count)
    return replace_with_jump(builder, op, edges[0]);
  if (count == cases.count)
    return false;
  th_cf_switch(builder, th_op_operand(op, 0), (th_ints){kept, count}, edges);
  th_op_erase(op);
  return true;
}

bool th_cf_simplify_switch(th_builder *builder, th_op *op) {
  int64_t flag;
  if (th_arith_match_int(th_op_operand(op, 0), &flag))
    return decide(builder, op, flag);
  th_edge earlier = earlier_choice(op);
  th_ints tested = earlier.op ? th_op_ints(earlier.op, "case_values") : (th_ints){0};
  return earlier.index ? decide(builder, op, tested.at[earlier.index - 1])
                       : drop_cases(builder, op, tested);
}
