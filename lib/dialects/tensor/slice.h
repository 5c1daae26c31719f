// What memref.subview and the tensor ops on slices share: the operand that they slice is followed
// by mixed lists of offsets, sizes and strides. The slice's own type may lack dimensions of size 1.
// memref.reinterpret_cast has the same lists, which th_op_slice reads too.
#ifndef TINYHLO_DIALECTS_TENSOR_SLICE_H
#define TINYHLO_DIALECTS_TENSOR_SLICE_H

#include "dialects/arith/mixed.h"

typedef struct {
  th_mixed_list offsets, sizes, strides;
} th_slice;

// Of a verified op.
th_slice th_op_slice(th_op *op);
void th_op_set_slice(th_op *op, const th_slice *slice);
// Folds the entries that are valid constants, and returns whether there were any.
bool th_slice_fold(th_slice *slice);
bool th_slices_equal(th_op *a, th_op *b);
// The dimensions that the slice's type has. Of several 1s in a row these are the last.
th_dims th_slice_kept_dims(th_op *op);
// The sizes of the slice's own dimensions, without those that its type lacks.
th_mixed_list th_slice_kept_sizes(th_op *op);
// Whether the slice is all of the operand, in the same rank.
bool th_slice_is_whole(th_op *op);

// The hooks of such an op. The verifier checks the lists and the slice's shape and elements.
#define TH_SLICE_LISTS "offsets*:index sizes*:index strides*:index"
#define TH_SLICE_ATTRIBUTES "static_offsets:ints static_sizes:ints static_strides:ints"
bool th_parse_slice(th_parser *parser, th_op *op);
void th_print_slice(th_printer *printer, th_op *op);
bool th_verify_slice(th_op *op);

#endif
