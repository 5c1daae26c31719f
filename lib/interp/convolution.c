// convolution: what the window covers is copied out, and multiplied with the kernel.
#include "interp/contraction.h"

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
void th_step_convolve(th_step *step, const th_hlo_window *window) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(step->op);
  th_array *input = th_contraction_arrange(step, 0, TH_INTS(dims.input_batch), dims.input_spatial,
                                           TH_INTS(dims.input_feature));
  th_array *kernel =
      th_contraction_arrange(step, 1, TH_INTS(dims.kernel_output_feature), dims.kernel_spatial,
                             TH_INTS(dims.kernel_input_feature));
  int rank = dims.input_spatial.count;
  th_hlo_window sized = *window;
  sized.sizes = (th_ints){kernel->shape.at + 1, rank};

  int64_t batches = input->shape.at[0] / dims.batch_groups, features = kernel->shape.at[0];
  int64_t group_size = features / (dims.feature_groups * dims.batch_groups);
  th_dims positions = th_step_window_counts(step, &sized, (th_ints){input->shape.at + 1, rank});
  th_dims shape = th_dims_join(TH_INTS(batches), th_dims_ints(&positions), TH_INTS(features));
  th_array *sums = th_step_array(step, input->element.type, th_dims_ints(&shape));
  th_array *patch =
      th_step_array(step, input->element.type, (th_ints){kernel->shape.at + 1, rank + 1});
  th_step_spend(step, sums->count, patch->count);

  TH_EACH_INDEX(index, sums->shape) {
    int64_t feature = index.at[1 + rank], group = feature / group_size;
    if (feature % group_size == 0 && patch->count)
      read_patch(patch, input, &sized, group % dims.batch_groups * batches + index.at[0],
                 index.at + 1, group % dims.feature_groups * patch->shape.at[rank]);
    th_contraction_sum(sums, index.place, patch, 0, kernel, feature * patch->count, patch->count);
  }

  th_dims places =
      th_dims_join(TH_INTS(dims.output_batch), dims.output_spatial, TH_INTS(dims.output_feature));
  th_dims permutation = th_dims_invert(th_dims_ints(&places));
  th_contraction_finish(step, th_step_transpose(step, sums, th_dims_ints(&permutation)));
}

static void convolution(th_step *step) {
  th_hlo_window window = th_hlo_window_of(step->op);
  th_step_convolve(step, &window);
}

const th_step_rule th_step_convolution_rules[] = {
    {TH_HLO_CONVOLUTION, .run = convolution},
    {0},
};
