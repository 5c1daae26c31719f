// The inside of a th_dominance, for a pass that keeps one in an arena of its own.
#ifndef TINYHLO_IR_DOMINANCE_H
#define TINYHLO_IR_DOMINANCE_H

#include "support/map.h"
#include "tinyhlo/dataflow.h"

// Start with `{.arena = arena}`.
struct th_dominance {
  th_arena *arena;
  th_map nodes; // by block, for those that the entry reaches
};

#endif
