// Regions. One of several blocks becomes labels and gotos, and its blocks' arguments are variables
// that each branch assigns. A block comes after those that dominate it, so C sees each variable
// declared before it is used.
#include "dialects/cf/cf.h"
#include "dialects/func/func.h"
#include "emit/emitter.h"

// The reverse of the order in which a depth-first walk leaves them.
th_block_list th_order_blocks(th_emitter *emitter, th_region *region) {
  typedef struct {
    th_block *block;
    int unvisited; // successors
  } visit;
  th_arena *arena = &emitter->function_arena;
  TH_VECTOR(visit) stack = {0};
  th_block_list order = {0};
  th_map seen = {0};
  for (th_block *next = th_region_first(region); next || stack.count;) {
    if (next && !th_map_get(&seen, next)) {
      th_map_put(arena, &seen, next, next);
      TH_PUSH(arena, &stack, (visit){next, th_op_successors(th_block_last(next)).count});
    }
    visit *top = &TH_LAST(&stack);
    next = top->unvisited ? th_op_successors(th_block_last(top->block)).at[--top->unvisited] : NULL;
    if (!next)
      TH_PUSH(arena, &order, TH_POP(&stack).block);
  }
  for (int low = 0, high = order.count - 1; low < high; low++, high--) {
    th_block *block = order.at[low];
    order.at[low] = order.at[high];
    order.at[high] = block;
  }
  return order;
}

// `labels` numbers the blocks in their order.
static void emit_jump(th_emitter *emitter, const th_map *labels, th_op *branch, th_cf_edge edge) {
  th_emit_assignments(emitter, th_block_arguments(edge.target), edge.passed);
  int64_t label = th_map_get_number(labels, edge.target);
  if (label <= th_map_get_number(labels, th_op_block(branch)))
    th_emit_poll(emitter);
  th_put(emitter, "goto b$l;\n", label);
}

// All but the default. C allows no two cases of one value, and the first of them counts.
static void emit_cases(th_emitter *emitter, const th_map *labels, th_op *op) {
  th_map seen = {0};
  th_put(emitter, "switch ((u64)$v) {\n", th_operand_term(emitter, op, 0));
  for (int i = 1; i < th_op_successors(op).count; i++) {
    th_attr *value = th_attr_get_integer(th_op_operand_type(op, 0),
                                         th_attr_int_at(th_op_attr(op, "case_values"), i - 1));
    if (th_map_get(&seen, value))
      continue;
    th_map_put(&emitter->function_arena, &seen, value, value);
    th_put(emitter, "case ");
    th_emit_number(emitter, value, true);
    th_put(emitter, ": {\n");
    emit_jump(emitter, labels, op, th_cf_edge_at(op, i));
    th_put(emitter, "}\n");
  }
  th_put(emitter, "}\n");
}

static void emit_branch(th_emitter *emitter, const th_map *labels, th_op *op) {
  bool is_conditional = th_op_kind(op) == TH_CF_COND_BR;
  if (is_conditional) {
    th_put(emitter, "if ($w) {\n", th_operand_term(emitter, op, 0));
    emit_jump(emitter, labels, op, th_cf_edge_at(op, 0));
    th_put(emitter, "}\n");
  } else if (th_op_successors(op).count > 1) {
    emit_cases(emitter, labels, op);
  }
  emit_jump(emitter, labels, op, th_cf_edge_at(op, is_conditional ? 1 : 0));
}

static void emit_exit(th_emitter *emitter, th_op *terminator, th_values targets, th_term *scope) {
  if (th_op_kind(terminator) == TH_FUNC_RETURN) {
    th_emit_return(emitter, terminator, scope);
    return;
  }
  th_emit_assignments(emitter, targets, th_op_operands(terminator));
  th_emit_close_scope(emitter, scope);
}

static void emit_blocks(th_emitter *emitter, th_region *region, th_values targets, th_term *scope) {
  th_block_list blocks = th_order_blocks(emitter, region);
  th_map labels = {0};
  for (int i = 0; i < blocks.count; i++) {
    th_map_put_number(&emitter->function_arena, &labels, blocks.at[i], ++emitter->name_count);
    if (i)
      th_emit_declarations(emitter, th_block_arguments(blocks.at[i]), (th_values){0});
  }
  int end = 0;
  for (int i = 0; i < blocks.count; i++) {
    if (i)
      th_put(emitter, "b$l:;\n", th_map_get_number(&labels, blocks.at[i]));
    th_emit_block(emitter, blocks.at[i]);
    th_op *terminator = th_block_last(blocks.at[i]);
    if (th_op_successors(terminator).count) {
      emit_branch(emitter, &labels, terminator);
      continue;
    }
    emit_exit(emitter, terminator, targets, scope);
    bool has_returned =
        th_op_kind(terminator) == TH_FUNC_RETURN && emitter->function->returns_value;
    if (!has_returned && i + 1 < blocks.count)
      th_put(emitter, "goto b$i;\n", end = end ? end : ++emitter->name_count);
  }
  if (end)
    th_put(emitter, "b$i:;\n", end);
}

void th_emit_region(th_emitter *emitter, th_region *region, th_values targets) {
  th_block *entry = th_region_first(region);
  th_term *scope = th_emit_open_scope(emitter, region);
  if (th_block_next(entry)) {
    emit_blocks(emitter, region, targets, scope);
    return;
  }
  th_emit_block(emitter, entry);
  emit_exit(emitter, th_block_last(entry), targets, scope);
}
