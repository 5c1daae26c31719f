// Slices are views. A dynamic_update_slice copies into such a view of its operand's own buffer, if
// nothing else will read that.
#include "dialects/hlo/hlo.h"
#include "lower/lowering.h"

static bool lower_slice(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0);
  th_type *type = th_op_result_type(op, 0);
  th_ints starts = th_op_ints(op, "start_indices");
  th_dims strides = th_dims_from(th_op_ints(op, "strides"));
  int64_t offset = 0;
  for (int i = 0; i < starts.count; i++) {
    offset += starts.at[i] * operand->strides[i];
    strides.at[i] = th_type_dim(type, i) > 1 ? strides.at[i] * operand->strides[i] : 0;
  }
  return th_bind_result(lowering, op, 0,
                        th_view_restride(lowering, operand, type, th_dims_ints(&strides), offset));
}

// The part of `whole` that has that type, at the start indices from operand `first_start` on.
static th_view *moving_window(th_lowering *lowering, th_op *op, int first_start, th_view *whole,
                              th_type *type) {
  th_sum offset = {0};
  th_sum_add(&offset, whole->moving_offset, 1);
  for (int i = 0; i < th_type_rank(type); i++) {
    int64_t last_start = th_view_shape(whole).at[i] - th_type_dim(type, i);
    if (!last_start || !whole->strides[i])
      continue;
    th_view *start = th_operand_view(lowering, op, first_start + i);
    th_value *index = th_scalar_clamped_index(lowering, th_load_nth(lowering, start, 0).real,
                                              th_view_element(start), 0, last_start);
    th_sum_add(&offset, index, whole->strides[i]);
  }
  th_view *window =
      th_view_restride(lowering, whole, type, th_view_strides(whole), offset.constant);
  offset.constant = 0;
  window->moving_offset = offset.count ? th_loops_sum(&lowering->loops, &offset) : NULL;
  return window;
}

static bool lower_dynamic_slice(th_lowering *lowering, th_op *op) {
  th_view *operand = th_in_memory(lowering, th_operand_view(lowering, op, 0));
  return th_bind_result(lowering, op, 0,
                        moving_window(lowering, op, 1, operand, th_op_result_type(op, 0)));
}

static bool lower_dynamic_update_slice(th_lowering *lowering, th_op *op) {
  th_view *update = th_operand_view(lowering, op, 1);
  th_view *result =
      th_take_or_copy(lowering, op, th_op_result(op, 0), th_operand_view(lowering, op, 0));
  th_copy(lowering, moving_window(lowering, op, 2, result, update->type), update);
  return th_bind_result(lowering, op, 0, result);
}

const th_lowering_rule th_lower_slicing_rules[] = {
    {TH_HLO_SLICE, lower_slice},
    {TH_HLO_DYNAMIC_SLICE, lower_dynamic_slice},
    {TH_HLO_DYNAMIC_UPDATE_SLICE, lower_dynamic_update_slice},
    {0},
};
