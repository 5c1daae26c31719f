// The runtime's own source, for generated C that carries a part of it.
#ifndef TINYHLO_EMIT_RUNTIME_TEXT_H
#define TINYHLO_EMIT_RUNTIME_TEXT_H

#include "runtime/table.h"
#include "support/buffer.h"

typedef struct {
  const char *path; // under lib/runtime
  th_text deflated;
  size_t size;        // of the text
  bool is_repeatable; // a header without an include guard
} th_runtime_file;

// embed.cmake writes this table, sorted by path.
extern const th_runtime_file th_runtime_files[];
extern const size_t th_runtime_file_count;

// clang-format off
typedef struct { const th_rt_kernel *const *at; int count; } th_kernels;
// clang-format on

// What must come first in a file for any compiler but libtcc: the pragmas that keep the numeric
// rules, and the macros TH_ALIASED, TH_OUT_OF_LINE and TH_INDEPENDENT.
void th_add_preamble(th_buffer *out);

// The last two pass over the kernels that no header defines.
typedef enum { TH_ALL_KERNELS, TH_INLINE_KERNELS, TH_INLINE_WITHOUT_LIBC } th_runtime_extent;

// Adds `files`, which are listed as in a row of the kernel table, and then what the rows of
// `kernels` ask for.
void th_add_runtime(th_context *context, th_buffer *out, const char *files, th_kernels kernels,
                    th_runtime_extent extent);

#endif
