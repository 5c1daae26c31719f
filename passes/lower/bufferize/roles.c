// What bufferization makes of each op. The analysis and the rewrite both go by this.
#include "lower/bufferize/bufferize.h"

static bool are_empty(th_values values) {
  for (int i = 0; i < values.count; i++)
    if (th_type_count(values.at[i]->type))
      return false;
  return true;
}

static th_op_role role_of_kind(int kind) {
  switch (kind) {
  case TH_HLO_CONSTANT:
  case TH_HLO_IOTA: return TH_IS_CONSTANT;
  case TH_HLO_BROADCAST_IN_DIM:
  case TH_HLO_RESHAPE:
  case TH_HLO_REVERSE:
  case TH_HLO_SLICE:
  case TH_HLO_TRANSPOSE: return TH_IS_VIEW;
  case TH_HLO_DYNAMIC_SLICE: return TH_IS_WINDOW;
  case TH_TINYHLO_CLONE: return TH_CLONES;
  case TH_HLO_CONCATENATE:
  case TH_HLO_PAD: return TH_ASSEMBLES;
  case TH_HLO_DYNAMIC_UPDATE_SLICE: return TH_UPDATES;
  case TH_HLO_CASE:
  case TH_HLO_IF: return TH_BRANCHES;
  case TH_HLO_WHILE: return TH_LOOPS;
  default: return TH_COMPUTES;
  }
}

th_op_role th_role_of(th_op *op) {
  if (are_empty(th_op_results(op)) && th_op_is_pure(op))
    return TH_MAKES_NOTHING;
  if (th_is_scalar_op(op))
    return TH_STAYS;
  return th_is_view_op(op) ? TH_IS_VIEW : role_of_kind(th_op_kind(op));
}

bool th_bufferizes_without_kernel(int kind) {
  return role_of_kind(kind) != TH_COMPUTES || th_only_regroups(kind);
}

bool th_runs_as_loop(th_op *op) {
  return th_op_kind(op) == TH_TINYHLO_FUSION ? th_fusion_form_of(op) == TH_FUSION_LOOP
                                             : th_hlo_is_elementwise(op);
}

th_view th_stored_view(th_arena *arena, th_value *value) {
  th_view view = th_view_dense(arena, NULL, th_value_element(value), th_value_shape(value));
  th_op *op = th_value_op(value);
  if (th_op_kind(op) == TH_HLO_IOTA && !th_is_tiny(value->type)) {
    th_dims strides = th_dims_filled(view.shape.count, 0);
    strides.at[th_op_int(op, "iota_dimension", 0)] = 1;
    return th_view_window(arena, view, view.shape, th_dims_ints(&strides), 0);
  }
  return view.count > 1 && th_hlo_splat_of(value) ? th_view_splat(arena, view, view.shape) : view;
}
