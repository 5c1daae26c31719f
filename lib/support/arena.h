// An arena hands out zeroed memory by moving a pointer, and frees it all at once. A pass keeps its
// working data in one:
//
//   th_arena arena = th_context_scratch(context);
//   node *nodes = TH_NEW_ARRAY(&arena, node, count);
//   th_arena_free(&arena);
#ifndef TINYHLO_SUPPORT_ARENA_H
#define TINYHLO_SUPPORT_ARENA_H

#include "support/heap.h"

#include <string.h>

typedef struct {
  th_heap *heap;
  char *next; // the free part of the latest chunk, which is `left` bytes long
  size_t left;
  struct th_arena_chunk *chunks;
  size_t chunk_size, chunk_count;
} th_arena;

enum { TH_ARENA_ALIGNMENT = 8 };

void *th_arena_allocate_chunk(th_arena *arena, size_t size);

// Like th_arena_allocate, for a caller that writes every byte.
static inline void *th_arena_reserve(th_arena *arena, size_t size) {
  if (size >= arena->left)
    return th_arena_allocate_chunk(arena, size);
  size_t step = (size + TH_ARENA_ALIGNMENT - 1) & -(size_t)TH_ARENA_ALIGNMENT;
  void *memory = arena->next;
  arena->next += step;
  arena->left -= step;
  return memory;
}

static inline void *th_arena_allocate(th_arena *arena, size_t size) {
  return memset(th_arena_reserve(arena, size), 0, size);
}

void *th_arena_allocate_array(th_arena *arena, size_t count, size_t item_size);
// `data` may be NULL if `size` is 0.
void *th_arena_copy(th_arena *arena, const void *data, size_t size);
// Leaves the arena empty and ready for more.
void th_arena_free(th_arena *arena);

#define TH_NEW(arena, type) ((type *)th_arena_allocate(arena, sizeof(type)))
#define TH_NEW_ARRAY(arena, type, count)                                                           \
  ((type *)th_arena_allocate_array(arena, (size_t)(count), sizeof(type)))

// ---- Vectors: arrays that grow in an arena. A zeroed one is empty.

#define TH_VECTOR(type)                                                                            \
  struct {                                                                                         \
    type *at;                                                                                      \
    int count, capacity;                                                                           \
  }

void *th_vector_grow(th_arena *arena, void *items, int *capacity, size_t item_size);

// Evaluates `vector` several times. The item's expression must not use the vector.
#define TH_PUSH(arena, vector, ...)                                                                \
  ((void)((vector)->count == (vector)->capacity &&                                                 \
          ((vector)->at =                                                                          \
               th_vector_grow(arena, (vector)->at, &(vector)->capacity, sizeof *(vector)->at))),   \
   (void)((vector)->at[(vector)->count++] = (__VA_ARGS__)))
#define TH_POP(vector) ((vector)->at[--(vector)->count])
#define TH_LAST(vector) ((vector)->at[(vector)->count - 1])

#endif
