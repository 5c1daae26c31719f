// Keeps a recursive program within its thread's stack.
#ifndef TINYHLO_RUNTIME_RECURSION_H
#define TINYHLO_RUNTIME_RECURSION_H

#include "runtime/state.h"

enum { TH_RT_MAX_DEPTH = 10000 };

// Comes before a recursive call, which with all that it calls uses at most `need` bytes of stack
// until the next one. If that would go too deep, the call fails under `site` and the result is 0.
TH_RT_KERNEL int th_rt_descend(th_rt_state *state, int64_t site, int64_t need);
// Comes after the call.
TH_RT_KERNEL void th_rt_ascend(th_rt_state *state);

#endif
