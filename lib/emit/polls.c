// Lets a call be stopped. A loop that could run without end polls the flag that the th_rt_env
// points to, and returns if it is set. The callers of a function that polls do so too after each
// call, so no code runs on values that were left unfinished.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "emit/emitter.h"

const char *th_emit_bail_out(th_emitter *emitter) {
  emitter->function->may_stop = true;
  if (th_note_bail_out(emitter))
    return "return 1;";
  return emitter->function->returns_value ? "return 0;" : "return;";
}

void th_emit_failure(th_emitter *emitter, th_op *op, const char *message) {
  th_put(emitter, "{\n$s(e, $i, ", th_emit_import(emitter, TH_RT_ROW(fail)),
         th_emit_site(emitter, op));
  th_add_c_string(emitter->out, (th_text){message, strlen(message)});
  th_put(emitter, ");\n$s\n}\n", th_emit_bail_out(emitter));
}

void th_emit_poll(th_emitter *emitter) {
  if (emitter->target->stop_flag)
    th_put(emitter, "if ($s) $s\n", emitter->target->stop_flag, th_emit_bail_out(emitter));
}

void th_emit_failure_poll(th_emitter *emitter) {
  if (emitter->target->stop_flag)
    th_emit_poll(emitter);
  else
    th_put(emitter, "if ($s(e)) $s\n", th_emit_import(emitter, TH_RT_ROW(has_failed)),
           th_emit_bail_out(emitter));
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

// The rounds of `for (i = a; i < b; i++)` with constant bounds, or -1 for any other scf.while.
static int64_t count_rounds(th_op *loop) {
  th_block *before = th_op_body(loop, 0), *after = th_op_body(loop, 1);
  th_op *condition = th_block_last(before), *test = th_value_op(th_op_operand(condition, 0));
  if (th_op_kind(test) != TH_ARITH_CMPI || th_arith_predicate(test) != TH_CMPI_SLT)
    return -1;
  for (int i = 0; i < th_block_arguments(after).count && i < th_op_operands(loop).count; i++) {
    th_value *counter = th_block_argument(before, i);
    th_op *next = th_value_op(th_op_operand(th_block_last(after), i));
    int64_t first, limit, step;
    if (th_op_operand(test, 0) == counter && th_op_operand(condition, 1 + i) == counter &&
        th_op_kind(next) == TH_ARITH_ADDI &&
        th_op_operand(next, 0) == th_block_argument(after, i) &&
        th_arith_match_int(th_op_operand(next, 1), &step) && step == 1 &&
        th_arith_match_int(th_op_operand(loop, i), &first) && first >= 0 &&
        th_arith_match_int(th_op_operand(test, 1), &limit) && limit >= first && limit < INT32_MAX)
      return limit - first;
  }
  return -1;
}

// Whether the loop is sure to end within a fraction of a second.
static bool is_brief(th_op *loop) {
  enum { MOST_OPS = 1 << 26 };
  int64_t rounds = count_rounds(loop), ops = 0;
  for (th_op *op = th_op_next_nested(loop, loop); op; op = th_op_next_nested(op, loop)) {
    int kind = th_op_kind(op);
    if (rounds < 0 || (ops += rounds) > MOST_OPS ||
        !(th_is_expression(kind) || kind == TH_MEMREF_STORE || kind == TH_SCF_IF ||
          kind == TH_SCF_YIELD || kind == TH_SCF_CONDITION))
      return false;
  }
  return true;
}

// In a loop of a few scalar ops, a poll would take as long as they do.
void th_emit_while_poll(th_emitter *emitter, th_op *loop) {
  if (!is_brief(loop))
    th_emit_poll(emitter);
}

// A poll keeps a loop from being vectorised. The counted loops of a lowered program all go over
// tensors, and its `while`s are scf.while.
void th_emit_counted_poll(th_emitter *emitter, th_op *loop, int dimension) {
  if (!emitter->signature.is_lowered && !walks_memory(loop, dimension))
    th_emit_poll(emitter);
}
