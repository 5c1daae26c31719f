// reduce and map, which apply a region to scalars.
#include "dialects/hlo/family.h"
#include "ir/op.h"

// ---- Rules

th_type *th_hlo_check_inputs_and_inits(th_op *op, const char *shape_rule, const char *init_rule) {
  th_values inputs = th_op_operand_group(op, 0), inits = th_op_operand_group(op, 1);
  for (int i = 0; i < inputs.count; i++) {
    th_type *input = th_value_type(inputs.at[i]), *init = th_value_type(inits.at[i]);
    if (!th_hlo_check_elements(op, init_rule, input, init))
      return NULL;
  }
  return th_hlo_common_shape(op, shape_rule, inputs);
}

static bool infer_reduce(th_op *op, th_inferred *results) {
  th_type *input = th_hlo_check_inputs_and_inits(op, "reduce_c1", "reduce_c2");
  th_values inputs = th_op_operand_group(op, 0);
  th_ints dims = th_op_ints(op, "dimensions");
  if (!input ||
      !th_hlo_check_dims(op, "reduce_c4", "reduce_c5", "dimensions", dims, th_type_rank(input)) ||
      !th_hlo_check_reducer(op, "reduce_c6", 0, inputs))
    return false;
  th_extents shape;
  shape.rank = 0;
  for (int i = 0; i < th_type_rank(input); i++)
    if (th_ints_find(dims, i) < 0)
      shape.at[shape.rank++] = th_extent_of(input, i);
  for (int i = 0; i < inputs.count; i++)
    th_hlo_infer_shape(op, results, &shape, th_hlo_reducer_element(op, 0, i));
  return true;
}

static bool infer_map(th_op *op, th_inferred *results) {
  th_values inputs = th_op_operands(op), returned = {0};
  th_type *input = th_hlo_common_shape(op, "map_c1", inputs);
  if (!input || !th_hlo_region_results(op, 0, &returned))
    return false;
  th_ints dims = th_op_ints(op, "dimensions");
  if (dims.count != th_type_rank(input) || !th_ints_is_iota(dims))
    return th_hlo_fail(op, "map_c3", "dimensions must list all of %s in order, but is %s",
                       th_type_str(input), th_hlo_list(op, dims));
  if (!th_hlo_check_types(op, "map_c4", "the computation's arguments",
                          th_block_arguments(th_op_body(op, 0)), th_hlo_scalar_types(op, 1)))
    return false;
  th_types types = th_values_types(th_op_context(op), returned);
  if (types.count != 1 || !th_hlo_is_tensor_of(types.at[0], TH_ELEMENT_ANY) ||
      th_type_rank(types.at[0]) != 0)
    return th_hlo_fail(op, "map_c4", "the computation must return one rank-0 tensor, not %s",
                       th_types_str(th_op_context(op), types));
  return th_inferred_add(results, th_type_with_element(input, th_type_element(types.at[0])));
}

// ---- The syntax of reduce. A body of one commutative op is written as that op's name.

// The op that the body applies, if the short form can say all there is to say; else NULL.
static th_op *applied_op(th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_op *inner = th_block_first(body);
  if (!th_hlo_region_kind(th_op_regions(op).at[0]) || !th_op_has_trait(inner, TH_COMMUTATIVE) ||
      th_op_operand(inner, 0) != th_block_argument(body, 0) || th_op_attrs(inner).count ||
      th_op_dialect(inner) != th_op_dialect(op))
    return NULL;
  th_type *scalar = th_hlo_scalar_type(th_op_operand_type(op, 0));
  bool is_plain = th_op_operand_type(inner, 0) == scalar &&
                  th_op_operand_type(inner, 1) == scalar && th_op_result_type(inner, 0) == scalar;
  return is_plain ? inner : NULL;
}

static bool add_applied_body(th_op *op, int kind, th_type *input) {
  th_builder *builder = th_builder_create(th_op_context(op));
  th_builder_set_loc(builder, th_op_loc(op));
  th_builder_set_dialect(builder, th_op_dialect(op));
  th_region *body = th_hlo_binary_region(builder, kind, th_type_element(input));
  th_builder_destroy(builder);
  if (body)
    th_op_add_region(op, body);
  return body;
}

// The kind of the op whose name comes next, or 0.
static int parse_applied_kind(th_parser *parser, th_op *op) {
  th_text name = th_parse_keyword(parser);
  if (!name.at)
    return 0;
  th_op_info *info = th_op_info_get(th_op_context(op), name);
  if (info->dialect == th_op_dialect(op) && (info->traits & TH_COMMUTATIVE))
    return info->kind;
  return th_parse_error(parser, th_op_loc(op), "expected a commutative op of '%s', not '%.*s'",
                        th_dialect_name(th_op_dialect(op)), (int)name.size, name.at);
}

// reducer ::= `reducer` (`(` argument `,` argument `)`)* region
static bool parse_reducer(th_parser *parser) {
  th_parse_token(parser, "reducer");
  while (th_parse_optional(parser, "("))
    if (!th_parse_typed_argument(parser, 0) || !th_parse_token(parser, ",") ||
        !th_parse_typed_argument(parser, 1) || !th_parse_token(parser, ")"))
      return false;
  return th_parse_region(parser);
}

// reduce ::= (`(` input `init` `:` init `)`),* (`applies` name)?
//            `across` `dimensions` `=` list attr-dict `:` signature reducer?
static bool parse_reduce(th_parser *parser, th_op *op) {
  while (th_parse_optional(parser, "(")) {
    if (!th_parse_operand(parser, 0) || !th_parse_token(parser, "init") ||
        !th_parse_token(parser, ":") || !th_parse_operand(parser, 1) ||
        !th_parse_token(parser, ")"))
      return false;
    th_parse_optional(parser, ",");
  }
  int kind = th_parse_optional(parser, "applies") ? parse_applied_kind(parser, op) : 0;
  if (!th_parse_token(parser, "across") || !th_hlo_parse_key(parser, "dimensions"))
    return false;
  th_op_set_attr(op, "dimensions",
                 th_hlo_list_in(th_op_dialect(op), th_attr_ints(th_parse_ints(parser))));
  if (!th_parse_attr_dict(parser) || !th_parse_token(parser, ":"))
    return false;
  th_type *signature = th_parse_function_type(parser);
  if (!signature || !th_parse_set_operand_types(parser, TH_ALL_GROUPS, th_type_inputs(signature)) ||
      !th_parse_add_results(parser, th_type_results(signature)))
    return false;
  if (!kind)
    return parse_reducer(parser);
  if (th_type_inputs(signature).count != 2)
    return th_parse_error(parser, th_op_loc(op), "expected one input where an op is applied");
  return add_applied_body(op, kind, th_type_inputs(signature).at[0]);
}

static void print_reducer(th_printer *printer, th_op *op) {
  th_values arguments = th_block_arguments(th_op_body(op, 0));
  th_print_newline(printer, 0);
  th_print(printer, " reducer");
  for (int i = 0; i < arguments.count / 2; i++) {
    th_print(printer, "(");
    th_print_typed_argument(printer, arguments.at[i]);
    th_print(printer, ", ");
    th_print_typed_argument(printer, arguments.at[arguments.count / 2 + i]);
    th_print(printer, ") ");
  }
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], TH_REGION_NO_ARGUMENTS);
}

static void print_reduce(th_printer *printer, th_op *op) {
  th_values inputs = th_op_operand_group(op, 0), inits = th_op_operand_group(op, 1);
  for (int i = 0; i < inputs.count; i++) {
    th_print(printer, i ? ", (" : "(");
    th_print_value(printer, inputs.at[i]);
    th_print(printer, " init: ");
    th_print_value(printer, inits.at[i]);
    th_print(printer, ")");
  }
  th_op *applied = applied_op(op);
  if (applied) {
    th_print(printer, " applies ");
    th_print(printer, th_op_name(applied));
  }
  th_print(printer, " across dimensions = ");
  th_print_ints(printer, th_op_ints(op, "dimensions"));
  th_hlo_print_signature(printer, op, "dimensions");
  if (!applied)
    print_reducer(printer, op);
}

static const th_op_def ops[] = {
    {"map", TH_HLO_MAP, TH_HLO_REGIONS, .operands = "inputs*:tensor", .results = "result:tensor",
     .attributes = "dimensions:list", .regions = "computation", .infer = infer_map},
    {"reduce", TH_HLO_REDUCE, TH_HLO_REGIONS, .operands = "inputs*:tensor init_values*:scalar",
     .results = "results*:tensor", .attributes = "dimensions:list", .regions = "body",
     .parse = parse_reduce, .print = print_reduce, .infer = infer_reduce},
};

void th_hlo_add_reduction_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
