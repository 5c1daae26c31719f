// An analysis that stops looking once it has seen a few values.
#include "bounds/passes.h"

static bool is_spent(void *allowance, th_value *value, int dimension) {
  (void)value, (void)dimension;
  int64_t *left = allowance;
  if (*left <= 0)
    return true;
  --*left;
  return false;
}

th_bounds *th_bounds_create_nearby(th_context *context, int64_t *allowance) {
  th_bounds *bounds = th_bounds_create(context, is_spent, allowance);
  th_bounds_set_budget(bounds, TH_DEFAULT_BOUNDS_BUDGET / 40);
  return bounds;
}
