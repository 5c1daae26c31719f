// scf.for.
#include "dialects/scf/families.h"

// for ::= argument `=` value `to` value `step` value iter-args? (`:` type)? region attr-dict
static bool parse_for(th_parser *parser, th_op *op) {
  static const char *const before[] = {"=", "to", "step"};
  th_parse_argument(parser, TH_COUNTERS);
  for (int i = TH_SCF_LOWER; i <= TH_SCF_STEP; i++) {
    th_parse_token(parser, before[i]);
    th_parse_operand(parser, i);
  }
  th_parse_carried(parser, "iter_args", TH_SCF_INITIAL);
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
  for (int i = TH_SCF_LOWER; i <= TH_SCF_STEP; i++) {
    th_print(printer, before[i]);
    th_print_value(printer, th_op_operand(op, i));
  }
  th_print_carried(printer, op, "iter_args", th_op_operand_group(op, TH_SCF_INITIAL));
  if (th_type_kind(th_op_operand_type(op, TH_SCF_LOWER)) != TH_TYPE_INDEX) {
    th_print(printer, "  : ");
    th_print_type(printer, th_op_operand_type(op, TH_SCF_LOWER));
  }
  th_print_body(printer, op, 0);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_for(th_op *op) {
  th_type *type = th_op_operand_type(op, TH_SCF_LOWER);
  if (th_type_kind(type) != TH_TYPE_INDEX && !th_type_is_int(type, th_type_width(type)))
    return th_op_error(op, "must count with an index or a signless integer, but has %s",
                       th_type_str(type));
  for (int i = TH_SCF_UPPER; i <= TH_SCF_STEP; i++)
    if (th_op_operand_type(op, i) != type)
      return th_op_error(op, "needs bounds and a step of one type, but has %s and %s",
                         th_type_str(type), th_type_str(th_op_operand_type(op, i)));
  return th_verify_loop(op, type, th_op_operand_group(op, TH_SCF_INITIAL), "scf.yield");
}

static bool canonicalize_for(th_builder *builder, th_op *op) {
  th_value *lower = th_op_operand(op, TH_SCF_LOWER);
  th_trips trips = th_count_trips((th_mixed){.value = lower},
                                  (th_mixed){.value = th_op_operand(op, TH_SCF_UPPER)},
                                  (th_mixed){.value = th_op_operand(op, TH_SCF_STEP)});
  if (trips != TH_ONE_TRIP)
    return th_simplify_carried(builder, op, trips, NULL);
  th_values initial = th_op_operand_group(op, TH_SCF_INITIAL);
  return th_replace_with_body(op, 0, th_values_concat(th_op_context(op), TH_VALUES(lower), initial),
                              0);
}

void th_scf_bound_loop(th_bounds *bounds, th_op *op, int counter, th_value *value, int dimension) {
  th_affine *range[3];
  for (int i = TH_SCF_LOWER; i <= TH_SCF_STEP; i++)
    range[i] = th_bounds_get(bounds, th_op_operand_group(op, i).at[counter], TH_NO_DIMENSION);
  th_counted_loop loop = {th_block_argument(th_op_body(op, 0), counter),
                          {&range[TH_SCF_LOWER], 1},
                          {&range[TH_SCF_UPPER], 1},
                          range[TH_SCF_STEP],
                          th_op_operand_group(op, TH_SCF_INITIAL)};
  th_bound_counted_loop(bounds, &loop, value, dimension);
}

static void bound_for(th_bounds *bounds, th_value *value, int dimension) {
  th_scf_bound_loop(bounds, th_owner_of(value), 0, value, dimension);
}

static bool may_never_end(th_op *op) {
  int64_t step;
  return !th_arith_match_int(th_op_operand(op, TH_SCF_STEP), &step) || step <= 0;
}

static const th_op_def ops[] = {
    {"for", TH_SCF_FOR, TH_LOOP | TH_NESTED_EFFECTS | TH_SINGLE_BLOCK,
     .operands = "lower upper step initial*", .results = "results*", .regions = "body",
     .parse = parse_for, .print = print_for, .verify = verify_for, .canonicalize = canonicalize_for,
     .bound = bound_for, .flow = th_flow_counted_loop, .may_trap = may_never_end},
};

void th_scf_add_for(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
