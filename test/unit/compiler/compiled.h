// Compiles text for a test, and keeps the latest error.
#ifndef TINYHLO_TEST_COMPILED_H
#define TINYHLO_TEST_COMPILED_H

#include "tinyhlo/tinyhlo.h"
#include "unit.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  th_context *context;
  th_options *options;
  th_program *program;
  th_instance *instance;
  char message[512];
  int line;
} compiled;

static inline void keep_message(void *data, th_severity severity, th_attr *location,
                                const char *message) {
  compiled *test = data;
  if (severity != TH_ERROR)
    return;
  snprintf(test->message, sizeof test->message, "%s", message);
  test->line = th_loc_position(location).line;
}

static inline void begin(compiled *test, th_backend backend) {
  *test = (compiled){.context = th_context_create()};
  th_context_set_handler(test->context, keep_message, test);
  ck_assert(th_register_all(test->context));
  test->options = th_options_create(test->context);
  th_options_set_backend(test->options, backend);
  th_options_set_cache(test->options, false);
}

static inline bool try_compile(compiled *test, const char *text) {
  th_op *module = th_parse(test->context, (th_text){text, strlen(text)}, "test.mlir");
  ck_assert_msg(module, "line %d: %s", test->line, test->message);
  test->program = th_compile(module, test->options);
  test->instance = test->program ? th_instance_create(test->program, NULL) : NULL;
  return test->instance;
}

static inline void compile(compiled *test, const char *text) {
  bool is_compiled = try_compile(test, text);
  ck_assert_msg(is_compiled, "line %d: %s", test->line, test->message);
}

static inline void end(compiled *test) {
  th_instance_destroy(test->instance);
  th_program_destroy(test->program);
  th_options_destroy(test->options);
  th_context_destroy(test->context);
}

#endif
