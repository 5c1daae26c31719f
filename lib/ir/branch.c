// The edges between blocks, the values that pass along them, and what flow hooks call.
#include "ir/flow.h"

// ---- Edges

static void link_edge(th_edge_link *edge, th_block *block) {
  edge->next = block->first_edge;
  edge->link = &block->first_edge;
  if (edge->next)
    edge->next->link = &edge->next;
  block->first_edge = edge;
}

static void unlink_edge(th_edge_link *edge) {
  *edge->link = edge->next;
  if (edge->next)
    edge->next->link = edge->link;
}

th_blocks th_op_successors(th_op *op) {
  return op->extras ? (th_blocks){op->extras->successors.at, op->extras->successors.count}
                    : (th_blocks){0};
}

void th_op_add_successor(th_op *op, th_block *block) {
  th_arena *arena = &op->info->context->arena;
  th_op_extras *extras = th_op_ensure_extras(op);
  th_edge_link *edge = TH_NEW(arena, th_edge_link);
  edge->edge = (th_edge){op, extras->successors.count};
  link_edge(edge, block);
  TH_PUSH(arena, &extras->successors, block);
  TH_PUSH(arena, &extras->edges, edge);
}

void th_op_set_successor(th_op *op, int index, th_block *block) {
  unlink_edge(op->extras->edges.at[index]);
  link_edge(op->extras->edges.at[index], block);
  op->extras->successors.at[index] = block;
  th_op_notify_changed(op);
}

void th_op_drop_successors(th_op *op) {
  while (op->extras->edges.count)
    unlink_edge(TH_POP(&op->extras->edges));
  op->extras->successors.count = 0;
}

static th_edge edge_of(th_edge_link *link) { return link ? link->edge : (th_edge){0}; }
th_edge th_block_first_edge(th_block *block) { return edge_of(block->first_edge); }
th_edge th_edge_next(th_edge edge) { return edge_of(edge.op->extras->edges.at[edge.index]->next); }

bool th_block_has_known_edges(th_block *block) {
  TH_EACH_PREDECESSOR (edge, block)
    if (!th_op_has_trait(edge.op, TH_BRANCH))
      return false;
  return block->previous;
}

// ---- What a branch passes on

// Where the operands for a successor lie.
typedef struct {
  int group; // the entry of the operand list
  int part;  // the entry of `case_operand_segments`, or -1
  th_range range;
} passed;

static passed find_passed(th_op *branch, int successor) {
  const th_signature *signature = th_op_info_signature(branch->info);
  int total = th_op_successors(branch).count, entry = 0;
  th_range blocks = th_entries_range(&signature->successors, 0, total);
  while (successor >= blocks.start + blocks.count)
    blocks = th_entries_range(&signature->successors, ++entry, total);

  passed found = {signature->operands.count - signature->successors.count + entry, .part = -1};
  for (int i = 0; i <= found.group; i++)
    found.range =
        (th_range){found.range.start + found.range.count, th_op_operand_group(branch, i).count};
  if (signature->successors.at[entry].arity != TH_ANY_NUMBER)
    return found;
  const int32_t *sizes = (const void *)th_attr_data(th_op_attr(branch, "case_operand_segments")).at;
  found.part = successor - blocks.start;
  for (int i = 0; i < found.part; i++)
    found.range.start += sizes[i];
  found.range.count = sizes[found.part];
  return found;
}

th_values th_op_successor_operands(th_op *branch, int index) {
  if (!branch->operand_count)
    return (th_values){0};
  th_range range = find_passed(branch, index).range;
  return (th_values){range.count ? branch->operands + range.start : NULL, range.count};
}

static void grow_segment(th_arena *arena, th_op *op, const char *name, int index, int growth) {
  th_attr *old = th_op_attr(op, name);
  int32_t *sizes = th_arena_copy(arena, th_attr_data(old).at, th_attr_data(old).size);
  sizes[index] += growth;
  th_op_set_attr(op, name,
                 th_attr_get_dense_array(th_attr_type(old), sizes, (int)th_attr_count(old)));
}

void th_op_set_successor_operands(th_op *branch, int index, th_values values) {
  passed old = find_passed(branch, index);
  int growth = values.count - old.range.count, count = branch->operand_count + growth;
  th_arena arena = th_context_scratch(th_op_context(branch));
  th_value **operands = TH_NEW_ARRAY(&arena, th_value *, count);
  for (int i = 0, start = old.range.start; i < count; i++)
    operands[i] = i < start                  ? branch->operands[i]
                  : i < start + values.count ? values.at[i - start]
                                             : branch->operands[i - growth];
  if (growth)
    th_op_set_operands(branch, (th_values){operands, count});
  for (int i = old.range.start; !growth && i < old.range.start + values.count; i++)
    th_op_set_operand(branch, i, operands[i]);
  if (growth && th_op_has_trait(branch, TH_OPERAND_SEGMENTS))
    grow_segment(&arena, branch, "operandSegmentSizes", old.group, growth);
  if (growth && old.part >= 0)
    grow_segment(&arena, branch, "case_operand_segments", old.part, growth);
  th_arena_free(&arena);
}

// ---- Jumps

static bool is_jump(th_op_info *info) {
  if ((info->traits & (TH_BRANCH | TH_PURE | TH_OPERAND_SEGMENTS)) != (TH_BRANCH | TH_PURE))
    return false;
  const th_signature *signature = th_op_info_signature(info);
  return signature->successors.count == 1 && !signature->successors.variable_count &&
         signature->operands.count == 1 && !signature->results.count && !signature->regions.count &&
         signature->attributes.count == signature->attributes.variable_count;
}

bool th_op_is_jump(th_op *op) { return is_jump(op->info) && th_op_is_pure(op); }

const char *th_dialect_jump_name(th_dialect *dialect) {
  for (int i = 0; dialect && i < dialect->ops.count; i++)
    if (is_jump(dialect->ops.at[i]))
      return th_attr_string(dialect->ops.at[i]->name);
  return NULL;
}

// ---- For flow hooks

void th_flow_to_successor(th_flow *flow, int successor) {
  th_op *op = flow->op;
  flow->reach(flow, th_op_successors(op).at[successor],
              th_op_has_trait(op, TH_BRANCH) ? th_op_successor_operands(op, successor)
                                             : (th_values){0});
}

// An empty region, such as a missing `else`, ends at once.
void th_flow_to_region(th_flow *flow, int region, th_values values) {
  th_block *block = th_op_body(flow->op, region);
  flow->reach(flow, block, block ? values : (th_values){0});
}

void th_flow_to_results(th_flow *flow, th_values values) { flow->reach(flow, NULL, values); }
th_attr *th_flow_constant(th_flow *flow, th_value *value) { return flow->constant(flow, value); }
