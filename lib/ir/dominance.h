// Which blocks of a region lie on every path from its entry to which others.
#ifndef TINYHLO_IR_DOMINANCE_H
#define TINYHLO_IR_DOMINANCE_H

#include "support/map.h"
#include "tinyhlo/base.h"

// Start with `{.arena = arena}`. A region is analysed when it is first asked about, and the answers
// hold until its blocks or their successors change.
typedef struct {
  th_arena *arena;
  th_map nodes; // by block, for those that the entry reaches
} th_dominance;

bool th_block_is_reachable(th_dominance *dominance, th_block *block);
// For blocks of one region. A block dominates itself, and every block an unreachable one.
bool th_block_dominates(th_dominance *dominance, th_block *block, th_block *other);
// The nearest other block that dominates it, or NULL for the entry and for an unreachable block.
th_block *th_block_dominator(th_dominance *dominance, th_block *block);

#endif
