// What the files of shape refinement share.
#ifndef TINYHLO_LEGALIZE_REFINE_DYNAMIC_OPS_H
#define TINYHLO_LEGALIZE_REFINE_DYNAMIC_OPS_H

#include "legalize/expand/expand.h"
#include "legalize/refine/refine_shapes.h"

// ---- refine_constants.c

// If `value` can be evaluated, makes it and all that it is computed from constants, so that no op
// is evaluated twice. Returns whether it changed anything.
bool th_refine_fold(th_builder *builder, th_value *value);
// The value that keeps `value` from being evaluated, or NULL.
th_value *th_refine_obstacle(th_value *value);

// ---- refine_dynamic_ops.c

// The operands that must be constants before the op can be static. Most ops have none.
th_values th_refine_size_operands(th_op *op);
// Whether the op must be gone before the program runs, even if its results are static.
bool th_refine_is_dynamic_op(th_op *op);
// These work like patterns. The first leaves the op's size operands constants, and the second needs
// them so.
bool th_refine_fold_sizes(th_builder *builder, th_op *op);
bool th_refine_make_static(th_builder *builder, th_op *op);
bool th_refine_check_assertion(th_builder *builder, th_op *op);
bool th_refine_is_assertion(th_op *op);

#endif
