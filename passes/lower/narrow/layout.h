// How a product goes through the elements of a tensor that its weights are made from.
//
// The product's indices, in some order, count through a list of *factors* in row-major order. A
// step of a factor moves by its stride through the tensor's own row-major elements. So a reshape
// changes nothing, and a transpose or a broadcast changes strides.
#ifndef TINYHLO_LOWER_NARROW_LAYOUT_H
#define TINYHLO_LOWER_NARROW_LAYOUT_H

#include "dialects/hlo/hlo.h"
#include "support/ints.h"

typedef struct {
  th_dims sizes, strides; // outermost first; no size is 1
} th_factors;

// Those of a tensor whose dimensions are gone through in this order.
th_factors th_factors_in_order(th_ints shape, th_ints order);
// Goes from an array of `shape` to another one, in which its dimensions have these strides. Fails
// if a factor runs unevenly across dimensions.
bool th_factors_restride(th_factors *factors, th_ints shape, th_ints strides);
// From the result of a reshape, a transpose or a broadcast to its operand.
bool th_factors_through(th_factors *factors, th_op *op);
// Splits factors until every list has the same sizes. Fails if they cannot.
bool th_factors_align(th_factors *const *lists, int count);
// How many times each element is met.
int64_t th_factors_repeats(const th_factors *factors);

// The tensor as `shape`, in which the factors `chosen` follow each other. They include all whose
// stride is not 0.
th_value *th_factors_arrange(th_builder *builder, th_value *tensor, const th_factors *factors,
                             th_ints chosen, th_ints shape);

#endif
