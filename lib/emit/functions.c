// Functions and calls. Every function takes the th_rt_env, `e`, before its own arguments. It
// returns a lone number as C does, and any other results through pointers.
#include "dialects/func/func.h"
#include "emit/emitter.h"

enum { MAX_PARAMETERS = 100 };

void th_emit_function_begin(th_emitter *emitter, th_c_function *function) {
  function->header = function->body = th_context_buffer(emitter->context);
  emitter->function = function;
  emitter->out = &function->header;
  emitter->indent = 0;
}

void th_emit_function_end(th_emitter *emitter) {
  th_c_function *function = emitter->function;
  th_buffer_add(&emitter->code, "\n");
  th_buffer_add_bytes(&emitter->code, function->header.at, function->header.size);
  th_buffer_add_bytes(&emitter->code, function->body.at, function->body.size);
  th_buffer_add(&emitter->code, "}\n");
  th_buffer_free(&function->header);
  th_buffer_free(&function->body);
}

const char *th_emit_bail_out(th_emitter *emitter) {
  return emitter->function->returns_value ? "return 0;" : "return;";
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

void th_emit_unpacking(th_emitter *emitter, th_term *term) {
  th_put(emitter, "$s $v = c->$v;\n", term->type->name, term, term);
  for_each_extent(emitter, "i64 $x = c->$x;\n", term);
}

// ---- Ordinary functions

// tcc can hold only so many arguments of a call, so a function that needs more takes a struct.
static bool takes_struct(th_emitter *emitter, th_op *function) {
  th_types lists[] = {th_type_inputs(th_func_type(function)),
                      th_type_results(th_func_type(function))};
  int count = 0;
  for (int list = 0; list < 2; list++)
    for (int i = 0; i < lists[list].count && count <= MAX_PARAMETERS; i++)
      count += 1 + th_c_type_of(emitter, lists[list].at[i])->variable_extents.count;
  return count > MAX_PARAMETERS && function != emitter->entry;
}

static void declare_parameters(th_emitter *emitter, th_values arguments, th_types outputs,
                               bool in_struct) {
  th_put(emitter, "void* e");
  for (int i = 0; i < arguments.count; i++) {
    th_term *argument = th_term_of(emitter, arguments.at[i]);
    th_put(emitter, in_struct ? ";\n$d" : ", $d", argument);
    for_each_extent(emitter, in_struct ? ";\ni64 $x" : ", i64 $x", argument);
  }
  for (int i = 0; i < outputs.count; i++) {
    const th_c_type *type = th_c_type_of(emitter, outputs.at[i]);
    th_put(emitter, in_struct ? ";\n$s* out$i" : ", $s* out$i", type->name, i);
    for (int j = 0; j < type->variable_extents.count; j++)
      th_put(emitter, in_struct ? ";\ni64* out$i_$i" : ", i64* out$i_$i", i, j);
  }
}

static void emit_ordinary(th_emitter *emitter, th_op *op, th_block *body) {
  th_types results = th_type_results(th_func_type(op));
  th_values arguments = th_block_arguments(body);
  th_op *terminator = th_block_last(body);
  bool has_value = emitter->function->returns_value = returns_value(results);
  th_types outputs = has_value ? (th_types){0} : results;
  bool is_entry = op == emitter->entry, in_struct = takes_struct(emitter, op);
  const char *name = is_entry ? TH_ENTRY_SYMBOL : th_emit_new_name(emitter, op, "fn");

  if (in_struct) {
    th_put(emitter, "struct $s {\n", name);
    declare_parameters(emitter, arguments, outputs, true);
    th_put(emitter, ";\n};\n");
  }
  th_put(emitter, "$s$s $s(", is_entry ? "" : "static ",
         has_value ? th_c_type_of(emitter, results.at[0])->name : "void", name);
  if (in_struct)
    th_put(emitter, "struct $s* c", name);
  else
    declare_parameters(emitter, arguments, outputs, false);
  th_put(emitter, ") {\n");

  emitter->out = &emitter->function->body;
  th_put(emitter, in_struct ? "void* e = c->e;\n" : "");
  for (int i = 0; in_struct && i < arguments.count; i++)
    th_emit_unpacking(emitter, th_term_of(emitter, arguments.at[i]));
  th_emit_block(emitter, body);
  if (has_value)
    th_put(emitter, "return $w;\n", th_operand_term(emitter, terminator, 0));
  const char *holder = in_struct ? "c->" : "";
  for (int i = 0; i < outputs.count; i++) {
    th_term *result = th_operand_term(emitter, terminator, i);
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

static void emit_entry_point(th_emitter *emitter, th_block *body) {
  th_put(emitter, "$svoid " TH_ENTRY_SYMBOL, emitter->flavor == TH_C_STANDALONE ? "static " : "");
  th_put(emitter, "(void* e, void* const* in, void* const* out, void* workspace) {\n");
  emitter->out = &emitter->function->body;
  load_arguments(emitter, th_block_arguments(body));
  th_emit_block(emitter, body);
  store_results(emitter, th_block_last(body));
}

void th_emit_function(th_emitter *emitter, th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_c_function function = {0};
  th_plan_block(emitter, body);
  th_emit_function_begin(emitter, &function);
  if (op == emitter->entry && emitter->takes_buffers)
    emit_entry_point(emitter, body);
  else
    emit_ordinary(emitter, op, body);
  th_emit_function_end(emitter);
  th_map_put_number(&emitter->arena, &emitter->names, body, function.polls);

  th_arena_free(&emitter->function_arena);
  emitter->terms = (th_map){0};
  emitter->variable_count = 0;
}

// ---- Calls

void th_emit_call(th_emitter *emitter, th_op *op) {
  th_op *callee = th_symbol_lookup(op, th_op_attr(op, "callee"));
  if (!th_op_body(callee, 0)) {
    th_emit_kernel_call(emitter, op, callee);
    return;
  }
  bool has_value = returns_value(th_type_results(th_func_type(callee)));
  int outputs = has_value ? 0 : th_op_results(op).count;
  for (int i = 0; i < outputs; i++)
    th_emit_declaration(emitter, th_result_term(emitter, op, i), NULL);
  if (has_value)
    th_put(emitter, "$d = ", th_result_term(emitter, op, 0));
  const char *name = th_map_get(&emitter->names, callee);
  bool in_struct = takes_struct(emitter, callee);
  th_put(emitter, in_struct ? "$s(&(struct $s){e" : "$s(e", name, name);
  for (int i = 0; i < th_op_operands(op).count; i++)
    th_emit_argument(emitter, th_operand_term(emitter, op, i));
  for (int i = 0; i < outputs; i++) {
    th_term *result = th_result_term(emitter, op, i);
    th_put(emitter, ", &$v", result);
    for_each_extent(emitter, ", &$x", result);
  }
  th_put(emitter, in_struct ? "});\n" : ");\n");
  if (th_map_get_number(&emitter->names, th_op_body(callee, 0)))
    th_emit_poll(emitter);
  if (emitter->uses_heap)
    th_put(emitter, "if ($s(e)) $s\n", th_emit_import(emitter, TH_RT_ROW(has_failed)),
           th_emit_bail_out(emitter));
}
