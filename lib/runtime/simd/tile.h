// The arithmetic of matrix products, on blocks that fit the caches.
#ifndef TINYHLO_RUNTIME_SIMD_TILE_H
#define TINYHLO_RUNTIME_SIMD_TILE_H

#include "runtime/contraction.h"

#include <stdbool.h>

enum { TH_RT_TILE_ROWS = 6 };

typedef struct th_rt_matrix {
  const char *data;
  int64_t row_stride, column_stride;
} th_rt_matrix;

// Memory that a later block will read: `runs` of `length` bytes that lie `pitch` bytes apart. The
// microkernel asks the cache for some of it before each tile.
typedef struct th_rt_lookahead {
  const char *data;
  int64_t runs, length, pitch;
  int64_t bytes_per_tile, done; // `done` counts the bytes of the first run
} th_rt_lookahead;

// result[rows, columns] = lhs[rows, depth] * rhs[depth, columns], with no size 0.
typedef struct th_rt_block_product {
  int64_t rows, columns, depth;
  th_rt_matrix lhs, rhs;
  char *result;
  int64_t result_row_stride, result_column_stride;
  bool accumulate;             // adds to the result instead
  th_rt_lookahead *lookaheads; // NULL, or one for each operand
} th_rt_block_product;

// The microkernel. Here `rhs` is in whole panels, and its column stride leads from one panel to the
// next. An element's sum does not depend on where it falls in the block.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_panels)(int64_t type, const th_rt_block_product *block);

// For a single row, and `rhs` with a stride of 1. It never accumulates.
TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_vector)(int64_t type, const th_rt_block_product *block);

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

#endif
