// Gathers and scatters. An index that is out of range fails the call, as on TensorFlow's CPU,
// unless the op's bad_indices_policy is IGNORE.
#include "legalize/tf/rules.h"

#include <float.h>

// ---- Gathers

// (params, indices), and in V2 the axis.
static th_value *gather(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]), indices = shape_of(tf->in[1]);
  int64_t axis = 0, batch_rank = th_op_int(tf->op, "batch_dims", 0);
  if (tf->op->operand_count == 3 ? !th_tf_axis_operand(tf, 2, shape.count, &axis)
                                 : !th_tf_wrap_axis(tf, &axis, shape.count))
    return NULL;
  batch_rank += batch_rank < 0 ? indices.count : 0;
  if (batch_rank < 0 || batch_rank > th_min(axis, indices.count) ||
      !th_ints_equal((th_ints){shape.at, (int)batch_rank}, (th_ints){indices.at, (int)batch_rank}))
    return DECLINE("batch_dims is %" PRId64 ", which does not fit axis %" PRId64
                   " of %s and indices of shape %s",
                   th_op_int(tf->op, "batch_dims", 0), axis, th_tf_show(tf, shape),
                   th_tf_show(tf, indices));
  th_value *taken = th_expand_take(tf->builder, tf->in[0], tf->in[1], axis, batch_rank);
  return is_empty(taken) || th_tf_require_indices(tf, tf->in[1], tf->in[0], axis) ? taken : NULL;
}

// The last dimension of the indices holds positions in the first `depth` dimensions of a tensor.
// What follows in that tensor is a slice, and lies in the dimensions `slice_axes` of what is
// gathered or scattered.
typedef struct {
  th_dims indexed_axes, slice_axes;
  int vector_axis;
} addressing;

static bool read_addressing(th_tf_op *tf, th_dims shape, th_value *indices, addressing *address) {
  th_dims given = shape_of(indices);
  *address = (addressing){.vector_axis = given.count - 1};
  if (!given.count || given.at[given.count - 1] == TH_DYNAMIC ||
      given.at[given.count - 1] > shape.count || shape.count > TH_TF_MAX_RANK)
    return th_decline(tf->op, "indices of shape %s cannot address shape %s", th_tf_show(tf, given),
                      th_tf_show(tf, shape));
  address->indexed_axes = th_dims_iota((int)given.at[given.count - 1]);
  for (int i = 0; i < shape.count - address->indexed_axes.count; i++)
    th_dims_add(&address->slice_axes, address->vector_axis + i);
  return true;
}

static bool ignores_bad_indices(th_tf_op *tf) {
  return strcmp(th_tf_string(tf, "bad_indices_policy", ""), "IGNORE") == 0;
}

static th_value *positions_along(th_tf_op *tf, th_value *indices, int64_t axis) {
  return th_tf_slice_along(tf, indices, rank_of(indices) - 1, axis, axis + 1);
}

static bool require_addresses(th_tf_op *tf, th_value *indices, th_value *indexed) {
  th_dims shape = shape_of(indices);
  for (int axis = 0; !ignores_bad_indices(tf) && axis < shape.at[shape.count - 1]; axis++)
    if (!th_tf_require_indices(tf, positions_along(tf, indices, axis), indexed, axis))
      return false;
  return true;
}

// Has zeros in place of the slices whose indices are out of range.
static th_value *zero_bad_slices(th_tf_op *tf, th_value *gathered, const addressing *address) {
  th_tf_extents all = th_tf_extents_of(tf, tf->in[0]),
                sizes = th_tf_pick_extents(&all, ints(&address->indexed_axes));
  th_value *indices = CONVERT(tf->in[1], th_type_get_int(tf->context, 64));
  th_value *limits = th_tf_extent_list(tf, &sizes);
  th_value *is_natural = IS(indices, GE, NUMBER(indices, 0));
  th_value *fits = th_tf_reduce(tf, TH_HLO_AND, BINARY(AND, is_natural, IS(indices, LT, limits)),
                                TH_INTS(address->vector_axis));
  th_dims outer = th_dims_iota(address->vector_axis);
  fits = th_expand_broadcast_like(tf->builder, fits, gathered, ints(&outer));
  return SELECT(fits, gathered, NUMBER(gathered, 0));
}

static th_value *gather_nd(th_tf_op *tf) {
  th_dims sizes = shape_of(tf->in[0]);
  addressing address;
  if (!read_addressing(tf, sizes, tf->in[1], &address) ||
      !require_addresses(tf, tf->in[1], tf->in[0]))
    return NULL;
  for (int i = 0; i < address.indexed_axes.count; i++)
    sizes.at[i] = sizes.at[i] != 0;
  th_hlo_gather_dims dims = {.offset_dims = ints(&address.slice_axes),
                             .collapsed_slice_dims = ints(&address.indexed_axes),
                             .start_index_map = ints(&address.indexed_axes),
                             .index_vector_dim = address.vector_axis};
  th_value *gathered = th_expand_gather(tf->builder, tf->in[0], tf->in[1], &dims, ints(&sizes));
  return gathered && ignores_bad_indices(tf) ? zero_bad_slices(tf, gathered, &address) : gathered;
}

// (indices, depth, on, off)
static th_value *one_hot(th_tf_op *tf) {
  th_value *indices = tf->in[0];
  int64_t axis = th_op_int(tf->op, "axis", -1), depth;
  if (!th_tf_int(tf, 1, &depth) || !th_tf_wrap_axis(tf, &axis, rank_of(indices) + 1))
    return NULL;
  if (depth < 0)
    return DECLINE("depth is %" PRId64 ", and must not be negative", depth);
  if (th_type_width(element_of(indices)) < 32) // the depth may not fit
    indices = CONVERT(indices, th_type_get_int(tf->context, 32));
  th_dims shape = th_dims_insert(shape_of(indices), axis, depth);
  th_dims others = th_dims_others(shape.count, TH_INTS(axis));
  th_value *spread = th_hlo_broadcast_in_dim(tf->builder, indices, ints(&shape), ints(&others));
  return spread ? SELECT(IS(spread, EQ, th_tf_iota(tf, shape, element_of(spread), axis)), tf->in[2],
                         tf->in[3])
                : NULL;
}

// ---- Scatters

// In place of the kind of op that combines an element with its update.
enum { OVERWRITE = 0 };

static th_region *combiner(th_tf_op *tf, int kind, th_type *element) {
  if (kind != OVERWRITE)
    return th_hlo_binary_region(tf->builder, kind, element);
  th_type *scalar = th_type_get_tensor(NO_INTS, element);
  th_block *block = th_block_create(tf->context, TH_TYPES(scalar, scalar));
  th_place place = th_builder_set_place(tf->builder, th_at_end(block));
  th_hlo_return(tf->builder, TH_VALUES(th_block_argument(block, 1)));
  th_builder_set_place(tf->builder, place);
  return th_region_create(tf->context, block);
}

static th_value *scatter(th_tf_op *tf, int kind, th_value *target, th_value *indices,
                         th_value *updates) {
  addressing address;
  if (!target || !indices || !read_addressing(tf, shape_of(target), indices, &address))
    return NULL;
  th_hlo_scatter_dims dims = {.update_window_dims = ints(&address.slice_axes),
                              .inserted_window_dims = ints(&address.indexed_axes),
                              .scatter_dims_to_operand_dims = ints(&address.indexed_axes),
                              .index_vector_dim = address.vector_axis};
  th_attr *numbers = th_hlo_scatter_dims_attr(tf->builder, &dims);
  return TH_BUILD(tf->builder, .kind = TH_HLO_SCATTER,
                  .operands = TH_VALUES(target, indices, updates),
                  .attrs = TH_NAMED_ATTRS(th_named("scatter_dimension_numbers", numbers)),
                  .regions = TH_REGIONS(combiner(tf, kind, element_of(target))));
}

// Scatters along the first dimension alone.
static th_value *scatter_rows(th_tf_op *tf, int kind, th_value *target, th_value *rows,
                              th_value *updates) {
  th_value *indices = th_tf_insert_axes(tf, rows, TH_INTS(rank_of(rows)));
  return scatter(tf, kind, target, indices, updates);
}

// `count`, then the shape that `data` has after the dimensions of `rows`.
static th_tf_extents shape_of_rows(th_tf_op *tf, int64_t count, th_value *data, th_value *rows) {
  th_tf_extents given = th_tf_extents_of(tf, data), shape = {.known = th_dims_filled(1, count)};
  for (int i = rank_of(rows); i < given.known.count; i++)
    th_tf_add_extent(&shape, &given, i);
  return shape;
}

// A scalar update stands for all.
static th_value *checked_scatter(th_tf_op *tf, int kind, th_value *target, th_value *indices,
                                 th_value *updates) {
  th_dims shape = shape_of(target), given = shape_of(indices);
  addressing address;
  if (!target || !read_addressing(tf, shape, indices, &address))
    return NULL;
  int depth = address.indexed_axes.count;
  th_dims expected = th_dims_join((th_ints){given.at, address.vector_axis},
                                  (th_ints){shape.at + depth, shape.count - depth}, NO_INTS);
  if (rank_of(updates) &&
      !th_shapes_compatible(updates->type, th_type_with_shape(updates->type, ints(&expected))))
    return DECLINE("the updates have shape %s, and need shape %s",
                   th_tf_show(tf, shape_of(updates)), th_tf_show(tf, expected));
  if (!require_addresses(tf, indices, target))
    return NULL;
  th_tf_extents whole = th_tf_extents_of(tf, target), needed = th_tf_extents_of(tf, indices);
  needed.known.count--;
  for (int i = depth; i < shape.count; i++)
    th_tf_add_extent(&needed, &whole, i);
  // HLO would take a slice that is too small.
  for (int i = 0; i < rank_of(updates); i++)
    if ((needed.known.at[i] == TH_DYNAMIC || shape_of(updates).at[i] == TH_DYNAMIC) &&
        !th_tf_require_extent(tf, updates, i, th_tf_extent(tf, &needed, i)))
      return NULL;
  return scatter(tf, kind, target, indices,
                 rank_of(updates) ? updates : th_tf_fill(tf, updates, &needed));
}

static th_value *tensor_scatter(th_tf_op *tf) {
  return checked_scatter(tf, tf->variant, tf->in[0], tf->in[1], tf->in[2]);
}

// (indices, updates, shape)
static th_value *scatter_nd(th_tf_op *tf) {
  th_dims shape;
  if (!th_tf_result_shape(tf, 2, &shape))
    return NULL;
  return checked_scatter(tf, TH_HLO_ADD, th_tf_zeros(tf, shape, element_of(tf->in[1])), tf->in[0],
                         tf->in[1]);
}

// The extreme of an empty segment is finite.
static th_value *empty_segment(th_tf_op *tf, th_value *like) {
  static const double largest[] = {[TH_F64] = DBL_MAX,
                                   [TH_F32] = FLT_MAX,
                                   [TH_TF32] = 0x1.ffcp127,
                                   [TH_F16] = 0x1.ffcp15,
                                   [TH_BF16] = 0x1.fep127};
  bool is_extreme = tf->variant == TH_HLO_MAXIMUM || tf->variant == TH_HLO_MINIMUM;
  if (!is_extreme || !holds(like, TH_TYPE_FLOAT) || th_type_float_kind(element_of(like)) > TH_BF16)
    return th_tf_identity_of(tf, tf->variant, like);
  return NUMBER(like, (tf->variant == TH_HLO_MAXIMUM ? -1 : 1) *
                          largest[th_type_float_kind(element_of(like))]);
}

// (data, segment of each row, number of segments). A row of a negative segment is dropped.
static th_value *unsorted_segments(th_tf_op *tf) {
  int64_t count;
  if (!th_tf_int(tf, 2, &count))
    return NULL;
  if (count < 0)
    return DECLINE("num_segments is %" PRId64 ", and must not be negative", count);
  if (!is_empty(tf->in[0]) &&
      !th_tf_require_range(tf, "segment", tf->in[1], NULL, th_tf_index(tf, count)))
    return NULL;
  th_tf_extents shape = shape_of_rows(tf, count, tf->in[0], tf->in[1]);
  th_value *empty = th_tf_fill(tf, empty_segment(tf, tf->in[0]), &shape);
  return scatter_rows(tf, tf->variant, empty, tf->in[1], tf->in[0]);
}

// (rows..., data...). Gradients use it to put a shape together.
static th_value *dynamic_stitch(th_tf_op *tf) {
  int count = tf->op->operand_count / 2;
  int64_t last = -1;
  if (tf->op->operand_count % 2)
    return DECLINE("it has %d operands, and needs an even number", tf->op->operand_count);
  for (int i = 0; i < count; i++) {
    th_ints rows;
    if (!th_tf_ints(tf, i, &rows))
      return NULL;
    for (int j = 0; j < rows.count; j++) {
      if (rows.at[j] < 0 || rows.at[j] >= TH_TF_MAX_SIZE)
        return DECLINE("index %" PRId64 " is out of range", rows.at[j]);
      last = th_max(last, rows.at[j]);
    }
  }
  th_value *merged = th_tf_zeros(tf, shape_of_rows(tf, last + 1, tf->in[count], tf->in[0]).known,
                                 element_of(tf->in[count]));
  for (int i = 0; i < count; i++)
    merged = scatter_rows(tf, OVERWRITE, merged, tf->in[i], tf->in[count + i]);
  return merged;
}

// Each position is written to the place that it names. A place that is left out stays -1.
static th_value *invert_permutation(th_tf_op *tf) {
  th_value *x = tf->in[0];
  if (!th_tf_check_rank(tf, 0, 1, 1) || !th_tf_require_indices(tf, x, x, 0))
    return NULL;
  th_value *unset = th_tf_broadcast(tf, NUMBER(x, -1), shape_of(x));
  th_value *inverse =
      scatter_rows(tf, OVERWRITE, unset, x, th_tf_iota(tf, shape_of(x), element_of(x), 0));
  th_value *lowest = th_tf_reduce_all(tf, TH_HLO_MINIMUM, inverse);
  return th_tf_require(tf, IS(lowest, GE, NUMBER(x, 0)), "an index is repeated", (th_values){0})
             ? inverse
             : NULL;
}

const th_tf_rule th_tf_indexing_rules[] = {
    {"Gather", 2, gather, ANY_SHAPE},
    {"GatherNd", 2, gather_nd, ANY_SHAPE},
    {"GatherV2", 3, gather, ANY_SHAPE},
    {"OneHot", 4, .convert = one_hot},

    {"DynamicStitch", AT_LEAST(2), .convert = dynamic_stitch},
    {"InvertPermutation", 1, .convert = invert_permutation},
    {"ScatterNd", 3, .convert = scatter_nd},
    {"TensorScatterAdd", 3, tensor_scatter, .variant = TH_HLO_ADD, ANY_SHAPE},
    {"TensorScatterMax", 3, tensor_scatter, .variant = TH_HLO_MAXIMUM, ANY_SHAPE},
    {"TensorScatterMin", 3, tensor_scatter, .variant = TH_HLO_MINIMUM, ANY_SHAPE},
    {"TensorScatterSub", 3, tensor_scatter, .variant = TH_HLO_SUBTRACT, ANY_SHAPE},
    {"TensorScatterUpdate", 3, tensor_scatter, .variant = OVERWRITE, ANY_SHAPE},
    {"UnsortedSegmentMax", 3, unsorted_segments, .variant = TH_HLO_MAXIMUM, ANY_SHAPE},
    {"UnsortedSegmentMin", 3, unsorted_segments, .variant = TH_HLO_MINIMUM, ANY_SHAPE},
    {"UnsortedSegmentProd", 3, unsorted_segments, .variant = TH_HLO_MULTIPLY, ANY_SHAPE},
    {"UnsortedSegmentSum", 3, unsorted_segments, .variant = TH_HLO_ADD, ANY_SHAPE},
    {0},
};
