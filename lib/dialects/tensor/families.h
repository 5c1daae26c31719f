// The families of tensor ops, each in the file of its name.
#ifndef TINYHLO_DIALECTS_TENSOR_FAMILIES_H
#define TINYHLO_DIALECTS_TENSOR_FAMILIES_H

#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/slice.h"
#include "dialects/tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_tensor_add_elements(th_dialect *dialect);
void th_tensor_add_pad(th_dialect *dialect);
void th_tensor_add_pack(th_dialect *dialect);
void th_tensor_add_reshapes(th_dialect *dialect);
void th_tensor_add_slicing(th_dialect *dialect);

// The fold of an op that only picks or moves the elements of its first operand, if that is a splat.
bool th_tensor_fold_splat(th_op *op, th_folded *result);
// Whether every element of the constant `tensor` is the constant `element`.
bool th_tensor_is_splat_of(th_value *tensor, th_value *element);
// Checks that the op's block takes the indices of an element of its result, and yields one.
bool th_tensor_verify_body(th_op *op);
// The size of a collapse_shape's result, from those of its source.
th_value *th_tensor_collapsed_size(th_builder *builder, th_op *collapse, int dimension);

#endif
