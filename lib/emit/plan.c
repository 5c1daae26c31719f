// Decides which values get a variable. tcc keeps every variable in memory, so a value with one use
// is better written inside the expression that uses it:
//
//   f32 v3 = v1[v2]; f32 v4 = v3 * v3; f32 v5 = v4 + 1.0f; v1[v2] = v5;
//   f32 v3 = v1[v2]; v1[v2] = (v3 * v3) + 1.0f;
//
// The walk goes backwards, so it has met all uses of a value when it reaches its op. The epoch
// changes at every op that may write memory, and a load moves only within its own epoch.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "emit/emitter.h"

// Deeper expressions gain nothing, since tcc runs out of registers, and they are hard to read.
enum { MAX_DEPTH = 6, MAX_REPEATS = 3 };

bool th_is_scalar(int kind) { return kind >= TH_KINDS_ARITH && kind < TH_KINDS_MEMREF; }
static bool is_load(int kind) { return kind == TH_MEMREF_LOAD || kind == TH_AFFINE_LOAD; }

bool th_is_expression(int kind) {
  switch (kind) {
  case TH_AFFINE_APPLY:
  case TH_AFFINE_MIN:
  case TH_AFFINE_MAX:
  case TH_MEMREF_VIEW:
  case TH_MEMREF_SUBVIEW:
  case TH_MEMREF_CAST:
  case TH_MEMREF_MEMORY_SPACE_CAST:
  case TH_MEMREF_TRANSPOSE:
  case TH_MEMREF_REINTERPRET_CAST:
  case TH_MEMREF_RESHAPE:
  case TH_MEMREF_EXPAND_SHAPE:
  case TH_MEMREF_COLLAPSE_SHAPE:
  case TH_MEMREF_EXTRACT_STRIDED_METADATA:
  case TH_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX:
  case TH_MEMREF_DIM:
  case TH_MEMREF_RANK:
  case TH_FUNC_CONSTANT:
  case TH_MEMREF_GET_GLOBAL: return true;
  default: return th_is_scalar(kind) || is_load(kind);
  }
}

// Whether the op's value costs nothing to write at each use. The address of a mutable global is a
// load, and a lowered program has none.
static bool is_constant(th_emitter *emitter, th_op *op) {
  if (th_op_kind(op) == TH_MEMREF_CAST)
    op = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(op) != TH_MEMREF_GET_GLOBAL)
    return th_scalar_kind(op) == TH_ARITH_CONSTANT || th_op_kind(op) == TH_FUNC_CONSTANT;
  return emitter->signature.is_lowered ||
         th_op_attr(th_symbol_lookup(op, th_op_attr(op, "name")), "constant");
}

// tcc reads `v1 + 64` a few times sooner than the declaration of a variable for it.
static bool is_worth_repeating(th_emitter *emitter, th_op *op, th_term *result) {
  return !emitter->target->optimizes && result->uses <= MAX_REPEATS &&
         th_op_kind(op) == TH_MEMREF_VIEW && result->type->element->width <= 8 &&
         !th_value_op(th_op_operand(op, 0)) && th_value_constant(th_op_operand(op, 1));
}

static bool can_inline(th_emitter *emitter, th_op *op, th_term *result) {
  if (result->type->variable_extents.count)
    return false;
  if (is_constant(emitter, op))
    return true;
  return (result->uses == 1 || is_worth_repeating(emitter, op, result)) &&
         !result->needs_variable && result->user_block == th_op_block(op) &&
         result->user_depth < MAX_DEPTH &&
         (!is_load(th_op_kind(op)) || result->user_epoch == emitter->epoch);
}

// Whether the C of `op` evaluates this operand exactly once, or at least never twice.
static bool reads_once(th_op *op, int index, th_term *operand) {
  switch (th_op_kind(op)) {
  case TH_AFFINE_LOAD: return index < 1;
  case TH_AFFINE_STORE: return index < 2;
  case TH_SCF_FOR: return index != 1 && index != 2;
  case TH_FUNC_RETURN: return !operand->type->element;
  case TH_MEMREF_SUBVIEW:
  case TH_MEMREF_REINTERPRET_CAST:
  case TH_MEMREF_RESHAPE: return index < 1;
  case TH_AFFINE_APPLY:
  case TH_AFFINE_MIN:
  case TH_AFFINE_MAX:
  case TH_AFFINE_FOR:
  case TH_MEMREF_ALLOC:
  case TH_MEMREF_ALLOCA:
  case TH_MEMREF_REALLOC:
  case TH_MEMREF_GENERIC_ATOMIC_RMW:
  case TH_MEMREF_COPY:
  case TH_MEMREF_DIM:
  case TH_SCF_INDEX_SWITCH:
  case TH_SCF_PARALLEL: return false;
  default: return true;
  }
}

// The operands are evaluated in `epoch`, `depth` levels down in an expression.
static void use_operands(th_emitter *emitter, th_op *op, int depth, int64_t epoch) {
  unsigned repeats = th_is_scalar(th_op_kind(op)) ? th_scalar_repeats(emitter, op) : 0;
  th_values operands = th_op_operands(op);
  for (int i = 0; i < operands.count; i++, repeats >>= 1) {
    th_term *operand = th_term_of(emitter, operands.at[i]);
    operand->needs_variable |= operand->uses++ && operand->user_block != th_op_block(op);
    operand->needs_variable |= (repeats & 1) || !reads_once(op, i, operand);
    operand->user_block = th_op_block(op);
    operand->user_depth = depth;
    operand->user_epoch = epoch;
  }
}

static void plan_expression(th_emitter *emitter, th_op *op) {
  th_values results = th_op_results(op);
  bool is_live = false;
  for (int i = 0; i < results.count && !is_live; i++)
    is_live = th_term_is_live(emitter, results.at[i]);
  if (!is_live)
    return;
  th_term *result = th_term_of(emitter, results.at[0]);
  result->is_inlined = results.count == 1 && can_inline(emitter, op, result);
  if (result->is_inlined)
    use_operands(emitter, op, result->user_depth + 1, result->user_epoch);
  else
    use_operands(emitter, op, 0, emitter->epoch);
}

static void plan_block(th_emitter *emitter, th_block *block) {
  TH_EACH_OP_REVERSE (op, block) {
    if (th_is_expression(th_op_kind(op))) {
      plan_expression(emitter, op);
      continue;
    }
    if ((th_op_kind(op) == TH_SCF_FOR || th_op_kind(op) == TH_SCF_WHILE) &&
        th_plan_machine_code(emitter, op)) {
      emitter->epoch++;
      continue;
    }
    for (int i = 0; i < th_op_regions(op).count; i++)
      th_plan_region(emitter, th_op_regions(op).at[i]);
    use_operands(emitter, op, 0, ++emitter->epoch);
  }
}

void th_plan_region(th_emitter *emitter, th_region *region) {
  th_block *entry = th_region_first(region);
  if (entry && !th_block_next(entry)) {
    plan_block(emitter, entry);
  } else if (entry) {
    th_block_list blocks = th_order_blocks(emitter, region);
    for (int i = blocks.count; i--;)
      plan_block(emitter, blocks.at[i]);
  }
}
