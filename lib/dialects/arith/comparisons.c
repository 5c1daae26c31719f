// cmpi, cmpf and select. A predicate is the set of outcomes for which it is true, which makes
// evaluating, inverting and mirroring one a matter of bits.
#include "dialects/arith/families.h"
#include "tinyhlo/pattern.h"

#include <math.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, ORDERED = LESS | EQUAL | GREATER };

static const char *const cmpi_names[] = {"eq",  "ne",  "slt", "sle", "sgt",
                                         "sge", "ult", "ule", "ugt", "uge"};
static const int cmpi_outcomes[] = {
    EQUAL, LESS | GREATER,                           // of either signedness
    LESS,  LESS | EQUAL,   GREATER, GREATER | EQUAL, // signed
    LESS,  LESS | EQUAL,   GREATER, GREATER | EQUAL, // unsigned
};

static const char *const cmpf_names[] = {"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                         "ueq",   "ugt", "uge", "ult", "ule", "une", "uno", "true"};

static int cmpf_outcomes(int predicate) {
  static const int ordered[] = {0,    EQUAL,        GREATER,        GREATER | EQUAL,
                                LESS, LESS | EQUAL, LESS | GREATER, ORDERED};
  if (predicate >= TH_CMPF_UNO)
    return predicate == TH_CMPF_UNO ? UNORDERED : UNORDERED | ORDERED;
  return predicate < TH_CMPF_UEQ ? ordered[predicate]
                                 : UNORDERED | ordered[predicate - TH_CMPF_UEQ + TH_CMPF_OEQ];
}

static bool is_unsigned(int predicate) { return predicate >= TH_CMPI_ULT; }

// The cmpi predicate with these outcomes that reads its operands as `model` does.
static th_cmpi_predicate cmpi_with_outcomes(int model, int outcomes) {
  int predicate = is_unsigned(model) ? TH_CMPI_ULT : TH_CMPI_EQ;
  while (cmpi_outcomes[predicate] != outcomes)
    predicate++;
  return predicate;
}

th_cmpi_predicate th_cmpi_invert(th_cmpi_predicate predicate) {
  return cmpi_with_outcomes((int)predicate, ORDERED & ~cmpi_outcomes[predicate]);
}

// ---- Syntax and types

static bool is_below(th_attr *attr, int limit) {
  return th_attr_is(attr, TH_ATTR_INTEGER) && th_type_is_int(th_attr_type(attr), 64) &&
         th_attr_integer(attr) >= 0 && th_attr_integer(attr) < limit;
}

static bool is_cmpi_predicate(th_attr *attr) { return is_below(attr, TH_COUNT(cmpi_names)); }
static bool is_cmpf_predicate(th_attr *attr) { return is_below(attr, TH_COUNT(cmpf_names)); }

static const th_constraint constraints[] = {
    {"cmpi_predicate", "an i64 from 0 to 9", .accepts_attr = is_cmpi_predicate},
    {"cmpf_predicate", "an i64 from 0 to 15", .accepts_attr = is_cmpf_predicate},
};

// comparison ::= predicate `,` value `,` value (`fastmath` flags)? attr-dict `:` type
static bool parse_comparison(th_parser *parser, th_op *op) {
  bool is_float = th_op_kind(op) == TH_ARITH_CMPF;
  int predicate = is_float ? th_parse_choice(parser, cmpf_names, TH_COUNT(cmpf_names))
                           : th_parse_choice(parser, cmpi_names, TH_COUNT(cmpi_names));
  th_op_set_attr(op, "predicate", th_attr_get_i64(th_op_context(op), predicate));
  for (int i = 0; i < 2; i++) {
    th_parse_token(parser, ",");
    th_parse_operand(parser, i);
  }
  if (is_float)
    th_parse_fastmath(parser, op);
  return th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, TH_ALL_GROUPS, th_parse_type(parser));
}

static void print_comparison(th_printer *printer, th_op *op) {
  bool is_float = th_op_kind(op) == TH_ARITH_CMPF;
  th_print(printer, " ");
  th_print(printer, (is_float ? cmpf_names : cmpi_names)[th_arith_predicate(op)]);
  th_print(printer, ", ");
  th_print_values(printer, th_op_operands(op));
  if (is_float)
    th_print_fastmath(printer, op);
  th_print_attr_dict(printer, op, is_float ? "predicate fastmath" : "predicate");
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, 0));
}

static th_type *bools_like(th_type *type) {
  return th_type_with_element(type, th_type_get_int(th_type_context(type), 1));
}

// The type of the last two operands, or NULL.
static th_type *common_type(th_op *op) {
  int count = th_op_operands(op).count;
  th_type *first = th_op_operand_type(op, count - 2), *second = th_op_operand_type(op, count - 1);
  if (first == second)
    return first;
  th_op_error(op, "needs two values of one type, but has %s and %s", th_type_str(first),
              th_type_str(second));
  return NULL;
}

static bool infer_comparison(th_op *op, th_inferred *results) {
  th_type *type = common_type(op);
  return type && th_inferred_add(results, bools_like(type));
}

static bool infer_select(th_op *op, th_inferred *results) {
  th_type *type = common_type(op), *condition = th_op_operand_type(op, 0);
  if (type && th_type_is_shaped(condition) && condition != bools_like(type))
    return th_op_error(op, "needs a condition that is an i1 or has the shape of %s, but has %s",
                       th_type_str(type), th_type_str(condition));
  return th_inferred_add(results, type);
}

// select ::= value `,` value `,` value attr-dict `:` (type `,`)? type
static bool parse_select(th_parser *parser, th_op *op) {
  for (int i = 0; i < 3; i++)
    if ((i && !th_parse_token(parser, ",")) || !th_parse_operand(parser, i))
      return false;
  th_parse_attr_dict(parser);
  th_parse_token(parser, ":");
  th_type *condition = th_type_get_int(th_op_context(op), 1), *type = th_parse_type(parser);
  if (th_parse_optional(parser, ",")) {
    condition = type;
    type = th_parse_type(parser);
  }
  return th_parse_set_operand_type(parser, 0, condition) &&
         th_parse_set_operand_type(parser, TH_ALL_GROUPS, type) &&
         th_parse_add_result(parser, type);
}

static void print_select(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_values(printer, th_op_operands(op));
  th_print_attr_dict(printer, op, NULL);
  th_print(printer, " : ");
  if (th_type_is_shaped(th_op_operand_type(op, 0))) {
    th_print_type(printer, th_op_operand_type(op, 0));
    th_print(printer, ", ");
  }
  th_print_type(printer, th_op_result_type(op, 0));
}

// ---- Folds and patterns

static bool fold_cmpi(th_op *op, th_folded *result) {
  int predicate = th_arith_predicate(op), outcome = EQUAL;
  th_integer a, b;
  if (th_op_operand(op, 0) != th_op_operand(op, 1)) {
    if (!th_match_integer(th_op_operand(op, 0), &a) || !th_match_integer(th_op_operand(op, 1), &b))
      return false;
    bool is_less =
        is_unsigned(predicate) ? a.as_unsigned < b.as_unsigned : a.as_signed < b.as_signed;
    outcome = is_less ? LESS : a.as_signed == b.as_signed ? EQUAL : GREATER;
  }
  return th_fold_to_integer(op, result, (cmpi_outcomes[predicate] & outcome) != 0);
}

// 5 < x  =>  x > 5
static bool put_constant_right(th_builder *builder, th_op *op) {
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  if (!th_value_constant(lhs) || th_value_constant(rhs))
    return false;
  int predicate = th_arith_predicate(op), outcomes = cmpi_outcomes[predicate];
  int mirrored =
      (outcomes & EQUAL) | (outcomes & LESS ? GREATER : 0) | (outcomes & GREATER ? LESS : 0);
  return th_replace(op, th_arith_cmpi(builder, cmpi_with_outcomes(predicate, mirrored), rhs, lhs));
}

static bool fold_cmpf(th_op *op, th_folded *result) {
  double a = 0, b = 0;
  bool has_lhs = th_match_float(th_op_operand(op, 0), &a);
  bool has_rhs = th_match_float(th_op_operand(op, 1), &b);
  int possible = ORDERED | UNORDERED;
  if (isnan(a) || isnan(b))
    possible = UNORDERED;
  else if (has_lhs && has_rhs)
    possible = a < b ? LESS : a > b ? GREATER : EQUAL;
  int accepted = cmpf_outcomes(th_arith_predicate(op)) & possible;
  return (!accepted || accepted == possible) && th_fold_to_integer(op, result, accepted != 0);
}

static bool fold_select(th_op *op, th_folded *result) {
  th_value *condition = th_op_operand(op, 0);
  th_value *if_true = th_op_operand(op, 1), *if_false = th_op_operand(op, 2);
  th_integer a, b;
  if (if_true == if_false)
    return th_fold_to_value(result, if_true);
  if (th_match_integer(condition, &a))
    return th_fold_to_value(result, a.as_unsigned ? if_true : if_false);
  // c ? true : false
  return th_value_type(condition) == th_value_type(if_true) && th_match_integer(if_true, &a) &&
         th_match_integer(if_false, &b) && a.as_unsigned && !b.as_unsigned &&
         th_fold_to_value(result, condition);
}

// !c ? a : b  =>  c ? b : a
static bool drop_negated_condition(th_builder *builder, th_op *op) {
  th_op *negation = th_operand_op(op, 0, TH_ARITH_XORI);
  th_integer mask;
  if (!negation || !th_match_integer(th_op_operand(negation, 1), &mask) || !mask.as_unsigned)
    return false;
  return th_replace(op, th_arith_select(builder, th_op_operand(negation, 0), th_op_operand(op, 2),
                                        th_op_operand(op, 1)));
}

// ---- Bounds

static void bound_cmpi(th_bounds *bounds, th_value *value, int dimension) {
  static const th_relation relations[] = {TH_LESS, TH_EQUAL, TH_GREATER};
  th_op *op = th_value_op(value);
  int predicate = th_arith_predicate(op);
  if (is_unsigned(predicate) || th_type_kind(th_op_operand_type(op, 0)) != TH_TYPE_INDEX)
    return;
  th_affine *lhs = th_bounds_operand(bounds, op, 0), *rhs = th_bounds_operand(bounds, op, 1);
  for (int i = 0; i < TH_COUNT(relations); i++) {
    if (i)
      th_bounds_or(bounds);
    th_bounds_state(bounds, lhs, relations[i], rhs);
    th_bounds_state_number(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                           cmpi_outcomes[predicate] >> i & 1);
  }
}

static void bound_select(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  for (int i = 1; i <= 2; i++) {
    if (i == 2)
      th_bounds_or(bounds);
    th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                    th_bounds_get(bounds, th_op_operand(op, i), dimension));
    if (!th_type_is_shaped(th_op_operand_type(op, 0)))
      th_bounds_state_number(bounds, th_bounds_operand(bounds, op, 0), TH_EQUAL, i == 1);
  }
}

static const th_op_def ops[] = {
    {"cmpi", TH_ARITH_CMPI, TH_PURE, .operands = "lhs:ints_or_indices rhs:ints_or_indices",
     .results = "result", .attributes = "predicate:cmpi_predicate", .parse = parse_comparison,
     .print = print_comparison, .infer = infer_comparison, .fold = fold_cmpi,
     .canonicalize = put_constant_right, .bound = bound_cmpi},
    {"cmpf", TH_ARITH_CMPF, TH_PURE, .operands = "lhs:floats rhs:floats", .results = "result",
     .attributes = "predicate:cmpf_predicate fastmath?:fastmath", .parse = parse_comparison,
     .print = print_comparison, .infer = infer_comparison, .fold = fold_cmpf},
    {"select", TH_ARITH_SELECT, TH_PURE, .operands = "condition:bools true_value false_value",
     .results = "result", .parse = parse_select, .print = print_select, .infer = infer_select,
     .fold = fold_select, .canonicalize = drop_negated_condition, .bound = bound_select},
};

void th_arith_add_comparisons(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
