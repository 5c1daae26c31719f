// How a standalone program gets the weights that lie in a file of their own. The file starts with a
// line that names its contents, and has each large constant at a multiple of 64 bytes.
#ifndef TINYHLO_RUNTIME_WEIGHTS_FILE_H
#define TINYHLO_RUNTIME_WEIGHTS_FILE_H

#include <stdint.h>
#include <string.h>

static const unsigned char *th_rt_weights;

// These return NULL, or why the program cannot use the bytes.
static const char *th_rt_use_weights(const void *bytes, size_t size, const char *heading,
                                     size_t expected_size) {
  if (size < strlen(heading) || memcmp(bytes, heading, strlen(heading)) != 0)
    return "these are not the weights that were written with this program";
  if (size != expected_size)
    return "the weights are cut short, or have more at their end";
  if ((uintptr_t)bytes % 64)
    return "the weights are not aligned to 64 bytes";
  th_rt_weights = bytes;
  return NULL;
}

#if defined(__unix__) || defined(__APPLE__)
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static const char *th_rt_open_weights(const char *path, const char *heading, size_t expected_size) {
  int file = open(path, O_RDONLY);
  if (file < 0)
    return strerror(errno);
  off_t size = lseek(file, 0, SEEK_END);
  void *bytes = size > 0 ? mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  const char *failure = !size ? "the file is empty"
                        : bytes == MAP_FAILED
                            ? strerror(errno)
                            : th_rt_use_weights(bytes, (size_t)size, heading, expected_size);
  if (failure && bytes != MAP_FAILED)
    munmap(bytes, (size_t)size);
  close(file);
  return failure;
}
#else
#define th_rt_open_weights(path, heading, size) ((void)(path), "this system cannot map a file")
#endif

#endif
