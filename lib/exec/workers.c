// A worker is a pool, and from its first job on another's behalf a thread too. Idle ones form a
// list.
#include "exec/workers.h"

#include "exec/process.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>

enum { SPINS = 1 << 12 };

typedef struct worker {
  struct worker *next;
  th_rt_pool *pool;
  unsigned generation; // of the process in which its thread started, or 0
  sem_t start, done;
  th_worker_job *job;
  void *data;
  int index;
  bool spins;
} worker;

static worker *idle; // under the process's lock

static void wait_for(sem_t *signal, bool spins) {
  for (int round = 0; spins && round < SPINS; round++, th_rt_relax())
    if (!sem_trywait(signal))
      return;
  while (sem_wait(signal))
    continue;
}

static void *work(void *data) {
  worker *self = data;
  for (bool spins = false;;) {
    wait_for(&self->start, spins);
    spins = self->spins;
    self->job(self->data, self->index, self->pool);
    sem_post(&self->done);
  }
  return NULL;
}

// It leaves the host's signals to the host's own threads.
static bool start_thread(worker *self) {
  if (self->generation == th_process_generation())
    return true;
  sigset_t all, previous;
  pthread_t thread;
  sem_init(&self->start, 0, 0);
  sem_init(&self->done, 0, 0);
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  bool has_started = !pthread_create(&thread, NULL, work, self) && !pthread_detach(thread);
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  self->generation = has_started ? th_process_generation() : 0;
  return has_started;
}

static worker *hire(int threads) {
  th_process_lock();
  worker *hired = idle;
  idle = hired ? hired->next : NULL;
  th_process_unlock();
  if (!hired && !(hired = calloc(1, sizeof *hired)))
    return NULL;
  if (threads != (hired->pool ? th_rt_pool_threads(hired->pool) : 1)) {
    th_process_release_pool(hired->pool);
    hired->pool = threads > 1 ? th_process_acquire_pool(threads) : NULL;
  }
  return hired;
}

bool th_run_at_once(th_worker_job *job, void *data, int count, int threads_each, bool spins) {
  worker *team = NULL, *last = NULL;
  bool is_whole = true;
  for (int index = 0; index < count && is_whole; index++) {
    worker *hired = hire(threads_each);
    if (!(is_whole = hired))
      break;
    last = *(last ? &last->next : &team) = hired;
    hired->next = NULL;
    hired->job = job;
    hired->data = data;
    hired->index = index;
    hired->spins = spins;
    is_whole = !index || start_thread(hired);
  }
  if (!team)
    return false;
  if (is_whole) {
    for (worker *each = team->next; each; each = each->next)
      sem_post(&each->start);
    job(data, 0, team->pool);
    for (worker *each = team->next; each; each = each->next)
      wait_for(&each->done, spins);
  }
  th_process_lock();
  last->next = idle;
  idle = team;
  th_process_unlock();
  return is_whole;
}
