// What is known at a glance of the values of an affine expression.
#ifndef TINYHLO_DIALECTS_AFFINE_RANGES_H
#define TINYHLO_DIALECTS_AFFINE_RANGES_H

#include "tinyhlo/affine.h"

typedef struct {
  bool is_bounded;
  int64_t least, greatest;
  int64_t divisor; // of every value; 0 if they are all 0
} th_affine_range;

th_affine_range th_affine_range_of(th_value *value);

// Those of each dimension and symbol.
typedef struct {
  th_context *context;
  const th_affine_range *dims, *symbols;
} th_affine_ranges;

typedef struct {
  th_affine *expr;
  th_affine_range range;
} th_narrowed;

// The expression without the divisions that the ranges decide.
th_narrowed th_affine_narrow(const th_affine_ranges *ranges, th_affine *expr);

#endif
