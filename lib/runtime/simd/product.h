// The batched product of two views, to which both matmul and convolution come down.
#ifndef TINYHLO_RUNTIME_SIMD_PRODUCT_H
#define TINYHLO_RUNTIME_SIMD_PRODUCT_H

#include "runtime/env.h"
#include "runtime/simd/tile.h"
#include "runtime/simd/view.h"

// A part of one matrix of rhs.
typedef struct th_rt_slab {
  int64_t batch;
  th_rt_span columns, depth;
} th_rt_slab;

// A slab that is multiplied by tiles has at most so many panels, of at most so many rows.
enum { TH_RT_SLAB_PANELS = 4, TH_RT_SLAB_DEPTH = 576 };

// Reads a right operand of f32 that is not stored as such. Slabs start on a panel's first column,
// and at a depth that is a multiple of TH_RT_READER_GRAIN.
typedef struct th_rt_reader {
  // Writes panels that follow each other directly.
  void (*widen)(const struct th_rt_reader *reader, th_rt_slab slab, float *panels);
  // What widening the slab will read.
  th_rt_lookahead (*locate)(const struct th_rt_reader *reader, th_rt_slab slab);
  // For a slab of any size, and a block of one row, whose rhs is ignored. May be NULL.
  void (*multiply_vector)(const struct th_rt_reader *reader, th_rt_slab slab,
                          const th_rt_block_product *block);
} th_rt_reader;

enum { TH_RT_READER_GRAIN = 32 };

// The two views and the two spaces here have the same batch axes, but for their strides.
typedef struct th_rt_product {
  int64_t type;
  th_rt_view lhs, rhs;
  const th_rt_reader
      *reader;     // if not NULL, `rhs` only gives sizes, and n is contiguous in the result
  bool rhs_packed; // `rhs.data` is what th_rt_pack_view wrote
  th_rt_output output;
  int64_t result_offset, m_stride, n_stride; // in the result
  // Where runs of m start in the result, if one stride does not reach them all. Then n must be
  // longer than 1, and contiguous there if m is.
  th_rt_space m_runs;
  th_rt_space result_batch;
  th_rt_space vector_batch; // in the epilogue's vectors along n
} th_rt_product;

static inline void th_rt_product_init(th_rt_product *product, int64_t type, th_rt_output output,
                                      const void *lhs, const void *rhs, bool rhs_packed) {
  product->type = type;
  th_rt_view_init(&product->lhs, type, lhs);
  th_rt_view_init(&product->rhs, type, rhs);
  product->reader = NULL;
  product->rhs_packed = rhs_packed;
  product->output = output;
  product->result_offset = 0;
  product->m_runs.rank = product->result_batch.rank = product->vector_batch.rank = 0;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_run_product)(th_rt_env *env, th_rt_product *product);

// Packs the first matrix of a view into panels that span its whole depth.
TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_view)(th_rt_env *env, int64_t type, th_rt_view *view,
                                              void *packed);

// `runs` of `length` bytes that lie `pitch` bytes apart, gone through along their longer side.
static inline th_rt_lookahead th_rt_look_at(const char *data, int64_t runs, int64_t length,
                                            int64_t pitch) {
  enum { LINE = 64 };
  int64_t lines = th_rt_divide_up(length + (int64_t)((uintptr_t)data % LINE), LINE);
  if (pitch == length) // four quarters
    return (th_rt_lookahead){data, 4, runs * length / 4, runs * length / 4 / LINE + 1, LINE, 0};
  return lines >= runs ? (th_rt_lookahead){data, runs, pitch, lines, LINE, 0}
                       : (th_rt_lookahead){data, lines, LINE, runs, pitch, 0};
}

#endif
