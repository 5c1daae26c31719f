// The dialect itself, and its index arithmetic: apply, min, max and delinearize_index. As in MLIR
// 19, these take any index for a dimension or a symbol.
#include "dialects/affine/families.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "tinyhlo/pattern.h"

static th_attr *map_of(th_op *op) { return th_op_attr(op, "map"); }

// ---- Maps with their operands

int th_affine_count_leading(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_AFFINE_STORE:
  case TH_AFFINE_VECTOR_STORE: return 2;
  case TH_AFFINE_LOAD:
  case TH_AFFINE_VECTOR_LOAD:
  case TH_AFFINE_PREFETCH: return 1;
  default: return 0;
  }
}

th_affine_use th_affine_op_map(th_op *op) {
  th_attr *map =
      th_op_kind(op) == TH_AFFINE_IF ? th_affine_set_map(th_op_attr(op, "condition")) : map_of(op);
  return (th_affine_use){map, th_values_after(th_op_operands(op), th_affine_count_leading(op))};
}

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

void th_print_map_operands(th_printer *printer, th_affine_use use) {
  th_values operands = use.operands;
  int dims = th_affine_map_dims(use.map);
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

bool th_affine_simplify_op(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op);
  th_affine_use use = th_affine_op_map(op);
  bool is_extreme = kind == TH_AFFINE_MIN || kind == TH_AFFINE_MAX;
  if (is_extreme && th_affine_map_results(use.map).count == 1)
    return th_replace(op, th_affine_build(builder, TH_AFFINE_APPLY, use.map, use.operands));
  th_applied_map simpler;
  if (!th_affine_simplify_map(is_extreme ? kind : TH_AFFINE_APPLY, use.map, use.operands, &simpler))
    return false;
  th_values leading = {th_op_operands(op).at, th_affine_count_leading(op)};
  th_op_set_operands(op,
                     th_values_concat(th_op_context(op), leading, th_applied_operands(&simpler)));
  th_op_set_attr(op, "map", simpler.map);
  return true;
}

th_affine_use th_affine_join(th_affine_use first, th_affine_use second) {
  th_context *context = th_attr_context(first.map);
  th_affine_use parts[] = {first, second};
  int dims = th_affine_map_dims(first.map) + th_affine_map_dims(second.map);
  int inputs = first.operands.count + second.operands.count;
  int count = th_affine_map_results(first.map).count + th_affine_map_results(second.map).count;
  th_value **operands = th_context_allocate(context, inputs, sizeof *operands);
  th_affine **renamed = th_context_allocate(context, inputs, sizeof *renamed);
  th_affine **results = th_context_allocate(context, count, sizeof *results);
  for (int part = 0, dim = 0, symbol = 0, next = 0; part < 2; part++) {
    th_affine_use use = parts[part];
    int own_dims = th_affine_map_dims(use.map);
    for (int i = 0; i < use.operands.count; i++) {
      operands[i < own_dims ? dim : dims + symbol] = use.operands.at[i];
      renamed[i] = i < own_dims ? th_affine_get_dim(context, dim++)
                                : th_affine_get_symbol(context, symbol++);
    }
    for (int i = 0; i < th_affine_map_results(use.map).count; i++)
      results[next++] = th_affine_substitute(
          th_affine_map_results(use.map).at[i], (th_affines){renamed, own_dims},
          (th_affines){renamed + own_dims, use.operands.count - own_dims});
  }
  return (th_affine_use){
      th_attr_get_affine_map(context, dims, inputs - dims, (th_affines){results, count}),
      {operands, inputs}};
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
  th_print_attr(printer, map_of(op));
  th_print_map_operands(printer, th_affine_op_map(op));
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

// ---- delinearize_index

static bool verify_delinearize(th_op *op) {
  int count = th_op_operands(op).count - 1;
  return (count && th_op_results(op).count == count) ||
         th_op_error(op, "needs a basis of at least one size, and a result for each");
}

static bool fold_delinearize(th_op *op, th_folded *results) {
  int64_t rest, size;
  if (th_op_results(op).count == 1)
    return th_fold_to_value(results, th_op_operand(op, 0));
  if (!th_arith_match_int(th_op_operand(op, 0), &rest))
    return false;
  for (int i = th_op_results(op).count - 1; i > 0; i--) {
    if (!th_arith_match_int(th_op_operand(op, 1 + i), &size) || size <= 0)
      return false;
    results[i].constant = th_attr_get_integer(th_op_result_type(op, i), th_floor_mod(rest, size));
    rest = th_floor_div(rest, size);
  }
  return th_fold_to_integer(op, results, rest);
}

// The first digit takes all that the others leave.
static void bound_delinearize(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  int index = th_value_index(value);
  th_affine *digit = th_bounds_operand(bounds, op, 0),
            *result = th_bounds_get(bounds, value, dimension);
  for (int i = th_op_results(op).count - 1; i > 0 && i >= index; i--)
    digit = th_affine_get_binary(i == index ? TH_AFFINE_MOD : TH_AFFINE_FLOOR_DIV, digit,
                                 th_bounds_operand(bounds, op, 1 + i));
  th_bounds_state(bounds, result, TH_EQUAL, digit);
  if (index) {
    th_bounds_state_number(bounds, result, TH_GREATER_EQUAL, 0);
    th_bounds_state(bounds, result, TH_LESS, th_bounds_operand(bounds, op, 1 + index));
  }
}

#define APPLY(name, kind)                                                                          \
  {                                                                                                \
    name, kind, TH_PURE, .operands = "values*:index", .results = "result:index",                   \
                         .attributes = "map:affine_map", .parse = parse_apply,                     \
                         .print = print_apply, .verify = verify_apply, .fold = fold_apply,         \
                         .canonicalize = th_affine_simplify_op, .bound = bound_apply               \
  }

static const th_op_def ops[] = {
    APPLY("apply", TH_AFFINE_APPLY),
    APPLY("min", TH_AFFINE_MIN),
    APPLY("max", TH_AFFINE_MAX),
    {"delinearize_index", TH_AFFINE_DELINEARIZE_INDEX, TH_PURE,
     .operands = "index:index basis*:index", .results = "digits*:index",
     .format = "$index `into` ` ` `(` $basis `)` attr-dict `:` type($digits)",
     .verify = verify_delinearize, .fold = fold_delinearize, .bound = bound_delinearize},
};

static void load(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_affine_add_memory(dialect);
  th_affine_add_loops(dialect);
  th_affine_add_parallel(dialect);
  th_affine_add_branches(dialect);
}

const th_dialect_def th_affine_dialect = {"affine", TH_KINDS_AFFINE, .load = load,
                                          .create_constant = th_arith_create_constant,
                                          .may_inline = th_affine_may_inline};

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
