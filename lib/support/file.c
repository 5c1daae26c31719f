// Reads until the end, since a pipe or a growing file does not know its size.
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool th_buffer_read(th_buffer *contents, int descriptor) {
  enum { LEAST_ROOM = 4096 };
  struct stat file;
  bool has_size = fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode);
  th_buffer_grow(contents, (has_size ? (size_t)file.st_size : 0) + LEAST_ROOM);
  for (;;) {
    if (contents->capacity - contents->size <= 1)
      th_buffer_grow(contents, LEAST_ROOM);
    ssize_t size =
        read(descriptor, contents->at + contents->size, contents->capacity - contents->size - 1);
    if (size > 0)
      contents->size += (size_t)size;
    else if (size == 0 || errno != EINTR)
      return size == 0;
  }
}

typedef struct {
  th_buffer *contents;
  int descriptor;
} reading;

static bool read_open_file(void *data) {
  reading *file = data;
  return th_buffer_read(file->contents, file->descriptor);
}

bool th_buffer_read_file(th_buffer *contents, const char *path) {
  reading file = {contents, open(path, O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0)
    return false;
  // Running out of memory must not leave the descriptor open.
  bool is_read = false;
  int error = th_heap_guard(contents->heap, read_open_file, &file, &is_read) ? errno : ENOMEM;
  close(file.descriptor);
  errno = error;
  return is_read;
}
