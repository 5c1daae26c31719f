// --affine-simplify-min-max removes the results of an affine.min or affine.max that can never win.
//
//   scf.for %i = %c0 to %c32 step %c8
//     affine.min (8, 32 - %i)  =>  8
#include "bounds/passes.h"
#include "dialects/affine/affine.h"
#include "dialects/affine/maps.h"
#include "dialects/arith/arith.h"
#include "tinyhlo/context.h"

// Whether the result at `index`, wherever it beats all its rivals but one, fails to beat that one.
static bool never_wins(th_pass *pass, th_op *op, int index, const bool *is_dropped) {
  th_attr *map = th_op_attr(op, "map");
  th_values operands = th_op_operands(op);
  bool is_min = th_op_kind(op) == TH_AFFINE_MIN;
  int64_t allowance = th_pass_int(pass, "lookback");
  th_bounds *bounds = th_bounds_create_nearby(th_op_context(op), &allowance);
  th_affine *candidate = th_bounds_apply(bounds, map, index, operands), *rival = NULL;
  for (int i = 0; i < th_affine_map_results(map).count; i++) {
    if (i == index || is_dropped[i])
      continue;
    if (rival)
      th_bounds_state(bounds, candidate, is_min ? TH_LESS : TH_GREATER, rival);
    rival = th_bounds_apply(bounds, map, i, operands);
  }
  bool never =
      rival && th_bounds_compare(bounds, candidate, is_min ? TH_GREATER_EQUAL : TH_LESS_EQUAL,
                                 rival) == TH_ALWAYS;
  th_bounds_destroy(bounds);
  return never;
}

// The smallest op, if any is needed, for the minimum or maximum of the map's results.
static th_value *build_simplest(th_builder *builder, int kind, th_attr *map, th_values operands) {
  th_applied_map simpler;
  if (th_affine_simplify_map(kind, map, operands, &simpler)) {
    map = simpler.map;
    operands = th_applied_operands(&simpler);
  }
  th_affines results = th_affine_map_results(map);
  if (results.count > 1)
    return th_affine_build(builder, kind, map, operands);
  if (th_affine_kind(results.at[0]) == TH_AFFINE_CONSTANT)
    return th_arith_index(builder, th_affine_value(results.at[0]));
  if (th_affine_kind(results.at[0]) < TH_AFFINE_ADD && operands.count == 1)
    return operands.at[0];
  return th_affine_build(builder, TH_AFFINE_APPLY, map, operands);
}

static bool simplify(th_pass *pass, th_builder *builder, th_op *op) {
  th_attr *map = th_op_attr(op, "map");
  th_affines results = th_affine_map_results(map);
  if (results.count > TH_MAX_MAP_RESULTS)
    return th_decline(op, "not simplifying: the map has %d results, more than %d", results.count,
                      TH_MAX_MAP_RESULTS);
  bool is_dropped[TH_MAX_MAP_RESULTS] = {false};
  th_affine *kept[TH_MAX_MAP_RESULTS];
  int count = 0;
  // Constants go last, so that of two results that are always equal the constant stays.
  for (int constants = 0; constants < 2; constants++)
    for (int i = 0; i < results.count; i++)
      if ((th_affine_kind(results.at[i]) == TH_AFFINE_CONSTANT) == constants)
        is_dropped[i] = never_wins(pass, op, i, is_dropped);
  for (int i = 0; i < results.count; i++)
    if (!is_dropped[i])
      kept[count++] = results.at[i];
  if (count == results.count)
    return th_decline(op, "not simplifying: each result may win, as far as is known");

  th_pass_count(pass, "results removed", results.count - count);
  map = th_attr_get_affine_map(th_op_context(op), th_affine_map_dims(map),
                               th_affine_map_symbols(map), (th_affines){kept, count});
  th_builder_stand_in(builder, op);
  th_op_replace(op, TH_VALUES(build_simplest(builder, th_op_kind(op), map, th_op_operands(op))));
  return true;
}

static bool run(th_pass *pass, th_op *root) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  for (th_op *op = th_op_next_nested(root, root), *next; op; op = next) {
    next = th_op_next_nested(op, root);
    if (th_op_kind(op) == TH_AFFINE_MIN || th_op_kind(op) == TH_AFFINE_MAX)
      simplify(pass, builder, op);
  }
  th_builder_destroy(builder);
  return true;
}

static const th_pass_option options[] = {TH_LOOKBACK_OPTION, {0}};

const th_pass_def th_affine_simplify_min_max_pass = {
    "affine-simplify-min-max", "Remove the results of affine.min and affine.max that never win",
    .run = run, .options = options};
