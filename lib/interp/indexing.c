// gather and scatter. Both relate an index of the sliced tensor (gather's result, scatter's
// updates) to an index of the operand, as the sum of a start, a batch and an offset in the window.
#include "interp/reducer.h"

typedef struct {
  th_array *operand, *indices;
  th_hlo_gather_dims dims; // scatter's have other names, but the same meanings
  th_dims batch_dims;      // of the sliced tensor: those that select an index vector
  th_dims window_dims;     // of the operand: those that the offset dimensions stand for
} indexer;

static indexer create_indexer(th_array *operand, th_array *indices, th_hlo_gather_dims dims) {
  int batch_rank = indices->shape.count - (dims.index_vector_dim < indices->shape.count);
  indexer indexer = {operand, indices, dims,
                     .batch_dims =
                         th_dims_others(batch_rank + dims.offset_dims.count, dims.offset_dims)};
  for (int d = 0; d < operand->shape.count; d++)
    if (th_ints_find(dims.collapsed_slice_dims, d) < 0 &&
        th_ints_find(dims.operand_batching_dims, d) < 0)
      th_dims_add(&indexer.window_dims, d);
  return indexer;
}

// Clamps the start so that a slice of `slice_sizes` is in bounds, and returns whether it was
// already.
static bool find_operand_index(const indexer *indexer, const int64_t *sliced_index,
                               const int64_t *slice_sizes, int64_t *operand_index) {
  const th_hlo_gather_dims *dims = &indexer->dims;
  int64_t indices_index[TH_MAX_RANK + 1];
  for (int i = 0; i < indexer->batch_dims.count; i++)
    indices_index[i + (i >= dims->index_vector_dim)] = sliced_index[indexer->batch_dims.at[i]];
  for (int d = 0; d < indexer->operand->shape.count; d++)
    operand_index[d] = 0;

  bool is_inside = true;
  for (int i = 0; i < dims->start_index_map.count; i++) {
    int64_t d = dims->start_index_map.at[i], size = indexer->operand->shape.at[d];
    indices_index[dims->index_vector_dim] = i;
    int64_t start =
        th_array_get_index(indexer->indices, th_array_place(indexer->indices, indices_index));
    operand_index[d] = th_min(th_max(start, 0), size - slice_sizes[d]);
    is_inside &= operand_index[d] == start && start >= 0;
  }
  for (int i = 0; i < dims->operand_batching_dims.count; i++)
    operand_index[dims->operand_batching_dims.at[i]] +=
        indices_index[dims->start_indices_batching_dims.at[i]];
  for (int i = 0; i < dims->offset_dims.count; i++)
    operand_index[indexer->window_dims.at[i]] += sliced_index[dims->offset_dims.at[i]];
  return is_inside;
}

// A slice of size 0 in a collapsed dimension may name no element, and then gives 0.
void th_step_gather(th_step *step, th_ints slice_sizes) {
  th_array *operand = step->operands[0], *indices = step->operands[1];
  indexer indexer = create_indexer(operand, indices, th_hlo_gather_dims_of(step->op));
  for (int d = 0; d < slice_sizes.count; d++) {
    bool is_window = th_ints_find(th_dims_ints(&indexer.window_dims), d) >= 0;
    if (slice_sizes.at[d] < 0 || slice_sizes.at[d] > (is_window ? operand->shape.at[d] : 1))
      th_step_fail(step, "cannot take slices of the sizes %s from the shape %s",
                   th_ints_str(th_op_context(step->op), slice_sizes),
                   th_ints_str(th_op_context(step->op), operand->shape));
  }
  th_ints offset_dims = indexer.dims.offset_dims;
  th_dims shape = {.count = indexer.batch_dims.count + offset_dims.count};
  for (int i = 0; i < indexer.batch_dims.count; i++)
    shape.at[indexer.batch_dims.at[i]] =
        indices->shape.at[i + (i >= indexer.dims.index_vector_dim)];
  for (int i = 0; i < offset_dims.count; i++)
    shape.at[offset_dims.at[i]] = slice_sizes.at[indexer.window_dims.at[i]];

  th_array *result = th_step_result(step, 0, th_dims_ints(&shape));
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, result->shape) {
    find_operand_index(&indexer, index.at, slice_sizes.at, operand_index);
    if (th_array_contains(operand, operand_index))
      th_array_copy(result, index.place, operand, th_array_place(operand, operand_index));
  }
}

static void gather(th_step *step) { th_step_gather(step, th_op_ints(step->op, "slice_sizes")); }

// Updates are applied in row-major order, and a window that is partly out of bounds is dropped
// whole, as in XLA. The specification would apply the part that is inside.
static void scatter(th_step *step) {
  int count = step->result_count;
  th_array **inputs = step->operands, **updates = step->operands + count + 1;
  indexer indexer =
      create_indexer(inputs[0], step->operands[count], th_hlo_gather_dims_of(step->op));
  for (int i = 0; i < count; i++)
    step->results[i] =
        th_step_convert(step, inputs[i], th_type_element(th_op_result_type(step->op, i)));

  th_dims sizes = th_dims_filled(inputs[0]->shape.count, 1);
  for (int i = 0; i < indexer.window_dims.count; i++)
    sizes.at[indexer.window_dims.at[i]] = updates[0]->shape.at[indexer.dims.offset_dims.at[i]];

  th_reducer reducer = th_reducer_create(step, 0);
  th_reducer_begin(&reducer, updates[0]->count / th_max(th_ints_product(th_dims_ints(&sizes)), 1));
  int64_t result_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(index, updates[0]->shape) {
    if (find_operand_index(&indexer, index.at, sizes.at, result_index) && inputs[0]->count)
      th_reducer_take(&reducer, th_array_place(inputs[0], result_index), updates, index.place);
  }
  th_reducer_end(&reducer);
}

const th_step_rule th_step_indexing_rules[] = {
    {TH_HLO_GATHER, .run = gather},
    {TH_HLO_SCATTER, .run = scatter},
    {0},
};
