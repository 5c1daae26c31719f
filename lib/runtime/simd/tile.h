// The arithmetic of matrix products, on blocks that fit the caches: tile.c, thin.c and panels.c.
#ifndef TINYHLO_RUNTIME_SIMD_TILE_H
#define TINYHLO_RUNTIME_SIMD_TILE_H

#include "runtime/simd/epilogue.h"

enum { TH_RT_TILE_ROWS = 6 };

typedef struct th_rt_matrix {
  const char *data;
  int64_t row_stride, column_stride;
} th_rt_matrix;

// Where the register that starts at `column` lies in the first row of some panels, whose column
// stride leads from one panel to the next.
static inline const char *th_rt_panel_column(uint64_t bytes, th_rt_matrix panels, uint64_t column) {
  uint64_t width = TH_RT_PANEL_BYTES / bytes;
  return panels.data + (column / width * panels.column_stride + column % width) * bytes;
}

// Where to prefetch in each of `count` panels that are read side by side: a little further on, or
// in the panel that will take its place. `at` and `stride` count elements of so many bytes.
static inline int64_t th_rt_ahead_in_panels(int64_t at, int64_t stride, int64_t count,
                                            int64_t bytes) {
  at += 1024 / bytes;
  return at < stride ? at : at + (count - 1) * stride;
}

// Memory that a later block will read: `runs` that lie `pitch` bytes apart, each of `steps`
// addresses that lie `step` bytes apart. The microkernel asks the cache for a few runs at a time as
// it goes.
typedef struct th_rt_lookahead {
  const char *data;
  int64_t runs, pitch, steps, step;
  int64_t done; // steps of the first runs
} th_rt_lookahead;

// result[rows, columns] = lhs[rows, depth] * rhs[depth, columns], with no size 0.
typedef struct th_rt_block_product {
  int64_t rows, columns, depth;
  th_rt_matrix lhs, rhs;
  char *result;
  int64_t result_row_stride, result_column_stride;
  bool accumulate; // adds to the result instead
  // These are for the microkernel alone, and may be zero.
  bool flips_rhs; // see byte_lanes.h
  th_rt_lookahead *lookahead;
  const th_rt_finishing *finishing;
} th_rt_block_product;

// The microkernel. Here `rhs` is in whole panels. An element's sum does not depend on where it
// falls in the block.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_panels)(int64_t type, const th_rt_block_product *block);
// The same for words of bytes. Once flipped, those of rhs are signed if those of lhs are not.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_byte_panels)(bool lhs_is_signed,
                                                         const th_rt_block_product *block);

// For a single row, and `rhs` with a stride of 1. It never accumulates.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_vector)(int64_t type, const th_rt_block_product *block);
// For a product that is not cut into tasks, so that the order of its sums may depend on its width.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_small_vector)(int64_t type,
                                                          const th_rt_block_product *block);
// The same for `rhs` as th_rt_pack_view leaves it, and a contiguous result.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_vector_by_panels)(int64_t type,
                                                              const th_rt_block_product *block);

// `count` products, each some elements past the one before.
typedef struct th_rt_block_series {
  th_rt_block_product first;
  int64_t count, lhs_step, rhs_step, result_step;
} th_rt_block_series;

// For any strides and a few hundred multiplications each. It never accumulates.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_tiny)(int64_t type, const th_rt_block_series *series);

// Copies from[depth, columns] into panels that lie `panel_stride` elements apart, and fills up the
// last one with zeros.
TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_panels)(int64_t type, char *panels, int64_t panel_stride,
                                                th_rt_matrix from, int64_t depth, int64_t columns);
// Fills a panel with at least four words of 32 bits from each of its columns, which lie `pitch`
// bytes apart.
TH_RT_KERNEL void TH_RT_NAME(th_rt_transpose_words)(char *panel, const char *from, int64_t pitch,
                                                    int64_t depth);

#endif
