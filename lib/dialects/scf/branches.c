// The ops that run one of their regions once: scf.if, scf.index_switch and scf.execute_region.
#include "dialects/cf/cf.h"
#include "dialects/scf/families.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/func.h"

#include <inttypes.h>

static bool parse_branch(th_parser *parser) {
  return th_parse_region(parser) && th_parse_ensure_terminator(parser, "scf.yield");
}

// States that the result is what a region yields for it.
static void state_yielded(th_bounds *bounds, th_value *result, int dimension, int region) {
  th_value *yielded = th_op_yielded(th_value_op(result), region).at[th_value_index(result)];
  th_bounds_state(bounds, th_bounds_get(bounds, result, dimension), TH_EQUAL,
                  th_bounds_get(bounds, yielded, dimension));
}

void th_flow_any_region(th_flow *flow, th_op *op, th_op *from) {
  if (from != op)
    th_flow_to_results(flow, th_op_operands(from));
  for (int i = 0; from == op && i < th_op_regions(op).count; i++)
    th_flow_to_region(flow, i, (th_values){0});
}

// The constant that the op starts with as its first operand, if that is known.
static bool starts_with(th_flow *flow, th_op *op, th_op *from, int64_t *constant) {
  th_attr *known = from == op ? th_flow_constant(flow, th_op_operand(op, 0)) : NULL;
  if (!th_attr_is(known, TH_ATTR_INTEGER))
    return false;
  *constant = th_attr_integer(known);
  return true;
}

// ---- scf.if

enum { THEN, ELSE };

// if ::= value (`->` types)? region (`else` region)? attr-dict
static bool parse_if(th_parser *parser, th_op *op) {
  return th_parse_operand(parser, 0) &&
         th_parse_set_operand_type(parser, 0, th_type_get_int(th_op_context(op), 1)) &&
         th_parse_arrow_results(parser) && th_parse_then_else(parser, "scf.yield");
}

static void print_if(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  if (th_op_results(op).count) {
    th_print(printer, " -> (");
    th_print_value_types(printer, th_op_results(op));
    th_print(printer, ")");
  }
  th_print_then_else(printer, op, NULL);
}

static bool verify_if(th_op *op) { return th_verify_then_else(op, "scf.yield"); }

static void flow_if(th_flow *flow, th_op *op, th_op *from) {
  int64_t condition;
  if (starts_with(flow, op, from, &condition))
    th_flow_to_region(flow, condition ? THEN : ELSE, (th_values){0});
  else
    th_flow_any_region(flow, op, from);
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
    if (!th_verify_branch(op, i, "scf.yield"))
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

static void flow_switch(th_flow *flow, th_op *op, th_op *from) {
  int64_t index;
  if (starts_with(flow, op, from, &index))
    th_flow_to_region(flow, FIRST_CASE + th_ints_find(th_op_ints(op, "cases"), index),
                      (th_values){0});
  else
    th_flow_any_region(flow, op, from);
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

// ---- scf.execute_region

// execute-region ::= (`->` types)? region attr-dict
static bool parse_execute(th_parser *parser, th_op *op) {
  (void)op;
  return th_parse_arrow_results(parser) && th_parse_region(parser) && th_parse_attr_dict(parser);
}

static void print_execute(th_printer *printer, th_op *op) {
  th_print_arrow_results(printer, op);
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], 0);
  th_print_attr_dict(printer, op, NULL);
}

static bool is_yield(th_op *op) { return th_op_kind(op) == TH_SCF_YIELD; }

static bool verify_execute(th_op *op) {
  if (!th_op_body(op, 0) || th_block_arguments(th_op_body(op, 0)).count)
    return th_op_error(op, "needs a first block without arguments");
  TH_EACH_BLOCK (block, th_op_regions(op).at[0])
    if (is_yield(th_block_last(block)) &&
        !th_verify_same_types(op, "yielded values", th_op_operands(th_block_last(block)), "results",
                              th_op_results(op)))
      return false;
  return true;
}

// The blocks join those around the op, if the region there may have several.
static bool canonicalize_execute(th_builder *builder, th_op *op) {
  th_block *entry = th_op_body(op, 0);
  if (!th_block_next(entry) && is_yield(th_block_last(entry)))
    return th_replace_with_body(op, 0, (th_values){0}, 0);
  int parent = th_op_kind(th_op_parent(op));
  if (parent != TH_FUNC_FUNC && parent != TH_SCF_EXECUTE_REGION)
    return false;
  th_block *head = th_op_block(op), *exit = th_cf_split_after(op);
  th_cf_inline_region(builder, th_op_regions(op).at[0], exit, TH_SCF_YIELD);
  th_builder_set_place(builder, th_at_end(head));
  th_cf_br(builder, (th_cf_edge){.target = entry});
  th_op_erase(op);
  return true;
}

static void bound_execute(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  if (op && !th_block_next(th_op_body(op, 0)) && is_yield(th_block_last(th_op_body(op, 0))))
    state_yielded(bounds, value, dimension, 0);
}

static const th_op_def ops[] = {
    {"if", TH_SCF_IF, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK, .operands = "condition:bool",
     .results = "results*", .regions = "then else", .parse = parse_if, .print = print_if,
     .verify = verify_if, .canonicalize = th_scf_simplify_if, .bound = bound_if, .flow = flow_if},
    {"index_switch", TH_SCF_INDEX_SWITCH, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK,
     .operands = "index:index", .results = "results*", .attributes = "cases:ints",
     .regions = "default cases*", .parse = parse_switch, .print = print_switch,
     .verify = verify_switch, .canonicalize = canonicalize_switch, .bound = bound_switch,
     .flow = flow_switch},
    {"execute_region", TH_SCF_EXECUTE_REGION, TH_NESTED_EFFECTS, .results = "results*",
     .regions = "body", .parse = parse_execute, .print = print_execute, .verify = verify_execute,
     .canonicalize = canonicalize_execute, .bound = bound_execute, .flow = th_flow_any_region},
};

void th_scf_add_branches(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
