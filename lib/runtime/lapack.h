// JAX's custom calls lapack_{s,d,c,z}NAME_ffi, by the convention of custom_call.h, on the system's
// LAPACK. Each takes batches of column-major matrices.
//
// The library is loaded when a call first needs it. A standalone program links it instead, with
// -llapack -lblas.
#ifndef TINYHLO_RUNTIME_LAPACK_H
#define TINYHLO_RUNTIME_LAPACK_H

#include "runtime/custom_call.h"

// Whether a custom call's target is one of these.
TH_RT_KERNEL int th_rt_is_lapack_target(const char *name);

// How much scratch the call needs, aligned to 8 bytes; or -1 if its buffers or options are not
// what the routine takes. Reads only the buffers' types.
TH_RT_KERNEL int64_t th_rt_lapack_scratch_bytes(const th_rt_call_descriptor *descriptor,
                                                const th_rt_buffer *buffers);

// For a call that th_rt_lapack_scratch_bytes accepts. A result may be the operand that it starts as
// a copy of.
TH_RT_KERNEL void th_rt_lapack(th_rt_env *env, int64_t site,
                               const th_rt_call_descriptor *descriptor, const th_rt_buffer *buffers,
                               void *scratch);

#endif
