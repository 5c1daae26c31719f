// Each block is malloc's, behind a header that links it into its heap's list.
#include "support/heap.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

// Comes before the memory of each allocation, and keeps it aligned as malloc does.
typedef struct th_heap_block {
  _Alignas(max_align_t) struct th_heap_block *next;
  struct th_heap_block **link; // the pointer that points here
} th_heap_block;

static void *adopt(th_heap *heap, th_heap_block *block) {
  *block = (th_heap_block){heap->blocks, &heap->blocks};
  if (block->next)
    block->next->link = &block->next;
  heap->blocks = block;
  return block + 1;
}

static th_heap_block *disown(void *memory) {
  th_heap_block *block = (th_heap_block *)memory - 1;
  *block->link = block->next;
  if (block->next)
    block->next->link = block->link;
  return block;
}

// Faulting a large block in page by page costs more than filling it.
static void *prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  enum { PAGE = 4096 };
  size_t offset = (uintptr_t)memory % PAGE;
  if (size >= TH_HEAP_HUGE_BLOCK)
    madvise((void *)((uintptr_t)memory - offset), size + offset, MADV_HUGEPAGE);
#else
  (void)size;
#endif
  return memory;
}

void *th_heap_try_allocate(th_heap *heap, size_t size) {
  th_heap_block *block = size < PTRDIFF_MAX / 2 ? malloc(sizeof *block + size) : NULL;
  return block ? prefer_huge_pages(adopt(heap, block), size) : NULL;
}

void *th_heap_allocate(th_heap *heap, size_t size) {
  void *memory = th_heap_try_allocate(heap, size);
  if (!memory)
    th_heap_exhausted(heap);
  return memory;
}

void *th_heap_resize(th_heap *heap, void *memory, size_t size) {
  if (!memory || size >= PTRDIFF_MAX / 2)
    return th_heap_allocate(heap, size);
  th_heap_block *block = disown(memory);
  th_heap_block *resized = realloc(block, sizeof *block + size);
  if (resized)
    return adopt(heap, resized);
  adopt(heap, block);
  th_heap_exhausted(heap);
}

void th_heap_free(void *memory) {
  if (memory)
    free(disown(memory));
}

void th_heap_free_all(th_heap *heap) {
  for (th_heap_block *block = heap->blocks, *next; block; block = next) {
    next = block->next;
    free(block);
  }
  heap->blocks = NULL;
}

bool th_system_has_room(size_t size) {
  void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, size) == 0;
}

bool th_heap_guard(th_heap *heap, bool (*action)(void *data), void *data, bool *result) {
  jmp_buf guard;
  jmp_buf *outer = heap->guard;
  heap->guard = &guard;
  if (setjmp(guard)) {
    heap->guard = outer;
    return false;
  }
  *result = action(data);
  heap->guard = outer;
  return true;
}

void th_heap_exhausted(th_heap *heap) {
  if (!heap->guard)
    abort();
  longjmp(*heap->guard, 1);
}
