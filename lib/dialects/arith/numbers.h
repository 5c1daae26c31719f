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

// The low `width` bits, of which there are at most 64.
th_integer th_integer_of(uint64_t bits, int width);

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

// ---- Constants, element by element

// Whether `attr`, which may be NULL, is an integer or a float of at most 64 bits.
bool th_is_number(th_attr *attr);
// Writes it as an element of a dense attribute.
void th_store_number(void *element, th_attr *number);
// An element of a dense attribute as a number. NULL if `dense` is anything else, or holds none.
th_attr *th_constant_element(th_attr *dense, int64_t position);

// One element of an operand: its bits, and for a float also its value.
typedef struct {
  th_integer bits;
  double real;
} th_element;

// Stores the bits of one element of each result, or returns false if the op should stay.
typedef bool th_element_rule(th_op *op, const th_element *operands, uint64_t *results);
// Folds an elementwise op of up to three operands and two results, if all operands are constants.
bool th_fold_elements(th_op *op, th_folded *results, th_element_rule *rule);
// The bits of `number`, rounded to the elements of the op's result.
uint64_t th_round_to_result(th_op *op, double number);

#endif
