// Text that grows at its end. Start with `th_buffer buffer = {.heap = heap}`.
#ifndef TINYHLO_SUPPORT_BUFFER_H
#define TINYHLO_SUPPORT_BUFFER_H

#include "support/heap.h"
#include "tinyhlo/base.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
  th_heap *heap;
  char *at;
  size_t size, capacity;
} th_buffer;

void th_buffer_grow(th_buffer *buffer, size_t more);

// Lengthens the buffer by `size` bytes, and returns them for the caller to write.
static inline char *th_buffer_extend(th_buffer *buffer, size_t size) {
  if (size >= buffer->capacity - buffer->size)
    th_buffer_grow(buffer, size);
  buffer->size += size;
  return buffer->at + buffer->size - size;
}

static inline void th_buffer_add_bytes(th_buffer *buffer, const void *data, size_t size) {
  if (size)
    memcpy(th_buffer_extend(buffer, size), data, size);
}

static inline void th_buffer_add(th_buffer *buffer, const char *string) {
  th_buffer_add_bytes(buffer, string, strlen(string));
}

static inline void th_buffer_add_char(th_buffer *buffer, char c) {
  *th_buffer_extend(buffer, 1) = c;
}

// Several times as fast as th_buffer_format.
// A th_writer, whose data is a buffer.
void th_buffer_write(void *buffer, const char *text, size_t size);
void th_buffer_add_int(th_buffer *buffer, int64_t value);
void th_buffer_format(th_buffer *buffer, const char *format, ...) TH_PRINTF(2);
void th_buffer_format_list(th_buffer *buffer, const char *format, va_list arguments);

// The contents with a zero after them, good until the buffer changes.
const char *th_buffer_string(th_buffer *buffer);
static inline th_text th_buffer_text(const th_buffer *buffer) {
  return (th_text){buffer->at, buffer->size};
}
void th_buffer_free(th_buffer *buffer);

#endif
