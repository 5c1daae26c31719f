// The targets, and how each reaches kernels and constants.
//
//                kernels                            constants
//   for tcc      pointers that hold their address   their address
//   for cc       pointers that the th_linker sets   the same
//   plain        declared by name                   arrays
//   standalone   defined before the program         arrays, or places in a file of weights
#include "emit/emitter.h"
#include "emit/runtime_text.h"
#include "ir/number.h"
#include "runtime/env.h"

// ---- Kernels

static const char *c_type_of(th_rt_parameter parameter) {
  static const char *const names[] = {[TH_RT_IS_VOID] = "void",
                                      [TH_RT_IS_ENV] = "void*",
                                      [TH_RT_IS_SITE] = "i64",
                                      [TH_RT_IS_TIMER] = "i64",
                                      [TH_RT_IS_DESCRIPTOR] = "void*",
                                      [TH_RT_IS_INPUT] = "void*",
                                      [TH_RT_IS_OUTPUT] = "void*",
                                      [TH_RT_IS_I32] = "u32",
                                      [TH_RT_IS_I64] = "i64",
                                      [TH_RT_IS_F32] = "f32",
                                      [TH_RT_IS_F64] = "f64",
                                      [TH_RT_IS_ADDRESS] = "void*",
                                      [TH_RT_IS_TASKS] = "void (*)(void*, i64, i64)"};
  return names[parameter.kind];
}

// Writes all of a declaration but its end.
static void declare_kernel(th_buffer *out, const th_rt_kernel *kernel, const char *name,
                           bool is_pointer) {
  th_buffer_format(out, is_pointer ? "static %s (*%s)(" : "%s %s(", c_type_of(kernel->result),
                   name);
  for (int i = 0; i < kernel->parameter_count; i++) {
    th_buffer_add(out, i ? ", " : "");
    th_buffer_add(out, c_type_of(kernel->parameters[i]));
  }
  th_buffer_add(out, ")");
}

static void link_later(th_emitter *emitter, const char *name, void *address) {
  th_buffer_format(&emitter->links, "  %s = addresses[%d];\n", name,
                   emitter->source->addresses.count);
  TH_PUSH(&emitter->context->arena, &emitter->source->addresses, address);
}

static const char *kernel_by_address(th_emitter *emitter, const th_rt_kernel *kernel) {
  const char *name = th_emit_new_name(emitter, "k");
  declare_kernel(&emitter->declarations, kernel, name, true);
  th_buffer_format(&emitter->declarations, " = (void*)%p;\n",
                   (void *)kernel->addresses[emitter->isa]);
  return name;
}

static const char *kernel_by_linker(th_emitter *emitter, const th_rt_kernel *kernel) {
  if (kernel->files && !kernel->is_inline) {
    declare_kernel(&emitter->declarations, kernel, kernel->name, true);
    th_buffer_add(&emitter->declarations, ";\n");
    link_later(emitter, kernel->name, (void *)kernel->addresses[emitter->isa]);
  }
  return kernel->name;
}

static const char *kernel_by_declaration(th_emitter *emitter, const th_rt_kernel *kernel) {
  if (kernel->files) {
    declare_kernel(&emitter->declarations, kernel, kernel->name, false);
    th_buffer_add(&emitter->declarations, ";\n");
  }
  return kernel->name;
}

static const char *kernel_by_name(th_emitter *emitter, const th_rt_kernel *kernel) {
  (void)emitter;
  return kernel->name;
}

// ---- Constants

static const char *constant_by_address(th_emitter *emitter, th_text bytes) {
  return th_context_format(emitter->context, "%p", (const void *)bytes.at);
}

static const char *constant_by_linker(th_emitter *emitter, th_text bytes) {
  const char *name = th_emit_new_name(emitter, "g");
  th_buffer_format(&emitter->declarations, "static void* %s;\n", name);
  link_later(emitter, name, (void *)bytes.at);
  return name;
}

// Whether the bytes are few, and read well as a list of int64_t, as a kernel's descriptor does.
static bool is_short_table(th_text bytes) {
  bool is_table = bytes.size && bytes.size <= TH_STRING_LINE && bytes.size % sizeof(int64_t) == 0;
  for (size_t at = 0; is_table && at < bytes.size; at += sizeof(int64_t)) {
    int64_t value = (int64_t)th_load_bits(bytes.at + at, sizeof value);
    is_table = value >= INT32_MIN && value <= INT32_MAX;
  }
  return is_table;
}

// A C compiler reads a string many times as fast as a list of numbers. It adds the final zeros
// itself.
static void define_array(th_emitter *emitter, const char *name, th_text bytes) {
  th_buffer *out = &emitter->declarations;
  size_t written = bytes.size;
  while (written && !bytes.at[written - 1])
    written--;
  if (!is_short_table(bytes)) {
    th_buffer_format(out, "_Alignas(%d) static const u8 %s[%zu] = ",
                     bytes.size < TH_GLOBAL_ALIGNMENT ? 16 : TH_GLOBAL_ALIGNMENT, name,
                     bytes.size + 1);
    th_add_c_string(out, (th_text){bytes.at, written});
    th_buffer_add(out, ";\n");
    return;
  }
  th_buffer_format(out, "static const i64 %s[%zu] = {", name, bytes.size / sizeof(int64_t));
  for (size_t at = 0; at < written || !at; at += sizeof(int64_t)) {
    th_buffer_add(out, at ? ", " : "");
    th_buffer_add_int(out, (int64_t)th_load_bits(bytes.at + at, sizeof(int64_t)));
  }
  th_buffer_add(out, "};\n");
}

static const char *constant_by_array(th_emitter *emitter, th_text bytes) {
  const char *name = th_emit_new_name(emitter, "g");
  define_array(emitter, name, bytes);
  return name;
}

static const char *constant_in_file(th_emitter *emitter, th_text bytes) {
  enum { LEAST_BYTES = 4096 };
  th_c_source *source = emitter->source;
  if (bytes.size < LEAST_BYTES)
    return constant_by_array(emitter, bytes);
  size_t offset = TH_WEIGHTS_ALIGNMENT + source->weights_size;
  TH_PUSH(&emitter->context->arena, &source->weights, bytes);
  source->weights_size += bytes.size + -bytes.size % TH_WEIGHTS_ALIGNMENT;
  return th_context_format(emitter->context, "(th_rt_weights + %zu)", offset);
}

// ---- The start and the end of the text

static const char types_for_tcc[] =
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;\n"
    "typedef unsigned long u64, size_t; typedef signed char i8; typedef short i16;\n"
    "typedef int i32; typedef long i64; typedef float f32; typedef double f64;\n";

static const char headers[] = "#include <math.h>\n"
                              "#include <stdint.h>\n"
                              "#include <string.h>\n"
                              "\n";

static const char short_types[] = "// Buffers change their type over time.\n"
                                  "typedef uint8_t u8;\n"
                                  "typedef uint16_t TH_ALIASED u16;\n"
                                  "typedef uint32_t TH_ALIASED u32;\n"
                                  "typedef uint64_t TH_ALIASED u64;\n"
                                  "typedef int8_t i8;\n"
                                  "typedef int16_t i16;\n"
                                  "typedef int32_t i32;\n"
                                  "typedef int64_t TH_ALIASED i64;\n"
                                  "typedef float TH_ALIASED f32;\n"
                                  "typedef double TH_ALIASED f64;\n";

void th_add_short_types(th_buffer *out) { th_buffer_add(out, short_types); }

static void add_types(th_buffer *out) {
  th_buffer_add(out, headers);
  th_add_short_types(out);
}

static void begin_for_tcc(th_emitter *emitter, th_buffer *out) {
  (void)emitter;
  th_buffer_add(out, types_for_tcc);
}

static void begin_for_cc(th_emitter *emitter, th_buffer *out) {
  const th_c_source *source = emitter->source;
  th_add_preamble(out);
  th_add_runtime(emitter->context, out, "", (th_kernels){source->kernels.at, source->kernels.count},
                 TH_INLINE_KERNELS);
  add_types(out);
}

static void end_for_cc(th_emitter *emitter, th_buffer *out) {
  th_buffer_format(out, "\nvoid " TH_LINK_SYMBOL "(void* const* addresses) {\n%s}\n",
                   th_buffer_string(&emitter->links));
}

static void begin_plain(th_emitter *emitter, th_buffer *out) {
  th_add_preamble(out);
  add_types(out);
  if (emitter->source->globals_size)
    th_buffer_format(out, "_Alignas(%d) static u8 globals[%lld];\n", TH_GLOBAL_ALIGNMENT,
                     (long long)emitter->source->globals_size);
}

static void begin_standalone(th_emitter *emitter, th_buffer *out) {
  (void)emitter;
  add_types(out);
}

// ---- The targets

_Static_assert(offsetof(th_rt_env, stop) == 0 && offsetof(th_rt_env, globals) == sizeof(void *),
               "generated code knows no other field");
#define THROUGH_THE_ENV .globals = "((u8**)e)[1]", .stop_flag = "**(volatile int* volatile*)e"

#define IN_C                                                                                       \
  .find_kernel = th_rt_find_kernel, .constant_storage = "static const ", .long_suffix = "ll",      \
  .spaces = {"", ""}

#define FOR_AN_OPTIMIZER                                                                           \
  IN_C, .fusions = "loops", .helper_storage = "static inline ",                                    \
        .independent_loop = "TH_INDEPENDENT\n", .out_of_line = "TH_OUT_OF_LINE ",                  \
        .optimizes = true, .needs_short_functions = true

// tcc would read an inline function twice.
#define FOR_TCC                                                                                    \
  IN_C, .can_profile = true, .import_kernel = kernel_by_address,                                   \
        .import_constant = constant_by_address, .begin = begin_for_tcc, THROUGH_THE_ENV,           \
        .knows_hosts = true, .entry_storage = "", .helper_storage = "static ",                     \
        .independent_loop = "", .out_of_line = "", .converts_addresses = true,                     \
        .folds_in_long_double = true

const th_c_target th_c_for_tcc = {.fusions = "strips", FOR_TCC};
const th_c_target th_c_for_tcc_with_avx = {.fusions = "chains", .has_machine_code = true, FOR_TCC};

const th_c_target th_c_for_cc = {
    .can_profile = true,
    .import_kernel = kernel_by_linker,
    .import_constant = constant_by_linker,
    .begin = begin_for_cc,
    .end = end_for_cc,
    THROUGH_THE_ENV,
    .knows_hosts = true,
    .entry_storage = "",
    FOR_AN_OPTIMIZER,
};

// It has no instance, so nothing can cancel it, and its globals are the process's.
const th_c_target th_c_plain = {
    .import_kernel = kernel_by_declaration,
    .import_constant = constant_by_array,
    .begin = begin_plain,
    .globals = "globals",
    .keeps_signature = true,
    .entry_storage = "",
    FOR_AN_OPTIMIZER,
};

#define STANDALONE                                                                                 \
  .import_kernel = kernel_by_name, .begin = begin_standalone, THROUGH_THE_ENV,                     \
  .entry_storage = "static ", .sees_prototypes = true, FOR_AN_OPTIMIZER

const th_c_target th_c_standalone = {.import_constant = constant_by_array, STANDALONE};
const th_c_target th_c_standalone_with_file = {.import_constant = constant_in_file, STANDALONE};
