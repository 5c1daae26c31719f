// The memory behind sharing.h and derived.h, which nothing else includes.
#ifndef TINYHLO_IR_SHARED_MEMORY_H
#define TINYHLO_IR_SHARED_MEMORY_H

#include "ir/sharing.h"

#include <stdatomic.h>

enum { TH_CACHE_LINE = 64 };

// Bytes that were worked out from some others. It lies in the same memory as they do.
typedef struct th_derivation {
  struct th_derivation *next;
  const char *source;
  th_text recipe;
  th_shared_bytes result;
} th_derivation;

// A small heap, a mapped file or the host's own bytes, with a count of its owners.
typedef struct th_shared {
  atomic_int owners;
  th_heap heap;
  th_text mapping;
  bool is_borrowed, is_derived;
  // Newest first. This memory is an owner of each one's.
  _Atomic(th_derivation *) derivations;
} th_shared;

th_shared *th_shared_create(th_context *owner);
// The memory of a dense attribute's bytes, or NULL if they are too few to be shared.
th_shared *th_shared_of(th_attr *dense);

#endif
