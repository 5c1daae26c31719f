// Control flow, calls and tokens.
#include "dialects/func/func.h"
#include "interp/step.h"

// The one element of a predicate or a branch index.
static int64_t selector(th_step *step, th_array *array) {
  if (array->count != 1)
    th_step_fail(step, "needs one element to decide by, but got the shape %s",
                 th_ints_str(th_op_context(step->op), array->shape));
  return th_array_get_index(array, 0);
}

static void run_if(th_step *step) {
  th_step_run_region(step, selector(step, step->operands[0]) ? 0 : 1, NULL, step->results);
}

static void run_case(th_step *step) {
  int64_t index = selector(step, step->operands[0]), count = th_op_regions(step->op).count;
  th_step_run_region(step, (int)(index < 0 || index >= count ? count - 1 : index), NULL,
                     step->results);
}

static void pass_through(th_step *step) {
  for (int i = 0; i < step->result_count; i++)
    step->results[i] = step->operands[i];
}

static void run_while(th_step *step) {
  enum { COND, BODY };
  th_array **state = step->results, *goes_on;
  pass_through(step);
  for (int mark = th_step_mark(step);; th_step_sweep(step, mark, state, step->result_count)) {
    th_step_run_region(step, COND, state, &goes_on);
    if (!selector(step, goes_on))
      return;
    th_step_run_region(step, BODY, state, state);
  }
}

static void token(th_step *step) { step->results[0] = th_step_tuple(step, NULL, 0); }

const th_step_rule th_step_control_rules[] = {
    {TH_FUNC_CALL, .run = th_step_run_callee},
    {TH_HLO_AFTER_ALL, .run = token},
    {TH_HLO_CASE, .run = run_case},
    {TH_HLO_COMPOSITE, .run = th_step_run_callee},
    {TH_HLO_CREATE_TOKEN, .run = token},
    {TH_HLO_IF, .run = run_if},
    {TH_HLO_OPTIMIZATION_BARRIER, .run = pass_through},
    {TH_HLO_WHILE, .run = run_while},
    {0},
};
