// Pieces of syntax for the ops whose text no format describes.
#include "dialects/hlo/family.h"
#include "ir/op.h"

bool th_hlo_parse_key(th_parser *parser, const char *name) {
  return th_parse_token(parser, name) && th_parse_token(parser, "=");
}

bool th_hlo_set_parsed(th_op *op, const char *name, th_attr *value) {
  if (value)
    th_op_set_attr(op, name, value);
  return value;
}

bool th_hlo_parse_signature(th_parser *parser) {
  return th_parse_attr_dict(parser) && th_parse_token(parser, ":") && th_parse_signature(parser);
}

bool th_hlo_parse_one_type(th_parser *parser) {
  if (!th_parse_attr_dict(parser) || !th_parse_token(parser, ":"))
    return false;
  if (th_parse_peek(parser, "("))
    return th_parse_signature(parser);
  th_type *type = th_parse_type(parser);
  return th_parse_set_operand_type(parser, TH_ALL_GROUPS, type) &&
         th_parse_add_result(parser, type);
}

void th_hlo_print_signature(th_printer *printer, th_op *op, const char *elided) {
  th_print_attr_dict(printer, op, elided);
  th_print(printer, " : ");
  th_print_signature(printer, op);
}

void th_hlo_print_one_type(th_printer *printer, th_op *op, const char *elided) {
  th_type *type = th_op_result_type(op, 0);
  for (int i = 0; i < op->operand_count; i++)
    if (th_op_operand_type(op, i) != type) {
      th_hlo_print_signature(printer, op, elided);
      return;
    }
  th_print_attr_dict(printer, op, elided);
  th_print(printer, " : ");
  th_print_type(printer, type);
}

void th_hlo_print_operands(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_values(printer, th_op_operands(op));
}

const char *th_hlo_name_result(th_op *op, int index) {
  return th_attr_string(th_op_info_signature(op->info)->results.at[index].name);
}

// constant ::= attr-dict literal
//            | `(` `)` `<` dictionary `>` attr-dict `:` `(` `)` `->` type
// The second form is for a quantized result, whose type is not that of its literal.
bool th_hlo_parse_constant(th_parser *parser, th_op *op) {
  if (th_parse_optional(parser, "(")) {
    th_parse_token(parser, ")");
    if (th_parse_optional(parser, "<") && th_parse_attr_dict(parser))
      th_parse_token(parser, ">");
    return th_hlo_parse_signature(parser);
  }
  th_parse_attr_dict(parser);
  th_attr *location = th_parser_loc(parser), *value = th_parse_attr(parser);
  if (value && !th_attr_type(value))
    return th_parse_error(parser, location, "expected a tensor literal, such as dense<...>");
  return th_hlo_set_parsed(op, "value", value) && th_parse_add_result(parser, th_attr_type(value));
}

void th_hlo_print_constant(th_printer *printer, th_op *op) {
  th_attr *value = th_op_attr(op, "value");
  if (th_attr_type(value) == th_op_result_type(op, 0)) {
    th_print_attr_dict(printer, op, "value");
    th_print(printer, " ");
    th_print_attr(printer, value);
    return;
  }
  th_print(printer, "() <{value = ");
  th_print_attr(printer, value);
  th_print(printer, "}>");
  th_hlo_print_signature(printer, op, "value");
}
