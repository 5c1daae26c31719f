// bitcast_convert between elements of different widths. Between equal ones it is elementwise.
#include "dialects/arith/arith.h"
#include "lower/kernels/elements.h"

bool th_casts_whole_bytes(const th_kernel *kernel) {
  return th_type_width(kernel->inputs.at[0].element) % 8 == 0 &&
         th_type_width(kernel->outputs.at[0].element) % 8 == 0;
}

th_view th_result_as_operand(th_lowering *lowering, const th_kernel *kernel) {
  th_view operand = kernel->inputs.at[0];
  th_value *bytes = th_address(lowering, kernel->outputs.at[0]);
  th_bind_storage(lowering, bytes,
                  (th_storage){bytes, .size = operand.count * th_type_size(operand.element)});
  return th_view_dense(lowering->arena, bytes, operand.element, operand.shape);
}

static bool copy_bytes(th_lowering *lowering, const th_kernel *kernel) {
  th_lower_copy(lowering, kernel->inputs.at[0], th_result_as_operand(lowering, kernel));
  return true;
}

static th_view as_unsigned(th_view view) {
  view.element =
      th_type_get_integer(th_type_context(view.element), th_type_width(view.element), TH_UNSIGNED);
  return view;
}

// Elements of less than a byte lie a byte apart, so their bits have to be shifted together or
// apart. `narrow` has one more dimension than `wide`, in which the lowest bits come first.
void th_shift_bits(th_lowering *lowering, const th_kernel *kernel, th_nest nest) {
  th_view operand = as_unsigned(kernel->inputs.at[0]), result = as_unsigned(kernel->outputs.at[0]);
  bool joins = th_type_width(result.element) > th_type_width(operand.element);
  th_view wide = joins ? result : operand, narrow = joins ? operand : result;
  th_loops *loops = &lowering->loops;
  int rank = wide.shape.count, width = th_type_width(narrow.element);
  th_type *wide_type = th_scalar_type(lowering, wide.element);
  th_type *narrow_type = th_scalar_type(lowering, narrow.element);
  th_value *joined =
      joins ? th_loops_integer(loops, wide_type, 0) : th_load(lowering, wide, nest.indices).real;
  for (int i = 0; i < narrow.shape.at[rank]; i++) {
    nest.indices[rank] = th_loops_index(loops, i);
    if (joins) {
      th_value *piece = th_load(lowering, narrow, nest.indices).real;
      piece = th_loops_resize(loops, piece, wide_type, true);
      piece = th_loops_with(loops, TH_ARITH_SHLI, piece, (int64_t)i * width);
      joined = th_loops_binary(loops, TH_ARITH_ORI, joined, piece);
    } else {
      th_value *piece = th_loops_with(loops, TH_ARITH_SHRUI, joined, (int64_t)i * width);
      piece = th_loops_resize(loops, piece, narrow_type, true);
      th_store(lowering, (th_scalar){piece, NULL}, narrow, nest.indices);
    }
  }
  if (joins)
    th_store(lowering, (th_scalar){joined, NULL}, wide, nest.indices);
}

th_ints th_wider_shape(const th_kernel *kernel) {
  th_ints from = kernel->inputs.at[0].shape, to = kernel->outputs.at[0].shape;
  return from.count < to.count ? from : to;
}

static bool shift_bits(th_lowering *lowering, const th_kernel *kernel) {
  th_nest nest = th_loops_begin_nest(&lowering->loops, th_wider_shape(kernel), (th_values){0});
  th_shift_bits(lowering, kernel, nest);
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
  return true;
}

const th_kernel_rule th_bitcast_kernels[] = {
    {TH_HLO_BITCAST_CONVERT, TH_CALLS(copy), copy_bytes, .suits = th_casts_whole_bytes},
    {TH_HLO_BITCAST_CONVERT, "loops", .lower = shift_bits},
    {0},
};
