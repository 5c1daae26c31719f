// Branches, loops, and the ops that order effects. Their regions may use values from outside.
#include "dialects/hlo/family.h"

// ---- if and case

static bool infer_branches(th_op *op, th_inferred *results) {
  bool is_if = th_op_kind(op) == TH_HLO_IF;
  th_context *context = th_op_context(op);
  int count = th_op_regions(op).count;
  if (!count)
    return th_hlo_fail(op, "case_c1", "needs at least one branch");
  th_type *joined = NULL; // a tuple of the result types
  for (int i = 0; i < count; i++) {
    th_values returned = {0};
    if (!th_hlo_region_results(op, i, &returned) ||
        !th_hlo_check_types(op, is_if ? "if_c1" : "case_c2", "a branch's arguments",
                            th_block_arguments(th_op_body(op, i)), (th_types){0}) ||
        (joined && !th_hlo_check_types(op, is_if ? "if_c2" : "case_c3", "each branch's results",
                                       returned, th_type_tuple_elements(joined))))
      return false;
    th_type *types = th_type_get_tuple(context, th_values_types(context, returned));
    joined = joined ? th_hlo_join_types(joined, types) : types;
  }
  th_types types = th_type_tuple_elements(joined);
  for (int i = 0; i < types.count; i++)
    th_inferred_add(results, types.at[i]);
  return true;
}

// ---- while

// A result is the initial value or what the body returned, so its type covers both.
static bool infer_while(th_op *op, th_inferred *results) {
  th_types types = th_values_types(th_op_context(op), th_op_operands(op));
  th_values returned = {0};
  if (!th_hlo_check_predicate(op, "while_c1", 0, types) ||
      !th_hlo_region_results(op, 1, &returned) ||
      !th_hlo_check_types(op, "while_c2", "the body's arguments",
                          th_block_arguments(th_op_body(op, 1)), types) ||
      !th_hlo_check_types(op, "while_c2", "the body's results", returned, types))
    return false;
  for (int i = 0; i < types.count; i++)
    th_inferred_add(results, th_hlo_join_types(types.at[i], th_value_type(returned.at[i])));
  return true;
}

static const char *name_loop_argument(th_op *op, th_value *argument) {
  (void)op, (void)argument;
  return "iterArg";
}

// while ::= `(` (argument `=` operand),* `)` (`:` types)? attributes? `cond` region `do` region
static bool parse_while(th_parser *parser, th_op *op) {
  (void)op;
  th_parse_token(parser, "(");
  for (int i = 0; th_parse_more(parser, i, ")"); i++)
    if (!th_parse_argument(parser, 0) || !th_parse_token(parser, "=") ||
        !th_parse_operand(parser, 0))
      return false;
  if (th_parse_operand_count(parser, 0) && th_parse_token(parser, ":")) {
    th_types types = th_parse_types(parser);
    if (!th_parse_set_operand_types(parser, 0, types) ||
        !th_parse_set_argument_types(parser, 0, types) || !th_parse_add_results(parser, types))
      return false;
  }
  return th_parse_attr_dict_with_keyword(parser) && th_parse_token(parser, "cond") &&
         th_parse_region(parser) && th_parse_token(parser, "do") &&
         th_parse_repeat_arguments(parser) && th_parse_region(parser);
}

static void print_while(th_printer *printer, th_op *op) {
  th_values operands = th_op_operands(op), arguments = th_block_arguments(th_op_body(op, 0));
  th_print(printer, "(");
  for (int i = 0; i < operands.count; i++) {
    th_print(printer, i ? ", " : "");
    th_print_value(printer, arguments.at[i]);
    th_print(printer, " = ");
    th_print_value(printer, operands.at[i]);
  }
  th_print(printer, operands.count ? ") : " : ")");
  th_print_value_types(printer, operands);
  th_print_attr_dict_with_keyword(printer, op, NULL);
  th_print_newline(printer, 0);
  th_print(printer, "cond ");
  th_print_region(printer, th_op_regions(op).at[0], TH_REGION_NO_ARGUMENTS);
  th_print(printer, " do ");
  th_print_rename(printer, th_block_arguments(th_op_body(op, 1)), arguments);
  th_print_region(printer, th_op_regions(op).at[1], TH_REGION_NO_ARGUMENTS);
}

bool th_hlo_needs_generic_form(th_op *op) {
  th_context *context = th_op_context(op);
  if (th_op_kind(op) == TH_HLO_TUPLE)
    return th_op_result_type(op, 0) !=
           th_type_get_tuple(context, th_values_types(context, th_op_operands(op)));
  if (th_op_kind(op) != TH_HLO_WHILE && th_op_kind(op) != TH_HLO_OPTIMIZATION_BARRIER)
    return false;
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_type *type = th_op_operand_type(op, i);
    if (th_op_result_type(op, i) != type)
      return true;
    for (int region = 0; region < th_op_regions(op).count; region++)
      if (th_value_type(th_block_argument(th_op_body(op, region), i)) != type)
        return true;
  }
  return false;
}

// ---- Ordering

// optimization_barrier ::= attr-dict (`(` `)` | operands `:` types)
static bool parse_barrier(th_parser *parser, th_op *op) {
  (void)op;
  th_parse_attr_dict(parser);
  if (th_parse_optional(parser, "("))
    return th_parse_token(parser, ")");
  if (!th_parse_operands(parser, 0) || !th_parse_token(parser, ":"))
    return false;
  th_types types = th_parse_types(parser);
  return th_parse_set_operand_types(parser, 0, types) && th_parse_add_results(parser, types);
}

static void print_barrier(th_printer *printer, th_op *op) {
  th_print_attr_dict(printer, op, NULL);
  if (!th_op_operands(op).count) {
    th_print(printer, "()");
    return;
  }
  th_hlo_print_operands(printer, op);
  th_print(printer, " : ");
  th_print_value_types(printer, th_op_operands(op));
}

bool th_hlo_infer_token(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_hlo_token_type(th_op_dialect(op)));
}

static const th_op_def ops[] = {
    {"after_all", TH_HLO_AFTER_ALL, TH_PURE, .operands = "inputs*:token", .results = "result:token",
     .format = "$inputs" TH_HLO_ONE_TYPE, .infer = th_hlo_infer_token},
    {"case", TH_HLO_CASE, TH_HLO_REGIONS, .operands = "index:scalar_i32",
     .results = "results*:value", .regions = "branches*", .infer = infer_branches},
    {"create_token", TH_HLO_CREATE_TOKEN, TH_PURE, .results = "output:token",
     .format = "attr-dict `:` type($output)", .infer = th_hlo_infer_token},
    {"if", TH_HLO_IF, TH_HLO_REGIONS, .operands = "pred:scalar_bool", .results = "results*:value",
     .regions = "true_branch false_branch", .infer = infer_branches},
    {"optimization_barrier", TH_HLO_OPTIMIZATION_BARRIER, TH_PURE,
     .operands = "operand*:tensor_or_token", .results = "result*:tensor_or_token",
     .parse = parse_barrier, .print = print_barrier, .infer = th_hlo_infer_operand_types},
    {"return", TH_HLO_RETURN, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "$values attr-dict (`:` type($values)^)?"},
    {"while", TH_HLO_WHILE, TH_HLO_REGIONS | TH_LOOP, .operands = "operand*:value",
     .results = "results*:value", .regions = "cond body", .parse = parse_while,
     .print = print_while, .name_argument = name_loop_argument, .infer = infer_while},
};

void th_hlo_add_control_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
