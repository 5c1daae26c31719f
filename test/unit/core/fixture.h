// A context that keeps its first error, and ways between text and IR.
#ifndef TINYHLO_TEST_CORE_FIXTURE_H
#define TINYHLO_TEST_CORE_FIXTURE_H

#include "ir/context.h"
#include "tinyhlo/tinyhlo.h"
#include "unit.h"

#include <stdio.h>

typedef struct {
  th_context *context;
  char error[400]; // "line:column: message"
} fixture;

static inline void keep_error(void *data, th_severity severity, th_attr *location,
                              const char *message) {
  fixture *self = data;
  th_position position = th_loc_position(location);
  if (severity == TH_ERROR && !self->error[0])
    snprintf(self->error, sizeof self->error, "%d:%d: %s", position.line, position.column, message);
}

static inline th_context *set_up(fixture *self) {
  *self = (fixture){.context = th_context_create()};
  th_context_set_handler(self->context, keep_error, self);
  th_context_set_allow_unregistered(self->context, true);
  return self->context;
}

static inline th_text text_of(const char *string) { return (th_text){string, strlen(string)}; }

static inline th_op *parse(fixture *self, const char *source) {
  self->error[0] = '\0';
  return th_parse(self->context, text_of(source), "test.mlir");
}

static inline void append_text(void *buffer, const char *text, size_t size) {
  th_buffer_add_bytes(buffer, text, size);
}

static inline const char *printed(th_op *op, uint32_t flags) {
  th_buffer text = th_context_buffer(th_op_context(op));
  ck_assert(th_op_print(op, flags, append_text, &text));
  return th_context_keep(th_op_context(op), &text);
}

// The custom form without comments, and with one space for each stretch of white space.
static inline const char *squeezed(th_op *op) {
  th_buffer text = th_context_buffer(th_op_context(op));
  for (const char *at = printed(op, 0); *at;) {
    size_t size = strcspn(at, " \n");
    if (strncmp(at, "//", 2) == 0)
      size = strcspn(at, "\n");
    else
      th_buffer_format(&text, "%.*s ", (int)size, at);
    at += size + strspn(at + size, " \n");
  }
  return th_context_keep(th_op_context(op), &text);
}

#define ASSERT_CONTAINS(text, part) ck_assert_msg(strstr(text, part), "no '%s' in '%s'", part, text)

#endif
