// Files that the back ends write.
#include "exec/code.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

// Closes the descriptor only if it fails.
static bool fill(int descriptor, th_text contents) {
  for (size_t done = 0; descriptor >= 0 && done < contents.size;) {
    ssize_t size = write(descriptor, contents.at + done, contents.size - done);
    if (size < 0 && errno != EINTR) {
      close(descriptor);
      return false;
    }
    done += size < 0 ? 0 : (size_t)size;
  }
  return descriptor >= 0;
}

bool th_write_all(int descriptor, th_text contents) {
  return fill(descriptor, contents) && close(descriptor) == 0;
}

int th_create_memory_file(th_text contents) {
  int descriptor = memfd_create("tinyhlo", MFD_CLOEXEC);
  return fill(descriptor, contents) ? descriptor : -1;
}
