// The inside of the evaluator: its state, and the plans that it runs.
#ifndef TINYHLO_INTERP_EVALUATOR_H
#define TINYHLO_INTERP_EVALUATOR_H

#include "interp/step.h"
#include "support/map.h"

// A place in a function's frame, which holds one value from its definition to its last use.
typedef struct th_planned_value {
  int slot;
  th_type *type;
  struct th_planned_block *block;
  int last_use;                        // which of the block's ops, counting those inside them
  struct th_planned_value *next_dying; // at the same op
} th_planned_value;

typedef struct th_planned_op {
  th_op *op;
  const th_step_rule *rule; // NULL for a terminator
  bool needs_verifying;     // its operands' shapes are known only at run time
  th_planned_value **operands, *results, *dying;
  struct th_planned_block *regions;
  struct th_planned_function *callee;
} th_planned_op;

typedef struct th_planned_block {
  th_planned_value *arguments;
  th_planned_op *ops;
  int argument_count, op_count, result_count;
} th_planned_block;

typedef struct th_planned_function {
  th_op *op;
  th_planned_block body;
  int slot_count;
} th_planned_function;

struct th_evaluator {
  th_heap heap; // a failure jumps to its guard
  th_arena arena;
  th_rt_env *env; // NULL in a fold
  int64_t budget; // of a fold
  bool has_reported;
  int depth, open_calls; // the first counts regions too

  th_array *free_arrays;
  TH_VECTOR(th_array *) temporaries; // each entry holds a reference
};

// Plans the step's op, a function, and all that it calls. Fails at an op that cannot run.
th_planned_function *th_step_plan_function(th_step *step);
// Plans the step's op as the one op of a function without a terminator. The arguments are the
// op's operands, followed by the values from outside that its regions use, which go to `captured`.
th_planned_function *th_step_plan_op(th_step *step, th_values *captured);
// Returns the frame.
th_array **th_step_run_function(th_step *step, th_planned_function *function,
                                th_array *const *arguments, th_array **results);

// Abandons a run whose error has been reported.
_Noreturn void th_step_abandon(th_step *step);

static inline th_array *th_array_retain(th_array *array) {
  array->references++;
  return array;
}
void th_array_release(th_evaluator *evaluator, th_array *array);
th_type *th_array_type(const th_array *tensor);

#endif
