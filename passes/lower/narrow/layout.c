// Factors: cutting them, following them through views, and making views of them.
#include "lower/narrow/layout.h"

#include "ir/op.h"

static bool add(th_factors *factors, int64_t size, int64_t stride) {
  if (factors->sizes.count == TH_MAX_RANK)
    return false;
  if (size != 1) {
    th_dims_add(&factors->sizes, size);
    th_dims_add(&factors->strides, stride);
  }
  return true;
}

th_factors th_factors_in_order(th_ints shape, th_ints order) {
  th_dims strides = th_dims_strides(shape);
  th_factors factors = {0};
  for (int i = 0; i < order.count; i++)
    add(&factors, shape.at[order.at[i]], strides.at[order.at[i]]);
  return factors;
}

// Makes two factors of one, the inner of which has that size.
static bool split(th_factors *factors, int at, int64_t inner) {
  if (factors->sizes.at[at] % inner || factors->sizes.count == TH_MAX_RANK)
    return false;
  factors->sizes = th_dims_insert(factors->sizes, at, factors->sizes.at[at] / inner);
  factors->strides = th_dims_insert(factors->strides, at, factors->strides.at[at] * inner);
  factors->sizes.at[at + 1] = inner;
  return true;
}

bool th_factors_restride(th_factors *factors, th_ints shape, th_ints strides) {
  th_dims dense = th_dims_strides(shape);
  for (int i = factors->sizes.count - 1; i >= 0; i--) {
    int64_t stride = factors->strides.at[i];
    if (!stride)
      continue;
    int dimension = 0;
    while (dense.at[dimension] > stride)
      dimension++;
    int64_t end = dense.at[dimension] * shape.at[dimension];
    if (stride % dense.at[dimension] || end % stride)
      return false;
    if (stride * factors->sizes.at[i] > end && !split(factors, i++, end / stride))
      return false;
    factors->strides.at[i] = stride / dense.at[dimension] * strides.at[dimension];
  }
  return true;
}

bool th_factors_through(th_factors *factors, th_op *op) {
  if (th_op_kind(op) == TH_HLO_RESHAPE)
    return true;
  th_ints from = th_value_shape(op->operands[0]), to = th_result_shape(op);
  th_dims dense = th_dims_strides(from), strides = th_dims_filled(to.count, 0);
  if (th_op_kind(op) == TH_HLO_TRANSPOSE)
    strides = th_dims_pick(th_dims_ints(&dense), th_op_ints(op, "permutation"));
  for (int i = 0; th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM && i < from.count; i++)
    strides.at[th_op_ints(op, "broadcast_dimensions").at[i]] = from.at[i] > 1 ? dense.at[i] : 0;
  return th_factors_restride(factors, to, th_dims_ints(&strides));
}

// From the inside out, each factor is cut to the smallest in its place.
bool th_factors_align(th_factors *const *lists, int count) {
  for (int back = 1; back <= lists[0]->sizes.count; back++) {
    int64_t least = INT64_MAX;
    for (int i = 0; i < count; i++)
      least = th_min(least, lists[i]->sizes.at[lists[i]->sizes.count - back]);
    for (int i = 0; i < count; i++) {
      int at = lists[i]->sizes.count - back;
      if (lists[i]->sizes.at[at] > least && !split(lists[i], at, least))
        return false;
    }
  }
  return true;
}

int64_t th_factors_repeats(const th_factors *factors) {
  int64_t repeats = 1;
  for (int i = 0; i < factors->sizes.count; i++)
    repeats *= factors->strides.at[i] ? 1 : factors->sizes.at[i];
  return repeats;
}

static th_value *reshape(th_builder *builder, th_value *tensor, th_ints shape) {
  return th_ints_equal(th_value_shape(tensor), shape) ? tensor
                                                      : th_hlo_reshape(builder, tensor, shape);
}

th_value *th_factors_arrange(th_builder *builder, th_value *tensor, const th_factors *factors,
                             th_ints chosen, th_ints shape) {
  th_dims sizes = th_dims_pick(th_dims_ints(&factors->sizes), chosen);
  th_dims strides = th_dims_pick(th_dims_ints(&factors->strides), chosen), stored = {0};
  for (int i = 0; i < chosen.count; i++) {
    int place = 0;
    while (place < stored.count && strides.at[stored.at[place]] > strides.at[i])
      place++;
    stored = strides.at[i] ? th_dims_insert(stored, place, i) : stored;
  }
  if (stored.count < chosen.count || !th_ints_is_iota(th_dims_ints(&stored))) {
    th_dims stored_shape = th_dims_pick(th_dims_ints(&sizes), th_dims_ints(&stored));
    tensor = th_hlo_broadcast_in_dim(builder, reshape(builder, tensor, th_dims_ints(&stored_shape)),
                                     th_dims_ints(&sizes), th_dims_ints(&stored));
  }
  return reshape(builder, tensor, shape);
}
