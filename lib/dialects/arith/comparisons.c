// cmpi, cmpf and select. A predicate is the set of outcomes for which it is true, which makes
// evaluating, inverting and mirroring one a matter of bits.
#include "dialects/arith/families.h"
#include "tinyhlo/pattern.h"

#include <math.h>

enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, ORDERED = LESS | EQUAL | GREATER };

const char *const th_cmpi_names[] = {"eq",  "ne",  "slt", "sle", "sgt",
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

static bool is_cmpi_predicate(th_attr *attr) { return th_is_case(attr, TH_COUNT(th_cmpi_names)); }
static bool is_cmpf_predicate(th_attr *attr) { return th_is_case(attr, TH_COUNT(cmpf_names)); }

static const th_constraint constraints[] = {
    {"cmpi_predicate", "an i64 from 0 to 9", .accepts_attr = is_cmpi_predicate},
    {"cmpf_predicate", "an i64 from 0 to 15", .accepts_attr = is_cmpf_predicate},
};

// comparison ::= predicate `,` value `,` value (`fastmath` flags)? attr-dict `:` type
static bool parse_comparison(th_parser *parser, th_op *op) {
  bool is_float = th_op_kind(op) == TH_ARITH_CMPF;
  int predicate = is_float ? th_parse_case(parser, cmpf_names, TH_COUNT(cmpf_names))
                           : th_parse_case(parser, th_cmpi_names, TH_COUNT(th_cmpi_names));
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
  th_print(printer, (is_float ? cmpf_names : th_cmpi_names)[th_arith_predicate(op)]);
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

bool th_cmpi_holds(th_cmpi_predicate predicate, th_integer lhs, th_integer rhs) {
  bool is_less = is_unsigned((int)predicate) ? lhs.as_unsigned < rhs.as_unsigned
                                             : lhs.as_signed < rhs.as_signed;
  return cmpi_outcomes[predicate] & (is_less                          ? LESS
                                     : lhs.as_signed == rhs.as_signed ? EQUAL
                                                                      : GREATER);
}

static bool compare_integers(th_op *op, const th_element *operands, uint64_t *result) {
  *result = th_cmpi_holds(th_arith_predicate(op), operands[0].bits, operands[1].bits);
  return true;
}

// ext(c) != 0, for a condition c
static bool tests_extended_condition(th_op *op) {
  int kind = th_op_kind(th_value_op(th_op_operand(op, 0)));
  th_integer rhs;
  return (kind == TH_ARITH_EXTSI || kind == TH_ARITH_EXTUI) &&
         th_arith_predicate(op) == TH_CMPI_NE &&
         th_value_type(th_operand_source(op, 0)) == th_op_result_type(op, 0) &&
         th_match_integer(th_op_operand(op, 1), &rhs) && !rhs.as_unsigned;
}

static bool fold_cmpi(th_op *op, th_folded *result) {
  if (th_op_operand(op, 0) == th_op_operand(op, 1))
    return th_fold_to_integer(op, result, (cmpi_outcomes[th_arith_predicate(op)] & EQUAL) != 0);
  if (tests_extended_condition(op))
    return th_fold_to_value(result, th_operand_source(op, 0));
  return th_fold_elements(op, result, compare_integers);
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

// ext(x) < ext(y)  =>  x < y. Extending with zeros keeps all but the signed order.
static bool compare_unextended(th_builder *builder, th_op *op) {
  int extension = th_common_extension(op);
  if (!extension)
    return false;
  int predicate = th_arith_predicate(op);
  if (extension == TH_ARITH_EXTUI && predicate >= TH_CMPI_SLT)
    predicate = (int)cmpi_with_outcomes(TH_CMPI_ULT, cmpi_outcomes[predicate]);
  return th_replace(
      op, th_arith_cmpi(builder, predicate, th_operand_source(op, 0), th_operand_source(op, 1)));
}

static bool canonicalize_cmpi(th_builder *builder, th_op *op) {
  return put_constant_right(builder, op) || compare_unextended(builder, op);
}

static bool compare_floats(th_op *op, const th_element *operands, uint64_t *result) {
  double a = operands[0].real, b = operands[1].real;
  int outcome = a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
  *result = (cmpf_outcomes(th_arith_predicate(op)) & outcome) != 0;
  return true;
}

static bool is_nan(th_value *value) {
  double number;
  return th_match_float(value, &number) && isnan(number);
}

static bool fold_cmpf(th_op *op, th_folded *result) {
  bool has_nan = is_nan(th_op_operand(op, 0)) || is_nan(th_op_operand(op, 1));
  int possible = has_nan ? UNORDERED : ORDERED | UNORDERED;
  int accepted = cmpf_outcomes(th_arith_predicate(op)) & possible;
  if (!accepted || accepted == possible)
    return th_fold_to_integer(op, result, accepted != 0);
  return th_fold_elements(op, result, compare_floats);
}

static bool choose(th_op *op, const th_element *operands, uint64_t *result) {
  (void)op;
  *result = operands[operands[0].bits.as_unsigned ? 1 : 2].bits.as_unsigned;
  return true;
}

// a == b ? a : b is b, and a != b ? a : b is a.
static th_value *chosen_anyway(th_op *op) {
  th_op *compare = th_operand_op(op, 0, TH_ARITH_CMPI);
  th_value *a = th_op_operand(op, 1), *b = th_op_operand(op, 2);
  if (!compare || th_arith_predicate(compare) > TH_CMPI_NE)
    return NULL;
  th_value *lhs = th_op_operand(compare, 0), *rhs = th_op_operand(compare, 1);
  if (!(lhs == a && rhs == b) && !(lhs == b && rhs == a))
    return NULL;
  return th_arith_predicate(compare) == TH_CMPI_EQ ? b : a;
}

static bool fold_select(th_op *op, th_folded *result) {
  th_value *if_true = th_op_operand(op, 1), *if_false = th_op_operand(op, 2);
  th_integer condition;
  if (if_true == if_false)
    return th_fold_to_value(result, if_true);
  if (th_match_integer(th_op_operand(op, 0), &condition))
    return th_fold_to_value(result, condition.as_unsigned ? if_true : if_false);
  return th_fold_to_value(result, chosen_anyway(op)) || th_fold_elements(op, result, choose);
}

// c ? 1 : 0  =>  extui(c), and c ? 0 : 1  =>  extui(!c)
static bool extend_condition(th_builder *builder, th_op *op) {
  th_value *bit = th_op_operand(op, 0);
  th_type *type = th_op_result_type(op, 0);
  th_integer a, b;
  if (!th_match_integer(th_op_operand(op, 1), &a) || !th_match_integer(th_op_operand(op, 2), &b) ||
      (a.as_unsigned | b.as_unsigned) != 1 || a.as_unsigned == b.as_unsigned ||
      !th_type_is_int(th_type_element(type), a.width) || th_value_type(bit) != bools_like(type))
    return false;
  if (b.as_unsigned)
    bit = th_arith_binary(builder, TH_ARITH_XORI, bit, th_constant_like(builder, bit, 1));
  return th_replace(op, a.width == 1 ? bit : th_arith_cast(builder, TH_ARITH_EXTUI, bit, type));
}

// c ? (c ? a : b) : d  =>  c ? a : d
static bool skip_same_choice(th_op *op) {
  for (int i = 1; i <= 2; i++) {
    th_op *inner = th_operand_op(op, i, TH_ARITH_SELECT);
    if (inner && inner != op && th_op_operand(inner, 0) == th_op_operand(op, 0)) {
      th_op_set_operand(op, i, th_op_operand(inner, i));
      return true;
    }
  }
  return false;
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

static bool canonicalize_select(th_builder *builder, th_op *op) {
  return drop_negated_condition(builder, op) || extend_condition(builder, op) ||
         skip_same_choice(op);
}

// ---- Bounds

void th_cmpi_bound(th_bounds *bounds, th_value *value, th_cmpi_predicate predicate) {
  static const th_relation relations[] = {TH_LESS, TH_EQUAL, TH_GREATER};
  th_op *op = th_value_op(value);
  if (is_unsigned((int)predicate) || th_type_kind(th_op_operand_type(op, 0)) != TH_TYPE_INDEX)
    return;
  th_affine *lhs = th_bounds_operand(bounds, op, 0), *rhs = th_bounds_operand(bounds, op, 1);
  for (int i = 0; i < TH_COUNT(relations); i++) {
    if (i)
      th_bounds_or(bounds);
    th_bounds_state(bounds, lhs, relations[i], rhs);
    th_bounds_state_number(bounds, th_bounds_get(bounds, value, TH_NO_DIMENSION), TH_EQUAL,
                           cmpi_outcomes[predicate] >> i & 1);
  }
}

static void bound_cmpi(th_bounds *bounds, th_value *value, int dimension) {
  (void)dimension;
  th_cmpi_bound(bounds, value, th_arith_predicate(th_value_op(value)));
}

static void bound_select(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  // One that chooses element by element has the sizes of both choices.
  bool chooses_one = !th_type_is_shaped(th_op_operand_type(op, 0));
  for (int i = 1; i <= 2; i++) {
    if (i == 2 && chooses_one)
      th_bounds_or(bounds);
    th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                    th_bounds_get(bounds, th_op_operand(op, i), dimension));
    if (chooses_one)
      th_bounds_state_number(bounds, th_bounds_operand(bounds, op, 0), TH_EQUAL, i == 1);
  }
}

static const th_op_def ops[] = {
    {"cmpi", TH_ARITH_CMPI, TH_PURE, .operands = "lhs:ints_or_indices rhs:ints_or_indices",
     .results = "result", .attributes = "predicate:cmpi_predicate", .parse = parse_comparison,
     .print = print_comparison, .infer = infer_comparison, .fold = fold_cmpi,
     .canonicalize = canonicalize_cmpi, .bound = bound_cmpi},
    {"cmpf", TH_ARITH_CMPF, TH_PURE, .operands = "lhs:floats rhs:floats", .results = "result",
     .attributes = "predicate:cmpf_predicate fastmath?:fastmath", .parse = parse_comparison,
     .print = print_comparison, .infer = infer_comparison, .fold = fold_cmpf},
    {"select", TH_ARITH_SELECT, TH_PURE, .operands = "condition:bools true_value false_value",
     .results = "result", .parse = parse_select, .print = print_select, .infer = infer_select,
     .fold = fold_select, .canonicalize = canonicalize_select, .bound = bound_select},
};

void th_arith_add_comparisons(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
