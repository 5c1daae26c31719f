// C that needs nothing of tinyhlo: one source file with its kernels, and a header.
#ifndef TINYHLO_EMIT_STANDALONE_H
#define TINYHLO_EMIT_STANDALONE_H

#include "emit/emit.h"

// `writer` gets `source` or `header` as its data, and nothing if this fails.
bool th_write_standalone(th_op *entry, const th_call_signature *signature, const char *prefix,
                         bool has_main, th_writer *writer, void *source, void *header);

#endif
