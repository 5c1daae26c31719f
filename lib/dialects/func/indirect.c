// Functions as values: func.constant makes one, and func.call_indirect calls it.
#include "dialects/func/func.h"

#include "tinyhlo/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// ---- func.constant

static const char *name_constant(th_op *op, int index) {
  (void)op, (void)index;
  return "f";
}

// The function may come later in the module, and so not have been verified yet.
static bool verify_constant(th_op *op) {
  th_attr *name = th_op_attr(op, "value");
  th_op *function = th_symbol_lookup(op, name);
  if (th_op_kind(function) != TH_FUNC_FUNC)
    return th_op_error(op, "names %s, which is not a function of this module", th_attr_str(name));
  th_type *type = th_op_result_type(op, 0);
  return th_op_attr(function, "function_type") == th_attr_get_type(type) ||
         th_op_error(op, "has the type %s, which is not that of %s", th_type_str(type),
                     th_attr_str(name));
}

th_value *th_func_create_constant(th_builder *builder, th_attr *constant, th_type *type) {
  if (!th_attr_is(constant, TH_ATTR_SYMBOL_REF) || th_type_kind(type) != TH_TYPE_FUNCTION)
    return NULL;
  return TH_BUILD(builder, .kind = TH_FUNC_CONSTANT, .results = TH_TYPES(type),
                  .attrs = TH_NAMED_ATTRS(th_named("value", constant)));
}

// ---- func.call_indirect

enum { CALLEE, ARGUMENTS };

// call-indirect ::= value `(` values `)` attr-dict `:` function-type
static bool parse_call(th_parser *parser, th_op *op) {
  (void)op;
  th_parse_operand(parser, CALLEE);
  th_parse_token(parser, "(");
  th_parse_operands(parser, ARGUMENTS);
  th_parse_token(parser, ")");
  th_parse_attr_dict(parser);
  th_parse_token(parser, ":");
  th_type *type = th_parse_function_type(parser);
  return th_parse_set_operand_type(parser, CALLEE, type) &&
         th_parse_set_operand_types(parser, ARGUMENTS, th_type_inputs(type)) &&
         th_parse_add_results(parser, th_type_results(type));
}

static void print_call(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, CALLEE));
  th_print(printer, "(");
  th_print_values(printer, th_op_operand_group(op, ARGUMENTS));
  th_print(printer, ")");
  th_print_attr_dict(printer, op, NULL);
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, CALLEE));
}

static bool verify_call(th_op *op) {
  th_context *context = th_op_context(op);
  th_type *wanted =
      th_type_get_function(context, th_values_types(context, th_op_operand_group(op, ARGUMENTS)),
                           th_values_types(context, th_op_results(op)));
  return th_op_operand_type(op, CALLEE) == wanted ||
         th_op_error(op, "needs a callee of type %s, but has %s", th_type_str(wanted),
                     th_type_str(th_op_operand_type(op, CALLEE)));
}

// call_indirect(constant @f)  =>  call @f
static bool call_directly(th_builder *builder, th_op *op) {
  th_op *callee = th_value_op(th_op_operand(op, CALLEE));
  if (th_op_kind(callee) != TH_FUNC_CONSTANT)
    return false;
  th_op *call =
      TH_BUILD_OP(builder, .kind = TH_FUNC_CALL, .operands = th_op_operand_group(op, ARGUMENTS),
                  .results = th_type_results(th_op_operand_type(op, CALLEE)),
                  .attrs = TH_NAMED_ATTRS(th_named("callee", th_op_attr(callee, "value"))));
  th_op_replace(op, th_op_results(call));
  return true;
}

static const th_op_def ops[] = {
    {"constant", TH_FUNC_CONSTANT, TH_PURE | TH_CONSTANT, .results = "result",
     .attributes = "value:symbol", .format = "attr-dict $value `:` type($result)",
     .name_result = name_constant, .verify = verify_constant},
    {"call_indirect", TH_FUNC_CALL_INDIRECT, 0, .operands = "callee arguments*",
     .results = "results*", .parse = parse_call, .print = print_call, .verify = verify_call,
     .canonicalize = call_directly},
};

void th_func_add_indirect_calls(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
