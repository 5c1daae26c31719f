// scf.while. Values go round in two halves: from the operands or the yield to the first region's
// arguments, and from the condition to the second region's arguments or the results.
#include "dialects/scf/families.h"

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

// ---- Simplifying

static th_value *condition_of(th_op *op) { return th_op_yielded(op, BEFORE).at[0]; }
static th_values passed_on(th_op *op) { return th_values_after(th_op_yielded(op, BEFORE), 1); }

// What a value of the second region was in the first, if the condition passed it on.
static th_value *trace_back(th_op *op, th_value *value) {
  return !th_value_op(value) && th_value_block(value) == th_op_body(op, AFTER)
             ? passed_on(op).at[th_value_index(value)]
             : value;
}

static bool replace_by_truth(th_builder *builder, th_value *value, bool truth) {
  if (!th_value_is_used(value))
    return false;
  th_attr *constant = th_attr_get_bool(th_builder_context(builder), truth);
  th_value_replace_uses(value, th_arith_constant(builder, constant));
  return true;
}

// In the second region the condition holds, and so does a comparison that repeats it.
static bool use_condition(th_builder *builder, th_op *op) {
  static const th_cmpi_predicate opposites[] = {
      [TH_CMPI_EQ] = TH_CMPI_NE,   [TH_CMPI_NE] = TH_CMPI_EQ,   [TH_CMPI_SLT] = TH_CMPI_SGE,
      [TH_CMPI_SLE] = TH_CMPI_SGT, [TH_CMPI_SGT] = TH_CMPI_SLE, [TH_CMPI_SGE] = TH_CMPI_SLT,
      [TH_CMPI_ULT] = TH_CMPI_UGE, [TH_CMPI_ULE] = TH_CMPI_UGT, [TH_CMPI_UGT] = TH_CMPI_ULE,
      [TH_CMPI_UGE] = TH_CMPI_ULT};
  th_op *test = th_value_op(condition_of(op));
  th_values passed = passed_on(op);
  bool has_changed = false;
  for (int i = 0; i < passed.count; i++) {
    th_value *argument = th_block_argument(th_op_body(op, AFTER), i);
    if (passed.at[i] == condition_of(op))
      has_changed |= replace_by_truth(builder, argument, true);
    if (th_op_kind(test) != TH_ARITH_CMPI)
      continue;
    TH_EACH_USE (use, argument) {
      th_op *user = th_use_op(use);
      if (th_op_kind(user) != TH_ARITH_CMPI ||
          trace_back(op, th_op_operand(user, 0)) != th_op_operand(test, 0) ||
          trace_back(op, th_op_operand(user, 1)) != th_op_operand(test, 1))
        continue;
      int predicate = th_arith_predicate(user), tested = th_arith_predicate(test);
      if (predicate == tested || predicate == (int)opposites[tested])
        has_changed |= replace_by_truth(builder, th_op_result(user, 0), predicate == tested);
    }
  }
  return has_changed;
}

// An argument of the first region that never changes is its initial value, and one that is unused
// goes.
static bool drop_idle_inputs(th_op *op) {
  th_values initial = th_op_operands(op);
  th_drops drops = {.count = initial.count};
  for (int i = 0; i < initial.count; i++) {
    th_value *argument = th_block_argument(th_op_body(op, BEFORE), i);
    th_value *next = trace_back(op, th_op_yielded(op, AFTER).at[i]);
    if (next == argument || next == initial.at[i])
      th_value_replace_uses(argument, initial.at[i]);
    if (!th_value_is_used(argument))
      th_drop(th_op_context(op), &drops, i);
  }
  if (!drops.is_dropped)
    return false;
  th_drop_arguments(th_op_body(op, BEFORE), drops);
  th_drop_operands(th_block_last(th_op_body(op, AFTER)), drops);
  th_drop_operands(op, drops);
  return true;
}

// The condition need not pass on a value from outside, a value twice, or one that is unused.
static bool drop_idle_outputs(th_builder *builder, th_op *op) {
  th_block *after = th_op_body(op, AFTER);
  th_values passed = passed_on(op);
  th_drops drops = {.count = passed.count};
  th_arena arena = th_context_scratch(th_op_context(op));
  th_map kept = {0}; // the result for each value
  for (int i = 0; i < passed.count; i++) {
    th_value *argument = th_block_argument(after, i), *result = th_op_result(op, i);
    th_value *twin = th_map_get(&kept, passed.at[i]);
    if (twin || th_is_defined_outside(op, passed.at[i])) {
      th_value_replace_uses(argument,
                            twin ? th_block_argument(after, th_value_index(twin)) : passed.at[i]);
      th_value_replace_uses(result, twin ? twin : passed.at[i]);
    }
    if (th_value_is_used(argument) || th_value_is_used(result))
      th_map_put(&arena, &kept, passed.at[i], result);
    else
      th_drop(th_op_context(op), &drops, i);
  }
  th_arena_free(&arena);
  if (!drops.is_dropped)
    return false;
  th_drop_arguments(after, drops);
  th_drop_operands(th_block_last(th_op_body(op, BEFORE)), drops);
  return th_drop_results(builder, op, drops);
}

static bool canonicalize_while(th_builder *builder, th_op *op) {
  // With a condition that is always false, only the first region runs, once.
  int64_t condition;
  if (th_arith_match_int(condition_of(op), &condition) && !condition)
    return th_replace_with_body(op, BEFORE, th_op_operands(op), 1);
  return use_condition(builder, op) || drop_idle_inputs(op) || drop_idle_outputs(builder, op);
}

static void flow_while(th_flow *flow, th_op *op, th_op *from) {
  th_values values = th_op_operands(from);
  if (th_op_kind(from) != TH_SCF_CONDITION) {
    th_flow_to_region(flow, BEFORE, values);
    return;
  }
  th_value *condition = condition_of(op);
  if (th_flow_may_be(flow, condition, true))
    th_flow_to_region(flow, AFTER, passed_on(op));
  if (th_flow_may_be(flow, condition, false))
    th_flow_to_results(flow, passed_on(op));
}

static const th_op_def ops[] = {
    {"while", TH_SCF_WHILE, TH_LOOP | TH_NESTED_EFFECTS | TH_SINGLE_BLOCK, .operands = "initial*",
     .results = "results*", .regions = "before after", .parse = parse_while, .print = print_while,
     .verify = verify_while, .canonicalize = canonicalize_while, .flow = flow_while},
};

void th_scf_add_while(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
