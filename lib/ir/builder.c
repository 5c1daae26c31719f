// Making new ops from a description.
#include "tinyhlo/builder.h"

#include "ir/op.h"
#include "tinyhlo/attr.h"

struct th_builder {
  th_context *context;
  th_place place;
  th_op *replaced;   // the op that it stands in for, or NULL
  th_attr *location; // NULL for that op's
  th_dialect *dialect;
  int64_t error_count; // the context's when it started: a later error explains a NULL
};

th_builder *th_builder_create(th_context *context) {
  th_builder *builder = th_heap_allocate(&context->heap, sizeof *builder);
  *builder = (th_builder){.context = context,
                          .location = context->unknown_location,
                          .error_count = context->error_count};
  return builder;
}

void th_builder_destroy(th_builder *builder) { th_heap_free(builder); }
th_context *th_builder_context(th_builder *builder) { return builder->context; }
th_place th_builder_place(th_builder *builder) { return builder->place; }
th_attr *th_builder_loc(th_builder *builder) {
  return builder->location ? builder->location : th_op_loc(builder->replaced);
}
void th_builder_set_loc(th_builder *builder, th_attr *location) { builder->location = location; }
void th_builder_set_dialect(th_builder *builder, th_dialect *dialect) {
  builder->dialect = dialect;
}

th_place th_builder_set_place(th_builder *builder, th_place place) {
  th_place old = builder->place;
  builder->place = place;
  return old;
}

th_dialect *th_builder_dialect_for(th_builder *builder, int kind) {
  return th_dialect_for_kind(builder->context, kind, builder->dialect);
}

void th_builder_stand_in(th_builder *builder, th_op *op) {
  th_context *context = builder->context;
  *builder =
      (th_builder){context, th_before(op), op, NULL, op->info->dialect, context->error_count};
}

// ---- Failing

static void *mark_failure(th_builder *builder) {
  static const char name[] = "builtin.failed_build";
  th_context *context = builder->context;
  th_place place = builder->place;
  if (!place.block)
    return NULL;
  context->failed_build = th_op_info_get(context, (th_text){name, sizeof name - 1});
  th_op *previous = place.before ? place.before->previous : place.block->last;
  if (!previous || previous->info != context->failed_build)
    th_op_move(th_op_allocate(context->failed_build, th_builder_loc(builder)), place);
  return NULL;
}

// In a pattern a NULL may come from a part of it that declined. The driver reports the mark if the
// pattern goes on to succeed.
static bool is_null_explained(th_builder *builder) {
  return builder->context->error_count != builder->error_count || builder->context->listener;
}

void *th_builder_fail(th_builder *builder) {
  if (!is_null_explained(builder))
    th_error(th_builder_loc(builder), "cannot build an op: one of its parts is NULL");
  return mark_failure(builder);
}

// ---- Making an op

// The first part of the op that is NULL, as "operand", and its index. NULL if there is none.
static const char *find_null(const th_op_spec *spec, int *index) {
  for (*index = 0; *index < spec->operands.count; ++*index)
    if (!spec->operands.at[*index])
      return "operand";
  for (*index = 0; *index < spec->results.count; ++*index)
    if (!spec->results.at[*index])
      return "result type";
  for (*index = 0; *index < spec->regions.count; ++*index)
    if (!spec->regions.at[*index])
      return "region";
  for (*index = 0; *index < spec->successors.count; ++*index)
    if (!spec->successors.at[*index])
      return "successor";
  return NULL;
}

static bool check_parts(th_builder *builder, th_op_info *info, const th_op_spec *spec) {
  int index;
  const char *part = find_null(spec, &index), *name = th_attr_string(info->name);
  if (part)
    return !is_null_explained(builder) &&
           th_error(th_builder_loc(builder), "cannot build '%s': %s #%d is NULL", name, part,
                    index);
  for (int i = 0; i < spec->regions.count; i++)
    if (spec->regions.at[i]->op && !spec->regions.at[i]->op->is_erased)
      return th_error(th_builder_loc(builder),
                      "cannot build '%s': region #%d belongs to another op; see th_region_take",
                      name, i);
  return true;
}

static th_op_info *find_info(th_builder *builder, const th_op_spec *spec) {
  if (spec->name) {
    th_op_info *info = th_op_info_get(builder->context, (th_text){spec->name, strlen(spec->name)});
    return th_op_info_is_allowed(info) || th_op_info_refuse(info, th_builder_loc(builder)) ? info
                                                                                           : NULL;
  }
  th_dialect *dialect = th_builder_dialect_for(builder, spec->kind);
  th_op_info *info = dialect ? dialect->ops_by_kind[spec->kind % TH_KINDS_EACH] : NULL;
  if (!info)
    th_error(th_builder_loc(builder), "no registered dialect has an op of kind %d", spec->kind);
  return info;
}

static void add_regions(th_op *op, th_regions given) {
  for (int i = 0; i < given.count; i++)
    th_op_add_region(op, given.at[i]);
  if (!op->info->def || !op->info->def->regions)
    return;
  const th_entries *needed = &th_op_info_signature(op->info)->regions;
  for (int i = given.count; i < needed->count - needed->variable_count; i++)
    th_op_add_region(op, th_region_create(op->info->context, NULL));
}

// For an op that was given no result types.
static bool find_results(th_op *op, th_types *results) {
  if (th_op_can_infer(op)) {
    int64_t errors = op->info->context->error_count;
    return th_op_infer(op, results) || (op->info->context->error_count == errors &&
                                        th_op_error(op, "cannot infer its result types"));
  }
  const th_entries *listed = op->info->def ? &th_op_info_signature(op->info)->results : NULL;
  return !listed || listed->count == listed->variable_count ||
         th_op_error(op, "does not infer its result types; give them in `.results`");
}

// Without operands there is only one way to divide them.
static void set_empty_segments(th_op *op) {
  th_context *context = th_op_context(op);
  int count = th_op_info_signature(op->info)->operands.count;
  if (!th_op_attr(op, "operandSegmentSizes"))
    th_op_set_attr(op, "operandSegmentSizes",
                   th_attr_get_dense_array(th_type_get_int(context, 32),
                                           th_context_allocate(context, count, sizeof(int32_t)),
                                           count));
}

th_op *th_op_create(th_builder *builder, const th_op_spec *spec) {
  th_op_info *info = find_info(builder, spec);
  if (!info || !check_parts(builder, info, spec))
    return mark_failure(builder);

  th_op *op = th_op_allocate(info, th_builder_loc(builder));
  if (builder->replaced)
    op->origin = builder->replaced->origin;
  th_op_set_operands(op, spec->operands);
  if (spec->attrs.count)
    th_op_set_attrs(op, th_attr_get_dictionary(builder->context, spec->attrs));
  if (th_op_has_trait(op, TH_OPERAND_SEGMENTS) && !op->operand_count)
    set_empty_segments(op);
  add_regions(op, spec->regions);
  for (int i = 0; i < spec->successors.count; i++)
    th_op_add_successor(op, spec->successors.at[i]);

  th_types results = spec->results;
  if (!results.count && !find_results(op, &results)) {
    th_op_erase(op);
    return mark_failure(builder);
  }
  th_op_add_results(op, results);
  if (builder->place.block)
    th_op_move(op, builder->place);
  return op;
}

th_value *th_value_create(th_builder *builder, const th_op_spec *spec) {
  th_op *op = th_op_create(builder, spec);
  return op && op->result_count ? op->results[0] : NULL;
}
