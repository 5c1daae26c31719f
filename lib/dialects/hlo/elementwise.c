// The elementwise ops. Most are one row of the table: operands and result have one type.
#include "dialects/hlo/family.h"

#include <inttypes.h>

// ---- Types

// The most static type that all operands have, or NULL.
static th_type *operand_type(th_op *op) {
  th_values operands = th_op_operands(op);
  th_type *first = th_value_type(operands.at[0]);
  if (operands.count == 1 || first == th_value_type(operands.at[1]))
    return first;
  const char *rule = th_context_format(th_op_context(op), "%s_c1", th_op_definition(op)->name);
  if (!th_hlo_check_elements(op, rule, first, th_value_type(operands.at[1])))
    return NULL;
  return th_hlo_common_shape(op, rule, operands);
}

static bool infer_same(th_op *op, th_inferred *results) {
  return th_inferred_add(results, operand_type(op));
}

// Quantized addends may differ in more than their scales, so the result says what they become.
static bool infer_add(th_op *op, th_inferred *results) {
  if (th_hlo_element_class(th_op_operand_type(op, 0)) & TH_ELEMENT_PLAIN ||
      !th_op_results(op).count)
    return infer_same(op, results);
  th_type *type = th_hlo_common_shape(op, "add_c1", th_op_operands(op));
  return type && th_hlo_verify_quantized_add(op) &&
         th_inferred_add(results,
                         th_type_with_element(type, th_type_element(th_op_result_type(op, 0))));
}

static bool infer_part(th_op *op, th_inferred *results) {
  th_type *type = th_op_operand_type(op, 0), *element = th_type_element(type);
  if (th_type_kind(element) == TH_TYPE_COMPLEX)
    type = th_type_with_element(type, th_type_complex_part(element));
  return th_inferred_add(results, type);
}

static bool infer_truth(th_op *op, th_inferred *results) {
  th_type *type = operand_type(op), *i1 = th_type_get_int(th_op_context(op), 1);
  return type && th_inferred_add(results, th_type_with_element(type, i1));
}

static bool infer_complex(th_op *op, th_inferred *results) {
  th_type *type = operand_type(op);
  if (!type)
    return false;
  th_type *part = th_type_element(type);
  if (!th_type_is_float(part, TH_F32) && !th_type_is_float(part, TH_F64))
    return th_hlo_fail(op, "complex_i1", "the parts must be f32 or f64, but are %s",
                       th_type_str(part));
  return th_inferred_add(results, th_type_with_element(type, th_type_get_complex(part)));
}

static bool infer_convert(th_op *op, th_inferred *results) {
  th_type *stated = th_hlo_stated_type(op), *operand = th_op_operand_type(op, 0);
  return stated && th_inferred_add(results, th_type_with_element(operand, th_type_element(stated)));
}

// Operand `index` has rank 0 or the shape of `type`, which it may make more static.
static th_type *with_scalar_or_shape(th_op *op, const char *rule, th_type *type, int index) {
  th_type *other = th_op_operand_type(op, index);
  if (!type || th_type_rank(other) == 0)
    return type;
  if (!th_hlo_check_shapes(op, rule, other, type))
    return NULL;
  return th_type_is_static(type) ? type : th_hlo_refine_type(type, other);
}

static bool infer_select(th_op *op, th_inferred *results) {
  th_values choices = {th_op_operands(op).at + 1, 2};
  if (!th_hlo_check_elements(op, "select_c2", th_op_operand_type(op, 1), th_op_operand_type(op, 2)))
    return false;
  th_type *common = th_hlo_common_shape(op, "select_c2", choices);
  th_type *type =
      common ? with_scalar_or_shape(op, "select_c1", th_op_operand_type(op, 1), 0) : NULL;
  return type && th_inferred_add(results, th_hlo_refine_type(common, type));
}

static bool infer_clamp(th_op *op, th_inferred *results) {
  th_type *type = th_op_operand_type(op, 1);
  if (!th_hlo_check_elements(op, "clamp_c3", th_op_operand_type(op, 0), type) ||
      !th_hlo_check_elements(op, "clamp_c3", th_op_operand_type(op, 2), type))
    return false;
  type = with_scalar_or_shape(op, "clamp_c1", type, 0);
  return th_inferred_add(results, with_scalar_or_shape(op, "clamp_c2", type, 2));
}

static bool infer_bitcast(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *stated = th_hlo_stated_type(op);
  if (!stated)
    return false;
  if ((th_hlo_element_class(operand) == TH_ELEMENT_COMPLEX) !=
      (th_hlo_element_class(stated) == TH_ELEMENT_COMPLEX))
    return th_hlo_fail(op, "bitcast_convert_c2", "cannot cast %s to %s: only one is complex",
                       th_type_str(operand), th_type_str(stated));
  int from = th_hlo_element_width(operand), to = th_hlo_element_width(stated);
  th_extents shape;
  th_extents_of(operand, &shape);
  if (from > to && !th_hlo_check_rank(op, shape.rank + 1))
    return false;
  bool fits = th_max(from, to) % th_min(from, to) == 0;
  if (from > to)
    shape.at[shape.rank++] = th_extent_sized(from / to);
  else if (from < to)
    fits = fits && shape.rank > 0 && th_sizes_agree(shape.at[--shape.rank].size, to / from);
  if (!fits)
    return th_hlo_fail(op, "bitcast_convert_c1", "cannot regroup %s into elements of %d bits",
                       th_type_str(operand), to);
  return th_hlo_infer_shape(op, results, &shape, th_type_element(stated));
}

// ---- Attributes

static bool verify_accuracy(th_op *op) {
  th_attr *accuracy = th_op_attr(op, "result_accuracy");
  if (!accuracy)
    return true;
  th_attr *atol = th_hlo_field(accuracy, "atol"), *rtol = th_hlo_field(accuracy, "rtol");
  int64_t ulps = th_hlo_int_field(accuracy, "ulps");
  int mode = th_hlo_enum_value(th_hlo_field(accuracy, "mode"), TH_HLO_ENUM_ACCURACY_MODE);
  if (mode != TH_HLO_ACCURACY_TOLERANCE && (atol || rtol || ulps))
    return th_op_error(op, "%s has a tolerance, which only the mode TOLERANCE may have",
                       th_attr_str(accuracy));
  if ((atol && th_attr_float(atol) < 0) || (rtol && th_attr_float(rtol) < 0) || ulps < 0)
    return th_op_error(op, "%s has a negative tolerance", th_attr_str(accuracy));
  return true;
}

static bool verify_reduce_precision(th_op *op) {
  int64_t mantissa_bits = th_op_int(op, "mantissa_bits", 0);
  return th_hlo_check_positive(op, "reduce_precision_c2", "exponent_bits",
                               th_op_int(op, "exponent_bits", 0)) &&
         (mantissa_bits >= 0 || th_hlo_fail(op, "reduce_precision_c3",
                                            "mantissa_bits is negative: %" PRId64, mantissa_bits));
}

// ---- Syntax

static bool parse_plain(th_parser *parser, th_op *op) {
  (void)op;
  return th_parse_operand(parser, 0) && th_hlo_parse_one_type(parser);
}

static void print_with_accuracy(th_printer *printer, th_op *op) {
  th_attr *mode = th_hlo_field(th_op_attr(op, "result_accuracy"), "mode");
  bool is_default = th_hlo_enum_value(mode, TH_HLO_ENUM_ACCURACY_MODE) == TH_HLO_ACCURACY_DEFAULT;
  th_hlo_print_operands(printer, op);
  th_hlo_print_one_type(printer, op, is_default ? "result_accuracy" : NULL);
}

// complex ::= lhs `,` rhs attr-dict `:` (result-type | signature)
static bool parse_complex(th_parser *parser, th_op *op) {
  if (!th_parse_operands(parser, TH_ALL_GROUPS) || !th_parse_attr_dict(parser) ||
      !th_parse_token(parser, ":"))
    return false;
  if (th_parse_peek(parser, "("))
    return th_parse_signature(parser);
  th_type *type = th_parse_type(parser);
  if (!type || !th_hlo_is_tensor_of(type, TH_ELEMENT_COMPLEX))
    return th_parse_error(parser, th_op_loc(op),
                          "expected a tensor of complex numbers as the type");
  th_type *parts = th_type_with_element(type, th_type_complex_part(th_type_element(type)));
  return th_parse_set_operand_type(parser, TH_ALL_GROUPS, parts) &&
         th_parse_add_result(parser, type);
}

static void print_complex(th_printer *printer, th_op *op) {
  th_type *parts = th_op_operand_type(op, 0), *type = th_op_result_type(op, 0);
  th_hlo_print_operands(printer, op);
  th_print_attr_dict(printer, op, NULL);
  th_print(printer, " : ");
  if (parts == th_op_operand_type(op, 1) &&
      parts == th_type_with_element(type, th_type_element(parts)))
    th_print_type(printer, type);
  else
    th_print_signature(printer, op);
}

// select ::= operands attr-dict `:` (predicate-type `,` result-type | signature)
static bool parse_select(th_parser *parser, th_op *op) {
  (void)op;
  if (!th_parse_operands(parser, TH_ALL_GROUPS) || !th_parse_attr_dict(parser) ||
      !th_parse_token(parser, ":"))
    return false;
  if (th_parse_peek(parser, "("))
    return th_parse_signature(parser);
  th_attr *location = th_parser_loc(parser);
  th_types types = th_parse_types(parser);
  if (types.count != 2)
    return th_parse_error(parser, location, "expected the types of the predicate and the result");
  return th_parse_set_operand_types(parser, TH_ALL_GROUPS,
                                    TH_TYPES(types.at[0], types.at[1], types.at[1])) &&
         th_parse_add_result(parser, types.at[1]);
}

static void print_select(th_printer *printer, th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  th_hlo_print_operands(printer, op);
  th_print_attr_dict(printer, op, NULL);
  th_print(printer, " : ");
  if (type == th_op_operand_type(op, 1) && type == th_op_operand_type(op, 2))
    th_print_types(printer, TH_TYPES(th_op_operand_type(op, 0), type));
  else
    th_print_signature(printer, op);
}

// Takes `letter` and a number from the front of `word`. Returns the number, or -1.
static int64_t take_bit_count(th_text *word, char letter) {
  if (!word->size || word->at[0] != letter)
    return -1;
  int64_t number = 0;
  size_t end = 1;
  for (; end < word->size && word->at[end] >= '0' && word->at[end] <= '9'; end++)
    number = th_min(number * 10 + word->at[end] - '0', UINT32_MAX);
  *word = (th_text){word->at + end, word->size - end};
  return end > 1 && number <= INT32_MAX ? number : -1;
}

// reduce_precision ::= operand `,` `format` `=` `e` number `m` number attr-dict `:` type
static bool parse_reduce_precision(th_parser *parser, th_op *op) {
  if (!th_parse_operand(parser, 0) || !th_parse_token(parser, ",") ||
      !th_hlo_parse_key(parser, "format"))
    return false;
  th_attr *location = th_parser_loc(parser);
  th_text word = th_parse_keyword(parser);
  int64_t exponent_bits = take_bit_count(&word, 'e'), mantissa_bits = take_bit_count(&word, 'm');
  if (exponent_bits < 0 || mantissa_bits < 0 || word.size)
    return th_parse_error(parser, location, "expected exponent and mantissa bits, as in e5m10");
  th_type *i32 = th_type_get_int(th_parser_context(parser), 32);
  th_op_set_attr(op, "exponent_bits", th_attr_get_integer(i32, exponent_bits));
  th_op_set_attr(op, "mantissa_bits", th_attr_get_integer(i32, mantissa_bits));
  return th_hlo_parse_one_type(parser);
}

static void print_reduce_precision(th_printer *printer, th_op *op) {
  th_hlo_print_operands(printer, op);
  th_print(printer, ", format = e");
  th_print_int(printer, th_op_int(op, "exponent_bits", 0));
  th_print(printer, "m");
  th_print_int(printer, th_op_int(op, "mantissa_bits", 0));
  th_hlo_print_one_type(printer, op, "exponent_bits mantissa_bits");
}

// ---- The table

#define UNARY(type, hook)                                                                          \
  TH_PURE, .operands = "operand:" type, .results = "result:tensor",                                \
           .format = "$operand" TH_HLO_ONE_TYPE, .infer = hook
// A function whose result may be approximate.
#define APPROXIMATE                                                                                \
  TH_PURE, .operands = "operand:inexact", .results = "result:tensor",                              \
           .attributes = "result_accuracy?:accuracy", .parse = parse_plain,                        \
           .print = print_with_accuracy, .infer = infer_same, .verify = verify_accuracy
#define BINARY(traits, type)                                                                       \
  TH_PURE | (traits), .operands = "lhs:" type " rhs:" type, .results = "result:tensor",            \
                      .format = "$lhs `,` $rhs" TH_HLO_ONE_TYPE, .infer = infer_same

static const th_op_def ops[] = {
    {"abs", TH_HLO_ABS, UNARY("signed_numbers", infer_part)},
    {"cbrt", TH_HLO_CBRT, APPROXIMATE},
    {"ceil", TH_HLO_CEIL, UNARY("reals", infer_same)},
    {"cosine", TH_HLO_COSINE, APPROXIMATE},
    {"count_leading_zeros", TH_HLO_COUNT_LEADING_ZEROS, UNARY("integers", infer_same)},
    {"exp2", TH_HLO_EXP2, APPROXIMATE},
    {"exponential", TH_HLO_EXPONENTIAL, APPROXIMATE},
    {"exponential_minus_one", TH_HLO_EXPONENTIAL_MINUS_ONE, APPROXIMATE},
    {"floor", TH_HLO_FLOOR, UNARY("reals", infer_same)},
    {"imag", TH_HLO_IMAG, UNARY("float_or_complex", infer_part)},
    {"is_finite", TH_HLO_IS_FINITE, UNARY("reals", infer_truth)},
    {"log", TH_HLO_LOG, APPROXIMATE},
    {"log2", TH_HLO_LOG2, APPROXIMATE},
    {"log_plus_one", TH_HLO_LOG_PLUS_ONE, APPROXIMATE},
    {"logistic", TH_HLO_LOGISTIC, APPROXIMATE},
    {"negate", TH_HLO_NEGATE, UNARY("numbers", infer_same)},
    {"not", TH_HLO_NOT, UNARY("bits", infer_same)},
    {"popcnt", TH_HLO_POPCNT, UNARY("integers", infer_same)},
    {"real", TH_HLO_REAL, UNARY("float_or_complex", infer_part)},
    {"round_nearest_afz", TH_HLO_ROUND_NEAREST_AFZ, UNARY("reals", infer_same)},
    {"round_nearest_even", TH_HLO_ROUND_NEAREST_EVEN, UNARY("reals", infer_same)},
    {"rsqrt", TH_HLO_RSQRT, APPROXIMATE},
    {"sign", TH_HLO_SIGN, UNARY("signed_numbers", infer_same)},
    {"sine", TH_HLO_SINE, APPROXIMATE},
    {"sqrt", TH_HLO_SQRT, APPROXIMATE},
    {"tan", TH_HLO_TAN, APPROXIMATE},
    {"tanh", TH_HLO_TANH, APPROXIMATE},

    {"add", TH_HLO_ADD, TH_PURE | TH_COMMUTATIVE, .operands = "lhs:any_tensor rhs:any_tensor",
     .results = "result:any_tensor", .format = "$lhs `,` $rhs" TH_HLO_ONE_TYPE, .infer = infer_add},
    {"and", TH_HLO_AND, BINARY(TH_COMMUTATIVE, "bits")},
    {"atan2", TH_HLO_ATAN2, BINARY(0, "inexact")},
    {"complex", TH_HLO_COMPLEX, TH_PURE, .operands = "lhs:reals rhs:reals",
     .results = "result:tensor", .parse = parse_complex, .print = print_complex,
     .infer = infer_complex},
    {"divide", TH_HLO_DIVIDE, BINARY(0, "numbers")},
    {"maximum", TH_HLO_MAXIMUM, BINARY(TH_COMMUTATIVE, "tensor")},
    {"minimum", TH_HLO_MINIMUM, BINARY(TH_COMMUTATIVE, "tensor")},
    {"multiply", TH_HLO_MULTIPLY, BINARY(TH_COMMUTATIVE, "tensor")},
    {"or", TH_HLO_OR, BINARY(TH_COMMUTATIVE, "bits")},
    {"power", TH_HLO_POWER, BINARY(0, "numbers")},
    {"remainder", TH_HLO_REMAINDER, BINARY(0, "numbers")},
    {"shift_left", TH_HLO_SHIFT_LEFT, BINARY(0, "integers")},
    {"shift_right_arithmetic", TH_HLO_SHIFT_RIGHT_ARITHMETIC, BINARY(0, "integers")},
    {"shift_right_logical", TH_HLO_SHIFT_RIGHT_LOGICAL, BINARY(0, "integers")},
    {"subtract", TH_HLO_SUBTRACT, BINARY(0, "numbers")},
    {"xor", TH_HLO_XOR, BINARY(TH_COMMUTATIVE, "bits")},

    {"bitcast_convert", TH_HLO_BITCAST_CONVERT, TH_PURE, .operands = "operand:any_tensor",
     .results = "result:any_tensor", .format = "$operand" TH_HLO_SIGNATURE, .infer = infer_bitcast},
    {"clamp", TH_HLO_CLAMP, TH_PURE, .operands = "min:tensor operand:tensor max:tensor",
     .results = "result:tensor", .format = "$min `,` $operand `,` $max" TH_HLO_ONE_TYPE,
     .infer = infer_clamp},
    {"fma", TH_HLO_FMA, TH_PURE, .operands = "a:reals b:reals c:reals", .results = "result:tensor",
     .format = "$a `,` $b `,` $c" TH_HLO_ONE_TYPE, .infer = infer_same},
    {"compare", TH_HLO_COMPARE, TH_PURE, .operands = "lhs:tensor rhs:tensor",
     .results = "result:tensor",
     .attributes = "comparison_direction:direction compare_type?:comparison_type",
     .format = "$comparison_direction `,` $lhs `,` $rhs (`,` $compare_type^)?" TH_HLO_SIGNATURE,
     .infer = infer_truth},
    {"convert", TH_HLO_CONVERT, UNARY("tensor", infer_convert)},
    {"reduce_precision", TH_HLO_REDUCE_PRECISION, TH_PURE, .operands = "operand:reals",
     .results = "output:tensor", .attributes = "exponent_bits:i32 mantissa_bits:i32",
     .parse = parse_reduce_precision, .print = print_reduce_precision, .infer = infer_same,
     .verify = verify_reduce_precision},
    {"select", TH_HLO_SELECT, TH_PURE, .operands = "pred:bools on_true:tensor on_false:tensor",
     .results = "result:tensor", .parse = parse_select, .print = print_select,
     .infer = infer_select},
};

void th_hlo_add_elementwise_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
