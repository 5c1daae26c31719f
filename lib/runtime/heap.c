// The blocks of a call form a list, latest first, which is the order in which most are released.
#include "runtime/heap.h"

#include <stdio.h>
#include <stdlib.h>

enum { TH_RT_HEAP_ALIGNMENT = 64 };

typedef struct th_rt_block {
  struct th_rt_block *next;
} th_rt_block;

static void *block_memory(th_rt_block *block) {
  return (char *)(block + 1) + -(uintptr_t)(block + 1) % TH_RT_HEAP_ALIGNMENT;
}

TH_RT_KERNEL void *th_rt_allocate(th_rt_state *state, int64_t site, int64_t size) {
  th_rt_block *block =
      size < 0 ? NULL : calloc(1, sizeof *block + TH_RT_HEAP_ALIGNMENT + (size_t)size);
  if (block) {
    block->next = state->blocks;
    state->blocks = block;
    return block_memory(block);
  }
  th_rt_env *env = &state->env;
  env->failed_site = site;
  if (size < 0)
    strcpy(env->failure, "cannot allocate: a size is negative, or their product overflows");
  else
    snprintf(env->failure, sizeof env->failure, "cannot allocate %lld bytes", (long long)size);
  return NULL;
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
  while (state->blocks)
    th_rt_release(state, block_memory(state->blocks));
}

TH_RT_KERNEL int th_rt_has_failed(const th_rt_state *state) { return state->env.failed_site != 0; }
