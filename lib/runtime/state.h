// All that one running call owns. Generated code passes it around as its th_rt_env, and the kernels
// of heap.c, recursion.c and profile.c see the rest.
#ifndef TINYHLO_RUNTIME_STATE_H
#define TINYHLO_RUNTIME_STATE_H

#include "runtime/env.h"

typedef struct th_rt_timing {
  int64_t runs, nanoseconds;
  double flops;
  int64_t end_site;
} th_rt_timing;

// What recursion knows of the calling thread's stack. Each call starts with all zeros.
typedef struct th_rt_stack {
  int64_t depth;
  uintptr_t start, floor; // where it began, and the lowest address that it may use
  int knows_floor;
} th_rt_stack;

typedef struct th_rt_state {
  th_rt_env env;
  struct th_rt_block *blocks;        // what memref.alloc has handed out
  struct th_rt_block *scoped_blocks; // and memref.alloca
  int64_t scoped_count;
  th_rt_stack stack;
  th_rt_timing *timings; // one for each site, by its number
  int64_t timed_site;    // whose clock is running
} th_rt_state;

#endif
