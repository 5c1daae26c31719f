// The check ops, which yield nothing and are never erased, and what each check asks for.
#include "dialects/check/check.h"

#include "dialects/hlo/family.h"
#include "ir/dialect.h"

// ---- What a check means

static const th_check custom_calls[] = {
    {"check.expect_eq", .rule = TH_CHECK_EXACT},
    {"check.expect_almost_eq", TH_CHECK_ABSOLUTE, .tolerance = 1e-3},
    {"check.expect_close", TH_CHECK_ULPS, .max_ulps = 3},
};

static bool describe_custom_call(th_op *op, th_check *check) {
  if (th_op_operands(op).count != 2 || th_op_results(op).count ||
      !th_hlo_is_tensor_of(th_op_operand_type(op, 0), TH_ELEMENT_ANY) ||
      !th_types_compatible(th_op_operand_type(op, 0), th_op_operand_type(op, 1)))
    return false;
  for (int i = 0; i < TH_COUNT(custom_calls); i++)
    if (th_hlo_calls(op, custom_calls[i].name)) {
      *check = custom_calls[i];
      return true;
    }
  return false;
}

static bool describe_op(th_op *op, th_check *check) {
  int kind = th_op_kind(op);
  if (kind < TH_CHECK_EXPECT_ALMOST_EQ || kind > TH_CHECK_EXPECT_EQ_CONST)
    return false;
  *check = (th_check){th_op_name(op), .rule = TH_CHECK_EXACT};
  if (kind == TH_CHECK_EXPECT_CLOSE) {
    check->rule = TH_CHECK_ULPS;
    check->min_ulps = (uint64_t)th_op_int(op, "min_ulp_difference", 0);
    check->max_ulps = (uint64_t)th_op_int(op, "max_ulp_difference", 1);
  } else if (kind == TH_CHECK_EXPECT_ALMOST_EQ || kind == TH_CHECK_EXPECT_ALMOST_EQ_CONST) {
    th_attr *tolerance = th_op_attr(op, "tolerance");
    check->rule = TH_CHECK_ABSOLUTE;
    check->tolerance = tolerance ? th_attr_float(tolerance) : 1e-4;
  }
  return true;
}

bool th_check_of(th_op *op, th_check *check) {
  bool is_call = th_op_kind(op) == TH_HLO_CUSTOM_CALL;
  if (is_call ? !describe_custom_call(op, check) : !describe_op(op, check))
    return false;
  check->actual = th_op_operand(op, 0);
  if (th_op_operands(op).count == 2)
    check->expected = th_op_operand(op, 1);
  else
    check->expected_constant = th_op_attr(op, "value");
  return true;
}

// ---- The ops

static bool verify_types(th_op *op) {
  th_type *actual = th_op_operand_type(op, 0);
  th_type *expected = th_op_operands(op).count == 2 ? th_op_operand_type(op, 1)
                                                    : th_attr_type(th_op_attr(op, "value"));
  return th_types_compatible(actual, expected) ||
         th_op_error(op, "compares a %s with a %s", th_type_str(actual), th_type_str(expected));
}

static th_type *setting_type(th_context *context, const char *name) {
  if (strcmp(name, "tolerance") == 0)
    return th_type_get_float(context, TH_F64);
  return th_type_get_integer(context, strcmp(name, "iter") == 0 ? 32 : 64, TH_UNSIGNED);
}

static const char *const settings[] = {"tolerance", "max_ulp_difference", "min_ulp_difference",
                                       "probe_id", "iter"};

// (`,` name `=` literal)*
static bool parse_settings(th_parser *parser, th_op *op) {
  while (th_parse_optional(parser, ",")) {
    int index = th_parse_choice(parser, settings, TH_COUNT(settings));
    if (!th_parse_token(parser, "="))
      return false;
    const char *name = settings[index];
    th_hlo_set_parsed(op, name,
                      th_parse_peek(parser, "\"")
                          ? th_parse_string(parser)
                          : th_parse_untyped_attr(parser, setting_type(th_op_context(op), name)));
  }
  return th_parse_attr_dict(parser);
}

static void print_settings(th_printer *printer, th_op *op) {
  for (int i = 0; i < TH_COUNT(settings); i++) {
    th_attr *value = th_op_attr(op, settings[i]);
    if (!value)
      continue;
    th_print(printer, ", ");
    th_print(printer, settings[i]);
    th_print(printer, " = ");
    if (th_attr_is(value, TH_ATTR_INTEGER) || th_attr_is(value, TH_ATTR_FLOAT))
      th_print_untyped_attr(printer, value);
    else
      th_print_attr(printer, value);
  }
  th_print_attr_dict(printer, op,
                     "value tolerance max_ulp_difference min_ulp_difference probe_id iter");
}

// check ::= operands settings attr-dict `:` (type | a type for each operand)
static bool parse_check(th_parser *parser, th_op *op) {
  if (!th_parse_operands(parser, TH_ALL_GROUPS) || !parse_settings(parser, op) ||
      !th_parse_token(parser, ":"))
    return false;
  th_types types = th_parse_types(parser);
  return types.count == 1 ? th_parse_set_operand_type(parser, TH_ALL_GROUPS, types.at[0])
                          : th_parse_set_operand_types(parser, TH_ALL_GROUPS, types);
}

static void print_check(th_printer *printer, th_op *op) {
  th_values operands = th_op_operands(op);
  th_hlo_print_operands(printer, op);
  print_settings(printer, op);
  th_print(printer, " : ");
  if (th_op_kind(op) != TH_CHECK_EXPECT_CLOSE &&
      th_op_operand_type(op, 0) == th_op_operand_type(op, operands.count - 1))
    operands.count = 1;
  th_print_value_types(printer, operands);
}

// constant-check ::= operand `,` literal settings attr-dict
static bool parse_constant_check(th_parser *parser, th_op *op) {
  return th_parse_operand(parser, 0) && th_parse_token(parser, ",") &&
         th_hlo_set_parsed(op, "value", th_parse_attr(parser)) && parse_settings(parser, op);
}

static void print_constant_check(th_printer *printer, th_op *op) {
  th_hlo_print_operands(printer, op);
  th_print(printer, ", ");
  th_print_attr(printer, th_op_attr(op, "value"));
  print_settings(printer, op);
}

#define OF_TWO                                                                                     \
  .operands = "lhs:tensor rhs:tensor", .parse = parse_check, .print = print_check,                 \
  .verify = verify_types
#define OF_CONSTANT                                                                                \
  .operands = "lhs:tensor", .parse = parse_constant_check, .print = print_constant_check,          \
  .verify = verify_types

static const th_op_def ops[] = {
    {"expect_almost_eq", TH_CHECK_EXPECT_ALMOST_EQ, 0, OF_TWO, .attributes = "tolerance?:float"},
    {"expect_almost_eq_const", TH_CHECK_EXPECT_ALMOST_EQ_CONST, 0, OF_CONSTANT,
     .attributes = "value:dense tolerance?:float"},
    {"expect_close", TH_CHECK_EXPECT_CLOSE, 0, OF_TWO,
     .attributes = "min_ulp_difference?:integer max_ulp_difference?:integer"},
    {"expect_eq", TH_CHECK_EXPECT_EQ, 0, OF_TWO},
    {"expect_eq_const", TH_CHECK_EXPECT_EQ_CONST, 0, OF_CONSTANT, .attributes = "value:dense"},
    {"expect_serialized_eq", TH_CHECK_EXPECT_SERIALIZED_EQ, 0, .operands = "expected:tensor",
     .attributes = "probe_id:string iter?:integer", .parse = parse_check, .print = print_check},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

const th_dialect_def th_check_dialect = {"check", TH_KINDS_CHECK, .load = load};
