// The memory of buffers and workspaces. malloc hands large blocks back to the system, which must
// then clear and map them for every call, so the latest few are kept for reuse.
#include "plugin.h"

#include <sys/mman.h>

enum { SMALLEST_KEPT = 64 << 10, MOST_KEPT = 64, MOST_KEPT_BYTES = 256 << 20, HUGE_PAGE = 2 << 20 };

static struct {
  pthread_mutex_t lock;
  pjrt_storage *blocks[MOST_KEPT]; // the latest last
  int count;
  size_t bytes;
} spare = {.lock = PTHREAD_MUTEX_INITIALIZER};

static pjrt_storage *take_spare(int index) {
  pjrt_storage *block = spare.blocks[index];
  for (int i = index + 1; i < spare.count; i++)
    spare.blocks[i - 1] = spare.blocks[i];
  spare.count--;
  spare.bytes -= block->capacity;
  return block;
}

static pjrt_storage *reuse(size_t size) {
  pjrt_storage *block = NULL;
  pthread_mutex_lock(&spare.lock);
  for (int i = spare.count - 1; i >= 0 && !block; i--)
    if (spare.blocks[i]->capacity >= size && spare.blocks[i]->capacity <= size + size / 4)
      block = take_spare(i);
  pthread_mutex_unlock(&spare.lock);
  return block;
}

static void keep(pjrt_storage *block) {
  pthread_mutex_lock(&spare.lock);
  while (spare.count == MOST_KEPT || spare.bytes + block->capacity > MOST_KEPT_BYTES)
    free(take_spare(0));
  spare.blocks[spare.count++] = block;
  spare.bytes += block->capacity;
  pthread_mutex_unlock(&spare.lock);
}

static char *align_up(char *at, size_t alignment) {
  return at + (-(uintptr_t)at & (alignment - 1));
}

static pjrt_storage *allocate(size_t size) {
  pjrt_storage *storage =
      size < PTRDIFF_MAX ? malloc(sizeof *storage + TH_WORKSPACE_ALIGNMENT + size) : NULL;
  if (!storage)
    return NULL;
  *storage = (pjrt_storage){.data = align_up((char *)(storage + 1), TH_WORKSPACE_ALIGNMENT),
                            .capacity = size ? size : 1};
  // One fault then maps 512 pages. It is only advice, so failing is harmless.
  if (size >= 2 * (size_t)HUGE_PAGE)
    madvise(align_up(storage->data, HUGE_PAGE), (size - HUGE_PAGE) & -(size_t)HUGE_PAGE,
            MADV_HUGEPAGE);
  return storage;
}

pjrt_storage *pjrt_storage_create(size_t size) {
  pjrt_storage *storage = size >= SMALLEST_KEPT ? reuse(size) : NULL;
  if (storage || (storage = allocate(size)))
    atomic_init(&storage->references, 1);
  return storage;
}

pjrt_storage *pjrt_storage_borrow(void *data, void (*release)(void *, void *), void *owner) {
  pjrt_storage *storage = malloc(sizeof *storage);
  if (storage)
    *storage = (pjrt_storage){1, data, 0, release, owner};
  return storage;
}

void pjrt_storage_release(pjrt_storage *storage) {
  if (!storage || --storage->references)
    return;
  if (storage->release)
    storage->release(storage->data, storage->owner);
  if (storage->capacity >= SMALLEST_KEPT && storage->capacity <= MOST_KEPT_BYTES)
    keep(storage);
  else
    free(storage);
}
