// Finds the functions that the entry needs, and checks that C can express them.
//
// It also finds what uses the call's own state: the heap, the depth of recursion and the record of
// a failure. That is for one thread only, so a parallel loop around it runs serially.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "emit/emitter.h"

#include <assert.h>

bool th_emit_supports(int kind) {
  switch (kind) {
  case TH_FUNC_FUNC:
  case TH_MEMREF_GLOBAL:
  case TH_MEMREF_ATOMIC_RMW:
  case TH_AFFINE_VECTOR_LOAD:
  case TH_AFFINE_VECTOR_STORE:
  case TH_AFFINE_IF:
  case TH_AFFINE_PARALLEL:
  case TH_AFFINE_DELINEARIZE_INDEX:
  case TH_SCF_REDUCE_RETURN:
  case TH_SCF_FORALL:
  case TH_SCF_IN_PARALLEL: return false;
  default: return kind >= TH_KINDS_FUNC && kind < TH_KINDS_CF + TH_KINDS_EACH;
  }
}

static bool check_type(th_emitter *emitter, th_op *op, th_type *type) {
  return th_c_type_of(emitter, type) ||
         th_emit_error(emitter, op,
                       "uses the type %s, but C gets only integers of up to 64 bits, index, floats "
                       "of up to 16 bits, f32, f64, strided memrefs of them, and functions",
                       th_type_str(type));
}

static void check_signature(th_emitter *emitter, th_op *function) {
  th_types lists[] = {th_type_inputs(th_func_type(function)),
                      th_type_results(th_func_type(function))};
  for (int list = 0; list < 2; list++)
    for (int i = 0; i < lists[list].count; i++)
      check_type(emitter, function, lists[list].at[i]);
}

// For an op that yields a memref.
static bool check_memref(th_emitter *emitter, th_op *op, th_type *type) {
  int kind = th_op_kind(op);
  if (th_is_scalar(kind) && kind != TH_ARITH_SELECT)
    return th_emit_error(emitter, op, "can only work on numbers in C");
  if (kind != TH_MEMREF_CAST && kind != TH_MEMREF_MEMORY_SPACE_CAST)
    return true;
  int from = th_type_rank(th_op_operand_type(op, 0)), to = th_type_rank(type);
  return from == to || th_max(from, to) <= TH_MAX_OPEN_RANK ||
         th_emit_error(emitter, op, "needs an unranked memref of more than %d dimensions",
                       TH_MAX_OPEN_RANK);
}

// Marks the op and those around it, up to its function.
static void mark_stateful(th_emitter *emitter, th_op *op) {
  for (; !th_map_get(&emitter->stateful, op); op = th_op_parent(op)) {
    th_map_put(&emitter->arena, &emitter->stateful, op, op);
    if (th_op_kind(op) == TH_FUNC_FUNC)
      return;
  }
}

// An atomic update is among these so that its order never depends on the threads.
static bool needs_one_thread(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_ALLOC:
  case TH_MEMREF_REALLOC:
  case TH_MEMREF_DEALLOC:
  case TH_MEMREF_GENERIC_ATOMIC_RMW:
  case TH_FUNC_CALL_INDIRECT:
  case TH_CF_ASSERT: return true;
  case TH_MEMREF_RESHAPE: return th_type_rank(th_op_result_type(op, 0)) < 0; // it may fail
  default: return false;
  }
}

// Every value of a function is its argument, a result, or has the type of one of these.
static bool check_op(th_emitter *emitter, th_op *op) {
  int kind = th_op_kind(op);
  if (!th_emit_supports(kind))
    return th_emit_error(emitter, op, "is not among the ops of the loop level, so cannot become C");
  for (int i = 0; i < th_op_results(op).count; i++) {
    th_type *type = th_op_result_type(op, i);
    if (!check_type(emitter, op, type) ||
        (th_type_kind(type) == TH_TYPE_MEMREF && !check_memref(emitter, op, type)))
      return false;
  }
  bool is_scoped = kind == TH_MEMREF_ALLOCA && th_allocates_on_heap(op);
  if (is_scoped)
    th_map_put(&emitter->arena, &emitter->scopes, th_allocation_scope(op), op);
  if (is_scoped || needs_one_thread(op))
    mark_stateful(emitter, op);
  emitter->recurses |= kind == TH_FUNC_CALL_INDIRECT;
  return true;
}

// The function that the op calls or stands for, or NULL.
static th_attr *reference_of(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_FUNC_CALL       ? th_op_attr(op, "callee")
         : kind == TH_FUNC_CONSTANT ? th_op_attr(op, "value")
                                    : NULL;
}

th_callee *th_callee_of(th_emitter *emitter, th_op *op) {
  return th_map_get(&emitter->callees, reference_of(op));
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
  th_attr *reference = reference_of(call);
  callee = add_callee(emitter, th_symbol_lookup(call, reference));
  assert(callee->op != emitter->entry);
  assert(th_op_body(callee->op, 0) || th_op_kind(call) == TH_FUNC_CALL);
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
      check_signature(emitter, next->op);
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
    } else if (check_op(emitter, op) && reference_of(op)) {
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
