// Products of f32 with weights that are stored in fewer bits, followed by an epilogue:
//
//   result[batch, m, n] = sum over k of lhs[batch, m, k] * steps(weights[batch, n, k])
//
// A weight is widened to f32 as it is read, and then goes through a few *steps*, which subtract a
// zero point, multiply by a scale and so on. Their operands have one value for each *group* of
// neighbours along k. Where lhs has one row, a scale may multiply its group's sum instead.
#ifndef TINYHLO_RUNTIME_NARROW_MATMUL_H
#define TINYHLO_RUNTIME_NARROW_MATMUL_H

#include "runtime/contraction.h"
#include "runtime/env.h"

// What a stored value is.
enum {
  TH_RT_NARROW_F32, // only in the operand of a step
  TH_RT_NARROW_BF16,
  TH_RT_NARROW_F16,
  TH_RT_NARROW_I8,
  TH_RT_NARROW_U8,
  TH_RT_NARROW_F8, // any float of up to 8 bits, in a byte
  TH_RT_NARROW_I4,
  TH_RT_NARROW_U4,
};

// How many values fill a *word* of 32 bits, the first in its low bits.
static inline int th_rt_values_per_word(int64_t kind) {
  return kind == TH_RT_NARROW_F32   ? 1
         : kind <= TH_RT_NARROW_F16 ? 2
         : kind <= TH_RT_NARROW_F8  ? 4
                                    : 8;
}

// Its strides count elements. An element is a value, but for 4 bits it may also be a byte or a word
// that is full of neighbours along k.
typedef struct th_rt_narrow_matrix {
  int64_t kind;
  int64_t float_format; // of TH_RT_NARROW_F8; see float_format.h
  int64_t element_bytes, element_values;
  int64_t batch_stride, n_stride, k_stride;
} th_rt_narrow_matrix;

// The first four take the next operand.
enum {
  TH_RT_STEP_ADD,
  TH_RT_STEP_SUBTRACT,
  TH_RT_STEP_MULTIPLY,
  TH_RT_STEP_DIVIDE,
  TH_RT_STEP_ROUND_TO_BF16,
  TH_RT_STEP_ROUND_TO_F16,
};

enum { TH_RT_NARROW_MAX_STEPS = 7, TH_RT_NARROW_MAX_OPERANDS = 3 };

// The result is row-major, and no size is 0.
typedef struct th_rt_narrow_matmul_descriptor {
  int64_t rhs_packed; // whether `weights` is what th_rt_narrow_matmul_pack wrote
  int64_t batch, m, n, k;
  int64_t lhs_batch_stride, lhs_m_stride, lhs_k_stride;
  th_rt_narrow_matrix weights;
  int64_t group; // which divides k
  int64_t step_count, steps[TH_RT_NARROW_MAX_STEPS];
  th_rt_narrow_matrix operands[TH_RT_NARROW_MAX_OPERANDS]; // with a group for each k
  th_rt_epilogue epilogue;
} th_rt_narrow_matmul_descriptor;

TH_RT_KERNEL void TH_RT_NAME(th_rt_narrow_matmul)(
    th_rt_env *env, const th_rt_narrow_matmul_descriptor *descriptor, void *result, const void *lhs,
    const void *weights, const void *extra0, const void *extra1, const void *extra2,
    const void *extra3, const void *operand0, const void *operand1, const void *operand2);

// Packed weights are, for each batch, a row of panels of words. This many bytes:
static inline int64_t th_rt_narrow_packed_size(const th_rt_narrow_matmul_descriptor *descriptor) {
  int64_t words = th_rt_divide_up(descriptor->k, th_rt_values_per_word(descriptor->weights.kind));
  return descriptor->batch * th_rt_panel_elements(TH_RT_NUMBER_I32, descriptor->n, words) * 4;
}

// Reads only `batch`, `n`, `k` and `weights` of the descriptor.
TH_RT_KERNEL void
    TH_RT_NAME(th_rt_narrow_matmul_pack)(th_rt_env *env,
                                         const th_rt_narrow_matmul_descriptor *descriptor,
                                         void *packed, const void *weights);

#endif
