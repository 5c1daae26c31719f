// Functions, calls and returns.
#include "dialects/func/func.h"

#include "ir/context.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/op.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// ---- Reading a function

// A function's arguments or its results.
typedef struct {
  TH_VECTOR(th_type *) types;
  TH_VECTOR(th_attr *) attrs; // a dictionary for each
  bool has_attrs;
} parameters;

static void add_parameter(th_arena *arena, parameters *list, th_type *type, th_attr *attrs) {
  if (!type)
    return;
  list->has_attrs |= th_attr_entries(attrs).count > 0;
  TH_PUSH(arena, &list->types, type);
  TH_PUSH(arena, &list->attrs,
          attrs ? attrs : th_attr_get_dictionary(th_type_context(type), (th_named_attrs){0}));
}

// parameters ::= ((%name `:`)? type dictionary?),* `)`
static void parse_parameters(th_parser *parser, th_arena *arena, parameters *list, bool are_named) {
  for (int i = 0; th_parse_more(parser, i, ")"); i++) {
    th_attr *attrs = NULL;
    th_type *type = are_named ? th_parse_function_argument(parser, &attrs) : th_parse_type(parser);
    if (!are_named && th_parse_peek(parser, "{"))
      attrs = th_parse_attr(parser);
    add_parameter(arena, list, type, attrs);
  }
}

static th_types types_of(const parameters *list) {
  return (th_types){list->types.at, list->types.count};
}

static void set_parameter_attrs(th_op *op, const char *name, const parameters *list) {
  th_attrs attrs = {list->attrs.at, list->attrs.count};
  if (list->has_attrs)
    th_op_set_attr(op, name, th_attr_get_array(th_op_context(op), attrs));
}

// signature ::= `(` parameters (`->` (type | `(` parameters))?
static void parse_signature(th_parser *parser, th_op *op) {
  th_context *context = th_op_context(op);
  th_arena arena = th_context_scratch(context);
  parameters arguments = {0}, results = {0};
  th_parse_token(parser, "(");
  parse_parameters(parser, &arena, &arguments, th_parse_peek(parser, "%"));
  if (th_parse_optional(parser, "->")) {
    if (th_parse_optional(parser, "("))
      parse_parameters(parser, &arena, &results, false);
    else
      add_parameter(&arena, &results, th_parse_type(parser), NULL);
  }
  th_func_set_type(op, th_type_get_function(context, types_of(&arguments), types_of(&results)));
  set_parameter_attrs(op, "arg_attrs", &arguments);
  set_parameter_attrs(op, "res_attrs", &results);
  th_arena_free(&arena);
}

// func ::= visibility? @name signature (`attributes` dictionary)? region?
static bool parse_func(th_parser *parser, th_op *op) {
  static const char *const visibilities[] = {"public", "private", "nested"};
  for (int i = 0; i < TH_COUNT(visibilities) && !th_op_attr(op, "sym_visibility"); i++)
    if (th_parse_optional(parser, visibilities[i]))
      th_op_set_attr(op, "sym_visibility", th_attr_get_string(th_op_context(op), visibilities[i]));
  th_op_set_attr(op, "sym_name", th_parse_symbol_name(parser));
  parse_signature(parser, op);
  if (!th_parse_attr_dict_with_keyword(parser))
    return false;
  if (!th_parse_peek(parser, "{") || th_parse_peek(parser, "{-#"))
    return true;
  return th_parse_region(parser) &&
         (th_op_body(op, 0) || th_op_error(op, "has an empty body; a declaration has no braces"));
}

// ---- Writing a function

// `list` is the op's arg_attrs or res_attrs, or NULL. So is the result if there are none.
static th_attr *attrs_at(th_attr *list, int index) {
  th_attr *attrs = list ? th_attr_elements(list).at[index] : NULL;
  return th_attr_entries(attrs).count ? attrs : NULL;
}

// The arguments of `body` give the names, unless that is NULL.
static void print_parameters(th_printer *printer, th_types types, th_attr *list, th_block *body) {
  th_print(printer, "(");
  for (int i = 0; i < types.count; i++) {
    th_attr *attrs = attrs_at(list, i);
    th_print(printer, i ? ", " : "");
    if (body) {
      th_print_function_argument(printer, th_block_argument(body, i), attrs);
      continue;
    }
    th_print_type(printer, types.at[i]);
    if (attrs) {
      th_print(printer, " ");
      th_print_attr(printer, attrs);
    }
  }
  th_print(printer, ")");
}

static void print_func(th_printer *printer, th_op *op) {
  th_attr *visibility = th_op_attr(op, "sym_visibility");
  th_attr *result_attrs = th_op_attr(op, "res_attrs");
  th_types results = th_type_results(th_func_type(op));
  th_block *body = th_op_body(op, 0);
  th_print(printer, " ");
  if (visibility) {
    th_print(printer, th_attr_string(visibility));
    th_print(printer, " ");
  }
  th_print_symbol_name(printer, th_symbol_name(op));
  print_parameters(printer, th_type_inputs(th_func_type(op)), th_op_attr(op, "arg_attrs"), body);
  if (results.count) {
    th_print(printer, " -> ");
    if (results.count == 1 && !attrs_at(result_attrs, 0))
      th_print_result_types(printer, results);
    else
      print_parameters(printer, results, result_attrs, NULL);
  }
  th_print_attr_dict_with_keyword(printer, op,
                                  "sym_name sym_visibility function_type arg_attrs res_attrs");
  if (body) {
    th_print(printer, " ");
    th_print_region(printer, th_op_regions(op).at[0], TH_REGION_NO_ARGUMENTS);
  }
}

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

// The message reads "has `what` (...), but @function `verb` (...)".
static bool check_types(th_op *op, const char *what, th_values values, th_op *function,
                        const char *verb, th_types wanted) {
  bool matches = values.count == wanted.count;
  for (int i = 0; matches && i < values.count; i++)
    matches = th_value_type(values.at[i]) == wanted.at[i];
  th_context *context = th_op_context(op);
  return matches ||
         th_op_error(op, "has %s %s, but @%s %s %s", what,
                     th_types_str(context, th_values_types(context, values)),
                     th_attr_string(th_symbol_name(function)), verb, th_types_str(context, wanted));
}

static bool check_attr_count(th_op *op, const char *name, int wanted) {
  th_attr *list = th_op_attr(op, name);
  return !list || th_attr_elements(list).count == wanted ||
         th_op_error(op, "needs %d dictionaries in '%s', but has %d", wanted, name,
                     th_attr_elements(list).count);
}

static bool verify_func(th_op *op) {
  th_types inputs = th_type_inputs(th_func_type(op));
  if (!check_attr_count(op, "arg_attrs", inputs.count) ||
      !check_attr_count(op, "res_attrs", th_type_results(th_func_type(op)).count))
    return false;
  th_block *body = th_op_body(op, 0);
  if (!body)
    return !th_symbol_is_public(op) ||
           th_op_error(op, "has no body, so it must be declared 'private'");
  return check_types(op, "the block arguments", th_block_arguments(body), op, "takes", inputs);
}

static bool verify_return(th_op *op) {
  th_op *function = th_op_parent(op);
  if (th_op_kind(function) != TH_FUNC_FUNC)
    return th_op_error(op, "must be directly inside a 'func.func'");
  return check_types(op, "the operands", th_op_operands(op), function, "returns",
                     th_type_results(th_func_type(function)));
}

// The callee may come later in the module, and so not have been verified yet.
static bool verify_call(th_op *op) {
  th_attr *name = th_op_attr(op, "callee");
  th_op *callee = th_symbol_lookup(op, name);
  if (th_op_kind(callee) != TH_FUNC_FUNC ||
      !holds_function_type(th_op_attr(callee, "function_type")))
    return th_op_error(op, "calls %s, which is not a function of this module", th_attr_str(name));
  th_type *type = th_func_type(callee);
  return check_types(op, "the operands", th_op_operands(op), callee, "takes",
                     th_type_inputs(type)) &&
         check_types(op, "the results", th_op_results(op), callee, "returns",
                     th_type_results(type));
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
     .regions = "body", .parse = parse_func, .print = print_func, .default_dialect = "func",
     .verify = verify_func},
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
}

const th_dialect_def th_func_dialect = {"func", TH_KINDS_FUNC, .load = load};
