// A heap knows every block that it has handed out. That lets running out of memory be handled in
// one place: an allocation that fails jumps to the nearest guard, and whatever the abandoned code
// held is freed with the heap. So no caller checks for NULL.
#ifndef TINYHLO_SUPPORT_HEAP_H
#define TINYHLO_SUPPORT_HEAP_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct th_heap {
  struct th_heap_block *blocks;
  jmp_buf *guard;
} th_heap;

// A block of this size or more asks the system for huge pages.
enum { TH_HEAP_HUGE_BLOCK = 8 << 20 };

// The memory is not zeroed.
void *th_heap_allocate(th_heap *heap, size_t size);
// For sizes that the input decides: returns NULL instead of jumping.
void *th_heap_try_allocate(th_heap *heap, size_t size);
// `memory` may be NULL in these two.
void *th_heap_resize(th_heap *heap, void *memory, size_t size);
void th_heap_free(void *memory);
void th_heap_free_all(th_heap *heap);

// Whether the process could get `size` more bytes now. To be asked before calling a library that
// ends the process when it runs out of memory.
bool th_system_has_room(size_t size);

// Stores `action(data)` in `result`. Returns false if memory ran out before the action ended.
bool th_heap_guard(th_heap *heap, bool (*action)(void *data), void *data, bool *result);
_Noreturn void th_heap_exhausted(th_heap *heap);

#endif
