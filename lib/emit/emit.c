// Finds the functions that the entry needs, checks that C can express them, and writes each after
// those that it calls, so that none needs a prototype.
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "emit/emitter.h"
#include "emit/runtime_text.h"

typedef TH_VECTOR(th_op *) op_list;

bool th_emit_supports(int kind) {
  switch (kind - kind % TH_KINDS_EACH) {
  case TH_KINDS_FUNC: return kind != TH_FUNC_FUNC;
  case TH_KINDS_MEMREF: return kind != TH_MEMREF_GLOBAL;
  case TH_KINDS_ARITH:
  case TH_KINDS_MATH:
  case TH_KINDS_AFFINE:
  case TH_KINDS_SCF: return true;
  default: return false;
  }
}

static bool check_types(th_emitter *emitter, th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!th_c_type_of(emitter, th_value_type(values.at[i])))
      return th_emit_error(emitter, op,
                           "uses the type %s, but C gets only integers of up to 64 bits, index, "
                           "f32, f64 and strided memrefs of them",
                           th_type_str(th_value_type(values.at[i])));
  return true;
}

// Every value of a function is its argument, a result, or has the type of one of these.
static bool check_op(th_emitter *emitter, th_op *op) {
  if (!th_emit_supports(th_op_kind(op)))
    return th_emit_error(emitter, op, "is not among the ops of the loop level, so cannot become C");
  emitter->uses_heap |= th_allocates_on_heap(op);
  return check_types(emitter, op, th_op_results(op));
}

// A depth-first walk of the calls. The stack holds the op that each open function has reached.
static bool order_functions(th_emitter *emitter, op_list *order) {
  enum { UNSEEN, OPEN, DONE };
  typedef struct {
    th_op *function, *op;
  } visit;
  TH_VECTOR(visit) stack = {0};
  th_map states = {0};
  th_arena *arena = &emitter->arena;

  for (th_op *callee = emitter->entry; callee || stack.count;) {
    if (callee) {
      if (!check_types(emitter, callee, th_block_arguments(th_op_body(callee, 0))))
        return false;
      th_map_put_number(arena, &states, callee, OPEN);
      TH_PUSH(arena, &stack, (visit){callee, callee});
    }
    visit *top = &TH_LAST(&stack);
    th_op *op = top->op = th_op_next_nested(top->op, top->function);
    callee = NULL;
    if (!op) {
      th_map_put_number(arena, &states, top->function, DONE);
      TH_PUSH(arena, order, TH_POP(&stack).function);
    } else if (!check_op(emitter, op)) {
      return false;
    } else if (th_op_kind(op) == TH_FUNC_CALL) {
      th_op *target = th_symbol_lookup(op, th_op_attr(op, "callee"));
      int64_t state = th_map_get_number(&states, target);
      if (state == OPEN)
        return th_emit_error(emitter, op, "calls %s recursively, which compiled code cannot",
                             th_attr_str(th_op_attr(op, "callee")));
      callee = state == UNSEEN && th_op_body(target, 0) ? target : NULL;
    }
  }
  return true;
}

static const char types_for_tcc[] =
    "typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32;\n"
    "typedef unsigned long u64, size_t; typedef signed char i8; typedef short i16;\n"
    "typedef int i32; typedef long i64; typedef float f32; typedef double f64;\n";

static const char types[] = "#include <math.h>\n"
                            "#include <stdint.h>\n"
                            "#include <string.h>\n"
                            "\n"
                            "// Buffers change their type over time.\n"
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

static const char unions[] = "typedef union { f32 value; u32 bits; } of_f32;\n"
                             "typedef union { u32 bits; f32 value; } as_f32;\n"
                             "typedef union { f64 value; u64 bits; } of_f64;\n"
                             "typedef union { u64 bits; f64 value; } as_f64;\n\n";

static void assemble(th_emitter *emitter) {
  th_c_source *source = emitter->source;
  th_buffer *out = &source->text;
  if (emitter->flavor == TH_C_FOR_CC || emitter->flavor == TH_C_PLAIN)
    th_add_preamble(out);
  if (emitter->flavor == TH_C_FOR_CC)
    th_add_runtime(emitter->context, out, "",
                   (th_kernels){source->kernels.at, source->kernels.count}, true);
  th_buffer_add(out, emitter->flavor == TH_C_FOR_TCC ? types_for_tcc : types);
  th_buffer_add(out, unions);
  th_buffer_add_bytes(out, emitter->declarations.at, emitter->declarations.size);
  th_buffer_add_bytes(out, emitter->code.at, emitter->code.size);
  if (emitter->flavor == TH_C_FOR_CC)
    th_buffer_format(out, "\nvoid " TH_LINK_SYMBOL "(void* const* addresses) {\n%s}\n",
                     th_buffer_string(&emitter->links));
}

bool th_emit_loops(th_op *entry, th_c_flavor flavor, th_rt_isa isa, th_c_source *source) {
  th_context *context = th_op_context(entry);
  th_buffer empty = th_context_buffer(context);
  th_emitter emitter = {.context = context,
                        .arena = th_context_scratch(context),
                        .function_arena = th_context_scratch(context),
                        .flavor = flavor,
                        .isa = isa,
                        .source = source,
                        .entry = entry,
                        .declarations = empty,
                        .links = empty,
                        .code = empty};
  *source = (th_c_source){.text = empty};
  op_list order = {0};
  emitter.failed = !th_loops_signature(entry, &emitter.signature);
  emitter.takes_buffers = flavor != TH_C_PLAIN || emitter.signature.is_lowered;
  if (!emitter.failed)
    order_functions(&emitter, &order);
  for (int i = 0; i < order.count && !emitter.failed; i++)
    th_emit_function(&emitter, order.at[i]);
  if (!emitter.failed)
    assemble(&emitter);

  th_buffer_free(&emitter.declarations);
  th_buffer_free(&emitter.links);
  th_buffer_free(&emitter.code);
  th_arena_free(&emitter.arena);
  return !emitter.failed;
}
