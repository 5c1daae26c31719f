// The syntax and checks that ops with carried values share.
#include "dialects/scf/regions.h"

#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

#include <string.h>

// ---- Syntax

bool th_parse_arrow_results(th_parser *parser) {
  return !th_parse_optional(parser, "->") ||
         th_parse_add_results(parser, th_parse_result_types(parser));
}

void th_print_arrow_results(th_printer *printer, th_op *op) {
  if (!th_op_results(op).count)
    return;
  th_print(printer, " -> ");
  th_print_result_types(printer, th_values_types(th_op_context(op), th_op_results(op)));
}

int th_parse_counters(th_parser *parser) {
  th_type *index = th_type_get_index(th_parser_context(parser));
  int count = 0;
  th_parse_token(parser, "(");
  for (; th_parse_more(parser, count, ")"); count++) {
    th_parse_argument(parser, TH_COUNTERS);
    th_parse_set_argument_types(parser, TH_COUNTERS, TH_TYPES(index));
  }
  return count;
}

bool th_parse_then_else(th_parser *parser, const char *terminator) {
  th_parse_region(parser);
  th_parse_ensure_terminator(parser, terminator);
  if (th_parse_optional(parser, "else") && th_parse_region(parser))
    th_parse_ensure_terminator(parser, terminator);
  return th_parse_attr_dict(parser);
}

void th_print_then_else(th_printer *printer, th_op *op, const char *elided) {
  th_print_body(printer, op, 0);
  if (th_op_body(op, 1)) {
    th_print(printer, " else");
    th_print_body(printer, op, 1);
  }
  th_print_attr_dict(printer, op, elided);
}

// assignments ::= `(` (argument `=` value (`,` argument `=` value)*)? `)`
bool th_parse_assignments(th_parser *parser, int operand_group) {
  th_parse_token(parser, "(");
  for (int i = 0; th_parse_more(parser, i, ")"); i++) {
    th_parse_argument(parser, TH_CARRIED);
    th_parse_token(parser, "=");
    th_parse_operand(parser, operand_group);
  }
  return !th_parser_failed(parser);
}

void th_print_assignments(th_printer *printer, th_values arguments, th_values operands) {
  th_print(printer, "(");
  for (int i = 0; i < operands.count; i++) {
    th_print(printer, i ? ", " : "");
    th_print_value(printer, arguments.at[i]);
    th_print(printer, " = ");
    th_print_value(printer, operands.at[i]);
  }
  th_print(printer, ")");
}

bool th_parse_carried(th_parser *parser, const char *keyword, int operand_group) {
  if (!th_parse_optional(parser, keyword))
    return !th_parser_failed(parser);
  if (!th_parse_assignments(parser, operand_group) || !th_parse_token(parser, "->"))
    return false;
  th_types types = th_parse_result_types(parser);
  return th_parse_set_operand_types(parser, operand_group, types) &&
         th_parse_set_argument_types(parser, TH_CARRIED, types) &&
         th_parse_add_results(parser, types);
}

void th_print_carried(th_printer *printer, th_op *loop, const char *keyword, th_values initial) {
  if (!initial.count)
    return;
  th_values arguments = th_block_arguments(th_op_body(loop, 0));
  th_print(printer, " ");
  th_print(printer, keyword);
  th_print_assignments(printer, th_values_after(arguments, arguments.count - initial.count),
                       initial);
  th_print(printer, " -> (");
  th_print_value_types(printer, initial);
  th_print(printer, ")");
}

void th_print_body(th_printer *printer, th_op *op, int region) {
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[region],
                  TH_REGION_NO_ARGUMENTS | (th_op_results(op).count ? 0 : TH_REGION_NO_TERMINATOR));
}

// ---- Verifying

bool th_verify_same_types(th_op *op, const char *name, th_values values, const char *other_name,
                          th_values others) {
  bool are_same = values.count == others.count;
  for (int i = 0; are_same && i < values.count; i++)
    are_same = th_value_type(values.at[i]) == th_value_type(others.at[i]);
  th_context *context = th_op_context(op);
  return are_same ||
         th_op_error(op, "needs its %s, %s, to have the types of its %s, %s", name,
                     th_types_str(context, th_values_types(context, values)), other_name,
                     th_types_str(context, th_values_types(context, others)));
}

bool th_verify_terminator(th_op *op, int region, const char *name) {
  th_block *block = th_op_body(op, region);
  if (!block)
    return th_op_error(op, "needs a block in region #%d", region);
  const char *last = th_op_name(th_block_last(block));
  return strcmp(last, name) == 0 ||
         th_op_error(op, "needs region #%d to end in '%s', but it ends in '%s'", region, name,
                     last);
}

bool th_verify_branch(th_op *op, int region, const char *terminator) {
  if (!th_verify_terminator(op, region, terminator))
    return false;
  if (th_block_arguments(th_op_body(op, region)).count)
    return th_op_error(op, "needs region #%d to have no arguments", region);
  return th_verify_same_types(op, "yielded values", th_op_yielded(op, region), "results",
                              th_op_results(op));
}

bool th_verify_then_else(th_op *op, const char *terminator) {
  if (th_op_results(op).count && !th_op_body(op, 1))
    return th_op_error(op, "has results, so it needs an else block");
  return th_verify_branch(op, 0, terminator) &&
         (!th_op_body(op, 1) || th_verify_branch(op, 1, terminator));
}

bool th_verify_loop(th_op *op, th_type *counter, th_values initial, const char *terminator) {
  if (!th_verify_terminator(op, 0, terminator))
    return false;
  th_values arguments = th_block_arguments(th_op_body(op, 0)), results = th_op_results(op);
  if (!arguments.count || th_value_type(arguments.at[0]) != counter)
    return th_op_error(op, "needs its body to take a counter of type %s first",
                       th_type_str(counter));
  return th_verify_same_types(op, "initial values", initial, "results", results) &&
         th_verify_same_types(op, "carried values", th_values_after(arguments, 1), "results",
                              results) &&
         th_verify_same_types(op, "yielded values", th_op_yielded(op, 0), "results", results);
}

bool th_verify_reduced(th_op *loop) {
  th_values values = th_op_yielded(loop, 0), results = th_op_results(loop);
  if (values.count != results.count)
    return th_op_error(loop, "needs to reduce a value for each of its %d results, but reduces %d",
                       results.count, values.count);
  return th_verify_same_types(th_block_last(th_op_body(loop, 0)), "operands", values,
                              "loop's results", results);
}
