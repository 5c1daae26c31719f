// What memref.subview, tensor.extract_slice and tensor.insert_slice share: the operand that they
// slice is followed by mixed lists of offsets, sizes and strides. The slice's own type may lack
// dimensions of size 1.
#ifndef TINYHLO_DIALECTS_TENSOR_SLICE_H
#define TINYHLO_DIALECTS_TENSOR_SLICE_H

#include "dialects/arith/mixed.h"

typedef struct {
  th_mixed_list offsets, sizes, strides;
} th_slice;

// Of a verified op.
th_slice th_op_slice(th_op *op);

#endif
