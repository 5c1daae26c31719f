// What the fuzzers share. Each checks, beyond what the sanitizers do, that a refusal has a message.
#ifndef TINYHLO_TEST_FUZZ_H
#define TINYHLO_TEST_FUZZ_H

#include "ir/context.h"
#include "tinyhlo/tinyhlo.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
  th_context *context;
  char error[512]; // the latest, or empty
} session;

static inline void keep_error(void *data, th_severity severity, th_attr *location,
                              const char *message) {
  session *state = data;
  (void)location;
  if (severity == TH_ERROR)
    snprintf(state->error, sizeof state->error, "error: %s", message);
}

static inline void start(session *state) {
  *state = (session){.context = th_context_create()};
  th_context_set_handler(state->context, keep_error, state);
}

static inline void require(const session *state, bool condition, const char *expectation) {
  if (!condition) {
    fprintf(stderr, "expected that %s\n%s\n", expectation, state->error);
    abort();
  }
}

// A th_writer for a th_buffer.
#endif
