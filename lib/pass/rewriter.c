// The worklist starts with every op, in the order of the text. A change puts back only what it can
// affect: the changed op, its users and its parent, and the definer and last user of a value that
// loses a use. New ops come first, so that their users see them in their final form.
//
// An op with regions, or with many operands or results, can be touched once for each of them and
// costs as much to visit. It waits until nothing else is left, which keeps the whole linear.
#include "pass/rewriter.h"

#include <inttypes.h>

// Bits of th_op.mark.
enum {
  KNOWN = 1,   // lies inside the root, and was there before the running pattern began
  LISTED = 2,  // is in one of the three lists
  CHANGED = 4, // since its last visit
};

enum { MANY_OPERANDS = 8, REWRITES_FOR_ANY_PROGRAM = 50000, REWRITES_FOR_EACH_OP = 32 };

// ---- Pattern sets

th_pattern_set *th_pattern_set_create(th_context *context, void *data) {
  th_pattern_set *set = th_heap_allocate(&context->heap, sizeof *set);
  *set = (th_pattern_set){th_context_scratch(context), .data = data};
  return set;
}

void th_pattern_set_destroy(th_pattern_set *set) {
  if (set)
    th_arena_free(&set->arena);
  th_heap_free(set);
}

void th_pattern_set_add(th_pattern_set *set, const th_pattern *patterns, int count) {
  for (int i = 0; i < count; i++)
    TH_PUSH(&set->arena, &set->all, &patterns[i]);
  set->by_op = (th_map){0};
}

static const th_patterns *patterns_for(th_pattern_set *set, th_op *op) {
  th_patterns *found = th_map_get(&set->by_op, op->info);
  if (found)
    return found;
  found = TH_NEW(&set->arena, th_patterns);
  for (int i = 0; i < set->all.count; i++) {
    const th_pattern *pattern = set->all.at[i];
    if (pattern->kind ? pattern->kind == op->info->kind
                      : !pattern->name || strcmp(pattern->name, th_op_name(op)) == 0)
      TH_PUSH(&set->arena, found, pattern);
  }
  th_map_put(&set->arena, &set->by_op, op->info, found);
  return found;
}

// ---- For patterns

static th_rewriter *running_rewriter(th_builder *builder) {
  return (th_rewriter *)th_builder_context(builder)->listener;
}

const void *th_pattern_data(th_builder *builder) {
  return running_rewriter(builder)->running->data;
}

void *th_pattern_shared_data(th_builder *builder) {
  th_pattern_set *set = running_rewriter(builder)->set;
  return set ? set->data : NULL;
}

bool th_replace(th_op *op, th_value *value) {
  if (value)
    th_op_replace(op, (th_values){&value, 1});
  return value;
}

// ---- Following changes

static void revisit(th_rewriter *rewriter, th_op *op) {
  if (!op || op->is_erased || (op->mark & (KNOWN | LISTED)) != KNOWN)
    return;
  op->mark |= LISTED;
  bool is_costly = op->extras || op->result_count > 1 || op->operand_count > MANY_OPERANDS;
  th_op_list *list = is_costly ? &rewriter->deferred : &rewriter->stack;
  TH_PUSH(&rewriter->arena, list, op);
}

static void op_changed(th_listener *listener, th_op *op) {
  th_rewriter *rewriter = (th_rewriter *)listener;
  if (op->mark & KNOWN) {
    op->mark |= CHANGED;
    revisit(rewriter, op);
  } else if (!op->mark) {
    op->mark = LISTED;
    TH_PUSH(&rewriter->arena, &rewriter->made, op);
  }
}

static void use_dropped(th_listener *listener, th_value *value) {
  th_rewriter *rewriter = (th_rewriter *)listener;
  if (value->first_use && value->first_use->next)
    return;
  if (value->first_use)
    revisit(rewriter, value->first_use->op);
  revisit(rewriter, value->is_argument ? th_block_parent(value->owner) : value->owner);
}

// ---- The worklist

void th_rewriter_start(th_rewriter *rewriter, th_op *root, th_pattern_set *set,
                       bool keeps_reasons) {
  th_context *context = th_op_context(root);
  *rewriter = (th_rewriter){
      .listener = {.op_changed = op_changed, .use_dropped = use_dropped},
      .context = context,
      .root = root,
      .set = set,
      .builder = th_builder_create(context),
      .arena = th_context_scratch(context),
      .reason = th_context_buffer(context),
      .outer_listener = context->listener,
      .outer_reason = context->decline_reason,
      .error_count = context->error_count,
  };
  TH_EACH_NESTED_OP (op, root) {
    op->mark = KNOWN | LISTED;
    TH_PUSH(&rewriter->arena, &rewriter->deferred, op);
  }
  rewriter->most_rewrites =
      REWRITES_FOR_ANY_PROGRAM + (int64_t)REWRITES_FOR_EACH_OP * rewriter->deferred.count;
  context->listener = &rewriter->listener;
  context->decline_reason = keeps_reasons || context->traces_patterns ? &rewriter->reason : NULL;
}

static bool has_failed(th_rewriter *rewriter) {
  return rewriter->context->error_count != rewriter->error_count;
}

// Makes the deferred ops the stack, to be visited in the order in which they came.
static void take_up_deferred(th_rewriter *rewriter) {
  th_op_list ops = rewriter->deferred;
  for (int i = 0, j = ops.count - 1; i < j; i++, j--) {
    th_op *first = ops.at[i];
    ops.at[i] = ops.at[j];
    ops.at[j] = first;
  }
  rewriter->deferred = rewriter->stack;
  rewriter->stack = ops;
}

th_op *th_rewriter_next(th_rewriter *rewriter) {
  th_op *op;
  do {
    if (!rewriter->stack.count)
      take_up_deferred(rewriter);
    if (!rewriter->stack.count || has_failed(rewriter))
      return NULL;
    op = TH_POP(&rewriter->stack);
  } while (op->is_erased);

  if (op->mark & CHANGED) {
    revisit(rewriter, th_op_parent(op));
    for (int i = 0; i < op->result_count; i++)
      for (th_use *use = op->results[i]->first_use; use; use = use->next)
        revisit(rewriter, use->op);
  }
  op->mark = KNOWN;
  if (th_map_get(&rewriter->reasons, op))
    th_map_put(&rewriter->arena, &rewriter->reasons, op, NULL);
  return op;
}

bool th_rewriter_stop(th_rewriter *rewriter) {
  TH_EACH_NESTED_OP (op, rewriter->root)
    op->mark = 0;
  rewriter->context->listener = rewriter->outer_listener;
  rewriter->context->decline_reason = rewriter->outer_reason;
  return !has_failed(rewriter);
}

void th_rewriter_free(th_rewriter *rewriter) {
  th_builder_destroy(rewriter->builder);
  th_buffer_free(&rewriter->reason);
  th_arena_free(&rewriter->arena);
}

// ---- Trying patterns

static const char *describe(th_rewriter *rewriter, const th_pattern *pattern) {
  if (pattern->label)
    return th_context_format(rewriter->context, "pattern '%s'", pattern->label);
  for (int i = 0; rewriter->set && i < rewriter->set->all.count; i++)
    if (rewriter->set->all.at[i] == pattern)
      return th_context_format(rewriter->context, "pattern #%d", i);
  return "a pattern";
}

// A pattern that is tried on every op is not mentioned when it passes one over in silence.
static void trace(th_rewriter *rewriter, th_op *op, bool has_fired) {
  const th_pattern *pattern = rewriter->running;
  bool has_reason = !has_fired && rewriter->reason.size;
  if (has_fired || has_reason || pattern->kind || pattern->name)
    th_report(TH_REMARK, th_op_report_loc(op), "%s %s '%s'%s%s", describe(rewriter, pattern),
              has_fired ? "rewrote" : "declined", th_op_name(op), has_reason ? ": " : "",
              has_reason ? th_buffer_string(&rewriter->reason) : "");
}

static void adopt_made_ops(th_rewriter *rewriter) {
  while (rewriter->made.count) {
    th_op *op = TH_POP(&rewriter->made);
    bool is_inside = !op->is_erased && th_op_contains(rewriter->root, th_op_parent(op));
    op->mark = is_inside ? KNOWN | LISTED : 0;
    if (op->info == rewriter->context->failed_build && !op->is_erased && !has_failed(rewriter))
      th_error(th_op_report_loc(op),
               "%s succeeded, but one of the parts of an op that it built was NULL",
               describe(rewriter, rewriter->running));
    if (is_inside)
      TH_PUSH(&rewriter->arena, &rewriter->stack, op);
  }
}

static void erase_made_ops(th_rewriter *rewriter) {
  while (rewriter->made.count) {
    th_op *op = TH_POP(&rewriter->made);
    op->mark = 0;
    // A pattern that stops at an error may have put its ops to use already.
    if (!op->is_erased && !has_failed(rewriter))
      th_op_erase(op);
  }
}

static void shorten(th_op_list *list, int count) {
  while (list->count > count)
    TH_POP(list)->mark = KNOWN;
}

static void keep_reason(th_rewriter *rewriter, th_op *op) {
  const char *text = th_buffer_string(&rewriter->reason);
  th_map_slot *slot = th_map_entry(&rewriter->arena, &rewriter->reasons, op);
  th_reason *last = NULL;
  for (th_reason *known = slot->pointer; known; last = known, known = known->next)
    if (strcmp(known->text, text) == 0)
      return;
  th_reason *reason = TH_NEW(&rewriter->arena, th_reason);
  reason->text = th_arena_copy(&rewriter->arena, text, rewriter->reason.size + 1);
  if (last)
    last->next = reason;
  else
    slot->pointer = reason;
}

bool th_rewriter_try_shrinking(th_rewriter *rewriter, const th_pattern *pattern, th_op *op) {
  int stacked = rewriter->stack.count, deferred = rewriter->deferred.count;
  uint64_t changes = rewriter->context->changes;
  th_block *block = op->block;
  rewriter->running = pattern;
  rewriter->reason.size = 0;
  th_builder_stand_in(rewriter->builder, op);
  bool has_fired = pattern->rewrite(rewriter->builder, op);
  if (rewriter->context->traces_patterns)
    trace(rewriter, op, has_fired);
  if (has_fired) {
    revisit(rewriter, op);
    revisit(rewriter, th_block_parent(block));
    adopt_made_ops(rewriter);
    return true;
  }
  if (rewriter->context->changes != changes) {
    erase_made_ops(rewriter);
    shorten(&rewriter->stack, stacked);
    shorten(&rewriter->deferred, deferred);
    rewriter->context->changes = changes;
  }
  if (rewriter->reason.size)
    keep_reason(rewriter, op);
  return has_failed(rewriter);
}

bool th_rewriter_try(th_rewriter *rewriter, const th_pattern *pattern, th_op *op) {
  if (!th_rewriter_try_shrinking(rewriter, pattern, op))
    return false;
  if (++rewriter->rewrites > rewriter->most_rewrites)
    th_op_error(op,
                "is still being rewritten after %" PRId64
                " rewrites: the patterns undo each other or grow without end",
                rewriter->most_rewrites);
  return true;
}

bool th_rewriter_try_set(th_rewriter *rewriter, th_op *op) {
  const th_patterns *patterns = rewriter->set ? patterns_for(rewriter->set, op) : NULL;
  for (int i = 0; patterns && i < patterns->count; i++)
    if (th_rewriter_try(rewriter, patterns->at[i], op))
      return true;
  return false;
}
