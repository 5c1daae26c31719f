// The runtime's own source, for generated C that carries a part of it.
#ifndef TINYHLO_EMIT_RUNTIME_TEXT_H
#define TINYHLO_EMIT_RUNTIME_TEXT_H

#include "support/buffer.h"

typedef struct {
  const char *path; // as an #include names it; NULL ends the table
  const char *text;
} th_runtime_file;

// embed.cmake writes this table.
extern const th_runtime_file th_runtime_files[];

// clang-format off
typedef struct { const char *const *at; int count; } th_names;
// clang-format on

// What must come first in a file for any compiler but libtcc: the pragmas that keep the numeric
// rules, and the macros TH_ALIASED and TH_INDEPENDENT.
void th_add_preamble(th_buffer *out);

// Whether a header defines this function, so that a compiler can inline it into a loop.
bool th_is_inline_kernel(const char *name);

// Adds `headers` and the files that define `kernels`, each with what it includes, and with no strip
// primitive but those named. If `only_inline`, kernels that no header defines are passed over.
void th_add_runtime(th_context *context, th_buffer *out, th_names headers, th_names kernels,
                    bool only_inline);

#endif
