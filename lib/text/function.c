// The syntax of func.func, for any op with the trait TH_FUNCTION.
#include "ir/flow.h"
#include "tinyhlo/text.h"

// ---- Reading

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
  th_type *type = th_type_get_function(context, types_of(&arguments), types_of(&results));
  th_op_set_attr(op, "function_type", th_attr_get_type(type));
  set_parameter_attrs(op, "arg_attrs", &arguments);
  set_parameter_attrs(op, "res_attrs", &results);
  th_arena_free(&arena);
}

// func ::= visibility? @name signature (`attributes` dictionary)? region?
bool th_parse_function(th_parser *parser, th_op *op) {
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

// ---- Writing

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

void th_print_function(th_printer *printer, th_op *op) {
  th_attr *visibility = th_op_attr(op, "sym_visibility");
  th_attr *result_attrs = th_op_attr(op, "res_attrs");
  th_types results = th_type_results(th_function_type(op));
  th_block *body = th_op_body(op, 0);
  th_print(printer, " ");
  if (visibility) {
    th_print(printer, th_attr_string(visibility));
    th_print(printer, " ");
  }
  th_print_symbol_name(printer, th_symbol_name(op));
  print_parameters(printer, th_type_inputs(th_function_type(op)), th_op_attr(op, "arg_attrs"),
                   body);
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
