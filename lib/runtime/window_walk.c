// The positions are first cut into tasks that fit the caches. Within a task each axis falls into
// segments: one for the interior, where the whole window lies on elements, and one for each other
// position. A choice of one segment on every axis is a box with a fixed set of taps. Two axes of
// the box become the rows and columns of a block, and a loop counts through the rest.
#include "runtime/window_walk.h"

enum {
  WALK_TASK_COST = 1 << 16,
  WALK_THREADED_COST = 1 << 18,
  WALK_MIN_COLUMNS = 64,
  WALK_MIN_ROWS = 6
};

typedef struct {
  const th_rt_walk *walk;
  int64_t window_taps;
  int64_t last_overlap;
  int64_t chunks[TH_RT_WALK_MAX_RANK]; // the positions of a task along each axis
} walk_plan;

typedef struct {
  int64_t first, count;
  int64_t first_tap, first_input;
  th_rt_tap_axis taps;
} walk_segment;

// The segment that starts at `position` and stops at `end` or before.
static walk_segment walk_find_segment(const th_rt_walk_axis *axis, int64_t position, int64_t end) {
  const th_rt_window_dimension *window = &axis->window;
  int64_t base = window->base_dilation, spacing = window->window_dilation;
  int64_t start = position * window->stride - window->padding_low;
  int64_t last_input = (window->input_size - 1) * base;
  int64_t room = last_input - start - (window->window_size - 1) * spacing;
  if (base == 1 && start >= 0 && room >= 0)
    return (walk_segment){
        position,
        th_rt_min(end - position, room / window->stride + 1),
        0,
        start,
        {window->window_size, {spacing * window->input_stride, axis->companion_tap_stride}}};

  int64_t tap = start < 0 ? th_rt_divide_up(-start, spacing) : 0;
  int64_t taps_end =
      start > last_input ? 0 : th_rt_min(window->window_size, (last_input - start) / spacing + 1);
  while (tap < taps_end && (start + tap * spacing) % base)
    tap++;
  if (tap >= taps_end)
    return (walk_segment){.first = position, .count = 1};
  int64_t period = 1; // of the taps that miss the holes
  while (tap + period < taps_end && period * spacing % base)
    period++;
  return (walk_segment){
      position,
      1,
      tap,
      (start + tap * spacing) / base,
      {th_rt_divide_up(taps_end - tap, period),
       {period * spacing / base * window->input_stride, period * axis->companion_tap_stride}}};
}

// Roughly what a position costs with lanes along this axis.
static double walk_lane_cost(const th_rt_walk_axis *axis, int64_t count) {
  int64_t uneven = (axis->window.stride * axis->window.input_stride != 1) +
                   (axis->window.result_stride != 1) +
                   (axis->companion_stride != 0 && axis->companion_stride != 1);
  return (double)((1 + 2 * uneven) * (th_rt_divide_up(count, 8) * 8)) / (double)count;
}

// Makes the axes `row` and `column` those of the block; -1 is an axis of size 1.
static void walk_orient(const th_rt_walk *walk, const walk_segment *box, int64_t row,
                        int64_t column, th_rt_window_block *block) {
  static const th_rt_walk_axis none;
  const th_rt_walk_axis *down = row < 0 ? &none : &walk->axes[row];
  const th_rt_walk_axis *across = column < 0 ? &none : &walk->axes[column];
  block->rows = row < 0 ? 1 : box[row].count;
  block->columns = column < 0 ? 1 : box[column].count;
  block->input = (th_rt_placement){0, down->window.stride * down->window.input_stride,
                                   across->window.stride * across->window.input_stride};
  block->result = (th_rt_placement){0, down->window.result_stride, across->window.result_stride};
  block->companion = (th_rt_placement){0, down->companion_stride, across->companion_stride};
  block->feature = (th_rt_placement){0, down->feature_step, across->feature_step};
}

static void walk_list_taps(const walk_plan *plan, const walk_segment *box,
                           th_rt_window_block *block) {
  block->line = block->outer[0] = (th_rt_tap_axis){1, {0, 0}};
  block->lines = 1;
  block->outer_rank = 0;
  for (int64_t i = 0; i < plan->walk->rank; i++) {
    if (box[i].taps.size == 1)
      continue;
    if (block->line.size != 1) {
      block->outer[block->outer_rank++] = block->line;
      block->lines *= block->line.size;
    }
    block->line = box[i].taps;
  }
  if (!block->line.size)
    block->lines = 0;
  block->skipped_taps = plan->window_taps - block->lines * block->line.size;
}

static void walk_box(const walk_plan *plan, const walk_segment *box) {
  const th_rt_walk *walk = plan->walk;
  int64_t row = -1, column = -1, positions = 1;
  for (int64_t i = 0; i < walk->rank; i++) {
    positions *= box[i].count;
    if (box[i].count > 1 &&
        (column < 0 || walk_lane_cost(&walk->axes[i], box[i].count) <=
                           walk_lane_cost(&walk->axes[column], box[column].count)))
      column = i;
  }
  for (int64_t i = 0; i < walk->rank; i++)
    if (i != column && box[i].count > 1 &&
        (row < 0 || box[row].count < WALK_MIN_ROWS ||
         (box[i].count >= WALK_MIN_ROWS &&
          th_rt_magnitude(walk->axes[i].window.result_stride) <
              th_rt_magnitude(walk->axes[row].window.result_stride))))
      row = i;

  th_rt_window_block block;
  block.context = walk->context;
  walk_orient(walk, box, row, column, &block);
  walk_list_taps(plan, box, &block);
  for (int64_t index = 0; index < positions / (block.rows * block.columns); index++) {
    block.input.offset = block.result.offset = block.feature.offset = 0;
    block.companion.offset = walk->companion_offset;
    for (int64_t i = walk->rank - 1, rest = index; i >= 0; i--) {
      const th_rt_walk_axis *axis = &walk->axes[i];
      int64_t along = 0;
      if (i != row && i != column && rest) {
        along = rest % box[i].count;
        rest /= box[i].count;
      }
      int64_t position = box[i].first + along;
      block.input.offset +=
          (box[i].first_input + along * axis->window.stride) * axis->window.input_stride;
      block.result.offset += position * axis->window.result_stride;
      block.companion.offset +=
          position * axis->companion_stride + box[i].first_tap * axis->companion_tap_stride;
      block.feature.offset += position * axis->feature_step;
    }
    walk->kernel(&block);
  }
}

// Whether neighbouring positions along an axis write to the same elements.
static bool walk_overlaps(const th_rt_walk *walk, int64_t axis) {
  return walk->scatters && walk->axes[axis].window.window_size > walk->axes[axis].window.stride;
}

// Tries every segment of the axes from `axis` on, in the task whose first positions are `firsts`.
// Overlapping windows keep their row-major order, as all such axes but the last go one by one.
static void walk_boxes(const walk_plan *plan, const int64_t *firsts, walk_segment *box,
                       int64_t axis) {
  if (axis == plan->walk->rank) {
    walk_box(plan, box);
    return;
  }
  const th_rt_walk_axis *along = &plan->walk->axes[axis];
  int64_t end = th_rt_min(firsts[axis] + plan->chunks[axis], along->window.result_size);
  for (int64_t position = firsts[axis]; position < end; position += box[axis].count) {
    box[axis] = walk_find_segment(
        along, position,
        axis < plan->last_overlap && walk_overlaps(plan->walk, axis) ? position + 1 : end);
    walk_boxes(plan, firsts, box, axis + 1);
  }
}

static void walk_tasks(void *closure, int64_t begin, int64_t end) {
  const walk_plan *plan = closure;
  for (int64_t task = begin; task < end; task++) {
    int64_t firsts[TH_RT_WALK_MAX_RANK];
    walk_segment box[TH_RT_WALK_MAX_RANK];
    for (int64_t i = plan->walk->rank - 1, rest = task; i >= 0; i--) {
      int64_t parts = th_rt_divide_up(plan->walk->axes[i].window.result_size, plan->chunks[i]);
      firsts[i] = rest % parts * plan->chunks[i];
      rest /= parts;
    }
    walk_boxes(plan, firsts, box, 0);
  }
}

// Joins neighbours without a window whose strides allow it.
static void walk_merge_axes(th_rt_walk *walk) {
  int64_t kept = 0;
  for (int64_t i = 0; i < walk->rank; i++) {
    th_rt_walk_axis axis = walk->axes[i];
    const th_rt_walk_axis *outer = &walk->axes[th_rt_max(kept - 1, 0)];
    int64_t size = axis.window.result_size;
    bool plain = th_rt_is_no_window(&axis.window);
    if (plain && size == 1)
      continue;
    if (kept && plain && th_rt_is_no_window(&outer->window) &&
        outer->window.input_stride == size * axis.window.input_stride &&
        outer->window.result_stride == size * axis.window.result_stride &&
        outer->companion_stride == size * axis.companion_stride &&
        outer->feature_step == size * axis.feature_step) {
      axis.window.input_size = axis.window.result_size = size * outer->window.result_size;
      kept--;
    }
    walk->axes[kept++] = axis;
  }
  walk->rank = kept;
}

// Shortens the axes, from the largest stride down, until a task costs little enough.
static void walk_cut(walk_plan *plan, double cost) {
  const th_rt_walk *walk = plan->walk;
  bool tried[TH_RT_WALK_MAX_RANK] = {false};
  for (int64_t left = walk->rank; left > 0 && cost > 2 * WALK_TASK_COST; left--) {
    int64_t next = -1;
    for (int64_t i = 0; i < walk->rank; i++)
      if (!tried[i] && (next < 0 || th_rt_magnitude(walk->axes[i].window.input_stride) >
                                        th_rt_magnitude(walk->axes[next].window.input_stride)))
        next = i;
    tried[next] = true;
    const th_rt_window_dimension *window = &walk->axes[next].window;
    if (walk_overlaps(walk, next))
      continue;
    double position_cost = cost / (double)window->result_size;
    int64_t chunk = (int64_t)(WALK_TASK_COST / position_cost) + 1;
    if (left == 1)
      chunk = th_rt_divide_up(chunk, WALK_MIN_COLUMNS) * WALK_MIN_COLUMNS;
    plan->chunks[next] = th_rt_min(chunk, window->result_size);
    cost = position_cost * (double)plan->chunks[next];
  }
}

TH_RT_KERNEL void th_rt_walk_windows(th_rt_env *env, th_rt_walk *walk) {
  walk_merge_axes(walk);
  walk_plan plan = {.walk = walk, .window_taps = 1};
  double cost = (double)th_rt_max(walk->tap_cost, 1);
  for (int64_t i = 0; i < walk->rank; i++) {
    const th_rt_window_dimension *window = &walk->axes[i].window;
    if (!window->result_size)
      return;
    plan.chunks[i] = window->result_size;
    plan.last_overlap = walk_overlaps(walk, i) ? i : plan.last_overlap;
    plan.window_taps *= window->window_size;
    cost *= (double)window->result_size * (double)window->window_size;
  }
  walk_cut(&plan, cost);
  int64_t tasks = 1;
  for (int64_t i = 0; i < walk->rank; i++)
    tasks *= th_rt_divide_up(walk->axes[i].window.result_size, plan.chunks[i]);
  if (cost >= WALK_THREADED_COST)
    th_rt_parallel_for(env, walk_tasks, &plan, tasks);
  else
    walk_tasks(&plan, 0, tasks);
}
