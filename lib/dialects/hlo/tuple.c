// tuple and get_tuple_element.
#include "dialects/hlo/family.h"

static bool infer_tuple(th_op *op, th_inferred *results) {
  th_context *context = th_op_context(op);
  return th_inferred_add(results,
                         th_type_get_tuple(context, th_values_types(context, th_op_operands(op))));
}

static bool infer_element(th_op *op, th_inferred *results) {
  th_types elements = th_type_tuple_elements(th_op_operand_type(op, 0));
  int64_t index = th_op_int(op, "index", 0);
  return th_hlo_check_dimension(op, "get_tuple_element_c1", "index", index, elements.count) &&
         th_inferred_add(results, elements.at[index]);
}

// tuple ::= operands attr-dict `:` tuple-type
static bool parse_tuple(th_parser *parser, th_op *op) {
  (void)op;
  if (!th_parse_operands(parser, 0) || !th_parse_attr_dict(parser) || !th_parse_token(parser, ":"))
    return false;
  th_attr *location = th_parser_loc(parser);
  th_type *type = th_parse_type(parser);
  if (!type || th_type_kind(type) != TH_TYPE_TUPLE)
    return th_parse_error(parser, location, "expected a tuple type");
  return th_parse_set_operand_types(parser, 0, th_type_tuple_elements(type)) &&
         th_parse_add_result(parser, type);
}

static void print_tuple(th_printer *printer, th_op *op) {
  th_hlo_print_operands(printer, op);
  th_print_attr_dict(printer, op, NULL);
  th_print(printer, " : ");
  th_print_type(printer, th_op_result_type(op, 0));
}

static const th_op_def ops[] = {
    {"get_tuple_element", TH_HLO_GET_TUPLE_ELEMENT, TH_PURE, .operands = "operand:tuple",
     .results = "result:value", .attributes = "index:i32",
     .format = "$operand `[` $index `]`" TH_HLO_SIGNATURE, .infer = infer_element},
    {"tuple", TH_HLO_TUPLE, TH_PURE, .operands = "val*:value", .results = "result:tuple",
     .parse = parse_tuple, .print = print_tuple, .infer = infer_tuple},
};

void th_hlo_add_tuple_ops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
