// Follows views back to their buffers. Different allocations and globals are apart, and a
// function's arguments are what its callers pass. Any other buffer, such as one that a loop
// carries, may be anything.
#include "loops/aliases.h"

#include "dialects/memref/memref.h"
#include "ir/flow.h"

enum { MAX_STEPS = 256 };

typedef TH_VECTOR(th_op *) op_list;

th_value *th_underlying_buffer(th_value *memref) {
  for (th_op *op; (op = th_value_op(memref)); memref = th_op_operand(op, 0))
    if (th_op_kind(op) / TH_KINDS_EACH != TH_KINDS_MEMREF / TH_KINDS_EACH || !th_op_is_pure(op) ||
        !th_op_operands(op).count || th_type_kind(th_op_operand_type(op, 0)) != TH_TYPE_MEMREF)
      break;
  return memref;
}

bool th_is_allocation(th_op *op) {
  return th_op_kind(op) == TH_MEMREF_ALLOC || th_op_kind(op) == TH_MEMREF_ALLOCA;
}

static bool is_global(th_value *buffer) {
  return th_op_kind(th_value_op(buffer)) == TH_MEMREF_GET_GLOBAL;
}

// The function whose argument this is, or NULL.
static th_op *function_of(th_value *buffer) {
  th_op *parent = th_block_parent(th_value_block(buffer));
  bool is_argument = !th_value_op(buffer) && th_op_has_trait(parent, TH_FUNCTION) &&
                     th_value_block(buffer) == th_op_body(parent, 0);
  return is_argument ? parent : NULL;
}

static void add_user(void *data, th_op *user, th_op *symbol) {
  th_alias_analysis *self = data;
  th_map_slot *slot = th_map_entry(self->arena, &self->users, symbol);
  if (!slot->pointer)
    slot->pointer = TH_NEW(self->arena, op_list);
  TH_PUSH(self->arena, (op_list *)slot->pointer, user);
}

static op_list users_of(th_alias_analysis *self, th_op *function) {
  if (!self->has_users) {
    th_op *top = function;
    while (th_op_parent(top))
      top = th_op_parent(top);
    TH_EACH_NESTED_OP (op, top)
      th_op_visit_symbols(op, add_user, self);
    self->has_users = true;
  }
  op_list *users = th_map_get(&self->users, function);
  return users ? *users : (op_list){0};
}

static bool may_alias(th_alias_analysis *self, th_value *a, th_value *b) {
  th_value *buffers[] = {th_underlying_buffer(a), th_underlying_buffer(b)};
  if (buffers[0] == buffers[1] || --self->steps < 0)
    return true;
  th_op *function = NULL;
  bool is_fresh = false;
  for (int i = 0; i < 2; i++) {
    if (function_of(buffers[i]))
      function = function_of(buffers[i]);
    else if (th_is_allocation(th_value_op(buffers[i])))
      is_fresh = true;
    else if (!is_global(buffers[i]))
      return true;
  }
  if (is_fresh)
    return false;
  if (!function)
    return th_op_attr(th_value_op(buffers[0]), "name") ==
           th_op_attr(th_value_op(buffers[1]), "name");

  op_list users = users_of(self, function);
  for (int i = 0; i < users.count; i++) {
    if (th_op_callee(users.at[i]) != function)
      return true;
    th_value *passed[2];
    for (int j = 0; j < 2; j++)
      passed[j] = is_global(buffers[j]) ? buffers[j]
                                        : th_op_operand(users.at[i], th_value_index(buffers[j]));
    if (may_alias(self, passed[0], passed[1]))
      return true;
  }
  return false;
}

bool th_may_alias(th_alias_analysis *aliases, th_value *a, th_value *b) {
  aliases->steps = MAX_STEPS;
  return may_alias(aliases, a, b);
}
