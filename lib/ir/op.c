// An op's own parts: operands, results, attributes and regions.
#include "ir/op.h"

#include "ir/attr.h"

th_op *th_op_allocate(th_op_info *info, th_attr *location) {
  th_op *op = th_arena_reserve(&info->context->arena, sizeof *op);
  *op = (th_op){.info = info, .location = location};
  return op;
}

th_context *th_op_context(th_op *op) { return op->info->context; }
const char *th_op_name(th_op *op) { return th_attr_string(op->info->name); }
int th_op_kind(th_op *op) { return op ? op->info->kind : 0; }
const th_op_def *th_op_definition(th_op *op) { return op->info->def; }
th_dialect *th_op_dialect(th_op *op) { return op->info->dialect; }
bool th_op_has_trait(th_op *op, uint32_t traits) { return op->info->traits & traits; }
void th_op_set_loc(th_op *op, th_attr *location) { op->location = location; }
bool th_op_is_erased(th_op *op) { return op->is_erased; }

th_attr *th_op_loc(th_op *op) {
  if (!op->location)
    op->location = th_loc_create_point(op->info->context, op->origin);
  return op->location;
}

th_attr *th_op_report_loc(th_op *op) {
  th_attr *location = th_op_loc(op);
  return op->origin.file && !th_loc_has_position(location)
             ? th_loc_create_point(op->info->context, op->origin)
             : location;
}

void th_op_notify_changed(th_op *op) {
  th_context *context = op->info->context;
  context->changes++;
  if (context->listener && op->block)
    context->listener->op_changed(context->listener, op);
}

// Whether every op in and under `root` has one of the `harmless` traits.
static bool has_only(th_op *root, uint32_t harmless) {
  for (th_op *op = root; op; op = root->extras ? th_op_next_nested(op, root) : NULL) {
    if (!th_op_has_trait(op, harmless | TH_NESTED_EFFECTS))
      return false;
    if (op->info->def->has_effects && op->info->def->has_effects(op))
      return false;
  }
  return true;
}

bool th_op_is_pure(th_op *op) { return has_only(op, TH_PURE); }

bool th_op_is_removable(th_op *op) {
  return !th_op_has_trait(op, TH_TERMINATOR | TH_SYMBOL) && has_only(op, TH_PURE | TH_REMOVABLE);
}

bool th_op_is_dead(th_op *op) {
  for (int i = 0; i < op->result_count; i++)
    if (op->results[i]->first_use)
      return false;
  return th_op_is_removable(op);
}

// ---- Operands

static th_use *uses_of(th_op *op) { return (th_use *)(op->operands + op->operand_count); }

static void link_use(th_op *op, int index, th_value *value) {
  th_use *use = &uses_of(op)[index];
  *use = (th_use){value->first_use, &value->first_use, op};
  if (use->next)
    use->next->link = &use->next;
  value->first_use = use;
  op->operands[index] = value;
}

static void unlink_use(th_op *op, int index) {
  th_use *use = &uses_of(op)[index];
  *use->link = use->next;
  if (use->next)
    use->next->link = use->link;
  th_listener *listener = op->info->context->listener;
  if (listener)
    listener->use_dropped(listener, op->operands[index]);
}

int th_use_index(th_use *use) { return (int)(use - uses_of(use->op)); }

th_values th_op_operands(th_op *op) { return (th_values){op->operands, op->operand_count}; }
th_value *th_op_operand(th_op *op, int index) { return op->operands[index]; }
th_type *th_op_operand_type(th_op *op, int index) { return op->operands[index]->type; }

th_values th_op_operand_group(th_op *op, int index) {
  th_range range = {0, 0};
  if (th_op_has_trait(op, TH_OPERAND_SEGMENTS)) {
    th_attr *sizes = th_op_attr(op, "operandSegmentSizes");
    for (int i = 0; i <= index; i++)
      range = (th_range){range.start + range.count, (int)th_attr_int_at(sizes, i)};
  } else {
    range = th_entries_range(&th_op_info_signature(op->info)->operands, index, op->operand_count);
  }
  return (th_values){range.count ? op->operands + range.start : NULL, range.count};
}

void th_op_set_operand(th_op *op, int index, th_value *value) {
  unlink_use(op, index);
  link_use(op, index, value);
  th_op_notify_changed(op);
}

void th_op_set_operands(th_op *op, th_values values) {
  for (int i = 0; i < op->operand_count; i++)
    unlink_use(op, i);
  // New storage, because `values` may be part of the old.
  size_t size = (sizeof(th_value *) + sizeof(th_use)) * values.count;
  op->operands = size ? th_arena_reserve(&op->info->context->arena, size) : NULL;
  op->operand_count = values.count;
  for (int i = 0; i < values.count; i++)
    link_use(op, i, values.at[i]);
  th_op_notify_changed(op);
}

// ---- Results

th_values th_op_results(th_op *op) { return (th_values){op->results, op->result_count}; }
th_value *th_op_result(th_op *op, int index) { return op->results[index]; }
th_type *th_op_result_type(th_op *op, int index) { return op->results[index]->type; }

void th_op_add_results(th_op *op, th_types types) {
  size_t size = (sizeof(th_value *) + sizeof(th_value)) * types.count;
  op->results = th_arena_reserve(&op->info->context->arena, size);
  op->result_count = types.count;
  th_value *values = (th_value *)(op->results + types.count);
  for (int i = 0; i < types.count; i++) {
    values[i] = (th_value){.type = types.at[i], .owner = op, .index = i};
    op->results[i] = &values[i];
  }
}

// ---- Attributes

th_named_attrs th_op_attrs(th_op *op) { return th_attr_entries(op->attrs); }

th_attr *th_op_attr(th_op *op, const char *name) {
  th_attr *value = th_attr_lookup(op->attrs, name);
  return value || !op->extras ? value : th_attr_lookup(op->extras->properties, name);
}

int64_t th_op_int(th_op *op, const char *name, int64_t otherwise) {
  th_attr *value = th_op_attr(op, name);
  return th_attr_is(value, TH_ATTR_INTEGER) ? th_attr_integer(value) : otherwise;
}

th_ints th_op_ints(th_op *op, const char *name) { return th_attr_ints(th_op_attr(op, name)); }

void th_op_set_attrs(th_op *op, th_attr *dictionary) {
  th_symbol_leave(op);
  op->attrs = th_attr_entries(dictionary).count ? dictionary : NULL;
  th_symbol_enter(op);
  th_op_notify_changed(op);
}

void th_op_set_attr(th_op *op, const char *name, th_attr *value) {
  th_context *context = th_op_context(op);
  th_named_attr entry = {th_attr_get_string(context, name), value};
  if (op->extras && th_attr_lookup(op->extras->properties, name)) {
    op->extras->properties = th_attr_with_entry(context, op->extras->properties, entry);
    th_op_notify_changed(op);
  } else {
    th_op_set_attrs(op, th_attr_with_entry(context, op->attrs, entry));
  }
}

// ---- Regions

th_op_extras *th_op_ensure_extras(th_op *op) {
  if (!op->extras)
    op->extras = TH_NEW(&op->info->context->arena, th_op_extras);
  return op->extras;
}

th_regions th_op_regions(th_op *op) {
  return op->extras ? (th_regions){op->extras->regions.at, op->extras->regions.count}
                    : (th_regions){0};
}

th_block *th_op_body(th_op *op, int region) { return op->extras->regions.at[region]->first; }

void th_op_add_region(th_op *op, th_region *region) {
  th_op_extras *extras = th_op_ensure_extras(op);
  region->op = op;
  region->index = extras->regions.count;
  TH_PUSH(&op->info->context->arena, &extras->regions, region);
}

// ---- Erasing

void th_op_erase(th_op *op) {
  // All are marked first, so that a listener does not take up the ones that are about to go.
  for (th_op *inner = op; inner; inner = th_op_next_nested(inner, op))
    inner->is_erased = true;
  for (th_op *inner = op; inner; inner = th_op_next_nested(inner, op)) {
    for (int i = 0; i < inner->operand_count; i++)
      unlink_use(inner, i);
    inner->operand_count = 0;
    if (inner->extras)
      th_op_drop_successors(inner);
  }
  th_op_unlink(op);
  op->info->context->changes++;
}

void th_op_replace(th_op *op, th_values values) {
  for (int i = 0; i < op->result_count; i++)
    th_value_replace_uses(op->results[i], values.at[i]);
  th_op_erase(op);
}
