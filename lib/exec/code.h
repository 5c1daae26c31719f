// Turns C text into machine code in this process. Failures are errors at `location`.
#ifndef TINYHLO_EXEC_CODE_H
#define TINYHLO_EXEC_CODE_H

#include "emit/emit.h"

typedef struct {
  th_entry_point *entry;
  void *handle;
  void (*unload)(void *handle);
} th_code;

// tcc's release 0.9.27 lacks the keyword, and later ones ignore it where generated C has it.
#define TH_TCC_DEFINITION "-D_Alignas(bytes)="

// For th_c_for_tcc. Either tcc_library.c or its twin tcc_program.c is built.
bool th_load_with_tcc(th_attr *location, th_c_source *source, th_code *code);
// For th_c_for_cc.
bool th_load_with_cc(th_attr *location, th_c_source *source, bool use_cache, th_code *code);

// ---- shared_object.c

// Runs `command`, a list of words that ends in NULL, on a file of `text`, and adds the shared
// object that it makes to `object`. No shell is involved.
bool th_build_shared_object(th_attr *location, const char *const *command, th_text text,
                            th_buffer *object);
// Each load has its own copy of the object's variables.
bool th_load_shared_object(th_attr *location, th_text object, th_code *code);

// ---- files.c. Both set errno if they fail.

// Closes the descriptor.
bool th_write_all(int descriptor, th_text contents);
// The descriptor of a file that has no name and is on no disk, or -1.
int th_create_memory_file(th_text contents);

// ---- cache.c. A cache that cannot be used is the same as an empty one.

// Adds what was stored under `key` to `value`, unless it is missing or damaged.
bool th_cache_fetch(th_context *context, th_text key, th_buffer *value);
void th_cache_store(th_context *context, th_text key, th_text value);

#endif
