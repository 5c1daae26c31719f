// The inside of the value-bounds analysis: its variables and the facts about each. In an
// expression, symbol i is variable i.
#ifndef TINYHLO_ANALYSIS_FACTS_H
#define TINYHLO_ANALYSIS_FACTS_H

#include "support/map.h"
#include "tinyhlo/bounds.h"

typedef struct {
  th_affine *expr;  // NULL between two cases
  bool is_equality; // whether it is 0, rather than at least 0
} th_fact;

// A value or a size. Those without a value are the holder of the assumptions, and flags that are 1
// where a block has run.
typedef struct {
  th_value *value;
  int dimension;
  int sibling;  // another variable of the same value, or 0
  bool is_term; // whether a bound may be stated in terms of it
  TH_VECTOR(th_fact) facts;
} th_variable;

// Both ends are closed.
typedef struct {
  bool has_least, has_greatest;
  int64_t least, greatest;
} th_interval;

typedef th_interval th_interval_solver(th_bounds *bounds, th_affine *expr);

enum { TH_ASSUMPTIONS = 0 };

struct th_bounds {
  th_context *context;
  th_arena arena;
  th_stop_condition *stop;
  void *stop_data;
  int64_t budget;

  TH_VECTOR(th_variable *) variables;
  th_map numbers;    // the latest variable of each value, and the flag of each block
  int explored;      // the variables below this have their facts
  int current;       // the variable that facts are being stated about
  int *nested_quota; // in an analysis that a hook started, how many more may be started
  // The solver lends itself to the hooks, so that a dialect does not link it into every program.
  th_interval_solver *solve_interval;
};

// Gathers the facts about all variables so far, and about those that the facts bring in.
void th_bounds_explore(th_bounds *bounds, th_interval_solver *solver);

// ---- Shorthands for the library's own hooks

static inline th_affine *th_affine_add(th_affine *lhs, th_affine *rhs) {
  return th_affine_get_binary(TH_AFFINE_ADD, lhs, rhs);
}

// lhs + rhs * factor
th_affine *th_bounds_add_scaled(th_bounds *bounds, th_affine *lhs, th_affine *rhs, int64_t factor);
th_affine *th_bounds_operand(th_bounds *bounds, th_op *op, int index);
void th_bounds_state_number(th_bounds *bounds, th_affine *lhs, th_relation relation, int64_t rhs);
// All results of the map. The run lasts as long as the analysis.
th_affines th_bounds_apply_all(th_bounds *bounds, th_attr *map, th_values operands);
// States that `result` is the least of `choices` if `relation` is TH_LESS_EQUAL, and the greatest
// if it is TH_GREATER_EQUAL, with a case for each.
void th_bounds_state_extreme(th_bounds *bounds, th_affine *result, th_relation relation,
                             th_affines choices);

#endif
