// The blocks of a call form a list, latest first, which is the order in which most are released.
#include "runtime/heap.h"

#include "runtime/check.h"

#include <stdio.h>
#include <stdlib.h>

enum { TH_RT_HEAP_ALIGNMENT = 64 };

typedef struct th_rt_block {
  struct th_rt_block *next;
} th_rt_block;

static void *block_memory(th_rt_block *block) {
  return (char *)(block + 1) + -(uintptr_t)(block + 1) % TH_RT_HEAP_ALIGNMENT;
}

static void *allocate_block(th_rt_env *env, th_rt_block **list, int64_t site, int64_t size) {
  th_rt_block *block =
      size < 0 ? NULL : calloc(1, sizeof *block + TH_RT_HEAP_ALIGNMENT + (size_t)size);
  if (block) {
    block->next = *list;
    *list = block;
    return block_memory(block);
  }
  char message[80] = "cannot allocate: a size is negative, or their product overflows";
  if (size >= 0)
    snprintf(message, sizeof message, "cannot allocate %lld bytes", (long long)size);
  th_rt_fail(env, site, message);
  return NULL;
}

TH_RT_KERNEL void *th_rt_allocate(th_rt_state *state, int64_t site, int64_t size) {
  return allocate_block(&state->env, &state->blocks, site, size);
}

TH_RT_KERNEL void *th_rt_allocate_in_scope(th_rt_state *state, int64_t site, int64_t size) {
  void *memory = allocate_block(&state->env, &state->scoped_blocks, site, size);
  state->scoped_count += memory != NULL;
  return memory;
}

TH_RT_KERNEL int64_t th_rt_open_scope(const th_rt_state *state) { return state->scoped_count; }

TH_RT_KERNEL void th_rt_close_scope(th_rt_state *state, int64_t scope) {
  for (; state->scoped_count > scope; state->scoped_count--) {
    th_rt_block *block = state->scoped_blocks;
    state->scoped_blocks = block->next;
    free(block);
  }
}

TH_RT_KERNEL void th_rt_release(th_rt_state *state, void *memory) {
  for (th_rt_block **link = &state->blocks; *link; link = &(*link)->next) {
    th_rt_block *block = *link;
    if (block_memory(block) == memory) {
      *link = block->next;
      free(block);
      return;
    }
  }
}

TH_RT_KERNEL void th_rt_release_all(th_rt_state *state) {
  th_rt_close_scope(state, 0);
  while (state->blocks)
    th_rt_release(state, block_memory(state->blocks));
}

TH_RT_KERNEL int th_rt_has_failed(const th_rt_state *state) { return state->env.failed_site != 0; }
