// The loops around an elementwise strip primitive (see strips.h), so that defining one takes a
// line.
#ifndef TINYHLO_RUNTIME_STRIP_LOOPS_H
#define TINYHLO_RUNTIME_STRIP_LOOPS_H

#include "runtime/kernel.h"
#include "runtime/strip_rows.h"
#include "runtime/strips.h"

#define TH_RT_DEFINE_STRIP(name, SHAPE, ...) TH_RT_##SHAPE##_STRIP(name, __VA_ARGS__)

// Defines a list of strip_rows.h. A standalone program defines only those that it calls, one by
// one.
#ifdef TH_RT_STANDALONE
#define TH_RT_DEFINE_STRIPS(list)
#else
#define TH_RT_DEFINE_STRIPS(list) list(TH_RT_DEFINE_ROW)
#define TH_RT_DEFINE_ROW(name, first, second, from, to, text, SHAPE, ...)                          \
  TH_RT_SIGNATURE_##SHAPE TH_RT_NAME(th_rt_strip_##name);                                          \
  TH_RT_DEFINE_STRIP(name, SHAPE, __VA_ARGS__)
#endif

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
