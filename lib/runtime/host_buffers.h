// Lets a function of the host's, which takes only row-major buffers, be given any memref.
#ifndef TINYHLO_RUNTIME_HOST_BUFFERS_H
#define TINYHLO_RUNTIME_HOST_BUFFERS_H

#include "runtime/custom_call.h"
#include "runtime/state.h"

// Returns `data` if it is row-major, and else a copy that is. If there is no memory for that, the
// call fails under `site` and the result is NULL. `strides` count elements of `size` bytes.
TH_RT_KERNEL void *th_rt_lend(th_rt_state *state, int64_t site, const th_rt_buffer_type *type,
                              const int64_t *strides, int64_t size, void *data);
// Stores in `data` the elements that the host has changed in `lent`, and frees that.
TH_RT_KERNEL void th_rt_take_back(th_rt_state *state, const th_rt_buffer_type *type,
                                  const int64_t *strides, int64_t size, void *data, void *lent);

#endif
