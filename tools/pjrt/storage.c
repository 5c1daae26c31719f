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

static void destroy(pjrt_storage *storage) {
  if (storage->gpu)
    th_device_buffer_destroy(storage->data);
  free(storage);
}

// A GPU's buffer is copied whole, so it must have the very size.
static pjrt_storage *reuse(const th_device *gpu, size_t size) {
  pjrt_storage *block = NULL;
  pthread_mutex_lock(&spare.lock);
  for (int i = spare.count - 1; i >= 0 && !block; i--)
    if (spare.blocks[i]->gpu == gpu && spare.blocks[i]->capacity >= size &&
        spare.blocks[i]->capacity <= size + (gpu ? 0 : size / 4))
      block = take_spare(i);
  pthread_mutex_unlock(&spare.lock);
  return block;
}

static void keep(pjrt_storage *block) {
  pthread_mutex_lock(&spare.lock);
  while (spare.count == MOST_KEPT || spare.bytes + block->capacity > MOST_KEPT_BYTES)
    destroy(take_spare(0));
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

static pjrt_storage *allocate_on_gpu(th_device *gpu, size_t size) {
  pjrt_storage *storage = malloc(sizeof *storage);
  if (storage)
    *storage = (pjrt_storage){.data = th_device_buffer_create(gpu, size), gpu, size};
  if (storage && storage->data)
    return storage;
  free(storage);
  return NULL;
}

pjrt_storage *pjrt_storage_create(th_device *gpu, size_t size) {
  pjrt_storage *storage = gpu || size >= SMALLEST_KEPT ? reuse(gpu, size) : NULL;
  if (storage || (storage = gpu ? allocate_on_gpu(gpu, size) : allocate(size)))
    atomic_init(&storage->references, 1);
  return storage;
}

static bool copy_bytes(pjrt_storage *target, const pjrt_storage *source, size_t size) {
  if (!source->gpu)
    return target->gpu ? th_device_buffer_write(target->data, source->data)
                       : !size || memcpy(target->data, source->data, size);
  if (!target->gpu || target->gpu == source->gpu)
    return target->gpu ? th_device_buffer_copy(target->data, source->data)
                       : th_device_buffer_read(source->data, target->data);
  pjrt_storage *between = pjrt_storage_copy(NULL, source, size);
  bool is_copied = between && copy_bytes(target, between, size);
  pjrt_storage_release(between);
  return is_copied;
}

pjrt_storage *pjrt_storage_copy(th_device *gpu, const pjrt_storage *source, size_t size) {
  pjrt_storage *copy = pjrt_storage_create(gpu, size);
  if (!copy || copy_bytes(copy, source, size))
    return copy;
  pjrt_storage_release(copy);
  return NULL;
}

pjrt_storage *pjrt_storage_borrow(void *data, void (*release)(void *, void *), void *owner) {
  pjrt_storage *storage = malloc(sizeof *storage);
  if (storage)
    *storage = (pjrt_storage){1, data, NULL, 0, release, owner};
  return storage;
}

void pjrt_storage_release(pjrt_storage *storage) {
  if (!storage || --storage->references)
    return;
  if (storage->release)
    storage->release(storage->data, storage->owner);
  if (storage->capacity >= (storage->gpu ? 1 : SMALLEST_KEPT) &&
      storage->capacity <= MOST_KEPT_BYTES)
    keep(storage);
  else
    destroy(storage);
}
