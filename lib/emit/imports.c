// How generated C reaches what lies outside its functions: kernels, and the data of globals.
//
//                kernels                            globals
//   for tcc      pointers that hold their address   their address
//   for cc       pointers that the th_linker sets   the same
//   in a file    by name                            arrays
#include "dialects/memref/memref.h"
#include "emit/emitter.h"
#include "ir/number.h"
#include "ir/op.h"
#include "tensor/tensor.h"

enum { GLOBAL_ALIGNMENT = 64, STRING_LINE = 4000 };

const char *th_emit_new_name(th_emitter *emitter, const void *key, const char *stem) {
  const char *name = th_context_format(emitter->context, "%s%d", stem, ++emitter->name_count);
  th_map_put(&emitter->arena, &emitter->names, key, (void *)name);
  return name;
}

int th_emit_site(th_emitter *emitter, th_op *op) {
  th_attr *label = th_op_attr(op, "tinyhlo.label");
  th_site site = {th_op_report_loc(op),
                  th_attr_is(label, TH_ATTR_STRING) ? th_attr_string(label) : NULL};
  TH_PUSH(&emitter->context->arena, &emitter->source->sites, site);
  return emitter->source->sites.count;
}

static void link_later(th_emitter *emitter, const char *name, void *address) {
  th_buffer_format(&emitter->links, "  %s = addresses[%d];\n", name,
                   emitter->source->addresses.count);
  TH_PUSH(&emitter->context->arena, &emitter->source->addresses, address);
}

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

const char *th_emit_import(th_emitter *emitter, const th_rt_kernel *kernel) {
  const char *name = th_map_get(&emitter->names, kernel);
  if (name)
    return name;
  void *address = (void *)kernel->addresses[emitter->isa];
  th_buffer *out = &emitter->declarations;
  if (emitter->flavor == TH_C_FOR_TCC) {
    name = th_emit_new_name(emitter, kernel, "k");
    declare_kernel(out, kernel, name, true);
    th_buffer_format(out, " = (void*)%p;\n", address);
    return name;
  }
  name = kernel->name;
  th_map_put(&emitter->arena, &emitter->names, kernel, (void *)name);
  if (!kernel->files)
    return name;
  TH_PUSH(&emitter->context->arena, &emitter->source->kernels, kernel);
  if (emitter->flavor == TH_C_PLAIN) {
    declare_kernel(out, kernel, name, false);
    th_buffer_add(out, ";\n");
  } else if (emitter->flavor == TH_C_FOR_CC && !kernel->is_inline) {
    declare_kernel(out, kernel, name, true);
    th_buffer_add(out, ";\n");
    link_later(emitter, name, address);
  }
  return name;
}

// ---- Globals

void th_add_c_string(th_buffer *out, th_text text) {
  const unsigned char *bytes = (const unsigned char *)text.at;
  th_buffer_add_char(out, '"');
  for (size_t i = 0; i < text.size; i++) {
    if (i && i % STRING_LINE == 0)
      th_buffer_add(out, "\"\n\"");
    unsigned byte = bytes[i];
    if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?') {
      th_buffer_add_char(out, (char)byte);
      continue;
    }
    // An octal escape ends after three digits, or at anything that is no digit.
    bool digit_follows = i + 1 < text.size && bytes[i + 1] >= '0' && bytes[i + 1] <= '9';
    int digits = byte >= 64 || digit_follows ? 3 : byte >= 8 ? 2 : 1;
    char *escape = th_buffer_extend(out, 1 + (size_t)digits);
    escape[0] = '\\';
    for (; digits; digits--, byte >>= 3)
      escape[digits] = (char)('0' + (byte & 7));
  }
  th_buffer_add_char(out, '"');
}

// The global's bytes, which last as long as the context. They are copied only if need be.
static const char *global_data(th_emitter *emitter, th_op *global, th_attr *data, size_t size) {
  th_text stored = th_attr_data(data);
  int64_t alignment = th_op_int(global, "alignment", 0);
  if (stored.size == size && (alignment <= 0 || (uintptr_t)stored.at % (uint64_t)alignment == 0))
    return stored.at;
  char *copy = th_arena_reserve(&emitter->context->arena, size + GLOBAL_ALIGNMENT);
  copy += -(uintptr_t)copy % GLOBAL_ALIGNMENT;
  th_dense_expand(data, copy, size);
  return copy;
}

// Whether the bytes are few, and read well as a list of int64_t, as a kernel's descriptor does.
static bool is_short_table(th_text bytes) {
  bool is_table = bytes.size && bytes.size <= STRING_LINE && bytes.size % sizeof(int64_t) == 0;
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
                     bytes.size < GLOBAL_ALIGNMENT ? 16 : GLOBAL_ALIGNMENT, name, bytes.size + 1);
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

static const char *define_global(th_emitter *emitter, th_op *global) {
  th_type *type = th_memref_global_type(global);
  th_attr *data = th_op_attr(global, "initial_value");
  int64_t size;
  if (!th_op_attr(global, "constant") || !th_attr_is(data, TH_ATTR_DENSE) || th_type_layout(type)) {
    th_emit_error(emitter, global, "must be a row-major constant with its data to become C");
    return "";
  }
  if (th_type_count(type) < 0 ||
      !th_checked_multiply(th_type_count(type), th_type_size(th_type_element(type)), &size)) {
    th_emit_error(emitter, global, "has the type %s, which fits in no memory", th_type_str(type));
    return "";
  }
  const char *bytes = global_data(emitter, global, data, (size_t)size);
  if (emitter->flavor == TH_C_FOR_TCC) {
    const char *address = th_context_format(emitter->context, "%p", (const void *)bytes);
    th_map_put(&emitter->arena, &emitter->names, global, (void *)address);
    return address;
  }
  const char *name = th_emit_new_name(emitter, global, "g");
  if (emitter->flavor == TH_C_FOR_CC) {
    th_buffer_format(&emitter->declarations, "static void* %s;\n", name);
    link_later(emitter, name, (void *)bytes);
  } else {
    define_array(emitter, name, (th_text){bytes, (size_t)size});
  }
  return name;
}

void th_emit_global(th_emitter *emitter, th_op *op) {
  th_op *global = th_symbol_lookup(op, th_op_attr(op, "name"));
  const char *name = th_map_get(&emitter->names, global);
  th_put(emitter, "$s", name ? name : define_global(emitter, global));
}
