// These passes are registered from a file of their own, so that a program without them links no
// isl.
#include "tinyhlo/registry.h"

#include "bounds/passes.h"
#include "loops/passes.h"
#include "tinyhlo/context.h"

static const th_pass_def *const passes[] = {
    &th_affine_loop_tile_pass,
    &th_affine_simplify_min_max_pass,
    &th_reify_value_bounds_pass,
    &th_static_allocations_pass,
    &th_test_affine_reify_value_bounds_pass,
};

static bool register_passes(void *context) {
  for (int i = 0; i < TH_COUNT(passes); i++)
    if (!th_pass_register(context, passes[i]))
      return false;
  return true;
}

bool th_register_all(th_context *context) {
  return th_register_compiler(context) && th_context_guard(context, register_passes, context);
}
