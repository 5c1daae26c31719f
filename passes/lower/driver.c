// Lowers the ops of a block in order, each by its family's rule, and keeps track of where every
// value lives.
#include "dialects/hlo/hlo.h"
#include "ir/op.h"
#include "lower/lowering.h"

static const th_lowering_rule *const families[] = {
    th_lower_movement_rules,    th_lower_slicing_rules,   th_lower_fusion_rules,
    th_lower_control_rules,     th_lower_tuple_rules,     th_lower_contraction_rules,
    th_lower_convolution_rules, th_lower_reduction_rules, th_lower_window_rules,
    th_lower_indexing_rules,    th_lower_sort_rules,      th_lower_linalg_rules,
    th_lower_random_rules,      th_lower_check_rules,     th_lower_custom_call_rules,
};

th_lower_op *th_lower_find_rule(th_op *op) {
  if (th_op_kind(op) != TH_HLO_BITCAST_CONVERT && th_hlo_is_elementwise(op))
    return th_lower_elementwise;
  for (int i = 0; i < TH_COUNT(families); i++)
    for (const th_lowering_rule *rule = families[i]; rule->lower; rule++)
      if (rule->kind == th_op_kind(op))
        return rule->lower;
  return NULL;
}

static void add_pending_uses(th_view *view, int count) {
  if (view->kind == TH_IN_STORAGE)
    view->storage->pending_uses += count;
  if (view->kind == TH_IN_TUPLE)
    for (int i = 0; i < th_type_tuple_elements(view->type).count; i++)
      add_pending_uses(view->elements[i], count);
}

// A tiny part of a large buffer is read at once, or it would keep the buffer from being updated. So
// is a tiny argument, which a loop would read in every round.
static th_view *detached(th_lowering *lowering, th_view *view) {
  if (view->kind != TH_IN_STORAGE || !th_is_tiny(view->type) ||
      (th_view_is_whole(view) && view->storage->is_writable))
    return view;
  return th_view_of_scalars(lowering, th_load_all(lowering, view), view->type);
}

static void bind_value(th_lowering *lowering, th_value *value, th_view *view) {
  view = detached(lowering, view);
  th_map_put(lowering->arena, &lowering->views, value, view);
  if (view->kind != TH_IN_STORAGE && view->kind != TH_IN_TUPLE)
    return;
  int uses = 0;
  TH_EACH_USE (use, value)
    uses++;
  add_pending_uses(view, uses);
}

bool th_bind_result(th_lowering *lowering, th_op *op, int index, th_view *view) {
  bind_value(lowering, th_op_result(op, index), view);
  return true;
}

void th_bind_flat(th_lowering *lowering, th_values values, th_views leaves) {
  for (int i = 0; i < values.count; i++)
    bind_value(lowering, values.at[i],
               th_view_unflatten(lowering, th_value_type(values.at[i]), &leaves));
}

th_view *th_view_of(th_lowering *lowering, th_value *value) {
  return th_map_get(&lowering->views, value);
}

th_view *th_operand_view(th_lowering *lowering, th_op *op, int index) {
  return th_view_of(lowering, th_op_operand(op, index));
}

th_views th_views_of(th_lowering *lowering, th_values values) {
  th_views views = {TH_NEW_ARRAY(lowering->arena, th_view *, values.count), values.count};
  for (int i = 0; i < values.count; i++)
    views.at[i] = th_view_of(lowering, values.at[i]);
  return views;
}

static void release_operands(th_lowering *lowering, th_op *op) {
  th_values operands = th_op_operands(op);
  for (int i = 0; i < operands.count; i++)
    add_pending_uses(th_view_of(lowering, operands.at[i]), -1);
}

static bool makes_only_empty_tensors(th_op *op) {
  th_values results = th_op_results(op);
  for (int i = 0; i < results.count; i++)
    if (th_type_count(th_value_type(results.at[i])) != 0)
      return false;
  return th_op_is_pure(op);
}

static bool lower_op(th_lowering *lowering, th_op *op) {
  if (makes_only_empty_tensors(op)) {
    for (int i = 0; i < th_op_results(op).count; i++)
      th_bind_result(lowering, op, i, th_view_of_scalars(lowering, NULL, th_op_result_type(op, i)));
    return true;
  }
  th_lower_op *rule = th_lower_find_rule(op);
  if (!rule)
    return th_op_error(op, "cannot be compiled");
  if (!lowering->profiles || !th_is_worth_timing(op))
    return rule(lowering, op);
  th_begin_timing(lowering, op);
  if (!rule(lowering, op))
    return false;
  th_end_timing(lowering, op);
  return true;
}

bool th_lower_block(th_lowering *lowering, th_block *block, th_views *returned) {
  th_builder *builder = lowering->loops.builder;
  th_attr *outer_location = th_builder_loc(builder);
  th_op *terminator = th_block_last(block);
  for (th_op *op = th_block_first(block); op != terminator; op = th_op_next(op)) {
    th_builder_set_loc(builder, th_op_report_loc(op));
    if (!lower_op(lowering, op))
      return false;
    release_operands(lowering, op);
  }
  th_builder_set_loc(builder, outer_location);
  *returned = th_views_flatten(lowering, th_views_of(lowering, th_op_operands(terminator)));
  return true;
}

th_scope *th_enter_scope(th_lowering *lowering, th_op *loop) {
  th_scope *scope = TH_NEW(lowering->arena, th_scope);
  *scope = (th_scope){lowering->scope, loop};
  return lowering->scope = scope;
}

void th_leave_scope(th_lowering *lowering, th_block *block) {
  release_operands(lowering, th_block_last(block));
  lowering->scope = lowering->scope->parent;
}

bool th_lower_scalar_body(th_lowering *lowering, th_block *body, const th_scalar *arguments,
                          th_scalar *results) {
  th_enter_scope(lowering, NULL);
  th_values parameters = th_block_arguments(body);
  for (int i = 0; i < parameters.count; i++)
    bind_value(lowering, parameters.at[i],
               th_view_of_splat(lowering, arguments[i], th_value_type(parameters.at[i])));
  th_views returned;
  if (!th_lower_block(lowering, body, &returned))
    return false;
  for (int i = 0; i < returned.count; i++)
    results[i] = th_load_nth(lowering, returned.at[i], 0);
  th_leave_scope(lowering, body);
  return true;
}
