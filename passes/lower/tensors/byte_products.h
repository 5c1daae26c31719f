// What --hlo-widen does with a dot_general or a convolution of integers of up to 8 bits.
#ifndef TINYHLO_LOWER_TENSORS_BYTE_PRODUCTS_H
#define TINYHLO_LOWER_TENSORS_BYTE_PRODUCTS_H

#include "tinyhlo/builder.h"

// Gives the op the form in which the kernels multiply bytes four at a time, if it can have that.
bool th_multiply_bytes(th_builder *builder, th_op *op);
// Whether every partial sum is a whole number that f32 holds.
bool th_is_exact_in_f32(th_op *op);

#endif
