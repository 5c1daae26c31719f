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
};

th_builder *th_builder_create(th_context *context) {
  th_builder *builder = th_heap_allocate(&context->heap, sizeof *builder);
  *builder = (th_builder){.context = context, .location = context->unknown_location};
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
  *builder = (th_builder){builder->context, th_before(op), op, NULL, op->info->dialect};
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

th_op *th_op_create(th_builder *builder, const th_op_spec *spec) {
  // Whatever failed to make an operand or a region has reported why.
  for (int i = 0; i < spec->operands.count; i++)
    if (!spec->operands.at[i])
      return NULL;
  for (int i = 0; i < spec->regions.count; i++)
    if (!spec->regions.at[i])
      return NULL;
  th_op_info *info = find_info(builder, spec);
  if (!info)
    return NULL;

  th_op *op = th_op_allocate(info, th_builder_loc(builder));
  if (builder->replaced)
    op->origin = builder->replaced->origin;
  th_op_set_operands(op, spec->operands);
  if (spec->attrs.count)
    th_op_set_attrs(op, th_attr_get_dictionary(builder->context, spec->attrs));
  add_regions(op, spec->regions);
  for (int i = 0; i < spec->successors.count; i++)
    th_op_add_successor(op, spec->successors.at[i]);

  th_types results = spec->results;
  if (!results.count && th_op_can_infer(op) && !th_op_infer(op, &results)) {
    th_op_erase(op);
    return NULL;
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
