// Ops that only move elements. Most are just another view; pad and concatenate copy into views of
// their result.
#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "lower/lowering.h"

static bool bind_view(th_lowering *lowering, th_op *op, const th_view *base, const th_dims *strides,
                      int64_t offset) {
  th_type *type = th_op_result_type(op, 0);
  return th_bind_result(lowering, op, 0,
                        th_view_restride(lowering, base, type, th_dims_ints(strides), offset));
}

static bool lower_constant(th_lowering *lowering, th_op *op) {
  return th_bind_result(lowering, op, 0, th_view_of_constant(lowering, th_op_attr(op, "value")));
}

// --hlo-widen has left only iotas of 32- and 64-bit integers.
static bool lower_iota(th_lowering *lowering, th_op *op) {
  th_dims strides = th_dims_filled(th_type_rank(th_op_result_type(op, 0)), 0);
  strides.at[th_op_int(op, "iota_dimension", 0)] = 1;
  return bind_view(lowering, op, &(th_view){.kind = TH_IN_COUNTING}, &strides, 0);
}

static bool lower_broadcast_in_dim(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0);
  th_ints dimensions = th_op_ints(op, "broadcast_dimensions");
  th_dims strides = th_dims_filled(th_type_rank(th_op_result_type(op, 0)), 0);
  for (int i = 0; i < dimensions.count; i++)
    strides.at[dimensions.at[i]] = operand->strides[i];
  return bind_view(lowering, op, operand, &strides, 0);
}

static bool lower_transpose(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0);
  return th_bind_result(lowering, op, 0,
                        th_view_transpose(lowering, operand, th_op_ints(op, "permutation")));
}

static bool lower_reverse(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0);
  th_ints dimensions = th_op_ints(op, "dimensions");
  th_dims strides = th_dims_from(th_view_strides(operand));
  int64_t offset = 0;
  for (int i = 0; i < dimensions.count; i++) {
    int64_t *stride = &strides.at[dimensions.at[i]];
    offset += *stride * (th_view_shape(operand).at[dimensions.at[i]] - 1);
    *stride = -*stride;
  }
  return bind_view(lowering, op, operand, &strides, offset);
}

static bool lower_reshape(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0);
  th_type *type = th_op_result_type(op, 0);
  th_view *reshaped = th_view_reshape(lowering, operand, type);
  if (reshaped)
    return th_bind_result(lowering, op, 0, reshaped);
  th_view *result = th_allocate_result(lowering, op, 0);
  th_copy(lowering, th_view_reshape(lowering, result, operand->type), operand);
  return true;
}

// ---- Ops that piece their result together

// A result that is being filled in: memory, or for a tiny one, scalars.
typedef struct {
  th_view *view;
  th_scalar *scalars;
} canvas;

static canvas begin_canvas(th_lowering *lowering, th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  th_view *begun = th_map_get(&lowering->wholes, op);
  if (begun) {
    th_bind_result(lowering, op, 0, begun);
    return (canvas){begun, NULL};
  }
  if (!th_is_tiny(type))
    return (canvas){th_allocate_result(lowering, op, 0), NULL};
  th_scalar *scalars = TH_NEW_ARRAY(lowering->arena, th_scalar, th_type_count(type));
  th_view *view = th_view_of_scalars(lowering, scalars, type);
  th_bind_result(lowering, op, 0, view);
  return (canvas){view, scalars};
}

// Puts `piece` in the part of the canvas that starts at `offset` and has these strides.
static void paint(th_lowering *lowering, canvas result, th_view *piece, th_ints strides,
                  int64_t offset) {
  th_view *part = th_view_restride(lowering, result.view, piece->type, strides, offset);
  if (!result.scalars) {
    if (piece->kind != TH_IN_STORAGE || piece->storage != part->storage) // else it was made there
      th_copy(lowering, part, piece);
    return;
  }
  for (int64_t i = 0; i < th_view_count(piece); i++)
    result.scalars[offset + th_view_position(part, i)] = th_load_nth(lowering, piece, i);
}

static bool lower_concatenate(th_lowering *lowering, th_op *op) {
  canvas result = begin_canvas(lowering, op);
  int64_t dimension = th_op_int(op, "dimension", 0), offset = 0;
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_view *piece = th_operand_view(lowering, op, i);
    paint(lowering, result, piece, th_view_strides(result.view), offset);
    offset += th_view_shape(piece).at[dimension] * result.view->strides[dimension];
  }
  return true;
}

static void fill(th_lowering *lowering, canvas result, th_view *value, const th_dims *shape,
                 int64_t offset) {
  th_view *piece =
      th_view_splat(lowering, value, th_type_with_shape(value->type, th_dims_ints(shape)));
  paint(lowering, result, piece, th_view_strides(result.view), offset);
}

// Fills what lies around the box of `sizes` at `starts`: two slabs for each dimension.
static void fill_around(th_lowering *lowering, canvas result, th_view *value, const th_dims *starts,
                        const th_dims *sizes) {
  th_dims slab = th_dims_from(th_view_shape(result.view));
  int64_t offset = 0;
  for (int i = 0; i < slab.count; i++) {
    int64_t size = slab.at[i], end = starts->at[i] + sizes->at[i], stride = result.view->strides[i];
    slab.at[i] = starts->at[i];
    fill(lowering, result, value, &slab, offset);
    slab.at[i] = size - end;
    fill(lowering, result, value, &slab, offset + end * stride);
    slab.at[i] = sizes->at[i];
    offset += starts->at[i] * stride;
  }
}

static bool lower_pad(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0), *value = th_operand_view(lowering, op, 1);
  th_ints low = th_op_ints(op, "edge_padding_low"), interior = th_op_ints(op, "interior_padding");
  canvas result = begin_canvas(lowering, op);
  th_dims shape = th_dims_from(th_view_shape(result.view));

  // Negative padding crops, so find the elements that land inside the result.
  th_dims kept = shape, starts = shape, strides = shape;
  int64_t operand_offset = 0, result_offset = 0;
  for (int i = 0; i < shape.count; i++) {
    int64_t size = th_view_shape(operand).at[i], step = size > 1 ? interior.at[i] + 1 : 1;
    int64_t first = th_min(th_max(th_ceil_div(-low.at[i], step), 0), size);
    int64_t end = th_min(th_ceil_div(shape.at[i] - low.at[i], step), size);
    kept.at[i] = th_max(end - first, 0);
    starts.at[i] = kept.at[i] ? low.at[i] + first * step : 0;
    strides.at[i] = kept.at[i] > 1 ? result.view->strides[i] * step : 0;
    operand_offset += first * operand->strides[i];
    result_offset += starts.at[i] * result.view->strides[i];
  }
  th_view *inside = th_view_window(lowering, operand, th_dims_ints(&kept), th_view_strides(operand),
                                   operand_offset);

  if (th_view_count(inside) && th_ints_all(interior, 0))
    fill_around(lowering, result, value, &starts, &kept);
  else
    fill(lowering, result, value, &shape, 0);
  paint(lowering, result, inside, th_dims_ints(&strides), result_offset);
  return true;
}

// ---- bitcast_convert

static th_view *retyped(th_lowering *lowering, th_view *view, th_type *element) {
  return th_view_restride(lowering, view, th_type_with_element(view->type, element),
                          th_view_strides(view), 0);
}

static th_type *unsigned_like(th_type *element) {
  return th_type_get_integer(th_type_context(element), th_type_width(element), TH_UNSIGNED);
}

// Elements of less than a byte lie a byte apart, so their bits have to be shifted together or
// apart. `narrow` has one more dimension than `wide`, in which the lowest bits come first.
static void repack_bits(th_lowering *lowering, th_view *wide, th_view *narrow, bool joins) {
  th_loops *loops = &lowering->loops;
  int rank = th_view_shape(wide).count, width = th_type_width(th_view_element(narrow));
  th_type *wide_type = th_scalar_type(lowering, th_view_element(wide));
  th_type *narrow_type = th_scalar_type(lowering, th_view_element(narrow));
  th_nest nest = th_loops_begin_nest(loops, th_view_shape(wide), (th_values){0});
  th_value *whole =
      joins ? th_loops_integer(loops, wide_type, 0) : th_load(lowering, wide, nest.indices).real;
  for (int i = 0; i < th_view_shape(narrow).at[rank]; i++) {
    nest.indices[rank] = th_loops_index(loops, i);
    if (joins) {
      th_value *piece = th_load(lowering, narrow, nest.indices).real;
      piece = th_loops_resize(loops, piece, wide_type, true);
      piece = th_loops_with(loops, TH_ARITH_SHLI, piece, (int64_t)i * width);
      whole = th_loops_binary(loops, TH_ARITH_ORI, whole, piece);
    } else {
      th_value *piece = th_loops_with(loops, TH_ARITH_SHRUI, whole, (int64_t)i * width);
      piece = th_loops_resize(loops, piece, narrow_type, true);
      th_store(lowering, (th_scalar){piece, NULL}, narrow, nest.indices);
    }
  }
  if (joins)
    th_store(lowering, (th_scalar){whole, NULL}, wide, nest.indices);
  th_loops_end_nest(loops, &nest, (th_values){0});
}

static bool lower_bitcast_convert(th_lowering *lowering, th_op *op) {
  th_view *operand = th_operand_view(lowering, op, 0);
  th_type *from = th_view_element(operand), *to = th_type_element(th_op_result_type(op, 0));
  int from_width = th_type_width(from), to_width = th_type_width(to);
  if (from_width == to_width && operand->kind == TH_IN_SCALARS && th_is_tiny(operand->type))
    return th_lower_elementwise(lowering, op);
  operand = th_in_memory(lowering, operand);
  if (from_width == to_width)
    return th_bind_result(lowering, op, 0, retyped(lowering, operand, to));

  th_view *result = th_allocate_result(lowering, op, 0);
  if (from_width % 8 == 0 && to_width % 8 == 0) {
    th_copy(lowering, th_view_of_storage(lowering, result->storage, operand->type), operand);
    return true;
  }
  operand = retyped(lowering, operand, unsigned_like(from));
  result = retyped(lowering, result, unsigned_like(to));
  bool joins = to_width > from_width;
  repack_bits(lowering, joins ? result : operand, joins ? operand : result, joins);
  return true;
}

const th_lowering_rule th_lower_movement_rules[] = {
    {TH_HLO_CONSTANT, lower_constant},
    {TH_HLO_BROADCAST_IN_DIM, lower_broadcast_in_dim},
    {TH_HLO_RESHAPE, lower_reshape},
    {TH_HLO_TRANSPOSE, lower_transpose},
    {TH_HLO_REVERSE, lower_reverse},
    {TH_HLO_IOTA, lower_iota},
    {TH_HLO_CONCATENATE, lower_concatenate},
    {TH_HLO_PAD, lower_pad},
    {TH_HLO_BITCAST_CONVERT, lower_bitcast_convert},
    {0},
};
