// Splits a long function into parts, for a C compiler whose alias analysis, redundancy elimination
// and register allocation grow faster than a function's length and the number of its live values.
//
// A part is a function of its own that holds a run of statements. A variable that passes between
// parts lives in the frame, a struct, and each part works on a copy. The function itself keeps only
// the loops and branches that are too long for one part:
//
//   struct frame1 { void* e; f32 v1; };
//   static int part2(struct frame1* f) { f32 v1 = f->v1; ...; v1 = v7; f->v1 = v1; return 0; }
//   ... for (;;) { part2(f); if (f->v1 > 0) break; part3(f); }
//
// Which variables pass is known only at the end, so the parts are put together then.
#include "dialects/func/func.h"
#include "dialects/kinds.h"
#include "emit/emitter.h"

// In units of about one scalar op.
enum { LONGEST_FUNCTION = 3000, PART_WEIGHT = 300, LOOP_WEIGHT = 20, CALL_WEIGHT = 10 };

typedef TH_VECTOR(th_term *) term_list;

typedef struct {
  int number, weight;
  th_buffer text;
  term_list declared, read, written; // the last two are declared elsewhere
  bool may_stop;
} part;

struct th_parts {
  int number;
  const char **locals;
  th_values parameters;
  term_list shared;
  th_buffer arrays;
  TH_VECTOR(part *) all;
  part *open;
  int depth;  // of the ops that must stay whole
  int indent; // of the function itself, while a part is open
};

// ---- Weights

// Math functions are inlined, and so may the functions be that it calls.
static int own_weight(th_op *op) {
  int kind = th_op_kind(op), values = th_op_operands(op).count + th_op_results(op).count;
  if (th_op_regions(op).count)
    return LOOP_WEIGHT + values;
  if (kind == TH_FUNC_CALL || kind - kind % TH_KINDS_EACH == TH_KINDS_MATH)
    return CALL_WEIGHT + values / 2;
  return th_op_has_trait(op, TH_TERMINATOR) ? values : !th_op_has_trait(op, TH_CONSTANT);
}

// With all inside it; or anything above `limit`.
static int weight_of(th_op *root, int limit) {
  int weight = 0;
  for (th_op *op = root; op && weight <= limit; op = th_op_next_nested(op, root))
    weight += own_weight(op);
  return weight;
}

// A goto cannot leave a part.
static bool can_split(th_op *op) {
  return th_op_regions(op).count && !th_block_next(th_op_body(op, 0));
}

bool th_is_long(th_emitter *emitter, th_op *op) {
  return emitter->target->needs_short_functions && can_split(op) &&
         weight_of(op, LONGEST_FUNCTION) > LONGEST_FUNCTION;
}

// ---- Opening and closing parts

void th_parts_begin(th_emitter *emitter, const char *const *locals, th_values parameters) {
  struct th_parts *parts = emitter->function->parts =
      TH_NEW(&emitter->function_arena, struct th_parts);
  int count = 1;
  while (locals[count - 1])
    count++;
  *parts =
      (struct th_parts){++emitter->name_count,
                        th_arena_copy(&emitter->function_arena, locals, sizeof *locals * count),
                        parameters, .arrays = th_context_buffer(emitter->context)};
}

void th_leave_part(th_emitter *emitter) {
  struct th_parts *parts = emitter->function->parts;
  if (!parts || parts->depth || !parts->open)
    return;
  part *closed = parts->open;
  parts->open = NULL;
  emitter->out = &emitter->function->body;
  emitter->indent = parts->indent;
  if (!closed->text.size)
    return;
  TH_PUSH(&emitter->function_arena, &parts->all, closed);
  if (closed->may_stop)
    th_put(emitter, "if (part$i(f)) $s\n", closed->number, th_emit_bail_out(emitter));
  else
    th_put(emitter, "part$i(f);\n", closed->number);
}

static void make_room(th_emitter *emitter, int weight) {
  struct th_parts *parts = emitter->function->parts;
  if (parts->open && parts->open->weight + weight > PART_WEIGHT)
    th_leave_part(emitter);
  if (!parts->open) {
    parts->open = TH_NEW(&emitter->function_arena, part);
    *parts->open = (part){++emitter->name_count, .text = th_context_buffer(emitter->context)};
    parts->indent = emitter->indent;
    emitter->out = &parts->open->text;
    emitter->indent = 1;
  }
  parts->open->weight += weight;
}

void th_enter_part(th_emitter *emitter) {
  if (emitter->function->parts && !emitter->function->parts->depth)
    make_room(emitter, 2);
}

bool th_begin_op(th_emitter *emitter, th_op *op) {
  struct th_parts *parts = emitter->function->parts;
  if (!parts || parts->depth)
    return false;
  // A loop that is split cannot be vectorised, so it gets more room than a run of statements.
  int weight = weight_of(op, LONGEST_FUNCTION / 2);
  if (weight > LONGEST_FUNCTION / 2 && can_split(op))
    return false;
  make_room(emitter, weight);
  parts->depth++;
  return true;
}

void th_end_op(th_emitter *emitter, bool is_whole) {
  if (is_whole)
    emitter->function->parts->depth--;
}

// ---- Variables

static void share(th_emitter *emitter, th_term *term) {
  if (!term->sharing.is_shared)
    TH_PUSH(&emitter->function_arena, &emitter->function->parts->shared, term);
  term->sharing.is_shared = true;
}

bool th_note_declaration(th_emitter *emitter, th_term *term) {
  part *open = emitter->function->parts->open;
  term->sharing = (struct th_sharing){.owner = open ? open->number : 0};
  if (open)
    TH_PUSH(&emitter->function_arena, &open->declared, term);
  return !open;
}

bool th_note_mention(th_emitter *emitter, th_term *term) {
  part *open = emitter->function->parts->open;
  if (open && (term->sharing.owner == open->number || term->sharing.reader == open->number))
    return false;
  share(emitter, term);
  if (open) {
    term->sharing.reader = open->number;
    TH_PUSH(&emitter->function_arena, &open->read, term);
  }
  return !open;
}

void th_note_assignment(th_emitter *emitter, th_term *term) {
  part *open = emitter->function->parts ? emitter->function->parts->open : NULL;
  if (!open || term->sharing.owner == open->number || term->sharing.writer == open->number)
    return;
  term->sharing.writer = open->number;
  TH_PUSH(&emitter->function_arena, &open->written, term);
}

bool th_note_bail_out(th_emitter *emitter) {
  part *open = emitter->function->parts ? emitter->function->parts->open : NULL;
  if (open)
    open->may_stop = true;
  return open;
}

th_buffer *th_stack_arrays(th_emitter *emitter, const char **prefix) {
  struct th_parts *parts = emitter->function->parts;
  *prefix = parts ? "f->" : "";
  return parts ? &parts->arrays : &emitter->function->header;
}

// ---- Putting it together

static void store_if_shared(th_emitter *emitter, th_term *term) {
  if (!term->sharing.is_shared)
    return;
  th_put(emitter, "f->$v = $v;\n", term, term);
  for (int i = 0; i < term->type->variable_extents.count; i++) {
    int extent = term->type->variable_extents.at[i];
    th_put(emitter, "f->$x = $x;\n", term, extent, term, extent);
  }
}

static void write_frame(th_emitter *emitter, struct th_parts *parts) {
  th_put(emitter, "\nstruct frame$i {\n", parts->number);
  for (const char **local = parts->locals; *local; local += 2)
    th_put(emitter, "$s $s;\n", local[0], local[1]);
  for (int i = 0; i < parts->shared.count; i++)
    th_emit_member(emitter, parts->shared.at[i]);
  th_buffer_add_bytes(emitter->out, parts->arrays.at, parts->arrays.size);
  th_put(emitter, "};\n");
  th_buffer_free(&parts->arrays);
}

static void write_part(th_emitter *emitter, const struct th_parts *parts, part *part) {
  th_put(emitter, "\nstatic $sint part$i(struct frame$i* f) {\n", emitter->target->out_of_line,
         part->number, parts->number);
  for (const char **local = parts->locals; *local; local += 2)
    th_put(emitter, "$s $s = f->$s;\n", local[0], local[1], local[1]);
  for (int i = 0; i < part->read.count; i++)
    th_emit_unpacking(emitter, part->read.at[i], "f");
  th_buffer_add_bytes(emitter->out, part->text.at, part->text.size);
  for (int i = 0; i < part->declared.count; i++)
    store_if_shared(emitter, part->declared.at[i]);
  for (int i = 0; i < part->written.count; i++)
    store_if_shared(emitter, part->written.at[i]);
  th_put(emitter, "return 0;\n}\n");
  th_buffer_free(&part->text);
}

void th_parts_end(th_emitter *emitter) {
  th_c_function *function = emitter->function;
  struct th_parts *parts = function->parts;
  if (!parts)
    return;
  th_leave_part(emitter);
  function->parts = NULL;
  emitter->out = &emitter->code;
  emitter->indent = 0;
  write_frame(emitter, parts);
  for (int i = 0; i < parts->all.count; i++)
    write_part(emitter, parts, parts->all.at[i]);

  emitter->out = &function->header;
  emitter->indent = 1;
  th_put(emitter, "struct frame$i frame, *f = &frame;\n", parts->number);
  for (const char **local = parts->locals; *local; local += 2)
    th_put(emitter, "f->$s = $s;\n", local[1], local[1]);
  for (int i = 0; i < parts->parameters.count; i++)
    store_if_shared(emitter, th_term_of(emitter, parts->parameters.at[i]));
}
