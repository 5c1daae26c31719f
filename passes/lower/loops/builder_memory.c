// Buffers, globals and calls at the loop level.
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "ir/derived.h"
#include "lower/loops/builder.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

static th_value *allocate(th_loops *loops, int kind, int64_t size) {
  return th_memref_allocate(loops->builder, kind, loops->bytes,
                            TH_VALUES(th_loops_index(loops, size)), TH_BUFFER_ALIGNMENT);
}

th_value *th_loops_allocate(th_loops *loops, int64_t size) {
  return allocate(loops, TH_MEMREF_ALLOC, size);
}

static th_value *as_bytes(th_loops *loops, th_value *memref) {
  return TH_BUILD(loops->builder, .kind = TH_MEMREF_CAST, .operands = TH_VALUES(memref),
                  .results = TH_TYPES(loops->bytes));
}

th_value *th_loops_allocate_on_stack(th_loops *loops, int64_t size) {
  th_type *type = th_type_with_shape(loops->bytes, TH_INTS(size));
  return as_bytes(loops, th_memref_allocate(loops->builder, TH_MEMREF_ALLOCA, type, (th_values){0},
                                            TH_BUFFER_ALIGNMENT));
}

th_value *th_loops_offset(th_loops *loops, th_value *buffer, th_value *offset, int64_t size) {
  if (offset == loops->function.zero)
    return buffer;
  return TH_BUILD(loops->builder, .kind = TH_MEMREF_VIEW,
                  .operands = TH_VALUES(buffer, offset, th_loops_index(loops, size)),
                  .results = TH_TYPES(loops->bytes));
}

th_value *th_loops_typed(th_loops *loops, th_value *buffer, th_type *scalar, int64_t count) {
  return th_memref_view(loops->builder, th_type_get_memref(TH_INTS(count), scalar, NULL, NULL),
                        buffer, loops->function.zero);
}

th_value *th_loops_load(th_loops *loops, th_value *typed, th_value *index) {
  return th_memref_load(loops->builder, typed, TH_VALUES(index));
}

void th_loops_store(th_loops *loops, th_value *value, th_value *typed, th_value *index) {
  th_memref_store(loops->builder, value, typed, TH_VALUES(index));
}

// ---- Globals

// `data` is a dense tensor of bytes.
static th_value *global_of_bytes(th_loops *loops, th_attr *data, const char *stem) {
  th_value *address = th_map_get(&loops->function.constants, data);
  if (address)
    return address;
  th_place place = th_builder_set_place(loops->builder, loops->symbols_place);
  th_op *global = th_map_get(&loops->symbols, data);
  if (!global) {
    th_type *type = th_type_with_shape(loops->bytes, th_type_shape(th_attr_type(data)));
    // To ask for more than the bytes of a mapped file have would get each program a copy of them.
    int64_t alignment = TH_BUFFER_ALIGNMENT;
    while (th_attr_is_mapped(data) && (uintptr_t)th_attr_data(data).at % (uint64_t)alignment)
      alignment /= 2;
    global =
        th_memref_global(loops->builder, th_loops_new_name(loops, stem), type, data, alignment);
    th_map_put(loops->arena, &loops->symbols, data, global);
  }
  th_builder_set_place(loops->builder, th_before(th_value_op(loops->function.zero)));
  address = as_bytes(loops, th_memref_get_global(loops->builder, global));
  th_builder_set_place(loops->builder, place);
  th_map_put(loops->arena, &loops->function.constants, data, address);
  return address;
}

static th_type *byte_tensor(th_loops *loops, size_t size) {
  return th_type_get_tensor(TH_INTS((int64_t)size), loops->i8);
}

th_value *th_loops_global(th_loops *loops, th_attr *dense) {
  th_type *type = byte_tensor(loops, th_attr_data(dense).size);
  return global_of_bytes(loops, th_attr_with_type(th_attr_get_aligned(dense), type), "constant");
}

th_value *th_loops_descriptor(th_loops *loops, const void *fields, size_t size) {
  return global_of_bytes(loops, th_attr_get_dense(byte_tensor(loops, size), fields, size),
                         "descriptor");
}

// ---- Calls

static th_op *call(th_loops *loops, th_attr *name, th_values arguments, th_types results) {
  th_attr *attrs = th_map_get(&loops->call_attrs, name);
  if (!attrs) {
    th_named_attr callee = th_named("callee", th_attr_get_symbol_ref(TH_ATTRS(name)));
    attrs = th_attr_get_dictionary(loops->context, TH_NAMED_ATTRS(callee));
    th_map_put(loops->arena, &loops->call_attrs, name, attrs);
  }
  return TH_BUILD_OP(loops->builder, .kind = TH_FUNC_CALL, .operands = arguments,
                     .results = results, .attrs = th_attr_entries(attrs));
}

// The declaration takes another name if the program has a function of this one.
static th_attr *declare(th_loops *loops, const th_rt_kernel *kernel, th_values arguments,
                        th_types results) {
  th_attr *name = th_map_get(&loops->declared, kernel);
  if (name)
    return name;
  th_context *context = loops->context;
  th_attr *import = th_attr_get_string(context, kernel->name);
  name = th_symbol_unique_name(loops->module, kernel->name);
  th_map_put(loops->arena, &loops->declared, kernel, name);
  th_type *type = th_type_get_function(context, th_values_types(context, arguments), results);
  th_place place = th_builder_set_place(loops->builder, loops->symbols_place);
  TH_BUILD_OP(loops->builder, .kind = TH_FUNC_FUNC,
              .attrs = TH_NAMED_ATTRS(
                  th_named("function_type", th_attr_get_type(type)), th_named("sym_name", name),
                  th_named("sym_visibility", th_attr_get_string(context, "private")),
                  th_named("tinyhlo.import", name == import ? NULL : import)));
  th_builder_set_place(loops->builder, place);
  return name;
}

th_op *th_loops_call(th_loops *loops, const th_rt_kernel *kernel, th_values arguments) {
  th_types none = {0};
  return call(loops, declare(loops, kernel, arguments, none), arguments, none);
}

th_value *th_loops_call_scalar(th_loops *loops, const th_rt_kernel *kernel, th_values arguments,
                               th_type *result) {
  th_attr *callee = declare(loops, kernel, arguments, TH_TYPES(result));
  return th_op_result(call(loops, callee, arguments, TH_TYPES(result)), 0);
}

th_op *th_loops_call_function(th_loops *loops, th_attr *name, th_values arguments) {
  return call(loops, name, arguments, (th_types){0});
}
