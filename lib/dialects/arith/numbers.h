// Constants as the folds of arith and math see them: a scalar, or a splat that stands for one.
#ifndef TINYHLO_DIALECTS_ARITH_NUMBERS_H
#define TINYHLO_DIALECTS_ARITH_NUMBERS_H

#include "tinyhlo/dialect.h"

// The same bits, read both ways.
typedef struct {
  int64_t as_signed;
  uint64_t as_unsigned;
  int width;
} th_integer;

// Each returns whether `value` is such a constant, of at most 64 bits.
bool th_match_integer(th_value *value, th_integer *integer);
bool th_match_float(th_value *value, double *number);

// A constant of `type`, cut or rounded to its elements. NULL if the type has a dynamic shape or
// integers of more than 64 bits.
th_attr *th_integer_constant(th_type *type, uint64_t bits);

// A fold hook can end in one of these. Each returns false if there is nothing to fold to.
static inline bool th_fold_to_value(th_folded *result, th_value *value) {
  result->value = value;
  return value;
}
bool th_fold_to_integer(th_op *op, th_folded *result, uint64_t bits);
bool th_fold_to_float(th_op *op, th_folded *result, double number);

#endif
