// scf.for, scf.parallel and scf.while.
#include "dialects/scf/counted.h"
#include "dialects/scf/families.h"

#include <inttypes.h>

enum { LOWER, UPPER, STEP, INITIAL };

static bool verify_step(th_op *op, th_value *step) {
  int64_t constant;
  return !th_arith_match_int(step, &constant) || constant > 0 ||
         th_op_error(op, "needs a positive step, but has %" PRId64, constant);
}

typedef enum { NO_ITERATION, ONE_ITERATION, ANY_ITERATIONS } trip_count;

static trip_count count_trips(th_value *lower, th_value *upper, th_value *step) {
  int64_t start, end, stride;
  if (lower == upper)
    return NO_ITERATION;
  if (th_type_is_int(th_value_type(lower), 1) || !th_arith_match_int(lower, &start) ||
      !th_arith_match_int(upper, &end))
    return ANY_ITERATIONS;
  if (start >= end)
    return NO_ITERATION;
  return th_arith_match_int(step, &stride) && stride > 0 &&
                 (uint64_t)end - (uint64_t)start <= (uint64_t)stride
             ? ONE_ITERATION
             : ANY_ITERATIONS;
}

// States the facts of one counter of an scf.for or scf.parallel.
static void bound_loop(th_bounds *bounds, th_op *op, int counter, th_value *value, int dimension) {
  th_affine *range[3];
  for (int i = LOWER; i <= STEP; i++)
    range[i] = th_bounds_get(bounds, th_op_operand_group(op, i).at[counter], TH_NO_DIMENSION);
  th_counted_loop loop = {th_block_argument(th_op_body(op, 0), counter),
                          {&range[LOWER], 1},
                          {&range[UPPER], 1},
                          range[STEP],
                          th_op_operand_group(op, INITIAL)};
  th_bound_counted_loop(bounds, &loop, value, dimension);
}

// ---- scf.for

// for ::= argument `=` value `to` value `step` value iter-args? (`:` type)? region attr-dict
static bool parse_for(th_parser *parser, th_op *op) {
  static const char *const before[] = {"=", "to", "step"};
  th_parse_argument(parser, TH_COUNTERS);
  for (int i = LOWER; i <= STEP; i++) {
    th_parse_token(parser, before[i]);
    th_parse_operand(parser, i);
  }
  th_parse_iter_args(parser, INITIAL);
  th_type *type =
      th_parse_optional(parser, ":") ? th_parse_type(parser) : th_type_get_index(th_op_context(op));
  return th_parse_set_operand_type(parser, TH_ALL_GROUPS, type) &&
         th_parse_set_argument_types(parser, TH_COUNTERS, TH_TYPES(type)) &&
         th_parse_region(parser) && th_parse_ensure_terminator(parser, "scf.yield") &&
         th_parse_attr_dict(parser);
}

static void print_for(th_printer *printer, th_op *op) {
  static const char *const before[] = {" = ", " to ", " step "};
  th_print(printer, " ");
  th_print_value(printer, th_block_argument(th_op_body(op, 0), 0));
  for (int i = LOWER; i <= STEP; i++) {
    th_print(printer, before[i]);
    th_print_value(printer, th_op_operand(op, i));
  }
  th_print_iter_args(printer, op, th_op_operand_group(op, INITIAL));
  if (th_type_kind(th_op_operand_type(op, LOWER)) != TH_TYPE_INDEX) {
    th_print(printer, "  : ");
    th_print_type(printer, th_op_operand_type(op, LOWER));
  }
  th_print_body(printer, op, 0);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_for(th_op *op) {
  th_type *type = th_op_operand_type(op, LOWER);
  if (th_type_kind(type) != TH_TYPE_INDEX && !th_type_is_int(type, th_type_width(type)))
    return th_op_error(op, "must count with an index or a signless integer, but has %s",
                       th_type_str(type));
  for (int i = UPPER; i <= STEP; i++)
    if (th_op_operand_type(op, i) != type)
      return th_op_error(op, "needs bounds and a step of one type, but has %s and %s",
                         th_type_str(type), th_type_str(th_op_operand_type(op, i)));
  return th_verify_loop(op, type, th_op_operand_group(op, INITIAL), "scf.yield");
}

// A carried value that never changes is its initial one, and one that nothing reads need not be
// carried.
static bool drop_idle_values(th_builder *builder, th_op *op) {
  th_values initial = th_op_operand_group(op, INITIAL);
  bool *is_dropped = NULL;
  for (int i = 0; i < initial.count; i++) {
    th_value *carried = th_block_argument(th_op_body(op, 0), i + 1), *result = th_op_result(op, i);
    th_value *next = th_op_yielded(op, 0).at[i];
    if (next != carried && next != initial.at[i] &&
        (th_value_is_used(carried) || th_value_is_used(result)))
      continue;
    th_value_replace_uses(carried, initial.at[i]);
    th_value_replace_uses(result, initial.at[i]);
    if (!is_dropped)
      is_dropped = th_context_allocate(th_op_context(op), initial.count, sizeof(bool));
    is_dropped[i] = true;
  }
  if (is_dropped)
    th_scf_drop_results(builder, op, is_dropped);
  return is_dropped;
}

static bool canonicalize_for(th_builder *builder, th_op *op) {
  th_values initial = th_op_operand_group(op, INITIAL);
  th_value *lower = th_op_operand(op, LOWER);
  switch (count_trips(lower, th_op_operand(op, UPPER), th_op_operand(op, STEP))) {
  case NO_ITERATION: th_op_replace(op, initial); return true;
  case ONE_ITERATION:
    for (int i = 0; i < initial.count; i++)
      th_value_replace_uses(th_block_argument(th_op_body(op, 0), i + 1), initial.at[i]);
    return th_replace_with_body(op, 0, TH_VALUES(lower), 0);
  default: return drop_idle_values(builder, op);
  }
}

static void bound_for(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value) ? th_value_op(value) : th_block_parent(th_value_block(value));
  bound_loop(bounds, op, 0, value, dimension);
}

// ---- scf.parallel

// parallel ::= `(` arguments `)` `=` `(` values `)` `to` `(` values `)` `step` `(` values `)`
//              region attr-dict
static bool parse_parallel(th_parser *parser, th_op *op) {
  static const char *const before[] = {"=", "to", "step"};
  th_type *index = th_type_get_index(th_op_context(op));
  th_parse_token(parser, "(");
  for (int i = 0; th_parse_more(parser, i, ")"); i++) {
    th_parse_argument(parser, TH_COUNTERS);
    th_parse_set_argument_types(parser, TH_COUNTERS, TH_TYPES(index));
  }
  for (int i = LOWER; i <= STEP; i++) {
    th_parse_token(parser, before[i]);
    th_parse_token(parser, "(");
    th_parse_operands(parser, i);
    th_parse_token(parser, ")");
  }
  if (th_parse_peek(parser, "init"))
    return th_parse_error(parser, NULL, "'scf.parallel' with values to reduce is not supported");
  return th_parse_set_operand_type(parser, TH_ALL_GROUPS, index) && th_parse_region(parser) &&
         th_parse_ensure_terminator(parser, "scf.reduce") && th_parse_attr_dict(parser);
}

static void print_parallel(th_printer *printer, th_op *op) {
  static const char *const before[] = {") = (", ") to (", ") step ("};
  th_print(printer, " (");
  th_print_values(printer, th_block_arguments(th_op_body(op, 0)));
  for (int i = LOWER; i <= STEP; i++) {
    th_print(printer, before[i]);
    th_print_values(printer, th_op_operand_group(op, i));
  }
  th_print(printer, ") ");
  th_print_region(printer, th_op_regions(op).at[0], TH_REGION_NO_ARGUMENTS);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_parallel(th_op *op) {
  static const char *const names[] = {"lower bounds", "upper bounds", "steps"};
  if (th_op_operand_group(op, INITIAL).count)
    return th_op_error(op, "with values to reduce is not supported");
  if (!th_verify_terminator(op, 0, "scf.reduce"))
    return false;
  th_values counters = th_block_arguments(th_op_body(op, 0));
  if (!counters.count)
    return th_op_error(op, "needs at least one counter");
  for (int i = LOWER; i <= STEP; i++)
    if (!th_verify_same_types(op, names[i], th_op_operand_group(op, i), "counters", counters))
      return false;
  for (int i = 0; i < counters.count; i++)
    if (!verify_step(op, th_op_operand_group(op, STEP).at[i]))
      return false;
  return true;
}

static bool canonicalize_parallel(th_builder *builder, th_op *op) {
  (void)builder;
  th_values lower = th_op_operand_group(op, LOWER), upper = th_op_operand_group(op, UPPER);
  bool runs_once = true;
  for (int i = 0; i < lower.count; i++) {
    trip_count trips = count_trips(lower.at[i], upper.at[i], th_op_operand_group(op, STEP).at[i]);
    if (trips == NO_ITERATION) {
      th_op_erase(op);
      return true;
    }
    runs_once &= trips == ONE_ITERATION;
  }
  return runs_once && th_replace_with_body(op, 0, lower, 0);
}

static void bound_parallel(th_bounds *bounds, th_value *counter, int dimension) {
  bound_loop(bounds, th_block_parent(th_value_block(counter)), th_value_index(counter), counter,
             dimension);
}

// ---- scf.while

enum { BEFORE, AFTER };

// while ::= assignments? `:` function-type region `do` region (`attributes` attr-dict)?
static bool parse_while(th_parser *parser, th_op *op) {
  (void)op;
  if (th_parse_peek(parser, "("))
    th_parse_assignments(parser, 0);
  th_parse_token(parser, ":");
  th_type *type = th_parse_function_type(parser);
  return type && th_parse_set_operand_types(parser, 0, th_type_inputs(type)) &&
         th_parse_set_argument_types(parser, TH_CARRIED, th_type_inputs(type)) &&
         th_parse_add_results(parser, th_type_results(type)) && th_parse_region(parser) &&
         th_parse_token(parser, "do") && th_parse_region(parser) &&
         th_parse_attr_dict_with_keyword(parser);
}

static void print_while(th_printer *printer, th_op *op) {
  if (th_op_operands(op).count) {
    th_print(printer, " ");
    th_print_assignments(printer, th_block_arguments(th_op_body(op, BEFORE)), th_op_operands(op));
  }
  th_print(printer, " : ");
  th_print_signature(printer, op);
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[BEFORE], TH_REGION_NO_ARGUMENTS);
  th_print(printer, " do ");
  th_print_region(printer, th_op_regions(op).at[AFTER], 0);
  th_print_attr_dict_with_keyword(printer, op, NULL);
}

static bool verify_while(th_op *op) {
  if (!th_verify_terminator(op, BEFORE, "scf.condition") ||
      !th_verify_terminator(op, AFTER, "scf.yield"))
    return false;
  th_values initial = th_op_operands(op), results = th_op_results(op);
  return th_verify_same_types(op, "first region's arguments",
                              th_block_arguments(th_op_body(op, BEFORE)), "operands", initial) &&
         th_verify_same_types(op, "yielded values", th_op_yielded(op, AFTER), "operands",
                              initial) &&
         th_verify_same_types(op, "condition's values",
                              th_values_after(th_op_yielded(op, BEFORE), 1), "results", results) &&
         th_verify_same_types(op, "second region's arguments",
                              th_block_arguments(th_op_body(op, AFTER)), "results", results);
}

// With a condition that is always false, only the first region runs, once.
static bool canonicalize_while(th_builder *builder, th_op *op) {
  (void)builder;
  int64_t condition;
  return th_arith_match_int(th_op_yielded(op, BEFORE).at[0], &condition) && !condition &&
         th_replace_with_body(op, BEFORE, th_op_operands(op), 1);
}

#define LOOP (TH_NESTED_EFFECTS | TH_SINGLE_BLOCK)

static const th_op_def ops[] = {
    {"for", TH_SCF_FOR, LOOP, .operands = "lower upper step initial*", .results = "results*",
     .regions = "body", .parse = parse_for, .print = print_for, .verify = verify_for,
     .canonicalize = canonicalize_for, .bound = bound_for},
    {"parallel", TH_SCF_PARALLEL, LOOP | TH_OPERAND_SEGMENTS,
     .operands = "lower*:index upper*:index step*:index initial*", .regions = "body",
     .parse = parse_parallel, .print = print_parallel, .verify = verify_parallel,
     .canonicalize = canonicalize_parallel, .bound = bound_parallel},
    {"while", TH_SCF_WHILE, LOOP, .operands = "initial*", .results = "results*",
     .regions = "before after", .parse = parse_while, .print = print_while, .verify = verify_while,
     .canonicalize = canonicalize_while},
};

void th_scf_add_loops(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
