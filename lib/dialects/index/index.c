// The ops borrow arith's folds and bounds. As the width of an index is open, constants fold only if
// the answer in 64 bits, cut to 32, is the answer in 32.
#include "dialects/index/index.h"

#include "dialects/arith/families.h"

#include <assert.h>
#include <inttypes.h>

static_assert(TH_INDEX_SHRU - TH_INDEX_ADD == TH_ARITH_SHRUI - TH_ARITH_ADDI,
              "the binary ops are in arith's order");

int th_index_arith_kind(int kind) {
  switch (kind) {
  case TH_INDEX_CONSTANT:
  case TH_INDEX_BOOL_CONSTANT: return TH_ARITH_CONSTANT;
  case TH_INDEX_SIZEOF: return 0;
  case TH_INDEX_CMP: return TH_ARITH_CMPI;
  case TH_INDEX_CASTS: return TH_ARITH_INDEX_CAST;
  case TH_INDEX_CASTU: return TH_ARITH_INDEX_CASTUI;
  default: return kind - TH_INDEX_ADD + TH_ARITH_ADDI;
  }
}

static th_integer narrow(th_integer integer) { return th_integer_of(integer.as_unsigned, 32); }
static bool is_narrow(th_integer integer) { return narrow(integer).as_signed == integer.as_signed; }

// ---- Constants

static const char *name_constant(th_op *op, int index) {
  (void)index;
  int64_t value = th_op_int(op, "value", 0);
  if (th_op_kind(op) == TH_INDEX_BOOL_CONSTANT)
    return value ? "true" : "false";
  return th_context_format(th_op_context(op), "idx%" PRId64, value);
}

static th_value *create_constant(th_builder *builder, th_attr *constant, th_type *type) {
  bool is_bool = th_type_is_int(type, 1);
  if (th_attr_type(constant) != type || (!is_bool && th_type_kind(type) != TH_TYPE_INDEX))
    return th_arith_create_constant(builder, constant, type);
  return TH_BUILD(builder, .kind = is_bool ? TH_INDEX_BOOL_CONSTANT : TH_INDEX_CONSTANT,
                  .results = TH_TYPES(type), .attrs = TH_NAMED_ATTRS(th_named("value", constant)));
}

// ---- Binary ops

static bool fold_binary(th_op *op, th_folded *result) {
  int kind = th_index_arith_kind(th_op_kind(op));
  th_integer a, b;
  uint64_t wide, cut;
  if (!th_match_integer(th_op_operand(op, 1), &b))
    return th_arith_fold_identity(op, kind, result);
  if (!th_match_integer(th_op_operand(op, 0), &a))
    return is_narrow(b) && th_arith_fold_identity(op, kind, result);
  return th_arith_evaluate(kind, a, b, &wide) &&
         th_arith_evaluate(kind, narrow(a), narrow(b), &cut) && (uint32_t)wide == (uint32_t)cut &&
         th_fold_to_integer(op, result, wide);
}

static void bound_binary(th_bounds *bounds, th_value *value, int dimension) {
  th_arith_bound_as(bounds, value, dimension, th_index_arith_kind(th_op_kind(th_value_op(value))));
}

static bool may_trap(th_op *op) {
  return th_arith_may_trap_as(op, th_index_arith_kind(th_op_kind(op)));
}

// ---- casts and castu

static bool verify_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  bool from_index = th_type_kind(from) == TH_TYPE_INDEX;
  return (th_type_kind(from_index ? from : to) == TH_TYPE_INDEX &&
          th_type_kind(from_index ? to : from) == TH_TYPE_INTEGER) ||
         th_op_error(op,
                     "needs an index on one side and an integer on the other, but casts %s to %s",
                     th_type_str(from), th_type_str(to));
}

static bool fold_cast(th_op *op, th_folded *result) {
  th_type *to = th_op_result_type(op, 0);
  bool is_signed = th_op_kind(op) == TH_INDEX_CASTS;
  th_integer x;
  if (!th_match_integer(th_op_operand(op, 0), &x))
    return false;
  bool shows_width = th_type_kind(to) != TH_TYPE_INDEX && th_type_width(to) > 32 &&
                     (is_signed ? !is_narrow(x) : x.as_unsigned > UINT32_MAX);
  return !shows_width &&
         th_fold_to_integer(op, result, is_signed ? (uint64_t)x.as_signed : x.as_unsigned);
}

// ---- cmp

th_cmpi_predicate th_index_predicate(th_op *cmp) {
  return (th_cmpi_predicate)th_attr_integer(th_attr_parameters(th_op_attr(cmp, "pred")));
}

static th_attr *parse_name(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  int predicate = th_parse_choice(parser, th_cmpi_names, TH_CMPI_UGE + 1);
  th_attr *number = th_attr_get_i64(th_parser_context(parser), predicate);
  return predicate < 0 ? NULL : th_attr_get_dialect(dialect, def, number);
}

static void print_name(th_printer *printer, th_op *op, th_attr *predicate) {
  (void)op;
  th_print(printer, th_cmpi_names[th_attr_integer(th_attr_parameters(predicate))]);
}

// #index<cmp_predicate slt>
static th_attr *parse_attr(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  th_parse_token(parser, "<");
  th_parse_token(parser, "cmp_predicate");
  th_attr *predicate = parse_name(parser, dialect, def);
  return th_parse_token(parser, ">") ? predicate : NULL;
}

static void print_attr(th_printer *printer, th_attr *predicate) {
  th_print(printer, "<cmp_predicate ");
  print_name(printer, NULL, predicate);
  th_print(printer, ">");
}

static const th_attr_def predicate_attr = {"", .parse = parse_attr, .print = print_attr};

static bool is_predicate(th_attr *attr) { return th_attr_definition(attr) == &predicate_attr; }

static th_attr *parse_predicate(th_parser *parser, th_op *op) {
  return parse_name(parser, th_op_dialect(op), &predicate_attr);
}

static const th_constraint predicate_constraint = {"predicate", "an #index<cmp_predicate ...>",
                                                   .accepts_attr = is_predicate,
                                                   .parse = parse_predicate, .print = print_name};

static bool fold_cmp(th_op *op, th_folded *result) {
  th_cmpi_predicate predicate = th_index_predicate(op);
  th_integer a = th_integer_of(0, 64), b = a;
  if (th_op_operand(op, 0) != th_op_operand(op, 1) &&
      !(th_match_integer(th_op_operand(op, 0), &a) && th_match_integer(th_op_operand(op, 1), &b)))
    return false;
  bool holds = th_cmpi_holds(predicate, a, b);
  return holds == th_cmpi_holds(predicate, narrow(a), narrow(b)) &&
         th_fold_to_integer(op, result, holds);
}

static void bound_cmp(th_bounds *bounds, th_value *value, int dimension) {
  (void)dimension;
  th_cmpi_bound(bounds, value, th_index_predicate(th_value_op(value)));
}

// ---- The table

#define CONSTANT(name, kind, type)                                                                 \
  {                                                                                                \
    name, kind, TH_PURE | TH_CONSTANT, .results = "result:" type, .attributes = "value:" type,     \
                                       .format = "attr-dict $value", .name_result = name_constant  \
  }
#define CAST(name, kind)                                                                           \
  {                                                                                                \
    name, kind, TH_PURE, .operands = "input", .results = "output",                                 \
                         .format = "$input attr-dict `:` type($input) `to` type($output)",         \
                         .verify = verify_cast, .fold = fold_cast                                  \
  }
#define BINARY(name, kind, traits)                                                                 \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES | (traits),                                                \
        .operands = "lhs:index rhs:index", .results = "result:index",                              \
        .format = "$lhs `,` $rhs attr-dict", .fold = fold_binary, .bound = bound_binary,           \
        .may_trap = may_trap                                                                       \
  }

static const th_op_def ops[] = {
    CONSTANT("constant", TH_INDEX_CONSTANT, "index"),
    CONSTANT("bool.constant", TH_INDEX_BOOL_CONSTANT, "bool"),
    {"sizeof", TH_INDEX_SIZEOF, TH_PURE, .results = "result:index", .format = "attr-dict"},
    {"cmp", TH_INDEX_CMP, TH_PURE, .operands = "lhs:index rhs:index", .results = "result:bool",
     .attributes = "pred:predicate", .format = "$pred `(` $lhs `,` $rhs `)` attr-dict",
     .fold = fold_cmp, .bound = bound_cmp},
    CAST("casts", TH_INDEX_CASTS),
    CAST("castu", TH_INDEX_CASTU),
    BINARY("add", TH_INDEX_ADD, TH_COMMUTATIVE),
    BINARY("sub", TH_INDEX_SUB, 0),
    BINARY("mul", TH_INDEX_MUL, TH_COMMUTATIVE),
    BINARY("divs", TH_INDEX_DIVS, 0),
    BINARY("divu", TH_INDEX_DIVU, 0),
    BINARY("ceildivs", TH_INDEX_CEILDIVS, 0),
    BINARY("ceildivu", TH_INDEX_CEILDIVU, 0),
    BINARY("floordivs", TH_INDEX_FLOORDIVS, 0),
    BINARY("rems", TH_INDEX_REMS, 0),
    BINARY("remu", TH_INDEX_REMU, 0),
    BINARY("mins", TH_INDEX_MINS, TH_COMMUTATIVE),
    BINARY("minu", TH_INDEX_MINU, TH_COMMUTATIVE),
    BINARY("maxs", TH_INDEX_MAXS, TH_COMMUTATIVE),
    BINARY("maxu", TH_INDEX_MAXU, TH_COMMUTATIVE),
    BINARY("and", TH_INDEX_AND, TH_COMMUTATIVE),
    BINARY("or", TH_INDEX_OR, TH_COMMUTATIVE),
    BINARY("xor", TH_INDEX_XOR, TH_COMMUTATIVE),
    BINARY("shl", TH_INDEX_SHL, 0),
    BINARY("shrs", TH_INDEX_SHRS, 0),
    BINARY("shru", TH_INDEX_SHRU, 0),
};

static void load(th_dialect *dialect) {
  th_dialect_add_attrs(dialect, &predicate_attr, 1);
  th_dialect_add_constraints(dialect, &predicate_constraint, 1);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_index_dialect = {"index", TH_KINDS_INDEX, .load = load,
                                         .create_constant = create_constant};
