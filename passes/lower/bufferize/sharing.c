// Decides which tensors share a buffer, as a register allocator coalesces moves: two allocations
// with an affinity become one if their live ranges do not overlap. The copies that the most loops
// repeat go first.
#include "lower/bufferize/bufferize.h"

#include <assert.h>

th_allocation *th_allocation_find(th_allocation *allocation) {
  for (; allocation->joined; allocation = allocation->joined)
    if (allocation->joined->joined)
      allocation->joined = allocation->joined->joined;
  return allocation;
}

// With equal numbers and sizes of elements, an op that goes through both in step is safe.
static bool have_same_layout(th_type *a, th_type *b) {
  return a == b || (th_type_count(a) == th_type_count(b) &&
                    th_type_size(th_type_element(a)) == th_type_size(th_type_element(b)));
}

static bool share(th_arena *arena, th_affinity affinity) {
  th_allocation *a = th_allocation_find(affinity.a), *b = th_allocation_find(affinity.b);
  if (a == b)
    return true;
  if (b->depth < a->depth) {
    th_allocation *outer = b;
    b = a;
    a = outer;
  }
  if (a->is_piece || b->is_piece || (a->result >= 0 && b->result >= 0) ||
      !have_same_layout(a->type, b->type) || !th_live_range_join(arena, &a->live, &b->live))
    return false;
  a->result = (int)th_max(a->result, b->result);
  a->is_shared = true;
  b->joined = a;
  return true;
}

// Returns the next lower priority that there is, or -1.
static int share_at(th_alias_analysis *analysis, int priority) {
  int next = -1;
  for (int i = 0; i < analysis->affinities.count; i++) {
    th_affinity affinity = analysis->affinities.at[i];
    if (affinity.priority < priority)
      next = (int)th_max(next, affinity.priority);
    if (affinity.priority == priority && !share(analysis->arena, affinity))
      assert(priority != TH_MUST_SHARE);
  }
  return next;
}

// ---- Pieces: a fusion writes its result straight into the concatenate or pad that it is for

// Shorter rows are sooner made side by side and copied.
enum { SHORTEST_ROW = 32 };

static bool has_short_rows(th_ints piece, th_ints result) {
  int64_t row = 1;
  for (int i = piece.count - 1; i >= 0; i--) {
    row *= piece.at[i];
    if (piece.at[i] != result.at[i])
      break;
  }
  return row > 1 && row < SHORTEST_ROW;
}

// The full result of a fusion, in the same block, that is made only to be this operand; or NULL.
static th_value *made_for(th_alias_analysis *analysis, th_op *assembly, th_value *operand) {
  th_op *op = th_value_op(operand);
  if (th_op_kind(op) == TH_HLO_RESHAPE && th_value_only_user(operand))
    op = th_value_op(operand = op->operands[0]);
  bool suits = th_op_kind(op) == TH_TINYHLO_FUSION && op->block == assembly->block &&
               th_map_get_number(&analysis->starts, op) && th_value_only_user(operand) &&
               th_type_count(operand->type) == th_fusion_measure(op).full_count;
  return suits ? operand : NULL;
}

static void place_pieces(th_alias_analysis *analysis, th_op *op) {
  th_arena *arena = analysis->arena;
  const th_alias *result = th_map_get(&analysis->aliases, op->results[0]);
  th_allocation *allocation = th_allocation_find(result->allocation);
  if (th_op_kind(op) == TH_HLO_PAD && !th_ints_all(th_op_ints(op, "interior_padding"), 0))
    return;
  th_pieces pieces =
      th_pieces_of(arena, op, th_views_of(arena, th_op_operands(op)).at, result->view);
  int64_t live_from = th_map_get_number(&analysis->starts, op) + 1;
  for (int i = 0; i < pieces.count; i++) {
    th_view target = pieces.at[i].target;
    th_value *value = made_for(analysis, op, op->operands[pieces.at[i].operand]);
    th_alias *piece = value ? th_map_get(&analysis->aliases, value) : NULL;
    if (!piece || piece->view.count != target.count || piece->allocation->joined ||
        piece->allocation->is_shared || has_short_rows(target.shape, result->view.shape) ||
        !th_view_reshape(arena, target, piece->view.shape, &target))
      continue;
    th_interval earlier = {th_map_get_number(&analysis->starts, th_value_op(value)), live_from};
    if (earlier.start < earlier.end) {
      if (th_live_range_meets(&allocation->live, earlier))
        continue;
      th_live_range_add(arena, &allocation->live, earlier);
      live_from = earlier.start;
    }
    piece->allocation->is_piece = true;
    piece->allocation = allocation;
    piece->view = target;
  }
}

void th_share_buffers(th_alias_analysis *analysis) {
  for (int priority = TH_MUST_SHARE; priority >= TH_SAVES_COPY;)
    priority = share_at(analysis, priority);
  for (int i = 0; i < analysis->assemblies.count; i++)
    place_pieces(analysis, analysis->assemblies.at[i]);
  share_at(analysis, TH_SAVES_MEMORY);
}
