// Types and values as C sees them, and the one function that writes text.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "emit/emitter.h"
#include "ir/number.h"

bool th_emit_error(th_emitter *emitter, th_op *op, const char *format, ...) {
  if (emitter->failed)
    return false;
  emitter->failed = true;
  th_buffer message = th_context_buffer(emitter->context);
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&message, format, arguments);
  va_end(arguments);
  th_op_error(op, "%s", th_buffer_string(&message));
  th_buffer_free(&message);
  return false;
}

// ---- Types

// A lowered program never asks for a buffer's length, so that a buffer is a bare pointer.
static bool is_tracked(th_emitter *emitter, const th_c_type *c, int extent) {
  if (extent == th_offset_extent(c))
    return emitter->tracks_offsets;
  return extent || !emitter->signature.is_lowered;
}

static bool describe_memref(th_emitter *emitter, th_type *type, th_c_type *c) {
  th_dims strides;
  int64_t offset = TH_DYNAMIC;
  c->element = th_c_type_of(emitter, th_type_element(type));
  c->is_unranked = th_type_rank(type) < 0;
  c->is_row_major = !c->is_unranked && !th_type_layout(type);
  c->rank = c->is_unranked ? TH_MAX_OPEN_RANK : th_type_rank(type);
  if (!c->element || !c->element->width ||
      (!c->is_unranked && !th_memref_strides(type, &strides, &offset)))
    return false;
  c->name = th_context_format(emitter->context, "%s%s*",
                              emitter->target->spaces[th_type_memory_space(type) != NULL],
                              c->element->name);

  int64_t *extents = TH_NEW_ARRAY(&emitter->arena, int64_t, th_rank_extent(c) + 1);
  for (int i = 0; i < c->rank; i++) {
    extents[i] = c->is_unranked ? TH_DYNAMIC : th_type_dim(type, i);
    extents[c->rank + i] = c->is_unranked ? TH_DYNAMIC : strides.at[i];
  }
  extents[th_offset_extent(c)] = offset;
  extents[th_rank_extent(c)] = c->is_unranked ? TH_DYNAMIC : c->rank;
  for (int i = 0; i <= th_rank_extent(c); i++)
    if (extents[i] == TH_DYNAMIC && is_tracked(emitter, c, i))
      TH_PUSH(&emitter->arena, &c->variable_extents, i);
  c->extents = extents;
  return true;
}

bool th_c_holds_all(th_emitter *emitter, th_types types) {
  for (int i = 0; i < types.count; i++)
    if (!th_c_type_of(emitter, types.at[i]))
      return false;
  return true;
}

static bool describe(th_emitter *emitter, th_type *type, th_c_type *c) {
  int width = c->width = th_type_width(type);
  switch (th_type_kind(type)) {
  case TH_TYPE_INDEX:
    c->name = "i64";
    c->is_index = true;
    return true;
  case TH_TYPE_INTEGER:
    c->name = width <= 8 ? "u8" : width <= 16 ? "u16" : width <= 32 ? "u32" : "u64";
    return width >= 1 && width <= 64;
  case TH_TYPE_FLOAT:
    if (width <= 16) {
      c->name = width <= 8 ? "u8" : "u16";
      c->narrow_format = th_float_infos[th_type_float_kind(type)].format;
      return true;
    }
    c->name = width == 32 ? "f32" : "f64";
    c->is_float = true;
    return th_type_is_float(type, TH_F32) || th_type_is_float(type, TH_F64);
  case TH_TYPE_MEMREF: return describe_memref(emitter, type, c);
  case TH_TYPE_FUNCTION:
    if (th_c_holds_all(emitter, th_type_inputs(type)) &&
        th_c_holds_all(emitter, th_type_results(type)))
      c->name = th_emit_function_type(emitter, type);
    return c->name;
  default: return false;
  }
}

const th_c_type *th_c_type_of(th_emitter *emitter, th_type *type) {
  th_c_type *c = th_map_get(&emitter->types, type);
  if (c)
    return c;
  c = TH_NEW(&emitter->arena, th_c_type);
  if (!describe(emitter, type, c))
    return NULL;
  th_map_put(&emitter->arena, &emitter->types, type, c);
  return c;
}

// ---- Terms

th_term *th_term_create(th_emitter *emitter, const th_c_type *type) {
  th_term *term = TH_NEW(&emitter->function_arena, th_term);
  term->type = type;
  return term;
}

th_term *th_term_of(th_emitter *emitter, th_value *value) {
  th_term *term = th_map_get(&emitter->terms, value);
  if (!term) {
    term = th_term_create(emitter, th_c_type_of(emitter, th_value_type(value)));
    term->value = value;
    th_term_alias(emitter, value, term);
  }
  return term;
}

void th_term_alias(th_emitter *emitter, th_value *value, th_term *term) {
  th_map_put(&emitter->function_arena, &emitter->terms, value, term);
}

bool th_term_is_live(th_emitter *emitter, th_value *value) {
  th_term *term = th_map_get(&emitter->terms, value);
  return term && term->uses;
}

// ---- Text

static void write_variable(th_emitter *emitter, th_term *term) {
  if (emitter->function->parts && th_note_mention(emitter, term))
    th_buffer_add(emitter->out, "f->");
  th_buffer_add_char(emitter->out, 'v');
  th_buffer_add_int(emitter->out, term->number);
}

static void write_expression(th_emitter *emitter, th_term *term) {
  th_op *op = th_value_op(term->value);
  int kind = th_op_kind(op);
  if (kind == TH_AFFINE_APPLY || kind == TH_AFFINE_MIN || kind == TH_AFFINE_MAX)
    th_emit_affine_extreme(emitter, th_op_attr(op, "map"), th_op_operands(op),
                           kind == TH_AFFINE_MAX);
  else if (th_is_scalar(kind))
    th_emit_scalar(emitter, term);
  else
    th_emit_memory_expression(emitter, term);
}

static void write_term(th_emitter *emitter, th_term *term, bool is_operand) {
  if (!term->is_inlined) {
    write_variable(emitter, term);
    return;
  }
  th_op *op = th_value_op(term->value);
  int kind = th_scalar_kind(op);
  if (kind == TH_FUNC_CONSTANT) {
    th_buffer_add(emitter->out, th_callee_of(emitter, op)->name);
    return;
  }
  if (kind == TH_ARITH_CONSTANT) {
    th_emit_number(emitter, th_op_attr(op, "value"), is_operand);
    return;
  }
  if (th_keeps_pointer(op)) {
    write_term(emitter, th_operand_term(emitter, op, 0), is_operand);
    return;
  }
  if (kind == TH_MEMREF_GET_GLOBAL && !is_operand && emitter->target->converts_addresses) {
    th_emit_global(emitter, op);
    return;
  }
  bool needs_parentheses = is_operand && kind != TH_MEMREF_LOAD && kind != TH_AFFINE_LOAD &&
                           !(th_is_scalar(kind) && th_scalar_is_call(emitter, op));
  if (needs_parentheses)
    th_buffer_add_char(emitter->out, '(');
  write_expression(emitter, term);
  if (needs_parentheses)
    th_buffer_add_char(emitter->out, ')');
}

static void write_declarator(th_emitter *emitter, th_term *term) {
  if (!term->number)
    term->number = ++emitter->variable_count;
  if (!emitter->function->parts || !th_note_declaration(emitter, term)) {
    th_buffer_add(emitter->out, term->type->name);
    th_buffer_add_char(emitter->out, ' ');
  }
  write_variable(emitter, term);
}

static void write_extent(th_emitter *emitter, th_term *memref, int extent) {
  int64_t known = memref->type->extents[extent];
  if (known != TH_DYNAMIC) {
    th_buffer_add_int(emitter->out, known);
    return;
  }
  write_variable(emitter, memref);
  th_buffer_add_char(emitter->out, '_');
  th_buffer_add_int(emitter->out, extent);
}

static void write_directive(th_emitter *emitter, char directive, va_list *arguments) {
  switch (directive) {
  case 's': th_buffer_add(emitter->out, va_arg(*arguments, const char *)); break;
  case 'i': th_buffer_add_int(emitter->out, va_arg(*arguments, int)); break;
  case 'l': th_buffer_add_int(emitter->out, va_arg(*arguments, int64_t)); break;
  case 'v': write_term(emitter, va_arg(*arguments, th_term *), true); break;
  case 'w': write_term(emitter, va_arg(*arguments, th_term *), false); break;
  case 'd': write_declarator(emitter, va_arg(*arguments, th_term *)); break;
  default: {
    th_term *memref = va_arg(*arguments, th_term *);
    write_extent(emitter, memref, va_arg(*arguments, int));
  }
  }
}

void th_put(th_emitter *emitter, const char *format, ...) {
  th_buffer *out = emitter->out;
  va_list arguments;
  va_start(arguments, format);
  bool starts_line = !out->size || out->at[out->size - 1] == '\n';
  for (const char *at = format; *at; starts_line = *at++ == '\n') {
    if (starts_line) {
      emitter->indent -= *at == '}';
      size_t spaces = 2 * (size_t)emitter->indent;
      memset(th_buffer_extend(out, spaces), ' ', spaces);
    }
    if (*at == '$')
      write_directive(emitter, *++at, &arguments);
    else
      th_buffer_add_char(out, *at);
    emitter->indent += at[0] == '{' && at[1] == '\n';
  }
  va_end(arguments);
}

void th_emit_definition(th_emitter *emitter, th_term *term) {
  th_put(emitter, "$d = ", term);
  write_expression(emitter, term);
  th_put(emitter, ";\n");
  if (term->type->variable_extents.count)
    th_emit_extents(emitter, term);
}

void th_emit_declaration(th_emitter *emitter, th_term *term, th_term *source) {
  // A part may store the variable before anything is assigned to it.
  bool needs_zero = emitter->function->parts;
  th_put(emitter, source ? "$d = $w;\n" : needs_zero ? "$d = 0;\n" : "$d;\n", term, source);
  for (int i = 0; i < term->type->variable_extents.count; i++) {
    int extent = term->type->variable_extents.at[i];
    th_put(emitter,
           source       ? "i64 $x = $x;\n"
           : needs_zero ? "i64 $x = 0;\n"
                        : "i64 $x;\n",
           term, extent, source, extent);
  }
}

void th_emit_assignment(th_emitter *emitter, th_term *target, th_term *source) {
  th_note_assignment(emitter, target);
  th_put(emitter, "$v = $w;\n", target, source);
  for (int i = 0; i < target->type->variable_extents.count; i++) {
    int extent = target->type->variable_extents.at[i];
    th_put(emitter, "$x = $x;\n", target, extent, source, extent);
  }
}
