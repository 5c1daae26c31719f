// Runs one generated program in several ways, and compares each with the evaluator.
#ifndef TINYHLO_TEST_CHECK_H
#define TINYHLO_TEST_CHECK_H

#include "generator.h"

// These are exit statuses too. The sanitizers exit with 1.
typedef enum { AGREES, CRASHES, IS_INVALID, IS_REFUSED, DIFFERS, OVERRUNS } verdict;

typedef struct {
  th_backend backend;
  bool guards_all; // gives the planned buffers red zones in every run, not just one
} settings;

typedef struct {
  int64_t programs, runs, elements;
} totals;

// Prints why if the verdict is not AGREES.
verdict check(const recipe *recipe, settings settings, totals *totals);

// ---- Memory with red zones: guards.c

typedef struct {
  size_t offset, size;
} extent;

// One allocation. What lies outside its buffers must never be written, nor read under
// AddressSanitizer.
typedef struct {
  th_context *context;
  TH_VECTOR(extent) buffers;
  size_t size;
  unsigned char *at;
} guarded_memory;

// Returns the offset of a new buffer.
size_t add_buffer(guarded_memory *memory, size_t size, size_t alignment);
// Moves each buffer that --plan-buffers placed to a new one. The workspace is then all the memory
// so far.
void separate_planned_buffers(guarded_memory *memory, th_op *entry);
// Fills the buffers with rubbish.
void allocate_guarded(guarded_memory *memory);
// Returns whether the red zones are untouched.
bool free_guarded(guarded_memory *memory);

#endif
