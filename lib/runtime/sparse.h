// JAX's cpu_csr_sparse_dense_ffi: a matrix in compressed sparse rows times a dense vector or a
// row-major matrix. Its buffers are the stored values, the rows' starts, the values' columns, the
// dense operand and the result.
#ifndef TINYHLO_RUNTIME_SPARSE_H
#define TINYHLO_RUNTIME_SPARSE_H

#include "runtime/blas.h"
#include "runtime/custom_call.h"

#define TH_RT_SPARSE_TARGET "cpu_csr_sparse_dense_ffi"

// Whether the buffers' types are those of such a product.
TH_RT_KERNEL int th_rt_is_sparse_product(const th_rt_call_descriptor *descriptor,
                                         const th_rt_buffer *buffers);

// An entry that is out of range counts as 0, which is how JAX pads a sparse array.
TH_RT_KERNEL void th_rt_sparse_product(const th_rt_blas_kernels *kernels, th_rt_env *env,
                                       const th_rt_buffer *buffers);

#endif
