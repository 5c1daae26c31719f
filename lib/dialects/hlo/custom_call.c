// The ops whose meaning lies elsewhere: custom_call in a target that the host knows, and composite
// in a function.
#include "dialects/hlo/family.h"
#include "ir/dialect.h"

enum { API_ORIGINAL = 1, API_TYPED_FFI = 4 };

static bool is_buffer(th_type *type) { return th_type_kind(type) == TH_TYPE_MEMREF; }
static bool is_tuple(th_type *type) { return th_type_kind(type) == TH_TYPE_TUPLE; }

// All results as one type: the only one, or a tuple of them.
static th_type *output_type(th_op *op) {
  th_types types = th_values_types(th_op_context(op), th_op_results(op));
  return types.count == 1 ? types.at[0] : th_type_get_tuple(th_op_context(op), types);
}

// ---- Layouts

static bool check_layouts(th_op *op, const char *name, th_types types) {
  th_attrs layouts = th_attr_elements(th_op_attr(op, name));
  if (layouts.count != types.count)
    return th_op_error(op, "%s must have %d entries, but has %d", name, types.count, layouts.count);
  for (int i = 0; i < types.count; i++) {
    if (is_tuple(types.at[i]))
      return th_op_error(op, "%s cannot give a layout to %s", name, th_type_str(types.at[i]));
    if (th_type_is_shaped(types.at[i]) && th_type_rank(types.at[i]) < 0)
      continue;
    th_ints layout = th_attr_ints(layouts.at[i]);
    int rank = th_type_shape(types.at[i]).count;
    if (!th_hlo_check_length(op, NULL, "a layout", layout, rank) ||
        !th_hlo_check_dims(op, NULL, NULL, "a layout", layout, rank))
      return false;
  }
  return true;
}

static bool verify_layouts(th_op *op) {
  bool has_layouts = th_op_attr(op, "operand_layouts");
  if (has_layouts != (th_op_attr(op, "result_layouts") != NULL))
    return th_op_error(op, "needs both operand_layouts and result_layouts, or neither");
  if (!has_layouts)
    return true;
  th_type *output = output_type(op);
  return check_layouts(op, "operand_layouts",
                       th_values_types(th_op_context(op), th_op_operands(op))) &&
         check_layouts(op, "result_layouts",
                       is_tuple(output) ? th_type_tuple_elements(output) : (th_types){&output, 1});
}

// ---- Aliases and buffers

// The part of `type` that the tuple indices in the field `name` lead to, or NULL.
static th_type *aliased_part(th_op *op, th_type *type, th_attr *alias, const char *name) {
  th_ints path = th_attr_ints(th_hlo_field(alias, name));
  th_type *part = type;
  for (int i = 0; i < path.count; i++) {
    if (!is_tuple(part) || path.at[i] < 0 || path.at[i] >= th_type_tuple_elements(part).count) {
      th_op_error(op, "%s = %s names no part of %s", name, th_hlo_list(op, path),
                  th_type_str(type));
      return NULL;
    }
    part = th_type_tuple_elements(part).at[path.at[i]];
  }
  return part;
}

static int count_buffers(th_type *type) {
  int count = is_buffer(type);
  for (int i = 0; is_tuple(type) && i < th_type_tuple_elements(type).count; i++)
    count += count_buffers(th_type_tuple_elements(type).at[i]);
  return count;
}

static bool have_same_list(th_attr *a, th_attr *b, const char *name) {
  return th_ints_equal(th_attr_ints(th_hlo_field(a, name)), th_attr_ints(th_hlo_field(b, name)));
}

static bool check_buffer_aliased_once(th_op *op, th_attrs aliases, int index) {
  th_attr *alias = aliases.at[index];
  for (int i = 0; i < index; i++) {
    th_attr *other = aliases.at[i];
    if (have_same_list(alias, other, "output_tuple_indices") ||
        (th_hlo_int_field(alias, "operand_index") == th_hlo_int_field(other, "operand_index") &&
         have_same_list(alias, other, "operand_tuple_indices")))
      return th_op_error(op, "aliases #%d and #%d name the same buffer", i, index);
  }
  return true;
}

// Counts in `buffers` the outputs that are aliased buffers.
static bool verify_aliases(th_op *op, int *buffers) {
  th_attr *list = th_op_attr(op, "output_operand_aliases");
  th_attrs aliases = list ? th_attr_elements(list) : (th_attrs){0};
  for (int i = 0; i < aliases.count; i++) {
    int64_t index = th_hlo_int_field(aliases.at[i], "operand_index");
    if (!th_hlo_check_dimension(op, NULL, "operand_index", index, th_op_operands(op).count))
      return false;
    th_type *operand = aliased_part(op, th_op_operand_type(op, (int)index), aliases.at[i],
                                    "operand_tuple_indices");
    th_type *output =
        operand ? aliased_part(op, output_type(op), aliases.at[i], "output_tuple_indices") : NULL;
    if (!output)
      return false;
    if (!th_hlo_types_agree(operand, output))
      return th_op_error(op, "aliases an operand %s with an output %s", th_type_str(operand),
                         th_type_str(output));
    if (is_buffer(output) && !check_buffer_aliased_once(op, aliases, i))
      return false;
    *buffers += is_buffer(output);
  }
  return true;
}

// Pin turns a tensor into a buffer, and Unpin does the reverse.
static bool verify_pin(th_op *op, bool pins) {
  th_type *output = output_type(op);
  th_type *input = th_op_operands(op).count == 1 ? th_op_operand_type(op, 0) : output;
  return (is_buffer(pins ? output : input) &&
          th_type_kind(pins ? input : output) == TH_TYPE_TENSOR &&
          th_type_element(input) == th_type_element(output) &&
          th_shapes_compatible(input, output)) ||
         th_op_error(op, "must turn one %s of the same shape and elements",
                     pins ? "tensor into a buffer" : "buffer into a tensor");
}

static bool verify_buffers(th_op *op, int aliased) {
  if (th_hlo_calls(op, "Pin") || th_hlo_calls(op, "Unpin"))
    return verify_pin(op, th_hlo_calls(op, "Pin"));
  if (th_hlo_calls(op, "CreateBuffer"))
    return (!th_op_operands(op).count && is_buffer(output_type(op))) ||
           th_op_error(op, "must take nothing and give one buffer");
  int count = count_buffers(output_type(op));
  return count == aliased ||
         th_op_error(op, "gives %d buffers, but only %d of them alias an operand", count, aliased);
}

// ---- custom_call

static bool verify_custom_call(th_op *op) {
  int64_t version = th_op_int(op, "api_version", API_ORIGINAL);
  th_attr *config = th_op_attr(op, "backend_config");
  bool is_typed = version == API_TYPED_FFI;
  if (!th_hlo_check_dimension(op, NULL, "api_version", version, API_TYPED_FFI + 1))
    return false;
  if (config && !th_attr_is(config, is_typed ? TH_ATTR_DICTIONARY : TH_ATTR_STRING))
    return th_op_error(op, "backend_config must be a %s where api_version is %d, but is %s",
                       is_typed ? "dictionary" : "string", (int)version, th_attr_str(config));
  int aliased_buffers = 0;
  return verify_layouts(op) && verify_aliases(op, &aliased_buffers) &&
         verify_buffers(op, aliased_buffers);
}

// A call without results, such as a check, is made for its effects whatever it declares.
static bool custom_call_has_effects(th_op *op) {
  return th_op_int(op, "has_side_effect", 0) || !th_op_results(op).count ||
         count_buffers(output_type(op));
}

static bool custom_call_may_fail(th_op *op) {
  (void)op;
  return true;
}

// custom_call ::= symbol `(` operands `)` attr-dict `:` signature
static bool parse_custom_call(th_parser *parser, th_op *op) {
  return th_hlo_set_parsed(op, "call_target_name", th_parse_symbol_name(parser)) &&
         th_parse_token(parser, "(") && th_parse_operands(parser, 0) &&
         th_parse_token(parser, ")") && th_hlo_parse_signature(parser);
}

static bool is_empty(th_op *op, const char *name) {
  th_attr *attr = th_op_attr(op, name);
  return !attr || !(th_attr_is(attr, TH_ATTR_ARRAY) ? th_attr_elements(attr).count
                                                    : th_attr_entries(attr).count);
}

// Attributes that have their default values are left out.
static void print_custom_call(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_symbol_name(printer, th_op_attr(op, "call_target_name"));
  th_print(printer, "(");
  th_print_values(printer, th_op_operands(op));
  th_print(printer, ")");
  th_hlo_print_signature(
      printer, op,
      th_context_format(th_op_context(op), "call_target_name%s%s%s%s",
                        th_op_int(op, "has_side_effect", 0) ? "" : " has_side_effect",
                        th_op_int(op, "api_version", 0) == API_ORIGINAL ? " api_version" : "",
                        is_empty(op, "called_computations") ? " called_computations" : "",
                        is_empty(op, "output_operand_aliases") ? " output_operand_aliases" : ""));
}

// ---- composite

// Words of letters, digits, `_` and `$` with dots between them: at least two, and first a name.
static bool is_namespaced(th_text name) {
  static const char characters[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.";
  return strspn(name.at, characters) == name.size && strchr(name.at, '.') &&
         !strchr("0123456789$.", name.at[0]) && name.at[name.size - 1] != '.' &&
         !strstr(name.at, "..");
}

static bool verify_composite(th_op *op) {
  th_attr *name = th_op_attr(op, "name"), *symbol = th_op_attr(op, "decomposition");
  if (!is_namespaced(th_attr_text(name)))
    return th_hlo_fail(op, "composite_c1", "name must have the form \"namespace.op\", but is %s",
                       th_attr_str(name));
  th_op *function = th_symbol_lookup(op, symbol);
  th_attr *type = function ? th_op_attr(function, "function_type") : NULL;
  if (!th_attr_is(type, TH_ATTR_TYPE) || th_type_kind(th_attr_type(type)) != TH_TYPE_FUNCTION)
    return th_hlo_fail(op, "composite_c2", "%s is not a function", th_attr_str(symbol));
  return th_hlo_check_types(op, "composite_c3", "the operands", th_op_operands(op),
                            th_type_inputs(th_attr_type(type))) &&
         th_hlo_check_types(op, "composite_c4", "the results", th_op_results(op),
                            th_type_results(th_attr_type(type)));
}

// composite ::= string operands (`(` region,* `)`)? attr-dict `:` signature
static bool parse_composite(th_parser *parser, th_op *op) {
  if (!th_hlo_set_parsed(op, "name", th_parse_string(parser)) || !th_parse_operands(parser, 0))
    return false;
  if (th_parse_optional(parser, "("))
    for (int i = 0; th_parse_more(parser, i, ")"); i++)
      th_parse_region(parser);
  return th_hlo_parse_signature(parser);
}

static void print_composite(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_attr(printer, th_op_attr(op, "name"));
  th_hlo_print_operands(printer, op);
  th_regions regions = th_op_regions(op);
  for (int i = 0; i < regions.count; i++) {
    th_print(printer, i ? ", " : " (");
    th_print_region(printer, regions.at[i], 0);
  }
  th_print(printer, regions.count ? ")" : "");
  th_hlo_print_signature(
      printer, op,
      th_context_format(th_op_context(op), "name%s%s",
                        th_op_int(op, "version", 0) ? "" : " version",
                        is_empty(op, "composite_attributes") ? " composite_attributes" : ""));
}

static const th_op_def ops[] = {
    {"composite", TH_HLO_COMPOSITE, 0, .operands = "inputs*:value", .results = "results*:value",
     .attributes = "name:string composite_attributes?:dictionary decomposition:symbol version?:i32",
     .regions = "bodies*", .parse = parse_composite, .print = print_composite,
     .verify = verify_composite},
    {"custom_call", TH_HLO_CUSTOM_CALL, TH_PURE, .operands = "inputs*:value_or_unranked",
     .results = "results*:value_or_unranked",
     .attributes = "call_target_name:string has_side_effect?:bool backend_config? "
                   "api_version?:i32 called_computations?:symbols operand_layouts?:layouts "
                   "result_tilings?:array "
                   "result_layouts?:layouts output_operand_aliases?:aliases",
     .parse = parse_custom_call, .print = print_custom_call, .verify = verify_custom_call,
     .has_effects = custom_call_has_effects, .may_trap = custom_call_may_fail},
};

void th_hlo_add_custom_call_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
