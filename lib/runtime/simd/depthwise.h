// The direct kernel for convolutions whose groups have few output features.
#ifndef TINYHLO_RUNTIME_SIMD_DEPTHWISE_H
#define TINYHLO_RUNTIME_SIMD_DEPTHWISE_H

#include "runtime/convolution.h"
#include "runtime/simd/epilogue.h"

// How far apart in lhs the groups lie, be they of features or of the batch.
static inline int64_t th_rt_lhs_group_stride(const th_rt_convolution_descriptor *descriptor) {
  return descriptor->batch_groups > 1 ? descriptor->batch * descriptor->lhs_batch_stride
                                      : descriptor->input_features * descriptor->lhs_feature_stride;
}

// Skips padding and holes, so the weights must be finite.
TH_RT_KERNEL void TH_RT_NAME(th_rt_depthwise)(th_rt_env *env,
                                              const th_rt_convolution_descriptor *descriptor,
                                              const th_rt_output *output, const void *lhs,
                                              const void *rhs);

#endif
