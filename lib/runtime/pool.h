// The default scheduler: a small pool of threads.
#ifndef TINYHLO_RUNTIME_POOL_H
#define TINYHLO_RUNTIME_POOL_H

#include "runtime/env.h"

// For each round of a busy wait.
static inline void th_rt_relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

typedef struct th_rt_pool th_rt_pool;

// `threads` counts the caller, and 0 means th_rt_usable_processors. No thread starts
// before the first job. Returns NULL if memory runs out.
th_rt_pool *th_rt_pool_create(int64_t threads);

// No job may be running. Takes NULL too.
void th_rt_pool_destroy(th_rt_pool *pool);

int64_t th_rt_pool_threads(const th_rt_pool *pool);

// Starts the threads now, if no job has.
void th_rt_pool_start(th_rt_pool *pool);

// A th_rt_scheduler whose state is a pool. Any thread may call it; one that finds the pool in use,
// or without threads, does its tasks itself.
void th_rt_pool_run(void *state, th_rt_tasks *tasks, void *closure, int64_t count);

// For the child of a fork, which has none of the workers or callers. Its next job starts new ones.
void th_rt_pool_forget_threads(th_rt_pool *pool);

// ---- pool_size.c

// How many processors the process may run on, and has the quota for.
int64_t th_rt_usable_processors(void);
// The processors' worth of time that its cgroups allow, rounded up, or INT64_MAX. `root` goes
// before the paths of /proc and /sys.
int64_t th_rt_cpu_quota(const char *root);

#endif
