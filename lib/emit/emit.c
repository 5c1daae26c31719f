// Writes the functions that the entry needs, each after those that it calls, so that only a
// recursive one needs a prototype.
#include "dialects/memref/memref.h"
#include "emit/emitter.h"

static const char unions[] = "typedef union { f32 value; u32 bits; } of_f32;\n"
                             "typedef union { u32 bits; f32 value; } as_f32;\n"
                             "typedef union { f64 value; u64 bits; } of_f64;\n"
                             "typedef union { u64 bits; f64 value; } as_f64;\n\n";

static void assemble(th_emitter *emitter) {
  th_buffer *out = &emitter->source->text;
  emitter->target->begin(emitter, out);
  th_buffer_add(out, unions);
  if (emitter->recurses)
    th_buffer_format(out, "static const i64 stack_need = %lld;\n",
                     (long long)emitter->stack_need + emitter->external_stack_need);
  th_buffer_add_bytes(out, emitter->declarations.at, emitter->declarations.size);
  th_buffer_add_bytes(out, emitter->code.at, emitter->code.size);
  if (emitter->target->end)
    emitter->target->end(emitter, out);
}

static bool asks_for_offsets(th_op *module) {
  TH_EACH_NESTED_OP (op, module) {
    int kind = th_op_kind(op);
    if (kind == TH_MEMREF_REINTERPRET_CAST || kind == TH_MEMREF_EXTRACT_STRIDED_METADATA ||
        kind == TH_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX)
      return true;
  }
  return false;
}

void th_emit_entry(th_emitter *emitter, th_op *entry) {
  emitter->entry = entry;
  th_callees order = th_order_functions(emitter);
  if (emitter->failed)
    return;
  for (int i = 0; i < order.count; i++) {
    emitter->splits_functions |= th_is_long(emitter, order.at[i]->op);
    if (order.at[i]->is_recursive)
      th_emit_prototype(emitter, order.at[i]);
  }
  for (int i = 0; i < order.count && !emitter->failed; i++)
    th_emit_function(emitter, order.at[i]);
}

th_emitter th_emitter_create(th_context *context, const th_c_target *target, th_c_source *source) {
  th_buffer empty = th_context_buffer(context);
  *source = (th_c_source){.text = empty};
  return (th_emitter){.context = context,
                      .arena = th_context_scratch(context),
                      .function_arena = th_context_scratch(context),
                      .target = target,
                      .source = source,
                      .declarations = empty,
                      .links = empty,
                      .initializers = empty,
                      .code = empty,
                      .machine_code = empty};
}

bool th_emitter_finish(th_emitter *emitter) {
  if (!emitter->failed)
    assemble(emitter);
  th_buffer_free(&emitter->declarations);
  th_buffer_free(&emitter->links);
  th_buffer_free(&emitter->initializers);
  th_buffer_free(&emitter->code);
  th_buffer_free(&emitter->machine_code);
  th_arena_free(&emitter->arena);
  return !emitter->failed;
}

bool th_emit_loops(th_op *entry, const th_c_target *target, th_rt_isa isa,
                   const th_rt_target *hosts, th_context *owner, th_c_source *source) {
  th_emitter emitter = th_emitter_create(th_op_context(entry), target, source);
  emitter.isa = isa;
  emitter.hosts = hosts;
  emitter.owner = owner;
  emitter.failed = !th_loops_signature(entry, &emitter.signature);
  emitter.takes_buffers = !target->keeps_signature || emitter.signature.is_lowered;
  emitter.tracks_offsets = asks_for_offsets(th_op_parent(entry));
  if (!emitter.failed)
    th_emit_entry(&emitter, entry);
  return th_emitter_finish(&emitter);
}
