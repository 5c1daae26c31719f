// --affine-loop-tile makes each outermost band of loops into loops over tiles, around loops within
// a tile. Value bounds decide which of the inner loop's two ends can come first.
//
//   affine.for %i = 0 to %n
//   =>
//   affine.for %t = 0 to %n step 32
//     affine.for %i = %t to min (%t + 32, %n)       just %t + 32, if 32 divides %n
#include "bounds/passes.h"
#include "dialects/affine/affine.h"
#include "dialects/affine/maps.h"
#include "dialects/scf/regions.h"
#include "ir/context.h"
#include "loops/dependence.h"
#include "loops/passes.h"
#include "support/ints.h"
#include "tinyhlo/scf.h"

#include <errno.h>
#include <stdlib.h>

enum { DEFAULT_SIZE = 32 };

typedef struct {
  th_op *at[TH_MAX_RANK];
  int count;
} band;

// The loops from `outermost` in that are perfectly nested, carry nothing, and have bounds that do
// not depend on one another.
static band find_band(th_op *outermost) {
  band loops = {0};
  for (th_op *loop = outermost; th_op_kind(loop) == TH_AFFINE_FOR && loops.count < TH_MAX_RANK;
       loop = th_block_first(th_op_body(loop, 0))) {
    if (th_op_results(loop).count || (loops.count && th_op_next(th_op_next(loop))))
      break;
    for (int i = 0; i < th_op_operands(loop).count; i++)
      if (!th_is_defined_outside(outermost, th_op_operand(loop, i)))
        return loops;
    loops.at[loops.count++] = loop;
  }
  return loops;
}

// The upper bound without the results that are never less than another that stays.
static th_affine_use drop_needless_ends(th_pass *pass, th_affine_use upper) {
  th_context *context = th_pass_context(pass);
  int64_t allowance = th_pass_int(pass, "lookback");
  th_bounds *bounds = th_bounds_create_nearby(context, &allowance);
  th_affines ends = th_affine_map_results(upper.map);
  th_affine *tile_end = th_bounds_apply(bounds, upper.map, 0, upper.operands);
  th_affine **kept = th_context_allocate(context, ends.count, sizeof *kept);
  int count = 1;
  bool needs_tile_end = true;
  kept[0] = ends.at[0];
  for (int i = 1; i < ends.count; i++) {
    th_affine *end = th_bounds_apply(bounds, upper.map, i, upper.operands);
    if (th_bounds_compare(bounds, tile_end, TH_LESS_EQUAL, end) == TH_ALWAYS)
      continue;
    kept[count++] = ends.at[i];
    needs_tile_end &= th_bounds_compare(bounds, tile_end, TH_GREATER_EQUAL, end) != TH_ALWAYS;
  }
  th_bounds_destroy(bounds);
  th_pass_count(pass, "loops whose tiles are all full", count == 1);
  th_affines results =
      needs_tile_end ? (th_affines){kept, count} : (th_affines){kept + 1, count - 1};
  upper.map = th_affine_map_with_results(upper.map, results);
  th_affine_simplify_use(TH_AFFINE_APPLY, &upper);
  return upper;
}

// `counter` + `offset`
static th_affine_use offset_from(th_block *tile_body, int64_t offset) {
  th_context *context = th_op_context(th_block_parent(tile_body));
  th_affine *sum = th_affine_get_binary(TH_AFFINE_ADD, th_affine_get_dim(context, 0),
                                        th_affine_get_constant(context, offset));
  return (th_affine_use){th_attr_get_affine_map(context, 1, 0, TH_AFFINES(sum)),
                         th_block_arguments(tile_body)};
}

// The old loops become those within a tile.
static bool tile(th_pass *pass, th_builder *builder, th_alias_analysis *aliases, th_op *outermost,
                 th_ints sizes) {
  band loops = find_band(outermost);
  if (!loops.count)
    return th_decline(outermost, "not tiling: the loop carries values");
  int64_t spans[TH_MAX_RANK];
  for (int i = 0; i < loops.count; i++)
    if (!th_checked_multiply(sizes.at[i], th_op_int(loops.at[i], "step", 1), &spans[i]))
      return th_decline(outermost, "not tiling: the step would overflow");
  if (!th_band_is_permutable(aliases, outermost, loops.count))
    return false;

  th_builder_stand_in(builder, outermost);
  for (int i = 0; i < loops.count; i++) {
    th_op *tiles = th_affine_for(builder, 0, 0, spans[i], (th_values){0});
    th_affine_use upper = th_affine_loop_bound(loops.at[i], TH_AFFINE_UPPER, 0);
    th_affine_set_for_bound(tiles, TH_AFFINE_LOWER,
                            th_affine_loop_bound(loops.at[i], TH_AFFINE_LOWER, 0));
    th_affine_set_for_bound(tiles, TH_AFFINE_UPPER, upper);
    th_block *body = th_scf_enter(builder, tiles, 0);
    th_op_move(outermost, th_builder_place(builder));
    th_builder_set_place(builder, th_before(outermost));
    th_affine_set_for_bound(loops.at[i], TH_AFFINE_LOWER, offset_from(body, 0));
    th_affine_set_for_bound(
        loops.at[i], TH_AFFINE_UPPER,
        drop_needless_ends(pass, th_affine_join(offset_from(body, spans[i]), upper)));
  }
  th_pass_count(pass, "bands tiled", 1);
  return true;
}

// A size for each depth.
static bool read_sizes(th_pass *pass, th_dims *sizes) {
  int64_t common = th_pass_int(pass, "tile-size");
  *sizes = th_dims_filled(TH_MAX_RANK, common ? common : DEFAULT_SIZE);
  const char *next = common ? "" : th_pass_string(pass, "tile-sizes");
  for (int i = 0; *next; i++) {
    char *end;
    errno = 0;
    long long size = strtoll(next, &end, 10);
    if (i == TH_MAX_RANK || errno || size < 1 || (*end && *end != ','))
      return false;
    sizes->at[i] = size;
    next = end + (*end == ',');
  }
  return common >= 0;
}

static bool is_outermost(th_op *loop) {
  for (th_op *op = th_op_parent(loop); op; op = th_op_parent(op))
    if (th_op_kind(op) == TH_AFFINE_FOR)
      return false;
  return true;
}

static bool run(th_pass *pass, th_op *root) {
  th_dims sizes;
  if (!read_sizes(pass, &sizes))
    return th_error(th_op_loc(root),
                    "the sizes of --affine-loop-tile must be at most %d positive numbers",
                    TH_MAX_RANK);
  th_arena arena = th_context_scratch(th_pass_context(pass));
  TH_VECTOR(th_op *) nests = {0};
  TH_EACH_NESTED_OP (op, root)
    if (th_op_kind(op) == TH_AFFINE_FOR && is_outermost(op))
      TH_PUSH(&arena, &nests, op);
  th_alias_analysis aliases = {.arena = &arena};
  th_builder *builder = th_builder_create(th_pass_context(pass));
  for (int i = 0; i < nests.count; i++)
    tile(pass, builder, &aliases, nests.at[i], th_dims_ints(&sizes));
  th_builder_destroy(builder);
  th_arena_free(&arena);
  return true;
}

static const th_pass_option options[] = {
    {"tile-size", TH_OPTION_INT, "0",
     "The trips of a tile in every loop; 0 leaves it to tile-sizes"},
    {"tile-sizes", TH_OPTION_STRING, "", "The trips for each depth, as 64,8; the others get 32"},
    TH_LOOKBACK_OPTION,
    {0},
};

const th_pass_def th_affine_loop_tile_pass = {
    "affine-loop-tile", "Tile the nests of affine loops whose dependences allow it", .run = run,
    .options = options};
