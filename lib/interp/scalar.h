// The meanings of the regular elementwise ops, as functions of one or two numbers.
#ifndef TINYHLO_INTERP_SCALAR_H
#define TINYHLO_INTERP_SCALAR_H

#include "interp/array.h"

typedef long double _Complex th_scalar_complex;

// NULL where the op does not take that kind of number. A unary op ignores `y`.
typedef struct {
  uint64_t (*integer)(const th_array_element *type, uint64_t x, uint64_t y);
  double (*real_unary)(double x);
  double (*real_binary)(double x, double y);
  th_scalar_complex (*complex_unary)(th_scalar_complex z);
  th_scalar_complex (*complex_binary)(const th_array_element *type, th_scalar_complex z,
                                      th_scalar_complex w);
} th_scalar_meaning;

// NULL for a kind of op that has none.
const th_scalar_meaning *th_scalar_meaning_of(int kind);
bool th_scalar_accepts(const th_scalar_meaning *meaning, const th_array_element *type);
// The result is yet to be rounded or wrapped to `type`, the type of the operands.
th_array_number th_scalar_apply(const th_scalar_meaning *meaning, const th_array_element *type,
                                th_array_number x, th_array_number y);

#endif
