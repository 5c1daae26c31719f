// The dialect itself, the terminators that its ops share, and its builders.
#include "dialects/scf/families.h"
#include "ir/dialect.h"

// ---- Terminators. The op around each checks what it passes on.

static bool verify_condition(th_op *op) {
  return th_op_kind(th_op_parent(op)) == TH_SCF_WHILE ||
         th_op_error(op, "must be in an 'scf.while'");
}

static bool verify_yield(th_op *op) {
  int parent = th_op_kind(th_op_parent(op));
  return parent == TH_SCF_FOR || parent == TH_SCF_IF || parent == TH_SCF_WHILE ||
         parent == TH_SCF_INDEX_SWITCH || parent == TH_SCF_EXECUTE_REGION ||
         th_op_error(op, "must be in an 'scf.for', 'scf.if', 'scf.while', 'scf.index_switch' or "
                         "'scf.execute_region'");
}

static const th_op_def ops[] = {
    {"yield", TH_SCF_YIELD, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "attr-dict ($values^ `:` type($values))?", .verify = verify_yield},
    {"condition", TH_SCF_CONDITION, TH_PURE | TH_TERMINATOR, .operands = "condition:bool values*",
     .format = "`(` $condition `)` attr-dict ($values^ `:` type($values))?",
     .verify = verify_condition},
};

static void load(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_scf_add_for(dialect);
  th_scf_add_parallel(dialect);
  th_scf_add_forall(dialect);
  th_scf_add_while(dialect);
  th_scf_add_branches(dialect);
}

const th_dialect_def th_scf_dialect = {"scf", TH_KINDS_SCF, .load = load};

// ---- Builders

th_region *th_build_body(th_builder *builder, th_types arguments, int terminator) {
  th_context *context = th_builder_context(builder);
  th_block *block = th_block_create(context, (th_types){0});
  for (int i = 0; i < arguments.count; i++)
    th_block_add_argument(block, arguments.at[i], th_builder_loc(builder));
  th_place place = th_builder_set_place(builder, th_at_end(block));
  th_op *end = TH_BUILD_OP(builder, .kind = terminator);
  th_builder_set_place(builder, place);
  return end ? th_region_create(context, block) : NULL;
}

th_op *th_scf_for(th_builder *builder, th_value *lower, th_value *upper, th_value *step,
                  th_values initial) {
  th_context *context = th_builder_context(builder);
  th_values operands = th_values_concat(context, TH_VALUES(lower, upper, step), initial);
  if (!th_values_were_built(operands))
    return th_builder_fail(builder);
  // The step stands for the counter.
  th_types arguments = th_values_types(context, th_values_after(operands, TH_SCF_STEP));
  return TH_BUILD_OP(builder, .kind = TH_SCF_FOR, .operands = operands,
                     .results = th_values_types(context, initial),
                     .regions = TH_REGIONS(th_build_body(builder, arguments, TH_SCF_YIELD)));
}

th_op *th_scf_if(th_builder *builder, th_value *condition, th_types results, bool with_else) {
  th_region *regions[2];
  for (int i = 0; i <= with_else; i++)
    regions[i] = th_build_body(builder, (th_types){0}, TH_SCF_YIELD);
  return TH_BUILD_OP(builder, .kind = TH_SCF_IF, .operands = TH_VALUES(condition),
                     .results = results, .regions = {regions, 1 + with_else});
}

th_op *th_scf_while(th_builder *builder, th_values initial) {
  if (!th_values_were_built(initial))
    return th_builder_fail(builder);
  th_types types = th_values_types(th_builder_context(builder), initial);
  th_region *regions[] = {th_build_body(builder, types, TH_SCF_CONDITION),
                          th_build_body(builder, types, TH_SCF_YIELD)};
  return TH_BUILD_OP(builder, .kind = TH_SCF_WHILE, .operands = initial, .results = types,
                     .regions = {regions, 2});
}

th_op *th_scf_parallel(th_builder *builder, th_values lower, th_values upper, th_values steps) {
  th_context *context = th_builder_context(builder);
  th_region *body = th_build_body(builder, th_values_types(context, lower), TH_SCF_REDUCE);
  th_values operands = th_values_concat(context, th_values_concat(context, lower, upper), steps);
  int32_t sizes[] = {lower.count, upper.count, steps.count, 0};
  return TH_BUILD_OP(builder, .kind = TH_SCF_PARALLEL, .operands = operands,
                     .attrs = TH_NAMED_ATTRS(th_operand_segments(context, sizes, 4)),
                     .regions = {&body, 1});
}

th_block *th_scf_enter(th_builder *builder, th_op *op, int region) {
  th_block *block = th_op_body(op, region);
  th_builder_set_place(builder, th_before(th_block_last(block)));
  return block;
}

bool th_scf_leave(th_builder *builder, th_values values) {
  th_block *block = th_builder_place(builder).block;
  th_builder_set_place(builder, th_after(th_block_parent(block)));
  if (!th_values_were_built(values))
    return th_builder_fail(builder);
  th_op_set_operands(th_block_last(block), values);
  return true;
}
