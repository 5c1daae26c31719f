// What one iteration of a loop does to a value that it carries, for the loops' bound hooks.
#ifndef TINYHLO_ANALYSIS_INDUCTION_H
#define TINYHLO_ANALYSIS_INDUCTION_H

#include "analysis/facts.h"

typedef struct {
  th_interval next;   // what the iteration passes on
  th_interval change; // by how much that exceeds what it was given
} th_iteration;

// `carried` is an argument of the loop's body, and `next` what the body yields for it. The answer
// holds whatever `carried` is.
th_iteration th_bounds_iterate(th_bounds *bounds, th_value *carried, th_value *next, int dimension);

#endif
