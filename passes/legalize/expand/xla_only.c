// The ops that only MHLO has, in terms of the ops that all spellings share, and of CHLO's.
#include "dialects/hlo/attributes.h"
#include "legalize/expand/expand.h"

static int chlo_function(int kind) {
  switch (kind) {
  case TH_MHLO_ACOS: return TH_CHLO_ACOS;
  case TH_MHLO_ACOSH: return TH_CHLO_ACOSH;
  case TH_MHLO_ASIN: return TH_CHLO_ASIN;
  case TH_MHLO_ASINH: return TH_CHLO_ASINH;
  case TH_MHLO_ATANH: return TH_CHLO_ATANH;
  case TH_MHLO_COSH: return TH_CHLO_COSH;
  case TH_MHLO_ERF: return TH_CHLO_ERF;
  default: return TH_CHLO_SINH;
  }
}

// The dimensions in the order of memory, outermost first. A layout lists the innermost first.
static th_dims memory_order(th_op *op, const char *name, int rank) {
  th_ints layout = th_op_ints(op, name);
  th_dims order = th_dims_iota(rank);
  for (int i = 0; i < layout.count; i++)
    order.at[i] = layout.at[rank - 1 - i];
  return order;
}

static th_value *transpose(th_builder *builder, th_value *value, th_dims order) {
  th_ints permutation = th_dims_ints(&order);
  return th_ints_is_iota(permutation) ? value : th_hlo_transpose(builder, value, permutation);
}

// bitcast(x)  =>  transpose(reshape(bitcast_convert(transpose(x)))), which keeps the bytes in
// memory
static bool expand_bitcast(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  th_value *bytes = op->operands[0], *result = op->results[0];
  th_type *element = th_value_element(result);
  int64_t count = th_type_count(bytes->type), from = th_type_size(th_value_element(bytes));
  int64_t to = th_type_size(element), given, wanted;
  if (!from || !to)
    return th_decline(op, "its elements have no size");
  if (!th_checked_multiply(count, from, &given) ||
      !th_checked_multiply(th_type_count(result->type), to, &wanted) || given != wanted)
    return th_op_error(op, "cannot be computed: %s and %s differ in their number of bytes",
                       th_type_str(bytes->type), th_type_str(result->type));
  bytes = transpose(builder, bytes, memory_order(op, "source_layout", th_type_rank(bytes->type)));
  if (from < to)
    bytes = th_hlo_reshape(builder, bytes, TH_INTS(count / (to / from), to / from));
  if (element != th_value_element(op->operands[0]))
    bytes = th_hlo_bitcast_convert(builder, bytes, element);
  th_dims order = memory_order(op, "result_layout", th_type_rank(result->type));
  th_dims shape = th_dims_pick(th_value_shape(result), th_dims_ints(&order));
  bytes = th_hlo_reshape(builder, bytes, th_dims_ints(&shape));
  return th_replace(op, transpose(builder, bytes, th_dims_invert(th_dims_ints(&order))));
}

static bool expand_fusion(th_builder *builder, th_op *op) {
  th_values inner = th_block_inline_copy(builder, th_op_body(op, 0), th_op_operands(op));
  return th_expand_replace_all(builder, op, inner);
}

static bool expand_ragged_dot(th_builder *builder, th_op *op) {
  const char *name = "ragged_dot_dimension_numbers";
  th_attr *numbers = th_hlo_struct_in(th_dialect_find(th_op_context(op), "chlo"),
                                      TH_STRUCT_RAGGED_DOT, th_op_attr(op, name));
  th_named_attrs attrs = TH_NAMED_ATTRS(
      th_named(name, numbers), th_named("precision_config", th_op_attr(op, "precision_config")));
  th_op *dot = TH_HLO_BUILD_OP(builder, .kind = TH_CHLO_RAGGED_DOT, .operands = th_op_operands(op),
                               .results = TH_TYPES(th_op_result_type(op, 0)), .attrs = attrs);
  return dot && th_replace(op, dot->results[0]);
}

static bool expand_topk(th_builder *builder, th_op *op) {
  if (!th_op_int(op, "largest", true))
    return th_expand_top_k(builder, op, TH_HLO_LT);
  th_op *top = TH_BUILD_OP(builder, .kind = TH_CHLO_TOP_K, .operands = th_op_operands(op),
                           .attrs = TH_NAMED_ATTRS(th_named("k", th_op_attr(op, "k"))));
  return top && th_expand_replace_all(builder, op, th_op_results(top));
}

bool th_expand_has_xla_only_rule(int kind) {
  return th_hlo_is_xla_only(kind) && kind != TH_MHLO_RNG_STATE &&
         kind != TH_MHLO_STOCHASTIC_CONVERT;
}

bool th_expand_xla_only_op(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op);
  if (!th_expand_has_xla_only_rule(kind))
    return false;
  switch (kind) {
  // Ops with effects run in the order of the text anyway.
  case TH_MHLO_ADD_DEPENDENCY:
  case TH_MHLO_DOMAIN: return th_expand_replace(builder, op, op->operands[0]);
  case TH_MHLO_BITCAST: return expand_bitcast(builder, op);
  case TH_MHLO_FUSION: return expand_fusion(builder, op);
  case TH_MHLO_RAGGED_DOT: return expand_ragged_dot(builder, op);
  case TH_MHLO_TOPK: return expand_topk(builder, op);
  default:
    return th_expand_replace(builder, op,
                             th_hlo_unary(builder, chlo_function(kind), op->operands[0]));
  }
}
