// What expand_shape and collapse_shape share, of tensors and of memrefs. One side is expanded and
// the other collapsed: each dimension of the collapsed side stands for a group of neighbouring
// dimensions of the expanded one. The attribute `reassociation` lists the groups. An expand_shape
// also has its result's sizes, as a mixed list after its source.
#ifndef TINYHLO_DIALECTS_TENSOR_REASSOCIATION_H
#define TINYHLO_DIALECTS_TENSOR_REASSOCIATION_H

#include "dialects/arith/mixed.h"
#include "tinyhlo/dialect.h"

// Where each group ends: [[0, 1], [2]] gives 2 and 3. There is none if the collapsed rank is 0.
th_dims th_op_reassociation(th_op *op);
static inline int th_group_start(const th_dims *ends, int group) {
  return group ? (int)ends->at[group - 1] : 0;
}
// Of an expand_shape.
th_mixed_list th_expanded_sizes(th_op *op);
// The product of each group, which is dynamic if any of its sizes is.
th_dims th_collapse_shape(th_ints expanded, const th_dims *ends);

// The hooks. The verifier checks all but layouts.
#define TH_EXPAND_ATTRIBUTES "reassociation:array static_output_shape:ints"
#define TH_COLLAPSE_FORMAT "$source $reassociation attr-dict `:` type($source) `into` type($result)"
bool th_parse_expand(th_parser *parser, th_op *op);
void th_print_expand(th_printer *printer, th_op *op);
bool th_verify_reassociation(th_op *op);
bool th_fold_reassociation(th_op *op, th_folded *result);
// Two of these ops in a row are one, or none, if their groups nest. Memrefs must have no layout.
bool th_merge_reassociations(th_builder *builder, th_op *op);

#endif
