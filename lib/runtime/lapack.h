// The custom calls that JAX makes for linear algebra on the CPU, by the convention of
// custom_call.h: lapack_{s,d,c,z}NAME_ffi and tridiagonal_solve_perturbed_ffi, which take batches
// of column-major matrices, and cpu_csr_sparse_dense_ffi.
//
// Cholesky, LU, the solves and the sparse product are kernels of our own. The rest are routines of
// the reference LAPACK; see fortran.h.
#ifndef TINYHLO_RUNTIME_LAPACK_H
#define TINYHLO_RUNTIME_LAPACK_H

#include "runtime/blas.h"
#include "runtime/custom_call.h"

// An option of the descriptor: the bytes of scratch that a batch may take so that threads can work
// on several matrices at once. There is always enough for one.
#define TH_RT_BATCH_SCRATCH_OPTION "batch_scratch_bytes"

// Whether a custom call's target is one of these.
TH_RT_KERNEL int th_rt_is_lapack_target(const char *name);
// Whether it is one that a standalone program must link a LAPACK for.
TH_RT_KERNEL int th_rt_target_needs_fortran(const char *name);

// How much scratch the call needs, aligned to 8 bytes; or -1 if its buffers or options are not
// what the routine takes. Reads only the buffers' types.
TH_RT_KERNEL int64_t th_rt_lapack_scratch_bytes(const th_rt_call_descriptor *descriptor,
                                                const th_rt_buffer *buffers);

// For a call that th_rt_lapack_scratch_bytes accepts. A result may be the operand that it starts as
// a copy of.
TH_RT_KERNEL void TH_RT_NAME(th_rt_lapack)(th_rt_env *env, int64_t site,
                                           const th_rt_call_descriptor *descriptor,
                                           const th_rt_buffer *buffers, void *scratch);

// The same, given one instruction set's kernels for each of the TH_RT_BLAS_TYPES.
TH_RT_KERNEL void th_rt_run_lapack(const th_rt_blas_kernels *kernels, th_rt_env *env, int64_t site,
                                   const th_rt_call_descriptor *descriptor,
                                   const th_rt_buffer *buffers, void *scratch);

#endif
