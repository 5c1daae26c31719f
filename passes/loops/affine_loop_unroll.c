// --affine-loop-unroll repeats the bodies of affine.for ops.
//
//   affine.for %i = 0 to 10 { f(%i) }
//   =>
//   affine.for %i = 0 to 8 step 4 { f(%i); f(%i + 1); f(%i + 2); f(%i + 3) }
//   affine.for %i = 8 to 10 { f(%i) }
#include "dialects/affine/affine.h"
#include "dialects/affine/maps.h"
#include "dialects/arith/arith.h"
#include "dialects/scf/regions.h"
#include "ir/context.h"
#include "loops/passes.h"
#include "support/ints.h"
#include "tinyhlo/scf.h"
#include "tinyhlo/type.h"

#include <inttypes.h>

enum { UNKNOWN_TRIPS = -1 };

typedef struct {
  th_pass *pass;
  th_context *context;
  th_builder *builder;
  int64_t allowance; // how many more ops it may make
} unroller;

static int64_t step_of(th_op *loop) { return th_op_int(loop, "step", 1); }
static th_values initial_of(th_op *loop) { return th_op_operand_group(loop, TH_AFFINE_INITIAL); }
static th_affine_use bound_of(th_op *loop, int side) { return th_affine_loop_bound(loop, side, 0); }

static bool has_plain_bounds(th_op *loop) {
  return th_affine_map_results(bound_of(loop, TH_AFFINE_LOWER).map).count == 1 &&
         th_affine_map_results(bound_of(loop, TH_AFFINE_UPPER).map).count == 1;
}

// ---- Expressions

static th_affine *with_number(unroller *self, th_affine_class kind, th_affine *lhs, int64_t rhs) {
  return th_affine_get_binary(kind, lhs, th_affine_get_constant(self->context, rhs));
}

static th_affine *result_of(th_affine_use use, int index) {
  return th_affine_map_results(use.map).at[index];
}

static th_affine_use with_results(th_affine_use use, int kind, th_affines results) {
  use.map = th_affine_map_with_results(use.map, results);
  th_affine_simplify_use(kind, &use);
  return use;
}

// Both bounds as one map.
static th_affine_use range_of(th_op *loop) {
  return th_affine_join(bound_of(loop, TH_AFFINE_LOWER), bound_of(loop, TH_AFFINE_UPPER));
}

static th_affine *distance_between(unroller *self, th_affine_use range, int start, int end) {
  return th_affine_get_binary(TH_AFFINE_ADD, result_of(range, end),
                              with_number(self, TH_AFFINE_MUL, result_of(range, start), -1));
}

// It is negative for a loop that starts beyond its end.
static th_affine *trips_of(unroller *self, th_affine_use range, int64_t step) {
  return with_number(self, TH_AFFINE_CEIL_DIV, distance_between(self, range, 0, 1), step);
}

// Whether the trips are a multiple of `factor`, whichever results of the bounds count.
static bool leaves_no_rest(unroller *self, th_op *loop, int64_t factor) {
  th_affine_use range = range_of(loop);
  int starts = th_affine_map_results(bound_of(loop, TH_AFFINE_LOWER).map).count;
  int64_t span;
  if (!th_checked_multiply(factor, step_of(loop), &span))
    return false;
  for (int start = 0; start < starts; start++) {
    for (int end = starts; end < th_affine_map_results(range.map).count; end++) {
      th_affine *rest =
          with_number(self, TH_AFFINE_MOD, distance_between(self, range, start, end), span);
      if (result_of(with_results(range, TH_AFFINE_APPLY, TH_AFFINES(rest)), 0) !=
          th_affine_get_constant(self->context, 0))
        return false;
    }
  }
  return true;
}

static int64_t count_trips(unroller *self, th_op *loop) {
  if (!has_plain_bounds(loop))
    return UNKNOWN_TRIPS;
  th_affine_use range = range_of(loop);
  th_affine *trips = result_of(
      with_results(range, TH_AFFINE_APPLY, TH_AFFINES(trips_of(self, range, step_of(loop)))), 0);
  return th_affine_kind(trips) == TH_AFFINE_CONSTANT ? th_max(th_affine_value(trips), 0)
                                                     : UNKNOWN_TRIPS;
}

// ---- Rewrites

// Copies the body for the counter `start` + `offset`, and returns what the copy yields.
static th_values copy_body(unroller *self, th_block *body, th_affine_use start, int64_t offset,
                           th_values carried) {
  th_value *counter = th_block_argument(body, 0);
  if (th_value_is_used(counter)) {
    th_affine_use use =
        with_results(start, TH_AFFINE_APPLY,
                     TH_AFFINES(with_number(self, TH_AFFINE_ADD, result_of(start, 0), offset)));
    th_affine *expr = result_of(use, 0);
    if (th_affine_kind(expr) == TH_AFFINE_CONSTANT)
      counter = th_arith_index(self->builder, th_affine_value(expr));
    else if (th_affine_kind(expr) < TH_AFFINE_ADD && use.operands.count == 1)
      counter = use.operands.at[0];
    else
      counter = th_affine_build(self->builder, TH_AFFINE_APPLY, use.map, use.operands);
  }
  return th_block_inline_copy(self->builder, body,
                              th_values_concat(self->context, TH_VALUES(counter), carried));
}

static void unroll_fully(unroller *self, th_op *loop, int64_t trips) {
  th_builder_stand_in(self->builder, loop);
  th_values carried = initial_of(loop);
  for (int64_t i = 0; i < trips; i++)
    carried = copy_body(self, th_op_body(loop, 0), bound_of(loop, TH_AFFINE_LOWER),
                        i * step_of(loop), carried);
  th_op_replace(loop, carried);
}

// For a loop whose trips are a multiple of `factor`.
static void repeat_body(unroller *self, th_op *loop, int64_t factor) {
  th_builder_stand_in(self->builder, loop);
  th_block *old = th_op_body(loop, 0);
  th_types types = th_values_types(self->context, th_block_arguments(old));
  th_block_move(th_region_first(th_build_body(self->builder, types, TH_AFFINE_YIELD)),
                th_op_regions(loop).at[0], old);
  th_values arguments = th_block_arguments(th_scf_enter(self->builder, loop, 0));
  th_attr *identity =
      th_attr_get_affine_map(self->context, 1, 0, TH_AFFINES(th_affine_get_dim(self->context, 0)));
  th_values carried = th_values_after(arguments, 1);
  for (int64_t i = 0; i < factor; i++)
    carried = copy_body(self, old, (th_affine_use){identity, {arguments.at, 1}}, i * step_of(loop),
                        carried);
  th_scf_leave(self->builder, carried);
  th_block_erase(old);
  th_op_set_attr(loop, "step", th_attr_get_integer(types.at[0], step_of(loop) * factor));
}

// Shortens the loop to a multiple of `factor` trips, and returns a copy after it that runs the
// rest.
static th_op *split_off_rest(unroller *self, th_op *loop, int64_t factor) {
  th_affine_use range = range_of(loop);
  th_affine *rounds =
      with_number(self, TH_AFFINE_FLOOR_DIV, trips_of(self, range, step_of(loop)), factor);
  th_affine *lower = result_of(range, 0);
  th_affine *split = th_affine_get_binary(
      TH_AFFINE_ADD, lower, with_number(self, TH_AFFINE_MUL, rounds, factor * step_of(loop)));

  th_builder_set_place(self->builder, th_after(loop));
  th_op *rest = th_op_clone(self->builder, loop, NULL);
  for (int i = 0; i < th_op_results(loop).count; i++)
    th_value_replace_uses(th_op_result(loop, i), th_op_result(rest, i));
  th_set_operand_group(rest, TH_AFFINE_INITIAL, th_op_results(loop));
  th_affine_set_for_bound(loop, TH_AFFINE_UPPER,
                          with_results(range, TH_AFFINE_MIN, TH_AFFINES(split)));
  // If the loop starts beyond its end, the split lies before the start.
  th_affine_set_for_bound(rest, TH_AFFINE_LOWER,
                          with_results(range, TH_AFFINE_MAX, TH_AFFINES(lower, split)));
  return rest;
}

// ---- Deciding

// A carried index that starts or goes on as a value that is no dimension, or NULL.
static th_value *find_arbitrary_index(th_op *loop) {
  for (int i = 0; i < initial_of(loop).count; i++) {
    th_value *sources[] = {initial_of(loop).at[i], th_op_yielded(loop, 0).at[i]};
    for (int j = 0; j < 2; j++)
      if (th_type_kind(th_value_type(sources[j])) == TH_TYPE_INDEX &&
          !th_affine_is_dimension(sources[j]))
        return sources[j];
  }
  return NULL;
}

// Carried values can change places, so any may come to be the arbitrary one.
static bool can_copy(unroller *self, th_op *loop, int64_t copies) {
  th_value *arbitrary = find_arbitrary_index(loop);
  for (int i = 0; arbitrary && i < initial_of(loop).count; i++)
    if (!th_affine_may_replace(th_block_argument(th_op_body(loop, 0), 1 + i), arbitrary))
      return th_decline(loop, "not unrolling: carried value #%d might no longer be a dimension", i);
  int64_t size = 0, span;
  TH_EACH_NESTED_OP (op, loop)
    size++;
  if (!th_checked_multiply(copies, step_of(loop), &span))
    return th_decline(loop, "not unrolling: the step would overflow");
  if (!th_checked_multiply(size, copies, &size) || size > self->allowance)
    return th_decline(loop, "not unrolling: the pass would add more than %" PRId64 " ops",
                      th_pass_int(self->pass, "max-growth"));
  self->allowance -= size;
  return true;
}

static bool unroll(unroller *self, th_op *loop) {
  int64_t trips = count_trips(self, loop), factor = th_pass_int(self->pass, "unroll-factor");
  bool is_known = trips != UNKNOWN_TRIPS;
  if (th_pass_bool(self->pass, "unroll-full") ||
      (is_known && trips < factor && th_pass_bool(self->pass, "unroll-up-to-factor")))
    factor = trips;
  if (factor == UNKNOWN_TRIPS)
    return th_decline(loop, "not unrolling: the number of trips is not constant");
  if (is_known && trips < factor)
    return th_decline(loop, "not unrolling: it has fewer trips than the factor");
  int64_t left = !is_known ? UNKNOWN_TRIPS : trips ? trips % factor : 0;
  if (!is_known && (factor == 1 || leaves_no_rest(self, loop, factor)))
    left = 0;
  if (left && !has_plain_bounds(loop))
    return th_decline(
        loop, "not unrolling: trips may be left over, and a bound is a minimum or a maximum");
  if ((factor == 1 && trips != 1) || !can_copy(self, loop, factor))
    return false;

  th_op *rest = left ? split_off_rest(self, loop, factor) : NULL;
  if (is_known && trips - left == factor)
    unroll_fully(self, loop, factor);
  else
    repeat_body(self, loop, factor);
  if ((left == 1 || (left > 1 && th_pass_bool(self->pass, "cleanup-unroll"))) &&
      can_copy(self, rest, left))
    unroll_fully(self, rest, left);
  return true;
}

static bool is_innermost(th_op *loop) {
  TH_EACH_NESTED_OP (op, loop)
    if (th_op_kind(op) == TH_AFFINE_FOR)
      return false;
  return true;
}

static bool is_chosen(unroller *self, th_op *loop) {
  int64_t threshold = th_pass_int(self->pass, "unroll-full-threshold");
  if (!th_pass_bool(self->pass, "unroll-full") || threshold < 0)
    return is_innermost(loop);
  int64_t trips = count_trips(self, loop);
  return trips != UNKNOWN_TRIPS && trips <= threshold;
}

// The last loop goes first, so an inner one is unrolled before it is copied.
static bool unroll_once(unroller *self, th_op *root) {
  th_arena arena = th_context_scratch(self->context);
  TH_VECTOR(th_op *) loops = {0};
  TH_EACH_NESTED_OP (op, root)
    if (th_op_kind(op) == TH_AFFINE_FOR && is_chosen(self, op))
      TH_PUSH(&arena, &loops, op);
  int64_t count = 0;
  while (loops.count)
    count += unroll(self, TH_POP(&loops));
  th_pass_count(self->pass, "loops unrolled", count);
  th_arena_free(&arena);
  return count;
}

static bool run(th_pass *pass, th_op *root) {
  if (th_pass_int(pass, "unroll-factor") < 1)
    return th_error(th_op_loc(root),
                    "the option 'unroll-factor' of --affine-loop-unroll must be positive");
  th_context *context = th_pass_context(pass);
  unroller self = {pass, context, th_builder_create(context), th_pass_int(pass, "max-growth")};
  for (int64_t i = 0; i < th_pass_int(pass, "unroll-num-reps") && unroll_once(&self, root); i++)
    continue;
  th_builder_destroy(self.builder);
  return true;
}

static const th_pass_option options[] = {
    {"unroll-factor", TH_OPTION_INT, "4", "How many copies of the body to make"},
    {"unroll-up-to-factor", TH_OPTION_BOOL, "false", "Also unroll loops of fewer trips"},
    {"unroll-full", TH_OPTION_BOOL, "false",
     "Replace each loop by a copy of the body for each trip"},
    {"unroll-full-threshold", TH_OPTION_INT, "-1",
     "With unroll-full, take all loops of at most this many trips instead of the innermost"},
    {"unroll-num-reps", TH_OPTION_INT, "1", "How many times to do all this"},
    {"cleanup-unroll", TH_OPTION_BOOL, "false", "Fully unroll the loop for the trips left over"},
    {"max-growth", TH_OPTION_INT, "1000000", "The most ops to add"},
    {0},
};

const th_pass_def th_affine_loop_unroll_pass = {
    "affine-loop-unroll", "Unroll the innermost affine loops", .run = run, .options = options};
