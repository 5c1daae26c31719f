// Gather and scatter: windows of an operand, at starts read from a tensor of indices, move to or
// from a packed tensor, which is a gather's result or a scatter's updates.
#ifndef TINYHLO_RUNTIME_INDEXING_H
#define TINYHLO_RUNTIME_INDEXING_H

#include "runtime/contraction.h"
#include "runtime/env.h"

// What elements are, beside their width. Booleans are unsigned: their `or` is the maximum and their
// `and` the minimum. Floats have 4 or 8 bytes; f16 and bf16 can only be added.
enum {
  TH_RT_SCATTER_SIGNED,
  TH_RT_SCATTER_UNSIGNED,
  TH_RT_SCATTER_FLOAT,
  TH_RT_SCATTER_F16,
  TH_RT_SCATTER_BF16
};

// Strides count elements.
typedef struct th_rt_indexing_dimension {
  int64_t size, packed_stride;
  int64_t operand_stride; // of a batch dimension: 0, unless it is a batching dimension
  int64_t indices_stride; // read for batch dimensions only
  int64_t operand_size;   // read for indexed dimensions only
} th_rt_indexing_dimension;

// `dimensions` holds three groups, one after the other, and nothing past them is read:
// - batch: the dimensions of the indices, but for the index vector's;
// - indexed: for each component of a start index, the operand's dimension that it moves along, with
//   the window's size there (1 if the dimension is collapsed or inserted);
// - window: the window's other dimensions, which always start at 0. Merging them gives longer rows.
typedef struct th_rt_indexing_descriptor {
  int64_t element_bytes; // 1, 2, 4, 8 or 16
  int64_t element_kind;  // TH_RT_SCATTER_...; a gather reads neither this nor `combine`
  int64_t combine;       // 0 to replace, or 1 + TH_RT_COMBINE_... for elements of up to 8 bytes
  int64_t index_bytes, index_is_signed;
  int64_t index_vector_stride; // between the components of a start index
  int64_t batch_rank, indexed_rank, window_rank;
  th_rt_indexing_dimension dimensions[2 * TH_RT_MAX_RANK];
} th_rt_indexing_descriptor;

// Clamps each start so that its window lies inside the operand, which must be large enough.
TH_RT_KERNEL void TH_RT_NAME(th_rt_gather)(th_rt_env *env,
                                           const th_rt_indexing_descriptor *descriptor,
                                           void *result, const void *operand, const void *indices);

// Updates the operand in place, window by window in order. A window that does not lie wholly inside
// is dropped. A sum of floats with thousands of windows at one place goes in blocks instead, so
// that it does not drift.
TH_RT_KERNEL void TH_RT_NAME(th_rt_scatter)(const th_rt_indexing_descriptor *descriptor,
                                            void *operand, const void *indices,
                                            const void *updates);

#endif
