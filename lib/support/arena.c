// An arena's chunks double in size, and a large request gets one of its own.
#include "support/arena.h"

#include <limits.h>
#include <stdint.h>

// Chunks stay below the size at which malloc maps fresh pages, so a freed one is used again.
// Only an arena that has grown very large goes on in huge blocks.
enum { FIRST_CHUNK = 1024, LARGEST_CHUNK = 64 * 1024 };

// Under AddressSanitizer each allocation is a chunk of its own, so that its end is guarded.
#ifdef __SANITIZE_ADDRESS__
enum { SHARES_CHUNKS = false };
#else
enum { SHARES_CHUNKS = true };
#endif

typedef struct th_arena_chunk {
  struct th_arena_chunk *next;
} th_arena_chunk;

static char *add_chunk(th_arena *arena, size_t size) {
  if (size > SIZE_MAX / 2)
    th_heap_exhausted(arena->heap);
  th_arena_chunk *chunk = th_heap_allocate(arena->heap, sizeof *chunk + size);
  chunk->next = arena->chunks;
  arena->chunks = chunk;
  return (char *)(chunk + 1);
}

void *th_arena_allocate_chunk(th_arena *arena, size_t size) {
  if (arena->chunk_size < LARGEST_CHUNK)
    arena->chunk_size = arena->chunk_size ? 2 * arena->chunk_size : FIRST_CHUNK;
  if (!SHARES_CHUNKS || size > LARGEST_CHUNK / 4 || size > arena->chunk_size / 4)
    return add_chunk(arena, size);
  if (++arena->chunk_count == TH_HEAP_HUGE_BLOCK / LARGEST_CHUNK)
    arena->chunk_size = TH_HEAP_HUGE_BLOCK;
  arena->next = add_chunk(arena, arena->chunk_size);
  arena->left = arena->chunk_size;
  return th_arena_reserve(arena, size);
}

void *th_arena_allocate_array(th_arena *arena, size_t count, size_t item_size) {
  size_t size;
  if (__builtin_mul_overflow(count, item_size, &size))
    th_heap_exhausted(arena->heap);
  return th_arena_allocate(arena, size);
}

void *th_arena_copy(th_arena *arena, const void *data, size_t size) {
  void *copy = th_arena_reserve(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

void th_arena_free(th_arena *arena) {
  for (th_arena_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    th_heap_free(chunk);
  }
  *arena = (th_arena){.heap = arena->heap};
}

void *th_vector_grow(th_arena *arena, void *items, int *capacity, size_t item_size) {
  if (*capacity > INT_MAX / 2)
    th_heap_exhausted(arena->heap);
  size_t used = (size_t)*capacity * item_size;
  *capacity = *capacity ? 2 * *capacity : 4;
  void *grown = th_arena_reserve(arena, (size_t)*capacity * item_size);
  return used ? memcpy(grown, items, used) : grown;
}
