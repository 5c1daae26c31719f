// Finds a library's symbols through the dynamic loader.
#include "exec/library.h"

#include "exec/process.h"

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

const char *th_library_load(const th_library *library, void *addresses) {
  static _Thread_local char message[500];
  char file[LONGEST_WORD], name[LONGEST_WORD];
  const char *files = library->files, *symbols = library->symbols;
  void *handle = NULL;
  th_process_lock();
  for (bool is_first = true; !handle && take_word(&files, file); is_first = false)
    if (!(handle = dlopen(file, RTLD_NOW | (library->is_global ? RTLD_GLOBAL : RTLD_LOCAL))) &&
        is_first)
      snprintf(message, sizeof message, "cannot load %s: %s", library->description, dlerror());
  void *found = handle;
  for (char *next = addresses; found && take_word(&symbols, name); next += sizeof found) {
    // A program that links the library may have its own copy of a variable.
    found = dlsym(library->is_global ? RTLD_DEFAULT : handle, name);
    memcpy(next, &found, sizeof found);
    if (!found)
      snprintf(message, sizeof message, "cannot use %s: %s lacks %s", library->description, file,
               name);
  }
  th_process_unlock();
  return found ? NULL : message;
}
