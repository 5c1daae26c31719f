// A job is cut into chunks, and each thread is dealt an equal hand of them, so that from job to job
// it meets the same data. A thread that finishes its own hand takes from the others. The caller
// therefore waits only for chunks that have been started, never for a thread to wake up.
#include "runtime/pool.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
  MAX_THREADS = 256,
  CHUNKS_PER_THREAD = 8,
  SPINS = 4096, // about 100 microseconds
  STACK_BYTES = 4 << 20,
  CACHE_LINE = 64,
};

typedef struct {
  _Alignas(CACHE_LINE) atomic_int unclaimed; // chunks left in this thread's hand
  th_rt_pool *pool;
  pthread_t thread;
} Member;

struct th_rt_pool {
  int threads;
  atomic_bool in_use, stopping;
  bool is_started;
  int workers;
  sem_t wake;

  // Whoever has claimed a chunk may read the job, which cannot end before that chunk does.
  _Alignas(CACHE_LINE) atomic_uint jobs_posted;
  atomic_int sleepers;
  th_rt_tasks *tasks;
  void *closure;
  int64_t count, chunks;

  _Alignas(CACHE_LINE) atomic_int chunks_done;
  Member members[]; // the caller comes first
};

// Does chunks until none is unclaimed, and returns how many.
static int do_chunks(th_rt_pool *pool, int self) {
  int done = 0;
  for (int i = 0; i < pool->threads; i++) {
    int owner = (self + i) % pool->threads;
    atomic_int *unclaimed = &pool->members[owner].unclaimed;
    for (int left = atomic_load(unclaimed); left > 0;) {
      if (!atomic_compare_exchange_weak(unclaimed, &left, left - 1))
        continue;
      int64_t chunk = th_rt_share(pool->chunks, pool->threads, owner + 1) - left--;
      pool->tasks(pool->closure, th_rt_share(pool->count, pool->chunks, chunk),
                  th_rt_share(pool->count, pool->chunks, chunk + 1));
      done++;
    }
  }
  return done;
}

// May return early: a post meant for a worker that did not go to sleep wakes the next one that
// does.
static void wait_for_job(th_rt_pool *pool, unsigned jobs_seen) {
  for (int spin = 0; spin < SPINS; spin++) {
    if (atomic_load_explicit(&pool->jobs_posted, memory_order_relaxed) != jobs_seen)
      return;
    th_rt_relax();
  }
  atomic_fetch_add(&pool->sleepers, 1);
  if (atomic_load(&pool->jobs_posted) == jobs_seen)
    sem_wait(&pool->wake);
}

static void announce_job(th_rt_pool *pool) {
  atomic_fetch_add(&pool->jobs_posted, 1);
  for (int sleepers = atomic_exchange(&pool->sleepers, 0); sleepers > 0; sleepers--)
    sem_post(&pool->wake);
}

static void *work(void *argument) {
  Member *member = argument;
  th_rt_pool *pool = member->pool;
  for (;;) {
    unsigned jobs_seen = atomic_load(&pool->jobs_posted);
    if (atomic_load(&pool->stopping))
      return NULL;
    int done = do_chunks(pool, (int)(member - pool->members));
    if (done)
      atomic_fetch_add(&pool->chunks_done, done);
    wait_for_job(pool, jobs_seen);
  }
}

// Starts as many workers as the system allows. They leave the host's signals to its own threads.
static void start_workers(th_rt_pool *pool) {
  pthread_attr_t attributes;
  sigset_t all, previous;
  pool->is_started = true;
  pool->workers = 0;
  atomic_store(&pool->sleepers, 0);
  if (sem_init(&pool->wake, 0, 0) != 0 || pthread_attr_init(&attributes) != 0)
    return;
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  for (Member *member = pool->members + 1; member < pool->members + pool->threads; member++) {
    if (pthread_create(&member->thread, &attributes, work, member) != 0)
      break;
    pool->workers++;
  }
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy(&attributes);
}

void th_rt_pool_start(th_rt_pool *pool) {
  if (atomic_exchange(&pool->in_use, true))
    return;
  if (!pool->is_started)
    start_workers(pool);
  atomic_store(&pool->in_use, false);
}

void th_rt_pool_run(void *state, th_rt_tasks *tasks, void *closure, int64_t count) {
  th_rt_pool *pool = state;
  if (count < 2 || pool->threads < 2 || atomic_exchange(&pool->in_use, true)) {
    if (count > 0)
      tasks(closure, 0, count);
    return;
  }
  if (!pool->is_started)
    start_workers(pool);

  int chunks = (int)th_rt_min(count, (int64_t)pool->threads * CHUNKS_PER_THREAD);
  pool->tasks = tasks;
  pool->closure = closure;
  pool->count = count;
  pool->chunks = chunks;
  atomic_store_explicit(&pool->chunks_done, 0, memory_order_relaxed);
  for (int i = 0; i < pool->threads; i++) {
    int64_t hand =
        th_rt_share(chunks, pool->threads, i + 1) - th_rt_share(chunks, pool->threads, i);
    atomic_store_explicit(&pool->members[i].unclaimed, (int)hand, memory_order_release);
  }
  announce_job(pool);

  int left_to_workers = chunks - do_chunks(pool, 0);
  for (int64_t spin = 0; atomic_load(&pool->chunks_done) < left_to_workers; spin++) {
    if (spin < SPINS)
      th_rt_relax();
    else
      sched_yield();
  }
  atomic_store_explicit(&pool->in_use, false, memory_order_release);
}

void th_rt_pool_forget_threads(th_rt_pool *pool) {
  pool->is_started = false;
  atomic_store(&pool->in_use, false);
  for (int i = 0; i < pool->threads; i++)
    atomic_store(&pool->members[i].unclaimed, 0);
}

th_rt_pool *th_rt_pool_create(int64_t threads) {
  threads = th_rt_min(threads > 0 ? threads : th_rt_usable_processors(), MAX_THREADS);
  size_t bytes = sizeof(th_rt_pool) + (size_t)threads * sizeof(Member);
  th_rt_pool *pool = aligned_alloc(CACHE_LINE, bytes);
  if (!pool)
    return NULL;
  memset(pool, 0, bytes);
  pool->threads = (int)threads;
  for (int i = 0; i < threads; i++)
    pool->members[i].pool = pool;
  return pool;
}

void th_rt_pool_destroy(th_rt_pool *pool) {
  if (pool && pool->is_started) {
    atomic_store(&pool->stopping, true);
    announce_job(pool);
    for (int i = 1; i <= pool->workers; i++)
      pthread_join(pool->members[i].thread, NULL);
    sem_destroy(&pool->wake);
  }
  free(pool);
}

int64_t th_rt_pool_threads(const th_rt_pool *pool) { return pool->threads; }
