// tinyhlo.narrow_dot: a product of f32 with weights that are widened as they are read.
//
//   %y = tinyhlo.narrow_dot(%x, %q, %zero, %scale) {steps = ["subtract", "multiply"]}
//
// `lhs` is [batch, m, k], and `weights` [batch, n, k]. With `nibble`, each element of the weights
// is full of values of that type, and their last dimension is shorter. The operands of the steps
// are [batch, n, groups]. The result is [batch, m, n] in any shape. runtime/narrow_matmul.h has the
// rest.
#ifndef TINYHLO_DIALECTS_TINYHLO_NARROW_DOT_H
#define TINYHLO_DIALECTS_TINYHLO_NARROW_DOT_H

#include "runtime/narrow_matmul.h"
#include "tinyhlo/builder.h"

// The TH_RT_NARROW_... of an element type, or -1.
int th_narrow_kind(th_type *element);
// The TH_RT_STEP_... that an entry of `steps` names, or -1.
int th_narrow_step(th_attr *name);

// `nibble` may be NULL.
th_value *th_build_narrow_dot(th_builder *builder, th_values operands, th_type *nibble,
                              th_ints steps, th_ints shape);
bool th_verify_narrow_dot(th_op *op);

#endif
