// The batched product of two views, to which both matmul and convolution come down.
#ifndef TINYHLO_RUNTIME_SIMD_PRODUCT_H
#define TINYHLO_RUNTIME_SIMD_PRODUCT_H

#include "runtime/env.h"
#include "runtime/simd/epilogue.h"
#include "runtime/simd/view.h"

// The two views and the two spaces here have the same batch axes, but for their strides.
typedef struct th_rt_product {
  th_rt_view lhs, rhs;
  bool rhs_packed; // `rhs.data` is what th_rt_pack_view wrote
  th_rt_output output;
  int64_t result_offset, m_stride, n_stride; // in the result
  // Where runs of m start in the result, if one stride does not reach them all. Then n must be
  // longer than 1, and contiguous there if m is.
  th_rt_space m_runs;
  th_rt_space result_batch;
  th_rt_space vector_batch; // in the epilogue's vectors along n
} th_rt_product;

static inline void th_rt_product_init(th_rt_product *product, th_rt_output output, const void *lhs,
                                      const void *rhs, bool rhs_packed) {
  th_rt_view_init(&product->lhs, output.type, lhs);
  th_rt_view_init(&product->rhs, output.type, rhs);
  product->rhs_packed = rhs_packed;
  product->output = output;
  product->result_offset = 0;
  product->m_runs.rank = product->result_batch.rank = product->vector_batch.rank = 0;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_run_product)(th_rt_env *env, th_rt_product *product);

// Packs the first matrix of a view into panels that span its whole depth.
TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_view)(th_rt_env *env, int64_t type, th_rt_view *view,
                                              void *packed);

#endif
