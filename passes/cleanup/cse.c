// Common subexpression elimination. The walk follows the dominator tree, with a set of the pure ops
// that dominate the current one; an op that equals one of them is replaced by it. An op's regions
// are cleaned first, so that equal regions look equal.
#include "cleanup/cleanup.h"
#include "ir/dominance.h"
#include "ir/op.h"

// What is known within one isolated op.
typedef struct {
  th_arena arena;
  th_set available;
  TH_VECTOR(th_set_slot) added; // the same ops, in the order in which they came
  th_map twins;                 // from a value in a region being compared to its counterpart
  int64_t merged, erased;
} scope;

typedef struct {
  scope *scope;
  th_op *op;
} candidate;

// ---- Comparing ops

// Values of `inside` differ between equal ops, so they are left out.
static uint64_t hash_head(th_op *op, th_block *inside) {
  uint64_t hash = th_hash_pointer(th_hash_pointer(0, op->info), op->attrs), unordered = 0;
  for (int i = 0; i < op->operand_count; i++) {
    if (inside && th_value_block(op->operands[i]) == inside)
      continue;
    if (op->info->traits & TH_COMMUTATIVE)
      unordered += th_hash_pointer(0, op->operands[i]);
    else
      hash = th_hash_pointer(hash, op->operands[i]);
  }
  for (int i = 0; i < op->result_count; i++)
    hash = th_hash_pointer(hash, op->results[i]->type);
  return th_hash_word(hash, unordered);
}

static uint64_t hash_op(th_op *op) {
  uint64_t hash = hash_head(op, NULL);
  for (int i = 0; op->extras && i < op->extras->regions.count; i++)
    TH_EACH_BLOCK (block, op->extras->regions.at[i])
      TH_EACH_OP (inner, block)
        hash = th_hash_word(hash, hash_head(inner, block));
  return hash;
}

static bool is_twin(scope *known, th_value *value, th_value *original) {
  return value == original || th_map_get(&known->twins, value) == original;
}

static bool same_operands(scope *known, th_op *op, th_op *original) {
  int same = 0;
  while (same < op->operand_count && is_twin(known, op->operands[same], original->operands[same]))
    same++;
  return same == op->operand_count ||
         (op->operand_count == 2 && th_op_has_trait(op, TH_COMMUTATIVE) &&
          is_twin(known, op->operands[0], original->operands[1]) &&
          is_twin(known, op->operands[1], original->operands[0]));
}

static void pair_up(scope *known, th_values values, th_values originals) {
  for (int i = 0; i < values.count; i++)
    th_map_put(&known->arena, &known->twins, values.at[i], originals.at[i]);
}

static bool same_op(scope *known, th_op *op, th_op *original);

// Regions of several blocks count as different.
static bool same_body(scope *known, th_block *block, th_block *original) {
  if (!block || !original)
    return block == original;
  if (block->next || original->next ||
      !th_values_same_types(th_block_arguments(block), th_block_arguments(original)))
    return false;
  pair_up(known, th_block_arguments(block), th_block_arguments(original));
  th_op *op = block->first, *other = original->first;
  for (; op && other && same_op(known, op, other); op = op->next, other = other->next)
    pair_up(known, th_op_results(op), th_op_results(other));
  return !op && !other;
}

static bool same_op(scope *known, th_op *op, th_op *original) {
  int region_count = th_op_regions(op).count;
  if (op->info != original->info || op->attrs != original->attrs ||
      op->operand_count != original->operand_count ||
      region_count != th_op_regions(original).count || !same_operands(known, op, original) ||
      !th_values_same_types(th_op_results(op), th_op_results(original)))
    return false;
  for (int i = 0; i < region_count; i++)
    if (!same_body(known, th_op_body(op, i), th_op_body(original, i)))
      return false;
  return true;
}

static bool matches(const void *entry, const void *key) {
  const candidate *wanted = key;
  return same_op(wanted->scope, wanted->op, (th_op *)entry);
}

// ---- The walk

static void clean_regions(scope *known, th_op *op);

static void clean_isolated(scope *outer, th_op *op) {
  scope inner = {.arena = th_context_scratch(th_op_context(op))};
  clean_regions(&inner, op);
  outer->merged += inner.merged;
  outer->erased += inner.erased;
  th_arena_free(&inner.arena);
}

static void clean_op(scope *known, th_op *op) {
  if (th_op_is_dead(op)) {
    th_op_erase(op);
    known->erased++;
    return;
  }
  // An op without a definition may be isolated.
  if (op->extras && !th_op_has_trait(op, TH_VERBATIM_REGIONS))
    (!op->info->def || th_op_has_trait(op, TH_ISOLATED) ? clean_isolated : clean_regions)(known,
                                                                                          op);
  if (!op->result_count || th_op_has_trait(op, TH_TERMINATOR) || !th_op_is_pure(op))
    return;
  uint64_t hash = hash_op(op);
  th_op *original = th_set_find(&known->available, hash, matches, &(candidate){known, op});
  if (original) {
    th_op_replace(op, th_op_results(original));
    known->merged++;
  } else {
    th_set_add(&known->arena, &known->available, hash, op);
    TH_PUSH(&known->arena, &known->added, (th_set_slot){hash, op});
  }
}

static void forget_since(scope *known, int count) {
  while (known->added.count > count) {
    th_set_slot slot = TH_POP(&known->added);
    th_set_remove(&known->available, slot.hash, slot.entry);
  }
}

static void clean_block(scope *known, th_block *block) {
  TH_EACH_OP_SAFE (op, block)
    clean_op(known, op);
}

static void clean_dominator_tree(scope *known, th_region *region) {
  th_arena *arena = &known->arena;
  th_dominance dominance = {.arena = arena};
  th_map first_child = {0}, next_sibling = {0};
  for (th_block *block = region->first->next; block; block = block->next) {
    th_block *parent = th_block_dominator(&dominance, block);
    if (parent) {
      th_map_put(arena, &next_sibling, block, th_map_get(&first_child, parent));
      th_map_put(arena, &first_child, parent, block);
    }
  }

  typedef struct {
    th_block *block;
    int dominating_ops;
  } step;
  TH_VECTOR(step) stack = {0};
  TH_PUSH(arena, &stack, (step){region->first, known->added.count});
  while (stack.count) {
    step next = TH_POP(&stack);
    forget_since(known, next.dominating_ops);
    clean_block(known, next.block);
    for (th_block *child = th_map_get(&first_child, next.block); child;
         child = th_map_get(&next_sibling, child))
      TH_PUSH(arena, &stack, (step){child, known->added.count});
  }
}

static void clean_regions(scope *known, th_op *op) {
  th_regions regions = th_op_regions(op);
  int outer_ops = known->added.count;
  for (int i = 0; i < regions.count; i++) {
    if (regions.at[i]->first != regions.at[i]->last)
      clean_dominator_tree(known, regions.at[i]);
    else if (regions.at[i]->first)
      clean_block(known, regions.at[i]->first);
    // The set of an isolated op is about to be freed whole.
    if (i + 1 < regions.count || !th_op_has_trait(op, TH_ISOLATED))
      forget_since(known, outer_ops);
  }
}

static bool eliminate(th_pass *pass, th_op *root) {
  scope totals = {0};
  clean_isolated(&totals, root);
  th_pass_count(pass, "num-cse'd", totals.merged);
  th_pass_count(pass, "num-dce'd", totals.erased);
  return true;
}

const th_pass_def th_cse_pass = {"cse", "Merge ops that compute the same values", .run = eliminate};
