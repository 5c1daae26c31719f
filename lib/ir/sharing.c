// Making and freeing shared memory, and the links between contexts, which lie in it.
#include "ir/sharing.h"

#include "ir/attr.h"
#include "ir/shared_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void add_owner(th_context *owner, th_shared *shared) {
  TH_PUSH(&owner->arena, &owner->shared, shared);
  atomic_fetch_add(&shared->owners, 1);
}

th_shared *th_shared_create(th_context *owner) {
  TH_PUSH(&owner->arena, &owner->shared, NULL);
  th_shared *shared = TH_LAST(&owner->shared) = calloc(1, sizeof *shared);
  if (!shared)
    th_heap_exhausted(&owner->heap);
  atomic_init(&shared->owners, 1);
  return shared;
}

// Stores the memory's heap in `shared`.
static void *allocate(th_context *owner, size_t size, th_shared **shared) {
  *shared = th_shared_create(owner);
  void *memory = th_heap_try_allocate(&(*shared)->heap, size);
  if (!memory)
    th_heap_exhausted(&owner->heap);
  return memory;
}

// ---- Large strings. The word before the node leads to its heap.

void *th_context_allocate_shared(th_context *context, size_t head, size_t size) {
  th_shared *shared;
  char *node = allocate(context, sizeof(th_shared *) + TH_CACHE_LINE + head + size, &shared);
  node += sizeof(th_shared *);
  node += -((uintptr_t)node + head) % TH_CACHE_LINE;
  ((th_shared **)node)[-1] = shared;
  return node;
}

th_shared *th_shared_of(th_attr *dense) {
  th_text bytes = th_attr_data(dense);
  if (bytes.size < TH_SHARED_STRING_SIZE)
    return NULL;
  const char *node = bytes.at - sizeof(int64_t) - sizeof(th_node);
  th_ints place = th_node_ints(dense);
  return place.count ? (th_shared *)(intptr_t)place.at[TH_DENSE_MEMORY]
                     : ((th_shared *const *)node)[-1];
}

bool th_context_share_data(th_context *owner, th_attr *dense) {
  th_shared *shared = th_shared_of(dense);
  if (shared)
    add_owner(owner, shared);
  return shared;
}

// ---- Bytes that are referred to

th_shared_bytes th_context_try_allocate_bytes(th_context *owner, size_t size) {
  th_shared *shared = th_shared_create(owner);
  char *memory =
      size < PTRDIFF_MAX ? th_heap_try_allocate(&shared->heap, size + TH_CACHE_LINE) : NULL;
  if (!memory)
    return (th_shared_bytes){0};
  return (th_shared_bytes){{memory + -(uintptr_t)memory % TH_CACHE_LINE, size}, shared};
}

static bool map(th_shared *shared, int descriptor) {
  struct stat file;
  if (fstat(descriptor, &file) != 0)
    return false;
  if (!S_ISREG(file.st_mode)) {
    errno = S_ISDIR(file.st_mode) ? EISDIR : ESPIPE;
    return false;
  }
  size_t size = (size_t)file.st_size;
  const char *pages = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : "";
  if (pages != MAP_FAILED)
    shared->mapping = (th_text){pages, size};
  return pages != MAP_FAILED;
}

th_shared_bytes th_context_map_file(th_context *owner, const char *path) {
  th_shared *shared = th_shared_create(owner);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    return (th_shared_bytes){0};
  bool is_mapped = map(shared, descriptor);
  int error = errno;
  close(descriptor);
  errno = error;
  return (th_shared_bytes){shared->mapping, is_mapped ? shared : NULL};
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

static void release(th_shared *shared) {
  if (!shared || atomic_fetch_sub(&shared->owners, 1) != 1)
    return;
  for (th_derivation *at = shared->derivations, *next; at; at = next) {
    next = at->next;
    release(at->result.memory);
  }
  if (shared->mapping.size)
    munmap((void *)shared->mapping.at, shared->mapping.size);
  th_heap_free_all(&shared->heap);
  free(shared);
}

void th_context_release_shared(th_context *context) {
  if (context->link) {
    atomic_store(&context->link->is_alive, false);
    while (add_reporters(context->link, 0))
      sched_yield();
  }
  for (int i = 0; i < context->shared.count; i++)
    release(context->shared.at[i]);
}
