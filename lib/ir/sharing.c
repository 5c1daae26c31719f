// Shared memory is a small heap with a count of the contexts that own it.
#include "ir/sharing.h"

#include "ir/node.h"
#include "tinyhlo/attr.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { CACHE_LINE = 64 };

typedef struct th_shared {
  atomic_int owners;
  th_heap heap;
} th_shared;

static void add_owner(th_context *owner, th_shared *shared) {
  TH_PUSH(&owner->arena, &owner->shared, shared);
  atomic_fetch_add(&shared->owners, 1);
}

// Stores the memory's heap in `shared`.
static void *allocate(th_context *owner, size_t size, th_shared **shared) {
  TH_PUSH(&owner->arena, &owner->shared, NULL);
  *shared = TH_LAST(&owner->shared) = calloc(1, sizeof **shared);
  if (*shared)
    atomic_init(&(*shared)->owners, 1);
  void *memory = *shared ? th_heap_try_allocate(&(*shared)->heap, size) : NULL;
  if (!memory)
    th_heap_exhausted(&owner->heap);
  return memory;
}

// ---- Large strings. The word before the node leads to its heap.

void *th_context_allocate_shared(th_context *context, size_t head, size_t size) {
  th_shared *shared;
  char *node = allocate(context, sizeof(th_shared *) + CACHE_LINE + head + size, &shared);
  node += sizeof(th_shared *);
  node += -((uintptr_t)node + head) % CACHE_LINE;
  ((th_shared **)node)[-1] = shared;
  return node;
}

bool th_context_share_data(th_context *owner, th_attr *dense) {
  th_text bytes = th_attr_data(dense);
  if (bytes.size < TH_SHARED_STRING_SIZE)
    return false;
  const char *node = bytes.at - sizeof(int64_t) - sizeof(th_node);
  add_owner(owner, ((th_shared *const *)node)[-1]);
  return true;
}

// ---- Links

struct th_context_link {
  th_shared *shared;
  atomic_bool is_alive;
  // The id of a process, above the number of its threads that may be in the handler. The child of
  // a fork has none of its parent's threads, so it disregards their count.
  _Atomic uint64_t reporters;
  // The context's own fields change while it folds.
  th_diagnostic_handler *handler;
  void *handler_data;
};

th_context_link *th_context_link_to(th_context *owner, th_context *target) {
  if (!target->link) {
    th_shared *shared;
    target->link = allocate(target, sizeof *target->link, &shared);
    *target->link = (th_context_link){shared, .is_alive = true};
    th_context_update_link(target);
  }
  add_owner(owner, target->link->shared);
  return target->link;
}

bool th_link_is_alive(const th_context_link *link) { return atomic_load(&link->is_alive); }

// Returns the new count.
static uint32_t add_reporters(th_context_link *link, int change) {
  uint64_t process = (uint64_t)getpid(), old = atomic_load(&link->reporters);
  uint32_t count;
  do
    count = old >> 32 == process ? (uint32_t)old + change : change > 0;
  while (!atomic_compare_exchange_weak(&link->reporters, &old, process << 32 | count));
  return count;
}

void th_link_report(th_context_link *link, th_attr *location, const char *message) {
  if (!th_link_is_alive(link))
    return;
  add_reporters(link, 1);
  if (th_link_is_alive(link) && link->handler)
    link->handler(link->handler_data, TH_ERROR, location, message);
  add_reporters(link, -1);
}

void th_context_update_link(th_context *context) {
  if (!context->link)
    return;
  context->link->handler = context->handler;
  context->link->handler_data = context->handler_data;
}

void th_context_release_shared(th_context *context) {
  if (context->link) {
    atomic_store(&context->link->is_alive, false);
    while (add_reporters(context->link, 0))
      sched_yield();
  }
  for (int i = 0; i < context->shared.count; i++) {
    th_shared *shared = context->shared.at[i];
    if (shared && atomic_fetch_sub(&shared->owners, 1) == 1) {
      th_heap_free_all(&shared->heap);
      free(shared);
    }
  }
}
