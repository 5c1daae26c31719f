// Loops that lib/x86 compiles. The C holds their code as a string, and calls it:
//
//   static const char __attribute__((section(".text"))) loop1[] = "...";
//   i64 v3[2]; v3[0] = v1; v3[1] = v2;
//   ((void (*)(void*, void*))loop1)(e, v3);
//   f32 v4 = *(f32*)(v3 + 0);
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "emit/emitter.h"
#include "support/ints.h"
#include "x86/x86.h"

typedef struct {
  th_x86_loop loop;
  const char *name;
} compiled_loop;

static const th_rt_kernel *kernel_of(void *emitter, th_op *op) {
  return th_op_kind(op) == TH_FUNC_CALL ? th_callee_of(emitter, op)->kernel
                                        : th_scalar_function(op);
}

static int site_of(void *emitter, th_op *call) { return th_emit_site(emitter, call); }

static bool is_global(th_value *value) {
  return th_op_kind(th_value_op(value)) == TH_MEMREF_GET_GLOBAL;
}

bool th_plan_machine_code(th_emitter *emitter, th_op *op) {
  if (!emitter->target->has_machine_code || !emitter->signature.is_lowered)
    return false;
  th_x86_host host = {emitter->isa, &emitter->owner->arena, emitter, kernel_of, site_of};
  compiled_loop *compiled = TH_NEW(&emitter->function_arena, compiled_loop);
  th_buffer *code = &emitter->machine_code;
  code->size = 0;
  if (!th_x86_compile(&host, op, &emitter->function_arena, &compiled->loop, code))
    return false;
  compiled->name = th_emit_new_name(emitter, "loop");
  th_buffer_format(
      &emitter->declarations,
      "static const char __attribute__((section(\".text\"), aligned(64))) %s[] = ", compiled->name);
  th_add_c_string(&emitter->declarations, th_buffer_text(code));
  th_buffer_add(&emitter->declarations, ";\n");
  th_map_put(&emitter->function_arena, &emitter->compiled_loops, op, compiled);

  for (int i = 0; i < compiled->loop.inputs.count; i++) {
    if (is_global(compiled->loop.inputs.at[i]))
      continue;
    th_term *input = th_term_of(emitter, compiled->loop.inputs.at[i]);
    input->uses++;
    input->needs_variable = true;
  }
  return true;
}

bool th_emit_machine_code(th_emitter *emitter, th_op *op) {
  const compiled_loop *compiled = th_map_get(&emitter->compiled_loops, op);
  if (!compiled)
    return false;
  int slots = ++emitter->variable_count, count = compiled->loop.inputs.count;
  th_put(emitter, "i64 v$i[$l];\n", slots, th_max(th_max(count, th_op_results(op).count), 1));
  for (int i = 0; i < count; i++) {
    th_value *value = compiled->loop.inputs.at[i];
    const th_c_type *type = th_c_type_of(emitter, th_value_type(value));
    if (type->is_float)
      th_put(emitter, "*($s*)(v$i + $i) = ", type->name, slots, i);
    else
      th_put(emitter, "v$i[$i] = ", slots, i);
    if (is_global(value))
      th_emit_global(emitter, th_value_op(value));
    else
      th_put(emitter, "$w", th_term_of(emitter, value));
    th_put(emitter, ";\n");
  }
  th_put(emitter, "((void (*)(void*, void*))$s)(e, v$i);\n", compiled->name, slots);
  if (compiled->loop.may_stop)
    th_emit_poll(emitter);
  for (int i = 0; i < th_op_results(op).count; i++) {
    th_term *result = th_result_term(emitter, op, i);
    th_put(emitter, "$d = *($s*)(v$i + $i);\n", result, result->type->name, slots, i);
  }
  return true;
}
