// Calls of functions without a body. Each declaration is checked against its row of the kernel
// table. A kernel takes memrefs as bare pointers, and a declaration may leave its result out.
#include "dialects/func/func.h"
#include "emit/emitter.h"

static bool is_buffer(th_rt_parameter parameter) {
  return parameter.kind >= TH_RT_IS_DESCRIPTOR && parameter.kind <= TH_RT_IS_OUTPUT;
}

static bool serves_as(th_type *type, th_rt_parameter parameter) {
  bool is_integer = th_type_kind(type) == TH_TYPE_INTEGER || th_type_kind(type) == TH_TYPE_INDEX;
  switch (parameter.kind) {
  case TH_RT_IS_I32: return is_integer && th_type_width(type) == 32;
  case TH_RT_IS_I64: return is_integer && th_type_width(type) == 64;
  case TH_RT_IS_F32: return th_type_is_float(type, TH_F32);
  case TH_RT_IS_F64: return th_type_is_float(type, TH_F64);
  default: return is_buffer(parameter) && th_type_kind(type) == TH_TYPE_MEMREF;
  }
}

static bool has_signature_of(th_op *declaration, const th_rt_kernel *kernel) {
  th_types inputs = th_type_inputs(th_func_type(declaration));
  th_types results = th_type_results(th_func_type(declaration));
  int hidden = th_rt_hidden_count(kernel);
  bool matches =
      hidden + inputs.count == kernel->parameter_count &&
      (!results.count || (results.count == 1 && serves_as(results.at[0], kernel->result)));
  for (int i = 0; i < inputs.count && matches; i++)
    matches = serves_as(inputs.at[i], kernel->parameters[hidden + i]);
  return matches;
}

// NULL if the loop level has no type for it.
static const char *spelling_of(th_rt_parameter parameter) {
  static const char *const numbers[TH_RT_IS_TASKS + 1] = {[TH_RT_IS_I32] = "i32",
                                                          [TH_RT_IS_I64] = "i64",
                                                          [TH_RT_IS_F32] = "f32",
                                                          [TH_RT_IS_F64] = "f64"};
  return is_buffer(parameter) ? "memref" : numbers[parameter.kind];
}

static void refuse_signature(th_emitter *emitter, th_op *declaration, const th_rt_kernel *kernel) {
  th_buffer inputs = th_context_buffer(emitter->context);
  for (int i = th_rt_hidden_count(kernel); i < kernel->parameter_count; i++) {
    const char *spelling = spelling_of(kernel->parameters[i]);
    th_buffer_format(&inputs, "%s%s", inputs.size ? ", " : "",
                     spelling ? spelling : "a C function");
  }
  const char *result = spelling_of(kernel->result);
  th_emit_error(emitter, declaration, "declares %s as %s, but its type is (%s) -> %s", kernel->name,
                th_type_str(th_func_type(declaration)), th_buffer_string(&inputs),
                result ? result : "()");
  th_buffer_free(&inputs);
}

// NULL after an error.
static const th_rt_kernel *find_kernel(th_emitter *emitter, th_op *call, th_op *declaration) {
  const th_rt_kernel *kernel = th_map_get(&emitter->names, declaration);
  if (kernel)
    return kernel;
  th_attr *import = th_op_attr(declaration, "tinyhlo.import");
  th_text name =
      th_attr_text(th_attr_is(import, TH_ATTR_STRING) ? import : th_symbol_name(declaration));
  kernel = strlen(name.at) == name.size ? th_rt_find_kernel(name.at) : NULL;
  if (!kernel) {
    th_emit_error(emitter, call,
                  strncmp(name.at, "th_rt_", strlen("th_rt_")) == 0
                      ? "calls %s, which is not a kernel of this version of tinyhlo; lower the "
                        "model again"
                      : "calls %s, which has no body and is neither a kernel nor in libm",
                  th_attr_str(th_op_attr(call, "callee")));
    return NULL;
  }
  if (!has_signature_of(declaration, kernel)) {
    refuse_signature(emitter, declaration, kernel);
    return NULL;
  }
  th_map_put(&emitter->arena, &emitter->names, declaration, (void *)kernel);
  return kernel;
}

void th_emit_kernel_call(th_emitter *emitter, th_op *op, th_op *declaration) {
  const th_rt_kernel *kernel = find_kernel(emitter, op, declaration);
  if (!kernel)
    return;
  int hidden = th_rt_hidden_count(kernel);
  if (th_op_results(op).count)
    th_put(emitter, "$d = ", th_result_term(emitter, op, 0));
  th_put(emitter, hidden ? "$s(e" : "$s(", th_emit_import(emitter, kernel));
  if (hidden > 1)
    th_put(emitter, ", $i", th_emit_site(emitter, op));
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_term *argument = th_operand_term(emitter, op, i);
    // Standalone C sees the kernel's own prototype, with its types of pointers.
    bool needs_cast = argument->type->element && emitter->flavor == TH_C_STANDALONE;
    th_put(emitter, i || hidden ? ", " : "");
    th_put(emitter, needs_cast ? "(void*)$v" : "$w", argument);
  }
  th_put(emitter, ");\n");
}
