// Finds the functions that the entry needs, and checks that C can express them.
//
// It also finds what uses the call's own state: the heap, the depth of recursion and the record of
// a failure. That is for one thread only, so a parallel loop around it runs serially.
#include "dialects/cf/cf.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "emit/emitter.h"

#include <assert.h>

bool th_emit_supports(int kind) {
  switch (kind - kind % TH_KINDS_EACH) {
  case TH_KINDS_FUNC: return kind == TH_FUNC_CALL || kind == TH_FUNC_RETURN;
  case TH_KINDS_MEMREF: return kind != TH_MEMREF_GLOBAL && kind <= TH_MEMREF_GET_GLOBAL;
  case TH_KINDS_ARITH:
  case TH_KINDS_MATH:
  case TH_KINDS_AFFINE:
  case TH_KINDS_SCF:
  case TH_KINDS_CF: return true;
  default: return false;
  }
}

static bool check_types(th_emitter *emitter, th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!th_c_type_of(emitter, th_value_type(values.at[i])))
      return th_emit_error(emitter, op,
                           "uses the type %s, but C gets only integers of up to 64 bits, index, "
                           "f32, f64 and strided memrefs of them",
                           th_type_str(th_value_type(values.at[i])));
  return true;
}

// Marks the op and those around it, up to its function.
static void mark_stateful(th_emitter *emitter, th_op *op) {
  for (; !th_map_get(&emitter->stateful, op); op = th_op_parent(op)) {
    th_map_put(&emitter->arena, &emitter->stateful, op, op);
    if (th_op_kind(op) == TH_FUNC_FUNC)
      return;
  }
}

// Every value of a function is its argument, a result, or has the type of one of these.
static bool check_op(th_emitter *emitter, th_op *op) {
  int kind = th_op_kind(op);
  if (!th_emit_supports(kind))
    return th_emit_error(emitter, op, "is not among the ops of the loop level, so cannot become C");
  if (!check_types(emitter, op, th_op_results(op)))
    return false;
  bool is_scoped = kind == TH_MEMREF_ALLOCA && th_allocates_on_heap(op);
  if (is_scoped)
    th_map_put(&emitter->arena, &emitter->scopes, th_allocation_scope(op), op);
  if (is_scoped || kind == TH_MEMREF_ALLOC || kind == TH_MEMREF_DEALLOC)
    mark_stateful(emitter, op);
  return true;
}

th_callee *th_callee_of(th_emitter *emitter, th_op *call) {
  return th_map_get(&emitter->callees, th_op_attr(call, "callee"));
}

static th_callee *add_callee(th_emitter *emitter, th_op *function) {
  th_callee *callee = TH_NEW(&emitter->arena, th_callee);
  callee->op = function;
  return callee;
}

// NULL after an error.
static th_callee *find_callee(th_emitter *emitter, th_op *call) {
  th_callee *callee = th_callee_of(emitter, call);
  if (callee)
    return callee;
  th_attr *reference = th_op_attr(call, "callee");
  callee = add_callee(emitter, th_symbol_lookup(call, reference));
  assert(callee->op != emitter->entry);
  th_map_put(&emitter->arena, &emitter->callees, reference, callee);
  return th_op_body(callee->op, 0) || th_resolve_declaration(emitter, call, callee) ? callee : NULL;
}

static bool uses_state(th_emitter *emitter, const th_callee *callee) {
  return callee->is_recursive || callee->host_name ||
         (callee->kernel && th_rt_can_fail(callee->kernel)) ||
         th_map_get(&emitter->stateful, callee->op);
}

// A depth-first walk of the calls. The stack holds the op that each open function has reached.
th_callees th_order_functions(th_emitter *emitter) {
  typedef struct {
    th_callee *function;
    th_op *op;
  } visit;
  TH_VECTOR(visit) stack = {0};
  th_callees order = {0};
  th_arena *arena = &emitter->arena;

  th_callee *next = add_callee(emitter, emitter->entry);
  while ((next || stack.count) && !emitter->failed) {
    if (next) {
      check_types(emitter, next->op, th_block_arguments(th_op_body(next->op, 0)));
      next->name = next->op == emitter->entry ? TH_ENTRY_SYMBOL : th_emit_new_name(emitter, "fn");
      next->is_open = true;
      TH_PUSH(arena, &stack, (visit){next, next->op});
    }
    visit *top = &TH_LAST(&stack);
    th_op *op = top->op = th_op_next_nested(top->op, top->function->op);
    th_callee *called = next = NULL;
    if (!op) {
      called = TH_POP(&stack).function;
      called->is_open = false;
      TH_PUSH(arena, &order, called);
      op = stack.count ? TH_LAST(&stack).op : NULL;
    } else if (check_op(emitter, op) && th_op_kind(op) == TH_FUNC_CALL) {
      called = find_callee(emitter, op);
      if (called && called->is_open)
        emitter->recurses = called->is_recursive = true;
      else if (called && !called->name && th_op_body(called->op, 0))
        next = called;
    }
    if (op && called && uses_state(emitter, called))
      mark_stateful(emitter, op);
  }
  return order;
}
