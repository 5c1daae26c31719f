// The syntax, checks and rewrites that ops with carried values share.
#include "dialects/scf/regions.h"

#include "tinyhlo/context.h"
#include "tinyhlo/text.h"

#include <string.h>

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

bool th_parse_iter_args(th_parser *parser, int operand_group) {
  if (!th_parse_optional(parser, "iter_args"))
    return !th_parser_failed(parser);
  if (!th_parse_assignments(parser, operand_group) || !th_parse_token(parser, "->"))
    return false;
  th_types types = th_parse_result_types(parser);
  return th_parse_set_operand_types(parser, operand_group, types) &&
         th_parse_set_argument_types(parser, TH_CARRIED, types) &&
         th_parse_add_results(parser, types);
}

void th_print_iter_args(th_printer *printer, th_op *loop, th_values initial) {
  if (!initial.count)
    return;
  th_print(printer, " iter_args");
  th_print_assignments(printer, th_values_after(th_block_arguments(th_op_body(loop, 0)), 1),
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

bool th_replace_with_body(th_op *op, int region, th_values arguments, int first) {
  th_block *block = th_op_body(op, region);
  for (int i = 0; i < arguments.count; i++)
    th_value_replace_uses(th_block_argument(block, i), arguments.at[i]);
  while (th_block_first(block) != th_block_last(block))
    th_op_move(th_block_first(block), th_before(op));
  th_op_replace(op, th_values_after(th_op_yielded(op, region), first));
  return true;
}
