// scf.parallel, and the scf.reduce that ends its body.
#include "dialects/scf/families.h"

#include <inttypes.h>

static const char *const before[] = {"=", "to", "step", "init"};

// parallel ::= counters `=` list `to` list `step` list (`init` list)?
//              (`->` types)? region attr-dict
// list     ::= `(` values `)`
static bool parse_parallel(th_parser *parser, th_op *op) {
  th_parse_counters(parser);
  for (int i = TH_SCF_LOWER; i <= TH_SCF_INITIAL; i++) {
    if (i == TH_SCF_INITIAL) {
      th_parse_set_operand_type(parser, TH_ALL_GROUPS, th_type_get_index(th_op_context(op)));
      if (!th_parse_peek(parser, before[i]))
        break;
    }
    th_parse_token(parser, before[i]);
    th_parse_token(parser, "(");
    th_parse_operands(parser, i);
    th_parse_token(parser, ")");
  }
  th_types types = th_parse_optional(parser, "->") ? th_parse_result_types(parser) : (th_types){0};
  return th_parse_set_operand_types(parser, TH_SCF_INITIAL, types) &&
         th_parse_add_results(parser, types) && th_parse_region(parser) &&
         th_parse_ensure_terminator(parser, "scf.reduce") && th_parse_attr_dict(parser);
}

static void print_parallel(th_printer *printer, th_op *op) {
  th_print(printer, " (");
  th_print_values(printer, th_block_arguments(th_op_body(op, 0)));
  for (int i = TH_SCF_LOWER; i <= TH_SCF_INITIAL && th_op_operand_group(op, i).count; i++) {
    th_print(printer, ") ");
    th_print(printer, before[i]);
    th_print(printer, " (");
    th_print_values(printer, th_op_operand_group(op, i));
  }
  th_print(printer, ")");
  th_print_arrow_results(printer, op);
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], TH_REGION_NO_ARGUMENTS);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_parallel(th_op *op) {
  static const char *const names[] = {"lower bounds", "upper bounds", "steps"};
  if (!th_verify_terminator(op, 0, "scf.reduce"))
    return false;
  th_values counters = th_block_arguments(th_op_body(op, 0)), results = th_op_results(op);
  if (!counters.count)
    return th_op_error(op, "needs at least one counter");
  for (int i = TH_SCF_LOWER; i <= TH_SCF_STEP; i++)
    if (!th_verify_same_types(op, names[i], th_op_operand_group(op, i), "counters", counters))
      return false;
  int64_t step;
  for (int i = 0; i < counters.count; i++)
    if (th_arith_match_int(th_op_operand_group(op, TH_SCF_STEP).at[i], &step) && step <= 0)
      return th_op_error(op, "needs a positive step, but has %" PRId64, step);
  return th_verify_same_types(op, "initial values", th_op_operand_group(op, TH_SCF_INITIAL),
                              "results", results) &&
         th_verify_reduced(op);
}

// ---- Simplifying

// Each result is its initial value combined with the one that the body gives.
static bool replace_with_one_trip(th_builder *builder, th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_move_body(body, th_op_operand_group(op, TH_SCF_LOWER), th_before(op));
  for (int i = 0; i < th_op_results(op).count; i++) {
    th_values pair =
        TH_VALUES(th_op_operand_group(op, TH_SCF_INITIAL).at[i], th_op_yielded(op, 0).at[i]);
    th_block *combiner = th_op_body(th_block_last(body), i);
    th_value_replace_uses(th_op_result(op, i), th_block_inline_copy(builder, combiner, pair).at[0]);
  }
  th_op_erase(op);
  return true;
}

// A counter that takes one value is that value.
static bool drop_short_counters(th_builder *builder, th_op *op) {
  th_context *context = th_op_context(op);
  th_values lower = th_op_operand_group(op, TH_SCF_LOWER);
  th_drops drops = {.count = lower.count};
  int left = lower.count;
  for (int i = 0; i < lower.count; i++) {
    th_trips trips =
        th_count_trips((th_mixed){.value = lower.at[i]},
                       (th_mixed){.value = th_op_operand_group(op, TH_SCF_UPPER).at[i]},
                       (th_mixed){.value = th_op_operand_group(op, TH_SCF_STEP).at[i]});
    if (trips == TH_NO_TRIP) {
      th_op_replace(op, th_op_operand_group(op, TH_SCF_INITIAL));
      return true;
    }
    if (trips == TH_ONE_TRIP) {
      th_value_replace_uses(th_block_argument(th_op_body(op, 0), i), lower.at[i]);
      th_drop(context, &drops, i);
      left--;
    }
  }
  if (!drops.is_dropped)
    return false;
  if (!left)
    return replace_with_one_trip(builder, op);
  th_drop_arguments(th_op_body(op, 0), drops);
  for (int i = TH_SCF_LOWER; i <= TH_SCF_STEP; i++)
    th_set_operand_group(op, i, th_values_drop(context, th_op_operand_group(op, i), drops));
  return true;
}

// A loop that holds only another, whose range is fixed, takes over its counters.
static bool merge_nested(th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_op *inner = th_block_first(body);
  if (th_op_kind(inner) != TH_SCF_PARALLEL || th_op_next(inner) != th_block_last(body) ||
      th_op_results(op).count || th_op_results(inner).count)
    return false;
  th_values operands = th_op_operands(inner), counters = th_block_arguments(th_op_body(inner, 0));
  for (int i = 0; i < operands.count; i++)
    if (!th_is_defined_outside(op, operands.at[i]))
      return false;
  for (int i = TH_SCF_LOWER; i <= TH_SCF_STEP; i++)
    th_set_operand_group(op, i,
                         th_values_concat(th_op_context(op), th_op_operand_group(op, i),
                                          th_op_operand_group(inner, i)));
  int first = th_block_arguments(body).count;
  for (int i = 0; i < counters.count; i++)
    th_block_add_argument(body, th_value_type(counters.at[i]), th_value_loc(counters.at[i]));
  return th_replace_with_body(inner, 0, th_values_after(th_block_arguments(body), first), 0);
}

static bool canonicalize_parallel(th_builder *builder, th_op *op) {
  return drop_short_counters(builder, op) || merge_nested(op);
}

static void bound_parallel(th_bounds *bounds, th_value *value, int dimension) {
  if (!th_value_op(value))
    th_scf_bound_loop(bounds, th_owner_of(value), th_value_index(value), value, dimension);
}

// ---- scf.reduce

// reduce ::= (`(` values `:` types `)` region,+)? attr-dict
static bool parse_reduce(th_parser *parser, th_op *op) {
  (void)op;
  if (th_parse_optional(parser, "(")) {
    th_parse_operands(parser, 0);
    th_parse_token(parser, ":");
    th_parse_set_operand_types(parser, 0, th_parse_types(parser));
    th_parse_token(parser, ")");
    while (th_parse_region(parser) && th_parse_optional(parser, ","))
      continue;
  }
  return th_parse_attr_dict(parser);
}

// MLIR writes a space even for an empty list of regions.
static void print_reduce(th_printer *printer, th_op *op) {
  th_values values = th_op_operands(op);
  if (values.count) {
    th_print(printer, "(");
    th_print_values(printer, values);
    th_print(printer, " : ");
    th_print_value_types(printer, values);
    th_print(printer, ")");
  }
  th_print(printer, " ");
  for (int i = 0; i < values.count; i++) {
    th_print(printer, i ? ", " : "");
    th_print_region(printer, th_op_regions(op).at[i], 0);
  }
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_reduce(th_op *op) {
  th_values values = th_op_operands(op);
  if (th_op_kind(th_op_parent(op)) != TH_SCF_PARALLEL)
    return th_op_error(op, "must be in an 'scf.parallel'");
  if (th_op_regions(op).count != values.count)
    return th_op_error(op, "needs a region for each of its %d values, but has %d", values.count,
                       th_op_regions(op).count);
  for (int i = 0; i < values.count; i++)
    if (!th_verify_terminator(op, i, "scf.reduce.return") ||
        !th_verify_same_types(op, "region's arguments", th_block_arguments(th_op_body(op, i)),
                              "value taken twice", TH_VALUES(values.at[i], values.at[i])) ||
        !th_verify_same_types(th_block_last(th_op_body(op, i)), "operand", th_op_yielded(op, i),
                              "reduction's value", TH_VALUES(values.at[i])))
      return false;
  return true;
}

static bool verify_reduce_return(th_op *op) {
  return th_op_kind(th_op_parent(op)) == TH_SCF_REDUCE ||
         th_op_error(op, "must be in an 'scf.reduce'");
}

static const th_op_def ops[] = {
    {"parallel", TH_SCF_PARALLEL,
     TH_LOOP | TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_OPERAND_SEGMENTS,
     .operands = "lower*:index upper*:index step*:index initial*", .results = "results*",
     .regions = "body", .parse = parse_parallel, .print = print_parallel, .verify = verify_parallel,
     .canonicalize = canonicalize_parallel, .bound = bound_parallel},
    {"reduce", TH_SCF_REDUCE, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_TERMINATOR,
     .operands = "values*", .regions = "combiners*", .parse = parse_reduce, .print = print_reduce,
     .verify = verify_reduce},
    {"reduce.return", TH_SCF_REDUCE_RETURN, TH_PURE | TH_TERMINATOR, .operands = "total",
     .format = "$total attr-dict `:` type($total)", .verify = verify_reduce_return},
};

void th_scf_add_parallel(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
