// Functions and calls. Every function takes the th_rt_env, `e`, before its own arguments. It
// returns a lone number as C does, and any other results through pointers.
#include "dialects/func/func.h"
#include "emit/emitter.h"
#include "support/ints.h"

enum { MAX_PARAMETERS = 100 };
// A generous guess at what a function's frame holds besides its arrays, and at the stack that a
// kernel or the host may need.
enum { FRAME_BYTES = 256, VARIABLE_BYTES = 16, EXTERNAL_STACK_BYTES = 512 << 10 };

void th_emit_function_begin(th_emitter *emitter, th_c_function *function) {
  function->header = function->body = th_context_buffer(emitter->context);
  emitter->function = function;
  emitter->out = &function->header;
  emitter->indent = 0;
}

void th_emit_function_end(th_emitter *emitter) {
  th_c_function *function = emitter->function;
  th_parts_end(emitter);
  emitter->stack_need += function->stack_size;
  th_buffer_add(&emitter->code, "\n");
  th_buffer_add_bytes(&emitter->code, function->header.at, function->header.size);
  th_buffer_add_bytes(&emitter->code, function->body.at, function->body.size);
  th_buffer_add(&emitter->code, "}\n");
  th_buffer_free(&function->header);
  th_buffer_free(&function->body);
}

static bool returns_value(th_types results) {
  return results.count == 1 && th_type_kind(results.at[0]) != TH_TYPE_MEMREF;
}

// Writes `format`, which takes the term and an extent once or twice, for each variable extent.
static void for_each_extent(th_emitter *emitter, const char *format, th_term *term) {
  for (int i = 0; i < term->type->variable_extents.count; i++) {
    int extent = term->type->variable_extents.at[i];
    th_put(emitter, format, term, extent, term, extent);
  }
}

void th_emit_argument(th_emitter *emitter, th_term *term) {
  th_put(emitter, ", $w", term);
  for_each_extent(emitter, ", $x", term);
}

void th_emit_member(th_emitter *emitter, th_term *term) {
  th_put(emitter, "$s $v;\n", term->type->name, term);
  for_each_extent(emitter, "i64 $x;\n", term);
}

void th_emit_unpacking(th_emitter *emitter, th_term *term, const char *holder) {
  th_put(emitter, "$d = $s->$v;\n", term, holder, term);
  for (int i = 0; i < term->type->variable_extents.count; i++) {
    int extent = term->type->variable_extents.at[i];
    th_put(emitter, "i64 $x = $s->$x;\n", term, extent, holder, term, extent);
  }
}

// ---- Ordinary functions

// tcc can hold only so many arguments of a call, so a function that needs more takes a struct.
static bool takes_struct(th_emitter *emitter, th_type *function) {
  th_types lists[] = {th_type_inputs(function), th_type_results(function)};
  int count = 0;
  for (int list = 0; list < 2; list++)
    for (int i = 0; i < lists[list].count && count <= MAX_PARAMETERS; i++)
      count += 1 + th_c_type_of(emitter, lists[list].at[i])->variable_extents.count;
  return count > MAX_PARAMETERS;
}

// The variables of the arguments are numbered from 1.
static void declare_parameters(th_emitter *emitter, th_type *function, bool in_struct) {
  th_types inputs = th_type_inputs(function), outputs = th_type_results(function);
  th_put(emitter, "void* e");
  for (int i = 0; i < inputs.count; i++) {
    th_term argument = {.type = th_c_type_of(emitter, inputs.at[i]), .number = i + 1};
    th_put(emitter, in_struct ? ";\n$d" : ", $d", &argument);
    for_each_extent(emitter, in_struct ? ";\ni64 $x" : ", i64 $x", &argument);
  }
  if (returns_value(outputs))
    return;
  for (int i = 0; i < outputs.count; i++) {
    const th_c_type *type = th_c_type_of(emitter, outputs.at[i]);
    th_put(emitter, in_struct ? ";\n$s* out$i" : ", $s* out$i", type->name, i);
    for (int j = 0; j < type->variable_extents.count; j++)
      th_put(emitter, in_struct ? ";\ni64* out$i_$i" : ", i64* out$i_$i", i, j);
  }
}

// Adds `start`, the function type's parameters and `end` to the declarations.
static void declare_with_parameters(th_emitter *emitter, const char *start, th_type *function,
                                    bool in_struct, const char *end) {
  th_c_function *outer = emitter->function;
  th_buffer *out = emitter->out;
  int indent = emitter->indent;
  emitter->function = &(th_c_function){0};
  emitter->out = &emitter->declarations;
  emitter->indent = 0;
  th_put(emitter, in_struct ? "$s {\n" : "$s(", start);
  declare_parameters(emitter, function, in_struct);
  th_put(emitter, end);
  emitter->function = outer;
  emitter->out = out;
  emitter->indent = indent;
}

// The struct that functions of this type take, or NULL if they take their arguments as C does.
static const char *struct_of(th_emitter *emitter, th_type *function) {
  if (!takes_struct(emitter, function))
    return NULL;
  const char *name = th_map_get(&emitter->names, function);
  if (!name) {
    name = th_emit_new_name(emitter, "struct arguments");
    th_map_put(&emitter->arena, &emitter->names, function, (void *)name);
    declare_with_parameters(emitter, name, function, true, ";\n};\n");
  }
  return name;
}

static const char *struct_of_function(th_emitter *emitter, th_op *function) {
  return function == emitter->entry ? NULL : struct_of(emitter, th_func_type(function));
}

static const char *result_name(th_emitter *emitter, th_type *function) {
  th_types results = th_type_results(function);
  return returns_value(results) ? th_c_type_of(emitter, results.at[0])->name : "void";
}

const char *th_emit_function_type(th_emitter *emitter, th_type *type) {
  const char *name = th_emit_new_name(emitter, "function"), *holder = struct_of(emitter, type);
  const char *start =
      th_context_format(emitter->context, "typedef %s (*%s)", result_name(emitter, type), name);
  if (holder)
    th_buffer_format(&emitter->declarations, "%s(%s*);\n", start, holder);
  else
    declare_with_parameters(emitter, start, type, false, ");\n");
  return name;
}

static bool holds_region(th_op *function) {
  TH_EACH_OP (op, th_op_body(function, 0))
    if (th_op_regions(op).count)
      return true;
  return false;
}

// Inlining a recursive function would multiply its frame, and inlining loops into the parts of a
// long function would make them long again.
static bool stays_out_of_line(th_emitter *emitter, const th_callee *callee) {
  return callee->is_recursive || (emitter->splits_functions && holds_region(callee->op));
}

static void write_head(th_emitter *emitter, const th_callee *callee) {
  const char *holder = struct_of_function(emitter, callee->op);
  if (callee->op != emitter->entry)
    th_put(emitter, "static $s",
           stays_out_of_line(emitter, callee) ? emitter->target->out_of_line : "");
  th_put(emitter, "$s $s(", result_name(emitter, th_func_type(callee->op)), callee->name);
  if (holder)
    th_put(emitter, "$s* c", holder);
  else
    declare_parameters(emitter, th_func_type(callee->op), false);
}

void th_emit_prototype(th_emitter *emitter, th_callee *callee) {
  emitter->function = &(th_c_function){0};
  emitter->out = &emitter->code;
  write_head(emitter, callee);
  th_put(emitter, ");\n");
  emitter->function = NULL;
}

static void begin_ordinary(th_emitter *emitter, const th_callee *callee) {
  th_c_function *function = emitter->function;
  th_values arguments = th_block_arguments(th_op_body(callee->op, 0));
  function->returns_value = returns_value(th_type_results(th_func_type(callee->op)));
  const char *holder = struct_of_function(emitter, callee->op);
  function->takes_struct = holder;
  write_head(emitter, callee);
  th_put(emitter, function->takes_struct ? ") {\nvoid* e = c->e;\n" : ") {\n");
  for (int i = 0; i < arguments.count; i++)
    th_term_of(emitter, arguments.at[i])->number = ++emitter->variable_count;

  emitter->out = &function->body;
  if (th_is_long(emitter, callee->op)) {
    const char *pointer = holder ? th_context_format(emitter->context, "%s*", holder) : NULL;
    th_parts_begin(emitter, (const char *[]){"void*", "e", pointer, "c", NULL},
                   function->takes_struct ? (th_values){0} : arguments);
  }
  for (int i = 0; function->takes_struct && i < arguments.count; i++) {
    th_enter_part(emitter);
    th_emit_unpacking(emitter, th_term_of(emitter, arguments.at[i]), "c");
  }
}

static void store_outputs(th_emitter *emitter, th_op *terminator) {
  bool in_struct = emitter->function->takes_struct;
  const char *holder = in_struct ? "c->" : "";
  for (int i = 0; i < th_op_operands(terminator).count; i++) {
    th_term *result = th_operand_term(emitter, terminator, i);
    (in_struct ? th_enter_part : th_leave_part)(emitter);
    th_put(emitter, "*$sout$i = $w;\n", holder, i, result);
    for (int j = 0; j < result->type->variable_extents.count; j++)
      th_put(emitter, "*$sout$i_$i = $x;\n", holder, i, j, result,
             result->type->variable_extents.at[j]);
  }
}

// ---- The entry point

static void load_arguments(th_emitter *emitter, th_values arguments) {
  int inputs = emitter->signature.arguments.count, outputs = emitter->signature.results.count;
  for (int i = 0; i < arguments.count; i++) {
    if (!th_term_is_live(emitter, arguments.at[i]))
      continue;
    th_term *term = th_term_of(emitter, arguments.at[i]);
    th_enter_part(emitter);
    if (!term->type->element)
      th_put(emitter, "$d = *($s*)in[$i];\n", term, term->type->name, i);
    else if (i < inputs)
      th_put(emitter, "$d = in[$i];\n", term, i);
    else
      th_put(emitter, i < inputs + outputs ? "$d = out[$i];\n" : "$d = workspace;\n", term,
             i - inputs);
  }
}

static void store_results(th_emitter *emitter, th_op *terminator) {
  for (int i = 0; i < th_op_operands(terminator).count; i++) {
    th_term *result = th_operand_term(emitter, terminator, i);
    th_enter_part(emitter);
    if (!result->type->element) {
      th_put(emitter, "*($s*)out[$i] = $w;\n", result->type->name, i, result);
      continue;
    }
    th_type *type = th_op_operand_type(terminator, i);
    th_term *buffer = th_term_create(
        emitter, th_c_type_of(emitter, th_type_with_shape(type, th_type_shape(type))));
    th_put(emitter, "$d = out[$i];\n", buffer, i);
    th_emit_copy(emitter, terminator, result, buffer);
  }
}

static void begin_entry_point(th_emitter *emitter) {
  static const char *const locals[] = {"void*", "e",     "void* const*", "in", "void* const*",
                                       "out",   "void*", "workspace",    NULL};
  th_put(emitter, "$svoid " TH_ENTRY_SYMBOL, emitter->target->entry_storage);
  th_put(emitter, "(void* e, void* const* in, void* const* out, void* workspace) {\n");
  emitter->out = &emitter->function->body;
  if (th_is_long(emitter, emitter->entry))
    th_parts_begin(emitter, locals, (th_values){0});
  load_arguments(emitter, th_block_arguments(th_op_body(emitter->entry, 0)));
}

// ---- Either kind

void th_emit_return(th_emitter *emitter, th_op *op, th_term *scope) {
  if (!emitter->function->returns_value) {
    (th_op_parent(op) == emitter->entry && emitter->takes_buffers ? store_results
                                                                  : store_outputs)(emitter, op);
    th_emit_close_scope(emitter, scope);
    return;
  }
  th_term *result = th_operand_term(emitter, op, 0);
  th_leave_part(emitter);
  if (scope) {
    th_term *kept = th_term_create(emitter, result->type);
    th_emit_declaration(emitter, kept, result);
    th_emit_close_scope(emitter, scope);
    result = kept;
  }
  th_put(emitter, "return $w;\n", result);
}

void th_emit_function(th_emitter *emitter, th_callee *callee) {
  th_region *body = th_op_regions(callee->op).at[0];
  bool is_entry = callee->op == emitter->entry;
  th_c_function function = {0};
  th_plan_region(emitter, body);
  th_emit_function_begin(emitter, &function);
  if (is_entry && emitter->target->begin_entry)
    emitter->target->begin_entry(emitter);
  else if (is_entry && emitter->takes_buffers)
    begin_entry_point(emitter);
  else
    begin_ordinary(emitter, callee);
  th_emit_region(emitter, body, (th_values){0});
  if (is_entry)
    th_emit_initializers(emitter, &function.header);
  th_emit_function_end(emitter);
  callee->may_stop = function.may_stop;
  callee->is_written = true;
  emitter->stack_need += FRAME_BYTES + VARIABLE_BYTES * (int64_t)emitter->variable_count;

  th_arena_free(&emitter->function_arena);
  emitter->function = NULL;
  emitter->terms = emitter->compiled_loops = (th_map){0};
  emitter->variable_count = 0;
}

// ---- Calls

// Calls the function `name`, or for NULL the op's first operand.
static void call_function(th_emitter *emitter, th_op *op, th_type *type, const char *name) {
  bool has_value = returns_value(th_type_results(type));
  int outputs = has_value ? 0 : th_op_results(op).count;
  for (int i = 0; i < outputs; i++)
    th_emit_declaration(emitter, th_result_term(emitter, op, i), NULL);
  if (has_value)
    th_put(emitter, "$d = ", th_result_term(emitter, op, 0));
  if (name)
    th_put(emitter, "$s", name);
  else
    th_put(emitter, "$v", th_operand_term(emitter, op, 0));
  const char *holder = struct_of(emitter, type);
  th_put(emitter, holder ? "(&($s){e" : "(e", holder);
  for (int i = name ? 0 : 1; i < th_op_operands(op).count; i++)
    th_emit_argument(emitter, th_operand_term(emitter, op, i));
  for (int i = 0; i < outputs; i++) {
    th_term *result = th_result_term(emitter, op, i);
    th_put(emitter, ", &$v", result);
    for_each_extent(emitter, ", &$x", result);
  }
  th_put(emitter, holder ? "});\n" : ");\n");
}

// A call that may be recursive counts the depth, and checks that the stack has room.
static void call_deeper(th_emitter *emitter, th_op *op, th_type *type, const char *name) {
  th_put(emitter, "if (!$s(e, $i, stack_need)) $s\n", th_emit_import(emitter, TH_RT_ROW(descend)),
         th_emit_site(emitter, op), th_emit_bail_out(emitter));
  call_function(emitter, op, type, name);
  th_put(emitter, "$s(e);\n", th_emit_import(emitter, TH_RT_ROW(ascend)));
  th_emit_failure_poll(emitter);
}

void th_emit_indirect_call(th_emitter *emitter, th_op *op) {
  call_deeper(emitter, op, th_op_operand_type(op, 0), NULL);
}

void th_emit_call(th_emitter *emitter, th_op *op) {
  th_callee *callee = th_callee_of(emitter, op);
  if (!callee->name) {
    bool is_small = callee->kernel && (!callee->kernel->files || callee->kernel->is_inline);
    emitter->external_stack_need =
        th_max(emitter->external_stack_need, is_small ? 0 : EXTERNAL_STACK_BYTES);
    if (callee->kernel)
      th_emit_kernel_call(emitter, op, callee->kernel);
    else
      th_emit_host_call(emitter, op, callee);
    return;
  }
  // Every cycle has an indirect call, or a call of a function that is not yet written.
  if (!callee->is_written) {
    call_deeper(emitter, op, th_func_type(callee->op), callee->name);
    return;
  }
  call_function(emitter, op, th_func_type(callee->op), callee->name);
  if (callee->may_stop)
    th_emit_failure_poll(emitter);
}
