// gather and scatter are mirror images: windows of an operand, at starts that a tensor of indices
// gives, move to or from a *packed* tensor. Both are described to their kernels in the same way.
#include "runtime/indexing.h"

#include "dialects/arith/arith.h"
#include "lower/kernels/elements.h"

static th_rt_indexing_dimension along_operand(th_view operand, int64_t dimension, th_view packed,
                                              int64_t packed_dimension) {
  return (th_rt_indexing_dimension){
      .size = packed_dimension < 0 ? 1 : packed.shape.at[packed_dimension],
      .packed_stride = packed_dimension < 0 ? 0 : packed.strides[packed_dimension],
      .operand_stride = operand.strides[dimension],
      .operand_size = operand.shape.at[dimension]};
}

// The strides of a walk are those of the packed tensor, the operand and the indices.
static th_rt_indexing_dimension *append(th_rt_indexing_dimension *next, const th_walk *walk) {
  for (const th_walk_axis *axis = walk->at; axis < walk->at + walk->count; axis++)
    *next++ = (th_rt_indexing_dimension){axis->size, axis->strides[0], axis->strides[1],
                                         .indices_stride = axis->strides[2]};
  return next;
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

// Returns the size of the part of the descriptor that is used.
static size_t describe(th_rt_indexing_descriptor *indexing, th_op *op, th_view operand,
                       th_view indices, th_view packed) {
  th_hlo_gather_dims numbers = th_hlo_gather_dims_of(op);
  const th_hlo_gather_dims *dims = &numbers;
  indexing->element_bytes = th_type_size(operand.element);
  indexing->index_bytes = th_type_size(indices.element);
  indexing->index_is_signed = !th_is_unsigned_or_bool(indices.element);
  if (dims->index_vector_dim < indices.shape.count)
    indexing->index_vector_stride = indices.strides[dims->index_vector_dim];

  th_walk walk = {0};
  th_dims batch = th_dims_others(packed.shape.count, dims->offset_dims);
  for (int i = 0; i < batch.count; i++) {
    int in_indices = i + (i >= dims->index_vector_dim);
    int batching = th_ints_find(dims->start_indices_batching_dims, in_indices);
    int64_t in_operand =
        batching < 0 ? 0 : operand.strides[dims->operand_batching_dims.at[batching]];
    th_walk_add(&walk, (th_walk_axis){
                           packed.shape.at[batch.at[i]],
                           {packed.strides[batch.at[i]], in_operand, indices.strides[in_indices]}});
  }
  th_rt_indexing_dimension *next = append(indexing->dimensions, &walk);
  indexing->batch_rank = walk.count;
  lengthen_runs(indexing, th_op_kind(op) == TH_HLO_SCATTER);

  th_dims window = th_window_dimensions(op);
  th_ints indexed = dims->start_index_map;
  for (int i = 0; i < indexed.count; i++)
    *next++ = along_operand(operand, indexed.at[i], packed, window.at[indexed.at[i]]);
  indexing->indexed_rank = indexed.count;

  walk.count = 0;
  for (int i = 0; i < window.count; i++)
    if (window.at[i] >= 0 && th_ints_find(indexed, i) < 0)
      th_walk_add(&walk, (th_walk_axis){packed.shape.at[window.at[i]],
                                        {packed.strides[window.at[i]], operand.strides[i]}});
  indexing->window_rank = walk.count;
  return (size_t)((char *)append(next, &walk) - (char *)indexing);
}

bool th_check_gather(const th_kernel *kernel) {
  return kernel->inputs.at[0].count ||
         th_op_error(kernel->op, "cannot gather elements from the empty %s",
                     th_type_str(kernel->op->operands[0]->type));
}

static bool call_gather(th_lowering *lowering, const th_kernel *kernel) {
  th_view operand = kernel->inputs.at[0], indices = kernel->inputs.at[1];
  th_view result = kernel->outputs.at[0];
  if (!th_check_gather(kernel))
    return false;
  th_rt_indexing_descriptor indexing = {0};
  size_t size = describe(&indexing, kernel->op, operand, indices, result);
  th_call_kernel(lowering, TH_RT_ROW(gather), &indexing, size, TH_VIEWS(result, operand, indices));
  return true;
}

// ---- scatter

// What `value` was converted from. NULL if it is NULL or comes from no conversion.
static th_value *before_conversion(th_value *value) {
  th_op *op = value ? th_value_op(value) : NULL;
  return th_op_kind(op) == TH_HLO_CONVERT ? op->operands[0] : NULL;
}

// Whether the body is what --hlo-widen makes of the sum of two narrow floats.
static bool adds_in_f32(th_block *body) {
  th_value *sum = before_conversion(th_op_operand(th_block_last(body), 0));
  th_op *add = sum ? th_value_op(sum) : NULL;
  return add && th_op_kind(add) == TH_HLO_ADD && th_type_is_float(th_value_element(sum), TH_F32) &&
         before_conversion(th_op_operand(add, 0)) == th_block_argument(body, 0) &&
         before_conversion(th_op_operand(add, 1)) == th_block_argument(body, 1);
}

static int element_kind_of(th_type *element) {
  if (th_type_kind(element) != TH_TYPE_FLOAT)
    return th_is_unsigned_or_bool(element) ? TH_RT_SCATTER_UNSIGNED : TH_RT_SCATTER_SIGNED;
  return th_type_is_float(element, TH_F16)    ? TH_RT_SCATTER_F16
         : th_type_is_float(element, TH_BF16) ? TH_RT_SCATTER_BF16
                                              : TH_RT_SCATTER_FLOAT;
}

// The descriptor's `combine` for the op's body, or -1 if the kernel cannot do it.
static int combination_of(th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_type *element = th_type_element(th_op_operand_type(op, 0));
  if (th_op_results(op).count != 1 || element != th_type_element(th_op_result_type(op, 0)))
    return -1;
  if (th_op_operand(th_block_last(body), 0) == th_block_argument(body, 1))
    return 0;
  if (element_kind_of(element) >= TH_RT_SCATTER_F16)
    return adds_in_f32(body) ? 1 + TH_RT_COMBINE_ADD : -1;
  bool is_bool = th_type_is_int(element, 1);
  bool fills_bytes = th_type_kind(element) == TH_TYPE_INTEGER && th_type_width(element) % 8 == 0;
  if (!is_bool && !fills_bytes && th_kernel_number_type(element) < 0)
    return -1;
  int kind = th_hlo_region_kind(th_block_region(body));
  if (is_bool && (kind == TH_HLO_ADD || kind == TH_HLO_OR || kind == TH_HLO_AND))
    kind = kind == TH_HLO_AND ? TH_HLO_MINIMUM : TH_HLO_MAXIMUM;
  return th_kernel_combine(kind) < 0 ? -1 : 1 + th_kernel_combine(kind);
}

// A few updates are sooner made by scalar code than by a call.
static bool suits_scatter_kernel(const th_kernel *kernel) {
  return combination_of(kernel->op) >= 0 && kernel->inputs.at[2].count > TH_TINY_COUNT;
}

static bool call_scatter(th_lowering *lowering, const th_kernel *kernel) {
  th_view result = kernel->outputs.at[0];
  th_view indices = kernel->inputs.at[1], updates = kernel->inputs.at[2];
  th_rt_indexing_descriptor indexing = {.element_kind = element_kind_of(result.element),
                                        .combine = combination_of(kernel->op)};
  size_t size = describe(&indexing, kernel->op, result, indices, updates);
  th_call_kernel(lowering, TH_RT_ROW(scatter), &indexing, size, TH_VIEWS(result, indices, updates));
  return true;
}

th_window_place th_place_in_window(const th_loops *loops, th_op *op, const th_nest *packed) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  th_window_place place;
  th_dims batch = th_dims_others(packed->rank, dims.offset_dims);
  for (int i = 0; i < batch.count; i++)
    place.in_indices[i + (i >= dims.index_vector_dim)] = packed->indices[batch.at[i]];
  th_dims window = th_window_dimensions(op);
  for (int i = 0; i < window.count; i++)
    place.in_operand[i] = window.at[i] < 0 ? loops->function.zero : packed->indices[window.at[i]];
  for (int i = 0; i < dims.operand_batching_dims.count; i++)
    place.in_operand[dims.operand_batching_dims.at[i]] =
        place.in_indices[dims.start_indices_batching_dims.at[i]];
  return place;
}

th_value *th_scatter_target(th_lowering *lowering, const th_kernel *kernel, const th_nest *nest,
                            th_value **target) {
  th_loops *loops = &lowering->loops;
  th_hlo_gather_dims numbers = th_hlo_gather_dims_of(kernel->op);
  const th_hlo_gather_dims *dims = &numbers;
  th_view indices = th_kernel_input_group(kernel, 1).at[0];
  th_ints shape = kernel->outputs.at[0].shape;
  th_ints packed_shape = th_kernel_input_group(kernel, 2).at[0].shape;
  th_dims window = th_window_dimensions(kernel->op);
  th_window_place place = th_place_in_window(loops, kernel->op, nest);
  memcpy(target, place.in_operand, sizeof *target * shape.count);

  th_value *is_inside = th_loops_integer(loops, loops->i1, 1);
  for (int i = 0; i < dims->start_index_map.count; i++) {
    int64_t dimension = dims->start_index_map.at[i], size = shape.at[dimension];
    place.in_indices[dims->index_vector_dim] = th_loops_index(loops, i);
    int64_t extent = window.at[dimension] < 0 ? 1 : packed_shape.at[window.at[dimension]];
    th_value *start = th_loops_resize(loops, th_load(lowering, indices, place.in_indices).real,
                                      loops->index, th_is_unsigned_or_bool(indices.element));
    target[dimension] = th_loops_binary(loops, TH_ARITH_ADDI, start, target[dimension]);
    is_inside = th_loops_both(loops, is_inside,
                              th_loops_compare_with(loops, TH_CMPI_ULT, start, size - extent + 1));
  }
  return is_inside;
}

bool th_scatter_element(th_lowering *lowering, const th_kernel *kernel, const th_nest *nest) {
  th_loops *loops = &lowering->loops;
  th_views results = kernel->outputs, updates = th_kernel_input_group(kernel, 2);
  th_value *target[TH_MAX_RANK];
  th_loops_begin_if(loops, th_scatter_target(lowering, kernel, nest, target), (th_types){0});
  th_scalar *sums = TH_NEW_ARRAY(lowering->arena, th_scalar, results.count);
  th_scalar *terms = TH_NEW_ARRAY(lowering->arena, th_scalar, results.count);
  for (int i = 0; i < results.count; i++) {
    sums[i] = th_load(lowering, results.at[i], target);
    terms[i] = th_load(lowering, updates.at[i], nest->indices);
  }
  if (!th_combine(lowering, th_op_body(kernel->op, 0), sums, terms))
    return false;
  for (int i = 0; i < results.count; i++)
    th_store(lowering, sums[i], results.at[i], target);
  th_loops_end(loops, (th_values){0});
  return true;
}

static bool write_scatter_loops(th_lowering *lowering, const th_kernel *kernel) {
  th_ints shape = th_kernel_input_group(kernel, 2).at[0].shape;
  th_nest nest = th_loops_begin_nest(&lowering->loops, shape, (th_values){0});
  if (!th_scatter_element(lowering, kernel, &nest))
    return false;
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
  return true;
}

const th_kernel_rule th_indexing_kernels[] = {
    {TH_HLO_GATHER, TH_CALLS(gather), .lower = call_gather},
    {TH_HLO_SCATTER, TH_CALLS(scatter), call_scatter, .suits = suits_scatter_kernel},
    {TH_HLO_SCATTER, "loops", .lower = write_scatter_loops},
    {0},
};
