// What scf.for, scf.parallel and affine.for tell the value-bounds analysis.
#ifndef TINYHLO_DIALECTS_SCF_COUNTED_H
#define TINYHLO_DIALECTS_SCF_COUNTED_H

#include "tinyhlo/bounds.h"

// A loop whose counter goes in positive steps from the greatest of `lower` up to the least of
// `upper`, which it does not reach.
typedef struct {
  th_value *counter; // the carried values are the arguments after it
  th_affines lower, upper;
  th_affine *step;
  th_values initial;
} th_counted_loop;

// `value` is the counter, a carried value or a result.
void th_bound_counted_loop(th_bounds *bounds, const th_counted_loop *loop, th_value *value,
                           int dimension);

#endif
