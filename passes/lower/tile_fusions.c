// --tile-fusions: chooses the axes and the tile of each fusion that runs as a loop over tiles, and
// whether threads share the tiles. dialects/tinyhlo/tiling.h explains the attributes.
#include "lower/kernels/tiles.h"
#include "lower/passes.h"
#include "runtime/env.h"

enum {
  SHORT_RUN = 8,          // fewer columns than a vector has lanes
  SHORT_REDUCED_ROW = 24, // folding a vector's lanes takes longer than the rest of such a row
  RUN_MULTIPLE = 16,
};

// Equal parts of at most `limit`, or all of the axis.
static int64_t part_of(int64_t size, int64_t limit, int64_t multiple) {
  int64_t part = th_ceil_div(size, th_ceil_div(size, th_max(limit, 1)));
  return th_min(size, th_ceil_div(part, multiple) * multiple);
}

// Columns run along the innermost axis, unless that is too short to fill a vector. A reduction
// takes its columns from an axis that it reduces, or along which its results are neighbours.
static int choose_cols(const th_space *space, const int64_t *accumulator) {
  int best = 0;
  bool is_short =
      space->axes[0].size < (space->size.row_length > 1 ? SHORT_REDUCED_ROW : SHORT_RUN);
  for (int i = 1; is_short && i < space->axis_count; i++) {
    bool is_allowed = !accumulator || accumulator[i] <= 1;
    if (is_allowed && space->axes[i].size >= RUN_MULTIPLE &&
        (best == 0 || space->axes[i].size > 4 * space->axes[best].size))
      best = i;
  }
  return best;
}

static int choose_rows(const th_space *space, const int64_t *accumulator) {
  bool must_be_reduced = accumulator && !space->axes[space->cols].is_reduced;
  int best = TH_NO_AXIS;
  for (int i = 0; i < space->axis_count; i++) {
    if (i == space->cols || (must_be_reduced && !space->axes[i].is_reduced))
      continue;
    // The innermost axis will do, unless that makes for tiny tiles.
    if (best == TH_NO_AXIS ||
        (best > 0 && space->size.row_length == 1 &&
         space->axes[i].size > 4 * space->axes[best].size &&
         space->axes[space->cols].size * space->axes[best].size * space->size.widest <
             TH_LONG_RUN_BYTES / 2))
      best = i;
  }
  return best;
}

// Whether a broadcast repeats its elements so often that they stay in the cache.
static bool is_repetitive(th_view view) {
  int64_t repeats = 1;
  for (int i = 0; i < view.shape.count; i++)
    repeats *= view.strides[i] ? 1 : view.shape.at[i];
  return repeats >= TH_LEAST_REPEATS;
}

// The axis along which a large input has its neighbours, if that is not the innermost.
static int transposed_axis(const th_space *space, th_views inputs) {
  for (int i = 0; space->axis_count > 1 && i < inputs.count; i++) {
    th_dims strides = th_space_strides(space, inputs.at[i]);
    for (int axis = 1; strides.at[0] > 1 && axis < space->axis_count; axis++)
      if (strides.at[axis] == 1 && space->axes[axis].size >= SHORT_RUN &&
          !is_repetitive(inputs.at[i]))
        return axis;
  }
  return TH_NO_AXIS;
}

// A transposed input is read in squarish tiles, which use up its cache lines.
static void choose_tile(th_space *space, const int64_t *accumulator, int transposed,
                        int64_t tile_bytes) {
  space->cols = choose_cols(space, accumulator);
  bool is_square =
      transposed != TH_NO_AXIS && space->cols == 0 && space->size.row_length == 1 && !accumulator;
  space->rows = is_square ? transposed : choose_rows(space, accumulator);
  th_axis *cols = &space->axes[space->cols];
  int64_t elements = th_max(tile_bytes / space->size.widest, 1);
  int64_t limit = space->cols == 0 ? elements : elements / space->axes[0].size;
  if (is_square)
    limit = elements / th_min(space->axes[transposed].size, RUN_MULTIPLE);
  bool is_whole_row = space->size.row_length > 1 && space->cols == 0;
  cols->tile = is_whole_row ? cols->size : part_of(cols->size, limit, RUN_MULTIPLE);
  if (space->rows == TH_NO_AXIS)
    return;
  th_axis *rows = &space->axes[space->rows];
  rows->tile = space->rows == 0
                   ? rows->size
                   : part_of(rows->size, elements / cols->tile, is_square ? SHORT_RUN : 1);
}

// A rough guess.
static double cycles_of(th_op *fusion) {
  double cycles = 0;
  for (th_op *op = th_fusion_root(fusion); op->next; op = op->next) {
    int kind = th_op_kind(op);
    th_value *largest = kind == TH_HLO_REDUCE ? op->operands[0] : op->results[0];
    if (kind != TH_HLO_RESHAPE && kind != TH_HLO_BROADCAST_IN_DIM)
      cycles += (double)th_type_count(largest->type) * th_primitive_cycles(op) / 8;
  }
  return cycles;
}

static bool tile(th_layout *layout, void *data) {
  const th_kernel *kernel = &layout->kernel;
  if (!th_fusion_has_tiles(kernel->fusion) || th_op_attr(kernel->fusion, "axes"))
    return true;
  th_space space;
  if (!th_find_axes(kernel, &space))
    return false;
  th_dims accumulator;
  if (space.size.accumulates) {
    th_views outputs = th_space_outputs(kernel->arena, kernel->fusion, true);
    accumulator = th_space_strides(&space, outputs.at[outputs.count - 1]);
  }
  choose_tile(&space, space.size.accumulates ? accumulator.at : NULL,
              transposed_axis(&space, kernel->inputs), *(int64_t *)data);
  th_space_record(kernel->fusion, &space, cycles_of(kernel->fusion) >= TH_RT_PARALLEL_COST);
  return true;
}

static bool run(th_pass *pass, th_op *function) {
  int64_t tile_bytes = th_pass_int(pass, "tile-bytes");
  return th_visit_kernels(function, tile, &tile_bytes);
}

static const th_pass_option options[] = {
    {"tile-bytes", TH_OPTION_INT, "8192", "About how large a tile of the widest value is"},
    {0},
};

const th_pass_def th_tile_fusions_pass = {"tile-fusions", "Choose the axes and the tile of fusions",
                                          .run = run, .options = options, .anchor = "func.func"};
