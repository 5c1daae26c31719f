// Decides whether a loop is one for machine code, and takes it through the steps.
#include "dialects/affine/affine.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "ir/context.h"
#include "x86/selector.h"

// Beyond these a loop is left to C, which may still have the loops inside it compiled.
enum { MOST_OPS = 20000, MOST_INLINED_OPS = 2000, MOST_INLINED_ROUNDS = 256 };

static bool holds_all(th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_type *type = values.at[i]->type;
    if (!th_x86_number_like(type).width ||
        (th_type_kind(type) == TH_TYPE_MEMREF && (th_type_rank(type) != 1 || th_type_layout(type))))
      return false;
  }
  return true;
}

// A quick look, which counts down `budget` for each op. A function is inlined only if its loops are
// so short that a call would cost as much.
static bool may_compile(th_op *op, bool is_inlined, int *budget) {
  int kind = th_op_kind(op);
  int64_t rounds;
  *budget -= is_inlined ? MOST_OPS / MOST_INLINED_OPS : 1;
  if (*budget < 0 || !holds_all(th_op_operands(op)) || !holds_all(th_op_results(op)))
    return false;
  th_block *blocks[2] = {0};
  switch (kind) {
  case TH_SCF_FOR:
    if (is_inlined &&
        !(th_arith_match_int(op->operands[1], &rounds) && rounds <= MOST_INLINED_ROUNDS))
      return false;
    blocks[0] = th_op_body(op, 0);
    break;
  case TH_SCF_WHILE:
  case TH_SCF_IF: blocks[0] = th_op_body(op, 0), blocks[1] = th_op_body(op, 1); break;
  case TH_FUNC_CALL:
    blocks[0] = th_x86_callee(op);
    if (blocks[0] && (is_inlined || blocks[0]->next || op->result_count))
      return false;
    break;
  case TH_AFFINE_APPLY:
  case TH_FUNC_RETURN:
  case TH_MEMREF_ALLOCA:
  case TH_MEMREF_CAST:
  case TH_MEMREF_GET_GLOBAL:
  case TH_MEMREF_LOAD:
  case TH_MEMREF_STORE:
  case TH_MEMREF_VIEW:
  case TH_SCF_CONDITION:
  case TH_SCF_YIELD: return true;
  default: return kind >= TH_KINDS_ARITH && kind < TH_KINDS_MEMREF && op->result_count == 1;
  }
  for (int i = 0; i < 2; i++)
    for (th_op *inner = blocks[i] ? blocks[i]->first : NULL; inner; inner = inner->next)
      if (!may_compile(inner, is_inlined || kind == TH_FUNC_CALL, budget))
        return false;
  return true;
}

static bool select_all(th_x86_selector *select, th_op *loop) {
  th_x86_code *code = &select->code;
  th_x86_start(code);
  // RSI may be allocated, so it is read before anything is written.
  th_x86_move(code, X86_RAX, X86_RSI);
  select->env = th_x86_copy(code, X86_RDI);
  select->slots = th_x86_copy(code, X86_RAX);
  select->prologue = code->instructions;
  code->instructions = (th_x86_instructions){0};
  select->exit = th_x86_new_label(code);
  if (!th_x86_select_op(select, loop))
    return false;
  for (int i = 0; i < loop->result_count; i++) {
    th_x86_number result = th_x86_number_of(select, loop->results[i]);
    th_x86_store(select, result.is_float ? result : th_x86_resize(select, result, 64, false),
                 (th_x86_address){select->slots, .offset = 8 * i});
  }
  th_x86_place_label(code, select->exit);
  for (int i = 0; i < code->instructions.count; i++)
    TH_PUSH(&code->arena, &select->prologue, code->instructions.at[i]);
  code->instructions = select->prologue;
  return true;
}

bool th_x86_compile(const th_x86_host *host, th_op *loop, th_arena *arena, th_x86_loop *compiled,
                    th_buffer *code) {
  enum { ALIGNMENT = 64 };
  if (!may_compile(loop, false, &(int){MOST_OPS}))
    return false;
  th_context *context = th_op_context(loop);
  th_x86_selector select = {
      {th_context_scratch(context), host->isa == TH_RT_AVX512, .pool = th_context_buffer(context)},
      host,
      arena,
      compiled,
      .bytes = 16};
  *compiled = (th_x86_loop){0};
  bool succeeded = select_all(&select, loop);
  if (succeeded)
    th_x86_allocate(&select.code);
  succeeded &= select.code.frame_size <= X86_LARGEST_FRAME;
  if (succeeded) {
    char *pool = th_arena_reserve(host->constants, select.code.pool.size + ALIGNMENT);
    pool += -(uintptr_t)pool % ALIGNMENT;
    th_x86_encode(&select.code, memcpy(pool, select.code.pool.at, select.code.pool.size), code);
  }
  th_buffer_free(&select.code.pool);
  th_arena_free(&select.code.arena);
  return succeeded;
}
