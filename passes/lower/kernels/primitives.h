// Which strip primitive of the kernel table does an HLO op.
#ifndef TINYHLO_LOWER_KERNELS_PRIMITIVES_H
#define TINYHLO_LOWER_KERNELS_PRIMITIVES_H

#include "dialects/tinyhlo/strip.h"

// A call of a primitive, as a tinyhlo.strip would say it.
typedef struct {
  const th_rt_kernel *primitive; // NULL if the op needs a scalar loop
  th_value *operands[TH_MOST_STRIP_OPERANDS];
  int operand_count;
} th_strip;

// For one elementwise op.
th_strip th_strip_for(th_op *op);
// For one of few instructions: whether its primitive is quicker than what a C compiler makes of it
// in a loop.
bool th_primitive_beats_compiler(th_op *op);
// Whether the op is a few vector instructions, so that a loop should keep its result in a register.
bool th_takes_few_instructions(th_op *op);
// `direction` is TH_RT_OP_reduce_rows or TH_RT_OP_reduce_cols.
const th_rt_kernel *th_reduction_primitive(th_op *reduce, th_rt_operation direction);
bool th_reduction_has_primitive(th_op *reduce);
// Roughly the cycles that eight elements take.
int th_primitive_cycles(th_op *op);

#endif
