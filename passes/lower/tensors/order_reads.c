// --hlo-order-reads: lets a tensor be updated in place although it is read further down.
//
//   %b = dynamic_update_slice %a, ...         %r = reduce %a
//   %r = reduce %a                       =>   %b = dynamic_update_slice %a, ...
//
// A read that cannot move up, because it needs the update's result or is the update itself, gets a
// copy of the small part that it reads:
//
//   %row = dynamic_slice %a, ...              %row = tinyhlo.clone (dynamic_slice %a, ...)
//   %b = dynamic_update_slice %a, %row   =>   %b = dynamic_update_slice %a, %row
#include "dialects/tinyhlo/fusion.h"
#include "dialects/tinyhlo/view.h"
#include "ir/context.h"
#include "ir/op.h"
#include "lower/tensors/passes.h"

// How many uses and ops are looked at for one update, which keeps the pass linear.
enum { BUDGET = 512 };

typedef struct {
  th_builder *builder;
  th_op *writer;
  th_value *updated;
  int budget;
} orderer;

static bool is_large(th_value *value) {
  return th_type_kind(value->type) == TH_TYPE_TENSOR && !th_is_tiny(value->type);
}

static int kind_within(th_op *op) {
  return th_op_kind(th_op_kind(op) == TH_TINYHLO_FUSION ? th_fusion_root(op) : op);
}

// The tensor whose buffer the result would take over, or NULL. That of a branch is the one that its
// first updating region starts from.
static th_value *updated_for(th_value *result, int *budget) {
  th_op *op = th_value_op(result);
  if (!op || --*budget < 0)
    return NULL;
  int kind = kind_within(op);
  if (kind == TH_HLO_DYNAMIC_UPDATE_SLICE || kind == TH_HLO_SCATTER || kind == TH_HLO_WHILE)
    return op->operands[result->index];
  for (int i = 0; (kind == TH_HLO_IF || kind == TH_HLO_CASE) && i < th_op_regions(op).count; i++) {
    th_block *branch = th_op_body(op, i);
    th_value *yielded = branch->last->operands[result->index], *source = yielded;
    while (source && th_value_block(source) == branch)
      source = updated_for(source, budget);
    if (source && source != yielded)
      return source;
  }
  return NULL;
}

// The op of `block` that is or holds `op`, or NULL.
static th_op *ancestor_in(th_block *block, th_op *op) {
  while (op && op->block != block)
    op = th_op_parent(op);
  return op;
}

static bool comes_after_writer(const orderer *order, th_op *op) {
  return op && op->block == order->writer->block && !th_op_is_before(op, order->writer);
}

// Moves the op above the writer, with all that it needs. Moving another update would only pass the
// trouble on to the tensor that that one writes.
static bool hoist(orderer *order, th_op *op) {
  if (!comes_after_writer(order, op))
    return true;
  if (op == order->writer || th_op_has_trait(op, TH_TERMINATOR) || !th_op_is_pure(op))
    return false;
  for (int i = 0; i < op->result_count; i++)
    if (is_large(op->results[i]) && updated_for(op->results[i], &order->budget))
      return false;
  bool is_closed = th_op_kind(op) == TH_TINYHLO_FUSION;
  for (th_op *inner = op; inner; inner = is_closed ? NULL : th_op_next_nested(inner, op))
    for (int i = 0; i < inner->operand_count; i++)
      if (--order->budget < 0 || !hoist(order, th_value_op(inner->operands[i])))
        return false;
  th_op_move(op, th_before(order->writer));
  return true;
}

static bool makes_large_view(th_op *op, th_use *use) {
  return th_use_index(use) == 0 && op->result_count == 1 && is_large(op->results[0]) &&
         (th_is_view_op(op) || th_op_kind(op) == TH_HLO_DYNAMIC_SLICE);
}

// A fusion or a branch takes care of what it reads of the tensor that it updates.
static bool is_late(const orderer *order, th_use *use, th_value *value) {
  th_op *reader = ancestor_in(order->writer->block, use->op);
  if (reader != order->writer)
    return comes_after_writer(order, reader);
  int kind = th_op_kind(reader);
  return value != order->updated && kind != TH_HLO_IF && kind != TH_HLO_CASE;
}

static bool clone_for_late_reads(orderer *order, th_value *view) {
  if (th_type_count(view->type) > th_type_count(order->updated->type) / 2 ||
      !hoist(order, th_value_op(view)))
    return false;
  // A clone right after the view serves the views of it too.
  th_op *maker = th_value_op(view);
  bool is_beside = maker->block == order->writer->block;
  th_builder_stand_in(order->builder, is_beside ? maker->next : order->writer);
  th_value *clone = TH_BUILD(order->builder, .kind = TH_TINYHLO_CLONE, .operands = TH_VALUES(view),
                             .results = TH_TYPES(view->type));
  TH_EACH_USE (use, view)
    if (use->op != th_value_op(clone) &&
        (is_beside || comes_after_writer(order, ancestor_in(order->writer->block, use->op))))
      th_op_set_operand(use->op, th_use_index(use), clone);
  return true;
}

// Sees to it that nothing reads the updated tensor through `value` once the writer has started.
// Returns whether it could.
static bool end_reads(orderer *order, th_value *value) {
  bool has_late_read = false;
  TH_EACH_USE (use, value) {
    th_op *reader = ancestor_in(order->writer->block, use->op);
    if (--order->budget < 0)
      return false;
    if (use->op == order->writer && value == order->updated)
      continue;
    bool is_nested = reader && reader != use->op; // and so cannot be cloned above the writer
    if (is_nested || !makes_large_view(use->op, use))
      has_late_read |= is_late(order, use, value) && !hoist(order, reader);
    else if (!end_reads(order, use->op->results[0]))
      has_late_read = true;
  }
  return !has_late_read || (value != order->updated && clone_for_late_reads(order, value));
}

// A loop's next state had best be written over its present one.
static th_value *state_replaced_by(th_value *result) {
  th_block *block = th_value_block(result);
  TH_EACH_USE (use, result)
    if (use->op == block->last && th_op_kind(th_block_parent(block)) == TH_HLO_WHILE)
      return block->arguments.at[th_use_index(use)];
  return NULL;
}

static void order_before(th_builder *builder, th_value *result) {
  orderer order = {builder, th_value_op(result), .budget = BUDGET};
  order.updated = updated_for(result, &order.budget);
  if (!order.updated && th_op_kind(order.writer) == TH_TINYHLO_FUSION)
    order.updated = state_replaced_by(result);
  if (!order.updated || th_value_constant(order.updated))
    return;
  end_reads(&order, order.updated);
  for (th_op *op; th_op_kind(op = th_value_op(order.updated)) == TH_HLO_RESHAPE;)
    end_reads(&order, order.updated = op->operands[0]);
}

static void order_within(th_builder *builder, th_op *parent) {
  for (int i = 0; i < th_op_regions(parent).count; i++) {
    TH_EACH_OP (op, th_op_body(parent, i)) {
      int kind = th_op_kind(op);
      for (int j = 0; j < op->result_count; j++)
        if (is_large(op->results[j]))
          order_before(builder, op->results[j]);
      if (kind == TH_HLO_WHILE || kind == TH_HLO_IF || kind == TH_HLO_CASE)
        order_within(builder, op);
    }
  }
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  if (th_op_body(function, 0))
    order_within(builder, function);
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_order_reads_pass = {
    "hlo-order-reads", "Read a tensor before it is updated, so that the update can be in place",
    .run = run, .anchor = "func.func"};
