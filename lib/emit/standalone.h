// C that needs nothing of tinyhlo: one source file with its kernels, and a header.
#ifndef TINYHLO_EMIT_STANDALONE_H
#define TINYHLO_EMIT_STANDALONE_H

#include "emit/emit.h"

typedef struct {
  const char *prefix;
  bool has_main;
  const char
      *weights_name; // of the file for the large constants, or NULL to keep them in the source
  th_writer *writer;
  void *source, *header, *weights; // what `writer` gets as its data
} th_standalone_form;

// Writes nothing if it fails.
bool th_write_standalone(th_op *entry, const th_call_signature *signature,
                         const th_standalone_form *form);

#endif
