// Cutting a fusion's elements into axes, and writing, reading and checking its tiling.
#include "dialects/tinyhlo/tiling.h"

#include "ir/context.h"
#include "ir/op.h"
#include "runtime/table.h"

#include <inttypes.h>

static bool has_kernel(th_op *fusion, const char *name) {
  th_attr *kernel = th_op_attr(fusion, "kernel");
  return kernel && strcmp(th_attr_text(kernel).at, name) == 0;
}

bool th_fusion_has_tiles(th_op *fusion) { return has_kernel(fusion, "tiles"); }

// ---- Axes

// Makes an axis start at `weight`.
static bool cut_at(th_space *space, int64_t weight) {
  int at = space->axis_count - 1;
  while (space->axes[at].weight > weight)
    at--;
  th_axis *axis = &space->axes[at];
  int64_t inner = weight / axis->weight;
  if (weight == axis->weight || weight == space->size.full_count)
    return true;
  if (weight < space->size.row_length || space->axis_count == TH_MAX_RANK - 1 ||
      weight % axis->weight || axis->size % inner)
    return false;
  memmove(axis + 1, axis, sizeof *axis * (space->axis_count++ - at));
  axis[1] = (th_axis){axis->size / inner, weight, .tile = 1};
  axis[0].size = inner;
  return true;
}

void th_space_start(th_space *space, th_fusion_size size) {
  space->size = size;
  space->axes[0] = (th_axis){size.full_count, .weight = 1, .tile = 1};
  space->axis_count = 1;
  space->rows = TH_NO_AXIS;
  space->cols = 0;
  cut_at(space, size.row_length);
}

bool th_space_cut(th_space *space, th_view view) {
  th_walk walk;
  walk.count = 0;
  for (int i = 0; i < view.shape.count; i++)
    th_walk_add(&walk, (th_walk_axis){view.shape.at[i], {view.strides[i]}});
  if (walk.count <= 1)
    return true;
  th_space cut = *space;
  int64_t weight = space->size.full_count / view.count;
  for (int i = walk.count - 1; i > 0; i--)
    if (!cut_at(&cut, weight *= walk.at[i].size))
      return false;
  *space = cut;
  return true;
}

th_dims th_space_strides(const th_space *space, th_view view) {
  th_dims strides;
  strides.count = space->axis_count;
  int64_t repeats = space->size.full_count / view.count;
  for (int i = 0; i < space->axis_count; i++)
    strides.at[i] = th_view_position(view, space->axes[i].weight / repeats);
  return strides;
}

void th_space_mark_reduced(th_space *space, th_view accumulator) {
  th_dims strides = th_space_strides(space, accumulator);
  for (int i = 0; i < space->axis_count; i++)
    space->axes[i].is_reduced = !strides.at[i];
}

th_views th_space_outputs(th_arena *arena, th_op *fusion, bool accumulates) {
  th_views outputs = th_views_of(arena, th_fusion_outputs(fusion));
  if (!accumulates)
    return outputs;
  th_op *reduce = th_op_body(fusion, 0)->last->previous;
  th_ints shape = th_value_shape(reduce->operands[0]);
  th_dims kept = th_dims_others(shape.count, th_op_ints(reduce, "dimensions"));
  th_dims dense = th_dims_strides(th_result_shape(reduce));
  th_dims strides = th_dims_filled(shape.count, 0);
  for (int i = 0; i < kept.count; i++)
    strides.at[kept.at[i]] = dense.at[i];
  th_view *last = &outputs.at[outputs.count - 1];
  *last = th_view_window(arena, *last, shape, th_dims_ints(&strides), 0);
  return outputs;
}

// ---- Attributes

void th_space_record(th_op *fusion, const th_space *space, bool is_parallel) {
  th_context *context = th_op_context(fusion);
  int last = space->axis_count - 1;
  th_dims sizes = {0}, tile = {0}, tile_axes = {0};
  for (int i = last; i >= 0; i--) {
    th_dims_add(&sizes, space->axes[i].size);
    th_dims_add(&tile, space->axes[i].tile);
  }
  if (space->rows != TH_NO_AXIS)
    th_dims_add(&tile_axes, last - space->rows);
  th_dims_add(&tile_axes, last - space->cols);
  th_op_set_attr(fusion, "axes", th_attr_get_ints(context, th_dims_ints(&sizes)));
  th_op_set_attr(fusion, "tile", th_attr_get_ints(context, th_dims_ints(&tile)));
  th_op_set_attr(fusion, "tile_axes", th_attr_get_ints(context, th_dims_ints(&tile_axes)));
  th_op_set_attr(fusion, "parallel", is_parallel ? th_attr_get_unit(context) : NULL);
}

void th_space_read(th_arena *arena, th_op *fusion, th_space *space) {
  th_ints sizes = th_op_ints(fusion, "axes"), tile = th_op_ints(fusion, "tile");
  th_ints tile_axes = th_op_ints(fusion, "tile_axes");
  int last = sizes.count - 1;
  space->size = th_fusion_measure(fusion);
  space->axis_count = sizes.count;
  space->rows = tile_axes.count == 2 ? last - (int)tile_axes.at[0] : TH_NO_AXIS;
  space->cols = last - (int)tile_axes.at[tile_axes.count - 1];
  for (int64_t i = 0, weight = 1; i <= last; weight *= space->axes[i++].size)
    space->axes[i] = (th_axis){sizes.at[last - i], weight, .tile = tile.at[last - i]};
  if (space->size.accumulates) {
    th_views outputs = th_space_outputs(arena, fusion, true);
    th_space_mark_reduced(space, outputs.at[outputs.count - 1]);
  }
}

// ---- Verifying

static bool check_operand_sizes(th_op *fusion, th_fusion_size size) {
  th_values inputs = th_fusion_inputs(fusion), outputs = th_fusion_outputs(fusion);
  for (int i = 0; i < inputs.count; i++) {
    int64_t count = th_type_count(inputs.at[i]->type);
    if (count != 1 && count != size.full_count && count != size.full_count / size.row_length)
      return th_op_error(fusion, "has %" PRId64 " elements in input %d, for a loop over %" PRId64,
                         count, i, size.full_count);
  }
  return !size.accumulates || !th_type_layout(outputs.at[outputs.count - 1]->type) ||
         th_op_error(fusion, "must accumulate in a row-major buffer");
}

static bool check_attributes(th_op *fusion, th_fusion_size size) {
  th_ints sizes = th_op_ints(fusion, "axes"), tile = th_op_ints(fusion, "tile");
  th_ints tile_axes = th_op_ints(fusion, "tile_axes");
  if (sizes.count >= TH_MAX_RANK || th_ints_product(sizes) != size.full_count ||
      th_ints_find(sizes, 1) >= 0)
    return th_op_error(fusion, "needs axes longer than 1 that hold its %" PRId64 " elements",
                       size.full_count);
  bool fits =
      tile.count == sizes.count &&
      (tile_axes.count == 1 || (tile_axes.count == 2 && tile_axes.at[0] != tile_axes.at[1]));
  for (int i = 0; fits && i < tile_axes.count; i++)
    fits = tile_axes.at[i] >= 0 && tile_axes.at[i] < sizes.count;
  for (int i = 0; fits && i < sizes.count; i++)
    fits = tile.at[i] >= 1 && tile.at[i] <= (th_ints_find(tile_axes, i) >= 0 ? sizes.at[i] : 1);
  if (!fits)
    return th_op_error(fusion, "needs a tile that spans parts of one or two of its axes");
  return size.row_length == 1 ||
         (sizes.at[sizes.count - 1] == size.row_length &&
          tile.at[sizes.count - 1] == size.row_length) ||
         th_op_error(fusion, "needs its last axis, and its tile, to span a row of %" PRId64,
                     size.row_length);
}

static bool check_fit(th_op *fusion, th_space *space, th_views views, const char *noun) {
  int axis_count = space->axis_count;
  for (int i = 0; i < views.count; i++)
    if (!th_space_cut(space, views.at[i]) || space->axis_count != axis_count)
      return th_op_error(fusion, "has an %s, number %d, that is not evenly spaced along its axes",
                         noun, i);
  return true;
}

// A primitive folds each row of a tile into one element, or all rows into neighbouring elements.
static bool check_accumulator(th_op *fusion, const th_space *space, th_view accumulator) {
  th_dims strides = th_space_strides(space, accumulator);
  return !strides.at[space->cols] ||
         (strides.at[space->cols] == 1 &&
          (space->rows == TH_NO_AXIS || !strides.at[space->rows])) ||
         th_op_error(fusion, "must reduce the columns of its tile, or reduce its rows into "
                             "neighbouring elements");
}

static bool check_tiling(th_op *fusion) {
  th_arena arena = th_context_scratch(th_op_context(fusion));
  th_space space;
  th_space_read(&arena, fusion, &space);
  th_views outputs = th_space_outputs(&arena, fusion, space.size.accumulates);
  bool fits =
      check_fit(fusion, &space, th_views_of(&arena, th_fusion_inputs(fusion)), "input") &&
      check_fit(fusion, &space, outputs, "output") &&
      (!space.size.accumulates || check_accumulator(fusion, &space, outputs.at[outputs.count - 1]));
  th_arena_free(&arena);
  return fits;
}

bool th_verify_kernel_choice(th_op *fusion) {
  th_attr *kernel = th_op_attr(fusion, "kernel");
  bool has_tiles = th_fusion_has_tiles(fusion);
  bool is_tiled = th_op_attr(fusion, "axes") || th_op_attr(fusion, "tile") ||
                  th_op_attr(fusion, "tile_axes") || th_op_attr(fusion, "parallel");
  if (is_tiled && !has_tiles)
    return th_op_error(fusion, "can have a tiling only with the kernel \"tiles\"");
  if (!has_tiles)
    return !kernel || has_kernel(fusion, "loops") || th_rt_find_kernel(th_attr_text(kernel).at) ||
           th_op_error(fusion, "names the kernel %s, which does not exist", th_attr_str(kernel));
  if (!th_fusion_check_loop(fusion))
    return false;
  th_fusion_size size = th_fusion_measure(fusion);
  return check_operand_sizes(fusion, size) &&
         (!is_tiled || (check_attributes(fusion, size) && check_tiling(fusion)));
}
