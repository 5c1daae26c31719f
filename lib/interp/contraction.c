// dot_general and convolution. Both convert their operands to the type that the sum is kept in and
// transpose them, so that each element of the result is the dot product of two runs of elements.
#include "interp/scalar.h"
#include "interp/step.h"

// The result's element type, except that narrow floats accumulate in f32.
static th_type *accumulator_type(th_step *step) {
  th_type *element = th_type_element(th_op_result_type(step->op, 0));
  bool is_narrow = th_type_kind(element) == TH_TYPE_FLOAT && th_type_width(element) < 32;
  return is_narrow ? th_type_get_float(th_op_context(step->op), TH_F32) : element;
}

static th_dims join(th_ints first, th_ints second, th_ints third) {
  th_dims joined = {0};
  const th_ints lists[] = {first, second, third};
  for (int i = 0; i < TH_COUNT(lists); i++)
    for (int d = 0; d < lists[i].count; d++)
      th_dims_add(&joined, lists[i].at[d]);
  return joined;
}

// The operand as an array of accumulators, with its dimensions in the order of the three lists.
static th_array *arrange(th_step *step, int operand, th_ints first, th_ints second, th_ints third) {
  th_dims order = join(first, second, third);
  th_array *converted = th_step_convert(step, step->operands[operand], accumulator_type(step));
  return th_step_transpose(step, converted, th_dims_ints(&order));
}

static void finish(th_step *step, th_array *sums) {
  step->results[0] = th_step_convert(step, sums, th_type_element(th_op_result_type(step->op, 0)));
}

// sums[place] = the sum of lhs[left + k] * rhs[right + k] for k below `depth`.
static void dot_product(th_array *sums, int64_t place, const th_array *lhs, int64_t left,
                        const th_array *rhs, int64_t right, int64_t depth) {
  if (sums->element.kind == TH_ARRAY_REAL && sums->element.float_kind == TH_F32) {
    // The same as below, but quick enough for whole models.
    float sum = 0;
    for (int64_t k = 0; k < depth; k++)
      sum += ((const float *)lhs->data)[left + k] * ((const float *)rhs->data)[right + k];
    ((float *)sums->data)[place] = sum;
    return;
  }
  const th_scalar_meaning *add = th_scalar_meaning_of(TH_HLO_ADD);
  const th_scalar_meaning *multiply = th_scalar_meaning_of(TH_HLO_MULTIPLY);
  for (int64_t k = 0; k < depth; k++) {
    th_array_number sum = th_array_get(sums, place);
    th_array_set(sums, place,
                 th_scalar_apply(multiply, &sums->element, th_array_get(lhs, left + k),
                                 th_array_get(rhs, right + k)));
    th_array_set(sums, place, th_scalar_apply(add, &sums->element, sum, th_array_get(sums, place)));
  }
}

static th_dims free_dimensions(th_array *operand, th_ints batching, th_ints contracting) {
  th_dims bound = join(batching, contracting, (th_ints){0});
  return th_dims_others(operand->shape.count, th_dims_ints(&bound));
}

static void dot_general(th_step *step) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(step->op);
  th_ints lhs_shape = step->operands[0]->shape, rhs_shape = step->operands[1]->shape;
  th_dims lhs_free = free_dimensions(step->operands[0], dims.lhs_batching, dims.lhs_contracting);
  th_dims rhs_free = free_dimensions(step->operands[1], dims.rhs_batching, dims.rhs_contracting);
  th_array *lhs =
      arrange(step, 0, dims.lhs_batching, th_dims_ints(&lhs_free), dims.lhs_contracting);
  th_array *rhs =
      arrange(step, 1, dims.rhs_batching, th_dims_ints(&rhs_free), dims.rhs_contracting);

  th_dims batch_shape = th_dims_pick(lhs_shape, dims.lhs_batching);
  th_dims row_shape = th_dims_pick(lhs_shape, th_dims_ints(&lhs_free));
  th_dims column_shape = th_dims_pick(rhs_shape, th_dims_ints(&rhs_free));
  th_dims depth_shape = th_dims_pick(lhs_shape, dims.lhs_contracting);
  th_dims shape =
      join(th_dims_ints(&batch_shape), th_dims_ints(&row_shape), th_dims_ints(&column_shape));
  th_array *sums = th_step_array(step, lhs->element.type, th_dims_ints(&shape));

  int64_t rows = th_ints_product(th_dims_ints(&row_shape));
  int64_t columns = th_ints_product(th_dims_ints(&column_shape));
  int64_t depth = th_ints_product(th_dims_ints(&depth_shape));
  th_step_spend(step, sums->count, depth);
  for (int64_t place = 0; place < sums->count; place++) {
    int64_t row = place / columns, batch = row / rows, column = batch * columns + place % columns;
    dot_product(sums, place, lhs, row * depth, rhs, column * depth, depth);
  }
  finish(step, sums);
}

// ---- Convolution

// Copies what the window at `position` covers into `patch`, [tap..., feature], from `input`,
// [batch, spatial..., feature]. Padding and holes are zeros, which still multiply the kernel.
static void read_patch(th_array *patch, const th_array *input, const th_hlo_window *window,
                       int64_t batch, const int64_t *position, int64_t first_feature) {
  int rank = window->sizes.count;
  size_t size = (size_t)input->element.size, run = (size_t)patch->shape.at[rank] * size;
  int64_t input_index[TH_MAX_RANK] = {batch}, tap[TH_MAX_RANK];
  input_index[1 + rank] = first_feature;
  TH_EACH_INDEX(index, window->sizes) {
    for (int d = 0; d < rank; d++)
      tap[d] = window->reversed >> d & 1 ? window->sizes.at[d] - 1 - index.at[d] : index.at[d];
    char *to = patch->data + index.place * run;
    if (th_step_window_index(window, (th_ints){input->shape.at + 1, rank}, position, tap,
                             input_index + 1))
      memcpy(to, input->data + th_array_place(input, input_index) * size, run);
    else
      memset(to, 0, run);
  }
}

// Each group of output features reads its own part of the input's features, or of its batch.
void th_step_convolve(th_step *step, const th_hlo_window *given) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(step->op);
  th_array *input =
      arrange(step, 0, TH_INTS(dims.input_batch), dims.input_spatial, TH_INTS(dims.input_feature));
  th_array *kernel = arrange(step, 1, TH_INTS(dims.kernel_output_feature), dims.kernel_spatial,
                             TH_INTS(dims.kernel_input_feature));
  int rank = dims.input_spatial.count;
  th_hlo_window window = *given;
  window.sizes = (th_ints){kernel->shape.at + 1, rank};

  int64_t batches = input->shape.at[0] / dims.batch_groups, features = kernel->shape.at[0];
  int64_t group_size = features / (dims.feature_groups * dims.batch_groups);
  th_dims positions = th_step_window_counts(step, &window, (th_ints){input->shape.at + 1, rank});
  th_dims shape = join(TH_INTS(batches), th_dims_ints(&positions), TH_INTS(features));
  th_array *sums = th_step_array(step, input->element.type, th_dims_ints(&shape));
  th_array *patch =
      th_step_array(step, input->element.type, (th_ints){kernel->shape.at + 1, rank + 1});
  th_step_spend(step, sums->count, patch->count);

  TH_EACH_INDEX(index, sums->shape) {
    int64_t feature = index.at[1 + rank], group = feature / group_size;
    if (feature % group_size == 0 && patch->count)
      read_patch(patch, input, &window, group % dims.batch_groups * batches + index.at[0],
                 index.at + 1, group % dims.feature_groups * patch->shape.at[rank]);
    dot_product(sums, index.place, patch, 0, kernel, feature * patch->count, patch->count);
  }

  th_dims places =
      join(TH_INTS(dims.output_batch), dims.output_spatial, TH_INTS(dims.output_feature));
  th_dims permutation = places;
  for (int d = 0; d < places.count; d++)
    permutation.at[places.at[d]] = d;
  finish(step, th_step_transpose(step, sums, th_dims_ints(&permutation)));
}

static void convolution(th_step *step) {
  th_hlo_window window = th_hlo_window_of(step->op);
  th_step_convolve(step, &window);
}

const th_step_rule th_step_contraction_rules[] = {
    {TH_HLO_CONVOLUTION, .run = convolution},
    {TH_HLO_DOT_GENERAL, .run = dot_general},
    {0},
};
