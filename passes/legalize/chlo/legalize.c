// --chlo-legalize-to-stablehlo. An elementwise op becomes its formula, and a broadcasting op
// becomes explicit broadcasts and an elementwise op. What these make may be CHLO again.
#include "legalize/chlo/chlo.h"

#include "dialects/chlo/chlo.h"
#include "legalize/chlo/formulas.h"
#include "legalize/expand/expand.h"

// ---- Broadcasting

// Where the dimensions of an operand go in a result of `rank` dimensions.
static th_dims broadcast_dimensions(th_op *op, th_value *operand, int rank) {
  int own_rank = th_value_shape(operand).count;
  th_ints stated = th_op_ints(op, "broadcast_dimensions");
  if (own_rank < rank && stated.count == own_rank)
    return th_dims_from(stated);
  th_dims dimensions = {0};
  for (int i = rank - own_rank; i < rank; i++)
    th_dims_add(&dimensions, i);
  return dimensions;
}

// The result's shape as a value: in each dimension, the operands' size that is not 1.
static th_value *broadcast_shape(th_builder *builder, th_op *op, int rank) {
  th_type *size_type = th_type_get_tensor(TH_INTS(1), th_type_get_int(th_op_context(op), 32));
  th_value *one = th_hlo_splat(builder, size_type, 1), *sizes[TH_MAX_RANK] = {0};
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_dims dimensions = broadcast_dimensions(op, th_op_operand(op, i), rank);
    for (int d = 0; d < dimensions.count; d++) {
      th_value *size = th_expand_size_of(builder, th_op_operand(op, i), d);
      th_value **known = &sizes[dimensions.at[d]];
      if (*known)
        size = th_hlo_select(builder, th_hlo_compare(builder, TH_HLO_EQ, size, one), *known, size);
      *known = size;
    }
  }
  return th_hlo_concatenate(builder, (th_values){sizes, rank}, 0);
}

static th_value *broadcast_operand(th_builder *builder, th_op *op, int index, th_value *sizes) {
  th_value *operand = th_op_operand(op, index);
  th_ints shape = th_type_shape(th_op_result_type(op, 0));
  th_dims dimensions = broadcast_dimensions(op, operand, shape.count);
  if (!sizes)
    return th_ints_equal(th_value_shape(operand), shape)
               ? operand
               : th_hlo_broadcast_in_dim(builder, operand, shape, th_dims_ints(&dimensions));
  th_attr *list = th_hlo_ints_attr(builder, th_dims_ints(&dimensions));
  return TH_BUILD(builder, .kind = TH_HLO_DYNAMIC_BROADCAST_IN_DIM,
                  .operands = TH_VALUES(operand, sizes),
                  .results = TH_TYPES(th_type_get_tensor(shape, th_value_element(operand))),
                  .attrs = TH_NAMED_ATTRS(th_named("broadcast_dimensions", list)));
}

static th_attr *respell_enum(th_builder *builder, th_op *op, const char *name,
                             th_hlo_enumeration enumeration) {
  int value = th_hlo_enum_value(th_op_attr(op, name), enumeration);
  return value < 0 ? NULL : th_hlo_enum_attr(builder, enumeration, value);
}

// broadcast_add(x, y)  =>  add(broadcast_in_dim(x), broadcast_in_dim(y))
static bool expand_broadcasting(th_builder *builder, th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  int count = th_op_operands(op).count;
  bool is_static = th_type_is_static(type), is_ranked = th_type_rank(type) >= 0;
  for (int i = 0; i < count; i++) {
    is_static &= th_type_is_static(th_op_operand_type(op, i));
    is_ranked &= th_type_rank(th_op_operand_type(op, i)) >= 0;
  }
  if (!is_ranked)
    return th_decline(op, "an operand or the result has no rank");

  th_value *sizes = is_static ? NULL : broadcast_shape(builder, op, th_type_rank(type));
  th_value *operands[3];
  for (int i = 0; i < count; i++)
    operands[i] = broadcast_operand(builder, op, i, sizes);
  th_attr *direction = respell_enum(builder, op, "comparison_direction", TH_HLO_ENUM_DIRECTION);
  th_attr *order = respell_enum(builder, op, "compare_type", TH_HLO_ENUM_COMPARISON_TYPE);
  return th_replace(op,
                    TH_BUILD(builder, .kind = th_chlo_broadcast_kind(op),
                             .operands = {operands, count}, .results = TH_TYPES(type),
                             .attrs = TH_NAMED_ATTRS(th_named("comparison_direction", direction),
                                                     th_named("compare_type", order))));
}

// ---- The other ops

static bool expand_constant(th_builder *builder, th_op *op) {
  return th_expand_replace(builder, op, th_hlo_constant(builder, th_op_attr(op, "value")));
}

static bool expand_constant_like(th_builder *builder, th_op *op) {
  th_attr *number = th_op_attr(op, "value");
  th_type *type = th_op_result_type(op, 0);
  th_value *like = th_op_operand(op, 0);
  if (!th_attr_is(number, TH_ATTR_INTEGER) && !th_attr_is(number, TH_ATTR_FLOAT))
    return th_decline(op, "its value %s is not an integer or a float", th_attr_str(number));
  if (th_type_is_static(type))
    return th_replace(op, th_hlo_constant(builder, th_attr_get_splat(type, number)));
  if (th_type_rank(th_value_type(like)) < 0)
    return th_decline(op, "its operand has no rank");
  th_type *scalar_type = th_type_with_shape(type, (th_ints){0});
  th_value *scalar = th_hlo_constant(builder, th_attr_get_splat(scalar_type, number));
  return th_expand_replace(builder, op,
                           th_expand_broadcast_like(builder, scalar, like, (th_ints){0}));
}

static bool expand_elementwise(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op);
  th_type *element = th_type_element(th_op_operand_type(op, 0));
  bool is_complex = th_type_is_complex(element);
  const th_formula *formula =
      th_formula_find(is_complex ? th_chlo_complex_formulas : th_chlo_elementary_formulas, kind);
  if (!formula && !is_complex)
    formula = th_formula_find(th_chlo_special_formulas, kind);
  if (!formula)
    return th_decline(op, "it is not supported for %s", th_type_str(element));
  return th_formula_rewrite(builder, op, formula);
}

static bool expand(th_builder *builder, th_op *op) {
  switch (th_op_kind(op)) {
  case TH_CHLO_CONSTANT: return expand_constant(builder, op);
  case TH_CHLO_CONSTANT_LIKE: return expand_constant_like(builder, op);
  case TH_CHLO_RAGGED_DOT: return th_expand_ragged_dot(builder, op);
  case TH_CHLO_SCAN: return th_expand_scan(builder, op);
  case TH_CHLO_TOP_K: return th_expand_top_k(builder, op, TH_HLO_GT);
  default:
    return th_chlo_broadcast_kind(op) ? expand_broadcasting(builder, op)
                                      : expand_elementwise(builder, op);
  }
}

// ---- The pass

// Whether every back end runs the op as it is.
static bool is_native(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_CHLO_ACOS:
  case TH_CHLO_ACOSH:
  case TH_CHLO_ASIN:
  case TH_CHLO_ASINH:
  case TH_CHLO_ATAN:
  case TH_CHLO_ATANH:
  case TH_CHLO_COSH:
  case TH_CHLO_ERF:
  case TH_CHLO_ERFC:
  case TH_CHLO_LGAMMA:
  case TH_CHLO_NEXT_AFTER:
  case TH_CHLO_SINH:
  case TH_CHLO_TAN:
  case TH_CHLO_TOP_K: return !th_type_is_complex(th_op_operand_type(op, 0));
  default: return false;
  }
}

static bool is_legal(th_op *op, void *keeps_native) {
  return !th_hlo_is_chlo(th_op_kind(op)) || (*(bool *)keeps_native && is_native(op));
}

static bool legalize(th_pass *pass, th_op *root) {
  bool keeps_native = th_pass_bool(pass, "keep-native");
  th_op *first = th_op_next_nested(root, root);
  while (first && is_legal(first, &keeps_native))
    first = th_op_next_nested(first, root);
  if (!first)
    return true;

  static const th_pattern pattern = {TH_REWRITE(expand)};
  th_pattern_set *set = th_pattern_set_create(th_op_context(root), &keeps_native);
  th_pattern_set_add(set, &pattern, 1);
  bool succeeded = th_convert(root, set, is_legal);
  th_pattern_set_destroy(set);
  return succeeded;
}

static const th_pass_option options[] = {
    {"keep-native", TH_OPTION_BOOL, "false", "Keep the ops that every back end runs as they are"},
    {0},
};

const th_pass_def th_chlo_legalize_pass = {"chlo-legalize-to-stablehlo",
                                           "Expand CHLO ops into StableHLO", .run = legalize,
                                           .options = options};
