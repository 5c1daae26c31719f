// Optional libraries, which are loaded when they are first needed, so tinyhlo runs without them.
#ifndef TINYHLO_EXEC_LIBRARY_H
#define TINYHLO_EXEC_LIBRARY_H

#include <stdbool.h>

// Each list has a space after each entry.
typedef struct {
  const char *description;
  const char *files; // the first that there is will do
  const char *symbols;
  bool is_global; // its plugins look for its symbols
} th_library;

// Fills `addresses`, a struct of pointers, with the symbols. Returns NULL, or a message that lasts
// until this thread's next call. A library stays for good, since it may leave threads behind.
const char *th_library_load(const th_library *library, void *addresses);

// For a list of a library's functions: X(result, name, parameters...).
#define TH_FUNCTION_POINTER(result, name, ...) result (*name)(__VA_ARGS__);
#define TH_FUNCTION_NAME(result, name, ...) #name " "
// For a list of its constants: X(name, value).
#define TH_ENUMERATOR(name, value) name = value,

#endif
