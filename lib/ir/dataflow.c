// The sparse dataflow solver, after Wegman and Zadeck. Each value has a cell, which starts empty
// and only ever gets vaguer. An op is visited when control reaches its block, and again whenever a
// cell that it has read changes. While one of its operands is empty it is left for later.
#include "tinyhlo/dataflow.h"

#include "ir/flow.h"

typedef TH_VECTOR(th_op *) op_list;

typedef struct {
  th_attr *fact;
  int changes;     // 0 while the cell is empty
  op_list readers; // since the latest change
} cell;

typedef struct {
  cell *results;
  bool has_unseen_callers;
  th_op *last_user;
} function;

struct th_dataflow {
  th_flow flow;
  th_analysis analysis;
  th_op *root;
  th_arena arena;
  th_map cells, functions, reached_blocks, is_queued;
  op_list queue;
  th_op *visited;
  bool is_undecided; // the running flow hook has asked about an empty cell
  TH_VECTOR(th_attr *) facts;
};

// ---- Cells

static void enqueue(th_dataflow *solver, th_op *op) {
  th_map_slot *slot = th_map_entry(&solver->arena, &solver->is_queued, op);
  if (!slot->number)
    TH_PUSH(&solver->arena, &solver->queue, op);
  slot->number = 1;
}

static cell *cell_of(th_dataflow *solver, th_value *value) {
  th_map_slot *slot = th_map_entry(&solver->arena, &solver->cells, value);
  if (!slot->pointer) {
    cell *added = slot->pointer = TH_NEW(&solver->arena, cell);
    added->changes = !th_op_contains(solver->root, th_block_parent(th_value_block(value)));
  }
  return slot->pointer;
}

// Whether the cell holds anything yet.
static bool read_cell(th_dataflow *solver, cell *from) {
  bool is_final = from->changes && !from->fact;
  if (!is_final && (!from->readers.count || TH_LAST(&from->readers) != solver->visited))
    TH_PUSH(&solver->arena, &from->readers, solver->visited);
  return from->changes;
}

static void join(th_dataflow *solver, cell *into, th_attr *fact) {
  const th_analysis *analysis = &solver->analysis;
  if (into->changes && fact != into->fact)
    fact = fact && into->fact && analysis->join && into->changes < TH_MAX_JOINS
               ? analysis->join(into->fact, fact, analysis->data)
               : NULL;
  if (into->changes && fact == into->fact)
    return;
  into->fact = fact;
  into->changes++;
  for (int i = 0; i < into->readers.count; i++)
    enqueue(solver, into->readers.at[i]);
  into->readers.count = 0;
}

// `from` is NULL if nothing is known of what arrives.
static void pass(th_dataflow *solver, cell *from, cell *into) {
  if (!from || read_cell(solver, from))
    join(solver, into, from ? from->fact : NULL);
}

// A fact does not survive a change of type.
static cell *source(th_dataflow *solver, th_value *value, th_type *type) {
  return value && value->type == type ? cell_of(solver, value) : NULL;
}

// ---- Control

// In a graph region a value may depend on itself, and would stay empty for ever.
static void break_cycles(th_dataflow *solver, th_op *op) {
  for (int i = 0; i < op->result_count; i++) {
    TH_EACH_USE (use, op->results[i]) {
      th_op *user = use->op;
      while (user && user->block != op->block)
        user = th_op_parent(user);
      if (user && !th_op_is_before(op, user))
        join(solver, cell_of(solver, op->results[i]), NULL);
    }
  }
}

static void enter(th_dataflow *solver, th_block *block) {
  if (th_map_get(&solver->reached_blocks, block))
    return;
  th_map_put(&solver->arena, &solver->reached_blocks, block, block);
  th_op *parent = th_block_parent(block);
  TH_EACH_OP (op, block) {
    if (!parent->info->def || th_op_has_trait(parent, TH_GRAPH_REGIONS))
      break_cycles(solver, op);
    enqueue(solver, op);
  }
}

static void reach(th_flow *flow, th_block *block, th_values values) {
  th_dataflow *solver = (th_dataflow *)flow;
  if (solver->is_undecided)
    return;
  th_values targets = block ? th_block_arguments(block) : th_op_results(flow->op);
  for (int i = 0, j = values.count - targets.count; i < targets.count; i++, j++)
    pass(solver, source(solver, j < 0 ? NULL : values.at[j], targets.at[i]->type),
         cell_of(solver, targets.at[i]));
  if (block)
    enter(solver, block);
}

static th_attr *known_constant(th_flow *flow, th_value *value) {
  th_dataflow *solver = (th_dataflow *)flow;
  const th_analysis *analysis = &solver->analysis;
  cell *known = cell_of(solver, value);
  solver->is_undecided |= !read_cell(solver, known);
  return known->fact && analysis->constant ? analysis->constant(known->fact, analysis->data) : NULL;
}

static bool has_flow_hook(th_op *op) {
  return op->info->def && op->info->def->flow && !th_op_has_trait(op, TH_NO_TERMINATOR);
}

static void run_flow_hook(th_dataflow *solver, th_op *op, th_op *from) {
  solver->flow.op = op;
  op->info->def->flow(&solver->flow, op, from);
  solver->is_undecided = false;
}

static void enter_regions(th_dataflow *solver, th_op *op) {
  for (int i = 0; i < th_op_regions(op).count; i++)
    if (th_op_body(op, i))
      reach(&solver->flow, th_op_body(op, i), (th_values){0});
}

// ---- Functions

// A `nested` symbol is visible in the tables around its own, but not beyond the program.
static bool is_visible_outside(th_op *symbol, th_op *root) {
  return th_symbol_is_public(symbol) ||
         (th_op_parent(root) &&
          strcmp(th_attr_string(th_op_attr(symbol, "sym_visibility")), "nested") == 0);
}

// NULL unless the op is a function whose body the solver sees.
static function *function_of(th_dataflow *solver, th_op *op) {
  if (!op || !th_op_has_trait(op, TH_FUNCTION) || th_op_has_trait(op, TH_NO_TERMINATOR) ||
      !th_op_body(op, 0) || op == solver->root || !th_op_contains(solver->root, op))
    return NULL;
  th_map_slot *slot = th_map_entry(&solver->arena, &solver->functions, op);
  if (!slot->pointer) {
    function *added = slot->pointer = TH_NEW(&solver->arena, function);
    added->results =
        TH_NEW_ARRAY(&solver->arena, cell, th_type_results(th_function_type(op)).count);
    added->has_unseen_callers = is_visible_outside(op, solver->root);
  }
  return slot->pointer;
}

// Any reference but a call's one `callee` may lead to calls that the solver does not see.
static void note_reference(void *solver, th_op *user, th_op *symbol) {
  function *used = function_of(solver, symbol);
  if (used) {
    used->has_unseen_callers |= th_op_callee(user) != symbol || used->last_user == user;
    used->last_user = user;
  }
}

static void visit_call(th_dataflow *solver, th_op *call, th_op *callee, function *called) {
  reach(&solver->flow, th_op_body(callee, 0), th_op_operands(call));
  th_types types = th_type_results(th_function_type(callee));
  for (int i = 0; i < call->result_count; i++)
    pass(solver, types.at[i] == call->results[i]->type ? &called->results[i] : NULL,
         cell_of(solver, call->results[i]));
}

static void visit_exit(th_dataflow *solver, th_op *op) {
  th_op *parent = th_op_parent(op);
  function *left = function_of(solver, parent);
  if (!left && parent != solver->root && has_flow_hook(parent))
    run_flow_hook(solver, parent, op);
  th_types types = left ? th_type_results(th_function_type(parent)) : (th_types){0};
  bool is_return = op->info->def && op->operand_count == types.count;
  for (int i = 0; i < types.count; i++)
    pass(solver, source(solver, is_return ? op->operands[i] : NULL, types.at[i]),
         &left->results[i]);
}

// ---- Ops

static void transfer(th_dataflow *solver, th_op *op) {
  solver->facts.count = 0;
  for (int i = 0; i < op->operand_count + op->result_count; i++) {
    th_attr *fact = i < op->operand_count ? cell_of(solver, op->operands[i])->fact : NULL;
    TH_PUSH(&solver->arena, &solver->facts, fact);
  }
  th_attr **results = solver->facts.at + op->operand_count;
  solver->analysis.transfer(op, solver->facts.at, results, solver->analysis.data);
  for (int i = 0; i < op->result_count; i++)
    join(solver, cell_of(solver, op->results[i]), results[i]);
}

static void visit(th_dataflow *solver, th_op *op) {
  solver->visited = op;
  for (int i = 0; i < op->operand_count; i++)
    if (!read_cell(solver, cell_of(solver, op->operands[i])))
      return;
  if (th_op_is_exit(op))
    visit_exit(solver, op);
  if (has_flow_hook(op)) {
    run_flow_hook(solver, op, op);
    return;
  }
  solver->flow.op = op;
  for (int i = 0; i < th_op_successors(op).count; i++)
    th_flow_to_successor(&solver->flow, i);
  function *defined = function_of(solver, op);
  if (!defined || defined->has_unseen_callers)
    enter_regions(solver, op);

  th_op *callee = th_op_callee(op);
  function *called = function_of(solver, callee);
  if (called)
    visit_call(solver, op, callee, called);
  else if (op->result_count)
    transfer(solver, op);
}

th_dataflow *th_dataflow_create(th_op *root, const th_analysis *analysis) {
  th_context *context = th_op_context(root);
  th_dataflow *solver = th_heap_allocate(&context->heap, sizeof *solver);
  *solver = (th_dataflow){
      {root, reach, known_constant}, *analysis, root, .arena = th_context_scratch(context)};
  for (th_op *op = root; op; op = th_op_next_nested(op, root))
    th_op_visit_symbols(op, note_reference, solver);
  enter_regions(solver, root);
  for (int i = 0; i < solver->queue.count; i++) {
    th_map_put_number(&solver->arena, &solver->is_queued, solver->queue.at[i], 0);
    visit(solver, solver->queue.at[i]);
  }
  return solver;
}

void th_dataflow_destroy(th_dataflow *dataflow) {
  if (dataflow)
    th_arena_free(&dataflow->arena);
  th_heap_free(dataflow);
}

th_attr *th_dataflow_fact(th_dataflow *dataflow, th_value *value) {
  cell *known = th_map_get(&dataflow->cells, value);
  return known ? known->fact : NULL;
}

bool th_dataflow_reaches(th_dataflow *dataflow, th_block *block) {
  return th_map_get(&dataflow->reached_blocks, block);
}
