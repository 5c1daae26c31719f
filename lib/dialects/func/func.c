// Functions, calls and returns.
#include "dialects/func/func.h"

#include "ir/context.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// ---- Rules

static bool holds_function_type(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_TYPE) && th_type_kind(th_attr_type(attr)) == TH_TYPE_FUNCTION;
}

static bool holds_dictionaries(th_attr *attr) {
  if (!th_attr_is(attr, TH_ATTR_ARRAY))
    return false;
  th_attrs elements = th_attr_elements(attr);
  for (int i = 0; i < elements.count; i++)
    if (!th_attr_is(elements.at[i], TH_ATTR_DICTIONARY))
      return false;
  return true;
}

// The verifier checks the types of functions, calls and returns, for the traits that they have.
static bool verify_return(th_op *op) {
  return th_op_kind(th_op_parent(op)) == TH_FUNC_FUNC ||
         th_op_error(op, "must be directly inside a 'func.func'");
}

static bool verify_call(th_op *op) {
  th_attr *name = th_op_attr(op, "callee");
  return th_op_kind(th_symbol_lookup(op, name)) == TH_FUNC_FUNC ||
         th_op_error(op, "calls %s, which is not a 'func.func'", th_attr_str(name));
}

// ---- The dialect

static const th_constraint constraints[] = {
    {"function_type", "a function type", .accepts_attr = holds_function_type},
    {"dictionaries", "an array of dictionaries", .accepts_attr = holds_dictionaries},
};

static const th_op_def ops[] = {
    {"func", TH_FUNC_FUNC, TH_ISOLATED | TH_SYMBOL | TH_FUNCTION,
     .attributes = "sym_name:string function_type:function_type sym_visibility?:string "
                   "arg_attrs?:dictionaries res_attrs?:dictionaries no_inline?:unit",
     .regions = "body", .parse = th_parse_function, .print = th_print_function,
     .default_dialect = "func"},
    {"return", TH_FUNC_RETURN, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "attr-dict ($values^ `:` type($values))?", .verify = verify_return},
    {"call", TH_FUNC_CALL, TH_CALL, .operands = "arguments*", .results = "results*",
     .attributes = "callee:symbol arg_attrs?:dictionaries res_attrs?:dictionaries no_inline?:unit",
     .format = "$callee `(` operands `)` attr-dict `:` functional-type(operands, results)",
     .verify = verify_call},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_func_add_indirect_calls(dialect);
}

const th_dialect_def th_func_dialect = {"func", TH_KINDS_FUNC, .load = load,
                                        .create_constant = th_func_create_constant};
