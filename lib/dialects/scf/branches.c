// scf.if and scf.index_switch.
#include "dialects/scf/families.h"
#include "ir/op.h"
#include "support/ints.h"

#include <inttypes.h>

static bool parse_results(th_parser *parser) {
  return !th_parse_optional(parser, "->") ||
         th_parse_add_results(parser, th_parse_result_types(parser));
}

static bool parse_branch(th_parser *parser) {
  return th_parse_region(parser) && th_parse_ensure_terminator(parser, "scf.yield");
}

static bool verify_branch(th_op *op, int region) {
  if (!th_verify_terminator(op, region, "scf.yield"))
    return false;
  if (th_block_arguments(th_op_body(op, region)).count)
    return th_op_error(op, "needs region #%d to have no arguments", region);
  return th_verify_same_types(op, "yielded values", th_op_yielded(op, region), "results",
                              th_op_results(op));
}

// States that the result is what a region yields for it.
static void state_yielded(th_bounds *bounds, th_value *result, int dimension, int region) {
  th_value *yielded = th_op_yielded(th_value_op(result), region).at[th_value_index(result)];
  th_bounds_state(bounds, th_bounds_get(bounds, result, dimension), TH_EQUAL,
                  th_bounds_get(bounds, yielded, dimension));
}

// ---- scf.if

enum { THEN, ELSE };

// if ::= value (`->` types)? region (`else` region)? attr-dict
static bool parse_if(th_parser *parser, th_op *op) {
  return th_parse_operand(parser, 0) &&
         th_parse_set_operand_type(parser, 0, th_type_get_int(th_op_context(op), 1)) &&
         parse_results(parser) && parse_branch(parser) &&
         (!th_parse_optional(parser, "else") || parse_branch(parser)) && th_parse_attr_dict(parser);
}

static void print_if(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  if (th_op_results(op).count) {
    th_print(printer, " -> (");
    th_print_value_types(printer, th_op_results(op));
    th_print(printer, ")");
  }
  th_print_body(printer, op, THEN);
  if (th_op_body(op, ELSE)) {
    th_print(printer, " else");
    th_print_body(printer, op, ELSE);
  }
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_if(th_op *op) {
  if (th_op_results(op).count && !th_op_body(op, ELSE))
    return th_op_error(op, "has results, so it needs an else block");
  return verify_branch(op, THEN) && (!th_op_body(op, ELSE) || verify_branch(op, ELSE));
}

static bool is_defined_outside(th_op *op, int region, th_value *value) {
  return th_value_block(value) != th_op_body(op, region);
}

// A result that only chooses between two earlier values is a select, and one that nothing uses
// goes.
static bool drop_idle_results(th_builder *builder, th_op *op) {
  th_values results = th_op_results(op);
  bool *is_dropped = NULL;
  for (int i = 0; i < results.count; i++) {
    th_value *if_true = th_op_yielded(op, THEN).at[i], *if_false = th_op_yielded(op, ELSE).at[i];
    if (th_value_is_used(results.at[i])) {
      if (!is_defined_outside(op, THEN, if_true) || !is_defined_outside(op, ELSE, if_false))
        continue;
      th_value_replace_uses(results.at[i],
                            th_arith_select(builder, th_op_operand(op, 0), if_true, if_false));
    }
    if (!is_dropped)
      is_dropped = th_context_allocate(th_op_context(op), results.count, sizeof(bool));
    is_dropped[i] = true;
  }
  if (is_dropped)
    th_scf_drop_results(builder, op, is_dropped);
  return is_dropped;
}

static bool canonicalize_if(th_builder *builder, th_op *op) {
  th_block *otherwise = th_op_body(op, ELSE);
  int64_t condition;
  if (th_arith_match_int(th_op_operand(op, 0), &condition)) {
    if (condition || otherwise)
      return th_replace_with_body(op, condition ? THEN : ELSE, (th_values){0}, 0);
    th_op_erase(op);
    return true;
  }
  if (!th_op_results(op).count && otherwise &&
      th_block_first(otherwise) == th_block_last(otherwise)) {
    th_block_erase(otherwise);
    return true;
  }
  return drop_idle_results(builder, op);
}

static void bound_if(th_bounds *bounds, th_value *result, int dimension) {
  for (int region = THEN; region <= ELSE; region++) {
    if (region == ELSE)
      th_bounds_or(bounds);
    state_yielded(bounds, result, dimension, region);
    th_bounds_state_number(bounds, th_bounds_operand(bounds, th_value_op(result), 0), TH_EQUAL,
                           region == THEN);
  }
}

// ---- scf.index_switch

enum { DEFAULT, FIRST_CASE };

// index-switch ::= value attr-dict (`->` type-list)? (`case` integer region)* `default` region
static bool parse_switch(th_parser *parser, th_op *op) {
  th_context *context = th_op_context(op);
  th_parse_operand(parser, 0);
  th_parse_set_operand_type(parser, 0, th_type_get_index(context));
  th_parse_attr_dict(parser);
  if (th_parse_optional(parser, "->"))
    th_parse_add_results(parser, th_parse_types(parser));
  TH_VECTOR(int64_t) cases = {0};
  for (int64_t number; th_parse_optional(parser, "case");) {
    if (!th_parse_int(parser, &number) || !parse_branch(parser))
      return false;
    TH_PUSH(&context->arena, &cases, number);
  }
  if (!th_parse_token(parser, "default") || !parse_branch(parser))
    return false;
  th_op_set_attr(op, "cases", th_attr_get_ints(context, (th_ints){cases.at, cases.count}));

  // The default comes last in the text, but first in the op.
  th_region **regions = op->extras->regions.at, *last = regions[cases.count];
  for (int i = cases.count; i >= 0; i--) {
    regions[i] = i ? regions[i - 1] : last;
    regions[i]->index = i;
  }
  return true;
}

static void print_switch(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  th_print_attr_dict(printer, op, "cases");
  th_print(printer, th_op_results(op).count ? " -> " : "");
  th_print_value_types(printer, th_op_results(op));
  th_print(printer, " ");
  th_ints cases = th_op_ints(op, "cases");
  for (int i = 0; i < cases.count; i++) {
    th_print_newline(printer, 0);
    th_print(printer, "case ");
    th_print_int(printer, cases.at[i]);
    th_print(printer, " ");
    th_print_region(printer, th_op_regions(op).at[FIRST_CASE + i], TH_REGION_NO_ARGUMENTS);
  }
  th_print_newline(printer, 0);
  th_print(printer, "default");
  th_print_body(printer, op, DEFAULT);
}

static bool verify_distinct_cases(th_op *op, th_ints cases) {
  th_arena arena = th_context_scratch(th_op_context(op));
  int64_t *sorted = th_arena_copy(&arena, cases.at, sizeof *sorted * cases.count);
  th_ints_sort(sorted, cases.count);
  bool are_distinct = true;
  for (int i = 1; are_distinct && i < cases.count; i++)
    are_distinct =
        sorted[i] != sorted[i - 1] || th_op_error(op, "has the case %" PRId64 " twice", sorted[i]);
  th_arena_free(&arena);
  return are_distinct;
}

static bool verify_switch(th_op *op) {
  th_ints cases = th_op_ints(op, "cases");
  int region_count = th_op_regions(op).count;
  if (region_count != FIRST_CASE + cases.count)
    return th_op_error(op, "has %d cases, but %d regions for them", cases.count,
                       region_count - FIRST_CASE);
  for (int i = 0; i < region_count; i++)
    if (!verify_branch(op, i))
      return false;
  return verify_distinct_cases(op, cases);
}

static bool canonicalize_switch(th_builder *builder, th_op *op) {
  (void)builder;
  int64_t index;
  return th_arith_match_int(th_op_operand(op, 0), &index) &&
         th_replace_with_body(op, FIRST_CASE + th_ints_find(th_op_ints(op, "cases"), index),
                              (th_values){0}, 0);
}

static void bound_switch(th_bounds *bounds, th_value *result, int dimension) {
  th_op *op = th_value_op(result);
  th_ints cases = th_op_ints(op, "cases");
  state_yielded(bounds, result, dimension, DEFAULT);
  for (int i = 0; i < cases.count; i++) {
    th_bounds_or(bounds);
    state_yielded(bounds, result, dimension, FIRST_CASE + i);
    th_bounds_state_number(bounds, th_bounds_operand(bounds, op, 0), TH_EQUAL, cases.at[i]);
  }
}

static const th_op_def ops[] = {
    {"if", TH_SCF_IF, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK, .operands = "condition:bool",
     .results = "results*", .regions = "then else", .parse = parse_if, .print = print_if,
     .verify = verify_if, .canonicalize = canonicalize_if, .bound = bound_if},
    {"index_switch", TH_SCF_INDEX_SWITCH, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK,
     .operands = "index:index", .results = "results*", .attributes = "cases:ints",
     .regions = "default cases*", .parse = parse_switch, .print = print_switch,
     .verify = verify_switch, .canonicalize = canonicalize_switch, .bound = bound_switch},
};

void th_scf_add_branches(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
