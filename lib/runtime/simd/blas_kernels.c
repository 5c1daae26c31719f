// The kernels of blas.h for each element type, and the entry through which a call gets them.
#include "runtime/lanes.h"
#include "runtime/lapack.h"
#include "runtime/simd/tile.h"

enum {
  BLAS_DEPTH = 256,         // real numbers in a slice of a product's depth
  BLAS_GATHERED = 24,       // columns of a complex `b` that are made contiguous at a time
  BLAS_VECTOR_DEPTH = 1024, // terms of a vector product that are summed in the elements' precision
  BLAS_SWEEP = 4,           // columns that pass by a vector together
};

#define BLAS_TYPE f32
#define BLAS_REAL f32
#define BLAS_PARTS 1
#include "runtime/simd/blas_template.h"

#define BLAS_TYPE f64
#define BLAS_REAL f64
#define BLAS_PARTS 1
#include "runtime/simd/blas_template.h"

#define BLAS_TYPE c64
#define BLAS_REAL f32
#define BLAS_PARTS 2
#include "runtime/simd/blas_template.h"

#define BLAS_TYPE c128
#define BLAS_REAL f64
#define BLAS_PARTS 2
#include "runtime/simd/blas_template.h"

#define BLAS_KERNELS(type, part_bytes, is_complex)                                                 \
  {                                                                                                \
    part_bytes, is_complex, (part_bytes) << (is_complex), blas_add_multiple_##type,                \
        blas_add_block_product_##type, blas_add_vector_product_##type,                             \
        blas_add_hermitian_columns_##type, blas_apply_triangle_##type, blas_cholesky_##type,       \
        blas_lu_##type                                                                             \
  }

TH_RT_KERNEL void TH_RT_NAME(th_rt_lapack)(th_rt_env *env, int64_t site,
                                           const th_rt_call_descriptor *descriptor,
                                           const th_rt_buffer *buffers, void *scratch) {
  static const th_rt_blas_kernels kernels[TH_RT_BLAS_TYPES] = {
      BLAS_KERNELS(f32, 4, 0), BLAS_KERNELS(f64, 8, 0), BLAS_KERNELS(c64, 4, 1),
      BLAS_KERNELS(c128, 8, 1)};
  th_rt_run_lapack(kernels, env, site, descriptor, buffers, scratch);
}
