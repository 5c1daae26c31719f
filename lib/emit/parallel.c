// scf.parallel. Its body becomes a function that does a range of the first dimension's iterations,
// and gets what it uses from outside in a closure:
//
//   struct closure1 { void* e; f32* v1; };
//   static void task1(void* data, i64 next, i64 end) {
//     struct closure1* c = data; void* e = c->e; f32* v1 = c->v1;
//     for (; next < end; next++) { ... }
//   }
//   ... th_rt_parallel_for(e, task1, &(struct closure1){e, v1}, 100);
#include "emit/emitter.h"

#include "dialects/arith/arith.h"

typedef TH_VECTOR(th_term *) term_list;

static th_term *bound(th_emitter *emitter, th_op *op, int group, int dimension) {
  return th_term_of(emitter, th_op_operand_group(op, group).at[dimension]);
}

static th_term *counter(th_emitter *emitter, th_op *op, int dimension) {
  return th_term_of(emitter, th_block_argument(th_op_body(op, 0), dimension));
}

// Whether the first dimension counts 0, 1, 2 and so on, as tasks do.
static bool counts_tasks(th_op *op) {
  int64_t lower, step;
  return th_arith_match_int(th_op_operand_group(op, 0).at[0], &lower) && lower == 0 &&
         th_arith_match_int(th_op_operand_group(op, 2).at[0], &step) && step == 1;
}

// Plain loops over the dimensions from `first` on.
static void emit_loops(th_emitter *emitter, th_op *op, int first) {
  int rank = th_block_arguments(th_op_body(op, 0)).count;
  th_leave_part(emitter);
  for (int i = first; i < rank; i++) {
    th_term *at = counter(emitter, op, i);
    th_put(emitter, "for ($d = $w; $v < $w; $v += $w) {\n", at, bound(emitter, op, 0, i), at,
           bound(emitter, op, 1, i), at, bound(emitter, op, 2, i));
    th_emit_counted_poll(emitter, op, i);
  }
  th_emit_region(emitter, th_op_regions(op).at[0], (th_values){0});
  th_leave_part(emitter);
  for (int i = first; i < rank; i++)
    th_put(emitter, "}\n");
}

// Nothing inside the loop is declared yet, so what has a variable comes from outside.
static term_list find_captures(th_emitter *emitter, th_op *loop) {
  term_list captures = {0};
  int64_t mark = ++emitter->marks;
  for (th_op *op = loop; op; op = th_op_next_nested(op, loop)) {
    th_values operands = th_op_operands(op);
    for (int i = 0; i < operands.count; i++) {
      th_term *term = th_map_get(&emitter->terms, operands.at[i]);
      if (term && term->number && term->mark != mark) {
        term->mark = mark;
        TH_PUSH(&emitter->function_arena, &captures, term);
      }
    }
  }
  return captures;
}

// Returns whether the task may stop early.
static bool emit_task(th_emitter *emitter, th_op *op, int number, term_list captures) {
  th_c_function *outer = emitter->function, task = {.is_task = true};
  th_buffer *out = emitter->out;
  int indent = emitter->indent;
  th_emit_function_begin(emitter, &task);
  emitter->out = &emitter->code;
  th_put(emitter, "\nstruct closure$i {\nvoid* e;\n", number);
  for (int i = 0; i < captures.count; i++)
    th_emit_member(emitter, captures.at[i]);
  th_put(emitter, "};\n");

  emitter->out = &task.header;
  th_put(emitter, "static void task$i(void* data, i64 next, i64 end) {\n", number);
  th_put(emitter, "struct closure$i* c = data;\nvoid* e = c->e;\n", number);
  emitter->out = &task.body;
  if (th_is_long(emitter, op)) {
    const char *closure = th_context_format(emitter->context, "struct closure%d*", number);
    th_parts_begin(emitter, (const char *[]){"void*", "e", closure, "c", NULL}, (th_values){0});
  }
  // The task has variables of its own for what it captures.
  struct th_sharing *outside =
      TH_NEW_ARRAY(&emitter->function_arena, struct th_sharing, captures.count);
  for (int i = 0; i < captures.count; i++) {
    outside[i] = captures.at[i]->sharing;
    th_enter_part(emitter);
    th_emit_unpacking(emitter, captures.at[i], "c");
  }
  th_leave_part(emitter);
  th_put(emitter, "for (; next < end; next++) {\n");
  th_put(emitter, counts_tasks(op) ? "$d = next;\n" : "$d = $v + next * $v;\n",
         counter(emitter, op, 0), bound(emitter, op, 0, 0), bound(emitter, op, 2, 0));
  th_emit_counted_poll(emitter, op, 0);
  emit_loops(emitter, op, 1);
  th_put(emitter, "}\n");
  th_emit_function_end(emitter);

  for (int i = 0; i < captures.count; i++)
    captures.at[i]->sharing = outside[i];
  emitter->function = outer;
  emitter->out = out;
  emitter->indent = indent;
  return task.may_stop;
}

void th_emit_parallel(th_emitter *emitter, th_op *op) {
  // A task already has a thread to itself.
  if (emitter->function->is_task || th_map_get(&emitter->stateful, op)) {
    emit_loops(emitter, op, 0);
    return;
  }
  int number = ++emitter->name_count;
  term_list captures = find_captures(emitter, op);
  bool may_stop = emit_task(emitter, op, number, captures);

  th_enter_part(emitter);
  th_put(emitter, "$s(e, task$i, &(struct closure$i){e",
         th_emit_import(emitter, TH_RT_ROW(parallel_for)), number, number);
  for (int i = 0; i < captures.count; i++)
    th_emit_argument(emitter, captures.at[i]);
  th_put(emitter, "}, ");
  if (counts_tasks(op)) {
    th_put(emitter, "$w);\n", bound(emitter, op, 1, 0));
  } else {
    TH_EMIT_HELPER(emitter, "ceil_div");
    th_put(emitter, "($v - $v, $w));\n", bound(emitter, op, 1, 0), bound(emitter, op, 0, 0),
           bound(emitter, op, 2, 0));
  }
  if (may_stop)
    th_emit_poll(emitter);
}
