// affine.for and its terminator.
#include "dialects/affine/families.h"
#include "dialects/arith/mixed.h"
#include "dialects/scf/counted.h"
#include "ir/dialect.h"
#include "tinyhlo/scf.h"

#include <inttypes.h>

static const struct {
  const char *attribute;
  const char *keyword; // before a map of several results
  int kind;            // the op that would combine them
} sides[] = {
    [TH_AFFINE_LOWER] = {"lowerBoundMap", "max", TH_AFFINE_MAX},
    [TH_AFFINE_UPPER] = {"upperBoundMap", "min", TH_AFFINE_MIN},
};

static th_attr *bound_map(th_op *op, int side) { return th_op_attr(op, sides[side].attribute); }

th_affine_use th_affine_loop_bound(th_op *loop, int side, int counter) {
  return th_op_kind(loop) == TH_AFFINE_PARALLEL
             ? th_affine_parallel_bound(loop, side, counter)
             : (th_affine_use){bound_map(loop, side), th_op_operand_group(loop, side)};
}

void th_affine_set_for_bound(th_op *loop, int side, th_affine_use bound) {
  th_set_operand_group(loop, side, bound.operands);
  th_op_set_attr(loop, sides[side].attribute, bound.map);
}

static th_attr *constant_map(th_context *context, int64_t constant) {
  return th_attr_get_affine_map(context, 0, 0,
                                TH_AFFINES(th_affine_get_constant(context, constant)));
}

static th_attr *symbol_map(th_context *context) {
  return th_attr_get_affine_map(context, 0, 1, TH_AFFINES(th_affine_get_symbol(context, 0)));
}

static bool is_constant_bound(th_attr *map, int64_t *constant) {
  th_affines results = th_affine_map_results(map);
  *constant = th_affine_value(results.at[0]);
  return results.count == 1 && th_affine_kind(results.at[0]) == TH_AFFINE_CONSTANT &&
         !th_affine_map_dims(map) && !th_affine_map_symbols(map);
}

// bound ::= integer | value | (`max` | `min`)? affine-map map-operands
static th_attr *parse_bound(th_parser *parser, int side) {
  th_context *context = th_parser_context(parser);
  bool has_keyword = th_parse_optional(parser, sides[side].keyword);
  th_attr *location = th_parser_loc(parser);
  int64_t constant;
  if (th_parse_peek(parser, "%")) {
    th_parse_operand(parser, side);
    th_parse_set_operand_type(parser, side, th_type_get_index(context));
    return symbol_map(context);
  }
  if (th_parse_peek_int(parser) && th_parse_int(parser, &constant))
    return constant_map(context, constant);
  th_attr *map = th_parse_attr(parser);
  if (!th_attr_is(map, TH_ATTR_AFFINE_MAP))
    th_parse_error(parser, location, "expected an integer, a value or an affine map");
  else if (th_affine_map_results(map).count > 1 && !has_keyword)
    th_parse_error(parser, location, "expected '%s' before a bound with several results",
                   sides[side].keyword);
  else
    th_parse_map_operands(parser, map, side);
  return map;
}

static void print_bound(th_printer *printer, th_op *op, int side) {
  th_attr *map = bound_map(op, side);
  th_values operands = th_op_operand_group(op, side);
  int64_t constant;
  if (is_constant_bound(map, &constant)) {
    th_print_int(printer, constant);
  } else if (map == symbol_map(th_op_context(op))) {
    th_print_value(printer, operands.at[0]);
  } else {
    if (th_affine_map_results(map).count > 1) {
      th_print(printer, sides[side].keyword);
      th_print(printer, " ");
    }
    th_print_attr(printer, map);
    th_print_map_operands(printer, (th_affine_use){map, operands});
  }
}

// for ::= argument `=` bound `to` bound (`step` integer)? iter-args? region attr-dict
static bool parse_for(th_parser *parser, th_op *op) {
  th_type *index = th_type_get_index(th_op_context(op));
  th_parse_argument(parser, TH_COUNTERS);
  for (int side = TH_AFFINE_LOWER; side <= TH_AFFINE_UPPER; side++) {
    th_parse_token(parser, side == TH_AFFINE_LOWER ? "=" : "to");
    th_op_set_attr(op, sides[side].attribute, parse_bound(parser, side));
  }
  int64_t step = 1;
  if (th_parse_optional(parser, "step"))
    th_parse_int(parser, &step);
  th_op_set_attr(op, "step", th_attr_get_integer(index, step));
  return th_parse_carried(parser, "iter_args", TH_AFFINE_INITIAL) &&
         th_parse_set_argument_types(parser, TH_COUNTERS, TH_TYPES(index)) &&
         th_parse_region(parser) && th_parse_ensure_terminator(parser, "affine.yield") &&
         th_parse_attr_dict(parser);
}

static void print_for(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_block_argument(th_op_body(op, 0), 0));
  for (int side = TH_AFFINE_LOWER; side <= TH_AFFINE_UPPER; side++) {
    th_print(printer, side == TH_AFFINE_LOWER ? " = " : " to ");
    print_bound(printer, op, side);
  }
  if (th_op_int(op, "step", 1) != 1) {
    th_print(printer, " step ");
    th_print_int(printer, th_op_int(op, "step", 1));
  }
  th_print_carried(printer, op, "iter_args", th_op_operand_group(op, TH_AFFINE_INITIAL));
  th_print_body(printer, op, 0);
  th_print_attr_dict(printer, op, "lowerBoundMap upperBoundMap step");
}

static bool verify_for(th_op *op) {
  if (th_op_int(op, "step", 1) < 1)
    return th_op_error(op, "needs a positive step, but has %" PRId64, th_op_int(op, "step", 1));
  for (int side = TH_AFFINE_LOWER; side <= TH_AFFINE_UPPER; side++) {
    if (!th_affine_map_results(bound_map(op, side)).count)
      return th_op_error(op, "needs at least one result in '%s'", sides[side].attribute);
    if (!th_verify_affine_use(op, th_affine_loop_bound(op, side, 0)))
      return false;
  }
  return th_verify_loop(op, th_type_get_index(th_op_context(op)),
                        th_op_operand_group(op, TH_AFFINE_INITIAL), "affine.yield");
}

static bool simplify_bound(th_op *op, int side) {
  th_affine_use bound = th_affine_loop_bound(op, side, 0);
  if (!th_affine_simplify_use(sides[side].kind, &bound))
    return false;
  th_affine_set_for_bound(op, side, bound);
  return true;
}

// As in MLIR, a loop of one trip stays: the passes on affine loops go by their depth.
static bool canonicalize_for(th_builder *builder, th_op *op) {
  th_mixed lower = {0}, upper = {0}, step = {.constant = th_op_int(op, "step", 1)};
  bool is_constant = is_constant_bound(bound_map(op, TH_AFFINE_LOWER), &lower.constant) &&
                     is_constant_bound(bound_map(op, TH_AFFINE_UPPER), &upper.constant);
  th_trips trips = is_constant ? th_count_trips(lower, upper, step) : TH_UNKNOWN_TRIPS;
  return th_simplify_carried(builder, op, trips, th_affine_may_replace) ||
         simplify_bound(op, TH_AFFINE_LOWER) || simplify_bound(op, TH_AFFINE_UPPER);
}

void th_affine_bound_loop(th_bounds *bounds, int counter, th_value *value, int dimension) {
  th_op *op = th_owner_of(value);
  bool is_for = th_op_kind(op) == TH_AFFINE_FOR;
  th_affine_use lower = th_affine_loop_bound(op, TH_AFFINE_LOWER, counter),
                upper = th_affine_loop_bound(op, TH_AFFINE_UPPER, counter);
  th_counted_loop loop = {
      .counter = th_block_argument(th_op_body(op, 0), counter),
      .step = th_bounds_number(bounds, is_for ? th_op_int(op, "step", 1)
                                              : th_op_ints(op, "steps").at[counter]),
      .initial = is_for ? th_op_operand_group(op, TH_AFFINE_INITIAL) : (th_values){0}};
  loop.lower = th_bounds_apply_all(bounds, lower.map, lower.operands);
  loop.upper = th_bounds_apply_all(bounds, upper.map, upper.operands);
  th_bound_counted_loop(bounds, &loop, value, dimension);
}

static void bound_for(th_bounds *bounds, th_value *value, int dimension) {
  th_affine_bound_loop(bounds, 0, value, dimension);
}

static bool verify_yield(th_op *op) {
  int parent = th_op_kind(th_op_parent(op));
  return parent == TH_AFFINE_FOR || parent == TH_AFFINE_IF || parent == TH_AFFINE_PARALLEL ||
         th_op_error(op, "must be in an 'affine.for', 'affine.if' or 'affine.parallel'");
}

static const th_op_def ops[] = {
    {"for", TH_AFFINE_FOR, TH_LOOP | TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_OPERAND_SEGMENTS,
     .operands = "lower*:index upper*:index initial*", .results = "results*",
     .attributes = "lowerBoundMap:affine_map upperBoundMap:affine_map step:index",
     .regions = "body", .parse = parse_for, .print = print_for, .verify = verify_for,
     .canonicalize = canonicalize_for, .bound = bound_for, .flow = th_flow_counted_loop,
     .may_trap = th_never_traps},
    {"yield", TH_AFFINE_YIELD, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "attr-dict ($values^ `:` type($values))?", .verify = verify_yield},
};

void th_affine_add_loops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

th_op *th_affine_for(th_builder *builder, int64_t lower, int64_t upper, int64_t step,
                     th_values initial) {
  if (!th_values_were_built(initial))
    return th_builder_fail(builder);
  th_context *context = th_builder_context(builder);
  th_type *index = th_type_get_index(context);
  th_types results = th_values_types(context, initial);
  th_region *body = th_build_body(builder, TH_TYPES(index), TH_AFFINE_YIELD);
  for (int i = 0; body && i < results.count; i++)
    th_block_add_argument(th_region_first(body), results.at[i], th_builder_loc(builder));
  return TH_BUILD_OP(
      builder, .kind = TH_AFFINE_FOR, .operands = initial, .results = results,
      .regions = {&body, 1},
      .attrs = TH_NAMED_ATTRS(th_named("lowerBoundMap", constant_map(context, lower)),
                              th_named("upperBoundMap", constant_map(context, upper)),
                              th_named("step", th_attr_get_integer(index, step)),
                              th_operand_segments(context, (int32_t[]){0, 0, initial.count}, 3)));
}
