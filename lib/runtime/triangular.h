// Cholesky factors and triangular solves, on dense batches of row-major matrices. A complex element
// is its real part followed by its imaginary part.
#ifndef TINYHLO_RUNTIME_TRIANGULAR_H
#define TINYHLO_RUNTIME_TRIANGULAR_H

#include "runtime/env.h"

enum { TH_RT_NO_TRANSPOSE, TH_RT_TRANSPOSE, TH_RT_ADJOINT };

typedef struct th_rt_triangular_descriptor {
  int64_t part_bytes; // 4 or 8: the size of a real number
  int64_t is_complex;
  int64_t batch, size; // `a` is [batch, size, size]
  int64_t lower;       // which triangle of `a` is read
  // Only a solve reads the rest. `b` is [batch, size, count] on the left side, else
  // [batch, count, size].
  int64_t count, left_side, unit_diagonal;
  int64_t transpose; // TH_RT_NO_TRANSPOSE, ...
} th_rt_triangular_descriptor;

// The other triangle becomes 0. A matrix that is not positive definite gives a triangle of NaNs.
// `out` may be `a`.
TH_RT_KERNEL void th_rt_cholesky(th_rt_env *env, const th_rt_triangular_descriptor *descriptor,
                                 void *out, const void *a);

// `out` may be `b`.
TH_RT_KERNEL void th_rt_triangular_solve(th_rt_env *env,
                                         const th_rt_triangular_descriptor *descriptor, void *out,
                                         const void *a, const void *b);

#endif
