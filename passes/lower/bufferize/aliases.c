// The alias and liveness analysis. It walks the function in order, and gives each op a time.
//
// A large tensor is a view of another, or is written to an allocation of its own. That is live from
// the write to the last read through any view. A read in a loop keeps it live to the end of the
// loop. A read in a branch keeps it live only in that branch, so another branch may overwrite it.
//
// The state of a loop, the result of a branch, and a result with its donated argument are each
// several allocations that must share. Where a tensor is passed into one of those, or updated, the
// analysis notes an affinity: if the two share, there is nothing to copy.
#include "interp/kernel_call.h"
#include "lower/bufferize/bufferize.h"

// The moments of an op, counted from its time. Most ops write while they still read. An *early*
// read is over before the op writes, so the result may take the operand's place. An early write
// comes before any read.
enum { EARLY_WRITE, WRITE, EARLY_READ_END = WRITE, READ_END };

// A block, as a span of time.
typedef struct scope {
  struct scope *parent;
  th_block *block;
  int depth, loop_depth;
  bool repeats;
  int64_t start;
  int64_t op_start, op_end; // of the op that holds the block
} scope;

typedef struct th_lifetime {
  th_allocation *allocation;
  scope *scope;
  th_interval interval; // as far as the reads in that very scope go
} lifetime;

typedef struct {
  lifetime *read;
  scope *scope;
  int64_t end;
} nested_read;

typedef struct {
  th_alias_analysis *analysis;
  th_arena *arena;
  scope *scope;
  int64_t time;
  TH_VECTOR(lifetime *) lifetimes;
  TH_VECTOR(nested_read) nested_reads;
} analyzer;

static int64_t tick(analyzer *walk) { return walk->time += TH_OP_DURATION; }

// ---- Aliases

static th_alias *set_alias(analyzer *walk, th_value *value, th_alias alias) {
  th_alias *kept = th_arena_copy(walk->arena, &alias, sizeof alias);
  th_map_put(walk->arena, &walk->analysis->aliases, value, kept);
  return kept;
}

// A tiny tensor is loaded as soon as it is made, and stored apart for the kernels that need it. So
// like a constant, it keeps no allocation live.
static th_alias *large_alias(const analyzer *walk, th_value *value) {
  th_alias *alias = th_map_get(&walk->analysis->aliases, value);
  return alias && !th_is_tiny(value->type) ? alias : NULL;
}

static th_alias alias_of(analyzer *walk, th_value *value) {
  th_alias *alias = large_alias(walk, value);
  return alias ? *alias : (th_alias){.view = th_stored_view(walk->arena, value)};
}

// Whether the tensor is all of its allocation, in order.
static bool fills_allocation(const th_alias *alias) {
  return alias && alias->allocation && !alias->view.offset && th_view_is_row_major(alias->view) &&
         alias->view.count == th_type_count(alias->allocation->type);
}

static th_alias allocate(analyzer *walk, th_type *type, int64_t start) {
  th_allocation *allocation = TH_NEW(walk->arena, th_allocation);
  *allocation = (th_allocation){.type = type, .block = walk->scope->block, walk->scope->depth, -1};
  lifetime *life = TH_NEW(walk->arena, lifetime);
  *life = (lifetime){allocation, walk->scope, {start, start + 1}};
  TH_PUSH(walk->arena, &walk->lifetimes, life);
  return (th_alias){allocation,
                    th_view_dense(walk->arena, NULL, th_type_element(type), th_type_shape(type)),
                    true, life};
}

static th_alias *define(analyzer *walk, th_value *value, int64_t start) {
  return set_alias(walk, value, allocate(walk, value->type, start));
}

static void relate(analyzer *walk, th_allocation *a, th_allocation *b, int priority) {
  TH_PUSH(walk->arena, &walk->analysis->affinities, (th_affinity){a, b, priority});
}

// ---- Reads

static void read_alias(analyzer *walk, const th_alias *alias, int64_t end) {
  lifetime *life = alias ? alias->lifetime : NULL;
  if (life && life->scope == walk->scope)
    life->interval.end = th_max(life->interval.end, end);
  else if (life)
    TH_PUSH(walk->arena, &walk->nested_reads, (nested_read){life, walk->scope, end});
}

static void read_values(analyzer *walk, th_values values, int first, int64_t end) {
  for (int i = first; i < values.count; i++)
    read_alias(walk, large_alias(walk, values.at[i]), end);
}

// The op at `time` first copies `value` to `target`. th_copy_at_once takes care of any overlap.
static void pass_into(analyzer *walk, th_value *value, th_allocation *target, int64_t time) {
  th_alias *alias = large_alias(walk, value);
  read_alias(walk, alias, time + EARLY_READ_END);
  if (fills_allocation(alias))
    relate(walk, alias->allocation, target, TH_SAVES_COPY + walk->scope->loop_depth);
}

static void add_nested_read(th_arena *arena, nested_read read) {
  scope *from = read.scope;
  for (scope *around = read.scope; around != read.read->scope; around = around->parent)
    if (around->repeats) {
      read.end = around->op_end;
      from = around->parent;
    }
  for (; from != read.read->scope; from = from->parent) {
    th_live_range_add(arena, &read.read->allocation->live, (th_interval){from->start, read.end});
    read.end = from->op_start + EARLY_READ_END;
  }
  read.read->interval.end = th_max(read.read->interval.end, read.end);
}

// ---- Regions

static bool visit_ops(analyzer *walk, th_block *block);

static scope *enter(analyzer *walk, th_block *block, bool repeats, int64_t op_start) {
  scope *inner = TH_NEW(walk->arena, scope), *outer = walk->scope;
  *inner = (scope){outer,   block,      outer->depth + 1,    outer->loop_depth + repeats,
                   repeats, tick(walk), .op_start = op_start};
  return walk->scope = inner;
}

// The block's terminator passes its large operands into the op's results.
static void pass_results(analyzer *walk, th_op *op, th_block *block) {
  int64_t time = tick(walk);
  for (int i = 0; i < op->result_count; i++) {
    th_alias *result = large_alias(walk, op->results[i]);
    if (!result)
      continue;
    th_allocation *passed = allocate(walk, op->results[i]->type, time + WRITE).allocation;
    relate(walk, result->allocation, passed, TH_MUST_SHARE);
    pass_into(walk, block->last->operands[i], passed, time);
  }
}

// The results of a branch or a loop get their aliases before its regions, and their time after.
static void define_results(analyzer *walk, th_op *op) {
  for (int i = 0; i < op->result_count; i++)
    if (!th_is_tiny(op->results[i]->type))
      define(walk, op->results[i], 0);
}

static int64_t start_results(analyzer *walk, th_op *op) {
  int64_t time = tick(walk);
  for (int i = 0; i < op->result_count; i++) {
    th_alias *result = large_alias(walk, op->results[i]);
    if (result)
      result->lifetime->interval = (th_interval){time, time + 1};
  }
  return time;
}

static bool visit_branches(analyzer *walk, th_op *op, int64_t time) {
  define_results(walk, op);
  for (int i = 0; i < th_op_regions(op).count; i++) {
    scope *branch = enter(walk, th_op_body(op, i), false, time);
    if (!visit_ops(walk, branch->block))
      return false;
    pass_results(walk, op, branch->block);
    walk->scope = branch->parent;
  }
  start_results(walk, op);
  return true;
}

static void define_state(analyzer *walk, th_op *loop, th_block *block, int64_t start) {
  for (int i = 0; i < loop->result_count; i++) {
    th_alias *result = large_alias(walk, loop->results[i]);
    if (result)
      relate(walk, result->allocation, define(walk, block->arguments.at[i], start)->allocation,
             TH_MUST_SHARE);
  }
}

static bool visit_loop(analyzer *walk, th_op *op, int64_t time) {
  define_results(walk, op);
  for (int i = 0; i < op->result_count; i++) {
    th_alias *result = large_alias(walk, op->results[i]);
    if (result)
      pass_into(walk, op->operands[i], result->allocation, time);
  }
  scope *condition = enter(walk, th_op_body(op, 0), true, time);
  define_state(walk, op, condition->block, time + WRITE);
  if (!visit_ops(walk, condition->block))
    return false;
  // The state outlasts the condition, since the body or the loop's users read it.
  read_values(walk, th_block_arguments(condition->block), 0, walk->time + TH_OP_DURATION);
  walk->scope = condition->parent;

  scope *body = enter(walk, th_op_body(op, 1), true, time);
  define_state(walk, op, body->block, body->start);
  if (!visit_ops(walk, body->block))
    return false;
  pass_results(walk, op, body->block);
  walk->scope = body->parent;
  condition->op_end = body->op_end = start_results(walk, op);
  return true;
}

// The body of a reduction, a sort or the like runs many times, and may hold anything.
static bool visit_bodies(analyzer *walk, th_op *op, int64_t time) {
  th_regions regions = th_op_regions(op);
  scope **bodies = TH_NEW_ARRAY(walk->arena, scope *, regions.count);
  for (int i = 0; i < regions.count; i++) {
    bodies[i] = enter(walk, th_op_body(op, i), true, time);
    if (!visit_ops(walk, bodies[i]->block))
      return false;
    walk->scope = bodies[i]->parent;
  }
  for (int i = 0; i < regions.count; i++)
    bodies[i]->op_end = walk->time + READ_END;
  return true;
}

// ---- Ops that compute

static th_op *last_user(th_value *value) {
  th_op *last = NULL;
  TH_EACH_USE (use, value)
    if (!last || th_op_is_before(last, use->op))
      last = use->op;
  return last;
}

// A result had best overwrite an input that the fusion is done with, which is still in the cache.
static void relate_spent_inputs(analyzer *walk, th_op *fusion) {
  enum { MOST_INPUTS = 64, MOST_TRIES = 4 }; // to stay linear
  th_block *body = th_op_body(fusion, 0);
  int count = (int)th_min(fusion->operand_count, MOST_INPUTS);
  th_op *last_users[MOST_INPUTS];
  for (int i = 0; i < count; i++)
    last_users[i] = fills_allocation(large_alias(walk, fusion->operands[i]))
                        ? last_user(body->arguments.at[i])
                        : NULL;
  for (int result = 0; result < fusion->result_count; result++) {
    th_op *writer = th_value_op(body->last->operands[result]);
    th_alias *output = large_alias(walk, fusion->results[result]);
    for (int i = 0, tries = 0; output && i < count && tries < MOST_TRIES; i++) {
      if (!last_users[i] || th_op_is_before(writer, last_users[i]) ||
          th_op_kind(last_users[i]) == TH_HLO_RESHAPE)
        continue;
      th_alias *input = large_alias(walk, fusion->operands[i]);
      if (input->view.count == output->view.count) {
        relate(walk, input->allocation, output->allocation, TH_SAVES_MEMORY);
        tries++;
      }
    }
  }
}

// Such a fusion goes through all of its buffers in step, so it may overwrite what it has read.
static void visit_loop_form(analyzer *walk, th_op *op, int64_t time) {
  for (int i = 0; i < op->operand_count; i++) {
    th_alias *input = large_alias(walk, op->operands[i]);
    read_alias(walk, input, time + (fills_allocation(input) ? EARLY_READ_END : READ_END));
  }
  bool is_fusion = th_op_kind(op) == TH_TINYHLO_FUSION;
  th_op *last = is_fusion ? th_op_body(op, 0)->last->previous : op;
  bool accumulates = th_op_kind(last) == TH_HLO_REDUCE && !th_reduction_row_length(last);
  for (int i = 0; i < op->result_count; i++)
    define(walk, op->results[i],
           time + (accumulates && i == op->result_count - 1 ? EARLY_WRITE : WRITE));
  if (!is_fusion)
    return;
  relate_spent_inputs(walk, op);
  if (!accumulates)
    th_map_put_number(walk->arena, &walk->analysis->starts, op, time);
}

// A layout is only another set of strides, so a custom call's result is never copied for it.
static bool apply_layout(analyzer *walk, th_op *call, int index, th_alias *result) {
  th_dims order;
  if (!th_custom_call_order(call, "result_layouts", index, result->view.shape.count, &order))
    return false;
  th_dims stored = th_dims_pick(result->view.shape, th_dims_ints(&order));
  th_dims back = th_dims_invert(th_dims_ints(&order));
  th_view dense = th_view_dense(walk->arena, NULL, result->view.element, th_dims_ints(&stored));
  result->view = th_view_transpose(walk->arena, dense, th_dims_ints(&back));
  return true;
}

// The first `updated` operands are copied to the results, and then changed there.
static bool visit_writer(analyzer *walk, th_op *op, int64_t time, int updated) {
  th_op *root = th_computing_op(op);
  if (th_op_regions(root).count && !visit_bodies(walk, root, time))
    return false;
  read_values(walk, th_op_operands(op), updated, walk->time + READ_END);
  for (int i = 0; i < op->result_count; i++) {
    th_alias *result = define(walk, op->results[i], time + WRITE);
    result->lifetime->interval.end = walk->time + READ_END;
    if (i < updated && op->operands[i]->type != op->results[i]->type)
      return th_op_error(root, "cannot be compiled with a wider body; run --hlo-widen first");
    if (i < updated)
      pass_into(walk, op->operands[i], result->allocation, time);
    if (th_op_kind(root) == TH_HLO_CUSTOM_CALL && !apply_layout(walk, root, i, result))
      return false;
  }
  return true;
}

static bool visit_view(analyzer *walk, th_op *op, int64_t time, th_op_role role) {
  th_value *result = op->results[0];
  if (th_is_tiny(result->type)) {
    read_alias(walk, large_alias(walk, op->operands[0]), time + READ_END);
    return true;
  }
  th_alias alias = alias_of(walk, op->operands[0]);
  alias.is_written = false;
  if (role == TH_IS_WINDOW)
    alias.view = th_view_window(walk->arena, alias.view, th_result_shape(op),
                                th_view_strides(alias.view), 0);
  else if (!th_view_through(walk->arena, op, alias.view, &alias.view))
    return visit_writer(walk, op, time, 0);
  set_alias(walk, result, alias);
  return true;
}

static bool visit_op(analyzer *walk, th_op *op) {
  th_op_role role = th_role_of(op);
  int64_t time = tick(walk);
  switch (role) {
  case TH_STAYS: return !th_op_regions(op).count || visit_bodies(walk, op, time);
  case TH_MAKES_NOTHING:
  case TH_IS_CONSTANT: return true;
  case TH_IS_VIEW:
  case TH_IS_WINDOW: return visit_view(walk, op, time, role);
  case TH_ASSEMBLES:
    th_map_put_number(walk->arena, &walk->analysis->starts, op, time);
    TH_PUSH(walk->arena, &walk->analysis->assemblies, op);
    return visit_writer(walk, op, time, 0);
  case TH_CLONES: return visit_writer(walk, op, time, 0);
  case TH_UPDATES: return visit_writer(walk, op, time, 1);
  case TH_BRANCHES: return visit_branches(walk, op, time);
  case TH_LOOPS: return visit_loop(walk, op, time);
  case TH_COMPUTES: break;
  }
  if (th_op_kind(op) == TH_TINYHLO_FUSION && !th_fusion_check_form(op))
    return false;
  if (!th_runs_as_loop(op))
    return visit_writer(walk, op, time,
                        th_op_kind(th_computing_op(op)) == TH_HLO_SCATTER ? op->result_count : 0);
  visit_loop_form(walk, op, time);
  return true;
}

static bool visit_ops(analyzer *walk, th_block *block) {
  for (th_op *op = block->first; op != block->last; op = op->next)
    if (!visit_op(walk, op))
      return false;
  return true;
}

// ---- The function

bool th_find_aliases(th_alias_analysis *analysis, th_op *function, const int *donors) {
  th_block *body = th_op_body(function, 0);
  analyzer walk = {analysis, analysis->arena, .scope = &(scope){.block = body}};
  th_values returned = th_op_operands(body->last);
  for (int i = 0; i < returned.count; i++)
    if (donors[i] >= 0 && !th_is_tiny(returned.at[i]->type))
      define(&walk, body->arguments.at[donors[i]], 0);
  if (!visit_ops(&walk, body))
    return false;

  int64_t time = tick(&walk);
  for (int i = 0; i < returned.count; i++) {
    if (th_is_tiny(returned.at[i]->type))
      continue;
    th_allocation *result = allocate(&walk, returned.at[i]->type, time + WRITE).allocation;
    result->result = i;
    if (donors[i] >= 0)
      relate(&walk, large_alias(&walk, body->arguments.at[donors[i]])->allocation, result,
             TH_MUST_SHARE);
    pass_into(&walk, returned.at[i], result, time);
  }

  for (int i = 0; i < walk.nested_reads.count; i++)
    add_nested_read(walk.arena, walk.nested_reads.at[i]);
  for (int i = 0; i < walk.lifetimes.count; i++)
    th_live_range_add(walk.arena, &walk.lifetimes.at[i]->allocation->live,
                      walk.lifetimes.at[i]->interval);
  return true;
}
