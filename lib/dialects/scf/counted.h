// What the loops with a counter, of scf and affine, have in common.
#ifndef TINYHLO_DIALECTS_SCF_COUNTED_H
#define TINYHLO_DIALECTS_SCF_COUNTED_H

#include "dialects/arith/mixed.h"
#include "tinyhlo/bounds.h"
#include "tinyhlo/dialect.h"

// ---- Simplifying

typedef enum { TH_NO_TRIP, TH_ONE_TRIP, TH_SOME_TRIPS, TH_UNKNOWN_TRIPS } th_trips;

th_trips th_count_trips(th_mixed lower, th_mixed upper, th_mixed step);

// Removes the values that an scf.for or affine.for need not carry, which are its last operands, and
// the loop itself if it never runs. `may_forward`, unless it is NULL, says whether the uses of a
// carried value may take its initial value instead.
bool th_simplify_carried(th_builder *builder, th_op *loop, th_trips trips,
                         bool (*may_forward)(th_value *carried, th_value *initial));

// The flow hook of those two loops.
void th_flow_counted_loop(th_flow *flow, th_op *op, th_op *from);
// The may_trap hook of a loop that is sure to end.
bool th_never_traps(th_op *op);

// ---- Value bounds

// The op whose result or argument this is.
static inline th_op *th_owner_of(th_value *value) {
  return th_value_op(value) ? th_value_op(value) : th_block_parent(th_value_block(value));
}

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
