// The libraries of CUDA and OpenCL are loaded when a device is opened, so tinyhlo runs without
// them.
#include "exec/process.h"
#include "gpu/driver.h"

#include <dlfcn.h>
#include <stdio.h>

enum { LONGEST_WORD = 64 };

// Moves `list` past its first entry, which goes to `word`. False at the end.
static bool take_word(const char **list, char *word) {
  int length = (int)strcspn(*list, " ");
  snprintf(word, LONGEST_WORD, "%.*s", length, *list);
  *list += length ? length + 1 : 0;
  return length;
}

bool th_gpu_load_library(const char *description, const char *files, const char *names,
                         void *functions) {
  char file[LONGEST_WORD], name[LONGEST_WORD];
  void *library = NULL;
  th_process_lock();
  for (bool is_first = true; !library && take_word(&files, file); is_first = false)
    if (!(library = dlopen(file, RTLD_NOW | RTLD_LOCAL)) && is_first)
      th_gpu_fail("cannot load %s: %s", description, dlerror());
  bool is_loaded = library;
  for (char *next = functions; is_loaded && take_word(&names, name); next += sizeof(void *)) {
    void *function = dlsym(library, name);
    memcpy(next, &function, sizeof function);
    is_loaded = function || th_gpu_fail("%s is too old: %s lacks %s", description, file, name);
  }
  th_process_unlock();
  return is_loaded;
}
