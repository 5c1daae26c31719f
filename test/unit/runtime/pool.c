#include "runtime/pool.h"

#include "buffers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/wait.h>

enum { TASKS = 100 };

static void count_visits(void *closure, int64_t begin, int64_t end) {
  for (int64_t i = begin; i < end; i++)
    ((int *)closure)[i]++;
}

static void *run_many_jobs(void *pool) {
  for (int job = 0; job < 3000; job++) {
    int visits[TASKS] = {0}, count = job % TASKS;
    th_rt_pool_run(pool, count_visits, visits, count);
    for (int i = 0; i < TASKS; i++)
      REQUIRE(visits[i] == (i < count), "task %d of %d ran %d times", i, count, visits[i]);
  }
  return NULL;
}

// Returns only if two threads are inside at once.
static void meet(void *closure, int64_t begin, int64_t end) {
  atomic_fetch_add((atomic_int *)closure, begin < end);
  while (atomic_load((atomic_int *)closure) < 2)
    sched_yield();
}

static int run_meeting(th_rt_pool *pool) {
  atomic_int arrivals = 0;
  th_rt_pool_run(pool, meet, &arrivals, 2);
  return arrivals;
}

LOOP_TEST(does_each_task_once, 5) {
  th_rt_pool *pool = th_rt_pool_create(_i);
  ck_assert(_i ? th_rt_pool_threads(pool) == _i : th_rt_pool_threads(pool) > 0);
  run_many_jobs(pool);
  th_rt_pool_destroy(pool);
}

TEST(serves_several_callers) {
  th_rt_pool *pool = th_rt_pool_create(2);
  pthread_t other;
  ck_assert_int_eq(pthread_create(&other, NULL, run_many_jobs, pool), 0);
  run_many_jobs(pool);
  pthread_join(other, NULL);
  th_rt_pool_destroy(pool);
}

TEST(wakes_sleeping_workers) {
  th_rt_pool *pool = th_rt_pool_create(2);
  for (int job = 0; job < 3; job++) {
    ck_assert_int_eq(run_meeting(pool), 2);
    usleep(5000);
  }
  th_rt_pool_destroy(pool);
}

// ThreadSanitizer does not let the child of a threaded process start threads.
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define UNDER_THREAD_SANITIZER
#endif
#endif
#if !defined(__SANITIZE_THREAD__) && !defined(UNDER_THREAD_SANITIZER)
TEST(gets_new_workers_after_a_fork) {
  th_rt_pool *pool = th_rt_pool_create(2);
  run_meeting(pool);
  pid_t child = fork();
  if (child == 0) {
    th_rt_pool_forget_threads(pool);
    run_many_jobs(pool);
    int arrivals = run_meeting(pool);
    th_rt_pool_destroy(pool);
    _exit(arrivals != 2);
  }
  int status;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert_int_eq(status, 0);
  th_rt_pool_destroy(pool);
}
#endif

typedef struct {
  th_rt_env env;
  int visits[TASKS][TASKS];
} Nest;

static void run_inner_loops(void *closure, int64_t begin, int64_t end) {
  Nest *nest = closure;
  for (int64_t i = begin; i < end; i++)
    th_rt_parallel_for(&nest->env, count_visits, nest->visits[i], TASKS);
}

TEST(loops_nest) {
  th_rt_pool *pool = th_rt_pool_create(3);
  Nest nest = {.env = {.scheduler = th_rt_pool_run, .scheduler_state = pool, .threads = 3}};
  th_rt_parallel_for(&nest.env, run_inner_loops, &nest, TASKS);
  for (int i = 0; i < TASKS * TASKS; i++)
    REQUIRE(nest.visits[i / TASKS][i % TASKS] == 1, "task %d", i);
  ck_assert(nest.env.scheduler == th_rt_pool_run && nest.env.threads == 3);
  th_rt_pool_destroy(pool);
}
