// The strip primitives that are rare, or gain little from lanes. They take one element at a time,
// which is still several times quicker than the loop that tcc would make.
#include "runtime/strip_loops.h"

#include <math.h>

#define TH_RT_READ_ELEMENT(x, number, T)                                                           \
  th_rt_##T x;                                                                                     \
  memcpy(&x, TH_RT_OPERAND_AT(x, T) + (col & ((splats >> number & 1) - 1)), sizeof x);

#define TH_RT_SCALAR_STRIP(name, arity, T, OUT, expression)                                        \
  TH_RT_STRIP_HEAD(name, arity) {                                                                  \
    for (int64_t row = 0; row < rows; row++)                                                       \
      for (int64_t col = 0; col < cols; col++) {                                                   \
        TH_RT_FOR_##arity(TH_RT_READ_ELEMENT, T, T, T);                                            \
        th_rt_##OUT result = (th_rt_##OUT)(expression);                                            \
        memcpy((th_rt_##OUT *)out + row * out_stride + col, &result, sizeof result);               \
      }                                                                                            \
  }

// The types are the operands' and the result's.
#define TH_RT_OF_ONE_STRIP(name, T, OUT, expression) TH_RT_SCALAR_STRIP(name, 1, T, OUT, expression)
#define TH_RT_OF_TWO_STRIP(name, T, OUT, expression) TH_RT_SCALAR_STRIP(name, 2, T, OUT, expression)

// The cast of the low limit is exact. That of the high one may round up, to the first number that
// does not fit.
#define TH_RT_SATURATE(T, a, low, high)                                                            \
  ((a) >= (double)(high) ? (high) : (a) > (double)(low) ? (th_rt_##T)(a) : (a) == (a) ? (low) : 0)

TH_RT_INLINE int th_rt_count_ones(uint64_t a) {
  a -= a >> 1 & 0x5555555555555555;
  a = (a & 0x3333333333333333) + (a >> 2 & 0x3333333333333333);
  return (int)(((a + (a >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

TH_RT_DEFINE_STRIPS(TH_RT_SCALAR_STRIPS)
