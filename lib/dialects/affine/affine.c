// The dialect itself, and its ops that have one map: apply, min, max, load and store. Any index may
// be a dimension or a symbol here; MLIR's further rules on where those come from are not checked.
#include "dialects/affine/families.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "support/ints.h"
#include "tinyhlo/pattern.h"

static th_attr *map_of(th_op *op) { return th_op_attr(op, "map"); }

// How many operands come before those of the map.
static int count_leading(th_op *op) {
  return th_op_kind(op) == TH_AFFINE_STORE ? 2 : th_op_kind(op) == TH_AFFINE_LOAD;
}

static th_values map_operands(th_op *op) {
  return th_values_after(th_op_operands(op), count_leading(op));
}

// ---- Maps with their operands

// map-operands ::= `(` values `)` (`[` values `]`)?
bool th_parse_map_operands(th_parser *parser, th_attr *map, int group) {
  th_attr *location = th_parser_loc(parser);
  th_parse_token(parser, "(");
  th_parse_operands(parser, group);
  th_parse_token(parser, ")");
  int dims = th_parse_operand_count(parser, group);
  if (th_parse_optional(parser, "[")) {
    th_parse_operands(parser, group);
    th_parse_token(parser, "]");
  }
  int symbols = th_parse_operand_count(parser, group) - dims;
  if (dims != th_affine_map_dims(map) || symbols != th_affine_map_symbols(map))
    return th_parse_error(parser, location,
                          "the map takes %d dimensions and %d symbols, but is given %d and %d",
                          th_affine_map_dims(map), th_affine_map_symbols(map), dims, symbols);
  return th_parse_set_operand_type(parser, group, th_type_get_index(th_parser_context(parser)));
}

void th_print_applied_map(th_printer *printer, th_attr *map, th_values operands) {
  int dims = th_affine_map_dims(map);
  th_print_attr(printer, map);
  th_print(printer, "(");
  th_print_values(printer, (th_values){operands.at, dims});
  th_print(printer, ")");
  if (operands.count > dims) {
    th_print(printer, "[");
    th_print_values(printer, th_values_after(operands, dims));
    th_print(printer, "]");
  }
}

bool th_verify_map_operands(th_op *op, th_attr *map, th_values operands) {
  int needed = th_affine_map_dims(map) + th_affine_map_symbols(map);
  return operands.count == needed || th_op_error(op, "needs %d operands for %s, but has %d", needed,
                                                 th_attr_str(map), operands.count);
}

static bool simplify_map(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op), leading = count_leading(op);
  bool is_extreme = kind == TH_AFFINE_MIN || kind == TH_AFFINE_MAX;
  if (is_extreme && th_affine_map_results(map_of(op)).count == 1)
    return th_replace(op, th_affine_build(builder, TH_AFFINE_APPLY, map_of(op), map_operands(op)));
  th_applied_map simpler;
  if (!th_affine_simplify_map(is_extreme ? kind : TH_AFFINE_APPLY, map_of(op), map_operands(op),
                              &simpler))
    return false;
  th_value *operands[2 + TH_MAX_MAP_OPERANDS];
  for (int i = 0; i < leading + simpler.operand_count; i++)
    operands[i] = i < leading ? th_op_operand(op, i) : simpler.operands[i - leading];
  th_op_set_operands(op, (th_values){operands, leading + simpler.operand_count});
  th_op_set_attr(op, "map", simpler.map);
  return true;
}

// ---- apply, min and max

// apply ::= affine-map map-operands attr-dict
static bool parse_apply(th_parser *parser, th_op *op) {
  th_attr *location = th_parser_loc(parser), *map = th_parse_attr(parser);
  if (!th_attr_is(map, TH_ATTR_AFFINE_MAP))
    return th_parse_error(parser, location, "expected an affine map");
  th_op_set_attr(op, "map", map);
  return th_parse_map_operands(parser, map, 0) && th_parse_attr_dict(parser) &&
         th_parse_add_result(parser, th_type_get_index(th_op_context(op)));
}

static void print_apply(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_applied_map(printer, map_of(op), th_op_operands(op));
  th_print_attr_dict(printer, op, "map");
}

static bool verify_apply(th_op *op) {
  th_attr *map = map_of(op);
  int count = th_affine_map_results(map).count;
  bool takes_one = th_op_kind(op) == TH_AFFINE_APPLY;
  if (count < 1 || (takes_one && count > 1))
    return th_op_error(op, "needs a map with %s one result, but has %s",
                       takes_one ? "exactly" : "at least", th_attr_str(map));
  return th_verify_map_operands(op, map, th_op_operands(op));
}

// `expr` with the constants among the op's operands put in.
static th_affine *put_constants(th_op *op, th_affine *expr, int dims) {
  th_affine_class kind = th_affine_kind(expr);
  int64_t constant;
  if (kind >= TH_AFFINE_ADD)
    return th_affine_get_binary(kind, put_constants(op, th_affine_lhs(expr), dims),
                                put_constants(op, th_affine_rhs(expr), dims));
  if (kind == TH_AFFINE_CONSTANT)
    return expr;
  int position = (int)th_affine_value(expr) + (kind == TH_AFFINE_SYMBOL ? dims : 0);
  return th_arith_match_int(th_op_operand(op, position), &constant)
             ? th_affine_get_constant(th_op_context(op), constant)
             : expr;
}

static bool fold_apply(th_op *op, th_folded *result) {
  th_attr *map = map_of(op);
  th_affines exprs = th_affine_map_results(map);
  th_values operands = th_op_operands(op);
  int dims = th_affine_map_dims(map);
  th_affine_class first = th_affine_kind(exprs.at[0]);
  if (exprs.count == 1 && (first == TH_AFFINE_DIM || first == TH_AFFINE_SYMBOL))
    return th_fold_to_value(
        result, operands.at[th_affine_value(exprs.at[0]) + (first == TH_AFFINE_DIM ? 0 : dims)]);

  for (int i = 0; i < operands.count; i++)
    if (!th_value_constant(operands.at[i]))
      return false;
  int64_t best = 0;
  for (int i = 0; i < exprs.count; i++) {
    th_affine *expr = put_constants(op, exprs.at[i], dims);
    if (th_affine_kind(expr) != TH_AFFINE_CONSTANT)
      return false;
    int64_t value = th_affine_value(expr);
    best = !i ? value : th_op_kind(op) == TH_AFFINE_MIN ? th_min(best, value) : th_max(best, value);
  }
  return th_fold_to_integer(op, result, best);
}

static void bound_apply(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  th_bounds_state_extreme(bounds, th_bounds_get(bounds, value, dimension),
                          th_op_kind(op) == TH_AFFINE_MIN ? TH_LESS_EQUAL : TH_GREATER_EQUAL,
                          th_bounds_apply_all(bounds, map_of(op), th_op_operands(op)));
}

// ---- load and store

// access ::= (value `,`)? value `[` affine-operands `]` attr-dict `:` type
static bool parse_access(th_parser *parser, th_op *op) {
  int memref = count_leading(op) - 1;
  if (memref) {
    th_parse_operand(parser, 0);
    th_parse_token(parser, ",");
  }
  th_parse_operand(parser, memref);
  th_parse_token(parser, "[");
  th_op_set_attr(op, "map", th_parse_affine_operands(parser, memref + 1, "]"));
  th_parse_attr_dict(parser);
  th_parse_token(parser, ":");
  th_type *type = th_parse_type(parser);
  if (!th_parse_set_operand_type(parser, memref, type))
    return false;
  return memref ? th_parse_set_operand_type(parser, 0, th_type_element(type))
                : th_parse_add_result(parser, th_type_element(type));
}

static void print_access(th_printer *printer, th_op *op) {
  int leading = count_leading(op);
  th_print(printer, " ");
  th_print_values(printer, (th_values){th_op_operands(op).at, leading});
  th_print(printer, "[");
  th_print_affine_operands(printer, map_of(op), map_operands(op));
  th_print(printer, "]");
  th_print_attr_dict(printer, op, "map");
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, leading - 1));
}

static bool verify_access(th_op *op) {
  th_type *memref = th_op_operand_type(op, count_leading(op) - 1);
  th_type *element =
      th_op_kind(op) == TH_AFFINE_LOAD ? th_op_result_type(op, 0) : th_op_operand_type(op, 0);
  int indices = th_affine_map_results(map_of(op)).count;
  if (indices != th_type_rank(memref))
    return th_op_error(op, "needs an index for each dimension of %s, but has %d",
                       th_type_str(memref), indices);
  if (element != th_type_element(memref))
    return th_op_error(op, "needs an element of %s, but has %s", th_type_str(memref),
                       th_type_str(element));
  return th_verify_map_operands(op, map_of(op), map_operands(op));
}

#define APPLY(name, kind)                                                                          \
  {                                                                                                \
    name, kind, TH_PURE, .operands = "values*:index", .results = "result:index",                   \
                         .attributes = "map:affine_map", .parse = parse_apply,                     \
                         .print = print_apply, .verify = verify_apply, .fold = fold_apply,         \
                         .canonicalize = simplify_map, .bound = bound_apply                        \
  }

static const th_op_def ops[] = {
    APPLY("apply", TH_AFFINE_APPLY),
    APPLY("min", TH_AFFINE_MIN),
    APPLY("max", TH_AFFINE_MAX),
    {"load", TH_AFFINE_LOAD, TH_REMOVABLE, .operands = "memref:memref indices*:index",
     .results = "result", .attributes = "map:affine_map", .parse = parse_access,
     .print = print_access, .verify = verify_access, .canonicalize = simplify_map},
    {"store", TH_AFFINE_STORE, 0, .operands = "value memref:memref indices*:index",
     .attributes = "map:affine_map", .parse = parse_access, .print = print_access,
     .verify = verify_access, .canonicalize = simplify_map},
};

static void load(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_affine_add_loops(dialect);
}

const th_dialect_def th_affine_dialect = {"affine", TH_KINDS_AFFINE, .load = load,
                                          .create_constant = th_arith_create_constant};

// ---- Builders

th_value *th_affine_build(th_builder *builder, int kind, th_attr *map, th_values operands) {
  return TH_BUILD(builder, .kind = kind, .operands = operands,
                  .results = TH_TYPES(th_type_get_index(th_builder_context(builder))),
                  .attrs = TH_NAMED_ATTRS(th_named("map", map)));
}

th_value *th_affine_apply(th_builder *builder, th_affine *expr, th_values dims) {
  th_attr *map =
      th_attr_get_affine_map(th_builder_context(builder), dims.count, 0, TH_AFFINES(expr));
  return th_affine_build(builder, TH_AFFINE_APPLY, map, dims);
}
