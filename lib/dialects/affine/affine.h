// The affine dialect: index arithmetic, loops and accesses given by affine maps. A map's operands
// are its dimensions and then its symbols.
#ifndef TINYHLO_DIALECTS_AFFINE_H
#define TINYHLO_DIALECTS_AFFINE_H

#include "dialects/kinds.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/builder.h"

// Beside each kind are its operands, and after a semicolon its attributes.
enum {
  TH_AFFINE_APPLY = TH_KINDS_AFFINE, // operands*; map
  TH_AFFINE_MIN,                     // operands*; map
  TH_AFFINE_MAX,                     // operands*; map
  // lower*, upper*, initial*; lowerBoundMap, upperBoundMap, step. It counts from the largest lower
  // bound up to the smallest upper one. Its block takes the counter and the carried values.
  TH_AFFINE_FOR,
  TH_AFFINE_YIELD, // values*
  TH_AFFINE_LOAD,  // memref, operands*; map
  TH_AFFINE_STORE, // value, memref, operands*; map
};

extern const th_dialect_def th_affine_dialect;

// `kind` is TH_AFFINE_APPLY, TH_AFFINE_MIN or TH_AFFINE_MAX.
th_value *th_affine_build(th_builder *builder, int kind, th_attr *map, th_values operands);
// `expr`, with `dims.at[i]` for each di. It has no symbols.
th_value *th_affine_apply(th_builder *builder, th_affine *expr, th_values dims);

#endif
