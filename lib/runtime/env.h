// What a running program knows of the world around it. Every generated function takes one, and so
// does every kernel that uses threads, draws random numbers or can fail.
#ifndef TINYHLO_RUNTIME_ENV_H
#define TINYHLO_RUNTIME_ENV_H

#include "runtime/float_mode.h"
#include "runtime/kernel.h"

// Does the tasks from `begin` up to `end`.
typedef void th_rt_tasks(void *closure, int64_t begin, int64_t end);

// Has each task from 0 up to `count` done once, in any order, and returns when all are done.
typedef void th_rt_scheduler(void *state, th_rt_tasks *tasks, void *closure, int64_t count);

typedef struct th_rt_env {
  // Set when the call is cancelled or has failed. Loops poll it. NULL outside a call.
  volatile int *stop;
  unsigned char *globals;     // the mutable ones, which last as long as the instance
  th_rt_float_mode host_mode; // in which the scheduler and the targets run

  th_rt_scheduler *scheduler; // NULL runs everything on the calling thread
  void *scheduler_state;
  int64_t threads; // a hint for splitting work, which must never change a result

  uint64_t seed;       // of the random ops that have none of their own
  uint64_t calls_made; // moves the random streams on from one call to the next
  uint64_t draws;      // counts the random ops that this call has run; starts each call at 0

  const struct th_rt_target *targets; // of custom calls; see custom_call.h

  // The first failure of a call. The program runs on to its next poll, and its results mean
  // nothing.
  int64_t failed_site; // 0, or the number that the compiler gave the op that failed
  char failure[512];
} th_rt_env;

// `stop` is the flag through which the host cancels.
static inline void th_rt_begin_call(th_rt_env *env, volatile int *stop) {
  env->stop = stop;
  env->draws = 0;
  env->failed_site = 0;
  env->failure[0] = 0;
  env->host_mode = th_rt_swap_float_mode(TH_RT_DEFAULT_FLOAT_MODE);
}

// Another thread or a signal handler may be setting the flag.
static inline int th_rt_is_stopping(const th_rt_env *env) {
#if defined(__GNUC__) && !defined(__TINYC__)
  return env->stop && __atomic_load_n(env->stop, __ATOMIC_RELAXED);
#else
  return env->stop && *env->stop;
#endif
}

static inline void th_rt_set_stop(volatile int *stop, int value) {
#if defined(__GNUC__) && !defined(__TINYC__)
  __atomic_store_n(stop, value, __ATOMIC_RELAXED);
#else
  *stop = value;
#endif
}

// Returns whether the call has succeeded. One that was cancelled has a failure but no site.
static inline int th_rt_end_call(th_rt_env *env) {
  th_rt_swap_float_mode(env->host_mode);
  if (!th_rt_is_stopping(env))
    return !env->failed_site;
  th_rt_set_stop(env->stop, 0);
  if (!env->failed_site)
    strcpy(env->failure, "the call was cancelled");
  return 0;
}

typedef struct {
  th_rt_tasks *tasks;
  void *closure;
} th_rt_scheduled;

// A scheduler's threads may be in any floating-point mode.
static inline void th_rt_run_scheduled(void *data, int64_t begin, int64_t end) {
  const th_rt_scheduled *job = data;
  th_rt_float_mode mode = th_rt_swap_float_mode(TH_RT_DEFAULT_FLOAT_MODE);
  job->tasks(job->closure, begin, end);
  th_rt_swap_float_mode(mode);
}

// Runs the tasks through the scheduler. While they run, `env` has no scheduler and one thread, so a
// task may call any kernel, which then stays on the task's thread.
static inline void th_rt_parallel_for(th_rt_env *env, th_rt_tasks *tasks, void *closure,
                                      int64_t count) {
  th_rt_scheduler *scheduler = env->scheduler;
  int64_t threads = env->threads;
  if (!scheduler || count < 2) {
    if (count > 0)
      tasks(closure, 0, count);
    return;
  }
  env->scheduler = NULL;
  env->threads = 1;
  th_rt_scheduled job = {tasks, closure};
  th_rt_float_mode mode = th_rt_swap_float_mode(env->host_mode);
  scheduler(env->scheduler_state, th_rt_run_scheduled, &job, count);
  env->host_mode = th_rt_swap_float_mode(mode);
  env->scheduler = scheduler;
  env->threads = threads;
}

// Work below this, in units of about a cycle, is done sooner than a second thread could join it.
enum { TH_RT_PARALLEL_COST = 1 << 16 };

// The same, but on the calling thread alone when all the tasks together cost little.
static inline void th_rt_parallel_if_costly(th_rt_env *env, th_rt_tasks *tasks, void *closure,
                                            int64_t count, int64_t cost) {
  if (cost >= TH_RT_PARALLEL_COST)
    th_rt_parallel_for(env, tasks, closure, count);
  else if (count > 0)
    tasks(closure, 0, count);
}

#endif
