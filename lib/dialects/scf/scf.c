// The dialect itself, its terminators, and its builders.
#include "dialects/arith/mixed.h"
#include "dialects/scf/families.h"

// ---- Terminators. The op around each checks what it passes on.

static bool verify_parent(th_op *op) {
  int parent = th_op_kind(th_op_parent(op)), kind = th_op_kind(op);
  if (kind == TH_SCF_CONDITION)
    return parent == TH_SCF_WHILE || th_op_error(op, "must be in an 'scf.while'");
  if (kind == TH_SCF_REDUCE)
    return parent == TH_SCF_PARALLEL || th_op_error(op, "must be in an 'scf.parallel'");
  return parent == TH_SCF_FOR || parent == TH_SCF_IF || parent == TH_SCF_WHILE ||
         parent == TH_SCF_INDEX_SWITCH ||
         th_op_error(op, "must be in an 'scf.for', 'scf.if', 'scf.while' or 'scf.index_switch'");
}

static bool parse_reduce(th_parser *parser, th_op *op) {
  if (th_parse_peek(parser, "("))
    return th_parse_error(parser, NULL, "'%s' with values to reduce is not supported",
                          th_op_name(op));
  return th_parse_attr_dict(parser);
}

// MLIR writes a space for the empty list of regions.
static void print_reduce(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_attr_dict(printer, op, NULL);
}

static const th_op_def ops[] = {
    {"yield", TH_SCF_YIELD, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "attr-dict ($values^ `:` type($values))?", .verify = verify_parent},
    {"condition", TH_SCF_CONDITION, TH_PURE | TH_TERMINATOR, .operands = "condition:bool values*",
     .format = "`(` $condition `)` attr-dict ($values^ `:` type($values))?",
     .verify = verify_parent},
    {"reduce", TH_SCF_REDUCE, TH_PURE | TH_TERMINATOR, .parse = parse_reduce, .print = print_reduce,
     .verify = verify_parent},
};

static void load(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_scf_add_loops(dialect);
  th_scf_add_branches(dialect);
}

const th_dialect_def th_scf_dialect = {"scf", TH_KINDS_SCF, .load = load};

// ---- Builders

// A region whose block takes values like `first` and then like `rest`.
static th_region *create_body(th_builder *builder, th_values first, th_values rest,
                              int terminator) {
  th_context *context = th_builder_context(builder);
  th_block *block = th_block_create(context, (th_types){0});
  for (int i = 0; i < first.count + rest.count; i++) {
    th_value *model = i < first.count ? first.at[i] : rest.at[i - first.count];
    th_block_add_argument(block, th_value_type(model), th_builder_loc(builder));
  }
  th_place place = th_builder_set_place(builder, th_at_end(block));
  TH_BUILD_OP(builder, .kind = terminator);
  th_builder_set_place(builder, place);
  return th_region_create(context, block);
}

static th_region *create_branch(th_builder *builder) {
  return create_body(builder, (th_values){0}, (th_values){0}, TH_SCF_YIELD);
}

static th_values join(th_context *context, const th_values *parts, int part_count) {
  int count = 0;
  for (int i = 0; i < part_count; i++)
    count += parts[i].count;
  th_value **values = TH_NEW_ARRAY(&context->arena, th_value *, count);
  for (int i = 0, next = 0; i < part_count; i++)
    for (int j = 0; j < parts[i].count; j++)
      values[next++] = parts[i].at[j];
  return (th_values){values, count};
}

th_op *th_scf_for(th_builder *builder, th_value *lower, th_value *upper, th_value *step,
                  th_values initial) {
  th_context *context = th_builder_context(builder);
  th_region *body = create_body(builder, TH_VALUES(lower), initial, TH_SCF_YIELD);
  th_values parts[] = {TH_VALUES(lower, upper, step), initial};
  return TH_BUILD_OP(builder, .kind = TH_SCF_FOR, .operands = join(context, parts, 2),
                     .results = th_values_types(context, initial), .regions = {&body, 1});
}

th_op *th_scf_if(th_builder *builder, th_value *condition, th_types results, bool with_else) {
  th_region *regions[] = {create_branch(builder), with_else ? create_branch(builder) : NULL};
  return TH_BUILD_OP(builder, .kind = TH_SCF_IF, .operands = TH_VALUES(condition),
                     .results = results, .regions = {regions, 1 + with_else});
}

th_op *th_scf_while(th_builder *builder, th_values initial) {
  th_region *regions[] = {create_body(builder, initial, (th_values){0}, TH_SCF_CONDITION),
                          create_body(builder, initial, (th_values){0}, TH_SCF_YIELD)};
  return TH_BUILD_OP(builder, .kind = TH_SCF_WHILE, .operands = initial,
                     .results = th_values_types(th_builder_context(builder), initial),
                     .regions = {regions, 2});
}

th_op *th_scf_parallel(th_builder *builder, th_values lower, th_values upper, th_values steps) {
  th_context *context = th_builder_context(builder);
  th_region *body = create_body(builder, lower, (th_values){0}, TH_SCF_REDUCE);
  th_values parts[] = {lower, upper, steps};
  int32_t sizes[] = {lower.count, upper.count, steps.count, 0};
  return TH_BUILD_OP(builder, .kind = TH_SCF_PARALLEL, .operands = join(context, parts, 3),
                     .attrs = TH_NAMED_ATTRS(th_operand_segments(context, sizes, 4)),
                     .regions = {&body, 1});
}

th_block *th_scf_enter(th_builder *builder, th_op *op, int region) {
  th_block *block = th_op_body(op, region);
  th_builder_set_place(builder, th_before(th_block_last(block)));
  return block;
}

void th_scf_leave(th_builder *builder, th_values values) {
  th_block *block = th_builder_place(builder).block;
  th_op_set_operands(th_block_last(block), values);
  th_builder_set_place(builder, th_after(th_block_parent(block)));
}

// ---- Dropping results

// `values`, whose last `count` match the results, without the dropped ones.
static th_values keep(th_arena *arena, th_values values, int count, const bool *is_dropped) {
  th_value **kept = TH_NEW_ARRAY(arena, th_value *, values.count);
  int kept_count = 0, first = values.count - count;
  for (int i = 0; i < values.count; i++)
    if (i < first || !is_dropped[i - first])
      kept[kept_count++] = values.at[i];
  return (th_values){kept, kept_count};
}

void th_scf_drop_results(th_builder *builder, th_op *op, const bool *is_dropped) {
  th_context *context = th_op_context(op);
  th_arena arena = th_context_scratch(context);
  int count = th_op_results(op).count;
  th_values operands = th_op_operands(op),
            kept = keep(&arena, th_op_results(op), count, is_dropped);

  th_region *regions[2];
  for (int i = 0; i < th_op_regions(op).count; i++) {
    th_op *yield = th_block_last(th_op_body(op, i));
    th_op_set_operands(yield, keep(&arena, th_op_operands(yield), count, is_dropped));
    regions[i] = th_region_take(th_op_regions(op).at[i]);
  }
  if (th_op_kind(op) == TH_SCF_FOR) {
    operands = keep(&arena, operands, count, is_dropped);
    bool *is_erased = TH_NEW_ARRAY(&arena, bool, count + 1);
    memcpy(is_erased + 1, is_dropped, count);
    th_block_erase_arguments(th_region_first(regions[0]), is_erased);
  }

  th_op *smaller = TH_BUILD_OP(builder, .kind = th_op_kind(op), .operands = operands,
                               .results = th_values_types(context, kept), .attrs = th_op_attrs(op),
                               .regions = {regions, th_op_regions(op).count});
  for (int i = 0; i < kept.count; i++)
    th_value_replace_uses(kept.at[i], th_op_result(smaller, i));
  th_op_erase(op);
  th_arena_free(&arena);
}
