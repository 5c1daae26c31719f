// Matrix products, followed by an epilogue:
//
//   result[batch, m, n] = sum over k of lhs[batch, m, k] * rhs[batch, k, n]
//
// Operands are read through their strides, so a transpose, a slice or a broadcast costs no copy.
// To describe a dot_general, first merge the dimensions whose strides allow it. Of several that
// remain for m or for n, take one with the result's smallest stride or else the longest, and make
// the others batch axes along which the other operand has stride 0. An absent m, n or k has size 1.
// The product is fastest when m or n has stride 1 in the result.
#ifndef TINYHLO_RUNTIME_MATMUL_H
#define TINYHLO_RUNTIME_MATMUL_H

#include "runtime/contraction.h"
#include "runtime/env.h"

#include <stdbool.h>

enum { TH_RT_MATMUL_MAX_DEPTH_RANK = 3, TH_RT_MATMUL_MAX_BATCH_RANK = 4 };

// Matrices up to this size are fastest as they lie.
enum { TH_RT_MATMUL_TINY_SIDE = 16 };

// The stride is 0 in a buffer that lacks the axis: rhs for m, lhs for n, the result for k.
typedef struct th_rt_matmul_axis {
  int64_t size, lhs_stride, rhs_stride, result_stride;
} th_rt_matmul_axis;

typedef struct th_rt_matmul_descriptor {
  int64_t type; // TH_RT_NUMBER_...
  int64_t
      rhs_packed; // whether `rhs` is what th_rt_matmul_pack wrote; its strides stay as they were
  int64_t depth_rank; // at least 1
  int64_t batch_rank;
  th_rt_matmul_axis m, n;
  th_rt_matmul_axis k[TH_RT_MATMUL_MAX_DEPTH_RANK];     // outermost first
  th_rt_matmul_axis batch[TH_RT_MATMUL_MAX_BATCH_RANK]; // outermost first
  th_rt_epilogue epilogue;
} th_rt_matmul_descriptor;

TH_RT_KERNEL void TH_RT_NAME(th_rt_matmul)(th_rt_env *env,
                                           const th_rt_matmul_descriptor *descriptor, void *result,
                                           const void *lhs, const void *rhs, const void *extra0,
                                           const void *extra1, const void *extra2,
                                           const void *extra3);

// th_rt_matmul needs no scratch: it packs blocks of `rhs` on the stack as it goes. Packing ahead
// pays when one `rhs` serves many calls, as in a loop or with bound weights.
//
// The number of elements of the packed operand, or 0 if this product must not be given one.
static inline int64_t th_rt_matmul_packed_size(const th_rt_matmul_descriptor *descriptor) {
  if (descriptor->m.size < 1 || descriptor->n.size < 2 || descriptor->n.result_stride != 1)
    return 0;
  for (int64_t i = 0; i < descriptor->batch_rank; i++)
    if (descriptor->batch[i].rhs_stride != 0 || descriptor->batch[i].size == 0)
      return 0;
  int64_t depth = 1;
  for (int64_t i = 0; i < descriptor->depth_rank; i++)
    depth *= descriptor->k[i].size;
  // A vector gains nothing by it, but large weights may already be packed for another program.
  enum { TINY = TH_RT_MATMUL_TINY_SIDE * TH_RT_MATMUL_TINY_SIDE, SMALL = 1 << 14 };
  bool is_vector = descriptor->m.size == 1;
  if (descriptor->n.size * depth <= (is_vector ? SMALL : TINY) ||
      (is_vector && descriptor->n.size < 4 * TH_RT_MATMUL_TINY_SIDE))
    return 0;
  return th_rt_panel_elements(descriptor->type, descriptor->n.size, depth);
}

// Takes the descriptor of the product, whatever its `rhs_packed`.
TH_RT_KERNEL void TH_RT_NAME(th_rt_matmul_pack)(th_rt_env *env,
                                                const th_rt_matmul_descriptor *descriptor,
                                                void *packed, const void *rhs);

#endif
