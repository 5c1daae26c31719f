// The calls that a profiled program makes around each fusion and kernel. They do not nest.
#ifndef TINYHLO_RUNTIME_PROFILE_H
#define TINYHLO_RUNTIME_PROFILE_H

#include "runtime/state.h"

TH_RT_KERNEL void th_rt_profile_begin(th_rt_state *state, int64_t site);
TH_RT_KERNEL void th_rt_profile_end(th_rt_state *state, int64_t site, int64_t flops);

#endif
