// The heap behind memref.alloc and a large memref.alloca. Only programs that are written at the
// loop level use it.
#ifndef TINYHLO_RUNTIME_HEAP_H
#define TINYHLO_RUNTIME_HEAP_H

#include "runtime/state.h"

// Zeroed, and aligned to 64 bytes. If `size` is negative or too large, the call fails under `site`
// and the result is NULL.
TH_RT_KERNEL void *th_rt_allocate(th_rt_state *state, int64_t site, int64_t size);
// Ignores memory that is not, or no longer, from th_rt_allocate.
TH_RT_KERNEL void th_rt_release(th_rt_state *state, void *memory);
// The same as th_rt_allocate, but the memory lasts only until the latest open scope closes.
TH_RT_KERNEL void *th_rt_allocate_in_scope(th_rt_state *state, int64_t site, int64_t size);
TH_RT_KERNEL int64_t th_rt_open_scope(const th_rt_state *state);
TH_RT_KERNEL void th_rt_close_scope(th_rt_state *state, int64_t scope);
// Frees what a call has left allocated.
TH_RT_KERNEL void th_rt_release_all(th_rt_state *state);
TH_RT_KERNEL int th_rt_has_failed(const th_rt_state *state);

#endif
