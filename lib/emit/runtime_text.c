// Pastes files of the runtime into generated C, as the preprocessor would: an #include of another
// is replaced by its text, once if it has an include guard.
#include "emit/runtime_text.h"

#include "ir/context.h"

#include <assert.h>
#include <stdlib.h>
#include <zlib.h>

static const char preamble[] =
    "#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)\n"
    "#error \"This file needs NaN and infinity: compile it without -ffast-math.\"\n"
    "#endif\n"
    "// gcc's vectoriser fuses a complex product's parts even where contraction is off, and\n"
    "// takes the high half of a signed product as that of an unsigned one.\n"
    "#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__)\n"
    "#define TH_PRODUCT(x) __builtin_assoc_barrier(x)\n"
    "#else\n"
    "#define TH_PRODUCT(x) (x)\n"
    "#endif\n"
    "#ifdef __TINYC__ // whose release 0.9.27 lacks it\n"
    "#define _Alignas(bytes) __attribute__((aligned(bytes)))\n"
    "#endif\n"
    "#if defined(__TINYC__) || !defined(__GNUC__)\n"
    "#define TH_ALIASED\n"
    "#define TH_OUT_OF_LINE\n"
    "#define TH_INDEPENDENT\n"
    "#else\n"
    "#define TH_ALIASED __attribute__((may_alias))\n"
    "#define TH_OUT_OF_LINE __attribute__((noinline))\n"
    "#pragma GCC diagnostic ignored \"-Wunused-function\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-variable\"\n"
    "#pragma GCC diagnostic ignored \"-Wunused-but-set-variable\"\n"
    "#pragma GCC diagnostic ignored \"-Wtautological-compare\"\n"
    "#pragma GCC diagnostic ignored \"-Wtype-limits\"\n"
    "#ifdef __clang__\n"
    "#pragma STDC FP_CONTRACT OFF\n"
    "#pragma clang diagnostic ignored \"-Wpass-failed\"\n"
    "#pragma clang diagnostic ignored \"-Wparentheses-equality\"\n"
    "#define TH_INDEPENDENT _Pragma(\"clang loop vectorize(assume_safety)\")\n"
    "#else\n"
    "#pragma GCC diagnostic ignored \"-Wbool-compare\"\n"
    "#pragma GCC optimize(\"fp-contract=off\", \"no-math-errno\", \"no-trapping-math\")\n"
    "#pragma GCC optimize(\"no-strict-aliasing\")\n"
    "// gcc 12 vectorises a pair of loads wrongly once it has sunk them into a branch.\n"
    "#pragma GCC optimize(\"no-tree-sink\")\n"
    "#define TH_INDEPENDENT _Pragma(\"GCC ivdep\")\n"
    "#endif\n"
    "#endif\n\n";

void th_add_preamble(th_buffer *out) { th_buffer_add(out, preamble); }

typedef struct {
  th_arena *arena;
  th_buffer *out;
  bool *is_pasted; // for each file
  bool omits_libc;
} paster;

static int compare_path(const void *key, const void *file) {
  const th_text *wanted = key;
  const char *path = ((const th_runtime_file *)file)->path;
  int order = strncmp(wanted->at, path, wanted->size);
  return order ? order : -(path[wanted->size] != 0);
}

static const char *text_of(th_arena *arena, const th_runtime_file *file) {
  char *text = th_arena_allocate(arena, file->size + 1);
  z_stream stream = {.next_in = (Bytef *)file->deflated.at,
                     .avail_in = (uInt)file->deflated.size,
                     .next_out = (Bytef *)text,
                     .avail_out = (uInt)file->size};
  bool is_inflated =
      inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  if (!is_inflated) // only memory can be lacking
    th_heap_exhausted(arena->heap);
  return text;
}

static void paste_file(paster *paster, th_text path) {
  static const char include[] = "#include \"runtime/";
  const th_runtime_file *file =
      bsearch(&path, th_runtime_files, th_runtime_file_count, sizeof *file, compare_path);
  assert(file);
  if (paster->is_pasted[file - th_runtime_files])
    return;
  paster->is_pasted[file - th_runtime_files] = !file->is_repeatable;
  size_t length;
  for (const char *line = text_of(paster->arena, file); *line;
       line += length + (line[length] == '\n')) {
    length = strcspn(line, "\n");
    if (strncmp(line, include, strlen(include)) == 0) {
      const char *included = line + strlen(include);
      paste_file(paster, (th_text){included, strcspn(included, "\"")});
    } else if (!paster->omits_libc || strncmp(line, "#include <", strlen("#include <")) != 0) {
      th_buffer_add_bytes(paster->out, line, length);
      th_buffer_add_char(paster->out, '\n');
    }
  }
}

static void paste_files(paster *paster, const char *paths) {
  for (size_t length; *paths; paths += length + (paths[length] == ' ')) {
    length = strcspn(paths, " ");
    paste_file(paster, (th_text){paths, length});
  }
}

void th_add_runtime(th_context *context, th_buffer *out, const char *files, th_kernels kernels,
                    th_runtime_extent extent) {
  th_arena arena = th_context_scratch(context);
  paster paster = {&arena, out, TH_NEW_ARRAY(&arena, bool, th_runtime_file_count),
                   extent == TH_INLINE_WITHOUT_LIBC};
  paste_files(&paster, files);
  for (int i = 0; i < kernels.count; i++) {
    const th_rt_kernel *kernel = kernels.at[i];
    if (extent != TH_ALL_KERNELS && !kernel->is_inline)
      continue;
    paste_files(&paster, kernel->files);
    if (kernel->definition)
      th_buffer_format(out, "TH_RT_DEFINE_STRIP(%s)\n", kernel->definition);
  }
  th_arena_free(&arena);
}
