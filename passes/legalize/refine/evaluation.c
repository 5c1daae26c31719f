// A question walks back from its value with a stack, and folds each op whose operands are known.
#include "legalize/refine/evaluation.h"

#include "dialects/hlo/hlo.h"
#include "interp/interp.h"
#include "ir/context.h"
#include "ir/op.h"
#include "legalize/expand/accumulators.h"
#include "support/map.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

// The most elements or steps that one op of shape arithmetic may take.
enum { BUDGET = 1 << 16 };

struct th_evaluation {
  th_arena arena;
  th_map constants; // of the evaluated values
  th_value *obstacle;
  // The number of the question during which a value was first looked at. If that question is over
  // and has left it without a constant, it has none.
  th_map first_visits;
  int64_t questions;
};

// If `value` is loop state that the loop hands on unchanged, its initial value; else NULL.
static th_value *initial_value(th_value *value) {
  th_op *loop = th_value_op(value) ? th_value_op(value) : th_block_parent(th_value_block(value));
  if (th_op_kind(loop) != TH_HLO_WHILE)
    return NULL;
  th_block *body = th_op_body(loop, 1);
  int index = th_value_index(value);
  bool is_unchanged = th_op_operand(th_block_last(body), index) == th_block_argument(body, index);
  return is_unchanged ? th_op_operand(loop, index) : NULL;
}

static th_attr *constant_of(th_evaluation *evaluation, th_value *value) {
  th_attr *constant = th_dense_constant(value);
  return constant ? constant : th_map_get(&evaluation->constants, value);
}

static bool record(th_evaluation *evaluation, th_value *value, th_attr *constant) {
  th_map_put(&evaluation->arena, &evaluation->constants, value, constant);
  return true;
}

static bool evaluate_size(th_evaluation *evaluation, th_op *op) {
  th_type *operand = th_op_operand_type(op, 0);
  if (th_type_rank(operand) < 0)
    return false;
  int64_t size = th_type_dim(operand, (int)th_op_int(op, "dimension", 0));
  return size != TH_DYNAMIC && size <= INT32_MAX &&
         record(evaluation, th_op_result(op, 0),
                th_attr_get_dense_ints(th_op_result_type(op, 0), TH_INTS(size)));
}

static bool evaluate_op(th_evaluation *evaluation, th_op *op) {
  th_values operands = th_op_operands(op), results = th_op_results(op);
  th_attr **given = TH_NEW_ARRAY(&evaluation->arena, th_attr *, operands.count);
  th_attr **computed = TH_NEW_ARRAY(&evaluation->arena, th_attr *, results.count);
  for (int i = 0; i < operands.count; i++)
    given[i] = constant_of(evaluation, operands.at[i]);
  // Refining its operands may have shown an op to be invalid.
  if (!th_op_verify(op) || th_has_narrow_accumulator(op) ||
      !th_interp_fold(op, (th_attrs){given, operands.count}, BUDGET, computed))
    return false;
  for (int i = 0; i < results.count; i++)
    record(evaluation, results.at[i], computed[i]);
  return true;
}

static bool has_failed_before(th_evaluation *evaluation, th_value *value) {
  th_map_slot *visit = th_map_entry(&evaluation->arena, &evaluation->first_visits, value);
  if (!visit->number)
    visit->number = evaluation->questions;
  return visit->number != evaluation->questions;
}

th_attr *th_evaluation_constant(th_evaluation *evaluation, th_value *asked) {
  evaluation->questions++;
  TH_VECTOR(th_value *) pending = {0};
  TH_PUSH(&evaluation->arena, &pending, asked);
  while (pending.count) {
    th_value *value = TH_LAST(&pending), *initial = initial_value(value);
    th_op *op = th_value_op(value);
    int kind = th_op_kind(op), waiting = pending.count;
    bool is_progress = true;
    if (constant_of(evaluation, value)) {
      pending.count--;
    } else if (has_failed_before(evaluation, value)) {
      is_progress = false;
    } else if (kind == TH_HLO_GET_DIMENSION_SIZE) {
      is_progress = evaluate_size(evaluation, op);
    } else if (initial || (th_hlo_is_hlo(kind) && th_op_is_pure(op))) {
      th_values needed = initial ? (th_values){&initial, 1} : th_op_operands(op);
      for (int i = needed.count - 1; i >= 0; i--)
        if (!constant_of(evaluation, needed.at[i]))
          TH_PUSH(&evaluation->arena, &pending, needed.at[i]);
      if (pending.count == waiting)
        is_progress = initial ? record(evaluation, value, constant_of(evaluation, initial))
                              : evaluate_op(evaluation, op);
    } else {
      is_progress = false;
    }
    if (!is_progress) {
      evaluation->obstacle = value;
      return NULL;
    }
  }
  return constant_of(evaluation, asked);
}

th_evaluation *th_evaluation_create(th_context *context) {
  th_evaluation *evaluation = th_heap_allocate(&context->heap, sizeof *evaluation);
  *evaluation = (th_evaluation){.arena = th_context_scratch(context)};
  return evaluation;
}

void th_evaluation_destroy(th_evaluation *evaluation) {
  th_arena_free(&evaluation->arena);
  th_heap_free(evaluation);
}

// A new evaluation, because a remembered failure does not say what caused it.
th_value *th_evaluation_obstacle(th_value *value) {
  th_evaluation evaluation = {.arena = th_context_scratch(th_type_context(th_value_type(value)))};
  th_evaluation_constant(&evaluation, value);
  th_arena_free(&evaluation.arena);
  return evaluation.obstacle;
}
