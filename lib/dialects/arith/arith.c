// The dialect itself, its constant op, and its builders.
#include "dialects/arith/families.h"
#include "ir/type.h"

#include <inttypes.h>

// ---- arith.constant

static bool infer_constant(th_op *op, th_inferred *results) {
  th_attr *value = th_op_attr(op, "value");
  th_type *type = th_attr_type(value);
  if (th_type_kind(type) == TH_TYPE_INTEGER && th_type_signedness(type) != TH_SIGNLESS)
    return th_op_error(op, "must yield a signless integer, but yields %s", th_type_str(type));
  if (th_attr_is(value, TH_ATTR_STRING))
    return th_op_error(op, "needs a number or dense elements, but has %s", th_attr_str(value));
  if (th_type_scalable_dims(type).count && !th_attr_is_splat(value))
    return th_op_error(op, "needs a splat for the scalable %s", th_type_str(type));
  return th_inferred_add(results, type);
}

// %c4 for an index, %c4_i32, %true, and %cst for the rest.
static const char *name_constant(th_op *op, int index) {
  th_attr *value = th_op_attr(op, "value");
  th_type *type = th_op_result_type(op, index);
  if (!th_attr_is(value, TH_ATTR_INTEGER))
    return "cst";
  int64_t number = th_attr_integer(value);
  if (th_type_is_int(type, 1))
    return number ? "true" : "false";
  if (th_type_kind(type) == TH_TYPE_INDEX)
    return th_context_format(th_op_context(op), "c%" PRId64, number);
  return th_context_format(th_op_context(op), "c%" PRId64 "_i%d", number, th_type_width(type));
}

static const th_op_def ops[] = {
    {"constant", TH_ARITH_CONSTANT, TH_PURE | TH_CONSTANT, .results = "result",
     .attributes = "value:typed", .format = "attr-dict $value", .name_result = name_constant,
     .infer = infer_constant},
};

static void load(th_dialect *dialect) {
  th_arith_add_flag_attrs(dialect);
  th_arith_add_constraints(dialect);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_arith_add_integers(dialect);
  th_arith_add_extended(dialect);
  th_arith_add_floats(dialect);
  th_arith_add_comparisons(dialect);
  th_arith_add_casts(dialect);
}

const th_dialect_def th_arith_dialect = {"arith", TH_KINDS_ARITH, .load = load,
                                         .create_constant = th_arith_create_constant};

// ---- Builders

th_value *th_arith_constant(th_builder *builder, th_attr *value) {
  return TH_BUILD(builder, .kind = TH_ARITH_CONSTANT, .results = TH_TYPES(th_attr_type(value)),
                  .attrs = TH_NAMED_ATTRS(th_named("value", value)));
}

th_value *th_arith_create_constant(th_builder *builder, th_attr *constant, th_type *type) {
  bool is_signless =
      th_type_kind(type) != TH_TYPE_INTEGER || th_type_signedness(type) == TH_SIGNLESS;
  return is_signless && th_attr_type(constant) == type ? th_arith_constant(builder, constant)
                                                       : NULL;
}

th_value *th_arith_index(th_builder *builder, int64_t value) {
  return th_arith_constant(
      builder, th_attr_get_integer(th_type_get_index(th_builder_context(builder)), value));
}

th_value *th_arith_unary(th_builder *builder, int kind, th_value *operand) {
  return th_arith_cast(builder, kind, operand, th_value_type(operand));
}

th_value *th_arith_binary(th_builder *builder, int kind, th_value *lhs, th_value *rhs) {
  return TH_BUILD(builder, .kind = kind, .operands = TH_VALUES(lhs, rhs),
                  .results = TH_TYPES(th_value_type(lhs)));
}

th_value *th_arith_cast(th_builder *builder, int kind, th_value *operand, th_type *type) {
  return TH_BUILD(builder, .kind = kind, .operands = TH_VALUES(operand), .results = TH_TYPES(type));
}

static th_value *compare(th_builder *builder, int kind, int predicate, th_value *lhs,
                         th_value *rhs) {
  th_context *context = th_builder_context(builder);
  th_type *type = th_type_with_element(th_value_type(lhs), th_type_get_int(context, 1));
  return TH_BUILD(builder, .kind = kind, .operands = TH_VALUES(lhs, rhs), .results = TH_TYPES(type),
                  .attrs =
                      TH_NAMED_ATTRS(th_named("predicate", th_attr_get_i64(context, predicate))));
}

th_value *th_arith_cmpi(th_builder *builder, th_cmpi_predicate predicate, th_value *lhs,
                        th_value *rhs) {
  return compare(builder, TH_ARITH_CMPI, (int)predicate, lhs, rhs);
}

th_value *th_arith_cmpf(th_builder *builder, th_cmpf_predicate predicate, th_value *lhs,
                        th_value *rhs) {
  return compare(builder, TH_ARITH_CMPF, (int)predicate, lhs, rhs);
}

th_value *th_arith_select(th_builder *builder, th_value *condition, th_value *if_true,
                          th_value *if_false) {
  return TH_BUILD(builder, .kind = TH_ARITH_SELECT,
                  .operands = TH_VALUES(condition, if_true, if_false),
                  .results = TH_TYPES(th_value_type(if_true)));
}

int th_arith_predicate(th_op *compare) { return (int)th_op_int(compare, "predicate", 0); }

bool th_arith_match_int(th_value *value, int64_t *constant) {
  th_attr *attr = th_value_constant(value);
  if (!th_attr_is(attr, TH_ATTR_INTEGER))
    return false;
  *constant = th_attr_integer(attr);
  return true;
}
