// An iteration is studied by an analysis of its own, which takes the carried value as given. That
// analysis may meet more carried values and start others, so all that stem from one share a quota.
#include "analysis/induction.h"

#include "tinyhlo/op.h"

enum { MAX_NESTED_ANALYSES = 64, MAX_OUTSIDE_VALUES = 32 };

typedef struct scope {
  th_value *carried;
  int outside_values;
  const struct scope *outer; // of the analysis that started this one, if it is nested too
} scope;

// Looking only a little beyond the loop keeps a long row of loops linear.
static bool stops(void *data, th_value *value, int dimension) {
  (void)dimension;
  scope *self = data;
  for (const scope *each = self; each; each = each->outer)
    if (each->carried == value)
      return true;
  th_op *loop = th_block_parent(th_value_block(self->carried));
  return !th_op_contains(loop, th_block_parent(th_value_block(value))) &&
         ++self->outside_values > MAX_OUTSIDE_VALUES;
}

th_iteration th_bounds_iterate(th_bounds *bounds, th_value *carried, th_value *next,
                               int dimension) {
  int fresh_quota = MAX_NESTED_ANALYSES;
  int *quota = bounds->nested_quota ? bounds->nested_quota : &fresh_quota;
  if (--*quota < 0)
    return (th_iteration){0};

  scope inner = {carried, 0, bounds->nested_quota ? bounds->stop_data : NULL};
  th_bounds *nested = th_bounds_create(bounds->context, stops, &inner);
  nested->nested_quota = quota;
  nested->budget = bounds->budget / (bounds->nested_quota ? 1 : MAX_NESTED_ANALYSES);
  th_affine *before = th_bounds_get(nested, carried, dimension);
  th_affine *after = th_bounds_get(nested, next, dimension);
  th_iteration iteration;
  iteration.next = bounds->solve_interval(nested, after);
  iteration.change =
      bounds->solve_interval(nested, th_bounds_add_scaled(nested, after, before, -1));
  th_bounds_destroy(nested);
  return iteration;
}
