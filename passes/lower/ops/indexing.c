// gather and scatter are mirror images: windows of an operand, at starts that a tensor of indices
// gives, move to or from a *packed* tensor. Both are described to their kernels in the same way.
#include "runtime/indexing.h"

#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "lower/ops/kernels.h"

// The packed tensor's dimension that runs along each of the operand's, or -1.
static th_dims window_dimensions(const th_hlo_gather_dims *dims, int operand_rank) {
  th_dims packed = th_dims_filled(operand_rank, -1);
  for (int i = 0, next = 0; i < operand_rank; i++)
    if (th_ints_find(dims->collapsed_slice_dims, i) < 0 &&
        th_ints_find(dims->operand_batching_dims, i) < 0)
      packed.at[i] = dims->offset_dims.at[next++];
  return packed;
}

static th_rt_indexing_dimension along_operand(const th_view *operand, int64_t dimension,
                                              const th_view *packed, int64_t packed_dimension) {
  return (th_rt_indexing_dimension){
      .size = packed_dimension < 0 ? 1 : th_view_shape(packed).at[packed_dimension],
      .packed_stride = packed_dimension < 0 ? 0 : packed->strides[packed_dimension],
      .operand_stride = operand->strides[dimension],
      .operand_size = th_view_shape(operand).at[dimension]};
}

// Adds a dimension to the group from `first` up to `end`, and returns the group's new end. It is
// merged into the one before if every tensor is evenly spaced across both.
static th_rt_indexing_dimension *append(const th_rt_indexing_dimension *first,
                                        th_rt_indexing_dimension *end,
                                        th_rt_indexing_dimension next) {
  if (next.size == 1)
    return end;
  if (end > first && end[-1].packed_stride == next.packed_stride * next.size &&
      end[-1].operand_stride == next.operand_stride * next.size &&
      end[-1].indices_stride == next.indices_stride * next.size)
    next.size *= (--end)->size;
  *end = next;
  return end + 1;
}

// The kernel takes a run of windows along the last batch dimension, so a short one trades places
// with the one before, unless that would reorder a scatter's updates of one element.
static void lengthen_runs(th_rt_indexing_descriptor *indexing, bool is_scatter) {
  enum { SHORT_RUN = 16 };
  if (indexing->batch_rank < 2)
    return;
  th_rt_indexing_dimension *pair = &indexing->dimensions[indexing->batch_rank - 2], last = pair[1];
  if (last.size < SHORT_RUN && last.size < pair[0].size &&
      (!is_scatter || pair[0].operand_stride)) {
    pair[1] = pair[0];
    pair[0] = last;
  }
}

static th_value *describe(th_lowering *lowering, th_rt_indexing_descriptor *indexing,
                          const th_hlo_gather_dims *dims, const th_view *operand,
                          const th_view *indices, const th_view *packed, bool is_scatter) {
  indexing->element_bytes = th_type_size(th_view_element(operand));
  indexing->index_bytes = th_type_size(th_view_element(indices));
  indexing->index_is_signed = !th_is_unsigned_or_bool(th_view_element(indices));
  if (dims->index_vector_dim < th_view_shape(indices).count)
    indexing->index_vector_stride = indices->strides[dims->index_vector_dim];

  th_rt_indexing_dimension *next = indexing->dimensions;
  th_dims batch = th_dims_others(th_view_shape(packed).count, dims->offset_dims);
  for (int i = 0; i < batch.count; i++) {
    int in_indices = i + (i >= dims->index_vector_dim);
    int batching = th_ints_find(dims->start_indices_batching_dims, in_indices);
    th_rt_indexing_dimension dimension = {
        th_view_shape(packed).at[batch.at[i]], packed->strides[batch.at[i]],
        batching < 0 ? 0 : operand->strides[dims->operand_batching_dims.at[batching]],
        .indices_stride = indices->strides[in_indices]};
    next = append(indexing->dimensions, next, dimension);
  }
  indexing->batch_rank = next - indexing->dimensions;
  lengthen_runs(indexing, is_scatter);
  th_dims window = window_dimensions(dims, th_view_shape(operand).count);
  th_ints indexed = dims->start_index_map;
  for (int i = 0; i < indexed.count; i++)
    *next++ = along_operand(operand, indexed.at[i], packed, window.at[indexed.at[i]]);
  const th_rt_indexing_dimension *unindexed = next;
  for (int i = 0; i < window.count; i++)
    if (window.at[i] >= 0 && th_ints_find(indexed, i) < 0)
      next = append(unindexed, next, along_operand(operand, i, packed, window.at[i]));
  indexing->indexed_rank = indexed.count;
  indexing->window_rank = next - unindexed;
  return th_loops_descriptor(&lowering->loops, indexing, (size_t)((char *)next - (char *)indexing));
}

// Constant indices at even steps along one dimension, as x[..., ::2] gives, select a view. Returns
// NULL for any other gather.
static th_view *strided_view(th_lowering *lowering, th_op *op, const th_hlo_gather_dims *dims,
                             const th_view *operand) {
  th_attr *starts = th_value_constant(th_op_operand(op, 1));
  th_type *type = th_op_result_type(op, 0);
  th_dims batch = th_dims_others(th_type_rank(type), dims->offset_dims);
  if (!starts || batch.count != 1 || dims->start_index_map.count != 1 ||
      dims->operand_batching_dims.count)
    return NULL;
  int64_t indexed = dims->start_index_map.at[0], count = th_attr_count(starts), step = 0;
  int64_t last_start =
      th_view_shape(operand).at[indexed] - th_max(th_op_ints(op, "slice_sizes").at[indexed], 1);
  int64_t first = th_attr_int_at(starts, 0);
  for (int64_t i = 0; i < (th_attr_is_splat(starts) ? 1 : count); i++) {
    int64_t start = th_attr_int_at(starts, i);
    if (start < 0 || start > last_start || (i > 1 && start != first + i * step))
      return NULL;
    step = i == 1 ? start - first : step;
  }
  th_dims window = window_dimensions(dims, th_view_shape(operand).count);
  th_dims strides = th_dims_filled(th_type_rank(type), step * operand->strides[indexed]);
  for (int i = 0; i < window.count; i++)
    if (window.at[i] >= 0)
      strides.at[window.at[i]] = operand->strides[i];
  return th_view_restride(lowering, operand, type, th_dims_ints(&strides),
                          first * operand->strides[indexed]);
}

static bool lower_gather(th_lowering *lowering, th_op *op) {
  th_view *operand = th_in_memory(lowering, th_operand_view(lowering, op, 0));
  th_view *indices = th_in_memory(lowering, th_operand_view(lowering, op, 1));
  if (!th_view_count(operand))
    return th_op_error(op, "cannot gather elements from the empty %s", th_type_str(operand->type));
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_view *result = strided_view(lowering, op, &dims, operand);
  if (result)
    return th_bind_result(lowering, op, 0, result);
  result = th_allocate_result(lowering, op, 0);
  th_value *descriptor =
      describe(lowering, &(th_rt_indexing_descriptor){0}, &dims, operand, indices, result, false);
  th_loops_call(&lowering->loops, "th_rt_gather", TH_PASS_ENV,
                TH_VALUES(descriptor, th_address(lowering, result), th_address(lowering, operand),
                          th_address(lowering, indices)));
  return true;
}

// ---- scatter

// Whether the body is what --hlo-widen makes of the sum of two narrow floats.
static bool adds_in_f32(th_block *body) {
  th_value *sum = th_before_conversion(th_op_operand(th_block_last(body), 0));
  th_op *add = sum ? th_value_op(sum) : NULL;
  return add && th_op_kind(add) == TH_HLO_ADD && th_type_is_float(th_value_element(sum), TH_F32) &&
         th_before_conversion(th_op_operand(add, 0)) == th_block_argument(body, 0) &&
         th_before_conversion(th_op_operand(add, 1)) == th_block_argument(body, 1);
}

static int element_kind_of(th_type *element) {
  if (th_type_kind(element) != TH_TYPE_FLOAT)
    return th_is_unsigned_or_bool(element) ? TH_RT_SCATTER_UNSIGNED : TH_RT_SCATTER_SIGNED;
  return th_type_is_float(element, TH_F16)    ? TH_RT_SCATTER_F16
         : th_type_is_float(element, TH_BF16) ? TH_RT_SCATTER_BF16
                                              : TH_RT_SCATTER_FLOAT;
}

// The TH_RT_SCATTER_... that the op's body is, or -1 if the kernel cannot do it.
static int combination_of(th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_type *element = th_type_element(th_op_operand_type(op, 0));
  if (th_op_results(op).count != 1 || element != th_type_element(th_op_result_type(op, 0)))
    return -1;
  if (th_op_operand(th_block_last(body), 0) == th_block_argument(body, 1))
    return TH_RT_SCATTER_REPLACE;
  if (element_kind_of(element) >= TH_RT_SCATTER_F16)
    return adds_in_f32(body) ? TH_RT_SCATTER_ADD : -1;
  bool is_bool = th_type_is_int(element, 1);
  bool fills_bytes = th_type_kind(element) == TH_TYPE_INTEGER && th_type_width(element) % 8 == 0;
  if (!is_bool && !fills_bytes && th_kernel_number_type(element) < 0)
    return -1;
  switch (th_hlo_region_kind(th_block_region(body))) {
  case TH_HLO_ADD: return is_bool ? TH_RT_SCATTER_MAXIMUM : TH_RT_SCATTER_ADD;
  case TH_HLO_MULTIPLY: return TH_RT_SCATTER_MULTIPLY;
  case TH_HLO_MAXIMUM: return TH_RT_SCATTER_MAXIMUM;
  case TH_HLO_MINIMUM: return TH_RT_SCATTER_MINIMUM;
  case TH_HLO_OR: return is_bool ? TH_RT_SCATTER_MAXIMUM : -1;
  case TH_HLO_AND: return is_bool ? TH_RT_SCATTER_MINIMUM : -1;
  default: return -1;
  }
}

static void call_scatter(th_lowering *lowering, th_op *op, const th_view *result, int combination) {
  th_view *indices = th_in_memory(lowering, th_operand_view(lowering, op, 1));
  th_view *updates = th_in_memory(lowering, th_operand_view(lowering, op, 2));
  th_rt_indexing_descriptor indexing = {.element_kind = element_kind_of(th_view_element(result)),
                                        .combine = combination};
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_loops_call(&lowering->loops, "th_rt_scatter", TH_PASS_NOTHING,
                TH_VALUES(describe(lowering, &indexing, &dims, result, indices, updates, true),
                          th_address(lowering, result), th_address(lowering, indices),
                          th_address(lowering, updates)));
}

// The operand's indices for the update at `nest`. Returns the condition that its whole window is
// inside.
static th_value *target_of_update(th_lowering *lowering, const th_hlo_gather_dims *dims,
                                  th_ints shape, th_ints packed_shape, const th_view *indices,
                                  const th_nest *nest, th_value **target) {
  th_loops *loops = &lowering->loops;
  th_dims batch = th_dims_others(nest->rank, dims->offset_dims);
  th_value *in_indices[TH_MAX_RANK + 1];
  for (int i = 0; i < batch.count; i++)
    in_indices[i + (i >= dims->index_vector_dim)] = nest->indices[batch.at[i]];
  th_dims window = window_dimensions(dims, shape.count);
  for (int i = 0; i < shape.count; i++)
    target[i] = window.at[i] < 0 ? loops->function.zero : nest->indices[window.at[i]];
  for (int i = 0; i < dims->operand_batching_dims.count; i++)
    target[dims->operand_batching_dims.at[i]] = in_indices[dims->start_indices_batching_dims.at[i]];

  th_value *is_inside = th_loops_integer(loops, loops->i1, 1);
  for (int i = 0; i < dims->start_index_map.count; i++) {
    int64_t dimension = dims->start_index_map.at[i], size = shape.at[dimension];
    in_indices[dims->index_vector_dim] = th_loops_index(loops, i);
    int64_t extent = window.at[dimension] < 0 ? 1 : packed_shape.at[window.at[dimension]];
    th_value *start = th_scalar_clamped_index(lowering, th_load(lowering, indices, in_indices).real,
                                              th_view_element(indices), -1, size);
    target[dimension] = th_loops_binary(loops, TH_ARITH_ADDI, start, target[dimension]);
    is_inside = th_loops_both(loops, is_inside,
                              th_loops_compare_with(loops, TH_CMPI_ULT, start, size - extent + 1));
  }
  return is_inside;
}

static bool write_scatter_loops(th_lowering *lowering, th_op *op, th_views results) {
  th_loops *loops = &lowering->loops;
  th_block *body = th_op_body(op, 0);
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_view *indices = th_indexable_operands(lowering, op, 1).at[0];
  th_views updates = th_indexable_operands(lowering, op, 2);

  th_nest nest = th_loops_begin_nest(loops, th_view_shape(updates.at[0]), (th_values){0});
  th_value *target[TH_MAX_RANK];
  th_loops_begin_if(loops,
                    target_of_update(lowering, &dims, th_view_shape(results.at[0]),
                                     th_view_shape(updates.at[0]), indices, &nest, target),
                    (th_types){0});
  th_scalar *sums = TH_NEW_ARRAY(lowering->arena, th_scalar, results.count);
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, results.count);
  for (int i = 0; i < results.count; i++) {
    sums[i] = th_load(lowering, results.at[i], target);
    terms[i] = th_load(lowering, updates.at[i], nest.indices);
  }
  if (!th_combine(lowering, body, sums, terms))
    return false;
  for (int i = 0; i < results.count; i++)
    th_store(lowering, sums[i], results.at[i], target);
  th_loops_end(loops, (th_values){0});
  th_loops_end_nest(loops, &nest, (th_values){0});
  return true;
}

static bool lower_scatter(th_lowering *lowering, th_op *op) {
  th_views results = th_views_of(lowering, th_op_operand_group(op, 0));
  for (int i = 0; i < results.count; i++) {
    if (results.at[i]->type != th_op_result_type(op, i))
      return th_op_error(op, "cannot be compiled with a wider body; run --hlo-widen first");
    results.at[i] = th_take_or_copy(lowering, op, th_op_result(op, i), results.at[i]);
  }
  int combination = combination_of(op);
  if (combination >= 0)
    call_scatter(lowering, op, results.at[0], combination);
  else if (!write_scatter_loops(lowering, op, results))
    return false;
  th_bind_flat(lowering, th_op_results(op), results);
  return true;
}

const th_lowering_rule th_lower_indexing_rules[] = {
    {TH_HLO_GATHER, lower_gather},
    {TH_HLO_SCATTER, lower_scatter},
    {0},
};
