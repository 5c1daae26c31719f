// Blocks, loops and branches. The values that a loop carries are variables, which its results and
// its blocks' arguments share wherever they can.
#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/cf/cf.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "emit/emitter.h"

#include <assert.h>

static th_values yielded(th_block *block) { return th_op_operands(th_block_last(block)); }

// Marks each variable that the C of `term` reads.
static void mark_reads(th_emitter *emitter, th_term *term, int64_t mark) {
  term->mark = mark;
  th_values operands = term->is_inlined ? th_op_operands(th_value_op(term->value)) : (th_values){0};
  for (int i = 0; i < operands.count; i++)
    mark_reads(emitter, th_term_of(emitter, operands.at[i]), mark);
}

// A target that a later source still reads gets its value through a temporary.
void th_emit_assignments(th_emitter *emitter, th_values targets, th_values sources) {
  int64_t first_mark = emitter->marks + 1;
  for (int i = 0; i < sources.count; i++)
    mark_reads(emitter, th_term_of(emitter, sources.at[i]), ++emitter->marks);

  th_term **delayed = TH_NEW_ARRAY(&emitter->function_arena, th_term *, targets.count);
  for (int i = 0; i < targets.count; i++) {
    th_term *target = th_term_of(emitter, targets.at[i]);
    th_term *source = th_term_of(emitter, sources.at[i]);
    if (target == source)
      continue;
    th_enter_part(emitter);
    if (target->mark > first_mark + i) {
      delayed[i] = th_term_create(emitter, target->type);
      th_emit_declaration(emitter, delayed[i], source);
    } else {
      th_emit_assignment(emitter, target, source);
    }
  }
  for (int i = 0; i < targets.count; i++)
    if (delayed[i]) {
      th_enter_part(emitter);
      th_emit_assignment(emitter, th_term_of(emitter, targets.at[i]), delayed[i]);
    }
}

void th_emit_declarations(th_emitter *emitter, th_values targets, th_values sources) {
  for (int i = 0; i < targets.count; i++) {
    th_enter_part(emitter);
    th_emit_declaration(emitter, th_term_of(emitter, targets.at[i]),
                        sources.at ? th_term_of(emitter, sources.at[i]) : NULL);
  }
}

static void alias_all(th_emitter *emitter, th_values values, th_values originals) {
  for (int i = 0; i < values.count; i++)
    th_term_alias(emitter, values.at[i], th_term_of(emitter, originals.at[i]));
}

// What follows is the text of a loop or a branch.
static void emit_region(th_emitter *emitter, th_op *op, int region, th_values targets) {
  th_emit_region(emitter, th_op_regions(op).at[region], targets);
  th_leave_part(emitter);
}

// ---- Loops

static void open_scf_for(th_emitter *emitter, th_op *op, th_term *counter) {
  th_term *lower = th_operand_term(emitter, op, 0), *upper = th_operand_term(emitter, op, 1);
  th_term *step = th_operand_term(emitter, op, 2);
  if (th_op_attr(op, "tinyhlo.independent"))
    th_put(emitter, emitter->target->independent_loop);
  if (counter->type->is_index) {
    th_put(emitter, "for ($d = $w; $v < $w; $v += $w) {\n", counter, lower, counter, upper, counter,
           step);
    return;
  }
  // A narrower counter could wrap around before it reached the bound.
  int wide = ++emitter->variable_count;
  th_put(emitter, "for (i64 v$i = ", wide);
  th_emit_signed(emitter, lower);
  th_put(emitter, "; v$i < ", wide);
  th_emit_signed(emitter, upper);
  th_put(emitter, "; v$i += ", wide);
  th_emit_signed(emitter, step);
  th_put(emitter, ") {\n$d = v$i & ~0ull >> $i;\n", counter, wide, 64 - counter->type->width);
}

static void open_affine_for(th_emitter *emitter, th_op *op, th_term *counter) {
  th_term *upper = th_term_create(emitter, counter->type);
  th_put(emitter, "$d = ", upper);
  th_emit_affine_extreme(emitter, th_op_attr(op, "upperBoundMap"), th_op_operand_group(op, 1),
                         false);
  th_put(emitter, ";\nfor ($d = ", counter);
  th_emit_affine_extreme(emitter, th_op_attr(op, "lowerBoundMap"), th_op_operand_group(op, 0),
                         true);
  th_put(emitter, "; $v < $v; $v += $l) {\n", counter, upper, counter, th_op_int(op, "step", 1));
}

static void emit_for(th_emitter *emitter, th_op *op) {
  th_block *body = th_op_body(op, 0);
  th_values carried = th_values_after(th_block_arguments(body), 1), operands = th_op_operands(op);
  th_term *counter = th_term_of(emitter, th_block_argument(body, 0));
  th_emit_declarations(emitter, carried, th_values_after(operands, operands.count - carried.count));
  th_leave_part(emitter);
  if (th_op_kind(op) == TH_SCF_FOR)
    open_scf_for(emitter, op, counter);
  else
    open_affine_for(emitter, op, counter);
  th_emit_counted_poll(emitter, op, 0);
  emit_region(emitter, op, 0, carried);
  th_put(emitter, "}\n");
  alias_all(emitter, th_op_results(op), carried);
}

// Whether all that the loop's first block does is written inside its condition.
static bool only_tests(th_emitter *emitter, th_op *loop) {
  th_block *before = th_op_body(loop, 0);
  for (th_op *op = th_block_first(before); op != th_block_last(before); op = th_op_next(op)) {
    th_values results = th_op_results(op);
    if (!th_is_expression(th_op_kind(op)) || results.count != 1)
      return false;
    const th_term *term = th_map_get(&emitter->terms, results.at[0]);
    if (term && term->uses && !term->is_inlined)
      return false;
  }
  th_values results = th_op_results(loop), passed = th_values_after(yielded(before), 1);
  for (int i = 0; i < results.count; i++)
    if (th_term_of(emitter, results.at[i]) != th_term_of(emitter, passed.at[i]))
      return false;
  return true;
}

static void emit_while(th_emitter *emitter, th_op *op) {
  th_block *before = th_op_body(op, 0), *after = th_op_body(op, 1);
  th_values carried = th_block_arguments(before), results = th_op_results(op);
  th_values passed = th_values_after(yielded(before), 1);
  th_emit_declarations(emitter, carried, th_op_operands(op));
  for (int i = 0; i < results.count; i++)
    if (!th_value_op(passed.at[i]) && th_value_block(passed.at[i]) == before)
      th_term_alias(emitter, results.at[i], th_term_of(emitter, passed.at[i]));
    else
      th_emit_declarations(emitter, TH_VALUES(results.at[i]), (th_values){0});
  alias_all(emitter, th_block_arguments(after), results);

  th_leave_part(emitter);
  th_term *condition = th_operand_term(emitter, th_block_last(before), 0);
  if (only_tests(emitter, op)) { // libtcc makes two jumps fewer of this form
    th_put(emitter, "while ($w) {\n", condition);
    th_emit_while_poll(emitter, op);
  } else {
    th_put(emitter, "for (;;) {\n");
    th_emit_while_poll(emitter, op);
    th_emit_block(emitter, before);
    th_emit_assignments(emitter, results, passed);
    th_leave_part(emitter);
    // In tcc's release 0.9.27, `!` of a comparison with NaN is false.
    th_put(emitter, "if ($w) {} else break;\n", condition);
  }
  emit_region(emitter, op, 1, carried);
  th_put(emitter, "}\n");
}

// ---- Branches

static void emit_expression(th_emitter *emitter, th_op *op);

// Whether the `if` needs an `else`: to give results, or to do anything.
static bool needs_else(th_op *op) {
  th_block *otherwise = th_op_body(op, 1);
  return otherwise &&
         (th_op_results(op).count || th_block_first(otherwise) != th_block_last(otherwise));
}

// The store that is all an `if` does, but for casts of its indices; or NULL.
static th_op *lone_store(th_op *op) {
  if (needs_else(op))
    return NULL;
  th_block *then = th_op_body(op, 0);
  th_op *store = th_block_first(then);
  while (th_op_kind(store) == TH_ARITH_INDEX_CAST)
    store = th_op_next(store);
  bool is_alone = th_op_kind(store) == TH_MEMREF_STORE && th_op_next(store) == th_block_last(then);
  return is_alone ? store : NULL;
}

static void emit_if(th_emitter *emitter, th_op *op) {
  // A branch on data is mispredicted often, and only an optimising compiler would remove it.
  th_op *store = emitter->target->optimizes ? NULL : lone_store(op);
  if (store) {
    th_put(emitter, "{\n");
    for (th_op *cast = th_block_first(th_op_body(op, 0)); cast != store; cast = th_op_next(cast))
      emit_expression(emitter, cast);
    th_emit_store_if(emitter, store, th_operand_term(emitter, op, 0));
    th_put(emitter, "}\n");
    return;
  }
  th_values results = th_op_results(op);
  th_emit_declarations(emitter, results, (th_values){0});
  th_leave_part(emitter);
  th_put(emitter, "if ($w) {\n", th_operand_term(emitter, op, 0));
  emit_region(emitter, op, 0, results);
  if (needs_else(op)) {
    th_put(emitter, "} else {\n");
    emit_region(emitter, op, 1, results);
  }
  th_put(emitter, "}\n");
}

static void emit_switch(th_emitter *emitter, th_op *op) {
  th_values results = th_op_results(op);
  th_ints cases = th_op_ints(op, "cases");
  th_term *index = th_operand_term(emitter, op, 0);
  th_emit_declarations(emitter, results, (th_values){0});
  th_leave_part(emitter);
  for (int i = 0; i < cases.count; i++) {
    th_put(emitter, i ? "} else if ($v == " : "if ($v == ", index);
    th_emit_number(emitter, th_attr_get_integer(th_type_get_index(emitter->context), cases.at[i]),
                   false);
    th_put(emitter, ") {\n");
    emit_region(emitter, op, i + 1, results);
  }
  th_put(emitter, cases.count ? "} else {\n" : "{\n");
  emit_region(emitter, op, 0, results);
  th_put(emitter, "}\n");
}

// An op that runs its region once.
static void emit_nested(th_emitter *emitter, th_op *op) {
  th_emit_declarations(emitter, th_op_results(op), (th_values){0});
  th_emit_region(emitter, th_op_regions(op).at[0], th_op_results(op));
}

static void emit_assertion(th_emitter *emitter, th_op *op) {
  const char *message = th_attr_string(th_op_attr(op, "msg"));
  th_put(emitter, "if ($w) {} else ", th_operand_term(emitter, op, 0));
  th_emit_failure(emitter, op,
                  th_context_format(emitter->context, "assertion failed: %s", message));
}

// ---- Blocks

// Whether the result can share the variable of the operand. Only in a lowered program is a buffer
// of unknown length no more than its pointer.
static bool changes_nothing(th_emitter *emitter, th_op *op, th_term *result) {
  if (!emitter->signature.is_lowered || !th_keeps_pointer(op))
    return false;
  const th_term *source = th_operand_term(emitter, op, 0);
  const th_c_type *from = source->type, *to = result->type;
  return !source->is_inlined && from->element == to->element && to->rank == 1 &&
         from->extents[1] == 1 && to->extents[1] == 1 && to->extents[0] == TH_DYNAMIC &&
         !from->variable_extents.count && !to->variable_extents.count && from->rank == 1 &&
         from->extents[2] == to->extents[2];
}

static void emit_expression(th_emitter *emitter, th_op *op) {
  th_values results = th_op_results(op);
  for (int i = 0; i < results.count; i++) {
    th_term *term = th_map_get(&emitter->terms, results.at[i]);
    if (!term || !term->uses || term->is_inlined)
      continue;
    if (changes_nothing(emitter, op, term))
      th_term_alias(emitter, results.at[i], th_operand_term(emitter, op, 0));
    else
      th_emit_definition(emitter, term);
  }
}

static void emit_statement(th_emitter *emitter, th_op *op) {
  if (th_emit_machine_code(emitter, op))
    return;
  switch (th_op_kind(op)) {
  case TH_FUNC_CALL: th_emit_call(emitter, op); break;
  case TH_SCF_FOR:
  case TH_AFFINE_FOR: emit_for(emitter, op); break;
  case TH_SCF_WHILE: emit_while(emitter, op); break;
  case TH_SCF_IF: emit_if(emitter, op); break;
  case TH_SCF_INDEX_SWITCH: emit_switch(emitter, op); break;
  case TH_SCF_PARALLEL: th_emit_parallel(emitter, op); break;
  case TH_FUNC_CALL_INDIRECT: th_emit_indirect_call(emitter, op); break;
  case TH_SCF_EXECUTE_REGION:
  case TH_MEMREF_ALLOCA_SCOPE: emit_nested(emitter, op); break;
  case TH_CF_ASSERT: emit_assertion(emitter, op); break;
  case TH_MEMREF_ALLOC:
  case TH_MEMREF_ALLOCA:
  case TH_MEMREF_REALLOC: th_emit_allocation(emitter, op); break;
  case TH_MEMREF_DEALLOC: th_emit_release(emitter, op); break;
  case TH_MEMREF_STORE:
  case TH_AFFINE_STORE: th_emit_store(emitter, op); break;
  case TH_MEMREF_GENERIC_ATOMIC_RMW: th_emit_atomic_update(emitter, op); break;
  case TH_MEMREF_COPY:
    th_emit_copy(emitter, op, th_operand_term(emitter, op, 0), th_operand_term(emitter, op, 1));
    break;
  case TH_MEMREF_ASSUME_ALIGNMENT:
  case TH_MEMREF_PREFETCH:
  case TH_AFFINE_PREFETCH: break; // only hints
  default: assert(th_is_expression(th_op_kind(op))); emit_expression(emitter, op);
  }
}

void th_emit_block(th_emitter *emitter, th_block *block) {
  for (th_op *op = th_block_first(block); op != th_block_last(block); op = th_op_next(op)) {
    bool is_whole = th_begin_op(emitter, op);
    emit_statement(emitter, op);
    th_end_op(emitter, is_whole);
  }
}
