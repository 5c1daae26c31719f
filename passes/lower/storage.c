// Which buffer a result goes into.
//
// A storage counts the uses, by ops not yet lowered, of all values that live in it. At zero its
// contents are dead. An op inside a loop runs again, so only an op in the scope that filled a
// storage may conclude that.
#include "dialects/tinyhlo/tinyhlo.h"
#include "lower/ops/kernels.h"

static int64_t size_of(th_type *type) {
  return th_max(th_type_count(type), 0) * th_type_size(th_type_element(type));
}

th_storage *th_storage_create(th_lowering *lowering, th_value *buffer, int64_t size) {
  th_storage *storage = TH_NEW(lowering->arena, th_storage);
  *storage = (th_storage){buffer, size, lowering->scope, .is_writable = true};
  return storage;
}

th_view *th_allocate(th_lowering *lowering, th_type *type) {
  th_value *buffer = th_loops_allocate(&lowering->loops, size_of(type));
  return th_view_of_storage(lowering, th_storage_create(lowering, buffer, size_of(type)), type);
}

th_storage *th_destination(th_lowering *lowering, th_value *value) {
  return value ? th_map_get(&lowering->destinations, value) : NULL;
}

static bool is_free_for(th_lowering *lowering, th_op *op, const th_storage *storage, int uses) {
  return storage->is_writable && storage->scope == lowering->scope &&
         storage->pending_uses == uses && storage->claimed_by != op;
}

bool th_may_overwrite(th_lowering *lowering, th_op *op, const th_view *view, int uses) {
  return th_view_is_whole(view) && is_free_for(lowering, op, view->storage, uses);
}

th_view *th_allocate_for(th_lowering *lowering, th_op *op, th_value *value, th_type *type) {
  th_storage *destination = th_destination(lowering, value);
  th_view *view = destination && is_free_for(lowering, op, destination, 0)
                      ? th_view_of_storage(lowering, destination, type)
                      : th_allocate(lowering, type);
  view->storage->claimed_by = op;
  return view;
}

th_view *th_allocate_result(th_lowering *lowering, th_op *op, int index) {
  th_view *view =
      th_allocate_for(lowering, op, th_op_result(op, index), th_op_result_type(op, index));
  th_bind_result(lowering, op, index, view);
  return view;
}

th_view *th_take_or_copy(th_lowering *lowering, th_op *op, th_value *value, th_view *view) {
  if (th_may_overwrite(lowering, op, view, 1)) {
    view->storage->claimed_by = op;
    return view;
  }
  th_view *copy = th_allocate_for(lowering, op, value, view->type);
  th_copy(lowering, copy, view);
  return copy;
}

static bool is_read_after(th_value *argument, th_op *op) {
  TH_EACH_USE (use, argument)
    if (th_op_is_before(op, th_use_op(use)))
      return true;
  return false;
}

// An operand of a fusion that is made for it alone, and that it is done with when it writes
// `result`.
static th_value *spent_operand(th_lowering *lowering, th_op *fusion, th_value *result) {
  th_block *body = th_op_body(fusion, 0);
  th_op *writer = th_value_op(th_op_operand(th_block_last(body), th_value_index(result)));
  if (th_is_product(th_block_first(body)) || !writer ||
      th_op_kind(th_op_previous(th_block_last(body))) == TH_HLO_REDUCE)
    return NULL;
  // Only a few are tried, to stay linear.
  for (int i = 0; i < th_min(th_op_operands(fusion).count, 16); i++) {
    th_value *operand = th_op_operand(fusion, i);
    int kind = th_op_kind(th_value_op(operand));
    bool is_computed = kind == TH_HLO_DOT_GENERAL || kind == TH_HLO_CONVOLUTION ||
                       kind == TH_TINYHLO_FUSION || kind == TH_HLO_GATHER || kind == TH_HLO_SCATTER;
    if (is_computed && th_value_type(operand) == th_value_type(result) &&
        th_value_only_user(operand) && !th_destination(lowering, operand) &&
        !is_read_after(th_block_argument(body, i), writer))
      return operand;
  }
  return NULL;
}

// The operand whose buffer `value` would take over, or NULL.
static th_value *made_in_place_from(th_lowering *lowering, th_value *value) {
  th_op *op = th_value_op(value);
  switch (th_op_kind(op)) {
  case TH_HLO_RESHAPE:
  case TH_HLO_DYNAMIC_UPDATE_SLICE:
  case TH_HLO_OPTIMIZATION_BARRIER:
  case TH_HLO_SCATTER:
  case TH_HLO_WHILE: return th_op_operand(op, th_value_index(value));
  case TH_TINYHLO_FUSION: return spent_operand(lowering, op, value);
  default: return NULL;
  }
}

void th_send_to(th_lowering *lowering, th_value *value, th_storage *storage) {
  th_block *block = th_value_block(value);
  storage->is_destination = true;
  for (; value && th_value_block(value) == block && !th_destination(lowering, value);
       value = made_in_place_from(lowering, value))
    th_map_put(lowering->arena, &lowering->destinations, value, storage);
}

static bool needs_move(const th_view *destination, const th_view *source) {
  return destination && !(th_view_is_whole(source) && source->storage == destination->storage);
}

void th_move_all(th_lowering *lowering, th_view *const *destinations, th_views sources) {
  th_map overwritten = {0};
  for (int i = 0; i < sources.count; i++)
    if (needs_move(destinations[i], sources.at[i]))
      th_map_put_number(lowering->arena, &overwritten, destinations[i]->storage, true);

  // As when a loop swaps two tensors: a source that is about to be overwritten is saved first.
  th_view **safe = TH_NEW_ARRAY(lowering->arena, th_view *, sources.count);
  for (int i = 0; i < sources.count; i++) {
    th_view *source = safe[i] = sources.at[i];
    if (needs_move(destinations[i], source) && source->kind == TH_IN_STORAGE &&
        th_map_get_number(&overwritten, source->storage)) {
      safe[i] = th_allocate(lowering, source->type);
      th_copy(lowering, safe[i], source);
    }
  }
  for (int i = 0; i < sources.count; i++)
    if (needs_move(destinations[i], safe[i]))
      th_copy(lowering, destinations[i], safe[i]);
}
