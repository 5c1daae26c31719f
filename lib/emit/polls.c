// Lets a call be stopped. A loop that could run without end polls the flag that the th_rt_env
// points to, and returns if it is set. The callers of a function that polls do so too after each
// call, so no code runs on values that were left unfinished.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "emit/emitter.h"
#include "runtime/env.h"

_Static_assert(offsetof(th_rt_env, stop) == 0, "generated code knows no other field");

void th_emit_poll(th_emitter *emitter) {
  // Plain C has no instance or state through which a host could stop it.
  if (emitter->flavor == TH_C_PLAIN)
    return;
  th_put(emitter, "if (**(volatile int* volatile*)e) $s\n", th_emit_bail_out(emitter));
  emitter->function->polls = true;
}

// Whether the value is an index of a load or a store, or a term of one.
static bool indexes_memory(th_value *value, int depth) {
  for (th_use *use = th_value_first_use(value); use && depth; use = th_use_next(use)) {
    th_op *user = th_use_op(use);
    int kind = th_op_kind(user);
    if (kind == TH_MEMREF_LOAD || kind == TH_AFFINE_LOAD ||
        ((kind == TH_MEMREF_STORE || kind == TH_AFFINE_STORE) && th_op_operand(user, 0) != value))
      return true;
    if ((kind == TH_ARITH_ADDI || kind == TH_ARITH_MULI || kind == TH_AFFINE_APPLY) &&
        indexes_memory(th_op_result(user, 0), depth - 1))
      return true;
  }
  return false;
}

static bool holds_loop(th_op *loop) {
  for (th_op *op = th_op_next_nested(loop, loop); op; op = th_op_next_nested(op, loop)) {
    int kind = th_op_kind(op);
    if (kind == TH_SCF_FOR || kind == TH_AFFINE_FOR || kind == TH_SCF_PARALLEL)
      return true;
  }
  return false;
}

// An innermost loop that walks through a memref ends when the memref does.
static bool walks_memory(th_op *loop, int dimension) {
  enum { MOST_TERMS = 3 };
  th_values arguments = th_block_arguments(th_op_body(loop, 0));
  int kind = th_op_kind(loop);
  if (kind == TH_SCF_PARALLEL && dimension + 1 < arguments.count)
    return false;
  int64_t step = 1;
  if (kind != TH_AFFINE_FOR &&
      !th_arith_match_int(kind == TH_SCF_FOR ? th_op_operand(loop, 2)
                                             : th_op_operand_group(loop, 2).at[dimension],
                          &step))
    return false;
  return step > 0 && indexes_memory(arguments.at[dimension], MOST_TERMS) && !holds_loop(loop);
}

// A poll keeps a loop from being vectorised. The counted loops of a lowered program all go over
// tensors, and its `while`s are scf.while.
void th_emit_counted_poll(th_emitter *emitter, th_op *loop, int dimension) {
  if (!emitter->signature.is_lowered && !walks_memory(loop, dimension))
    th_emit_poll(emitter);
}
