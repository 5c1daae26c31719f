// One walk gives each symbol an edge for every reference in it; a second marks what the root
// reaches.
#include "cleanup/symbol_graph.h"

#include "ir/flow.h"
#include "tinyhlo/attr.h"

static bool is_symbol(th_op *op) { return th_op_has_trait(op, TH_SYMBOL) && th_symbol_name(op); }

static th_symbol_node *node_for(th_symbol_graph *graph, th_op *op) {
  th_map_slot *slot = th_map_entry(&graph->arena, &graph->by_op, op);
  if (!slot->pointer) {
    th_symbol_node *node = slot->pointer = TH_NEW(&graph->arena, th_symbol_node);
    *node = (th_symbol_node){.op = op, .index = graph->nodes.count};
    TH_PUSH(&graph->arena, &graph->nodes, node);
  }
  return slot->pointer;
}

// ---- Finding references

typedef struct {
  th_symbol_graph *graph;
  th_reference_visitor *found;
  void *data;
} search;

static void take_reference(void *data, th_op *user, th_op *symbol) {
  search *in = data;
  if (is_symbol(symbol) && th_op_contains(in->graph->nodes.at[0]->op, symbol))
    in->found(in->data, user, node_for(in->graph, symbol));
}

void th_symbol_graph_visit_references(th_symbol_graph *graph, th_op *user,
                                      th_reference_visitor *found, void *data) {
  th_op_visit_symbols(user, take_reference, &(search){graph, found, data});
}

// ---- Building the graph

typedef struct {
  th_symbol_graph *graph;
  th_symbol_node *owner;
  int depth;
} place;

static void add_edge(void *data, th_op *user, th_symbol_node *target) {
  place *at = data;
  TH_PUSH(&at->graph->arena, &at->owner->edges, (th_symbol_edge){target, user, at->depth});
}

// A "nested" symbol can be named from the tables around, which the pass may not see.
static bool is_discardable(th_op *symbol, th_op *root) {
  for (int i = 0; i < symbol->result_count; i++)
    if (th_value_is_used(symbol->results[i]))
      return false;
  return !th_symbol_is_public(symbol) &&
         (!th_op_parent(root) ||
          strcmp(th_attr_string(th_op_attr(symbol, "sym_visibility")), "private") == 0);
}

static void add_op(place at, th_op *op) {
  th_op *root = at.graph->nodes.at[0]->op;
  if (op != root && is_symbol(op)) {
    th_symbol_node *node = node_for(at.graph, op);
    node->parent = at.owner;
    node->is_discardable =
        th_op_has_trait(op, at.graph->discardable_trait) && is_discardable(op, root);
    if (!node->is_discardable)
      TH_PUSH(&at.graph->arena, &at.owner->exported, node);
    at = (place){at.graph, node, 0};
  }
  at.owner->size++;
  if (at.owner->depth < at.depth)
    at.owner->depth = at.depth;
  th_symbol_graph_visit_references(at.graph, op, add_edge, &at);
  at.depth++;
  for (int i = 0; op->extras && i < op->extras->regions.count; i++)
    TH_EACH_BLOCK (block, op->extras->regions.at[i])
      TH_EACH_OP (inner, block)
        add_op(at, inner);
}

static void mark_live(th_symbol_graph *graph) {
  th_arena *arena = &graph->arena;
  TH_VECTOR(th_symbol_node *) reached = {0};
  TH_PUSH(arena, &reached, graph->nodes.at[0]);
  while (reached.count) {
    th_symbol_node *node = TH_POP(&reached);
    if (!node || node->is_live)
      continue;
    node->is_live = true;
    TH_PUSH(arena, &reached, node->parent);
    for (int i = 0; i < node->exported.count; i++)
      TH_PUSH(arena, &reached, node->exported.at[i]);
    for (int i = 0; i < node->edges.count; i++)
      TH_PUSH(arena, &reached, node->edges.at[i].target);
  }
}

bool th_symbol_graph_build(th_symbol_graph *graph, th_op *root, uint32_t discardable_trait) {
  if (!th_op_has_trait(root, TH_SYMBOL_TABLE))
    return th_op_error(root, "is not a symbol table, which this pass needs; run it on the module");
  *graph = (th_symbol_graph){.arena = th_context_scratch(th_op_context(root)),
                             .discardable_trait = discardable_trait};
  add_op((place){graph, node_for(graph, root), 0}, root);
  mark_live(graph);
  return true;
}

int64_t th_symbol_graph_erase_dead(th_symbol_graph *graph) {
  int64_t count = 0;
  for (int i = 0; i < graph->nodes.count; i++) {
    th_symbol_node *node = graph->nodes.at[i];
    count += !node->is_live;
    if (!node->is_live && !node->op->is_erased)
      th_op_erase(node->op);
  }
  return count;
}
