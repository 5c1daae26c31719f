// affine.if, which tests whether its operands lie in a set.
#include "dialects/affine/families.h"

static th_attr *set_of(th_op *op) { return th_op_attr(op, "condition"); }

// if ::= affine-set map-operands (`->` types)? region (`else` region)? attr-dict
static bool parse_if(th_parser *parser, th_op *op) {
  th_attr *location = th_parser_loc(parser), *set = th_parse_attr(parser);
  if (!th_attr_is(set, TH_ATTR_AFFINE_SET))
    return th_parse_error(parser, location, "expected an affine set");
  th_op_set_attr(op, "condition", set);
  return th_parse_map_operands(parser, th_affine_set_map(set), 0) &&
         th_parse_arrow_results(parser) && th_parse_then_else(parser, "affine.yield");
}

static void print_if(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_attr(printer, set_of(op));
  th_print_map_operands(printer, th_affine_op_map(op));
  th_print_arrow_results(printer, op);
  th_print_then_else(printer, op, "condition");
}

// In MLIR 19 the condition is no property, so the table does not list it.
static bool verify_if(th_op *op) {
  if (!th_attr_is(set_of(op), TH_ATTR_AFFINE_SET))
    return th_op_error(op, "requires an affine set as the attribute 'condition'");
  return th_verify_then_else(op, "affine.yield") && th_verify_affine_use(op, th_affine_op_map(op));
}

// Constant constraints decide the branch, or say nothing and go.
static bool canonicalize_if(th_builder *builder, th_op *op) {
  (void)builder;
  th_context *context = th_op_context(op);
  th_affine_use use = th_affine_op_map(op);
  bool has_changed = th_affine_simplify_use(TH_AFFINE_APPLY, &use);
  th_affines constraints = th_affine_map_results(use.map);
  th_affine **kept = th_context_allocate(context, constraints.count, sizeof *kept);
  bool *is_equality = th_context_allocate(context, constraints.count, sizeof *is_equality);
  int count = 0;
  for (int i = 0; i < constraints.count; i++) {
    is_equality[count] = th_affine_set_is_equality(set_of(op), i);
    int64_t constant = th_affine_value(constraints.at[i]);
    if (th_affine_kind(constraints.at[i]) != TH_AFFINE_CONSTANT)
      kept[count++] = constraints.at[i];
    else if (is_equality[count] ? constant != 0 : constant < 0)
      return th_replace_with_branch(op, false);
  }
  if (!count)
    return th_replace_with_branch(op, true);
  if (!has_changed && count == constraints.count)
    return th_erase_bare_else(op);
  th_attr *map = th_affine_map_with_results(use.map, (th_affines){kept, count});
  th_op_set_attr(op, "condition", th_attr_get_affine_set(map, is_equality));
  th_op_set_operands(op, use.operands);
  return true;
}

// The constraints hold in the first case. Which of them fails in the second is not known.
static void bound_if(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  th_affine *result = th_bounds_get(bounds, value, dimension);
  th_affine_use use = th_affine_op_map(op);
  th_affines constraints = th_bounds_apply_all(bounds, use.map, use.operands);
  for (int i = 0; i < constraints.count; i++)
    th_bounds_state_number(bounds, constraints.at[i],
                           th_affine_set_is_equality(set_of(op), i) ? TH_EQUAL : TH_GREATER_EQUAL,
                           0);
  for (int region = 0; region < 2; region++) {
    if (region)
      th_bounds_or(bounds);
    th_value *yielded = th_op_yielded(op, region).at[th_value_index(value)];
    th_bounds_state(bounds, result, TH_EQUAL, th_bounds_get(bounds, yielded, dimension));
  }
}

static const th_op_def ops[] = {
    {"if", TH_AFFINE_IF, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK, .operands = "values*:index",
     .results = "results*", .regions = "then else", .parse = parse_if, .print = print_if,
     .verify = verify_if, .canonicalize = canonicalize_if, .bound = bound_if,
     .flow = th_flow_any_region},
};

void th_affine_add_branches(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
