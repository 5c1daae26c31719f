// What the library's own files know of affine expressions beyond the public header.
#ifndef TINYHLO_IR_AFFINE_H
#define TINYHLO_IR_AFFINE_H

#include "tinyhlo/affine.h"

// The number of leaves and operators.
static inline int th_affine_size(th_affine *expr) {
  return th_affine_kind(expr) < TH_AFFINE_ADD
             ? 1
             : 1 + th_affine_size(th_affine_lhs(expr)) + th_affine_size(th_affine_rhs(expr));
}

#endif
