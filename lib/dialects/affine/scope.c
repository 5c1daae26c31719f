// Which values may be dimensions and symbols. The rules are MLIR 19's:
//
// - A symbol is defined directly in a function or a module, or is a constant, or an affine.apply of
//   symbols, or the size of a buffer that is so defined or that was made with a symbol for a size.
// - A dimension is a symbol, an argument of an affine loop, or an affine.apply of dimensions.
//
// Any op that is isolated from above counts as a function. Chains of affine.apply may be long and
// may meet again, so the search keeps a stack and visits each value once.
#include "dialects/affine/families.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/tensor.h"
#include "ir/flow.h"

bool th_affine_is_top_level(th_value *value) {
  th_op *parent = th_block_parent(th_value_block(value));
  return parent && th_op_has_trait(parent, TH_ISOLATED | TH_FUNCTION);
}

// The functions below take a `call`, or NULL. With one they answer for its callee's body as if that
// stood in the call's place.

static th_value *resolve(th_value *value, th_op *call) {
  bool is_passed =
      call && !th_value_op(value) && th_value_block(value) == th_op_body(th_op_callee(call), 0);
  return is_passed ? th_op_operand(call, th_value_index(value)) : value;
}

static bool stays_top_level(th_value *value, th_op *call) {
  return th_affine_is_top_level(value) &&
         (!call || th_block_parent(th_value_block(value)) != th_op_callee(call));
}

static bool is_plainly_valid(th_value *value, bool as_symbol, th_op *call) {
  if (stays_top_level(value, call) || th_value_constant(value))
    return true;
  int parent = th_op_kind(th_block_parent(th_value_block(value)));
  return !as_symbol && !th_value_op(value) &&
         (parent == TH_AFFINE_FOR || parent == TH_AFFINE_PARALLEL);
}

// Whether a dim op may be a symbol. If that depends on another value being one, stores it.
static bool trace_size(th_op *dim, th_op *call, th_value **size) {
  th_value *shaped = resolve(th_op_operand(dim, 0), call);
  if (stays_top_level(shaped, call))
    return true;
  while (th_op_kind(th_value_op(shaped)) == TH_MEMREF_CAST &&
         th_type_rank(th_op_operand_type(th_value_op(shaped), 0)) >= 0)
    shaped = th_op_operand(th_value_op(shaped), 0);
  th_op *maker = th_value_op(shaped);
  th_ints shape = th_type_shape(th_value_type(shaped));
  int kind = th_op_kind(maker);
  int64_t dimension;
  if ((kind != TH_MEMREF_ALLOC && kind != TH_MEMREF_VIEW && kind != TH_MEMREF_SUBVIEW) ||
      !th_arith_match_int(th_op_operand(dim, 1), &dimension) || dimension < 0 ||
      dimension >= shape.count)
    return false;
  if (shape.at[dimension] != TH_DYNAMIC)
    return true;
  // The dynamic sizes are the first operands of an alloc, and the third group of the two views.
  th_values sizes = th_op_operand_group(maker, kind == TH_MEMREF_ALLOC ? 0 : 2);
  int position = 0;
  for (int i = 0; i < dimension; i++)
    position += shape.at[i] == TH_DYNAMIC;
  *size = position < sizes.count ? sizes.at[position] : NULL;
  return *size;
}

typedef struct {
  th_value *value;
  bool as_symbol;
} question;

static bool is_valid(th_value *value, bool as_symbol, th_op *call) {
  if (is_plainly_valid(value, as_symbol, call))
    return true;
  th_arena arena = th_context_scratch(th_type_context(th_value_type(value)));
  TH_VECTOR(question) open = {0};
  th_map asked[2] = {{0}, {0}};
  TH_PUSH(&arena, &open, (question){value, as_symbol});
  bool holds = true;
  while (holds && open.count) {
    question next = TH_POP(&open);
    next.value = resolve(next.value, call);
    if (is_plainly_valid(next.value, next.as_symbol, call) ||
        th_map_entry(&arena, &asked[next.as_symbol], next.value)->number++)
      continue;
    th_op *op = th_value_op(next.value);
    th_value *size = NULL;
    if (th_op_kind(op) == TH_AFFINE_APPLY)
      for (int i = 0; i < th_op_operands(op).count; i++)
        TH_PUSH(&arena, &open, (question){th_op_operand(op, i), next.as_symbol});
    else
      holds = (th_op_kind(op) == TH_MEMREF_DIM || th_op_kind(op) == TH_TENSOR_DIM) &&
              th_op_operands(op).count == 2 && trace_size(op, call, &size);
    if (size)
      TH_PUSH(&arena, &open, (question){size, true});
  }
  th_arena_free(&arena);
  return holds;
}

bool th_affine_is_dimension(th_value *value) { return is_valid(value, false, NULL); }

static int find_invalid(th_affine_use use, th_op *call) {
  for (int i = 0; i < use.operands.count; i++)
    if (!is_valid(use.operands.at[i], i >= th_affine_map_dims(use.map), call))
      return i;
  return -1;
}

bool th_affine_use_is_valid(th_affine_use use) { return find_invalid(use, NULL) < 0; }

bool th_verify_affine_operand(th_op *op, th_value *value, bool as_symbol) {
  if (is_valid(value, as_symbol, NULL))
    return true;
  th_op_error(op, "has an operand that cannot be used as a %s",
              as_symbol ? "symbol: it must be a constant, be defined outside all loops and ifs, or "
                          "be an 'affine.apply' of such values"
                        : "dimension: it must be a symbol, an argument of an affine loop, or an "
                          "'affine.apply' of such values");
  th_report(TH_NOTE, th_value_loc(value), "the operand is defined here");
  return false;
}

bool th_verify_affine_use(th_op *op, th_affine_use use) {
  if (!th_verify_map_operands(op, use.map, use.operands))
    return false;
  int invalid = find_invalid(use, NULL);
  return invalid < 0 || th_verify_affine_operand(op, use.operands.at[invalid],
                                                 invalid >= th_affine_map_dims(use.map));
}

bool th_affine_may_replace(th_value *value, th_value *replacement) {
  if (th_type_kind(th_value_type(value)) != TH_TYPE_INDEX || th_affine_is_dimension(replacement))
    return true;
  TH_EACH_USE (use, value)
    if (th_is_affine_op(th_use_op(use)) && th_op_kind(th_use_op(use)) != TH_AFFINE_YIELD)
      return false;
  return true;
}

static bool stays_valid(th_op *op, th_op *call) {
  int kind = th_op_kind(op);
  if (kind == TH_AFFINE_IF)
    return find_invalid(th_affine_op_map(op), call) < 0;
  if (kind == TH_AFFINE_FOR || kind == TH_AFFINE_PARALLEL)
    return !th_block_arguments(th_op_body(op, 0)).count ||
           (find_invalid(th_affine_loop_bound(op, TH_AFFINE_LOWER, 0), call) < 0 &&
            find_invalid(th_affine_loop_bound(op, TH_AFFINE_UPPER, 0), call) < 0);
  int leading = th_affine_count_leading(op);
  for (int i = leading; leading && i < th_op_operands(op).count; i++)
    if (!is_valid(th_op_operand(op, i), false, call))
      return false;
  return true;
}

bool th_affine_may_inline(th_op *op, th_op *call) {
  return th_op_has_trait(th_op_parent(call), TH_ISOLATED | TH_FUNCTION) || stays_valid(op, call) ||
         th_decline(call, "not inlining: an operand of '%s' would be no dimension or symbol here",
                    th_op_name(op));
}
