// affine.parallel. All its lower bounds are one map, whose results fall into a group for each
// counter, and so are its upper bounds. The operands are those of the first map and then the
// second.
#include "dialects/affine/families.h"
#include "dialects/scf/counted.h"
#include "text/parser.h"

static const struct {
  const char *map, *groups; // attributes
  const char *before, *keyword;
} sides[] = {
    [TH_AFFINE_LOWER] = {"lowerBoundsMap", "lowerBoundsGroups", "=", "max"},
    [TH_AFFINE_UPPER] = {"upperBoundsMap", "upperBoundsGroups", "to", "min"},
};

static const char *const reductions[] = {"addf", "addi",     "assign", "maximumf", "maxs",
                                         "maxu", "minimumf", "mins",   "minu",     "mulf",
                                         "muli", "ori",      "andi",   "maxnumf",  "minnumf"};

static int count_inputs(th_op *op, int side) {
  th_attr *map = th_op_attr(op, sides[side].map);
  return th_affine_map_dims(map) + th_affine_map_symbols(map);
}

static th_affine_use whole_side(th_op *op, int side) {
  th_values operands = th_op_operands(op);
  int split = count_inputs(op, TH_AFFINE_LOWER);
  return (th_affine_use){th_op_attr(op, sides[side].map), side == TH_AFFINE_LOWER
                                                              ? (th_values){operands.at, split}
                                                              : th_values_after(operands, split)};
}

th_affine_use th_affine_parallel_bound(th_op *loop, int side, int counter) {
  th_affine_use use = whole_side(loop, side);
  th_attr *sizes = th_op_attr(loop, sides[side].groups);
  th_affines group = th_affine_map_results(use.map);
  for (int i = 0; i < counter; i++)
    group.at += th_attr_int_at(sizes, i);
  group.count = (int)th_attr_int_at(sizes, counter);
  use.map = th_affine_map_with_results(use.map, group);
  return use;
}

// ---- Syntax

static void parse_side(th_parser *parser, th_op *op, int side) {
  th_ints sizes;
  th_parse_token(parser, sides[side].before);
  th_parse_token(parser, "(");
  th_op_set_attr(op, sides[side].map,
                 th_parse_affine_groups(parser, 0, sides[side].keyword, &sizes));
  th_type *type = th_type_get_tensor(TH_INTS(sizes.count), th_type_get_int(th_op_context(op), 32));
  th_op_set_attr(op, sides[side].groups, th_attr_get_dense_ints(type, sizes));
}

static bool parse_reduction(th_parser *parser, int64_t *kind) {
  th_attr *location = th_parser_loc(parser), *name = th_parse_string(parser);
  for (*kind = 0; name && *kind < TH_COUNT(reductions); ++*kind)
    if (th_text_is(th_attr_text(name), reductions[*kind]))
      return true;
  return name && th_parse_error(parser, location, "unknown reduction %s", th_attr_str(name));
}

// `keyword(...)` as an array of i64, or else `count` ones.
static th_attr *parse_list(th_parser *parser, const char *keyword,
                           bool (*parse_entry)(th_parser *, int64_t *), int count) {
  th_context *context = th_parser_context(parser);
  TH_VECTOR(th_attr *) entries = {0};
  int64_t entry;
  if (th_parse_optional(parser, keyword) && th_parse_token(parser, "("))
    while (th_parse_more(parser, entries.count, ")") && parse_entry(parser, &entry))
      TH_PUSH(&context->arena, &entries, th_attr_get_i64(context, entry));
  else
    while (entries.count < count)
      TH_PUSH(&context->arena, &entries, th_attr_get_i64(context, 1));
  return th_attr_get_array(context, (th_attrs){entries.at, entries.count});
}

// parallel ::= counters `= (` groups `to (` groups (`step (` integer,* `)`)?
//              (`reduce (` string,* `)`)? (`->` types)? region attr-dict
static bool parse_parallel(th_parser *parser, th_op *op) {
  int count = th_parse_counters(parser);
  parse_side(parser, op, TH_AFFINE_LOWER);
  parse_side(parser, op, TH_AFFINE_UPPER);
  th_op_set_attr(op, "steps", parse_list(parser, "step", th_parse_int, count));
  th_op_set_attr(op, "reductions", parse_list(parser, "reduce", parse_reduction, 0));
  return th_parse_arrow_results(parser) && th_parse_region(parser) &&
         th_parse_ensure_terminator(parser, "affine.yield") && th_parse_attr_dict(parser);
}

static void print_side(th_printer *printer, th_op *op, int side, int count) {
  th_print(printer, ") ");
  th_print(printer, sides[side].before);
  th_print(printer, " (");
  for (int i = 0; i < count; i++) {
    th_affine_use bound = th_affine_parallel_bound(op, side, i);
    bool is_group = th_affine_map_results(bound.map).count > 1;
    th_print(printer, i ? ", " : "");
    th_print(printer, is_group ? sides[side].keyword : "");
    th_print(printer, is_group ? "(" : "");
    th_print_affine_operands(printer, bound.map, bound.operands);
    th_print(printer, is_group ? ")" : "");
  }
}

static void print_parallel(th_printer *printer, th_op *op) {
  th_ints steps = th_op_ints(op, "steps"), kinds = th_op_ints(op, "reductions");
  th_print(printer, " (");
  th_print_values(printer, th_block_arguments(th_op_body(op, 0)));
  print_side(printer, op, TH_AFFINE_LOWER, steps.count);
  print_side(printer, op, TH_AFFINE_UPPER, steps.count);
  for (int i = 0, count = th_ints_all(steps, 1) ? 0 : steps.count; i < count; i++) {
    th_print(printer, i ? ", " : ") step (");
    th_print_int(printer, steps.at[i]);
  }
  for (int i = 0; i < kinds.count; i++) {
    th_print(printer, i ? ", \"" : ") reduce (\"");
    th_print(printer, reductions[kinds.at[i]]);
    th_print(printer, "\"");
  }
  th_print(printer, kinds.count ? ") -> (" : "");
  th_print_value_types(printer, th_op_results(op));
  th_print(printer, ")");
  th_print_body(printer, op, 0);
  th_print_attr_dict(
      printer, op,
      "lowerBoundsMap lowerBoundsGroups upperBoundsMap upperBoundsGroups steps reductions");
}

// ---- Rules

static bool is_positive(th_ints ints) {
  for (int i = 0; i < ints.count; i++)
    if (ints.at[i] <= 0)
      return false;
  return true;
}

static bool verify_groups(th_op *op, int side, int count) {
  th_attr *groups = th_op_attr(op, sides[side].groups);
  if (!th_type_is_int(th_type_element(th_attr_type(groups)), 32) || th_attr_count(groups) != count)
    return th_op_error(op, "needs %s bound for each of its %d counters",
                       side == TH_AFFINE_LOWER ? "a lower" : "an upper", count);
  th_ints sizes = th_attr_ints(groups);
  int64_t left = th_affine_map_results(th_op_attr(op, sides[side].map)).count;
  for (int i = 0; i < sizes.count; i++)
    left -= sizes.at[i];
  return (!left && is_positive(sizes)) ||
         th_op_error(op, "needs '%s' to give each counter some of the results of '%s'",
                     sides[side].groups, sides[side].map);
}

static bool verify_reductions(th_op *op) {
  th_ints kinds = th_op_ints(op, "reductions");
  int count = th_op_results(op).count;
  if (kinds.count != count || th_attr_elements(th_op_attr(op, "reductions")).count != count)
    return th_op_error(op, "needs a reduction for each of its %d results", count);
  for (int i = 0; i < count; i++) {
    if (kinds.at[i] < 0 || kinds.at[i] >= TH_COUNT(reductions))
      return th_op_error(op, "has an unknown reduction for result #%d", i);
    const char *name = reductions[kinds.at[i]];
    th_type *type = th_op_result_type(op, i);
    if (kinds.at[i] != TH_AFFINE_REDUCE_ASSIGN &&
        th_type_kind(type) != (name[strlen(name) - 1] == 'f' ? TH_TYPE_FLOAT : TH_TYPE_INTEGER))
      return th_op_error(op, "cannot reduce %s by \"%s\"", th_type_str(type), name);
  }
  return th_verify_reduced(op);
}

static bool verify_parallel(th_op *op) {
  if (!th_verify_terminator(op, 0, "affine.yield"))
    return false;
  th_values counters = th_block_arguments(th_op_body(op, 0));
  th_ints steps = th_op_ints(op, "steps");
  for (int i = 0; i < counters.count; i++)
    if (th_type_kind(th_value_type(counters.at[i])) != TH_TYPE_INDEX)
      return th_op_error(op, "needs counter #%d to be an index", i);
  if (!verify_groups(op, TH_AFFINE_LOWER, counters.count) ||
      !verify_groups(op, TH_AFFINE_UPPER, counters.count))
    return false;
  if (steps.count != counters.count || !is_positive(steps))
    return th_op_error(op, "needs a positive step for each of its %d counters", counters.count);
  int needed = count_inputs(op, TH_AFFINE_LOWER) + count_inputs(op, TH_AFFINE_UPPER);
  if (th_op_operands(op).count != needed)
    return th_op_error(op, "needs %d operands for its bounds, but has %d", needed,
                       th_op_operands(op).count);
  return verify_reductions(op) && th_verify_affine_use(op, whole_side(op, TH_AFFINE_LOWER)) &&
         th_verify_affine_use(op, whole_side(op, TH_AFFINE_UPPER));
}

static bool canonicalize_parallel(th_builder *builder, th_op *op) {
  (void)builder;
  th_affine_use uses[2];
  bool has_changed = false;
  for (int side = TH_AFFINE_LOWER; side <= TH_AFFINE_UPPER; side++) {
    uses[side] = whole_side(op, side);
    has_changed |= th_affine_simplify_use(TH_AFFINE_APPLY, &uses[side]);
  }
  if (!has_changed)
    return false;
  th_op_set_operands(op, th_values_concat(th_op_context(op), uses[0].operands, uses[1].operands));
  for (int side = TH_AFFINE_LOWER; side <= TH_AFFINE_UPPER; side++)
    th_op_set_attr(op, sides[side].map, uses[side].map);
  return true;
}

static void bound_parallel(th_bounds *bounds, th_value *value, int dimension) {
  if (!th_value_op(value))
    th_affine_bound_loop(bounds, th_value_index(value), value, dimension);
}

static const th_op_def ops[] = {
    {"parallel", TH_AFFINE_PARALLEL, TH_LOOP | TH_NESTED_EFFECTS | TH_SINGLE_BLOCK,
     .operands = "values*:index", .results = "results*",
     .attributes = "lowerBoundsMap:affine_map lowerBoundsGroups:dense upperBoundsMap:affine_map "
                   "upperBoundsGroups:dense steps:array reductions:array",
     .regions = "body", .parse = parse_parallel, .print = print_parallel, .verify = verify_parallel,
     .canonicalize = canonicalize_parallel, .bound = bound_parallel, .may_trap = th_never_traps},
};

void th_affine_add_parallel(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
