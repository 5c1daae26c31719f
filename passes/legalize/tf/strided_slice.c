// StridedSlice, which is Python's x[1:, ::-2, None, ..., i], and its gradient. The operands hold an
// entry for each item in the brackets, and the masks a bit. They are first made into a plan, which
// says for each dimension of x which elements to take.
#include "legalize/tf/rules.h"

typedef struct {
  th_dims input, output;
  th_dims starts, counts, strides; // rising; `reversed` lists the dimensions to flip afterwards
  th_dims reversed;
  th_value *indices[TH_MAX_RANK]; // for a dimension whose single index is known only at run time
  bool is_dynamic;
} slice_plan;

enum { BEGIN = 1, END = 2, STRIDES = 3 }; // the operands

static bool has_bit(th_tf_op *tf, const char *mask, int item) {
  return (uint64_t)th_op_int(tf->op, mask, 0) >> item & 1;
}

static void take(slice_plan *plan, int64_t start, int64_t count, int64_t stride) {
  th_dims_add(&plan->starts, start);
  th_dims_add(&plan->counts, count);
  th_dims_add(&plan->strides, stride);
}

static void take_whole(slice_plan *plan, int dimension_count) {
  for (int i = 0; i < dimension_count; i++) {
    th_dims_add(&plan->output, plan->input.at[plan->starts.count]);
    take(plan, 0, plan->input.at[plan->starts.count], 1);
  }
}

static bool is_known(th_tf_op *tf, th_value *scalar, int64_t *value) {
  th_attr *constant = th_tf_evaluate(tf, scalar);
  *value = constant ? th_attr_int_at(constant, 0) : 0;
  return constant;
}

// x[i]
static bool take_index(th_tf_op *tf, slice_plan *plan, int item) {
  int64_t size = plan->input.at[plan->starts.count], index;
  th_value *given = th_tf_pick(tf, tf->in[BEGIN], item);
  if (!is_known(tf, given, &index)) {
    th_value *least = th_tf_index(tf, -size);
    if (!th_tf_require_range(tf, "index", given, least, th_tf_index(tf, size)))
      return false;
    th_value *from_end = ADD(given, NUMBER(given, (double)size));
    plan->indices[plan->starts.count] = SELECT(IS(given, LT, NUMBER(given, 0)), from_end, given);
    plan->is_dynamic = true;
  }
  if (index < -size || index >= size)
    return th_decline(tf->op, "index %" PRId64 " is out of range for size %" PRId64, index, size);
  take(plan, index < 0 ? index + size : index, 1, 1);
  return true;
}

// Reads the begin or end of a range, and brings it to between `least` and `most`.
static bool read_bound(th_tf_op *tf, int operand, int item, int64_t least, int64_t most,
                       int64_t *bound) {
  if (!is_known(tf, th_tf_pick(tf, tf->in[operand], item), bound))
    return th_decline(
        tf->op, "the length of range %d depends on a value that is only known at run time", item);
  *bound = th_min(most, th_max(least, *bound < 0 ? *bound + (most - least) : *bound));
  return true;
}

// x[begin:end:stride]
static bool take_range(th_tf_op *tf, slice_plan *plan, int item, int64_t stride) {
  if (!stride)
    return th_decline(tf->op, "the stride of range %d is 0", item);
  bool is_rising = stride > 0;
  int64_t least = is_rising ? 0 : -1, most = least + plan->input.at[plan->starts.count];
  int64_t begin = is_rising ? least : most, end = is_rising ? most : least;
  if ((!has_bit(tf, "begin_mask", item) && !read_bound(tf, BEGIN, item, least, most, &begin)) ||
      (!has_bit(tf, "end_mask", item) && !read_bound(tf, END, item, least, most, &end)))
    return false;
  int64_t step = is_rising ? th_min(stride, TH_TF_MAX_SIZE) : -th_max(stride, -TH_TF_MAX_SIZE);
  int64_t count = th_max(0, th_ceil_div(is_rising ? end - begin : begin - end, step));
  if (!is_rising && count > 1)
    th_dims_add(&plan->reversed, plan->starts.count);
  th_dims_add(&plan->output, count);
  take(plan,
       !count      ? 0
       : is_rising ? begin
                   : begin - (count - 1) * step,
       count, count > 1 ? step : 1);
  return true;
}

static bool make_plan(th_tf_op *tf, th_dims input, slice_plan *plan) {
  th_ints strides;
  *plan = (slice_plan){.input = input};
  if (!th_tf_ints(tf, STRIDES, &strides))
    return false;
  if (rank_of(tf->in[STRIDES]) != 1 || strides.count > TH_TF_MAX_RANK ||
      input.count > TH_TF_MAX_RANK || tf->in[BEGIN]->type != tf->in[STRIDES]->type ||
      tf->in[END]->type != tf->in[STRIDES]->type)
    return th_decline(tf->op,
                      "begin, end and strides must be vectors of one type, at most 16 long");
  int named = 0, ellipses = 0;
  for (int item = 0; item < strides.count; item++) {
    ellipses += has_bit(tf, "ellipsis_mask", item);
    named += !has_bit(tf, "ellipsis_mask", item) && !has_bit(tf, "new_axis_mask", item);
  }
  if (ellipses > 1)
    return th_decline(tf->op, "it has %d ellipses, and may have one", ellipses);
  if (named > input.count)
    return th_decline(tf->op, "it indexes %d dimensions of shape %s", named, th_tf_show(tf, input));

  for (int item = 0; item < strides.count; item++) {
    if (has_bit(tf, "ellipsis_mask", item))
      take_whole(plan, input.count - named);
    else if (has_bit(tf, "new_axis_mask", item))
      th_dims_add(&plan->output, 1);
    else if (has_bit(tf, "shrink_axis_mask", item) ? !take_index(tf, plan, item)
                                                   : !take_range(tf, plan, item, strides.at[item]))
      return false;
  }
  take_whole(plan, input.count - plan->starts.count);
  return true;
}

// The shape of x once the run-time indices are applied.
static th_dims indexed_shape(const slice_plan *plan) {
  th_dims shape = plan->input;
  for (int i = 0; i < shape.count; i++)
    if (plan->indices[i])
      shape.at[i] = 1;
  return shape;
}

// Fills in zeros for the dimensions without a run-time index.
static th_values all_indices(th_tf_op *tf, slice_plan *plan) {
  for (int i = 0; i < plan->input.count; i++)
    if (!plan->indices[i])
      plan->indices[i] = NUMBER(tf->in[BEGIN], 0);
  return (th_values){plan->indices, plan->input.count};
}

static th_dims limits_of(const slice_plan *plan) {
  th_dims limits = plan->starts;
  for (int i = 0; i < limits.count; i++)
    limits.at[i] += (plan->counts.at[i] - 1) * plan->strides.at[i] + 1;
  return limits;
}

static th_value *strided_slice(th_tf_op *tf) {
  th_value *x = tf->in[0];
  slice_plan plan;
  if (!make_plan(tf, shape_of(x), &plan))
    return NULL;
  th_dims shape = indexed_shape(&plan), limits = limits_of(&plan);
  if (plan.is_dynamic)
    x = th_hlo_dynamic_slice(tf->builder, x, all_indices(tf, &plan), ints(&shape));
  if (!th_ints_equal(ints(&plan.counts), ints(&shape)))
    x = th_hlo_slice(tf->builder, x, ints(&plan.starts), ints(&limits), ints(&plan.strides));
  return th_tf_reshape(tf, th_tf_reverse(tf, x, ints(&plan.reversed)), plan.output);
}

// The inverse of slicing: puts `part` in its place, and zeros everywhere else.
static th_value *place(th_tf_op *tf, slice_plan plan, th_value *part) {
  th_dims high = indexed_shape(&plan), limits = limits_of(&plan), gaps = plan.strides;
  for (int i = 0; i < high.count; i++) {
    high.at[i] -= limits.at[i];
    gaps.at[i]--;
  }
  part = th_tf_reverse(tf, th_tf_reshape(tf, part, plan.counts), ints(&plan.reversed));
  part =
      th_hlo_pad(tf->builder, part, NUMBER(part, 0), ints(&plan.starts), ints(&high), ints(&gaps));
  if (!part || !plan.is_dynamic)
    return part;
  th_value *zeros = th_tf_zeros(tf, plan.input, element_of(part));
  return th_hlo_dynamic_update_slice(tf->builder, zeros, part, all_indices(tf, &plan));
}

static th_value *strided_slice_grad(th_tf_op *tf) {
  th_dims shape;
  slice_plan plan;
  return th_tf_result_shape(tf, 0, &shape) && make_plan(tf, shape, &plan)
             ? place(tf, plan, tf->in[4])
             : NULL;
}

static th_value *strided_slice_update(th_tf_op *tf) {
  slice_plan plan;
  if (!make_plan(tf, shape_of(tf->in[0]), &plan))
    return NULL;
  th_type *flags = th_type_get_tensor(ints(&plan.output), th_type_get_int(tf->context, 1));
  th_value *is_updated = place(tf, plan, th_hlo_splat(tf->builder, flags, 1));
  return SELECT(is_updated, place(tf, plan, th_tf_broadcast(tf, tf->in[4], plan.output)),
                tf->in[0]);
}

const th_tf_rule th_tf_strided_slice_rules[] = {
    {"StridedSlice", 4, .convert = strided_slice},
    {"StridedSliceGrad", 5, .convert = strided_slice_grad},
    {"TensorStridedSliceUpdate", 5, .convert = strided_slice_update},
    {0},
};
