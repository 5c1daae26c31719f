// The questions whose answers are not IR. th_bounds_reify, which needs dialects to build with, is
// in passes/bounds.
#include "tinyhlo/bounds.h"

#include "analysis/solver.h"
#include "support/ints.h"

bool th_bounds_find_constant(th_bounds *bounds, th_bound_kind kind, th_affine *expr,
                             int64_t *constant) {
  th_interval interval = th_solve_interval(bounds, expr);
  if (kind == TH_BOUND_UPPER)
    return interval.has_greatest && th_checked_add(interval.greatest, 1, constant);
  *constant = interval.least;
  return interval.has_least &&
         (kind == TH_BOUND_LOWER || (interval.has_greatest && interval.greatest == interval.least));
}

th_verdict th_bounds_compare(th_bounds *bounds, th_affine *lhs, th_relation relation,
                             th_affine *rhs) {
  return th_solve_relation(bounds, th_bounds_add_scaled(bounds, lhs, rhs, -1), relation);
}
