// Simplifying an affine map together with its operands.
#ifndef TINYHLO_DIALECTS_AFFINE_MAPS_H
#define TINYHLO_DIALECTS_AFFINE_MAPS_H

#include "tinyhlo/affine.h"
#include "tinyhlo/attr.h"

// A larger map is left as it is.
enum { TH_MAX_MAP_OPERANDS = 64, TH_MAX_MAP_RESULTS = 32 };

typedef struct {
  th_attr *map;
  th_value *operands[TH_MAX_MAP_OPERANDS];
  int operand_count;
} th_applied_map;

static inline th_values th_applied_operands(const th_applied_map *applied) {
  return (th_values){applied->operands, applied->operand_count};
}

// Takes in the constants and affine.apply ops among the operands, collects like terms, uses the
// constant ranges of loop counters, and drops the operands that are repeated or unused. `kind` says
// what becomes of the results: with TH_AFFINE_MIN or TH_AFFINE_MAX only the least or greatest
// counts, so they may be merged, dropped and sorted; with TH_AFFINE_APPLY each keeps its place.
//
// Returns whether `simpler` holds anything other than what was given.
bool th_affine_simplify_map(int kind, th_attr *map, th_values operands, th_applied_map *simpler);

// A map with the same inputs.
static inline th_attr *th_affine_map_with_results(th_attr *map, th_affines results) {
  return th_attr_get_affine_map(th_attr_context(map), th_affine_map_dims(map),
                                th_affine_map_symbols(map), results);
}

// The same sum with like terms collected, in the order dimensions, symbols, the rest, the constant.
th_affine *th_affine_collect_terms(th_context *context, th_affine *expr);

#endif
