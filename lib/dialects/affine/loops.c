// affine.for and its terminator.
#include "dialects/affine/families.h"
#include "dialects/arith/mixed.h"
#include "dialects/scf/counted.h"

#include <inttypes.h>

// The operand groups.
enum { LOWER, UPPER, INITIAL };

static const struct {
  const char *attribute;
  const char *keyword; // before a map of several results
  int kind;            // the op that would combine them
} sides[] = {
    [LOWER] = {"lowerBoundMap", "max", TH_AFFINE_MAX},
    [UPPER] = {"upperBoundMap", "min", TH_AFFINE_MIN},
};

static th_attr *bound_map(th_op *op, int side) { return th_op_attr(op, sides[side].attribute); }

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
    return th_attr_get_affine_map(context, 0, 0,
                                  TH_AFFINES(th_affine_get_constant(context, constant)));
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
    th_print_applied_map(printer, map, operands);
  }
}

// for ::= argument `=` bound `to` bound (`step` integer)? iter-args? region attr-dict
static bool parse_for(th_parser *parser, th_op *op) {
  th_type *index = th_type_get_index(th_op_context(op));
  th_parse_argument(parser, TH_COUNTERS);
  for (int side = LOWER; side <= UPPER; side++) {
    th_parse_token(parser, side == LOWER ? "=" : "to");
    th_op_set_attr(op, sides[side].attribute, parse_bound(parser, side));
  }
  int64_t step = 1;
  if (th_parse_optional(parser, "step"))
    th_parse_int(parser, &step);
  th_op_set_attr(op, "step", th_attr_get_integer(index, step));
  return th_parse_iter_args(parser, INITIAL) &&
         th_parse_set_argument_types(parser, TH_COUNTERS, TH_TYPES(index)) &&
         th_parse_region(parser) && th_parse_ensure_terminator(parser, "affine.yield") &&
         th_parse_attr_dict(parser);
}

static void print_for(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_block_argument(th_op_body(op, 0), 0));
  for (int side = LOWER; side <= UPPER; side++) {
    th_print(printer, side == LOWER ? " = " : " to ");
    print_bound(printer, op, side);
  }
  if (th_op_int(op, "step", 1) != 1) {
    th_print(printer, " step ");
    th_print_int(printer, th_op_int(op, "step", 1));
  }
  th_print_iter_args(printer, op, th_op_operand_group(op, INITIAL));
  th_print_body(printer, op, 0);
  th_print_attr_dict(printer, op, "lowerBoundMap upperBoundMap step");
}

static bool verify_for(th_op *op) {
  if (th_op_int(op, "step", 1) < 1)
    return th_op_error(op, "needs a positive step, but has %" PRId64, th_op_int(op, "step", 1));
  for (int side = LOWER; side <= UPPER; side++) {
    if (!th_affine_map_results(bound_map(op, side)).count)
      return th_op_error(op, "needs at least one result in '%s'", sides[side].attribute);
    if (!th_verify_map_operands(op, bound_map(op, side), th_op_operand_group(op, side)))
      return false;
  }
  return th_verify_loop(op, th_type_get_index(th_op_context(op)), th_op_operand_group(op, INITIAL),
                        "affine.yield");
}

static bool simplify_bound(th_op *op, int side) {
  th_context *context = th_op_context(op);
  th_applied_map simpler;
  if (!th_affine_simplify_map(sides[side].kind, bound_map(op, side), th_op_operand_group(op, side),
                              &simpler))
    return false;
  th_value **operands = th_context_allocate(
      context, th_op_operands(op).count + simpler.operand_count, sizeof(th_value *));
  int32_t sizes[3];
  int count = 0;
  for (int group = LOWER; group <= INITIAL; group++) {
    th_values values =
        group == side ? th_applied_operands(&simpler) : th_op_operand_group(op, group);
    sizes[group] = values.count;
    for (int i = 0; i < values.count; i++)
      operands[count++] = values.at[i];
  }
  th_op_set_operands(op, (th_values){operands, count});
  th_op_set_attr(op, "operandSegmentSizes", th_operand_segments(context, sizes, 3).value);
  th_op_set_attr(op, sides[side].attribute, simpler.map);
  return true;
}

static bool canonicalize_for(th_builder *builder, th_op *op) {
  (void)builder;
  int64_t lower, upper;
  if (is_constant_bound(bound_map(op, LOWER), &lower) &&
      is_constant_bound(bound_map(op, UPPER), &upper) && lower >= upper) {
    th_op_replace(op, th_op_operand_group(op, INITIAL));
    return true;
  }
  return simplify_bound(op, LOWER) || simplify_bound(op, UPPER);
}

static void bound_for(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value) ? th_value_op(value) : th_block_parent(th_value_block(value));
  th_counted_loop loop = {.counter = th_block_argument(th_op_body(op, 0), 0),
                          .step = th_bounds_number(bounds, th_op_int(op, "step", 1)),
                          .initial = th_op_operand_group(op, INITIAL)};
  loop.lower = th_bounds_apply_all(bounds, bound_map(op, LOWER), th_op_operand_group(op, LOWER));
  loop.upper = th_bounds_apply_all(bounds, bound_map(op, UPPER), th_op_operand_group(op, UPPER));
  th_bound_counted_loop(bounds, &loop, value, dimension);
}

static bool verify_yield(th_op *op) {
  return th_op_kind(th_op_parent(op)) == TH_AFFINE_FOR ||
         th_op_error(op, "must be in an 'affine.for'");
}

static const th_op_def ops[] = {
    {"for", TH_AFFINE_FOR, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_OPERAND_SEGMENTS,
     .operands = "lower*:index upper*:index initial*", .results = "results*",
     .attributes = "lowerBoundMap:affine_map upperBoundMap:affine_map step:index",
     .regions = "body", .parse = parse_for, .print = print_for, .verify = verify_for,
     .canonicalize = canonicalize_for, .bound = bound_for},
    {"yield", TH_AFFINE_YIELD, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "attr-dict ($values^ `:` type($values))?", .verify = verify_yield},
};

void th_affine_add_loops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
