// Before anything runs, each op is matched with its rule, each value is given a slot in its
// function's frame, and the op at which it dies is found. Whatever cannot run is refused here.
#include "interp/evaluator.h"

#include "dialects/func/func.h"
#include "interp/interp.h"
#include "ir/type.h"
#include "tensor/tensor.h"

typedef struct {
  th_evaluator *evaluator;
  th_arena *arena;
  th_map values, functions;
  TH_VECTOR(th_planned_function *) unplanned;
  th_planned_function *function;
} planner;

#define REFUSE(planner, culprit, ...)                                                              \
  th_step_fail(&(th_step){.evaluator = (planner)->evaluator, .op = (culprit)}, __VA_ARGS__)

// ---- Rules

static const struct {
  const th_step_rule *rules;
  bool checks_shapes_itself; // so the verifier need not run again on dynamic shapes
} FAMILIES[] = {
    {th_step_movement_rules, false},    {th_step_elementwise_rules, true},
    {th_step_control_rules, true},      {th_step_slicing_rules, false},
    {th_step_reduction_rules, false},   {th_step_contraction_rules, false},
    {th_step_indexing_rules, false},    {th_step_window_rules, false},
    {th_step_sort_rules, false},        {th_step_dynamic_rules, false},
    {th_step_custom_call_rules, true},  {th_step_check_rules, true},
    {th_step_random_rules, false},      {th_step_fft_rules, false},
    {th_step_linalg_rules, false},      {th_step_collective_rules, true},
    {th_step_convolution_rules, false}, {th_step_tuple_rules, true},
    {th_step_transfer_rules, true},
};

static bool has_dynamic_operand(th_op *op) {
  for (int i = 0; i < th_op_operands(op).count; i++)
    if (!th_type_is_static(th_op_operand_type(op, i)))
      return true;
  return false;
}

static void find_rule(th_planned_op *plan) {
  int kind = th_op_kind(plan->op);
  plan->rule = th_step_scalar_rule(kind);
  for (int i = 0; !plan->rule && i < TH_COUNT(FAMILIES); i++)
    for (const th_step_rule *rule = FAMILIES[i].rules; !plan->rule && rule->kind; rule++)
      if (rule->kind == kind) {
        plan->rule = rule;
        plan->needs_verifying = !FAMILIES[i].checks_shapes_itself && has_dynamic_operand(plan->op);
      }
}

bool th_interp_supports(th_op *op) {
  th_planned_op plan = {.op = op};
  find_rule(&plan);
  return plan.rule && plan.rule->run;
}

const char *th_interp_objection(th_op *op) {
  th_planned_op plan = {.op = op};
  find_rule(&plan);
  return plan.rule && plan.rule->objection ? plan.rule->objection(op) : NULL;
}

// ---- Values

static void check_type(planner *planner, th_op *op, th_type *type) {
  th_type *element = th_type_element(type);
  if (th_type_kind(type) == TH_TYPE_TUPLE) {
    th_types members = th_type_tuple_elements(type);
    for (int i = 0; i < members.count; i++)
      check_type(planner, op, members.at[i]);
    return;
  }
  if (th_hlo_is_token(type))
    return;
  bool is_complex = th_type_kind(element) == TH_TYPE_COMPLEX;
  th_type *part = th_type_part(element);
  if (th_type_kind(type) != TH_TYPE_TENSOR || !th_type_width(part) || th_type_width(part) > 64 ||
      (is_complex && th_type_kind(part) != TH_TYPE_FLOAT))
    REFUSE(planner, op,
           "cannot run in the evaluator: it uses %s, which is not a tensor of numbers "
           "of up to 64 bits, a tuple or a token",
           th_type_str(type));
}

// The values are defined by `op`, at the op of `block` that is being planned.
static th_planned_value *define(planner *planner, th_op *op, th_values values,
                                th_planned_block *block) {
  th_planned_value *planned = TH_NEW_ARRAY(planner->arena, th_planned_value, values.count);
  for (int i = 0; i < values.count; i++) {
    check_type(planner, op, th_value_type(values.at[i]));
    planned[i] = (th_planned_value){.slot = planner->function->slot_count++,
                                    .type = th_value_type(values.at[i]),
                                    .block = block,
                                    .last_use = block->op_count};
    th_map_put(planner->arena, &planner->values, values.at[i], &planned[i]);
  }
  return planned;
}

static void schedule_deaths(th_planned_value *values, int count) {
  for (int i = 0; i < count; i++) {
    th_planned_op *last_user = &values[i].block->ops[values[i].last_use];
    values[i].next_dying = last_user->dying;
    last_user->dying = &values[i];
  }
}

// ---- Ops, blocks and functions

static th_planned_function *find_function(planner *planner, th_op *op) {
  th_planned_function *function = th_map_get(&planner->functions, op);
  if (!function) {
    function = TH_NEW(planner->arena, th_planned_function);
    function->op = op;
    th_map_put(planner->arena, &planner->functions, op, function);
    TH_PUSH(planner->arena, &planner->unplanned, function);
  }
  return function;
}

static th_planned_function *find_callee(planner *planner, th_op *call, const char *attribute) {
  th_attr *name = th_op_attr(call, attribute);
  th_op *callee = th_symbol_lookup(call, name);
  if (!callee || th_op_kind(callee) != TH_FUNC_FUNC || !th_op_body(callee, 0))
    REFUSE(planner, call, "cannot run: %s is not a function with a body", th_attr_str(name));
  return find_function(planner, callee);
}

static void plan_region(planner *planner, th_op *owner, int region, th_planned_block *planned);

static void plan_op(planner *planner, th_op *op, th_planned_block *block) {
  th_planned_op *plan = &block->ops[block->op_count];
  plan->op = op;
  int kind = th_op_kind(op);
  if (kind == TH_FUNC_RETURN || kind == TH_HLO_RETURN) {
    block->result_count = th_op_operands(op).count;
  } else {
    find_rule(plan);
    if (!plan->rule)
      REFUSE(planner, op, "cannot run: the evaluator does not support it");
  }
  plan->results = define(planner, op, th_op_results(op), block);
  const char *objection = plan->rule && plan->rule->objection ? plan->rule->objection(op) : NULL;
  if (objection)
    REFUSE(planner, op, "cannot run: %s", objection);

  th_values operands = th_op_operands(op);
  plan->operands = TH_NEW_ARRAY(planner->arena, th_planned_value *, operands.count);
  for (int i = 0; i < operands.count; i++) {
    th_planned_value *operand = th_map_get(&planner->values, operands.at[i]);
    if (!operand)
      REFUSE(planner, op, "cannot run: operand %d is not defined before it", i);
    operand->last_use = operand->block->op_count;
    plan->operands[i] = operand;
  }
  plan->regions = TH_NEW_ARRAY(planner->arena, th_planned_block, th_op_regions(op).count);
  for (int i = 0; i < th_op_regions(op).count; i++)
    plan_region(planner, op, i, &plan->regions[i]);
  if (kind == TH_FUNC_CALL || kind == TH_HLO_COMPOSITE)
    plan->callee = find_callee(planner, op, kind == TH_FUNC_CALL ? "callee" : "decomposition");
  block->op_count++;
}

static void plan_region(planner *planner, th_op *owner, int region, th_planned_block *planned) {
  th_block *block = th_op_body(owner, region);
  if (!block || !th_block_first(block))
    REFUSE(planner, owner, "cannot run: it has no body");
  int op_count = 0;
  TH_EACH_OP (op, block) {
    op_count++;
  }
  planned->ops = TH_NEW_ARRAY(planner->arena, th_planned_op, op_count);
  planned->argument_count = th_block_arguments(block).count;
  planned->arguments = define(planner, owner, th_block_arguments(block), planned);
  TH_EACH_OP (op, block) {
    plan_op(planner, op, planned);
  }

  schedule_deaths(planned->arguments, planned->argument_count);
  for (int i = 0; i < op_count; i++)
    schedule_deaths(planned->ops[i].results, th_op_results(planned->ops[i].op).count);
}

static void plan_callees(planner *planner) {
  while (planner->unplanned.count) {
    planner->function = TH_POP(&planner->unplanned);
    plan_region(planner, planner->function->op, 0, &planner->function->body);
  }
}

th_planned_function *th_step_plan_function(th_step *step) {
  planner planner = {.evaluator = step->evaluator, .arena = &step->evaluator->arena};
  th_planned_function *function = find_function(&planner, step->op);
  plan_callees(&planner);
  return function;
}

th_planned_function *th_step_plan_op(th_step *step, th_values *captured) {
  planner planner = {.evaluator = step->evaluator, .arena = &step->evaluator->arena};
  th_values operands = th_op_operands(step->op);
  TH_VECTOR(th_value *) inputs = {0};
  th_map is_input = {0};
  for (int i = 0; i < operands.count; i++) {
    th_map_put_number(planner.arena, &is_input, operands.at[i], true);
    TH_PUSH(planner.arena, &inputs, operands.at[i]);
  }
  TH_EACH_NESTED_OP (inner, step->op) {
    for (int i = 0; i < th_op_operands(inner).count; i++) {
      th_value *value = th_op_operand(inner, i);
      th_op *owner = th_block_parent(th_value_block(value));
      if ((owner && th_op_contains(step->op, owner)) || th_map_get_number(&is_input, value))
        continue;
      th_map_put_number(planner.arena, &is_input, value, true);
      TH_PUSH(planner.arena, &inputs, value);
    }
  }
  int captured_count = inputs.count - operands.count;
  *captured = (th_values){captured_count ? inputs.at + operands.count : NULL, captured_count};

  th_planned_function *function = planner.function = TH_NEW(planner.arena, th_planned_function);
  th_planned_block *body = &function->body;
  body->ops = TH_NEW(planner.arena, th_planned_op);
  body->argument_count = inputs.count;
  body->arguments = define(&planner, step->op, (th_values){inputs.at, inputs.count}, body);
  plan_op(&planner, step->op, body);
  plan_callees(&planner);
  return function;
}
