// StableHLO's convolution, in any layout, followed by an epilogue.
//
// Dimension numbers turn into strides. The kernel chooses between an implicit matmul and a direct
// loop for depthwise convolutions by itself, and needs no scratch. Padding and holes are zeros that
// take part in the sum, so an infinite weight over them gives NaN.
#ifndef TINYHLO_RUNTIME_CONVOLUTION_H
#define TINYHLO_RUNTIME_CONVOLUTION_H

#include "runtime/contraction.h"
#include "runtime/env.h"

enum { TH_RT_CONVOLUTION_MAX_SPATIAL_RANK = 5 };

typedef struct th_rt_convolution_dimension {
  th_rt_window_dimension window; // its input is lhs; base_dilation is lhs_dilation
  int64_t rhs_stride;
  int64_t reversed; // window_reversal
} th_rt_convolution_dimension;

typedef struct th_rt_convolution_descriptor {
  int64_t type;                         // TH_RT_NUMBER_...
  int64_t rhs_packed;                   // whether `rhs` is what th_rt_convolution_pack wrote
  int64_t feature_groups, batch_groups; // at least 1, and one of them is 1
  int64_t batch;                        // of the result; lhs has batch_groups times as much
  int64_t input_features;               // of rhs; lhs has feature_groups times as many
  int64_t output_features;              // of rhs and of the result, over all groups
  int64_t lhs_batch_stride, lhs_feature_stride;
  int64_t rhs_input_stride, rhs_output_stride;
  int64_t result_batch_stride, result_feature_stride;
  int64_t spatial_rank;
  th_rt_epilogue epilogue;
  th_rt_convolution_dimension spatial[TH_RT_CONVOLUTION_MAX_SPATIAL_RANK];
} th_rt_convolution_descriptor;

TH_RT_KERNEL void TH_RT_NAME(th_rt_convolution)(th_rt_env *env,
                                                const th_rt_convolution_descriptor *descriptor,
                                                void *result, const void *lhs, const void *rhs,
                                                const void *extra0, const void *extra1,
                                                const void *extra2, const void *extra3);

// The number of elements of the packed weights, or 0 if this convolution must not be given them.
// As with matmul, packing ahead pays when the same weights serve many calls.
static inline int64_t
th_rt_convolution_packed_size(const th_rt_convolution_descriptor *descriptor) {
  if (descriptor->feature_groups > 1 || descriptor->batch_groups > 1 ||
      descriptor->output_features < 2 || descriptor->result_feature_stride != 1)
    return 0;
  int64_t depth = descriptor->input_features;
  for (int64_t i = 0; i < descriptor->spatial_rank; i++) {
    if (descriptor->spatial[i].window.base_dilation > 1)
      return 0;
    depth *= descriptor->spatial[i].window.window_size;
  }
  return th_rt_panel_elements(descriptor->type, descriptor->output_features, depth);
}

// Takes the descriptor of the convolution, whatever its `rhs_packed`.
TH_RT_KERNEL void TH_RT_NAME(th_rt_convolution_pack)(th_rt_env *env,
                                                     const th_rt_convolution_descriptor *descriptor,
                                                     void *packed, const void *rhs);

#endif
