// Lets a fusion write its result straight into the concatenate or pad that it is made for. The
// whole gets its memory when the first piece is made, and its own lowering then copies only the
// others.
#include "dialects/hlo/hlo.h"
#include "lower/lowering.h"

enum {
  SHORTEST_ROW = 32, // shorter ones are sooner made side by side and copied
  MOST_PIECES = 64,  // finding the place of each takes quadratic time
};

// The use of `value`, or of its reshape, by such an op in the same block, if it has no other.
static th_use *use_as_piece(th_value *value) {
  th_op *user = th_value_only_user(value);
  if (th_op_kind(user) == TH_HLO_RESHAPE && th_op_block(user) == th_value_block(value))
    user = th_value_only_user(value = th_op_result(user, 0));
  bool joins = th_op_kind(user) == TH_HLO_CONCATENATE || th_op_kind(user) == TH_HLO_PAD;
  return joins && th_op_block(user) == th_value_block(value) ? th_value_first_use(value) : NULL;
}

// Where the piece starts in each dimension of the whole; false if it is cropped or spread out.
static bool find_starts(th_op *whole, int index, th_dims *starts) {
  if (th_op_kind(whole) == TH_HLO_PAD) {
    *starts = th_dims_from(th_op_ints(whole, "edge_padding_low"));
    for (int i = 0; i < starts->count; i++)
      if (starts->at[i] < 0 || th_op_ints(whole, "edge_padding_high").at[i] < 0)
        return false;
    return th_ints_all(th_op_ints(whole, "interior_padding"), 0);
  }
  int dimension = (int)th_op_int(whole, "dimension", 0);
  *starts = th_dims_filled(th_type_rank(th_op_result_type(whole, 0)), 0);
  for (int i = 0; i < index; i++)
    starts->at[dimension] += th_type_dim(th_op_operand_type(whole, i), dimension);
  return true;
}

static bool has_short_rows(th_ints piece, th_ints whole) {
  int64_t row = 1;
  for (int i = piece.count - 1; i >= 0; i--) {
    row *= piece.at[i];
    if (piece.at[i] != whole.at[i])
      break;
  }
  return row > 1 && row < SHORTEST_ROW;
}

th_view *th_allocate_piece(th_lowering *lowering, th_op *op, th_value *value) {
  th_use *use = use_as_piece(value);
  th_op *whole = use ? th_use_op(use) : NULL;
  th_dims starts;
  if (!whole || th_op_operands(whole).count > MOST_PIECES ||
      !find_starts(whole, th_use_index(use), &starts))
    return NULL;
  th_value *result = th_op_result(whole, 0);
  th_type *piece = th_op_operand_type(whole, th_use_index(use));
  if (has_short_rows(th_type_shape(piece), th_value_shape(result)))
    return NULL;

  th_view *memory = th_map_get(&lowering->wholes, whole);
  if (!memory) {
    // A destination that is still being read may be free by the time of the whole.
    th_storage *destination = th_destination(lowering, result);
    if (destination && destination->pending_uses)
      return NULL;
    memory = th_allocate_for(lowering, op, result, th_value_type(result));
    th_map_put(lowering->arena, &lowering->wholes, whole, memory);
  }
  int64_t offset = 0;
  for (int i = 0; i < starts.count; i++)
    offset += starts.at[i] * memory->strides[i];
  return th_view_reshape(lowering,
                         th_view_restride(lowering, memory, piece, th_view_strides(memory), offset),
                         th_value_type(value));
}
