// What the simplifier's rules share.
#include "simplify/rules.h"

bool th_is_plain_type(th_type *type) {
  return th_type_kind(type) == TH_TYPE_TENSOR && th_type_count(type) >= 0 &&
         !th_type_encoding(type) && th_type_width(th_type_element(type));
}

static bool are_plain(th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!th_is_plain_type(values.at[i]->type))
      return false;
  return true;
}

bool th_is_plain(th_op *op) {
  return are_plain(th_op_results(op)) && are_plain(th_op_operands(op));
}

th_op *th_defined_by(th_value *value, int kind) {
  th_op *op = th_value_op(value);
  return th_op_kind(op) == kind && th_is_plain(op) ? op : NULL;
}

bool th_same_value(th_value *a, th_value *b) {
  // Two constants whose data is missing look alike, but may differ.
  th_attr *constant = th_dense_constant(a);
  return a == b || (constant && constant == th_value_constant(b));
}

bool th_forward(th_op *op, th_value *value) {
  return value && value->type == op->results[0]->type && value != op->results[0] &&
         th_replace(op, value);
}

bool th_replace_with_fill(th_builder *builder, th_op *op, th_value *scalar) {
  return th_forward(op,
                    th_hlo_broadcast_in_dim(builder, scalar, th_result_shape(op), (th_ints){0}));
}

th_op *th_rebuild(th_builder *builder, th_op *op, th_values operands, th_types results) {
  th_regions old = th_op_regions(op);
  th_region **regions = th_context_allocate(th_op_context(op), old.count, sizeof *regions);
  for (int i = 0; i < old.count; i++)
    regions[i] = th_region_take(old.at[i]);
  return TH_BUILD_OP(builder, .kind = th_op_kind(op), .operands = operands, .results = results,
                     .attrs = th_op_attrs(op), .regions = {regions, old.count});
}

int64_t th_constant_index(th_attr *dense, int64_t position) {
  int64_t index = th_attr_int_at(dense, position);
  return index < 0 && th_type_is_unsigned(th_type_element(th_attr_type(dense))) ? INT64_MAX : index;
}
