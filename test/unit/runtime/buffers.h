// Test data for kernels: random numbers, and buffers that fault on any access past their end.
#ifndef TINYHLO_TEST_BUFFERS_H
#define TINYHLO_TEST_BUFFERS_H

#include "runtime/env.h"
#include "unit.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

// ck_assert reports each success to the test's parent process, which is too slow for inner loops.
#define REQUIRE(condition, ...)                                                                    \
  do {                                                                                             \
    if (!(condition))                                                                              \
      ck_abort_msg(__VA_ARGS__);                                                                   \
  } while (0)

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

static inline uint64_t random_bits(uint64_t *state) {
  uint64_t bits = *state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

// From `low` to `high`, both included.
static inline int64_t random_between(uint64_t *state, int64_t low, int64_t high) {
  return low + (int64_t)(random_bits(state) % (uint64_t)(high - low + 1));
}

// Between -1 and 1.
static inline double random_real(uint64_t *state) {
  return (double)(int64_t)random_bits(state) * 0x1p-63;
}

static inline void random_fill(uint64_t *state, void *buffer, int64_t bytes) {
  for (int64_t i = 0; i < bytes; i++)
    ((uint8_t *)buffer)[i] = (uint8_t)random_bits(state);
}

// The end of at least `bytes` bytes of memory, which lasts as long as the test. A buffer of any
// smaller size is `end - size`.
static inline char *guarded_end(int64_t bytes) {
  int64_t page = sysconf(_SC_PAGESIZE), size = (bytes / page + 1) * page;
  char *start = mmap(NULL, size + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  REQUIRE(start != MAP_FAILED && mprotect(start + size, page, PROT_NONE) == 0, "out of memory");
  return start + size;
}

static inline void *guarded(int64_t bytes) { return guarded_end(bytes) - bytes; }

// Runs the tasks one at a time, last first, so that none can lean on its neighbours.
static inline void run_backwards(void *state, th_rt_tasks *tasks, void *closure, int64_t count) {
  (void)state;
  for (int64_t task = count; task > 0; task--)
    tasks(closure, task - 1, task);
}

#define BACKWARDS_ENV ((th_rt_env){.scheduler = run_backwards, .threads = 4})

#endif
