// A model that widens all of a table or a stack of layers, and then takes a little of it, is made
// to widen only that.
//
//   gather(multiply(convert(q), broadcast(s)), i)  =>  multiply(convert(gather(q, i)), ...)
#include "ir/context.h"
#include "legalize/expand/expand.h"
#include "lower/narrow/weights.h"
#include "lower/tensors/parts.h"

typedef struct {
  th_taker taker;
  th_op *op;         // the slice or the gather
  int dimension;     // the one that it does not take whole
  th_value *indices; // of a gather, as a vector
} sinker;

static bool is_cheap(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_ADD:
  case TH_HLO_AND:
  case TH_HLO_BITCAST_CONVERT:
  case TH_HLO_CONCATENATE:
  case TH_HLO_CONVERT:
  case TH_HLO_DIVIDE:
  case TH_HLO_MULTIPLY:
  case TH_HLO_SHIFT_LEFT:
  case TH_HLO_SHIFT_RIGHT_ARITHMETIC:
  case TH_HLO_SHIFT_RIGHT_LOGICAL:
  case TH_HLO_SUBTRACT: return true;
  default: return false;
  }
}

static int64_t bytes_of(th_value *value) {
  return th_type_count(value->type) * th_type_size(th_value_element(value));
}

// The bytes of what cheap ops make the value from, counted for each use.
static int64_t source_bytes(th_value *value, int *budget) {
  th_op *op = th_value_op(value);
  if (th_hlo_splat_of(value))
    return 0;
  if (--*budget < 0 || !(is_cheap(op) || th_rearranges(op)))
    return bytes_of(value);
  int64_t bytes = 0;
  for (int i = 0; i < op->operand_count; i++)
    bytes += source_bytes(op->operands[i], budget);
  return bytes;
}

static bool is_widened(th_value *value) {
  int budget = 64;
  th_op *op = th_value_op(value);
  while (th_op_kind(op) == TH_HLO_RESHAPE || th_op_kind(op) == TH_HLO_TRANSPOSE)
    op = th_value_op(op->operands[0]);
  // Less than a bit an element is a formula of broadcasts, which fusion sees to.
  int64_t bytes = is_cheap(op) ? source_bytes(value, &budget) : 0;
  return bytes < bytes_of(value) && 8 * bytes >= th_type_count(value->type);
}

// The one dimension in which the sizes differ, or -1.
static int only_difference(th_ints whole, th_ints part) {
  int found = -1;
  for (int i = 0; i < whole.count; i++) {
    if (whole.at[i] != part.at[i] && found >= 0)
      return -1;
    found = whole.at[i] != part.at[i] ? i : found;
  }
  return found;
}

static int dimension_of(th_op *op) {
  th_ints whole = th_value_shape(op->operands[0]);
  if (th_op_kind(op) != TH_HLO_GATHER)
    return only_difference(whole, th_result_shape(op));
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_ints sizes = th_op_ints(op, "slice_sizes");
  int found = only_difference(whole, sizes);
  return found >= 0 && sizes.at[found] == 1 && !dims.operand_batching_dims.count &&
                 th_ints_equal(dims.start_index_map, TH_INTS(found))
             ? found
             : -1;
}

static bool recomputes(th_taker *taker, th_op *op) {
  (void)taker;
  return is_cheap(op);
}

static th_value *cut(th_taker *taker, th_value *value, int dimension) {
  const sinker *sink = (sinker *)taker;
  th_op *op = sink->op;
  th_dims sizes = th_dims_from(th_value_shape(value));
  if (th_op_kind(op) == TH_HLO_DYNAMIC_SLICE)
    return th_slice_along(taker->builder, value, dimension, op->operands[1 + sink->dimension],
                          taker->size);
  if (th_op_kind(op) == TH_HLO_GATHER) {
    th_dims offsets = th_dims_others(sizes.count, TH_INTS(dimension));
    th_hlo_gather_dims dims = {th_dims_ints(&offsets), TH_INTS(dimension),
                               .start_index_map = TH_INTS(dimension), .index_vector_dim = 1};
    sizes.at[dimension] = 1;
    return th_hlo_gather(taker->builder, value, sink->indices, &dims, th_dims_ints(&sizes));
  }
  th_dims starts = th_dims_filled(sizes.count, 0), strides = th_dims_filled(sizes.count, 1);
  starts.at[dimension] = th_op_ints(op, "start_indices").at[sink->dimension];
  sizes.at[dimension] = th_op_ints(op, "limit_indices").at[sink->dimension];
  strides.at[dimension] = th_op_ints(op, "strides").at[sink->dimension];
  return th_hlo_slice(taker->builder, value, th_dims_ints(&starts), th_dims_ints(&sizes),
                      th_dims_ints(&strides));
}

// Gives a part, which has all indices in one dimension, the dimensions of the gather's result.
static th_value *shape_as_gathered(th_builder *builder, th_value *part, th_op *gather,
                                   int dimension) {
  th_ints offsets = th_hlo_gather_dims_of(gather).offset_dims, shape = th_result_shape(gather);
  th_dims first =
      th_dims_insert(th_dims_others(th_value_shape(part).count, TH_INTS(dimension)), 0, dimension);
  th_dims batch = th_dims_others(shape.count, offsets);
  th_dims order = th_dims_join(th_dims_ints(&batch), offsets, (th_ints){0});
  th_dims sizes = th_dims_pick(shape, th_dims_ints(&order)),
          back = th_dims_invert(th_dims_ints(&order));
  if (dimension)
    part = th_hlo_transpose(builder, part, th_dims_ints(&first));
  part = th_hlo_reshape(builder, part, th_dims_ints(&sizes));
  return th_ints_is_iota(th_dims_ints(&back))
             ? part
             : th_hlo_transpose(builder, part, th_dims_ints(&back));
}

static bool sink_past(th_builder *builder, th_arena *arena, th_op *op) {
  enum { FEWEST_ELEMENTS = 4096 };
  th_value *whole = op->operands[0], *result = op->results[0];
  int64_t count = th_type_count(result->type), whole_count = th_type_count(whole->type);
  int dimension =
      count > 0 && whole_count >= th_max(2 * count, FEWEST_ELEMENTS) ? dimension_of(op) : -1;
  if (dimension < 0 || !is_widened(whole))
    return false;
  int64_t size = count / (whole_count / th_value_shape(whole).at[dimension]);
  sinker sink = {{builder, arena, size, recomputes, .cut = cut}, op, .dimension = dimension};
  th_builder_stand_in(builder, op);
  if (th_op_kind(op) == TH_HLO_GATHER)
    sink.indices = th_hlo_reshape(builder, op->operands[1], TH_INTS(size));
  th_value *part = th_take_part(&sink.taker, whole, dimension);
  th_value_replace_uses(result,
                        sink.indices ? shape_as_gathered(builder, part, op, dimension) : part);
  return true;
}

bool th_sink_widening(th_op *function) {
  th_context *context = th_op_context(function);
  th_builder *builder = th_builder_create(context);
  th_arena arena = th_context_scratch(context);
  bool has_changed = false;
  TH_EACH_NESTED_OP (op, function) {
    int kind = th_op_kind(op);
    if (kind == TH_HLO_SLICE || kind == TH_HLO_DYNAMIC_SLICE || kind == TH_HLO_GATHER)
      has_changed |= sink_past(builder, &arena, op);
  }
  th_arena_free(&arena);
  th_builder_destroy(builder);
  return has_changed;
}
