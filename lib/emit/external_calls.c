// Calls of functions without a body.
//
// A kernel's declaration is checked against its row of the table. It takes memrefs as bare
// pointers, and may leave its result out. A function of the host's is called as a custom call is,
// with a buffer for each argument and each result.
#include "dialects/func/func.h"
#include "emit/emitter.h"

// ---- Kernels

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

static bool refuse_signature(th_emitter *emitter, th_op *declaration, const th_rt_kernel *kernel) {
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
  return false;
}

void th_emit_kernel_call(th_emitter *emitter, th_op *op, const th_rt_kernel *kernel) {
  int hidden = th_rt_hidden_count(kernel);
  if (th_op_results(op).count)
    th_put(emitter, "$d = ", th_result_term(emitter, op, 0));
  th_put(emitter, hidden ? "$s(e" : "$s(", th_emit_import(emitter, kernel));
  if (hidden > 1)
    th_put(emitter, ", $i", th_emit_site(emitter, op));
  for (int i = 0; i < th_op_operands(op).count; i++) {
    th_term *argument = th_operand_term(emitter, op, i);
    bool needs_cast = argument->type->element && emitter->target->sees_prototypes;
    th_put(emitter, i || hidden ? ", " : "");
    th_put(emitter, needs_cast ? "(void*)$v" : "$w", argument);
  }
  th_put(emitter, ");\n");
}

// ---- The host's functions

static bool check_host_types(th_emitter *emitter, th_op *call) {
  th_values lists[] = {th_op_operands(call), th_op_results(call)};
  for (int list = 0; list < 2; list++)
    for (int i = 0; i < lists[list].count; i++) {
      th_type *type = th_value_type(lists[list].at[i]);
      bool is_memref = th_type_kind(type) == TH_TYPE_MEMREF;
      if (is_memref ? list && (!th_type_is_static(type) || th_type_layout(type))
                    : !th_type_width(type))
        return th_emit_error(emitter, call,
                             "passes a %s, but a function of the host's takes only numbers and "
                             "memrefs, and returns only numbers and static, row-major memrefs",
                             th_type_str(type));
    }
  return true;
}

// A th_rt_call_descriptor without a config.
static const char *describe_call(th_emitter *emitter, th_op *op, th_callee *callee) {
  const char *name = th_map_get(&emitter->names, callee);
  if (name)
    return name;
  name = th_emit_new_name(emitter, "h");
  th_map_put(&emitter->arena, &emitter->names, callee, (void *)name);
  th_text text = th_attr_text(callee->host_name);
  th_buffer *out = &emitter->declarations;
  th_buffer_format(out,
                   "static const struct { i64 counts[3]; char text[%zu]; } %s = {{%d, %d, 0}, ",
                   text.size + 3, name, th_op_operands(op).count, th_op_results(op).count);
  th_add_c_string(out, text);
  th_buffer_add(out, "};\n");
  return name;
}

static bool is_strided(const th_term *term) {
  return term->type->element && !term->type->is_row_major;
}

// Declares `t<index>`, a th_rt_buffer_type that ends after its last size. For a memref that may not
// be row-major, also declares its strides `s<index>` and `p<index>`, which the host is given.
static void describe_buffer(th_emitter *emitter, th_op *op, th_type *type, th_term *term,
                            int index) {
  int rank = term->type->rank;
  th_put(emitter, "struct { char element[16]; i64 shape[$i]; } t$i = {\"$s\", {", rank + 1, index,
         th_type_str(th_type_element(type)));
  th_put(emitter, term->type->element ? "$x" : "0", term, th_rank_extent(term->type));
  for (int i = 0; i < rank; i++) {
    th_put(emitter, ", ");
    th_emit_size(emitter, op, term, i);
  }
  th_put(emitter, "}};\n");
  if (!is_strided(term))
    return;
  th_put(emitter, "i64 s$i[] = {", index);
  for (int i = 0; i < rank; i++)
    th_put(emitter, "$x, ", term, rank + i);
  th_put(emitter, "0};\nvoid* p$i = $s(e, $i, (void*)&t$i, (void*)s$i, sizeof($s), $w);\n", index,
         th_emit_import(emitter, TH_RT_ROW(lend)), th_emit_site(emitter, op), index, index,
         term->type->element->name, term);
}

void th_emit_host_call(th_emitter *emitter, th_op *op, th_callee *callee) {
  th_values operands = th_op_operands(op), results = th_op_results(op);
  if (!check_host_types(emitter, op))
    return;
  for (int i = 0; i < results.count; i++) {
    th_term *result = th_result_term(emitter, op, i);
    if (result->type->element)
      th_emit_heap_allocation(emitter, op, result, (th_values){0});
    else
      th_put(emitter, "$d = 0;\n", result);
  }
  th_put(emitter, "{\n");
  int count = operands.count + results.count;
  th_term **held = TH_NEW_ARRAY(&emitter->function_arena, th_term *, count);
  for (int i = 0; i < count; i++) {
    th_value *value = i < operands.count ? operands.at[i] : results.at[i - operands.count];
    th_term *term = held[i] = th_term_of(emitter, value);
    if (i < operands.count && (!term->type->element || term->is_inlined))
      th_emit_declaration(emitter, held[i] = th_term_create(emitter, term->type), term);
    describe_buffer(emitter, op, th_value_type(value), held[i], i);
  }
  th_put(emitter, "void* buffers[] = {");
  for (int i = 0; i < count; i++)
    if (is_strided(held[i]))
      th_put(emitter, "p$i, &t$i, ", i, i);
    else
      th_put(emitter, held[i]->type->element ? "$v, &t$i, " : "&$v, &t$i, ", held[i], i);
  th_put(emitter, "0};\n$s(e, $i, (void*)&$s, (void*)buffers);\n",
         th_emit_import(emitter, TH_RT_ROW(custom_call)), th_emit_site(emitter, op),
         describe_call(emitter, op, callee));
  for (int i = 0; i < count; i++)
    if (is_strided(held[i]))
      th_put(emitter, "$s(e, (void*)&t$i, (void*)s$i, sizeof($s), $w, p$i);\n",
             th_emit_import(emitter, TH_RT_ROW(take_back)), i, i, held[i]->type->element->name,
             held[i], i);
  th_put(emitter, "}\n");
  th_emit_failure_poll(emitter);
}

// ---- Which of the two it is

static bool is_registered(const th_rt_target *host, const char *name) {
  while (host && strcmp(host->name, name) != 0)
    host = host->next;
  return host;
}

bool th_resolve_declaration(th_emitter *emitter, th_op *call, th_callee *callee) {
  th_attr *import = th_op_attr(callee->op, "tinyhlo.import");
  import = th_attr_is(import, TH_ATTR_STRING) ? import : th_symbol_name(callee->op);
  const char *name = th_attr_string(import);
  bool is_c_string = strlen(name) == th_attr_text(import).size;
  bool is_reserved = strncmp(name, "th_rt_", strlen("th_rt_")) == 0;
  // The host's own `log` comes before libm's, but the lowering always means libm's.
  bool is_hosts =
      !is_reserved && !emitter->signature.is_lowered && is_registered(emitter->hosts, name);
  callee->kernel = is_c_string && !is_hosts ? emitter->target->find_kernel(name) : NULL;
  if (callee->kernel)
    return has_signature_of(callee->op, callee->kernel) ||
           refuse_signature(emitter, callee->op, callee->kernel);
  const char *reference = th_attr_str(th_op_attr(call, "callee"));
  if (is_reserved)
    return th_emit_error(
        emitter, call,
        "calls %s, which is not a kernel of this version of tinyhlo; lower the model again",
        reference);
  if (!is_c_string || (emitter->target->knows_hosts && !is_registered(emitter->hosts, name)))
    return th_emit_error(emitter, call,
                         "calls %s, which has no body and is neither a kernel nor in libm, and "
                         "which the host has not registered",
                         reference);
  callee->host_name = import;
  TH_PUSH(&emitter->context->arena, &emitter->source->host_functions, import);
  return true;
}
