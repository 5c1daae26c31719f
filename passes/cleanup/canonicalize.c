// Applies every op's own fold and canonicalize hooks until none applies, and erases the blocks that
// no branch reaches.
#include "cleanup/cleanup.h"
#include "ir/dominance.h"
#include "ir/op.h"
#include "tinyhlo/pattern.h"

static bool erase_unreachable_blocks_of(th_region *region) {
  if (region->first == region->last)
    return false;
  th_arena arena = th_context_scratch(region->context);
  th_dominance dominance = {.arena = &arena};
  bool erased = false;
  for (th_block *block = region->first, *next; block; block = next) {
    next = block->next;
    if (!th_block_is_reachable(&dominance, block)) {
      th_block_erase(block);
      erased = true;
    }
  }
  th_arena_free(&arena);
  return erased;
}

static bool erase_unreachable_blocks(th_op *root) {
  bool erased = false;
  for (th_op *op = root; op; op = th_op_next_nested(op, root))
    for (int i = 0; op->extras && i < op->extras->regions.count; i++)
      erased |= erase_unreachable_blocks_of(op->extras->regions.at[i]);
  return erased;
}

static bool canonicalize(th_pass *pass, th_op *root) {
  uint32_t extras = TH_APPLY_FOLDS | TH_APPLY_CANONICALIZERS;
  if (th_pass_bool(pass, "hoist-constants"))
    extras |= TH_APPLY_SHARED_CONSTANTS;
  do {
    if (!th_apply_patterns(root, NULL, extras))
      return false;
  } while (erase_unreachable_blocks(root));
  return true;
}

static const th_pass_option options[] = {
    {"hoist-constants", TH_OPTION_BOOL, "true", "Share constants at the start of each function"},
    {0},
};

const th_pass_def th_canonicalize_pass = {"canonicalize",
                                          "Fold ops, put them in canonical form, erase dead ones",
                                          .run = canonicalize, .options = options};
