// Pastes files of the runtime into generated C. An #include of another is replaced by its text,
// once if it has an include guard, and a header brings along the C file of its own name.
#include "emit/runtime_text.h"

#include "ir/context.h"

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
    "#define TH_INDEPENDENT\n"
    "#else\n"
    "#define TH_ALIASED __attribute__((may_alias))\n"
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

// The header that defines the kernel, or NULL.
static const char *inline_header(const char *name) {
  static const char *const in_math[] = {
      "exp", "expm1", "log",   "log1p", "tanh",   "logistic", "sin",     "cos",
      "erf", "erfc",  "rsqrt", "pow",   "f16_to", "f16_from", "bf16_to", "bf16_from"};
  name += strlen("th_rt_");
  for (int i = 0; i < TH_COUNT(in_math); i++) {
    size_t length = strlen(in_math[i]);
    if (strncmp(name, in_math[i], length) == 0 &&
        (strcmp(name + length, "_f32") == 0 || strcmp(name + length, "_f64") == 0))
      return "runtime/math.h";
  }
  bool is_format = strcmp(name, "decode_f32") == 0 || strcmp(name, "encode_f64") == 0;
  return is_format ? "runtime/float_format.h" : NULL;
}

bool th_is_inline_kernel(const char *name) { return inline_header(name); }

typedef struct {
  th_context *context;
  th_arena arena;
  th_buffer *out;
  th_names kernels;
  th_map pasted;
  TH_VECTOR(const th_runtime_file *)
  bodies; // C files, which go after the headers that ask for them
} paster;

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const th_runtime_file *find_file(const char *path) {
  for (const th_runtime_file *file = th_runtime_files; file->path; file++)
    if (strcmp(file->path, path) == 0)
      return file;
  return NULL;
}

static void want_body(paster *paster, const th_runtime_file *file) {
  if (!file || th_map_get_number(&paster->pasted, file))
    return;
  th_map_put_number(&paster->arena, &paster->pasted, file, true);
  TH_PUSH(&paster->arena, &paster->bodies, file);
}

static void want_body_of(paster *paster, const th_runtime_file *header) {
  const char *name = strrchr(header->path, '/') + 1;
  int length = (int)strlen(name) - 1;
  want_body(paster, find_file(th_context_format(paster->context, "runtime/%.*sc", length, name)));
  want_body(paster,
            find_file(th_context_format(paster->context, "runtime/simd/%.*sc", length, name)));
}

static bool is_unused_strip(const paster *paster, const char *line) {
  if (!starts_with(line, "  STRIP("))
    return false;
  const char *name = line + strlen("  STRIP(");
  size_t length = strcspn(name, ","), prefix = strlen("th_rt_strip_");
  for (int i = 0; i < paster->kernels.count; i++) {
    const char *kernel = paster->kernels.at[i];
    if (strlen(kernel) == prefix + length && memcmp(kernel + prefix, name, length) == 0)
      return false;
  }
  return true;
}

static void paste_header(paster *paster, const char *path);

static void paste_text(paster *paster, const char *text) {
  for (size_t length; *text; text += length + (text[length] == '\n')) {
    length = strcspn(text, "\n");
    if (starts_with(text, "#include \"")) {
      const char *path = strchr(text, '"') + 1;
      paste_header(paster,
                   th_context_format(paster->context, "%.*s", (int)strcspn(path, "\""), path));
    } else if (!is_unused_strip(paster, text)) {
      th_buffer_add_bytes(paster->out, text, length);
      th_buffer_add_char(paster->out, '\n');
    }
  }
}

static void paste_header(paster *paster, const char *path) {
  const th_runtime_file *header = find_file(path);
  if (th_map_get_number(&paster->pasted, header))
    return;
  th_map_put_number(&paster->arena, &paster->pasted, header,
                    strstr(header->text, "#ifndef TINYHLO_") != NULL);
  want_body_of(paster, header);
  paste_text(paster, header->text);
}

// The file that exports the kernel. symbols.c only passes on what headers define.
static const th_runtime_file *defining_file(th_context *context, const char *kernel) {
  const char *export = th_context_format(context, "TH_RT_SYMBOL(%s)", kernel);
  const char *strip =
      starts_with(kernel, "th_rt_strip_")
          ? th_context_format(context, " STRIP(%s,", kernel + strlen("th_rt_strip_"))
          : export;
  for (const th_runtime_file *file = th_runtime_files; file->path; file++)
    if (strcmp(file->path, "runtime/symbols.c") != 0 &&
        (strstr(file->text, export) || strstr(file->text, strip)))
      return file;
  return NULL;
}

void th_add_runtime(th_context *context, th_buffer *out, th_names headers, th_names kernels,
                    bool only_inline) {
  paster paster = {context, th_context_scratch(context), out, .kernels = kernels};
  for (int i = 0; i < headers.count; i++)
    paste_header(&paster, headers.at[i]);
  for (int i = 0; i < kernels.count; i++) {
    if (inline_header(kernels.at[i]))
      paste_header(&paster, inline_header(kernels.at[i]));
    else if (!only_inline)
      want_body(&paster, defining_file(context, kernels.at[i]));
  }
  for (int i = 0; i < paster.bodies.count; i++)
    paste_text(&paster, paster.bodies.at[i]->text);
  th_arena_free(&paster.arena);
}
