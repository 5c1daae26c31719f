// The greedy driver. At each op it takes the first of these that applies: erase it if it is dead,
// share it if it is a constant, fold it, try its canonicalize hook, try the set's patterns. All of
// them run as patterns, so that one worklist follows them.
#include "pass/rewriter.h"

typedef struct {
  th_arena *arena;
  th_op *root;
  th_set ops;       // the constants that are in their place, at the start of a scope
  th_map is_placed; // the same, by address
} constant_pool;

typedef struct {
  th_op *op;
  th_block *scope;
} constant_key;

static bool erase(th_builder *builder, th_op *op) {
  (void)builder;
  th_op_erase(op);
  return true;
}

// ---- Folding

// add(1, x)  =>  add(x, 1)
static bool move_constant_right(th_builder *builder, th_op *op) {
  (void)builder;
  for (int i = 1; i < op->operand_count; i++) {
    th_value *left = op->operands[i - 1], *right = op->operands[i];
    if (th_value_constant(left) && !th_value_constant(right)) {
      th_op_set_operand(op, i - 1, right);
      th_op_set_operand(op, i, left);
      return true;
    }
  }
  return false;
}

static th_value *materialize(th_builder *builder, th_op *op, th_folded folded, th_type *type) {
  const th_dialect_def *dialect = op->info->dialect->def;
  th_value *value = folded.value;
  if (!value && folded.constant && dialect->create_constant)
    value = dialect->create_constant(builder, folded.constant, type);
  // Where a use may come before its definition, an op can fold to its own result.
  return value && value->type == type && th_value_op(value) != op ? value : NULL;
}

static bool fold(th_builder *builder, th_op *op) {
  th_folded one = {0}, *folded = &one;
  th_value *value, **values = &value;
  if (op->result_count > 1) {
    th_arena *arena = (th_arena *)th_pattern_data(builder);
    folded = TH_NEW_ARRAY(arena, th_folded, op->result_count);
    values = TH_NEW_ARRAY(arena, th_value *, op->result_count);
  }
  if (!op->info->def->fold(op, folded))
    return false;
  for (int i = 0; i < op->result_count; i++) {
    values[i] = materialize(builder, op, folded[i], op->results[i]->type);
    if (!values[i])
      return false;
  }
  th_op_replace(op, (th_values){values, op->result_count});
  return true;
}

// ---- Sharing constants

// The op that holds `op` in the nearest region that constants must not leave. An op without a
// definition may be isolated.
static th_op *outermost_holder(th_op *op, th_op *root) {
  for (th_op *parent = th_op_parent(op);
       parent != root && parent->info->def && !th_op_has_trait(parent, TH_ISOLATED);
       parent = th_op_parent(op))
    op = parent;
  return op;
}

// An entry that has since been erased, moved or changed matches no more.
static bool is_same_constant(const void *entry, const void *wanted) {
  const th_op *op = entry;
  const constant_key *key = wanted;
  return op->block == key->scope && op->info == key->op->info && op->attrs == key->op->attrs &&
         op->results[0]->type == key->op->results[0]->type;
}

static bool share_constant(th_builder *builder, th_op *op) {
  constant_pool *pool = (constant_pool *)th_pattern_data(builder);
  th_op *holder = outermost_holder(op, pool->root);
  constant_key key = {op, holder->block->region->first};
  uint64_t hash = th_hash_pointer(th_hash_pointer(0, key.scope), op->attrs);
  th_op *shared = th_set_find(&pool->ops, hash, is_same_constant, &key);
  if (shared == op)
    return false;
  if (shared) {
    if (holder->block == key.scope && th_op_is_before(holder, shared))
      th_op_move(shared, th_at_start(key.scope));
    return th_replace(op, shared->results[0]);
  }
  th_set_add(pool->arena, &pool->ops, hash, op);
  th_map_put(pool->arena, &pool->is_placed, op, op);
  if (op->block == key.scope && (!op->previous || th_map_get(&pool->is_placed, op->previous)))
    return false;
  th_op_move(op, th_at_start(key.scope));
  return true;
}

// ---- The driver

static void visit(th_rewriter *rewriter, th_op *op, uint32_t extras, constant_pool *pool) {
  const th_op_def *def = op->info->def;
  th_pattern steps[2];
  int count = 0;
  if (th_op_has_trait(th_op_parent(op), TH_VERBATIM_REGIONS))
    return;
  if (th_op_is_dead(op)) {
    steps[count++] = (th_pattern){TH_REWRITE(erase)};
  } else if (th_op_has_trait(op, TH_CONSTANT)) {
    if (extras & TH_APPLY_SHARED_CONSTANTS)
      steps[count++] = (th_pattern){TH_REWRITE(share_constant), .data = pool};
  } else if (def && extras & TH_APPLY_FOLDS) {
    if (def->traits & TH_COMMUTATIVE)
      steps[count++] = (th_pattern){TH_REWRITE(move_constant_right)};
    if (def->fold && op->result_count)
      steps[count++] = (th_pattern){TH_REWRITE(fold), .data = &rewriter->arena};
  }
  for (int i = 0; i < count; i++)
    if (th_rewriter_try_shrinking(rewriter, &steps[i], op))
      return;
  if (def && def->canonicalize && extras & TH_APPLY_CANONICALIZERS &&
      th_rewriter_try(rewriter,
                      &(th_pattern){.rewrite = def->canonicalize, .label = "canonicalize"}, op))
    return;
  th_rewriter_try_set(rewriter, op);
}

// Only now is it known which ops stay, and what the last word on each was.
static void explain(th_rewriter *rewriter) {
  TH_EACH_NESTED_OP (op, rewriter->root)
    for (th_reason *reason = th_map_get(&rewriter->reasons, op); reason; reason = reason->next)
      th_decline(op, "%s", reason->text);
}

typedef struct {
  th_op *root;
  th_pattern_set *set;
  uint32_t extras;
} request;

static bool apply(void *data) {
  request *call = data;
  th_rewriter rewriter;
  th_rewriter_start(&rewriter, call->root, call->set, th_op_context(call->root)->explains);
  constant_pool pool = {.arena = &rewriter.arena, .root = call->root};
  for (th_op *op; (op = th_rewriter_next(&rewriter));)
    visit(&rewriter, op, call->extras, &pool);
  bool succeeded = th_rewriter_stop(&rewriter);
  if (succeeded && rewriter.reasons.count && rewriter.context->explains)
    explain(&rewriter);
  th_rewriter_free(&rewriter);
  return succeeded;
}

bool th_apply_patterns(th_op *root, th_pattern_set *set, uint32_t extras) {
  return th_context_guard(th_op_context(root), apply, &(request){root, set, extras});
}
