// The scheduler of standalone programs: threaded under -fopenmp, and otherwise absent.
#ifndef TINYHLO_RUNTIME_OPENMP_H
#define TINYHLO_RUNTIME_OPENMP_H

#include "runtime/env.h"

#ifdef _OPENMP
#include <omp.h>

#ifdef __unix__
#include <unistd.h>

// In the child of a fork, libgomp would wait for ever for the threads of the parent.
static inline int th_rt_openmp_has_threads(void) {
  static pid_t first_user;
  pid_t self = getpid(), user = 0;
  return __atomic_compare_exchange_n(&first_user, &user, self, 0, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED) ||
         user == self;
}
#else
static inline int th_rt_openmp_has_threads(void) { return 1; }
#endif

static inline void th_rt_openmp_run(void *state, th_rt_tasks *tasks, void *closure, int64_t count) {
  int64_t chunks = th_rt_min(count, 4 * (int64_t)omp_get_max_threads());
  (void)state;
  if (!th_rt_openmp_has_threads()) {
    tasks(closure, 0, count);
    return;
  }
#pragma omp parallel for schedule(dynamic)
  for (int64_t chunk = 0; chunk < chunks; chunk++)
    tasks(closure, th_rt_share(count, chunks, chunk), th_rt_share(count, chunks, chunk + 1));
}

static inline void th_rt_use_openmp(th_rt_env *env) {
  env->threads = omp_get_max_threads();
  env->scheduler = env->threads > 1 ? th_rt_openmp_run : NULL;
}
#else
static inline void th_rt_use_openmp(th_rt_env *env) {
  env->threads = 1;
  env->scheduler = NULL;
}
#endif

#endif
