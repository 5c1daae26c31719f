// Giving a kernel an input in the layout that it needs, or noting that it lacks one.
#include "lower/kernels/kernel.h"
#include "runtime/copy.h"

void th_layout_replace(th_layout *layout, int input, th_view view) {
  layout->kernel.inputs.at[input] = view;
  th_op_set_operand(layout->kernel.fusion, input, th_view_build(layout->builder, view));
}

// That of a constant is made now, unless it writes out a broadcast.
static th_view copy_of(th_layout *layout, th_view view) {
  th_arena *arena = layout->kernel.arena;
  th_reach reach = th_view_reach(view);
  if (th_view_is_of_constant(view) && view.count &&
      view.count <= reach.highest - reach.lowest + 1) {
    th_view copy = th_view_dense(arena, NULL, view.element, view.shape);
    th_rt_copy_descriptor descriptor = {th_type_size(view.element), .rank = view.shape.count};
    for (int i = 0; i < view.shape.count; i++)
      descriptor.dimensions[i] =
          (th_rt_copy_dimension){view.shape.at[i], copy.strides[i], view.strides[i]};
    copy.base = th_derive_constant(
        layout->builder, &(th_constant_job){TH_RT_ROW(copy), &descriptor, view, view.shape});
    if (copy.base)
      return copy;
  }
  return th_view_compact(layout->builder, arena, view, 0, "copy for a layout");
}

void th_layout_order(th_layout *layout, int input, th_ints order) {
  th_arena *arena = layout->kernel.arena;
  th_view ordered = th_view_transpose(arena, layout->kernel.inputs.at[input], order);
  if (th_view_is_row_major(ordered))
    return;
  layout->needs_copy = true;
  if (!layout->builder)
    return;
  th_view copy = copy_of(layout, ordered);
  th_dims back = th_dims_invert(order);
  th_layout_replace(layout, input, th_view_transpose(arena, copy, th_dims_ints(&back)));
}

void th_layout_row_major(th_layout *layout, int input) {
  th_dims order = th_dims_iota(layout->kernel.inputs.at[input].shape.count);
  th_layout_order(layout, input, th_dims_ints(&order));
}

bool th_lay_out_all_row_major(th_layout *layout) {
  for (int i = 0; i < layout->kernel.inputs.count; i++)
    th_layout_row_major(layout, i);
  return true;
}
