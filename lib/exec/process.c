// The library's only global state. Pools are listed so that a child can start their threads anew.
#include "exec/process.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct listed_pool {
  th_rt_pool *pool;
  int users;
  struct listed_pool *next;
} listed_pool;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static listed_pool *pools, *shared;
static unsigned generation = 1;

void th_process_lock(void) { pthread_mutex_lock(&lock); }
void th_process_unlock(void) { pthread_mutex_unlock(&lock); }
unsigned th_process_generation(void) { return generation; }

static void start_child(void) {
  generation++;
  for (listed_pool *entry = pools; entry; entry = entry->next)
    th_rt_pool_forget_threads(entry->pool);
  th_process_unlock();
}

// Registering on first use would race with a fork that is under way.
__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(th_process_lock, th_process_unlock, start_child);
}

static listed_pool *add_pool(int threads) {
  listed_pool *entry = malloc(sizeof *entry);
  th_rt_pool *pool = entry ? th_rt_pool_create(threads) : NULL;
  if (!pool) {
    free(entry);
    return NULL;
  }
  *entry = (listed_pool){pool, .next = pools};
  return pools = entry;
}

th_rt_pool *th_process_acquire_pool(int threads) {
  th_process_lock();
  listed_pool *entry = !threads && shared ? shared : add_pool(threads);
  if (entry)
    entry->users++;
  if (!threads)
    shared = entry;
  th_process_unlock();
  return entry ? entry->pool : NULL;
}

void th_process_release_pool(th_rt_pool *pool) {
  if (!pool)
    return;
  th_process_lock();
  listed_pool **link = &pools;
  while ((*link)->pool != pool)
    link = &(*link)->next;
  listed_pool *entry = *link;
  if (!--entry->users) {
    *link = entry->next;
    shared = entry == shared ? NULL : shared;
    th_rt_pool_destroy(pool);
    free(entry);
  }
  th_process_unlock();
}
