// The loops around an elementwise strip primitive (see strips.h), so that defining one takes a
// line.
//
// A file lists its primitives in a macro, `STRIP(name, SHAPE, types..., expression)` a line, and
// expands the list twice: into functions and into symbols. A standalone program can leave out any
// such line. The expression sees its operands as `a`, `b`, `c` and `d`.
#ifndef TINYHLO_RUNTIME_STRIP_LOOPS_H
#define TINYHLO_RUNTIME_STRIP_LOOPS_H

#include "runtime/kernel.h"

#define TH_RT_DEFINE_STRIP(name, SHAPE, ...) TH_RT_##SHAPE##_STRIP(name, __VA_ARGS__)
#define TH_RT_STRIP_SYMBOL(name, ...) TH_RT_SYMBOL(th_rt_strip_##name)

// TH_RT_FOR_n(M, types...) applies M to the name, number and type of each of n operands.
#define TH_RT_FOR_1(M, A, B, C) M(a, 0, A)
#define TH_RT_FOR_2(M, A, B, C) M(a, 0, A) M(b, 1, B)
#define TH_RT_FOR_3(M, A, B, C) M(a, 0, A) M(b, 1, B) M(c, 2, C)
#define TH_RT_FOR_4(M, A, B, C) M(a, 0, A) M(b, 1, B) M(c, 2, C) M(d, 3, C)

#define TH_RT_OPERAND_PARAMETERS(x, number, T) , const void *x##_row, int64_t x##_stride
#define TH_RT_STRIP_HEAD(name, arity)                                                              \
  TH_RT_KERNEL void TH_RT_NAME(th_rt_strip_##name)(                                                \
      int64_t rows, int64_t cols, int64_t splats, void *out,                                       \
      int64_t out_stride TH_RT_FOR_##arity(TH_RT_OPERAND_PARAMETERS, , , ))

#define TH_RT_OPERAND_AT(x, T) ((const th_rt_##T *)x##_row + row * x##_stride)

// Rows that follow one another without a gap, in every operand, are one long row.
#define TH_RT_OPERAND_IS_FLAT(x, number, T) &&x##_stride == (splats >> number & 1 ? 0 : cols)
#define TH_RT_FLATTEN_ROWS(arity)                                                                  \
  if (rows > 1 && out_stride == cols TH_RT_FOR_##arity(TH_RT_OPERAND_IS_FLAT, , , )) {             \
    cols *= rows;                                                                                  \
    rows = 1;                                                                                      \
  }

#endif
