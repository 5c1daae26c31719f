// scf.forall: a parallel loop whose iterations each insert slices into shared tensors, the outputs.
// The insertions stand in its terminator, scf.forall.in_parallel.
#include "dialects/scf/families.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/tensor.h"
#include "ir/op.h"
#include "support/ints.h"

#include <inttypes.h>

enum { OUTPUTS = TH_SCF_INITIAL };
// The operand of an insertion that it inserts into.
enum { DESTINATION = 1 };

static const char *const attributes[] = {"staticLowerBound", "staticUpperBound", "staticStep"};
static const char *const before[] = {"=", "to", "step"};

th_mixed_list th_scf_forall_range(th_op *forall, int part) {
  return th_op_mixed(forall, attributes[part], part);
}

static th_value *build_value(th_builder *builder, th_mixed mixed) {
  return mixed.value ? mixed.value : th_arith_index(builder, mixed.constant);
}

th_values th_scf_forall_values(th_builder *builder, th_op *forall, int part) {
  th_mixed_list list = th_scf_forall_range(forall, part);
  th_value **values = th_context_allocate(th_op_context(forall), list.count, sizeof *values);
  for (int i = 0; i < list.count; i++)
    values[i] = build_value(builder, list.at[i]);
  return (th_values){values, list.count};
}

static int rank_of(th_op *op) { return th_op_ints(op, attributes[TH_SCF_LOWER]).count; }
static th_block *insertions_of(th_op *op) {
  return th_op_body(th_block_last(th_op_body(op, 0)), 0);
}

static th_values shared_of(th_op *op) {
  return th_values_after(th_block_arguments(th_op_body(op, 0)), rank_of(op));
}

static void set_constants(th_op *op, int part, th_dims constants) {
  th_op_set_attr(op, attributes[part],
                 th_attr_get_ints(th_op_context(op), th_dims_ints(&constants)));
}

// ---- Syntax

// range ::= `(` (integer | value),* `)`
static void parse_range(th_parser *parser, th_op *op, int part) {
  th_dims constants = {0};
  th_parse_token(parser, "(");
  while (th_parse_more(parser, constants.count, ")")) {
    int64_t constant = TH_DYNAMIC;
    if (constants.count == TH_MAX_RANK)
      th_parse_error(parser, NULL, "expected at most %d entries", TH_MAX_RANK);
    else if (th_parse_peek(parser, "%") ? th_parse_operand(parser, part)
                                        : th_parse_int(parser, &constant))
      th_dims_add(&constants, constant);
  }
  set_constants(op, part, constants);
}

static void add_empty_body(th_op *op) {
  th_context *context = th_op_context(op);
  th_op_add_region(op, th_region_create(context, th_block_create(context, (th_types){0})));
}

// forall ::= counters (`in` range | `=` range `to` range `step` range)
//            (`shared_outs` assignments `->` types)? region attr-dict
static bool parse_forall(th_parser *parser, th_op *op) {
  th_parse_counters(parser);
  if (th_parse_optional(parser, "in")) {
    parse_range(parser, op, TH_SCF_UPPER);
    int rank = th_op_ints(op, attributes[TH_SCF_UPPER]).count;
    set_constants(op, TH_SCF_LOWER, th_dims_filled(rank, 0));
    set_constants(op, TH_SCF_STEP, th_dims_filled(rank, 1));
  } else {
    for (int part = TH_SCF_LOWER; part <= TH_SCF_STEP && th_parse_token(parser, before[part]);
         part++)
      parse_range(parser, op, part);
  }
  th_parse_set_operand_type(parser, TH_ALL_GROUPS, th_type_get_index(th_op_context(op)));
  if (!th_parse_carried(parser, "shared_outs", OUTPUTS) || !th_parse_region(parser) ||
      !th_parse_ensure_terminator(parser, "scf.forall.in_parallel"))
    return false;
  th_op *last = th_op_regions(op).at[0]->last->last;
  if (th_op_kind(last) == TH_SCF_IN_PARALLEL && !th_op_regions(last).count)
    add_empty_body(last);
  return th_parse_attr_dict(parser);
}

static void print_range(th_printer *printer, th_op *op, const char *keyword, int part) {
  th_mixed_list list = th_scf_forall_range(op, part);
  th_print(printer, " ");
  th_print(printer, keyword);
  th_print(printer, " (");
  for (int i = 0; i < list.count; i++) {
    th_print(printer, i ? ", " : "");
    if (list.at[i].value)
      th_print_value(printer, list.at[i].value);
    else
      th_print_int(printer, list.at[i].constant);
  }
  th_print(printer, ")");
}

static bool is_always(th_op *op, int part, int64_t constant) {
  th_mixed_list list = th_scf_forall_range(op, part);
  for (int i = 0; i < list.count; i++)
    if (!th_mixed_is(list.at[i], constant))
      return false;
  return true;
}

static void print_forall(th_printer *printer, th_op *op) {
  th_print(printer, " (");
  th_print_values(printer, (th_values){th_block_arguments(th_op_body(op, 0)).at, rank_of(op)});
  th_print(printer, ")");
  if (is_always(op, TH_SCF_LOWER, 0) && is_always(op, TH_SCF_STEP, 1))
    print_range(printer, op, "in", TH_SCF_UPPER);
  else
    for (int part = TH_SCF_LOWER; part <= TH_SCF_STEP; part++)
      print_range(printer, op, before[part], part);
  th_print_carried(printer, op, "shared_outs", th_op_operand_group(op, OUTPUTS));
  th_print_body(printer, op, 0);
  th_print_attr_dict(printer, op, "staticLowerBound staticUpperBound staticStep");
}

static bool parse_in_parallel(th_parser *parser, th_op *op) {
  if (!th_parse_region(parser))
    return false;
  if (!th_op_body(op, 0))
    th_block_move(th_block_create(th_op_context(op), (th_types){0}), th_op_regions(op).at[0], NULL);
  return th_parse_attr_dict(parser);
}

static void print_in_parallel(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], 0);
  th_print_attr_dict(printer, op, NULL);
}

// ---- Rules

static bool verify_ranges(th_op *op, th_values counters) {
  if (counters.count > TH_MAX_RANK)
    return th_op_error(op, "has %d counters, more than %d", counters.count, TH_MAX_RANK);
  for (int part = TH_SCF_LOWER; part <= TH_SCF_STEP; part++)
    if (!th_verify_mixed(op, attributes[part], part, counters.count))
      return false;
  for (int i = 0; i < counters.count; i++) {
    int64_t step = th_op_ints(op, attributes[TH_SCF_STEP]).at[i];
    if (th_type_kind(th_value_type(counters.at[i])) != TH_TYPE_INDEX)
      return th_op_error(op, "needs counter #%d to be an index", i);
    if (step != TH_DYNAMIC && step <= 0)
      return th_op_error(op, "needs a positive step, but has %" PRId64, step);
  }
  th_attr *mapping = th_op_attr(op, "mapping");
  int mapped = mapping ? th_attr_elements(mapping).count : 0;
  return !mapped || mapped == counters.count ||
         th_op_error(op, "needs an entry of 'mapping' for each of its %d counters, but has %d",
                     counters.count, mapped);
}

static bool verify_forall(th_op *op) {
  if (!th_verify_terminator(op, 0, "scf.forall.in_parallel"))
    return false;
  th_values arguments = th_block_arguments(th_op_body(op, 0));
  th_values outputs = th_op_operand_group(op, OUTPUTS);
  if (arguments.count < outputs.count)
    return th_op_error(op, "needs its body to take an argument for each output");
  if (!verify_ranges(op, (th_values){arguments.at, arguments.count - outputs.count}) ||
      !th_verify_same_types(op, "outputs", outputs, "results", th_op_results(op)) ||
      !th_verify_same_types(op, "outputs", outputs, "body's last arguments", shared_of(op)))
    return false;
  for (int i = 0; i < outputs.count; i++) {
    th_type *type = th_value_type(outputs.at[i]);
    if (th_type_kind(type) != TH_TYPE_TENSOR || th_type_rank(type) < 0)
      return th_op_error(op, "needs ranked tensors as outputs, but has %s", th_type_str(type));
  }
  TH_EACH_OP (insertion, insertions_of(op)) {
    th_value *destination = th_op_operand(insertion, DESTINATION);
    if (th_value_op(destination) || th_value_block(destination) != th_op_body(op, 0))
      return th_op_error(insertion, "may only insert into an output of its 'scf.forall'");
  }
  return true;
}

static bool verify_in_parallel(th_op *op) {
  if (th_op_kind(th_op_parent(op)) != TH_SCF_FORALL)
    return th_op_error(op, "must be in an 'scf.forall'");
  if (!th_op_body(op, 0) || th_block_arguments(th_op_body(op, 0)).count)
    return th_op_error(op, "needs a block without arguments");
  TH_EACH_OP (inner, th_op_body(op, 0))
    if (th_op_kind(inner) != TH_TENSOR_PARALLEL_INSERT_SLICE)
      return th_op_error(op, "may hold only 'tensor.parallel_insert_slice', but holds '%s'",
                         th_op_name(inner));
  return true;
}

// ---- Simplifying

th_values th_scf_forall_insert(th_builder *builder, th_op *forall, th_values outputs) {
  th_values shared = shared_of(forall);
  th_value **latest =
      th_arena_copy(&th_op_context(forall)->arena, outputs.at, sizeof *latest * outputs.count);
  TH_EACH_OP (insertion, insertions_of(forall)) {
    th_value **output =
        &latest[th_value_index(th_op_operand(insertion, DESTINATION)) - rank_of(forall)];
    th_op_set_operand(insertion, DESTINATION, *output);
    *output =
        TH_BUILD(builder, .kind = TH_TENSOR_INSERT_SLICE, .operands = th_op_operands(insertion),
                 .results = TH_TYPES(th_value_type(*output)), .attrs = th_op_attrs(insertion));
  }
  for (int i = 0; i < shared.count; i++)
    th_value_replace_uses(shared.at[i], outputs.at[i]);
  return (th_values){latest, outputs.count};
}

static bool replace_with_one_trip(th_builder *builder, th_op *op) {
  th_move_body(th_op_body(op, 0), (th_values){0}, th_before(op));
  th_op_replace(op, th_scf_forall_insert(builder, op, th_op_operand_group(op, OUTPUTS)));
  return true;
}

// Rewrites one list with its constant values taken in, and without the dropped entries.
static bool fold_range(th_op *op, int part, const bool *is_dropped) {
  th_mixed_list list = th_scf_forall_range(op, part);
  th_dims constants = {0};
  th_value *values[TH_MAX_RANK];
  int count = 0;
  for (int i = 0; i < list.count; i++) {
    int64_t constant = list.at[i].constant;
    if (is_dropped[i])
      continue;
    if (list.at[i].value && (!th_arith_match_int(list.at[i].value, &constant) ||
                             (part == TH_SCF_STEP && constant <= 0)))
      constant = TH_DYNAMIC;
    if (constant == TH_DYNAMIC)
      values[count++] = list.at[i].value;
    th_dims_add(&constants, constant);
  }
  if (constants.count == list.count && count == th_op_operand_group(op, part).count)
    return false;
  set_constants(op, part, constants);
  th_set_operand_group(op, part, (th_values){values, count});
  return true;
}

// A counter that takes one value is that value, unless the counters are mapped to a device.
static bool simplify_ranges(th_builder *builder, th_op *op) {
  th_mixed_list lower = th_scf_forall_range(op, TH_SCF_LOWER),
                upper = th_scf_forall_range(op, TH_SCF_UPPER),
                steps = th_scf_forall_range(op, TH_SCF_STEP);
  th_block *body = th_op_body(op, 0);
  th_attr *mapping = th_op_attr(op, "mapping");
  bool is_mapped = mapping && th_attr_elements(mapping).count;
  if (!lower.count)
    return replace_with_one_trip(builder, op);
  bool *is_dropped =
      th_context_allocate(th_op_context(op), th_block_arguments(body).count, sizeof(bool));
  for (int i = 0; i < lower.count; i++) {
    th_trips trips = th_count_trips(lower.at[i], upper.at[i], steps.at[i]);
    if (trips == TH_NO_TRIP) {
      th_op_replace(op, th_op_operand_group(op, OUTPUTS));
      return true;
    }
    is_dropped[i] = trips == TH_ONE_TRIP && !is_mapped;
    if (is_dropped[i])
      th_value_replace_uses(th_block_argument(body, i), build_value(builder, lower.at[i]));
  }
  bool has_changed = false;
  for (int part = TH_SCF_LOWER; part <= TH_SCF_STEP; part++)
    has_changed |= fold_range(op, part, is_dropped);
  if (has_changed)
    th_block_erase_arguments(body, is_dropped);
  return has_changed;
}

static bool is_destination(th_op *op, th_use *use) {
  return th_op_block(th_use_op(use)) == insertions_of(op) && th_use_index(use) == DESTINATION;
}

// A result has the sizes of its output. One that is unused, or that nothing inserts into, goes.
static bool drop_idle_outputs(th_builder *builder, th_op *op) {
  th_context *context = th_op_context(op);
  th_values outputs = th_op_operand_group(op, OUTPUTS), shared = shared_of(op);
  th_drops drops = {.count = outputs.count};
  bool has_changed = false;
  for (int i = 0; i < outputs.count; i++) {
    TH_EACH_USE (use, th_op_result(op, i)) {
      if (th_op_kind(th_use_op(use)) == TH_TENSOR_DIM) {
        th_op_set_operand(th_use_op(use), 0, outputs.at[i]);
        has_changed = true;
      }
    }
    bool is_written = false;
    TH_EACH_USE (use, shared.at[i])
      is_written |= is_destination(op, use);
    if (is_written && th_value_is_used(th_op_result(op, i)))
      continue;
    TH_EACH_OP_SAFE (insertion, insertions_of(op))
      if (th_op_operand(insertion, DESTINATION) == shared.at[i])
        th_op_erase(insertion);
    th_value_replace_uses(shared.at[i], outputs.at[i]);
    th_value_replace_uses(th_op_result(op, i), outputs.at[i]);
    th_drop(context, &drops, i);
  }
  if (!drops.is_dropped)
    return has_changed;
  th_drop_arguments(th_op_body(op, 0), drops);
  th_set_operand_group(op, OUTPUTS, th_values_drop(context, outputs, drops));
  return th_drop_results(builder, op, drops);
}

// Gives a result or a shared output a more static type. What reads it gets a cast at `place`.
static void refine(th_builder *builder, th_op *op, th_value *value, th_type *type, th_place place) {
  th_type *old = th_value_type(value);
  th_value_set_type(value, type);
  th_builder_set_place(builder, place);
  th_value *cast = th_cast_to(builder, value, old);
  TH_EACH_USE (use, value)
    if (th_use_op(use) != th_value_op(cast) && !is_destination(op, use))
      th_op_set_operand(th_use_op(use), th_use_index(use), cast);
}

// shared_outs(cast(x))  =>  cast(shared_outs(x))
static bool uncast_outputs(th_builder *builder, th_op *op) {
  int count = th_op_results(op).count, first = th_op_operands(op).count - count;
  bool has_changed = false;
  for (int i = 0; i < count; i++) {
    if (!th_uncast_operand(op, first + i))
      continue;
    th_type *type = th_op_operand_type(op, first + i);
    refine(builder, op, shared_of(op).at[i], type, th_at_start(th_op_body(op, 0)));
    refine(builder, op, th_op_result(op, i), type, th_after(op));
    has_changed = true;
  }
  return has_changed;
}

static bool canonicalize_forall(th_builder *builder, th_op *op) {
  return simplify_ranges(builder, op) || drop_idle_outputs(builder, op) ||
         uncast_outputs(builder, op);
}

static void bound_forall(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_owner_of(value);
  int index = th_value_index(value), output = th_value_op(value) ? index : index - rank_of(op);
  if (output >= 0) {
    th_value *initial = th_op_operand_group(op, OUTPUTS).at[output];
    th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                    th_bounds_get(bounds, initial, dimension));
    return;
  }
  th_affine *range[3];
  for (int part = TH_SCF_LOWER; part <= TH_SCF_STEP; part++)
    range[part] = th_mixed_bound(bounds, th_scf_forall_range(op, part).at[index]);
  th_counted_loop loop = {
      value, {&range[TH_SCF_LOWER], 1}, {&range[TH_SCF_UPPER], 1}, .step = range[TH_SCF_STEP]};
  th_bound_counted_loop(bounds, &loop, value, dimension);
}

static const th_op_def ops[] = {
    {"forall", TH_SCF_FORALL, TH_LOOP | TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_OPERAND_SEGMENTS,
     .operands = "lower*:index upper*:index step*:index outputs*", .results = "results*",
     .attributes = "staticLowerBound:ints staticUpperBound:ints staticStep:ints mapping?:array",
     .regions = "body", .parse = parse_forall, .print = print_forall, .verify = verify_forall,
     .canonicalize = canonicalize_forall, .bound = bound_forall},
    {"forall.in_parallel", TH_SCF_IN_PARALLEL,
     TH_NESTED_EFFECTS | TH_SINGLE_BLOCK | TH_NO_TERMINATOR | TH_TERMINATOR,
     .regions = "insertions", .parse = parse_in_parallel, .print = print_in_parallel,
     .verify = verify_in_parallel},
};

void th_scf_add_forall(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
