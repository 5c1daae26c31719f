// Products that are too thin for tiles: those of a single row, and tiny ones.
#include "runtime/simd/tile.h"

#include "runtime/simd/numbers.h"

// ---- A vector times a matrix. Memory sets the pace, so each loop reads rhs in its own order.

enum { VECTOR_STREAMS = 4, VECTOR_SUMS = 256, VECTOR_AHEAD_BYTES = 1024 };

// Adds `rows` rows of rhs, each times its element of lhs, to `sums`.
TH_RT_INLINE void vector_add_rows(int64_t type, int rows, const th_rt_block_product *block,
                                  int64_t k, int64_t first, int64_t columns, th_rt_numbers *sums) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t pitch = block->rhs.row_stride * bytes;
  const char *rhs = block->rhs.data + k * pitch + first * bytes;
  th_rt_numbers factors[VECTOR_STREAMS];
  TH_RT_UNROLL(4)
  for (int r = 0; r < rows; r++)
    factors[r] =
        th_rt_numbers_splat(type, block->lhs.data + (k + r) * block->lhs.column_stride * bytes);
  for (; columns >= lanes; columns -= lanes, rhs += lanes * bytes, sums++) {
    th_rt_numbers sum = *sums;
    TH_RT_UNROLL(4)
    for (int r = 0; r < rows; r++)
      sum = th_rt_numbers_fma(type, factors[r], th_rt_numbers_load(type, rhs + r * pitch), sum);
    *sums = sum;
  }
  if (!columns)
    return;
  th_rt_numbers sum = *sums;
  TH_RT_UNROLL(4)
  for (int r = 0; r < rows; r++)
    sum = th_rt_numbers_fma(type, factors[r],
                            th_rt_numbers_load_part(type, rhs + r * pitch, columns), sum);
  *sums = sum;
}

// With one register of columns, a single sum would wait for each row before it.
TH_RT_INLINE void vector_by_short_rows(int64_t type, const th_rt_block_product *block) {
  const int64_t bytes = th_rt_number_bytes(type), columns = block->columns;
  const int64_t pitch = block->rhs.row_stride * bytes, step = block->lhs.column_stride * bytes;
  const char *lhs = block->lhs.data, *rhs = block->rhs.data;
  th_rt_numbers zero = th_rt_numbers_zero(), sums[VECTOR_STREAMS] = {zero, zero, zero, zero};
  for (int64_t left = block->depth; left > 0; left -= VECTOR_STREAMS) {
    TH_RT_UNROLL(4)
    for (int r = 0; r < VECTOR_STREAMS; r++)
      if (r < left) {
        sums[r] = th_rt_numbers_fma(type, th_rt_numbers_splat(type, lhs),
                                    th_rt_numbers_load_part(type, rhs, columns), sums[r]);
        lhs += step;
        rhs += pitch;
      }
  }
  th_rt_numbers_write(type, block->result, block->result_column_stride, columns,
                      th_rt_numbers_add(type, th_rt_numbers_add(type, sums[0], sums[1]),
                                        th_rt_numbers_add(type, sums[2], sums[3])));
}

TH_RT_INLINE void vector_by_rows(int64_t type, const th_rt_block_product *block) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  th_rt_numbers sums[VECTOR_SUMS];
  for (int64_t first = 0; first < block->columns; first += VECTOR_SUMS * lanes) {
    int64_t columns = th_rt_min(VECTOR_SUMS * lanes, block->columns - first), k = 0;
    memset(sums, 0, th_rt_divide_up(columns, lanes) * sizeof *sums);
    for (; k + VECTOR_STREAMS <= block->depth; k += VECTOR_STREAMS)
      vector_add_rows(type, VECTOR_STREAMS, block, k, first, columns, sums);
    for (; k < block->depth; k++)
      vector_add_rows(type, 1, block, k, first, columns, sums);
    for (int64_t i = 0; i < columns; i += lanes)
      th_rt_numbers_write(type, block->result + (first + i) * block->result_column_stride * bytes,
                          block->result_column_stride, th_rt_min(lanes, columns - i),
                          sums[i / lanes]);
  }
}
TH_RT_SPECIALIZE(vector_by_rows, th_rt_block_product)

// The dot products of lhs with `count` columns of rhs.
TH_RT_INLINE void vector_dots(int64_t type, int count, const th_rt_block_product *block,
                              int64_t column) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t pitch = block->rhs.column_stride * bytes, stride = block->lhs.column_stride;
  const char *lhs = block->lhs.data, *rhs = block->rhs.data + column * pitch;
  th_rt_numbers sums[VECTOR_STREAMS][2];
  TH_RT_UNROLL(4)
  for (int c = 0; c < count; c++)
    sums[c][0] = sums[c][1] = th_rt_numbers_zero();
  int64_t k = 0;
  for (; stride == 1 && k + 2 * lanes <= block->depth; k += 2 * lanes) {
    TH_RT_UNROLL(8)
    for (int i = 0; i < 2 * count; i++) {
      int64_t at = (k + i % 2 * lanes) * bytes;
      sums[i / 2][i % 2] =
          th_rt_numbers_fma(type, th_rt_numbers_load(type, lhs + at),
                            th_rt_numbers_load(type, rhs + i / 2 * pitch + at), sums[i / 2][i % 2]);
    }
  }
  for (; k < block->depth; k += lanes) {
    int64_t left = th_rt_min(lanes, block->depth - k);
    const void *from = lhs + k * stride * bytes;
    th_rt_numbers factor;
    if (stride != 1) {
      factor = th_rt_numbers_read(type, from, stride, left);
      from = &factor;
    }
    factor = th_rt_numbers_load_part(type, from, left); // zero past the end, like rhs
    TH_RT_UNROLL(4)
    for (int c = 0; c < count; c++) {
      const char *at = rhs + c * pitch + k * bytes;
      TH_RT_PREFETCH(at + VECTOR_AHEAD_BYTES); // the hardware loses track of short columns
      sums[c][0] =
          th_rt_numbers_fma(type, factor, th_rt_numbers_load_part(type, at, left), sums[c][0]);
    }
  }
  TH_RT_UNROLL(4)
  for (int c = 0; c < count; c++)
    th_rt_numbers_store_first(
        type, block->result + (column + c) * block->result_column_stride * bytes,
        th_rt_numbers_sum(type, th_rt_numbers_add(type, sums[c][0], sums[c][1])));
}

TH_RT_INLINE void vector_by_columns(int64_t type, const th_rt_block_product *shared) {
  const th_rt_block_product copy = *shared, *block = &copy; // which no store can change
  int64_t column = 0;
  for (; column + VECTOR_STREAMS <= block->columns; column += VECTOR_STREAMS)
    vector_dots(type, VECTOR_STREAMS, block, column);
  for (; column < block->columns; column++)
    vector_dots(type, 1, block, column);
}
TH_RT_SPECIALIZE(vector_by_columns, th_rt_block_product)

TH_RT_SPECIALIZE(vector_by_short_rows, th_rt_block_product)

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_small_vector)(int64_t type,
                                                          const th_rt_block_product *block) {
  if (block->rhs.row_stride != 1 && block->columns <= th_rt_numbers_count(type))
    vector_by_short_rows_by_type[type](block);
  else
    TH_RT_NAME(th_rt_multiply_vector)(type, block);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_vector)(int64_t type,
                                                    const th_rt_block_product *block) {
  (block->rhs.row_stride == 1 ? vector_by_columns_by_type : vector_by_rows_by_type)[type](block);
}

// With rhs in panels, four registers of them go side by side. A short run repeats its last one.
TH_RT_INLINE void vector_by_panels(int64_t type, const th_rt_block_product *block) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t step = block->lhs.column_stride * bytes, depth = block->depth;
  for (int64_t first = 0; first < block->columns; first += VECTOR_STREAMS * lanes) {
    const char *lhs = block->lhs.data, *rhs[VECTOR_STREAMS];
    th_rt_numbers sums[VECTOR_STREAMS];
    TH_RT_UNROLL(4)
    for (int v = 0; v < VECTOR_STREAMS; v++) {
      int64_t column = th_rt_min(first + v * lanes, (block->columns - 1) / lanes * lanes);
      rhs[v] = th_rt_panel_column(bytes, block->rhs, column);
      sums[v] = th_rt_numbers_zero();
    }
    for (int64_t at = 0; at < depth * TH_RT_PANEL_BYTES; at += TH_RT_PANEL_BYTES, lhs += step) {
      TH_RT_UNROLL(4)
      for (int v = 0; v < VECTOR_STREAMS; v++) {
        if (v * lanes * bytes % TH_RT_PANEL_BYTES == 0)
          TH_RT_PREFETCH(rhs[v] + th_rt_ahead_in_panels(
                                      at, block->rhs.column_stride * bytes,
                                      VECTOR_STREAMS * lanes * bytes / TH_RT_PANEL_BYTES, 1));
        sums[v] = th_rt_numbers_fma(type, th_rt_numbers_splat(type, lhs),
                                    th_rt_numbers_load(type, rhs[v] + at), sums[v]);
      }
    }
    TH_RT_UNROLL(4)
    for (int v = 0; v < VECTOR_STREAMS; v++)
      if (first + v * lanes < block->columns)
        th_rt_numbers_write(type, block->result + (first + v * lanes) * bytes, 1,
                            th_rt_min(lanes, block->columns - first - v * lanes), sums[v]);
  }
}
TH_RT_SPECIALIZE(vector_by_panels, th_rt_block_product)

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_vector_by_panels)(int64_t type,
                                                              const th_rt_block_product *block) {
  vector_by_panels_by_type[type](block);
}

// ---- Tiny products, with no packing: four rows at a time, the last one again if they fall short.

enum { TINY_ROWS = 4 };

// Up to a register's worth of columns in four rows, throughout the series. If `dense`, those
// columns are contiguous in rhs and in the result.
TH_RT_INLINE void tiny_tiles(int64_t type, bool dense, const th_rt_block_series series, int64_t row,
                             int64_t column, int64_t count) {
  const th_rt_block_product block = series.first;
  const int64_t bytes = th_rt_number_bytes(type), rows = block.rows - row;
  const char *lhs = block.lhs.data + row * block.lhs.row_stride * bytes;
  const char *rhs = block.rhs.data + column * block.rhs.column_stride * bytes;
  char *result =
      block.result + (row * block.result_row_stride + column * block.result_column_stride) * bytes;
  for (int64_t left = series.count; left; left--) {
    th_rt_numbers sums[TINY_ROWS];
    TH_RT_UNROLL(4)
    for (int r = 0; r < TINY_ROWS; r++)
      sums[r] = th_rt_numbers_zero();
    for (int64_t k = 0; k < block.depth; k++) {
      const char *at = rhs + k * block.rhs.row_stride * bytes;
      th_rt_numbers factor = dense ? th_rt_numbers_load_part(type, at, count)
                                   : th_rt_numbers_read(type, at, block.rhs.column_stride, count);
      at = lhs + k * block.lhs.column_stride * bytes;
      TH_RT_UNROLL(4)
      for (int r = 0; r < TINY_ROWS; r++) {
        const char *element = at + th_rt_min(r, rows - 1) * block.lhs.row_stride * bytes;
        sums[r] = th_rt_numbers_fma(type, th_rt_numbers_splat(type, element), factor, sums[r]);
      }
    }
    TH_RT_UNROLL(4)
    for (int r = 0; r < TINY_ROWS; r++) {
      char *to = result + r * block.result_row_stride * bytes;
      if (r < rows && dense)
        th_rt_numbers_store_part(type, to, sums[r], count);
      else if (r < rows)
        th_rt_numbers_write(type, to, block.result_column_stride, count, sums[r]);
    }
    lhs += series.lhs_step * bytes;
    rhs += series.rhs_step * bytes;
    result += series.result_step * bytes;
  }
}

TH_RT_INLINE void tiny_products(int64_t type, const th_rt_block_series *series) {
  const th_rt_block_product *block = &series->first;
  const int64_t lanes = th_rt_numbers_count(type);
  const bool real = type == TH_RT_NUMBER_F32 || type == TH_RT_NUMBER_F64;
  bool dense = real && block->rhs.column_stride == 1 && block->result_column_stride == 1;
  for (int64_t column = 0; column < block->columns; column += lanes)
    for (int64_t row = 0; row < block->rows; row += TINY_ROWS) {
      int64_t count = th_rt_min(lanes, block->columns - column);
      if (real && count == 1)
        tiny_tiles(type, false, *series, row, column, 1);
      else if (dense)
        tiny_tiles(type, true, *series, row, column, count);
      else
        tiny_tiles(type, false, *series, row, column, count);
    }
}
TH_RT_SPECIALIZE(tiny_products, th_rt_block_series)

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_tiny)(int64_t type, const th_rt_block_series *series) {
  tiny_products_by_type[type](series);
}
