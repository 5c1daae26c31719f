// The tree of the IR: ops in blocks, and blocks in regions.
#include "ir/flow.h"

// ---- An op's place

th_block *th_op_block(th_op *op) { return op->block; }
th_op *th_op_parent(th_op *op) { return op->block ? th_block_parent(op->block) : NULL; }
th_op *th_op_next(th_op *op) { return op->next; }
th_op *th_op_previous(th_op *op) { return op->previous; }
bool th_op_is_before(th_op *op, th_op *other) { return op->order < other->order; }

bool th_op_contains(th_op *op, th_op *inner) {
  while (inner && inner != op)
    inner = th_op_parent(inner);
  return inner;
}

static th_op *first_op_from_block(th_block *block) {
  while (block && !block->first)
    block = block->next;
  return block ? block->first : NULL;
}

// The first op in the regions of `op` that come after `previous`, or in any if that is NULL.
static th_op *first_op_after_region(th_op *op, th_region *previous) {
  th_regions regions = th_op_regions(op);
  th_op *first = NULL;
  for (int i = previous ? previous->index + 1 : 0; i < regions.count && !first; i++)
    first = first_op_from_block(regions.at[i]->first);
  return first;
}

th_op *th_op_next_nested(th_op *op, th_op *root) {
  th_op *next = op->extras ? first_op_after_region(op, NULL) : NULL;
  for (; !next && op != root; op = th_op_parent(op)) {
    if (op->next)
      return op->next;
    next = first_op_from_block(op->block->next);
    if (!next)
      next = first_op_after_region(th_op_parent(op), op->block->region);
  }
  return next;
}

th_place th_before(th_op *op) { return (th_place){op->block, op}; }
th_place th_after(th_op *op) { return (th_place){op->block, op->next}; }
th_place th_at_start(th_block *block) { return (th_place){block, block->first}; }
th_place th_at_end(th_block *block) { return (th_place){block, NULL}; }

// Gives a newly linked op a number between its neighbours'. Where there is no room, it spreads out
// the shortest run of n ops that spans more than n * n numbers, as Dietz and Sleator do.
static void assign_order(th_op *op) {
  const uint64_t wide_step = UINT64_C(1) << 30;
  uint64_t floor = op->previous ? op->previous->order : 0, count = 2;
  th_op *end = op->next;
  for (; end && end->order - floor <= count * count; end = end->next)
    count++;
  uint64_t step = end ? (end->order - floor) / count : wide_step;
  // Ops are mostly inserted one after another, so a lone one leaves most of the room behind it.
  if (end && count == 2 && step > 1024)
    step /= 256;
  for (; op != end; op = op->next)
    op->order = floor += step;
}

void th_op_unlink(th_op *op) {
  th_block *block = op->block;
  if (!block)
    return;
  th_symbol_leave(op);
  *(op->previous ? &op->previous->next : &block->first) = op->next;
  *(op->next ? &op->next->previous : &block->last) = op->previous;
  op->block = NULL;
  op->previous = op->next = NULL;
}

void th_op_move(th_op *op, th_place place) {
  if (place.before == op)
    return;
  th_op_unlink(op);
  th_block *block = op->block = place.block;
  op->next = place.before;
  op->previous = place.before ? place.before->previous : block->last;
  *(op->previous ? &op->previous->next : &block->first) = op;
  *(op->next ? &op->next->previous : &block->last) = op;
  assign_order(op);
  th_symbol_enter(op);
  th_op_notify_changed(op);
}

// ---- Blocks

th_block *th_block_create(th_context *context, th_types arguments) {
  th_block *block = TH_NEW(&context->arena, th_block);
  block->context = context;
  for (int i = 0; i < arguments.count; i++)
    th_block_add_argument(block, arguments.at[i], NULL);
  return block;
}

static void unlink_block(th_block *block) {
  th_region *region = block->region;
  if (!region)
    return;
  *(block->previous ? &block->previous->next : &region->first) = block->next;
  *(block->next ? &block->next->previous : &region->last) = block->previous;
  block->region = NULL;
  block->previous = block->next = NULL;
  block->context->changes++;
}

void th_block_move(th_block *block, th_region *region, th_block *before) {
  if (before == block)
    return;
  unlink_block(block);
  block->region = region;
  block->next = before;
  block->previous = before ? before->previous : region->last;
  *(block->previous ? &block->previous->next : &region->first) = block;
  *(block->next ? &block->next->previous : &region->last) = block;
  block->context->changes++;
}

void th_block_erase(th_block *block) {
  while (block->last)
    th_op_erase(block->last);
  unlink_block(block);
}

th_block *th_block_split(th_place place) {
  th_block *rest = th_block_create(place.block->context, (th_types){0});
  if (place.block->region)
    th_block_move(rest, place.block->region, place.block->next);
  for (th_op *op = place.before, *next; op; op = next) {
    next = op->next;
    th_op_move(op, th_at_end(rest));
  }
  return rest;
}

void th_block_splice(th_block *block, th_values arguments, th_place place) {
  for (int i = 0; i < arguments.count; i++)
    th_value_replace_uses(block->arguments.at[i], arguments.at[i]);
  while (block->first)
    th_op_move(block->first, place);
  unlink_block(block);
}

th_values th_block_arguments(th_block *block) {
  return (th_values){block->arguments.at, block->arguments.count};
}

th_value *th_block_argument(th_block *block, int index) { return block->arguments.at[index]; }

th_value *th_block_add_argument(th_block *block, th_type *type, th_attr *location) {
  th_context *context = block->context;
  th_argument *argument = TH_NEW(&context->arena, th_argument);
  argument->value = (th_value){type, NULL, block, block->arguments.count, .is_argument = true};
  argument->location = location ? location : context->unknown_location;
  TH_PUSH(&context->arena, &block->arguments, &argument->value);
  context->changes++;
  return &argument->value;
}

void th_block_erase_arguments(th_block *block, const bool *erase) {
  int kept = 0;
  for (int i = 0; i < block->arguments.count; i++) {
    if (!erase[i]) {
      block->arguments.at[i]->index = kept;
      block->arguments.at[kept++] = block->arguments.at[i];
    }
  }
  block->arguments.count = kept;
  block->context->changes++;
}

th_op *th_block_first(th_block *block) { return block->first; }
th_op *th_block_last(th_block *block) { return block->last; }
th_block *th_block_next(th_block *block) { return block->next; }
th_region *th_block_region(th_block *block) { return block->region; }
th_op *th_block_parent(th_block *block) { return block->region ? block->region->op : NULL; }

// ---- Regions

th_region *th_region_create(th_context *context, th_block *entry) {
  th_region *region = TH_NEW(&context->arena, th_region);
  region->context = context;
  if (entry)
    th_block_move(entry, region, NULL);
  return region;
}

th_region *th_region_take(th_region *region) {
  th_region *taker = th_region_create(region->context, NULL);
  while (region->first)
    th_block_move(region->first, taker, NULL);
  return taker;
}

th_block *th_region_first(th_region *region) { return region->first; }
th_op *th_region_parent(th_region *region) { return region->op; }
