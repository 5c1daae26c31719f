// Builders for loops and ifs. They need the dialects that th_register_compiler registers.
//
// Each makes an op whose blocks have their arguments and their terminators. A terminator that has
// values to pass on gets them when the builder leaves its block:
//
//   th_op *loop = th_scf_for(builder, zero, size, one, TH_VALUES(start));
//   th_block *body = th_scf_enter(builder, loop, 0);
//   th_value *i = th_block_argument(body, 0), *sum = th_block_argument(body, 1);
//   ...
//   th_scf_leave(builder, TH_VALUES(next_sum));
//
// Like th_op_create they fail if a value is NULL, so check the op before entering it.
#ifndef TINYHLO_SCF_H
#define TINYHLO_SCF_H

#include "base.h"

TH_BEGIN_API

// An scf.for. Its block takes the counter and then a carried value for each of `initial`.
th_op *th_scf_for(th_builder *builder, th_value *lower, th_value *upper, th_value *step,
                  th_values initial);
// An affine.for with constant bounds and a positive step. Its block is like that of an scf.for.
th_op *th_affine_for(th_builder *builder, int64_t lower, int64_t upper, int64_t step,
                     th_values initial);
// An scf.if. Region 1 has an else block if `with_else`, as it must if there are results.
th_op *th_scf_if(th_builder *builder, th_value *condition, th_types results, bool with_else);
// An scf.while. Region 0 passes on whether to continue and then the values for region 1, the body.
// Both blocks' arguments and the results have the types of `initial`.
th_op *th_scf_while(th_builder *builder, th_values initial);

// Puts the builder before the terminator of a region of any of these ops, and returns that block.
th_block *th_scf_enter(th_builder *builder, th_op *op, int region);
// Gives `values` to the terminator of the block that the builder is in, and puts the builder after
// the op that holds the block. Fails if a value is NULL.
bool th_scf_leave(th_builder *builder, th_values values);

TH_END_API

#endif
