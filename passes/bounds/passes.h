// The passes that use the value-bounds analysis.
#ifndef TINYHLO_PASSES_BOUNDS_PASSES_H
#define TINYHLO_PASSES_BOUNDS_PASSES_H

#include "tinyhlo/bounds.h"
#include "tinyhlo/pass.h"

extern const th_pass_def th_reify_value_bounds_pass, th_test_affine_reify_value_bounds_pass;
extern const th_pass_def th_affine_simplify_min_max_pass, th_static_allocations_pass;

// An analysis for a pass that asks about every op. So that the pass stays linear, it looks at no
// more values than `*allowance`, which it counts down, and has a small budget.
th_bounds *th_bounds_create_nearby(th_context *context, int64_t *allowance);
#define TH_LOOKBACK_OPTION                                                                         \
  { "lookback", TH_OPTION_INT, "32", "The most values that one question looks through" }

#endif
