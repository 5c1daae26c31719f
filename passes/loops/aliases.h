// Whether two memrefs can share memory, for the passes that reorder accesses.
#ifndef TINYHLO_PASSES_LOOPS_ALIASES_H
#define TINYHLO_PASSES_LOOPS_ALIASES_H

#include "support/map.h"
#include "tinyhlo/base.h"

// Start with `{.arena = arena}`. The calls in the program must not change while it is in use.
typedef struct {
  th_arena *arena;
  bool has_users;
  th_map users; // of each function
  int steps;    // those left for the current question
} th_alias_analysis;

// The buffer that `memref` is a view of, at any depth.
th_value *th_underlying_buffer(th_value *memref);
bool th_is_allocation(th_op *op);

// Code outside the program is taken to pass buffers that overlap neither each other nor a global.
bool th_may_alias(th_alias_analysis *aliases, th_value *a, th_value *b);

#endif
