// Fits the operands of a loop over tiles to one set of axes. An operand that would cut the axes
// where the others cannot be cut is copied, and so are small inputs that would make the runs short.
#include "lower/kernels/tiles.h"

enum { SHORT_RUN_BYTES = 256, WORTH_COPYING_BYTES = 64 * 1024 };

// An accumulator goes first, since it cannot be replaced by a copy.
static int nth_output(th_views outputs, int n) { return (n + outputs.count - 1) % outputs.count; }

bool th_find_axes(const th_kernel *kernel, th_space *space) {
  th_space_start(space, th_fusion_measure(kernel->fusion));
  th_views outputs = th_space_outputs(kernel->arena, kernel->fusion, space->size.accumulates);
  bool fits = true;
  for (int i = 0; fits && i < outputs.count; i++)
    fits = th_space_cut(space, outputs.at[i]);
  for (int i = 0; fits && i < kernel->inputs.count; i++)
    fits = th_space_cut(space, kernel->inputs.at[i]);
  if (fits && space->size.accumulates)
    th_space_mark_reduced(space, outputs.at[outputs.count - 1]);
  return fits || th_op_error(kernel->fusion, "has operands whose strides share no axes; run "
                                             "--assign-layouts first");
}

// The fusion writes a buffer of its own instead, which is then copied.
static th_view redirect_output(th_layout *layout, int index, th_view output) {
  const th_kernel *kernel = &layout->kernel;
  th_view dense = th_view_allocate(layout->builder, kernel->arena, output.element, output.shape);
  th_op_set_operand(kernel->fusion, kernel->inputs.count + index, dense.base);
  th_place place = th_builder_set_place(layout->builder, th_after(kernel->fusion));
  th_view_copy(layout->builder, dense, output, "copy for a layout");
  th_builder_set_place(layout->builder, place);
  return dense;
}

// How many leading dimensions only repeat the view's rows.
static int repeating_dimensions(th_view view) {
  int count = 0;
  while (count < view.shape.count && !view.strides[count])
    count++;
  return th_ints_product((th_ints){view.shape.at, count}) > 1 ? count : 0;
}

static void fit_operands(th_layout *layout, th_space *space, th_views outputs) {
  th_views inputs = layout->kernel.inputs;
  for (int n = 0; n < outputs.count; n++) {
    int i = nth_output(outputs, n);
    if (!th_space_cut(space, outputs.at[i]))
      outputs.at[i] = redirect_output(layout, i, outputs.at[i]);
  }
  for (int i = 0; i < inputs.count; i++) {
    if (th_space_cut(space, inputs.at[i]))
      continue;
    int repeating = repeating_dimensions(inputs.at[i]);
    if (repeating)
      th_layout_replace(layout, i,
                        th_view_compact(layout->builder, layout->kernel.arena, inputs.at[i],
                                        repeating, "copy for a layout"));
    if (!th_space_cut(space, inputs.at[i]))
      th_layout_row_major(layout, i);
  }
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
static int64_t size_for_run(const th_space *space, th_view view, long_run run) {
  th_dims strides = th_space_strides(space, view);
  int64_t size = space->axes[run.axis].weight * run.part;
  bool is_even = true;
  for (int i = 1; i <= run.axis; i++)
    is_even &= strides.at[i] == strides.at[0] * space->axes[i].weight;
  for (int i = run.axis; i < space->axis_count; i++)
    size *= strides.at[i] ? space->axes[i].size / (i == run.axis ? run.part : 1) : 1;
  return is_even ? 0 : size;
}

static bool is_affordable(const th_space *space, th_views inputs, th_views outputs, long_run run) {
  for (int i = 0; i < outputs.count; i++)
    if (size_for_run(space, outputs.at[i], run))
      return false;
  for (int i = 0; i < inputs.count; i++)
    if (size_for_run(space, inputs.at[i], run) > space->size.full_count / TH_LEAST_REPEATS)
      return false;
  return true;
}

static th_view written_out(th_layout *layout, const th_space *space, th_view view, long_run run) {
  th_arena *arena = layout->kernel.arena;
  th_dims along = th_space_strides(space, view), shape = {0}, strides = {0};
  for (int i = space->axis_count - 1; i >= 0; i--) {
    if (i == run.axis) {
      th_dims_add(&shape, space->axes[i].size / run.part);
      th_dims_add(&strides, along.at[i] * run.part);
    }
    th_dims_add(&shape, i == run.axis ? run.part : space->axes[i].size);
    th_dims_add(&strides, along.at[i]);
  }
  view = th_view_window(arena, view, th_dims_ints(&shape), th_dims_ints(&strides), 0);
  return th_view_compact(layout->builder, arena, view, space->axis_count - run.axis,
                         "copy for longer runs");
}

static void lengthen_runs(th_layout *layout, const th_space *space, th_views outputs) {
  th_views inputs = layout->kernel.inputs;
  int64_t widest = space->size.widest;
  if (space->size.row_length > 1 || space->axis_count >= TH_MAX_RANK - 1 ||
      space->size.full_count * widest < WORTH_COPYING_BYTES)
    return;
  long_run run = {0};
  for (int i = 1; i < space->axis_count && space->axes[i].weight * widest < SHORT_RUN_BYTES; i++) {
    const th_axis *axis = &space->axes[i];
    long_run longer = {i, th_min(axis->size, TH_LONG_RUN_BYTES / (axis->weight * widest))};
    while (axis->size % longer.part)
      longer.part--;
    if (longer.part > 1 && is_affordable(space, inputs, outputs, longer))
      run = longer;
    if (longer.part < axis->size)
      break;
  }
  if (!run.axis || space->axes[run.axis].weight * run.part * widest < SHORT_RUN_BYTES / 2)
    return;
  for (int i = 0; i < inputs.count; i++)
    if (size_for_run(space, inputs.at[i], run))
      th_layout_replace(layout, i, written_out(layout, space, inputs.at[i], run));
}

bool th_lay_out_tiles(th_layout *layout) {
  th_op *fusion = layout->kernel.fusion;
  if (th_op_attr(fusion, "axes"))
    return true; // the verifier has checked that the operands fit these
  if (!layout->builder)
    return th_op_error(fusion, "has no tile; run --tile-fusions first");
  th_space space;
  th_space_start(&space, th_fusion_measure(fusion));
  th_views outputs = th_space_outputs(layout->kernel.arena, fusion, space.size.accumulates);
  fit_operands(layout, &space, outputs);
  lengthen_runs(layout, &space, outputs);
  return true;
}
