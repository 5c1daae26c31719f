// Replaces calls by the bodies of their callees.
//
// The functions are first put in order, callees before callers, which finds the recursive ones and
// tells how large the program will be. Then each is flattened in that order. The last call of a
// private function takes its body instead of a copy. A function with only one call is not flattened
// until its body has arrived there, so that no op moves once for each level of a long chain.
#include "cleanup/cleanup.h"
#include "cleanup/inline_call.h"
#include "cleanup/symbol_graph.h"
#include "ir/flow.h"
#include "support/ints.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/text.h"

#include <inttypes.h>

// Leaves room for the module around a function, and for the types in it.
enum { DEEPEST_REGIONS = TH_MAX_DEPTH - 50 };

typedef struct {
  int64_t uses, inlined_uses;
  int64_t flat_size, flat_depth; // once its calls are inlined
  bool is_recursive;
  bool is_waiting;    // to be flattened where its only call is
  const char *reason; // the latest that was given for keeping a call of it
  // For the search for cycles.
  int discovered, lowest, next_edge;
  bool is_open;
} function_facts;

typedef TH_VECTOR(th_symbol_node *) node_list;

typedef struct {
  th_symbol_graph graph;
  function_facts *facts; // by node index
  node_list order;
  th_builder *builder;
  bool is_forced;
  int64_t inlined;
} inliner;

static function_facts *facts_of(inliner *in, th_symbol_node *node) {
  return &in->facts[node->index];
}

// NULL if `op` does not call a function of the graph.
static th_symbol_node *callee_of(inliner *in, th_op *op) {
  th_op *callee = th_op_callee(op);
  return callee ? th_map_get(&in->graph.by_op, callee) : NULL;
}

// ---- Ordering the functions, by Tarjan's search for strongly connected components

static void close_component(inliner *in, node_list *open, th_symbol_node *first) {
  bool is_cycle = TH_LAST(open) != first;
  for (th_symbol_node *node = NULL; node != first;) {
    node = TH_POP(open);
    facts_of(in, node)->is_open = false;
    facts_of(in, node)->is_recursive |= is_cycle;
    TH_PUSH(&in->graph.arena, &in->order, node);
  }
}

static void order_from(inliner *in, th_symbol_node *start, node_list *path, node_list *open) {
  th_arena *arena = &in->graph.arena;
  TH_PUSH(arena, path, start);
  while (path->count) {
    th_symbol_node *node = TH_LAST(path);
    function_facts *facts = facts_of(in, node);
    if (!facts->discovered) {
      facts->discovered = facts->lowest = in->order.count + open->count + 1;
      facts->is_open = true;
      TH_PUSH(arena, open, node);
    }
    if (facts->next_edge == node->edges.count) {
      path->count--;
      if (facts->lowest == facts->discovered)
        close_component(in, open, node);
      continue;
    }
    th_symbol_edge edge = node->edges.at[facts->next_edge];
    function_facts *target = facts_of(in, edge.target);
    bool is_call = th_op_has_trait(edge.user, TH_CALL);
    if (is_call && !target->discovered) {
      TH_PUSH(arena, path, edge.target);
      continue;
    }
    if (is_call && target->is_open && target->lowest < facts->lowest)
      facts->lowest = target->lowest;
    facts->is_recursive |= is_call && edge.target == node;
    target->uses++;
    facts->next_edge++;
  }
}

static void order_functions(inliner *in) {
  node_list path = {0}, open = {0};
  for (int i = 0; i < in->graph.nodes.count; i++)
    if (in->graph.nodes.at[i]->is_live && !in->facts[i].discovered)
      order_from(in, in->graph.nodes.at[i], &path, &open);
}

// ---- Deciding

static th_op *table_around(th_op *op) {
  do
    op = th_op_parent(op);
  while (!th_op_has_trait(op, TH_SYMBOL_TABLE));
  return op;
}

// Why the call must stay, or NULL.
static const char *obstacle(inliner *in, th_op *call, th_symbol_node *callee) {
  if (!th_op_body(callee->op, 0))
    return "it is only declared";
  if (facts_of(in, callee)->is_recursive)
    return "it is recursive";
  if (!in->is_forced && (th_op_attr(call, "no_inline") || th_op_attr(callee->op, "no_inline")))
    return "it is marked no_inline";
  if (table_around(call) != table_around(callee->op))
    return "it lies in another symbol table";
  return th_inline_obstacle(in->builder, call, callee->op);
}

static void decline(inliner *in, th_op *call, th_symbol_node *callee, const char *reason) {
  th_decline(call, "not inlining %s: %s", th_attr_str(th_op_attr(call, "callee")), reason);
  facts_of(in, callee)->reason = reason;
}

static int64_t saturating_add(int64_t a, int64_t b) {
  return th_checked_add(a, b, &a) ? a : INT64_MAX;
}

static void measure(inliner *in, th_symbol_node *node) {
  function_facts *facts = facts_of(in, node);
  facts->flat_size = node->size;
  facts->flat_depth = node->depth;
  for (int i = 0; i < node->edges.count; i++) {
    th_symbol_edge edge = node->edges.at[i];
    if (callee_of(in, edge.user) != edge.target)
      continue;
    const char *reason = obstacle(in, edge.user, edge.target);
    if (reason) {
      decline(in, edge.user, edge.target, reason);
      continue;
    }
    function_facts *callee = facts_of(in, edge.target);
    callee->inlined_uses++;
    facts->flat_size = saturating_add(facts->flat_size, callee->flat_size);
    facts->flat_depth = th_max(facts->flat_depth, edge.depth + callee->flat_depth - 1);
  }
}

static bool will_vanish(inliner *in, th_symbol_node *node) {
  function_facts *facts = facts_of(in, node);
  return node->is_discardable && facts->uses && facts->uses == facts->inlined_uses;
}

static bool check_growth(inliner *in, int64_t limit) {
  int64_t before = 0, after = 0;
  for (int i = 0; i < in->order.count; i++) {
    measure(in, in->order.at[i]);
    before += in->order.at[i]->size;
  }
  for (int i = 0; i < in->order.count; i++) {
    th_symbol_node *node = in->order.at[i];
    function_facts *facts = facts_of(in, node);
    if (will_vanish(in, node))
      continue;
    after = saturating_add(after, facts->flat_size);
    if (after - before > limit)
      return th_op_error(node->op,
                         "is too large to inline into: the program would grow by at least %" PRId64
                         " ops, and max-growth is %" PRId64,
                         after - before, limit);
    if (facts->flat_depth > th_max(DEEPEST_REGIONS, node->depth))
      return th_op_error(node->op,
                         "is too deep to inline into: its regions would nest %" PRId64
                         " deep, and the limit is %d",
                         facts->flat_depth, DEEPEST_REGIONS);
  }
  return true;
}

// ---- Inlining

static void add_use(void *in, th_op *user, th_symbol_node *target) {
  (void)user;
  facts_of(in, target)->uses++;
}

// A body and the place of a call can have changed since the calls were counted, so each is judged
// again.
static bool inline_call(inliner *in, th_op *call, th_inlined *last) {
  th_symbol_node *callee = callee_of(in, call);
  if (!callee)
    return false;
  function_facts *facts = facts_of(in, callee);
  const char *reason = obstacle(in, call, callee);
  reason = reason ? reason : th_inline_veto(call, callee->op);
  if (reason) {
    if (reason != facts->reason)
      decline(in, call, callee, reason);
    if (facts->is_waiting)
      TH_PUSH(&in->graph.arena, &in->order, callee);
    facts->is_waiting = false;
    return false;
  }
  bool takes_body = --facts->uses == 0 && callee->is_discardable;
  if (!takes_body && callee->edges.count)
    TH_EACH_NESTED_OP (op, callee->op)
      th_symbol_graph_visit_references(&in->graph, op, add_use, in);
  *last = th_inline_call(in->builder, call, callee->op, takes_body);
  in->inlined++;
  return true;
}

// Goes backwards, so that splitting a block at a call moves no op that another split has moved.
static void flatten(inliner *in, th_op *holder) {
  th_regions regions = th_op_regions(holder);
  for (int i = 0; i < regions.count; i++) {
    for (th_inlined at = {.block = regions.at[i]->last}; at.block; at.block = at.block->previous) {
      for (at.op = at.block->last; at.op;) {
        if (th_op_has_trait(at.op, TH_CALL) && inline_call(in, at.op, &at))
          continue;
        if (at.op->extras && !th_map_get(&in->graph.by_op, at.op))
          flatten(in, at.op);
        at.op = at.op->previous;
      }
    }
  }
}

// A function that has waited in vain joins the order once more.
static void flatten_in_order(inliner *in) {
  for (int i = 0, count = in->order.count; i < in->order.count; i++) {
    th_symbol_node *node = in->order.at[i];
    function_facts *facts = facts_of(in, node);
    facts->is_waiting = i < count && will_vanish(in, node) && facts->uses == 1;
    if (node->edges.count && !facts->is_waiting && !node->op->is_erased)
      flatten(in, node->op);
  }
}

static bool inline_calls(th_pass *pass, th_op *root) {
  inliner in = {.is_forced = th_pass_bool(pass, "force")};
  if (!th_symbol_graph_build(&in.graph, root, TH_FUNCTION))
    return false;
  in.facts = TH_NEW_ARRAY(&in.graph.arena, function_facts, in.graph.nodes.count);
  in.builder = th_builder_create(th_op_context(root));
  order_functions(&in);
  bool fits = check_growth(&in, th_pass_int(pass, "max-growth"));
  if (fits) {
    th_symbol_graph_erase_dead(&in.graph);
    flatten_in_order(&in);
  }
  th_pass_count(pass, "num-inlined", in.inlined);
  th_builder_destroy(in.builder);
  th_arena_free(&in.graph.arena);
  return fits;
}

static const th_pass_option options[] = {
    {"max-growth", TH_OPTION_INT, "4000000", "The most ops that inlining may add"},
    {"force", TH_OPTION_BOOL, "false", "Take no notice of no_inline"},
    {0},
};

const th_pass_def th_inline_pass = {"inline", "Inline calls, and erase the functions left unused",
                                    .run = inline_calls, .options = options};
