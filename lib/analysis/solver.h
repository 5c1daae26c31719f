// Solves the facts of an analysis. Each call gathers them first, and has the whole budget.
#ifndef TINYHLO_ANALYSIS_SOLVER_H
#define TINYHLO_ANALYSIS_SOLVER_H

#include "analysis/facts.h"

// The values that `expr` can take. An end is missing if it is unknown or does not fit, and both are
// if the facts contradict each other.
th_interval th_solve_interval(th_bounds *bounds, th_affine *expr);

th_verdict th_solve_relation(th_bounds *bounds, th_affine *difference,
                             th_relation relation_to_zero);

// Closed bounds of `expr` in the variables that are terms; at most one if `kind` is exact. The run
// lasts as long as the analysis.
th_affines th_solve_terms(th_bounds *bounds, th_bound_kind kind, th_affine *expr);

#endif
