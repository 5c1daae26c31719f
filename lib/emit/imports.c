// What generated C names outside its functions: kernels, sites, strings and globals.
//
// A constant global is reached as the target says. The mutable ones lie side by side in memory of
// the instance's, whose first byte says whether a call has given them their initial values.
#include "dialects/memref/memref.h"
#include "emit/emitter.h"
#include "ir/op.h"
#include "ir/sharing.h"
#include "tensor/tensor.h"

#define MAX_GLOBALS_SIZE (INT64_C(1) << 40)

const char *th_emit_new_name(th_emitter *emitter, const char *stem) {
  return th_context_format(emitter->context, "%s%d", stem, ++emitter->name_count);
}

int th_emit_site(th_emitter *emitter, th_op *op) {
  th_attr *label = th_op_attr(op, "tinyhlo.label");
  th_site site = {th_op_report_loc(op),
                  th_attr_is(label, TH_ATTR_STRING) ? th_attr_string(label) : NULL};
  TH_PUSH(&emitter->context->arena, &emitter->source->sites, site);
  return emitter->source->sites.count;
}

const char *th_emit_import(th_emitter *emitter, const th_rt_kernel *kernel) {
  const char *name = th_map_get(&emitter->names, kernel);
  if (name)
    return name;
  name = emitter->target->import_kernel(emitter, kernel);
  th_map_put(&emitter->arena, &emitter->names, kernel, (void *)name);
  if (kernel->files)
    TH_PUSH(&emitter->context->arena, &emitter->source->kernels, kernel);
  return name;
}

void th_add_c_string(th_buffer *out, th_text text) {
  const unsigned char *bytes = (const unsigned char *)text.at;
  th_buffer_add_char(out, '"');
  for (size_t i = 0; i < text.size; i++) {
    if (i && i % TH_STRING_LINE == 0)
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

// ---- Globals

// The global's bytes, which last as long as their owner. Large ones are copied only if need be.
static const char *global_data(th_emitter *emitter, th_op *global, th_attr *data, size_t size) {
  th_text stored = th_attr_data(data);
  int64_t alignment = th_op_int(global, "alignment", 0);
  if (stored.size == size && (alignment <= 0 || (uintptr_t)stored.at % (uint64_t)alignment == 0) &&
      (!emitter->owner || th_context_share_data(emitter->owner, data)))
    return stored.at;
  th_context *owner = emitter->owner ? emitter->owner : emitter->context;
  char *copy = th_arena_reserve(&owner->arena, size + TH_GLOBAL_ALIGNMENT);
  copy += -(uintptr_t)copy % TH_GLOBAL_ALIGNMENT;
  th_dense_expand(data, copy, size);
  return copy;
}

static const char *import_data(th_emitter *emitter, th_op *global, th_attr *data, int64_t size) {
  const char *bytes = global_data(emitter, global, data, (size_t)size);
  return emitter->target->import_constant(emitter, (th_text){bytes, (size_t)size});
}

static bool is_all_zeros(th_text bytes) {
  size_t zeros = 0;
  while (zeros < bytes.size && !bytes.at[zeros])
    zeros++;
  return zeros == bytes.size;
}

static const char *define_variable(th_emitter *emitter, th_op *global, th_attr *data,
                                   int64_t size) {
  int64_t alignment = th_min(th_max(th_op_int(global, "alignment", 0), 8), TH_GLOBAL_ALIGNMENT);
  int64_t offset =
      (th_max(emitter->source->globals_size, 1) + alignment - 1) / alignment * alignment;
  if (size > MAX_GLOBALS_SIZE - offset) {
    th_emit_error(emitter, global, "takes the mutable globals beyond the limit of %lld bytes",
                  (long long)MAX_GLOBALS_SIZE);
    return "";
  }
  emitter->source->globals_size = offset + size;
  const char *address = th_context_format(emitter->context, "(%s + %lld)", emitter->target->globals,
                                          (long long)offset);
  if (th_attr_is(data, TH_ATTR_DENSE) && !is_all_zeros(th_attr_data(data)))
    th_buffer_format(&emitter->initializers, "    %s(%s, (void*)%s, %lld);\n",
                     th_emit_import(emitter, TH_RT_ROW(memcpy)), address,
                     import_data(emitter, global, data, size), (long long)size);
  return address;
}

static const char *define_global(th_emitter *emitter, th_op *global) {
  th_type *type = th_memref_global_type(global);
  th_attr *data = th_op_attr(global, "initial_value");
  int64_t size;
  if (!(th_attr_is(data, TH_ATTR_DENSE) || th_attr_is(data, TH_ATTR_UNIT)) ||
      th_type_layout(type)) {
    th_emit_error(emitter, global,
                  "must be row-major, and have its data or be uninitialized, to become C");
    return "";
  }
  if (th_type_count(type) < 0 ||
      !th_checked_multiply(th_type_count(type), th_type_size(th_type_element(type)), &size)) {
    th_emit_error(emitter, global, "has the type %s, which fits in no memory", th_type_str(type));
    return "";
  }
  return th_op_attr(global, "constant") && th_attr_is(data, TH_ATTR_DENSE)
             ? import_data(emitter, global, data, size)
             : define_variable(emitter, global, data, size);
}

void th_emit_global(th_emitter *emitter, th_op *op) {
  th_op *global = th_symbol_lookup(op, th_op_attr(op, "name"));
  const char *name = th_map_get(&emitter->names, global);
  if (!name) {
    name = define_global(emitter, global);
    th_map_put(&emitter->arena, &emitter->names, global, (void *)name);
  }
  th_put(emitter, "$s", name);
}

void th_emit_initializers(th_emitter *emitter, th_buffer *out) {
  const char *globals = emitter->target->globals;
  if (emitter->initializers.size)
    th_buffer_format(out, "  if (!%s[0]) {\n    %s[0] = 1;\n%s  }\n", globals, globals,
                     th_buffer_string(&emitter->initializers));
}
