// The ops that cut a tensor into pieces, join pieces, pad, and reverse.
#include "legalize/tf/rules.h"

// ---- Cutting

static th_value *slice_at_run_time(th_tf_op *tf, th_dims sizes) {
  th_value *starts[TH_TF_MAX_RANK];
  th_value *zero = th_tf_index(tf, 0);
  for (int i = 0; i < sizes.count; i++) {
    starts[i] = th_tf_pick(tf, tf->in[1], i);
    th_value *limit = th_tf_index(tf, shape_of(tf->in[0]).at[i] - sizes.at[i] + 1);
    if (!th_tf_require_range(tf, "begin", starts[i], zero, limit))
      return NULL;
  }
  return th_hlo_dynamic_slice(tf->builder, tf->in[0], (th_values){starts, sizes.count},
                              ints(&sizes));
}

// For an operand that is dynamic.
static th_value *slice_to_extents(th_tf_op *tf, th_dims sizes) {
  th_tf_extents whole = th_tf_extents_of(tf, tf->in[0]), starts = whole, shape = {.known = sizes};
  for (int i = 0; i < sizes.count; i++) {
    if (sizes.at[i] < -1)
      return DECLINE("size %" PRId64 " is negative", sizes.at[i]);
    th_tf_set_extent(tf, &starts, i, th_tf_pick(tf, tf->in[1], i));
    th_value *start = th_tf_extent(tf, &starts, i), *size = th_tf_extent(tf, &whole, i);
    if (!th_tf_require_range(tf, "begin", start, th_tf_index(tf, 0),
                             SUB(size, th_tf_index(tf, th_max(sizes.at[i], 0) - 1))))
      return NULL;
    if (sizes.at[i] == -1)
      th_tf_set_extent(tf, &shape, i, SUB(size, start));
  }
  return th_tf_slice_at(tf, tf->in[0], &starts, &shape);
}

static th_value *slice(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]), starts = {0}, limits = {0};
  th_ints given;
  if (!th_tf_ints(tf, 2, &given) || !th_tf_check_rank(tf, 1, 1, 1))
    return NULL;
  if (given.count != shape.count || shape_of(tf->in[1]).at[0] != shape.count ||
      !holds(tf->in[1], TH_TYPE_INTEGER))
    return DECLINE("begin and size need an integer for each dimension of %s",
                   th_tf_show(tf, shape));
  th_dims sizes = th_dims_from(given);
  if (!th_type_is_static(tf->in[0]->type))
    return slice_to_extents(tf, sizes);
  bool is_constant = true;
  for (int i = 0; i < shape.count; i++) {
    th_attr *known = th_tf_evaluate(tf, th_tf_pick(tf, tf->in[1], i));
    int64_t start = known ? th_attr_int_at(known, 0) : 0;
    if (!known && sizes.at[i] == -1)
      return DECLINE("the size in dimension %d depends on a value that is only known at run time",
                     i);
    if (start < 0 || start > shape.at[i] || sizes.at[i] < -1 || sizes.at[i] > shape.at[i] - start)
      return DECLINE("begin %" PRId64 " and size %" PRId64 " do not fit dimension %d of %s", start,
                     sizes.at[i], i, th_tf_show(tf, shape));
    if (sizes.at[i] == -1)
      sizes.at[i] = shape.at[i] - start;
    is_constant &= known != NULL;
    th_dims_add(&starts, start);
    th_dims_add(&limits, start + sizes.at[i]);
  }
  if (!is_constant)
    return slice_at_run_time(tf, sizes);
  return th_hlo_slice(tf->builder, tf->in[0], ints(&starts), ints(&limits), NO_INTS);
}

static th_value *split_at_run_time(th_tf_op *tf, th_value *x, int64_t axis) {
  th_tf_extents shape = th_tf_extents_of(tf, x), starts = {.known = th_dims_filled(rank_of(x), 0)};
  th_value *count = th_tf_index(tf, tf->op->result_count), *part = DIV(shape.sizes[axis], count);
  if (!th_tf_require(tf, IS(MUL(part, count), EQ, shape.sizes[axis]),
                     "size {0} does not split into {1} equal parts",
                     TH_VALUES(shape.sizes[axis], count)))
    return NULL;
  th_tf_set_extent(tf, &shape, axis, part);
  for (int i = 0; i < tf->op->result_count; i++) {
    th_tf_set_extent(tf, &starts, axis, MUL(part, th_tf_index(tf, i)));
    tf->results[i] = th_tf_slice_at(tf, x, &starts, &shape);
  }
  return tf->results[0];
}

static th_value *split(th_tf_op *tf) {
  th_value *x = tf->in[1];
  int64_t axis, count = tf->op->result_count;
  if (!th_tf_axis_operand(tf, 0, rank_of(x), &axis))
    return NULL;
  int64_t size = shape_of(x).at[axis];
  if (size == TH_DYNAMIC)
    return split_at_run_time(tf, x, axis);
  if (size % count)
    return DECLINE("size %" PRId64 " does not split into %" PRId64 " equal parts", size, count);
  for (int i = 0; i < count; i++)
    tf->results[i] = th_tf_slice_along(tf, x, axis, size / count * i, size / count * (i + 1));
  return tf->results[0];
}

static th_value *split_v(th_tf_op *tf) {
  th_value *x = tf->in[0];
  th_ints sizes;
  int64_t axis;
  if (!th_tf_ints(tf, 1, &sizes) || !th_tf_axis_operand(tf, 2, rank_of(x), &axis) ||
      !th_tf_check_result_count(tf, sizes.count))
    return NULL;
  int64_t size = shape_of(x).at[axis], rest = size;
  int unknown = th_ints_find(sizes, -1);
  for (int i = 0; i < sizes.count && rest >= 0; i++)
    if (i != unknown)
      rest = sizes.at[i] < 0 ? -1 : rest - sizes.at[i];
  if (unknown < 0 ? rest != 0 : rest < 0)
    return DECLINE("sizes %s do not add up to %" PRId64, th_ints_str(tf->context, sizes), size);
  for (int64_t i = 0, start = 0, limit; i < sizes.count; i++, start = limit) {
    limit = start + (i == unknown ? rest : sizes.at[i]);
    tf->results[i] = th_tf_slice_along(tf, x, axis, start, limit);
  }
  return tf->results[0];
}

static th_value *unpack(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  int64_t axis = th_op_int(tf->op, "axis", 0);
  if (!th_tf_wrap_axis(tf, &axis, shape.count) ||
      !(shape.at[axis] == TH_DYNAMIC
            ? th_tf_require_extent(tf, tf->in[0], axis, th_tf_index(tf, tf->op->result_count))
            : th_tf_check_result_count(tf, shape.at[axis])))
    return NULL;
  for (int i = 0; i < tf->op->result_count; i++)
    tf->results[i] =
        th_tf_drop_axes(tf, th_tf_slice_along(tf, tf->in[0], axis, i, i + 1), TH_INTS(axis));
  return tf->results[0];
}

// ---- Joining

static th_value *join(th_tf_op *tf, th_values pieces, int64_t axis) {
  return pieces.count == 1 ? pieces.at[0] : th_hlo_concatenate(tf->builder, pieces, axis);
}

static th_value *pack(th_tf_op *tf) {
  int count = tf->op->operand_count;
  int64_t axis = th_op_int(tf->op, "axis", 0);
  th_value **pieces = TH_NEW_ARRAY(tf->arena, th_value *, count);
  if (!th_tf_wrap_axis(tf, &axis, rank_of(tf->in[0]) + 1))
    return NULL;
  for (int i = 0; i < count; i++) {
    if (!th_types_compatible(tf->in[i]->type, tf->in[0]->type))
      return DECLINE("it packs %s with %s", th_type_str(tf->in[0]->type),
                     th_type_str(tf->in[i]->type));
    pieces[i] = th_tf_insert_axes(tf, tf->in[i], TH_INTS(axis));
  }
  return join(tf, (th_values){pieces, count}, axis);
}

// The variant says whether the axis comes before the pieces.
static th_value *concat(th_tf_op *tf) {
  th_values pieces = {tf->in + tf->variant, tf->op->operand_count - 1};
  int64_t axis;
  if (!th_tf_axis_operand(tf, tf->variant ? 0 : pieces.count, rank_of(pieces.at[0]), &axis))
    return NULL;
  return join(tf, pieces, axis);
}

// ---- Padding

static bool read_paddings(th_tf_op *tf, th_dims *low, th_dims *high) {
  th_dims pairs;
  *low = *high = (th_dims){0};
  if (!th_tf_sizes(tf, 1, &pairs))
    return false;
  if (pairs.count != 2 * rank_of(tf->in[0]))
    return th_decline(tf->op, "paddings %s are not a pair for each dimension of %s",
                      th_tf_show(tf, pairs), th_tf_show(tf, shape_of(tf->in[0])));
  for (int i = 0; i < pairs.count; i++)
    th_dims_add(i % 2 ? high : low, pairs.at[i]);
  return true;
}

static th_value *pad_at_run_time(th_tf_op *tf, th_value *fill) {
  th_dims list = th_dims_filled(1, rank_of(tf->in[0]));
  if (!th_ints_equal(th_value_shape(tf->in[1]), TH_INTS(list.at[0], 2)))
    return DECLINE("the paddings have type %s, and need a pair for each dimension",
                   th_type_str(tf->in[1]->type));
  if (!th_tf_require_range(tf, "padding", tf->in[1], th_tf_index(tf, 0),
                           th_tf_index(tf, TH_TF_MAX_SIZE)))
    return NULL;
  th_value *low = th_tf_reshape(tf, th_tf_slice_along(tf, tf->in[1], 1, 0, 1), list);
  th_value *high = th_tf_reshape(tf, th_tf_slice_along(tf, tf->in[1], 1, 1, 2), list);
  th_value *holes = th_tf_zeros(tf, list, element_of(low));
  return TH_BUILD(tf->builder, .kind = TH_HLO_DYNAMIC_PAD,
                  .operands = TH_VALUES(tf->in[0], fill, low, high, holes));
}

static th_value *pad(th_tf_op *tf) {
  th_dims low, high;
  th_value *fill = tf->op->operand_count == 3 ? tf->in[2] : NUMBER(tf->in[0], 0);
  if (!th_type_is_static(tf->in[0]->type) && !th_tf_evaluate(tf, tf->in[1]))
    return pad_at_run_time(tf, fill);
  return read_paddings(tf, &low, &high)
             ? th_hlo_pad(tf->builder, tf->in[0], fill, ints(&low), ints(&high), NO_INTS)
             : NULL;
}

static th_value *mirror_pad(th_tf_op *tf) {
  const char *mode = th_tf_string(tf, "mode", "missing");
  int64_t edge = strcmp(mode, "REFLECT") == 0; // how many elements the mirror hides
  th_dims shape = shape_of(tf->in[0]), low, high;
  if (!edge && strcmp(mode, "SYMMETRIC") != 0)
    return DECLINE("mode is %s, and must be REFLECT or SYMMETRIC", mode);
  if (!read_paddings(tf, &low, &high))
    return NULL;
  th_value *x = tf->in[0];
  for (int i = 0; i < shape.count; i++) {
    int64_t most = th_max(low.at[i], high.at[i]), end = shape.at[i] - edge;
    if (!most)
      continue;
    if (most > end)
      return DECLINE("padding %" PRId64 " is too wide for dimension %d of %s", most, i,
                     th_tf_show(tf, shape));
    th_value *before =
        th_tf_reverse(tf, th_tf_slice_along(tf, x, i, edge, edge + low.at[i]), TH_INTS(i));
    th_value *after =
        th_tf_reverse(tf, th_tf_slice_along(tf, x, i, end - high.at[i], end), TH_INTS(i));
    x = join(tf, TH_VALUES(before, x, after), i);
  }
  return x;
}

// ---- Reordering

static th_value *reverse(th_tf_op *tf) {
  th_dims axes;
  return th_tf_axes(tf, 1, rank_of(tf->in[0]), &axes) ? th_tf_reverse(tf, tf->in[0], ints(&axes))
                                                      : NULL;
}

static th_value *roll_along(th_tf_op *tf, th_value *x, int64_t axis, th_value *shift) {
  th_dims shape = shape_of(x);
  th_attr *known = th_tf_evaluate(tf, shift);
  int64_t size = shape.at[axis];
  if (known || !size) {
    int64_t cut = size ? size - th_floor_mod(th_attr_int_at(known, 0), size) : 0;
    th_value *tail = th_tf_slice_along(tf, x, axis, cut, size);
    return join(tf, TH_VALUES(tail, th_tf_slice_along(tf, x, axis, 0, cut)), axis);
  }
  // A window of two copies. The remainder may be negative, so it is taken twice.
  th_value *starts[TH_TF_MAX_RANK], *length = th_tf_index(tf, size), *zero = th_tf_index(tf, 0);
  th_value *cut = SUB(length, BINARY(REMAINDER, CONVERT(shift, element_of(length)), length));
  for (int i = 0; i < shape.count; i++)
    starts[i] = i == axis ? BINARY(REMAINDER, cut, length) : zero;
  return th_hlo_dynamic_slice(tf->builder, join(tf, TH_VALUES(x, x), axis),
                              (th_values){starts, shape.count}, ints(&shape));
}

// (x, shifts, axes)
static th_value *roll(th_tf_op *tf) {
  th_value *x = tf->in[0];
  th_ints axes;
  if (!th_tf_ints(tf, 2, &axes))
    return NULL;
  if (!holds(tf->in[1], TH_TYPE_INTEGER) || th_type_count(tf->in[1]->type) != axes.count)
    return DECLINE("it has shifts of type %s for %d axes", th_type_str(tf->in[1]->type),
                   axes.count);
  th_value *shifts = th_tf_reshape(tf, tf->in[1], th_dims_filled(1, axes.count));
  for (int i = 0; x && i < axes.count; i++) {
    int64_t axis = axes.at[i];
    if (!th_tf_wrap_axis(tf, &axis, rank_of(x)))
      return NULL;
    x = roll_along(tf, x, axis, th_tf_pick(tf, shifts, i));
  }
  return x;
}

// Reverses the first lengths[b] steps of each batch entry b, by a gather with the batch in front.
static th_value *reverse_sequence(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]);
  int64_t batch = th_op_int(tf->op, "batch_dim", 0), time = th_op_int(tf->op, "seq_dim", 0);
  if (!th_tf_wrap_axis(tf, &batch, shape.count) || !th_tf_wrap_axis(tf, &time, shape.count))
    return NULL;
  if (batch == time)
    return DECLINE("batch_dim and seq_dim are both %" PRId64, batch);
  th_value *zero = th_tf_index(tf, 0);
  if (!th_tf_require_range(tf, "length", tf->in[1], zero, th_tf_index(tf, shape.at[time] + 1)))
    return NULL;
  th_dims order = th_dims_others(shape.count, TH_INTS(batch, time));
  order = th_dims_insert(th_dims_insert(order, 0, time), 0, batch);
  th_dims back = th_dims_invert(ints(&order));
  th_value *steps =
      th_tf_iota(tf, th_dims_pick(ints(&shape), TH_INTS(batch, time)), element_of(tf->in[1]), 1);
  th_value *lengths = th_tf_spread(tf, tf->in[1], steps, 0);
  th_value *sources =
      SELECT(IS(steps, LT, lengths), SUB(SUB(lengths, NUMBER(steps, 1)), steps), steps);
  return th_tf_transpose(
      tf, th_expand_take(tf->builder, th_tf_transpose(tf, tf->in[0], order), sources, 1, 1), back);
}

const th_tf_rule th_tf_slicing_rules[] = {
    {"Slice", 3, slice, ANY_SHAPE},
    {"Split", 2, split, ANY_SHAPE},
    {"SplitV", 3, .convert = split_v},
    {"Unpack", 1, unpack, ANY_SHAPE},

    {"Concat", AT_LEAST(2), concat, .variant = true, ANY_SHAPE},
    {"ConcatV2", AT_LEAST(2), concat, .variant = false, ANY_SHAPE},
    {"Pack", AT_LEAST(1), pack, ANY_SHAPE},

    {"MirrorPad", 2, .convert = mirror_pad},
    {"Pad", 2, pad, ANY_SHAPE},
    {"PadV2", 3, pad, ANY_SHAPE},

    {"ReverseSequence", 2, .convert = reverse_sequence},
    {"ReverseV2", 2, reverse, ANY_SHAPE},
    {"Roll", 3, .convert = roll},
    {0},
};
