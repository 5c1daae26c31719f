// The counter lies on the grid of steps. A carried value is its initial one in the first iteration,
// and after n more has changed n times by what one iteration can change it. A result is what the
// last iteration yields, or the initial value if there is none.
//
// Each of these has a case for each lower bound, in which that one is the greatest.
#include "dialects/scf/counted.h"

#include "analysis/induction.h"
#include "dialects/scf/regions.h"
#include "tinyhlo/type.h"

static th_affine *counter_of(th_bounds *bounds, const th_counted_loop *loop) {
  return th_bounds_get(bounds, loop->counter, TH_NO_DIMENSION);
}

// Returns the lower bound that the loop starts at in this case.
static th_affine *state_start(th_bounds *bounds, const th_counted_loop *loop, int index) {
  for (int i = 0; i < loop->lower.count; i++)
    if (i != index)
      th_bounds_state(bounds, loop->lower.at[index], TH_GREATER_EQUAL, loop->lower.at[i]);
  return loop->lower.at[index];
}

static void bound_counter(th_bounds *bounds, const th_counted_loop *loop) {
  th_affine *counter = counter_of(bounds, loop);
  for (int i = 0; i < loop->lower.count; i++) {
    if (i)
      th_bounds_or(bounds);
    th_affine *distance = th_bounds_add_scaled(bounds, counter, state_start(bounds, loop, i), -1);
    th_bounds_state_number(bounds, distance, TH_GREATER_EQUAL, 0);
    th_bounds_state_number(bounds, th_affine_get_binary(TH_AFFINE_MOD, distance, loop->step),
                           TH_EQUAL, 0);
    for (int j = 0; j < loop->upper.count; j++)
      th_bounds_state(bounds, counter, TH_LESS, loop->upper.at[j]);
  }
}

// States that `expr` is within `interval` times `scale`.
static void state_within(th_bounds *bounds, th_affine *expr, th_interval interval,
                         th_affine *scale) {
  th_affine *zero = th_bounds_number(bounds, 0);
  if (interval.has_least)
    th_bounds_state(bounds, expr, TH_GREATER_EQUAL,
                    th_bounds_add_scaled(bounds, zero, scale, interval.least));
  if (interval.has_greatest)
    th_bounds_state(bounds, expr, TH_LESS_EQUAL,
                    th_bounds_add_scaled(bounds, zero, scale, interval.greatest));
}

static bool is_zero(th_interval interval) {
  return interval.has_least && interval.has_greatest && !interval.least && !interval.greatest;
}

static void bound_carried(th_bounds *bounds, const th_counted_loop *loop, th_value *value,
                          int dimension) {
  int index = th_value_index(value) - 1;
  th_value *next = th_op_operand(th_block_last(th_value_block(value)), index);
  th_iteration iteration = th_bounds_iterate(bounds, value, next, dimension);
  th_affine *carried = th_bounds_get(bounds, value, dimension), *one = th_bounds_number(bounds, 1);
  th_affine *initial = th_bounds_get(bounds, loop->initial.at[index], dimension);
  th_affine *change = th_bounds_add_scaled(bounds, carried, initial, -1);
  if (is_zero(iteration.change)) {
    th_bounds_state_number(bounds, change, TH_EQUAL, 0);
    return;
  }

  // However many iterations there were, changes of one sign add up to at least one of them.
  th_interval drift = iteration.change;
  drift.has_least &= drift.least >= 0;
  drift.has_greatest &= drift.greatest <= 0;
  th_affine *counter = counter_of(bounds, loop);
  for (int i = 0; i < loop->lower.count; i++) {
    if (i)
      th_bounds_or(bounds);
    th_bounds_state(bounds, counter, TH_EQUAL, state_start(bounds, loop, i));
    th_bounds_state_number(bounds, change, TH_EQUAL, 0);
    th_bounds_or(bounds);
    th_affine *distance = th_bounds_add_scaled(bounds, counter, state_start(bounds, loop, i), -1);
    th_bounds_state_number(bounds, distance, TH_GREATER, 0);
    state_within(bounds, carried, iteration.next, one);
    state_within(bounds, change, drift, one);
    state_within(bounds, change, iteration.change,
                 th_affine_get_binary(TH_AFFINE_FLOOR_DIV, distance, loop->step));
  }
}

static void bound_result(th_bounds *bounds, const th_counted_loop *loop, th_value *value,
                         int dimension) {
  int index = th_value_index(value);
  th_affine *result = th_bounds_get(bounds, value, dimension);
  th_affine *initial = th_bounds_get(bounds, loop->initial.at[index], dimension);
  th_affine *last =
      th_bounds_get(bounds, th_op_yielded(th_value_op(value), 0).at[index], dimension);
  th_affine *counter = counter_of(bounds, loop);
  for (int j = 0; j < loop->upper.count; j++) {
    if (j)
      th_bounds_or(bounds);
    th_bounds_state(bounds, result, TH_EQUAL, last);
    th_bounds_state(bounds, counter, TH_LESS, loop->upper.at[j]);
    th_bounds_state(bounds, th_affine_add(counter, loop->step), TH_GREATER_EQUAL,
                    loop->upper.at[j]);
    for (int i = 0; i < loop->lower.count; i++) {
      th_bounds_or(bounds);
      th_bounds_state(bounds, result, TH_EQUAL, initial);
      th_bounds_state(bounds, loop->lower.at[i], TH_GREATER_EQUAL, loop->upper.at[j]);
    }
  }
}

void th_bound_counted_loop(th_bounds *bounds, const th_counted_loop *loop, th_value *value,
                           int dimension) {
  // An i1 counter is signed, but the analysis reads it as 0 or 1.
  if (th_type_is_int(th_value_type(loop->counter), 1))
    return;
  if (value == loop->counter)
    bound_counter(bounds, loop);
  else if (th_value_op(value))
    bound_result(bounds, loop, value, dimension);
  else
    bound_carried(bounds, loop, value, dimension);
}
