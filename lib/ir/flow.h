// Asking where control can go, and following calls and references to symbols.
#ifndef TINYHLO_IR_FLOW_H
#define TINYHLO_IR_FLOW_H

#include "ir/op.h"

// Whoever calls a flow hook fills this in.
struct th_flow {
  th_op *op;
  // `values` go to the last arguments of `block`, or to the op's last results if that is NULL.
  void (*reach)(th_flow *flow, th_block *block, th_values values);
  th_attr *(*constant)(th_flow *flow, th_value *value);
};

// Whether the op is a pure branch that has one successor, and no operand that it does not pass on.
bool th_op_is_jump(th_op *op);
// The name of the dialect's op of that kind, or NULL.
const char *th_dialect_jump_name(th_dialect *dialect);

// Whether only ops with TH_BRANCH lead to the block, so that its arguments may be changed.
bool th_block_has_known_edges(th_block *block);
// Moves the ops of `block` to `place`, with `arguments` for its own, and erases the block.
void th_block_splice(th_block *block, th_values arguments, th_place place);

// Whether the op ends its block and leaves its region.
static inline bool th_op_is_exit(th_op *op) {
  return !op->next && !th_op_successors(op).count &&
         (!op->info->def || th_op_has_trait(op, TH_TERMINATOR));
}

// The function that an op with TH_CALL names. NULL for other ops, and if there is none.
th_op *th_op_callee(th_op *op);
// The `function_type` of an op with TH_FUNCTION, or NULL if that is not a function type.
th_type *th_function_type(th_op *function);

// Calls `found` for each reference among the op's attributes, with the symbol that it names.
typedef void th_symbol_visitor(void *data, th_op *user, th_op *symbol);
void th_op_visit_symbols(th_op *user, th_symbol_visitor *found, void *data);

#endif
