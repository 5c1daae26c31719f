// Runs plans: binds a block's arguments, then for each op gathers the operands from the frame,
// applies the rule, binds the results, and lets go of the values that die there.
#include "interp/evaluator.h"

#include "interp/interp.h"
#include "ir/context.h"
#include "ir/op.h"

// ---- Failing

void th_step_abandon(th_step *step) {
  step->evaluator->has_reported = true;
  th_heap_exhausted(&step->evaluator->heap);
}

void th_step_fail(th_step *step, const char *format, ...) {
  th_buffer message = th_context_buffer(th_op_context(step->op));
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&message, format, arguments);
  va_end(arguments);
  th_op_error(step->op, "%s", th_buffer_string(&message));
  th_buffer_free(&message);
  th_step_abandon(step);
}

th_rt_env *th_step_env(th_step *step) {
  if (!step->evaluator->env)
    th_step_abandon(step);
  return step->evaluator->env;
}

void th_step_check_env(th_step *step) {
  th_rt_env *env = th_step_env(step);
  if (env->failed_site) {
    th_error(th_op_report_loc(step->op), "%s", env->failure);
    th_step_abandon(step);
  }
}

void th_step_spend(th_step *step, int64_t times, int64_t each) {
  th_evaluator *evaluator = step->evaluator;
  int64_t work;
  if (evaluator->env && th_rt_is_stopping(evaluator->env))
    th_step_abandon(step); // whoever made the call says why
  if (evaluator->env)
    return;
  if (!th_checked_multiply(times, each, &work) || work > evaluator->budget)
    th_step_abandon(step);
  evaluator->budget -= work;
}

// ---- Shapes at run time

static void check_fits(th_step *step, const th_array *array, th_type *type) {
  if (array->element.kind == TH_ARRAY_TUPLE) {
    for (int i = 0; i < array->count; i++)
      check_fits(step, th_array_members(array)[i], th_type_tuple_elements(type).at[i]);
    return;
  }
  th_ints declared = th_type_shape(type);
  bool fits = declared.count == array->shape.count || th_type_rank(type) < 0;
  for (int d = 0; fits && d < declared.count; d++)
    fits = declared.at[d] == array->shape.at[d] || declared.at[d] == TH_DYNAMIC;
  if (!fits || th_type_element(type) != array->element.type)
    th_step_fail(step, "gave a %s where the program declares %s", th_type_str(th_array_type(array)),
                 th_type_str(type));
}

static void bind(th_step *step, const th_planned_value *value, th_array *array) {
  check_fits(step, array, value->type);
  step->frame[value->slot] = th_array_retain(array);
}

// Has the op's own hooks check the specification's constraints, with the operands' real types in
// place of the dynamic ones for a moment.
static void verify_operands(th_step *step) {
  th_values operands = th_op_operands(step->op);
  for (int i = 0; i < operands.count; i++)
    operands.at[i]->type = th_array_type(step->operands[i]);
  const th_op_def *definition = th_op_definition(step->op);
  bool is_valid = (!th_op_can_infer(step->op) || th_op_infer(step->op, &(th_types){0})) &&
                  (!definition->verify || definition->verify(step->op));
  for (int i = 0; i < operands.count; i++)
    operands.at[i]->type = step->plan->operands[i]->type;
  if (!is_valid)
    th_step_abandon(step);
}

// ---- Blocks

static void run_op(th_step *step) {
  th_planned_op *plan = step->plan;
  int mark = th_step_mark(step);
  step->operands = TH_STEP_SCRATCH(step, th_array *, step->operand_count + step->result_count);
  step->results = step->operands + step->operand_count;
  for (int i = 0; i < step->operand_count; i++)
    step->operands[i] = step->frame[plan->operands[i]->slot];
  if (plan->needs_verifying)
    verify_operands(step);
  plan->rule->run(step);
  for (int i = 0; i < step->result_count; i++)
    bind(step, &plan->results[i], step->results[i]);
  th_step_sweep(step, mark, NULL, 0);
}

// The results become temporaries of the caller.
static void run_block(th_step *caller, th_array **frame, const th_planned_block *block,
                      th_array *const *arguments, th_array **results) {
  th_evaluator *evaluator = caller->evaluator;
  if (++evaluator->depth > TH_INTERP_MAX_DEPTH)
    th_step_fail(caller, "nests calls and regions deeper than the limit of %d",
                 TH_INTERP_MAX_DEPTH);
  th_step_spend(caller, block->op_count, 1);
  th_step step = {.evaluator = evaluator, .op = caller->op, .frame = frame};
  for (int i = 0; i < block->argument_count; i++)
    bind(&step, &block->arguments[i], arguments[i]);

  for (step.plan = block->ops; step.plan < block->ops + block->op_count; step.plan++) {
    step.op = step.plan->op;
    step.operand_count = step.op->operand_count;
    step.result_count = step.op->result_count;
    if (step.plan->rule) {
      run_op(&step);
    } else {
      for (int i = 0; i < step.operand_count; i++)
        results[i] = frame[step.plan->operands[i]->slot];
      th_step_sweep(&step, th_step_mark(&step), results, step.operand_count);
    }
    for (th_planned_value *value = step.plan->dying; value; value = value->next_dying)
      th_array_release(evaluator, frame[value->slot]);
  }
  evaluator->depth--;
}

void th_step_run_region(th_step *step, int region, th_array *const *arguments, th_array **results) {
  run_block(step, step->frame, &step->plan->regions[region], arguments, results);
}

th_array **th_step_run_function(th_step *step, th_planned_function *function,
                                th_array *const *arguments, th_array **results) {
  th_array **frame = TH_STEP_SCRATCH(step, th_array *, function->slot_count);
  run_block(step, frame, &function->body, arguments, results);
  return frame;
}

void th_step_run_callee(th_step *step) {
  step->evaluator->open_calls++;
  th_step_run_function(step, step->plan->callee, step->operands, step->results);
  step->evaluator->open_calls--;
}

// ---- Regions on elements

// The results are temporaries.
static th_array **run_on_cells(th_step *step, int region, const th_step_cell *cells) {
  const th_planned_block *block = &step->plan->regions[region];
  th_array **arguments =
      TH_STEP_SCRATCH(step, th_array *, block->argument_count + block->result_count);
  th_array **results = arguments + block->argument_count;
  for (int i = 0; i < block->argument_count; i++) {
    arguments[i] = th_step_array(step, th_type_element(block->arguments[i].type), (th_ints){0});
    th_array_copy(arguments[i], 0, cells[i].array, cells[i].place);
  }
  th_step_run_region(step, region, arguments, results);
  for (int i = 0; i < block->result_count; i++)
    if (results[i]->count != 1)
      th_step_fail(step, "has a region that returned %s, not one element",
                   th_type_str(th_array_type(results[i])));
  return results;
}

void th_step_apply(th_step *step, int region, const th_step_cell *arguments,
                   const th_step_cell *results) {
  int mark = th_step_mark(step);
  th_array **returned = run_on_cells(step, region, arguments);
  for (int i = 0; i < step->plan->regions[region].result_count; i++)
    th_array_copy(results[i].array, results[i].place, returned[i], 0);
  th_step_sweep(step, mark, NULL, 0);
}

bool th_step_test(th_step *step, int region, const th_step_cell *arguments) {
  int mark = th_step_mark(step);
  bool holds = th_array_get(run_on_cells(step, region, arguments)[0], 0).bits;
  th_step_sweep(step, mark, NULL, 0);
  return holds;
}
