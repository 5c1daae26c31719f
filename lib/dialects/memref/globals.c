// memref.global and memref.get_global. A global's `initial_value` is dense elements, a unit
// attribute for `uninitialized`, or absent for one that is defined elsewhere.
#include "dialects/memref/families.h"

th_type *th_memref_global_type(th_op *global) { return th_attr_type(th_op_attr(global, "type")); }

static th_type *tensor_like(th_type *memref) {
  return th_type_get_tensor(th_type_shape(memref), th_type_element(memref));
}

static bool is_static_memref(th_type *type) {
  return th_type_kind(type) == TH_TYPE_MEMREF && th_type_is_static(type);
}

// global ::= string? `constant`? symbol `:` type (`=` (`uninitialized` | elements))? attr-dict
static bool parse_global(th_parser *parser, th_op *op) {
  th_attr *unit = th_attr_get_unit(th_op_context(op));
  if (th_parse_peek(parser, "\""))
    th_op_set_attr(op, "sym_visibility", th_parse_string(parser));
  if (th_parse_optional(parser, "constant"))
    th_op_set_attr(op, "constant", unit);
  th_op_set_attr(op, "sym_name", th_parse_symbol_name(parser));
  th_parse_token(parser, ":");
  th_attr *location = th_parser_loc(parser);
  th_type *type = th_parse_type(parser);
  if (!type)
    return false;
  if (!is_static_memref(type))
    return th_parse_error(parser, location, "expected a memref of a static shape, but found %s",
                          th_type_str(type));
  th_op_set_attr(op, "type", th_attr_get_type(type));
  if (th_parse_optional(parser, "="))
    th_op_set_attr(op, "initial_value",
                   th_parse_optional(parser, "uninitialized")
                       ? unit
                       : th_parse_untyped_attr(parser, tensor_like(type)));
  return th_parse_attr_dict(parser);
}

static void print_global(th_printer *printer, th_op *op) {
  th_attr *visibility = th_op_attr(op, "sym_visibility"), *value = th_op_attr(op, "initial_value");
  if (visibility) {
    th_print(printer, " ");
    th_print_attr(printer, visibility);
  }
  th_print(printer, th_op_attr(op, "constant") ? " constant " : " ");
  th_print_symbol_name(printer, th_symbol_name(op));
  th_print(printer, " : ");
  th_print_type(printer, th_memref_global_type(op));
  if (th_attr_is(value, TH_ATTR_UNIT)) {
    th_print(printer, " = uninitialized");
  } else if (value) {
    th_print(printer, " = ");
    th_print_untyped_attr(printer, value);
  }
  th_print_attr_dict(printer, op, "sym_visibility constant sym_name type initial_value");
}

static bool verify_global(th_op *op) {
  th_type *type = th_memref_global_type(op);
  th_attr *value = th_op_attr(op, "initial_value");
  if (!is_static_memref(type))
    return th_op_error(op, "needs a memref of a static shape, but has %s", th_type_str(type));
  bool has_elements = th_attr_is(value, TH_ATTR_DENSE) || th_attr_is(value, TH_ATTR_OPAQUE);
  if (value && !th_attr_is(value, TH_ATTR_UNIT) &&
      (!has_elements || th_attr_type(value) != tensor_like(type)))
    return th_op_error(op, "needs an initial value of type %s, but has %s",
                       th_type_str(tensor_like(type)), th_attr_str(value));
  return th_memref_verify_alignment(op);
}

static bool verify_get_global(th_op *op) {
  th_attr *name = th_op_attr(op, "name");
  th_op *global = th_symbol_lookup(op, name);
  // A global that comes later in the text is not verified yet.
  if (th_op_kind(global) != TH_MEMREF_GLOBAL ||
      !th_attr_is(th_op_attr(global, "type"), TH_ATTR_TYPE))
    return th_op_error(op, "names %s, which is no 'memref.global'", th_attr_str(name));
  th_type *type = th_memref_global_type(global), *result = th_op_result_type(op, 0);
  return type == result || th_op_error(op, "yields %s, but %s has the type %s", th_type_str(result),
                                       th_attr_str(name), th_type_str(type));
}

static const th_op_def ops[] = {
    {"global", TH_MEMREF_GLOBAL, TH_SYMBOL,
     .attributes = "sym_name:string sym_visibility?:string type:type initial_value? "
                   "constant?:unit alignment?:i64",
     .parse = parse_global, .print = print_global, .verify = verify_global},
    {"get_global", TH_MEMREF_GET_GLOBAL, TH_PURE, .results = "result:ranked_memref",
     .attributes = "name:symbol", .format = "$name `:` type($result) attr-dict",
     .verify = verify_get_global},
};

void th_memref_add_globals(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

th_op *th_memref_global(th_builder *builder, th_attr *name, th_type *type, th_attr *data,
                        int64_t alignment) {
  th_context *context = th_builder_context(builder);
  th_named_attr attrs[] = {
      th_memref_alignment(context, alignment),
      th_named("constant", th_attr_get_unit(context)),
      th_named("initial_value", data),
      th_named("sym_name", name),
      th_named("sym_visibility", th_attr_get_string(context, "private")),
      th_named("type", th_attr_get_type(type)),
  };
  return TH_BUILD_OP(builder, .kind = TH_MEMREF_GLOBAL, .attrs = {attrs, TH_COUNT(attrs)});
}

th_value *th_memref_get_global(th_builder *builder, th_op *global) {
  th_attr *name = th_attr_get_symbol_ref(TH_ATTRS(th_symbol_name(global)));
  return TH_BUILD(builder, .kind = TH_MEMREF_GET_GLOBAL,
                  .results = TH_TYPES(th_memref_global_type(global)),
                  .attrs = TH_NAMED_ATTRS(th_named("name", name)));
}
