// The ops that take sizes as operands.
#ifndef TINYHLO_LEGALIZE_REFINE_DYNAMIC_OPS_H
#define TINYHLO_LEGALIZE_REFINE_DYNAMIC_OPS_H

#include "legalize/expand/expand.h"
#include "legalize/refine/evaluation.h"

// The operands that must be constants before the op can be static. Most ops have none.
th_values th_refine_size_operands(th_op *op);
// Whether the op must be gone before the program runs, even if its results are static.
bool th_refine_is_dynamic_op(th_op *op);

// These work like patterns, in a set whose data is a th_evaluation. The first leaves the op's size
// operands constants, and the second needs them so.
bool th_refine_fold_sizes(th_builder *builder, th_op *op);
bool th_refine_make_static(th_builder *builder, th_op *op);

#endif
