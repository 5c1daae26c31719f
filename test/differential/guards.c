// Red zones around buffers. A pattern in them shows any write, by generated code or by a kernel,
// and AddressSanitizer, where it is linked, stops instrumented code at any access.
#include "check.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef SANITIZING_COMPILER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
#endif

enum { RED_ZONE = 128, PATTERN = 0xd7 };

// The buffer has no more alignment than was asked for.
size_t add_buffer(guarded_memory *memory, size_t size, size_t alignment) {
  size_t offset = memory->size + RED_ZONE + alignment;
  TH_PUSH(&memory->context->arena, &memory->buffers, (extent){offset, size});
  memory->size = (offset + size + RED_ZONE - 1) / RED_ZONE * RED_ZONE;
  return offset;
}

void separate_planned_buffers(guarded_memory *memory, th_op *entry) {
  th_values arguments = th_block_arguments(th_op_body(entry, 0));
  if (!arguments.count) // a function that does nothing is not lowered, so it has no workspace
    return;
  th_builder *builder = th_builder_create(memory->context);
  TH_EACH_USE (use, arguments.at[arguments.count - 1]) {
    th_op *view = th_use_op(use);
    int64_t size;
    if (th_op_kind(view) != TH_MEMREF_VIEW || !th_arith_match_int(th_op_operand(view, 2), &size)) {
      printf("the workspace is used by '%s', not by a view of a known size\n", th_op_name(view));
      exit(IS_INVALID);
    }
    th_builder_stand_in(builder, view);
    size_t offset = add_buffer(memory, (size_t)size, TH_WORKSPACE_ALIGNMENT);
    th_op_set_operand(view, 1, th_arith_index(builder, (int64_t)offset));
  }
  th_builder_destroy(builder);
}

void allocate_guarded(guarded_memory *memory) {
  memory->size += RED_ZONE;
  memory->at = aligned_alloc(RED_ZONE, memory->size);
  if (!memory->at)
    abort();
  memset(memory->at, PATTERN, memory->size);
  ASAN_POISON_MEMORY_REGION(memory->at, memory->size);
  for (int i = 0; i < memory->buffers.count; i++)
    ASAN_UNPOISON_MEMORY_REGION(memory->at + memory->buffers.at[i].offset,
                                memory->buffers.at[i].size);
}

bool free_guarded(guarded_memory *memory) {
  ASAN_UNPOISON_MEMORY_REGION(memory->at, memory->size);
  bool is_intact = true;
  size_t at = 0;
  for (int i = 0; i <= memory->buffers.count && is_intact; i++) {
    extent next = i < memory->buffers.count ? memory->buffers.at[i] : (extent){memory->size, 0};
    for (; at < next.offset; at++)
      is_intact &= memory->at[at] == PATTERN;
    at += next.size;
  }
  free(memory->at);
  return is_intact;
}
