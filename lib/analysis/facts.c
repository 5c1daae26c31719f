// Gathers the facts that ops state about values. Each value or size that comes up gets a variable,
// and the variables are explored in that order, so the search goes back breadth first.
//
// What is known of a value inside a branch holds only if the branch is taken: an allocation of n
// elements says that n >= 0, but not where it is skipped. So a block that is reached from outside,
// through its op's result, gets a flag, and the facts about its values get one more case, in which
// the flag is 0.
#include "analysis/facts.h"

#include "ir/context.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/dialect.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

static int add_variable(th_bounds *bounds, th_value *value, int dimension, int sibling) {
  th_variable *variable = TH_NEW(&bounds->arena, th_variable);
  *variable = (th_variable){.value = value, .dimension = dimension, .sibling = sibling};
  TH_PUSH(&bounds->arena, &bounds->variables, variable);
  return bounds->variables.count - 1;
}

th_bounds *th_bounds_create(th_context *context, th_stop_condition *stop, void *data) {
  th_bounds *bounds = th_heap_allocate(&context->heap, sizeof *bounds);
  *bounds = (th_bounds){.context = context,
                        .arena = th_context_scratch(context),
                        .stop = stop,
                        .stop_data = data,
                        .budget = TH_DEFAULT_BOUNDS_BUDGET};
  add_variable(bounds, NULL, TH_NO_DIMENSION, 0);
  return bounds;
}

void th_bounds_destroy(th_bounds *bounds) {
  if (!bounds)
    return;
  th_arena_free(&bounds->arena);
  th_heap_free(bounds);
}

void th_bounds_set_budget(th_bounds *bounds, int64_t operations) { bounds->budget = operations; }

// ---- Expressions

static bool is_scalar(th_type *type) {
  return th_type_kind(type) == TH_TYPE_INDEX || th_type_is_int(type, 1);
}

th_affine *th_bounds_number(th_bounds *bounds, int64_t number) {
  return th_affine_get_constant(bounds->context, number);
}

th_affine *th_bounds_get(th_bounds *bounds, th_value *value, int dimension) {
  th_type *type = th_value_type(value);
  if (dimension >= 0 && dimension < th_type_rank(type) &&
      th_type_dim(type, dimension) != TH_DYNAMIC)
    return th_bounds_number(bounds, th_type_dim(type, dimension));
  th_attr *constant = th_value_constant(value);
  if (is_scalar(type) && th_attr_is(constant, TH_ATTR_INTEGER))
    return th_bounds_number(bounds, th_attr_integer(constant));

  int latest = (int)th_map_get_number(&bounds->numbers, value), number = latest;
  while (number && bounds->variables.at[number]->dimension != dimension)
    number = bounds->variables.at[number]->sibling;
  if (!number) {
    number = add_variable(bounds, value, dimension, latest);
    th_map_put_number(&bounds->arena, &bounds->numbers, value, number);
  }
  return th_affine_get_symbol(bounds->context, number);
}

th_affine *th_bounds_operand(th_bounds *bounds, th_op *op, int index) {
  return th_bounds_get(bounds, th_op_operand(op, index), TH_NO_DIMENSION);
}

static th_affine *apply(th_bounds *bounds, th_affine *expr, th_values operands, int dims) {
  int64_t position = th_affine_value(expr);
  switch (th_affine_kind(expr)) {
  case TH_AFFINE_CONSTANT: return expr;
  case TH_AFFINE_DIM: return th_bounds_get(bounds, operands.at[position], TH_NO_DIMENSION);
  case TH_AFFINE_SYMBOL:
    return th_bounds_get(bounds, operands.at[dims + position], TH_NO_DIMENSION);
  default: break;
  }
  th_affine *lhs = apply(bounds, th_affine_lhs(expr), operands, dims);
  return th_affine_get_binary(th_affine_kind(expr), lhs,
                              apply(bounds, th_affine_rhs(expr), operands, dims));
}

th_affine *th_bounds_apply(th_bounds *bounds, th_attr *map, int index, th_values operands) {
  return apply(bounds, th_affine_map_results(map).at[index], operands, th_affine_map_dims(map));
}

th_affines th_bounds_apply_all(th_bounds *bounds, th_attr *map, th_values operands) {
  int count = th_affine_map_results(map).count;
  th_affine **results = TH_NEW_ARRAY(&bounds->arena, th_affine *, count);
  for (int i = 0; i < count; i++)
    results[i] = th_bounds_apply(bounds, map, i, operands);
  return (th_affines){results, count};
}

th_affine *th_bounds_add_scaled(th_bounds *bounds, th_affine *lhs, th_affine *rhs, int64_t factor) {
  return th_affine_add(lhs,
                       th_affine_get_binary(TH_AFFINE_MUL, rhs, th_bounds_number(bounds, factor)));
}

// ---- Facts

static void add_fact(th_bounds *bounds, th_affine *expr, bool is_equality) {
  th_variable *variable = bounds->variables.at[bounds->current];
  TH_PUSH(&bounds->arena, &variable->facts, (th_fact){expr, is_equality});
}

// States that the blocks of `op` have run whose values occur in `expr`.
static void enter_blocks(th_bounds *bounds, th_op *op, th_affine *expr) {
  if (th_affine_kind(expr) >= TH_AFFINE_ADD) {
    enter_blocks(bounds, op, th_affine_lhs(expr));
    enter_blocks(bounds, op, th_affine_rhs(expr));
  }
  if (th_affine_kind(expr) != TH_AFFINE_SYMBOL)
    return;
  th_block *block = th_value_block(bounds->variables.at[th_affine_value(expr)]->value);
  if (!block || th_block_parent(block) != op)
    return;
  th_map_slot *flag = th_map_entry(&bounds->arena, &bounds->numbers, block);
  if (!flag->number)
    flag->number = add_variable(bounds, NULL, TH_NO_DIMENSION, 0);
  th_affine *has_run = th_affine_get_symbol(bounds->context, (int)flag->number);
  add_fact(bounds, th_affine_add(has_run, th_bounds_number(bounds, -1)), true);
}

void th_bounds_state(th_bounds *bounds, th_affine *lhs, th_relation relation, th_affine *rhs) {
  th_affine *excess = relation < TH_EQUAL ? th_bounds_add_scaled(bounds, rhs, lhs, -1)
                                          : th_bounds_add_scaled(bounds, lhs, rhs, -1);
  if (relation == TH_LESS || relation == TH_GREATER)
    excess = th_affine_add(excess, th_bounds_number(bounds, -1));
  add_fact(bounds, excess, relation == TH_EQUAL);

  th_value *subject = bounds->variables.at[bounds->current]->value;
  th_op *op = subject ? th_value_op(subject) : NULL;
  if (op && th_op_regions(op).count)
    enter_blocks(bounds, op, excess);
}

void th_bounds_state_number(th_bounds *bounds, th_affine *lhs, th_relation relation, int64_t rhs) {
  th_bounds_state(bounds, lhs, relation, th_bounds_number(bounds, rhs));
}

void th_bounds_or(th_bounds *bounds) { add_fact(bounds, NULL, false); }

void th_bounds_state_extreme(th_bounds *bounds, th_affine *result, th_relation relation,
                             th_affines choices) {
  for (int i = 0; i < choices.count; i++) {
    if (i)
      th_bounds_or(bounds);
    for (int j = 0; j < choices.count; j++)
      th_bounds_state(bounds, result, i == j ? TH_EQUAL : relation, choices.at[j]);
  }
}

// ---- Exploring

static void ask_op(th_bounds *bounds, th_value *value, int dimension) {
  th_type *type = th_value_type(value);
  if (dimension == TH_NO_DIMENSION ? !is_scalar(type) : !th_type_is_shaped(type))
    return;
  if (th_type_rank(type) >= 0 && (dimension < 0 || dimension >= th_type_rank(type)))
    return;
  th_op *op = th_value_op(value) ? th_value_op(value) : th_block_parent(th_value_block(value));
  const th_op_def *def = op ? th_op_definition(op) : NULL;
  if (def && def->bound)
    def->bound(bounds, value, dimension);
}

// Has each case say that the flag is 1, and adds a case in which it is 0.
static void guard_facts(th_bounds *bounds, th_variable *variable, th_affine *flag) {
  const th_fact *facts = variable->facts.at;
  int count = variable->facts.count;
  memset(&variable->facts, 0, sizeof variable->facts);
  for (int i = 0; i <= count; i++) {
    th_fact fact = i < count ? facts[i] : (th_fact){NULL, false};
    if (!fact.expr)
      add_fact(bounds, th_affine_add(flag, th_bounds_number(bounds, -1)), true);
    add_fact(bounds, fact.expr, fact.is_equality);
  }
  add_fact(bounds, flag, true);
}

static void explore_variable(th_bounds *bounds, th_variable *variable) {
  th_block *block = th_value_block(variable->value);
  int flag = block ? (int)th_map_get_number(&bounds->numbers, block) : 0;
  if (bounds->stop && bounds->stop(bounds->stop_data, variable->value, variable->dimension))
    variable->is_term = !flag && (variable->dimension != TH_NO_DIMENSION ||
                                  th_type_kind(th_value_type(variable->value)) == TH_TYPE_INDEX);
  else
    ask_op(bounds, variable->value, variable->dimension);
  if (flag && variable->facts.count)
    guard_facts(bounds, variable, th_affine_get_symbol(bounds->context, flag));
}

void th_bounds_explore(th_bounds *bounds, th_interval_solver *solver) {
  bounds->solve_interval = solver;
  for (; bounds->explored < bounds->variables.count; bounds->explored++) {
    bounds->current = bounds->explored;
    if (bounds->variables.at[bounds->current]->value)
      explore_variable(bounds, bounds->variables.at[bounds->current]);
  }
  bounds->current = TH_ASSUMPTIONS;
}
