// The axes of a fusion, and its tile.
//
// Count the fusion's elements in row-major order. An input is evenly spaced except at a few
// *weights*: a [4, 6] slice of a wider matrix jumps every 6 elements. The axes lie between the
// weights of all inputs, which therefore have to divide one another. Reshapes need no thought,
// because they leave the count alone.
#include "lower/fusion/fusion.h"

enum {
  TILE_BYTES = 8192,
  SHORT_RUN = 8,          // fewer columns than a vector has lanes
  SHORT_REDUCED_ROW = 24, // folding a vector's lanes takes longer than the rest of such a row
  RUN_MULTIPLE = 16,
  SHORT_RUN_BYTES = 256,
  LONG_RUN_BYTES = 2048,
  LEAST_REPEATS = 8, // of an input's elements, for a copy of it to pay
};

// How many of the fusion's elements each of the view's stands for.
static int64_t scale_of(const th_space *space, const th_view *view) {
  return space->full_count / th_view_count(view);
}

// `weights` is in increasing order, from 1 to the number of elements.
static bool add_weight(const th_space *space, th_dims *weights, int64_t weight) {
  int at = 0;
  while (weights->at[at] < weight)
    at++;
  if (weights->at[at] == weight)
    return true;
  if (weight < space->row_length || weights->count == TH_MAX_RANK || weights->at[at] % weight ||
      weight % weights->at[at - 1])
    return false;
  memmove(&weights->at[at + 1], &weights->at[at], sizeof *weights->at * (weights->count++ - at));
  weights->at[at] = weight;
  return true;
}

// Adds all of the view's weights, or none.
static bool add_weights(const th_space *space, th_dims *weights, const th_view *view) {
  th_ints shape = th_view_shape(view);
  th_dims extended = *weights;
  int64_t scale = scale_of(space, view), weight = scale, even_stride = 0;
  for (int i = shape.count - 1; i >= 0; weight *= shape.at[i--]) {
    if (shape.at[i] == 1)
      continue;
    if (weight > scale && view->strides[i] != even_stride && !add_weight(space, &extended, weight))
      return false;
    even_stride = view->strides[i] * shape.at[i];
  }
  *weights = extended;
  return true;
}

bool th_is_repetitive(const th_view *view) {
  int64_t repeats = 1;
  for (int i = 0; i < th_view_shape(view).count; i++)
    repeats *= view->strides[i] ? 1 : th_view_shape(view).at[i];
  return repeats >= LEAST_REPEATS;
}

th_view *th_compacted(th_lowering *lowering, th_view *view, int outer) {
  th_dims shape = th_dims_from(th_view_shape(view));
  for (int i = 0; i < outer; i++)
    shape.at[i] = view->strides[i] ? shape.at[i] : 1;
  th_view *core = th_view_window(lowering, view, th_dims_ints(&shape), th_view_strides(view), 0);
  th_view *copy = th_allocate(lowering, core->type);
  th_copy(lowering, copy, core);
  return th_view_restride(lowering, copy, view->type, th_view_strides(copy), 0);
}

// How many leading dimensions only repeat the view's rows.
static int repeating_dimensions(const th_view *view) {
  int count = 0;
  while (count < th_view_shape(view).count && !view->strides[count])
    count++;
  return th_ints_product((th_ints){th_view_shape(view).at, count}) > 1 ? count : 0;
}

int64_t *th_space_strides(th_lowering *lowering, const th_space *space, const th_view *view) {
  int64_t *strides = TH_NEW_ARRAY(lowering->arena, int64_t, space->axis_count);
  for (int i = 0; i < space->axis_count; i++)
    strides[i] = th_view_position(view, space->axes[i].weight / scale_of(space, view));
  return strides;
}

static void find_axes(th_lowering *lowering, th_space *space, th_views inputs, th_views results) {
  th_dims weights = {{1, space->full_count}, 2};
  add_weight(space, &weights, space->row_length);
  for (int i = 0; i < results.count; i++)
    if (results.at[i] && !add_weights(space, &weights, results.at[i]))
      results.at[i] = NULL;
  for (int i = 0; i < inputs.count; i++) {
    if (add_weights(space, &weights, inputs.at[i]))
      continue;
    if (repeating_dimensions(inputs.at[i]))
      inputs.at[i] = th_compacted(lowering, inputs.at[i], repeating_dimensions(inputs.at[i]));
    if (!add_weights(space, &weights, inputs.at[i]))
      inputs.at[i] = th_contiguous(lowering, inputs.at[i]);
  }
  space->axis_count = weights.count - 1;
  for (int i = 0; i < space->axis_count; i++)
    space->axes[i] = (th_axis){weights.at[i + 1] / weights.at[i], weights.at[i], 1, false};
}

// ---- Longer runs
//
// A bias for three channels cuts the elements into runs of three. Written out some hundred times,
// it lets a run be as many times longer.

// A run that spans all axes before `axis`, and `part` of that one.
typedef struct {
  int axis;
  int64_t part;
} long_run;

// How many elements the view needs to be evenly spaced along the run; 0 if it is already.
static int64_t size_for_run(th_lowering *lowering, const th_space *space, const th_view *view,
                            long_run run) {
  const int64_t *strides = th_space_strides(lowering, space, view);
  int64_t size = space->axes[run.axis].weight * run.part;
  bool is_even = true;
  for (int i = 1; i <= run.axis; i++)
    is_even &= strides[i] == strides[0] * space->axes[i].weight;
  for (int i = run.axis; i < space->axis_count; i++)
    size *= strides[i] ? space->axes[i].size / (i == run.axis ? run.part : 1) : 1;
  return is_even ? 0 : size;
}

static bool is_affordable(th_lowering *lowering, const th_space *space, th_views inputs,
                          th_views results, long_run run) {
  for (int i = 0; i < results.count; i++)
    if (results.at[i] && size_for_run(lowering, space, results.at[i], run))
      return false;
  for (int i = 0; i < inputs.count; i++)
    if (size_for_run(lowering, space, inputs.at[i], run) > space->full_count / LEAST_REPEATS)
      return false;
  return true;
}

static th_view *written_out(th_lowering *lowering, const th_space *space, th_view *view,
                            long_run run) {
  const int64_t *along = th_space_strides(lowering, space, view);
  th_dims shape = {0}, strides = {0};
  for (int i = space->axis_count - 1; i >= 0; i--) {
    if (i == run.axis) {
      th_dims_add(&shape, space->axes[i].size / run.part);
      th_dims_add(&strides, along[i] * run.part);
    }
    th_dims_add(&shape, i == run.axis ? run.part : space->axes[i].size);
    th_dims_add(&strides, along[i]);
  }
  view = th_view_window(lowering, view, th_dims_ints(&shape), th_dims_ints(&strides), 0);
  return th_compacted(lowering, view, space->axis_count - run.axis);
}

static bool lengthen_runs(th_lowering *lowering, const th_space *space, th_views inputs,
                          th_views results) {
  if (space->row_length > 1 || space->axis_count == TH_MAX_RANK ||
      space->full_count * space->widest < LEAST_REPEATS * (int64_t)TILE_BYTES)
    return false;
  long_run run = {0};
  for (int i = 1; i < space->axis_count && space->axes[i].weight * space->widest < SHORT_RUN_BYTES;
       i++) {
    long_run longer = {
        i, th_min(space->axes[i].size, LONG_RUN_BYTES / (space->axes[i].weight * space->widest))};
    while (space->axes[i].size % longer.part)
      longer.part--;
    if (longer.part > 1 && is_affordable(lowering, space, inputs, results, longer))
      run = longer;
    if (longer.part < space->axes[i].size)
      break;
  }
  if (!run.axis || space->axes[run.axis].weight * run.part * space->widest < SHORT_RUN_BYTES / 2)
    return false;
  for (int i = 0; i < inputs.count; i++)
    if (size_for_run(lowering, space, inputs.at[i], run))
      inputs.at[i] = written_out(lowering, space, inputs.at[i], run);
  return true;
}

// ---- The tile

// Equal parts of at most `limit`, or all of the axis.
static int64_t part_of(int64_t size, int64_t limit, int64_t multiple) {
  int64_t part = th_ceil_div(size, th_ceil_div(size, th_max(limit, 1)));
  return th_min(size, th_ceil_div(part, multiple) * multiple);
}

// Columns run along the innermost axis, unless that is too short to fill a vector. A reduction
// takes its columns from an axis that it reduces, or along which its results are neighbours.
static int choose_cols(const th_space *space, const int64_t *accumulator) {
  int best = 0;
  bool is_short = space->axes[0].size < (space->row_length > 1 ? SHORT_REDUCED_ROW : SHORT_RUN);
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
        (best > 0 && space->row_length == 1 && space->axes[i].size > 4 * space->axes[best].size &&
         space->axes[space->cols].size * space->axes[best].size * space->widest <
             LONG_RUN_BYTES / 2))
      best = i;
  }
  return best;
}

// The axis along which a large input has its neighbours, if that is not the innermost.
static int transposed_axis(th_lowering *lowering, const th_space *space, th_views inputs) {
  for (int i = 0; i < inputs.count; i++) {
    const int64_t *strides = th_space_strides(lowering, space, inputs.at[i]);
    for (int axis = 1; strides[0] > 1 && axis < space->axis_count; axis++)
      if (strides[axis] == 1 && space->axes[axis].size >= SHORT_RUN &&
          !th_is_repetitive(inputs.at[i]))
        return axis;
  }
  return TH_NO_AXIS;
}

// A transposed input is read in squarish tiles, which use up its cache lines.
static void choose_tile(th_space *space, const int64_t *accumulator, int transposed) {
  space->cols = choose_cols(space, accumulator);
  bool is_square =
      transposed != TH_NO_AXIS && space->cols == 0 && space->row_length == 1 && !accumulator;
  space->rows = is_square ? transposed : choose_rows(space, accumulator);
  th_axis *cols = &space->axes[space->cols];
  int64_t elements = TILE_BYTES / space->widest;
  int64_t limit = space->cols == 0 ? elements : elements / space->axes[0].size;
  if (is_square)
    limit = elements / th_min(space->axes[transposed].size, RUN_MULTIPLE);
  bool is_whole_row = space->row_length > 1 && space->cols == 0;
  cols->tile = is_whole_row ? cols->size : part_of(cols->size, limit, RUN_MULTIPLE);
  if (space->rows == TH_NO_AXIS)
    return;
  th_axis *rows = &space->axes[space->rows];
  rows->tile = space->rows == 0
                   ? rows->size
                   : part_of(rows->size, elements / cols->tile, is_square ? SHORT_RUN : 1);
}

void th_space_divide(th_lowering *lowering, th_space *space, th_views inputs, th_views results,
                     bool accumulates) {
  find_axes(lowering, space, inputs, results);
  if (lengthen_runs(lowering, space, inputs, results))
    find_axes(lowering, space, inputs, results);
  const th_view *accumulator = accumulates ? results.at[results.count - 1] : NULL;
  const int64_t *strides = accumulator ? th_space_strides(lowering, space, accumulator) : NULL;
  for (int i = 0; strides && i < space->axis_count; i++)
    space->axes[i].is_reduced = !strides[i];
  choose_tile(space, strides, transposed_axis(lowering, space, inputs));
}

void th_space_repack(th_lowering *lowering, const th_space *space, th_view **view,
                     int64_t *strides) {
  if (strides[space->cols] == 0 || strides[space->cols] == 1)
    return;
  th_dims order = {0}, shape = {0}, old_strides = {0};
  for (int i = space->axis_count - 1; i >= 0; i--)
    if (i != space->cols && strides[i])
      th_dims_add(&order, i);
  th_dims_add(&order, space->cols);
  for (int i = 0; i < order.count; i++) {
    th_dims_add(&shape, space->axes[order.at[i]].size);
    th_dims_add(&old_strides, strides[order.at[i]]);
  }
  if (th_ints_product(th_dims_ints(&shape)) > th_view_count(*view) / LEAST_REPEATS)
    return;
  *view = th_contiguous(lowering, th_view_window(lowering, *view, th_dims_ints(&shape),
                                                 th_dims_ints(&old_strides), 0));
  for (int i = 0; i < order.count; i++)
    strides[order.at[i]] = (*view)->strides[i];
}

int th_fusion_run_axis(const th_space *space, bool is_row) {
  return is_row && space->cols == 0 ? space->rows : space->cols;
}
