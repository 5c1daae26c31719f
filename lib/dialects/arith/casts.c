// The casts between numbers. Each keeps the shape, and has its own rule for the element types.
#include "dialects/arith/families.h"
#include "ir/number.h"
#include "tinyhlo/pattern.h"

#include <math.h>

static th_type *from_element(th_op *op) { return th_type_element(th_op_operand_type(op, 0)); }
static th_type *to_element(th_op *op) { return th_type_element(th_op_result_type(op, 0)); }
static bool is_index(th_type *type) { return th_type_kind(type) == TH_TYPE_INDEX; }

static bool is_bits(th_type *type) {
  return th_type_kind(type) == TH_TYPE_FLOAT || th_type_is_int(type, th_type_width(type));
}

// What the op needs and its element types lack, or NULL.
static const char *unmet_rule(int kind, th_type *from, th_type *to) {
  int growth = th_type_width(to) - th_type_width(from);
  switch (kind) {
  case TH_ARITH_EXTSI:
  case TH_ARITH_EXTUI:
  case TH_ARITH_EXTF: return growth > 0 ? NULL : "a result that is wider than the operand";
  case TH_ARITH_TRUNCI:
  case TH_ARITH_TRUNCF: return growth < 0 ? NULL : "a result that is narrower than the operand";
  case TH_ARITH_INDEX_CAST:
  case TH_ARITH_INDEX_CASTUI:
    return is_index(from) != is_index(to) ? NULL
                                          : "an index on one side and an integer on the other";
  case TH_ARITH_BITCAST:
    return is_bits(from) && is_bits(to) && !growth ? NULL
                                                   : "floats or signless integers of one width";
  default: return NULL;
  }
}

static bool verify_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  const char *rule = unmet_rule(th_op_kind(op), from_element(op), to_element(op));
  if (th_type_with_element(from, to_element(op)) != to)
    rule = "one shape on both sides";
  return !rule ||
         th_op_error(op, "needs %s, but casts %s to %s", rule, th_type_str(from), th_type_str(to));
}

// ---- truncf, which may name its rounding

static const char *const roundings[] = {"to_nearest_even", "downward", "upward", "toward_zero",
                                        "to_nearest_away"};

static bool verify_truncf(th_op *op) {
  int64_t rounding = th_op_int(op, "roundingmode", 0);
  if (rounding < 0 || rounding >= TH_COUNT(roundings))
    return th_op_error(op, "needs a 'roundingmode' from 0 to 4, but has %d", (int)rounding);
  return verify_cast(op);
}

// truncf ::= value rounding? (`fastmath` flags)? attr-dict `:` type `to` type
static bool parse_truncf(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  for (int i = 0; i < TH_COUNT(roundings); i++) {
    if (th_parse_optional(parser, roundings[i])) {
      th_op_set_attr(op, "roundingmode",
                     th_attr_get_integer(th_type_get_int(th_op_context(op), 32), i));
      break;
    }
  }
  th_parse_fastmath(parser, op);
  return th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, 0, th_parse_type(parser)) &&
         th_parse_token(parser, "to") && th_parse_add_result(parser, th_parse_type(parser));
}

static void print_truncf(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  if (th_op_attr(op, "roundingmode")) {
    th_print(printer, " ");
    th_print(printer, roundings[th_op_int(op, "roundingmode", 0)]);
  }
  th_print_fastmath(printer, op);
  th_print_attr_dict(printer, op, "roundingmode fastmath");
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, 0));
  th_print(printer, " to ");
  th_print_type(printer, th_op_result_type(op, 0));
}

// ---- Folds

static bool convert_integer(th_op *op, th_integer integer, uint64_t *result) {
  int kind = th_op_kind(op);
  bool is_unsigned =
      kind == TH_ARITH_EXTUI || kind == TH_ARITH_INDEX_CASTUI || kind == TH_ARITH_UITOFP;
  *result = is_unsigned ? integer.as_unsigned : (uint64_t)integer.as_signed;
  if (th_type_kind(to_element(op)) != TH_TYPE_FLOAT)
    return true;
  double number = is_unsigned ? (double)integer.as_unsigned : (double)integer.as_signed;
  *result = th_round_to_result(op, number);
  // Beyond 2^53 the double is rounded already, and rounding it again may go wrong.
  return fabs(number) < 0x1p53 || th_type_is_float(to_element(op), TH_F64);
}

static bool convert_float(th_op *op, double number, uint64_t *result) {
  th_type *to = to_element(op);
  if (th_type_kind(to) == TH_TYPE_FLOAT) {
    *result = th_round_to_result(op, number);
    return !th_op_int(op, "roundingmode", 0) ||
           th_float_from_bits(th_type_float_kind(to), *result) == number;
  }
  bool is_signed = th_op_kind(op) == TH_ARITH_FPTOSI;
  double whole = trunc(number), limit = ldexp(1, th_type_width(to) - is_signed);
  if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
    return false;
  *result = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
  return true;
}

static bool convert(th_op *op, const th_element *operand, uint64_t *result) {
  *result = operand->bits.as_unsigned;
  if (th_op_kind(op) == TH_ARITH_BITCAST)
    return true;
  return th_type_kind(from_element(op)) == TH_TYPE_FLOAT
             ? convert_float(op, operand->real, result)
             : convert_integer(op, operand->bits, result);
}

// Whether casting back with `outer` restores all that `inner` was given.
static bool undoes(th_op *outer, th_op *inner) {
  int first = th_op_kind(inner);
  switch (th_op_kind(outer)) {
  case TH_ARITH_TRUNCI: return first == TH_ARITH_EXTSI || first == TH_ARITH_EXTUI;
  case TH_ARITH_TRUNCF: return first == TH_ARITH_EXTF;
  case TH_ARITH_BITCAST: return first == TH_ARITH_BITCAST;
  case TH_ARITH_INDEX_CAST:
  case TH_ARITH_INDEX_CASTUI:
    return (first == TH_ARITH_INDEX_CAST || first == TH_ARITH_INDEX_CASTUI) &&
           th_type_width(to_element(inner)) >= th_type_width(from_element(inner));
  default: return false;
  }
}

static bool fold_cast(th_op *op, th_folded *result) {
  th_value *operand = th_op_operand(op, 0);
  th_op *inner = th_value_op(operand);
  th_type *type = th_op_result_type(op, 0);
  if (th_value_type(operand) == type)
    return th_fold_to_value(result, operand);
  if (undoes(op, inner) && th_op_operand_type(inner, 0) == type)
    return th_fold_to_value(result, th_op_operand(inner, 0));
  return th_fold_elements(op, result, convert);
}

// The kind of the one cast that does what these two do, or 0.
static int merged_kind(th_op *inner, th_op *outer) {
  int first = th_op_kind(inner), second = th_op_kind(outer);
  switch (second) {
  case TH_ARITH_EXTSI: return first == TH_ARITH_EXTSI || first == TH_ARITH_EXTUI ? first : 0;
  case TH_ARITH_EXTUI:
  case TH_ARITH_EXTF:
  case TH_ARITH_BITCAST: return first == second ? first : 0;
  case TH_ARITH_INDEX_CAST: return first == TH_ARITH_EXTSI ? second : 0;
  case TH_ARITH_INDEX_CASTUI: return first == TH_ARITH_EXTUI ? second : 0;
  case TH_ARITH_TRUNCI: {
    if (first != TH_ARITH_EXTSI && first != TH_ARITH_EXTUI && first != TH_ARITH_TRUNCI)
      return 0;
    int growth = th_type_width(to_element(outer)) - th_type_width(from_element(inner));
    return growth > 0 ? first : growth < 0 ? second : 0;
  }
  default: return 0;
  }
}

static bool merge_casts(th_builder *builder, th_op *op) {
  int kind = merged_kind(th_value_op(th_op_operand(op, 0)), op);
  return kind && th_replace(op, th_arith_cast(builder, kind, th_operand_source(op, 0),
                                              th_op_result_type(op, 0)));
}

#define CAST(name, kind, from, to)                                                                 \
  {                                                                                                \
    name, kind, TH_PURE, .operands = "in:" from, .results = "out:" to,                             \
                         .format = "$in attr-dict `:` type($in) `to` type($out)",                  \
                         .verify = verify_cast, .fold = fold_cast, .canonicalize = merge_casts     \
  }

static const th_op_def ops[] = {
    CAST("extsi", TH_ARITH_EXTSI, "ints", "ints"),
    CAST("extui", TH_ARITH_EXTUI, "ints", "ints"),
    CAST("trunci", TH_ARITH_TRUNCI, "ints", "ints"),
    CAST("sitofp", TH_ARITH_SITOFP, "ints", "floats"),
    CAST("uitofp", TH_ARITH_UITOFP, "ints", "floats"),
    CAST("fptosi", TH_ARITH_FPTOSI, "floats", "ints"),
    CAST("fptoui", TH_ARITH_FPTOUI, "floats", "ints"),
    CAST("index_cast", TH_ARITH_INDEX_CAST, "shaped_ints_or_indices", "shaped_ints_or_indices"),
    CAST("index_castui", TH_ARITH_INDEX_CASTUI, "shaped_ints_or_indices", "shaped_ints_or_indices"),
    CAST("bitcast", TH_ARITH_BITCAST, "any", "any"),
    {"extf", TH_ARITH_EXTF, TH_PURE, .operands = "in:floats", .results = "out:floats",
     .attributes = "fastmath?:stated_fastmath",
     .format = "$in " TH_FASTMATH "attr-dict `:` type($in) `to` type($out)", .verify = verify_cast,
     .fold = fold_cast, .canonicalize = merge_casts},
    {"truncf", TH_ARITH_TRUNCF, TH_PURE, .operands = "in:floats", .results = "out:floats",
     .attributes = "roundingmode?:i32 fastmath?:stated_fastmath", .parse = parse_truncf,
     .print = print_truncf, .verify = verify_truncf, .fold = fold_cast},
};

void th_arith_add_casts(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
