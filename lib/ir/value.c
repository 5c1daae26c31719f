// Values and their lists of uses.
#include "ir/context.h"
#include "ir/op.h"
#include "tinyhlo/type.h"

th_value *th_value_create_placeholder(th_type *type) {
  th_value *value = TH_NEW(&th_type_context(type)->arena, th_value);
  value->type = type;
  return value;
}

th_type *th_value_type(th_value *value) { return value->type; }
th_op *th_value_op(th_value *value) { return value->is_argument ? NULL : value->owner; }
int th_value_index(th_value *value) { return value->index; }

th_block *th_value_block(th_value *value) {
  return value->is_argument ? value->owner : th_value_op(value)->block;
}

th_attr *th_value_loc(th_value *value) {
  return value->is_argument ? ((th_argument *)value)->location : th_op_loc(th_value_op(value));
}

void th_value_set_type(th_value *value, th_type *type) {
  if (value->type == type)
    return;
  value->type = type;
  th_type_context(type)->changes++;
  if (th_value_op(value))
    th_op_notify_changed(th_value_op(value));
  TH_EACH_USE (use, value)
    th_op_notify_changed(use->op);
}

th_types th_values_types(th_context *context, th_values values) {
  th_type *few[16], **types = few;
  if (values.count > TH_COUNT(few))
    types = th_heap_allocate(&context->heap, sizeof *types * values.count);
  for (int i = 0; i < values.count; i++)
    types[i] = values.at[i]->type;
  th_type *tuple =
      th_type_get_tuple(context, (th_types){values.count ? types : NULL, values.count});
  if (types != few)
    th_heap_free(types);
  return th_type_tuple_elements(tuple);
}

bool th_values_same_types(th_values a, th_values b) {
  for (int i = 0; i < a.count && a.count == b.count; i++)
    if (a.at[i]->type != b.at[i]->type)
      return false;
  return a.count == b.count;
}

th_attr *th_value_constant(th_value *value) {
  th_op *op = th_value_op(value);
  return op && op->info->traits & TH_CONSTANT ? th_op_attr(op, "value") : NULL;
}

th_attr *th_dense_constant(th_value *value) {
  th_attr *constant = th_value_constant(value);
  return th_attr_is(constant, TH_ATTR_DENSE) ? constant : NULL;
}

th_attr *th_splat_constant(th_value *value) {
  th_attr *constant = th_value_constant(value);
  return th_attr_is_splat(constant) && th_attr_count(constant) > 0 ? constant : NULL;
}

bool th_value_is_used(th_value *value) { return value->first_use; }

th_op *th_value_only_user(th_value *value) {
  return value->first_use && !value->first_use->next ? value->first_use->op : NULL;
}

void th_value_replace_uses(th_value *value, th_value *replacement) {
  if (value->first_use && value->type != replacement->type) {
    th_listener *listener = th_type_context(value->type)->listener;
    if (listener && listener->adapt)
      replacement = listener->adapt(listener, replacement, value->type);
  }
  while (value != replacement && value->first_use)
    th_op_set_operand(value->first_use->op, th_use_index(value->first_use), replacement);
}

th_use *th_value_first_use(th_value *value) { return value->first_use; }
th_use *th_use_next(th_use *use) { return use->next; }
th_op *th_use_op(th_use *use) { return use->op; }
