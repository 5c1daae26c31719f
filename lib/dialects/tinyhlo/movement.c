// HLO's movement ops as views, and as copies between views.
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/view.h"
#include "ir/op.h"

th_dims th_window_dimensions(th_op *op) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_dims window = th_dims_filled(th_type_rank(th_op_operand_type(op, 0)), -1);
  for (int i = 0, next = 0; i < window.count; i++)
    if (th_ints_find(dims.collapsed_slice_dims, i) < 0 &&
        th_ints_find(dims.operand_batching_dims, i) < 0)
      window.at[i] = dims.offset_dims.at[next++];
  return window;
}

// ---- Ops that are views

typedef struct {
  int64_t dimension, first, step;
} even_starts;

// Whether a gather's indices are constants at even steps along one dimension, as x[..., ::2] gives.
static bool has_even_starts(th_op *gather, even_starts *even) {
  th_attr *starts = th_dense_constant(th_op_operand(gather, 1));
  if (!starts || !th_attr_count(starts))
    return false;
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(gather);
  if (th_result_shape(gather).count != dims.offset_dims.count + 1 ||
      dims.start_index_map.count != 1 || dims.operand_batching_dims.count)
    return false;
  *even = (even_starts){dims.start_index_map.at[0], th_attr_int_at(starts, 0), 0};
  int64_t last_start = th_type_dim(th_op_operand_type(gather, 0), (int)even->dimension) -
                       th_max(th_op_ints(gather, "slice_sizes").at[even->dimension], 1);
  for (int64_t i = 0; i < (th_attr_is_splat(starts) ? 1 : th_attr_count(starts)); i++) {
    int64_t start = th_attr_int_at(starts, i);
    if (start < 0 || start > last_start || (i > 1 && start != even->first + i * even->step))
      return false;
    even->step = i == 1 ? start - even->first : even->step;
  }
  return true;
}

bool th_is_view_op(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_BROADCAST_IN_DIM:
  case TH_HLO_RESHAPE:
  case TH_HLO_REVERSE:
  case TH_HLO_SLICE:
  case TH_HLO_TRANSPOSE: return true;
  case TH_HLO_GATHER:
    return th_type_count(th_op_operand_type(op, 0)) > 0 && has_even_starts(op, &(even_starts){0});
  default: return false;
  }
}

// Each of these sets the result's strides, and returns its offset.

static int64_t broadcast(th_op *op, th_view operand, int64_t *strides) {
  th_ints dimensions = th_op_ints(op, "broadcast_dimensions");
  for (int i = 0; i < dimensions.count; i++)
    strides[dimensions.at[i]] = operand.strides[i];
  return 0;
}

static int64_t transpose(th_op *op, th_view operand, int64_t *strides) {
  th_ints permutation = th_op_ints(op, "permutation");
  for (int i = 0; i < permutation.count; i++)
    strides[i] = operand.strides[permutation.at[i]];
  return 0;
}

static int64_t reverse(th_op *op, th_view operand, int64_t *strides) {
  th_ints dimensions = th_op_ints(op, "dimensions");
  int64_t offset = 0;
  for (int i = 0; i < operand.shape.count; i++) {
    bool is_reversed = th_ints_find(dimensions, i) >= 0;
    strides[i] = is_reversed ? -operand.strides[i] : operand.strides[i];
    offset += is_reversed ? operand.strides[i] * (operand.shape.at[i] - 1) : 0;
  }
  return offset;
}

static int64_t slice(th_op *op, th_view operand, int64_t *strides) {
  th_ints starts = th_op_ints(op, "start_indices"), steps = th_op_ints(op, "strides");
  int64_t offset = 0;
  for (int i = 0; i < starts.count; i++) {
    offset += starts.at[i] * operand.strides[i];
    strides[i] = th_result_shape(op).at[i] > 1 ? steps.at[i] * operand.strides[i] : 0;
  }
  return offset;
}

static int64_t gather(th_op *op, th_view operand, int64_t *strides) {
  even_starts even = {0};
  has_even_starts(op, &even);
  th_dims window = th_window_dimensions(op);
  for (int i = 0; i < th_result_shape(op).count; i++)
    strides[i] = even.step * operand.strides[even.dimension];
  for (int i = 0; i < window.count; i++)
    if (window.at[i] >= 0)
      strides[window.at[i]] = operand.strides[i];
  return even.first * operand.strides[even.dimension];
}

bool th_view_through(th_arena *arena, th_op *op, th_view operand, th_view *result) {
  th_ints shape = th_result_shape(op);
  int64_t strides[TH_MAX_RANK], offset;
  memset(strides, 0, sizeof *strides * shape.count);
  switch (th_op_kind(op)) {
  case TH_HLO_BROADCAST_IN_DIM: offset = broadcast(op, operand, strides); break;
  case TH_HLO_GATHER: offset = gather(op, operand, strides); break;
  case TH_HLO_REVERSE: offset = reverse(op, operand, strides); break;
  case TH_HLO_SLICE: offset = slice(op, operand, strides); break;
  case TH_HLO_TRANSPOSE: offset = transpose(op, operand, strides); break;
  default: return th_view_reshape(arena, operand, shape, result);
  }
  *result = th_view_window(arena, operand, shape, (th_ints){strides, shape.count}, offset);
  return true;
}

// ---- Ops that piece their result together

typedef struct {
  th_arena *arena;
  const th_view *operands;
  th_view result;
  th_pieces pieces;
} assembly;

// Puts `source` in the part of the result that starts at `offset` and has these strides.
static void add_piece(assembly *parts, int operand, th_view source, th_ints strides,
                      int64_t offset) {
  if (!source.count)
    return;
  th_view target = th_view_window(parts->arena, parts->result, source.shape, strides, offset);
  TH_PUSH(parts->arena, &parts->pieces, (th_piece){operand, source, target});
}

static void concatenate(assembly *parts, th_op *op) {
  int64_t dimension = th_op_int(op, "dimension", 0), offset = 0;
  for (int i = 0; i < th_op_operands(op).count; i++) {
    add_piece(parts, i, parts->operands[i], th_view_strides(parts->result), offset);
    offset += parts->operands[i].shape.at[dimension] * parts->result.strides[dimension];
  }
}

static void add_padding(assembly *parts, const th_dims *shape, int64_t offset) {
  add_piece(parts, 1, th_view_splat(parts->arena, parts->operands[1], th_dims_ints(shape)),
            th_view_strides(parts->result), offset);
}

// Pads around the box of `sizes` at `starts`, with two slabs for each dimension.
static void add_padding_around(assembly *parts, const th_dims *starts, const th_dims *sizes) {
  th_dims slab = th_dims_from(parts->result.shape);
  int64_t offset = 0;
  for (int i = 0; i < slab.count; i++) {
    int64_t size = slab.at[i], end = starts->at[i] + sizes->at[i];
    slab.at[i] = starts->at[i];
    add_padding(parts, &slab, offset);
    slab.at[i] = size - end;
    add_padding(parts, &slab, offset + end * parts->result.strides[i]);
    slab.at[i] = sizes->at[i];
    offset += starts->at[i] * parts->result.strides[i];
  }
}

static void pad(assembly *parts, th_op *op) {
  th_view operand = parts->operands[0], result = parts->result;
  th_ints low = th_op_ints(op, "edge_padding_low"), interior = th_op_ints(op, "interior_padding");
  th_dims shape = th_dims_from(result.shape);

  // Negative padding crops, so find the elements that land inside the result.
  th_dims kept = shape, starts = shape, strides = shape;
  int64_t operand_offset = 0, result_offset = 0;
  for (int i = 0; i < shape.count; i++) {
    int64_t size = operand.shape.at[i], step = size > 1 ? interior.at[i] + 1 : 1;
    int64_t first = th_min(th_max(th_ceil_div(-low.at[i], step), 0), size);
    int64_t end = th_min(th_ceil_div(shape.at[i] - low.at[i], step), size);
    kept.at[i] = th_max(end - first, 0);
    starts.at[i] = kept.at[i] ? low.at[i] + first * step : 0;
    strides.at[i] = kept.at[i] > 1 ? result.strides[i] * step : 0;
    operand_offset += first * operand.strides[i];
    result_offset += starts.at[i] * result.strides[i];
  }
  th_view inside = th_view_window(parts->arena, operand, th_dims_ints(&kept),
                                  th_view_strides(operand), operand_offset);
  if (inside.count && th_ints_all(interior, 0))
    add_padding_around(parts, &starts, &kept);
  else
    add_padding(parts, &shape, 0);
  add_piece(parts, 0, inside, th_dims_ints(&strides), result_offset);
}

th_pieces th_pieces_of(th_arena *arena, th_op *op, const th_view *operands, th_view result) {
  assembly parts = {arena, operands, .result = result};
  (th_op_kind(op) == TH_HLO_PAD ? pad : concatenate)(&parts, op);
  return parts.pieces;
}
