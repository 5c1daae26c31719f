// Copying ops and regions. Within a region a use may come before its definition, so a copy is made
// in two steps: first everything but the operands and successors, then those.
#include "ir/op.h"
#include "tinyhlo/builder.h"

struct th_mapping {
  th_arena arena;
  th_map copies; // of values and of blocks
};

th_mapping *th_mapping_create(th_context *context) {
  th_mapping *mapping = th_heap_allocate(&context->heap, sizeof *mapping);
  *mapping = (th_mapping){.arena = th_context_scratch(context)};
  return mapping;
}

void th_mapping_destroy(th_mapping *mapping) {
  if (mapping)
    th_arena_free(&mapping->arena);
  th_heap_free(mapping);
}

static void *copy_of(th_mapping *mapping, void *original) {
  void *copy = th_map_get(&mapping->copies, original);
  return copy ? copy : original;
}

void th_mapping_set(th_mapping *mapping, th_value *from, th_value *to) {
  th_map_put(&mapping->arena, &mapping->copies, from, to);
}

th_value *th_mapping_lookup(th_mapping *mapping, th_value *from) { return copy_of(mapping, from); }

static th_region *outline_region(th_region *region, th_mapping *mapping);

static th_op *outline_op(th_op *op, th_mapping *mapping) {
  th_op *copy = th_op_allocate(op->info, th_op_loc(op));
  copy->origin = op->origin;
  copy->attrs = op->attrs;
  th_op_add_results(copy, op->result_count == 1
                              ? TH_TYPES(op->results[0]->type)
                              : th_values_types(op->info->context, th_op_results(op)));
  for (int i = 0; i < op->result_count; i++)
    th_mapping_set(mapping, op->results[i], copy->results[i]);
  if (op->extras) {
    th_op_ensure_extras(copy)->properties = op->extras->properties;
    for (int i = 0; i < op->extras->regions.count; i++)
      th_op_add_region(copy, outline_region(op->extras->regions.at[i], mapping));
  }
  return copy;
}

static th_region *outline_region(th_region *region, th_mapping *mapping) {
  th_region *copy = th_region_create(region->context, NULL);
  TH_EACH_BLOCK (block, region) {
    th_block *block_copy = th_block_create(region->context, (th_types){0});
    th_block_move(block_copy, copy, NULL);
    th_map_put(&mapping->arena, &mapping->copies, block, block_copy);
    for (int i = 0; i < block->arguments.count; i++) {
      th_value *argument = block->arguments.at[i];
      th_mapping_set(mapping, argument,
                     th_block_add_argument(block_copy, argument->type, th_value_loc(argument)));
    }
    TH_EACH_OP (op, block)
      th_op_move(outline_op(op, mapping), th_at_end(block_copy));
  }
  return copy;
}

static void connect(th_op *root, th_op *root_copy, th_mapping *mapping) {
  for (th_op *op = root, *copy = root_copy; op;
       op = th_op_next_nested(op, root), copy = th_op_next_nested(copy, root_copy)) {
    th_value *few[8], **operands = few;
    if (op->operand_count > TH_COUNT(few))
      operands = TH_NEW_ARRAY(&mapping->arena, th_value *, op->operand_count);
    for (int i = 0; i < op->operand_count; i++)
      operands[i] = copy_of(mapping, op->operands[i]);
    th_op_set_operands(copy, (th_values){operands, op->operand_count});
    th_blocks successors = th_op_successors(op);
    for (int i = 0; i < successors.count; i++)
      th_op_add_successor(copy, copy_of(mapping, successors.at[i]));
  }
}

th_op *th_op_clone(th_builder *builder, th_op *op, th_mapping *mapping) {
  th_mapping own = {.arena = th_context_scratch(op->info->context)};
  mapping = mapping ? mapping : &own;
  th_op *copy = outline_op(op, mapping);
  connect(op, copy, mapping);
  if (th_builder_place(builder).block)
    th_op_move(copy, th_builder_place(builder));
  th_arena_free(&own.arena);
  return copy;
}

th_region *th_region_clone(th_region *region, th_mapping *mapping) {
  th_mapping own = {.arena = th_context_scratch(region->context)};
  mapping = mapping ? mapping : &own;
  th_region *copy = outline_region(region, mapping);
  TH_EACH_BLOCK (block, region) {
    th_op *op_copy = th_block_first(copy_of(mapping, block));
    for (th_op *op = block->first; op; op = op->next, op_copy = op_copy->next)
      connect(op, op_copy, mapping);
  }
  th_arena_free(&own.arena);
  return copy;
}

th_values th_block_inline_copy(th_builder *builder, th_block *block, th_values arguments) {
  th_values yielded = block->last ? th_op_operands(block->last) : (th_values){0};
  th_value **results = TH_NEW_ARRAY(&block->context->arena, th_value *, yielded.count);
  bool is_whole = arguments.count == block->arguments.count ||
                  th_error(th_builder_loc(builder), "cannot inline a block of %d arguments with %d",
                           block->arguments.count, arguments.count);
  for (int i = 0; i < arguments.count; i++)
    is_whole = is_whole && arguments.at[i];
  if (!is_whole) {
    th_builder_fail(builder);
    return (th_values){results, yielded.count};
  }

  th_mapping mapping = {.arena = th_context_scratch(block->context)};
  for (int i = 0; i < arguments.count; i++)
    th_mapping_set(&mapping, block->arguments.at[i], arguments.at[i]);
  for (th_op *op = block->first; op != block->last; op = op->next)
    th_op_clone(builder, op, &mapping);
  for (int i = 0; i < yielded.count; i++)
    results[i] = copy_of(&mapping, yielded.at[i]);
  th_arena_free(&mapping.arena);
  return (th_values){results, yielded.count};
}
