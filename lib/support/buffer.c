// Growing a buffer, and writing numbers and formatted text into it.
#include "support/buffer.h"

#include <stdio.h>

void th_buffer_grow(th_buffer *buffer, size_t more) {
  if (more > SIZE_MAX / 4)
    th_heap_exhausted(buffer->heap);
  size_t capacity = 2 * buffer->capacity + more + 256;
  buffer->at = th_heap_resize(buffer->heap, buffer->at, capacity);
  buffer->capacity = capacity;
}

void th_buffer_write(void *buffer, const char *text, size_t size) {
  th_buffer_add_bytes(buffer, text, size);
}

void th_buffer_add_int(th_buffer *buffer, int64_t value) {
  char digits[20], *end = digits + sizeof digits, *start = end;
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  do
    *--start = (char)('0' + magnitude % 10);
  while (magnitude /= 10);
  if (value < 0)
    *--start = '-';
  for (char *out = th_buffer_extend(buffer, (size_t)(end - start)); start < end;)
    *out++ = *start++;
}

void th_buffer_format_list(th_buffer *buffer, const char *format, va_list arguments) {
  va_list again;
  va_copy(again, arguments);
  char *end = th_buffer_extend(buffer, 0);
  size_t room = buffer->capacity - buffer->size;
  int length = vsnprintf(end, room, format, arguments);
  size_t size = length < 0 ? 0 : (size_t)length;
  end = th_buffer_extend(buffer, size);
  if (size >= room)
    vsnprintf(end, size + 1, format, again);
  va_end(again);
}

void th_buffer_format(th_buffer *buffer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(buffer, format, arguments);
  va_end(arguments);
}

const char *th_buffer_string(th_buffer *buffer) {
  *th_buffer_extend(buffer, 0) = '\0';
  return buffer->at;
}

void th_buffer_free(th_buffer *buffer) {
  th_heap_free(buffer->at);
  *buffer = (th_buffer){.heap = buffer->heap};
}
