// Giving a kernel an input in the layout that it needs, or noting that it lacks one.
#include "lower/kernels/kernel.h"

void th_layout_replace(th_layout *layout, int input, th_view view) {
  layout->kernel.inputs.at[input] = view;
  th_op_set_operand(layout->kernel.fusion, input, th_view_build(layout->builder, view));
}

void th_layout_order(th_layout *layout, int input, th_ints order) {
  th_arena *arena = layout->kernel.arena;
  th_view ordered = th_view_transpose(arena, layout->kernel.inputs.at[input], order);
  if (th_view_is_row_major(ordered))
    return;
  layout->needs_copy = true;
  if (!layout->builder)
    return;
  th_view copy = th_view_compact(layout->builder, arena, ordered, 0, "copy for a layout");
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
