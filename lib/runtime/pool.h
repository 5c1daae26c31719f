// The default scheduler: a small pool of threads.
#ifndef TINYHLO_RUNTIME_POOL_H
#define TINYHLO_RUNTIME_POOL_H

#include "runtime/env.h"

typedef struct th_rt_pool th_rt_pool;

// `threads` counts the caller, and 0 means as many as the process may run on. No thread starts
// before the first job. Returns NULL if memory runs out.
th_rt_pool *th_rt_pool_create(int64_t threads);

// No job may be running. Takes NULL too.
void th_rt_pool_destroy(th_rt_pool *pool);

int64_t th_rt_pool_threads(const th_rt_pool *pool);

// A th_rt_scheduler whose state is a pool. Any thread may call it; one that finds the pool in use,
// or without threads, does its tasks itself. It also works in the child of a fork.
void th_rt_pool_run(void *state, th_rt_tasks *tasks, void *closure, int64_t count);

#endif
