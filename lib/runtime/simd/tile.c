// The microkernel keeps a tile of six rows by two registers in twelve accumulators. Each step along
// the depth loads two registers of rhs and broadcasts six elements of lhs, which therefore needs no
// particular layout. A strip of lhs stays in the first cache while the panels of rhs stream by.
#include "runtime/simd/tile.h"

#include "runtime/simd/numbers.h"

// Where the register that starts at `column` lies, in the first row of the panels.
TH_RT_INLINE const char *tile_rhs(int64_t type, const th_rt_block_product *block, uint64_t column) {
  uint64_t bytes = th_rt_number_bytes(type), width = TH_RT_PANEL_BYTES / bytes;
  return block->rhs.data + (column / width * block->rhs.column_stride + column % width) * bytes;
}

typedef struct {
  const th_rt_block_product *block;
  char *to;
  int64_t rows, columns;
  const th_rt_numbers *sums; // two for each row
} tile_sums;

// Writes a tile that is cut short or is not contiguous.
TH_RT_INLINE void tile_write_uneven(int64_t type, const tile_sums *shared) {
  const tile_sums tile = *shared;
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t stride = tile.block->result_column_stride, pitch = tile.block->result_row_stride;
  const bool accumulate = tile.block->accumulate;
  for (int64_t v = 0; v < 2 && v * lanes < tile.columns; v++)
    for (int64_t row = 0; row < tile.rows; row++) {
      char *at = tile.to + (row * pitch + v * lanes * stride) * bytes;
      int64_t count = th_rt_min(lanes, tile.columns - v * lanes);
      th_rt_numbers sum = tile.sums[2 * row + v];
      if (accumulate)
        sum = th_rt_numbers_add(type, th_rt_numbers_read(type, at, stride, count), sum);
      if (stride == 1)
        th_rt_numbers_store_part(type, at, sum, count);
      else
        th_rt_numbers_write(type, at, stride, count, sum);
    }
}
TH_RT_SPECIALIZE(tile_write_uneven, tile_sums)

// One step along the depth. The second register of rhs lies `second` bytes after the first.
TH_RT_INLINE void tile_step(int64_t type, int rows, int vectors, const char *lhs, int64_t lhs_pitch,
                            const char *rhs, int64_t second, th_rt_numbers sums[][2]) {
  if (rows == 4) // so few rows use up rhs faster than the hardware fetches it
    TH_RT_PREFETCH(rhs + 16 * TH_RT_PANEL_BYTES);
  th_rt_numbers low = th_rt_numbers_load(type, rhs);
  th_rt_numbers high = vectors == 2 ? th_rt_numbers_load(type, rhs + second) : low;
  TH_RT_UNROLL(6)
  for (int r = 0; r < rows; r++) {
    th_rt_numbers element = th_rt_numbers_splat(type, lhs + r * lhs_pitch);
    sums[r][0] = th_rt_numbers_fma(type, element, low, sums[r][0]);
    if (vectors == 2)
      sums[r][1] = th_rt_numbers_fma(type, element, high, sums[r][1]);
  }
}

TH_RT_INLINE void tile_multiply(int64_t type, int rows, int vectors,
                                const th_rt_block_product *block, int64_t row, int64_t column) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t lhs_pitch = block->lhs.row_stride * bytes;
  const int64_t lhs_step = block->lhs.column_stride * bytes;
  const int64_t rhs_step = block->rhs.row_stride * bytes;
  const int64_t pitch = block->result_row_stride * bytes;
  const char *lhs = block->lhs.data + row * lhs_pitch, *rhs = tile_rhs(type, block, column);
  const int64_t second =
      2 * lanes * bytes <= TH_RT_PANEL_BYTES ? lanes * bytes : block->rhs.column_stride * bytes;
  char *to = block->result + row * pitch + column * block->result_column_stride * bytes;

  th_rt_numbers sums[TH_RT_TILE_ROWS][2];
  TH_RT_UNROLL(6)
  for (int r = 0; r < rows; r++) {
    sums[r][0] = sums[r][1] = th_rt_numbers_zero();
    TH_RT_PREFETCH(to + r * pitch);
  }
  int64_t left = block->depth;
  if (type <= TH_RT_NUMBER_F64 && rows >= 4 && vectors == 2) { // the tiles that repay unrolling
    TH_RT_UNROLL(4)
    for (; left; left--, lhs += lhs_step, rhs += rhs_step)
      tile_step(type, rows, vectors, lhs, lhs_pitch, rhs, second, sums);
  }
  for (; left; left--, lhs += lhs_step, rhs += rhs_step)
    tile_step(type, rows, vectors, lhs, lhs_pitch, rhs, second, sums);

  // What a short register spills past a dense row falls on rows that are yet to be written.
  bool may_spill = vectors == 1 && !block->accumulate && column == 0 &&
                   block->result_row_stride == block->columns &&
                   (block->rows - row - rows + 1) * block->columns >= lanes;
  if (block->result_column_stride != 1 ||
      (block->columns - column < vectors * lanes && !may_spill)) {
    th_rt_numbers spilled[2 * TH_RT_TILE_ROWS];
    TH_RT_UNROLL(12)
    for (int i = 0; i < 2 * rows; i++)
      spilled[i] = sums[i / 2][i % 2];
    tile_write_uneven_by_type[type](
        &(tile_sums){block, to, rows, block->columns - column, spilled});
    return;
  }
  bool accumulate = block->accumulate;
  TH_RT_UNROLL(12)
  for (int i = 0; i < rows * vectors; i++) {
    char *at = to + i / vectors * pitch + i % vectors * lanes * bytes;
    th_rt_numbers sum = sums[i / vectors][i % vectors];
    th_rt_numbers_store(
        type, at, accumulate ? th_rt_numbers_add(type, th_rt_numbers_load(type, at), sum) : sum);
  }
}

static void tile_look_ahead(th_rt_lookahead *ahead) {
  enum { CACHE_LINE = 64 };
  int64_t done = ahead->done;
  for (int64_t left = ahead->bytes_per_tile; left > 0 && ahead->runs; left -= CACHE_LINE) {
    TH_RT_PREFETCH(ahead->data + done);
    done += CACHE_LINE;
    if (done >= ahead->length) {
      TH_RT_PREFETCH(ahead->data + ahead->length - 1);
      done = 0;
      ahead->data += --ahead->runs ? ahead->pitch : 0;
    }
  }
  ahead->done = done;
}

TH_RT_INLINE int tile_strip(int64_t type, int rows, const th_rt_block_product *block, int64_t row) {
  int64_t lanes = th_rt_numbers_count(type), column = 0;
  for (; block->columns - column > lanes; column += 2 * lanes) {
    for (int i = 0; block->lookaheads && i < 2; i++)
      if (block->lookaheads[i].runs)
        tile_look_ahead(&block->lookaheads[i]);
    tile_multiply(type, rows, 2, block, row, column);
  }
  if (column < block->columns)
    tile_multiply(type, rows, 1, block, row, column);
  return rows;
}

// Eight rows go as four and four, since two rows have too few accumulators to hide any latency.
// Integers, whose multiplication sets the pace, make do with fewer shapes of tile.
TH_RT_INLINE void tile_block(int64_t type, const th_rt_block_product *block) {
  const bool real = type == TH_RT_NUMBER_F32 || type == TH_RT_NUMBER_F64;
  for (int64_t row = 0; row < block->rows;) {
    int64_t left = block->rows - row;
    if (type != TH_RT_NUMBER_I64 && left >= TH_RT_TILE_ROWS && left != 8)
      row += tile_strip(type, TH_RT_TILE_ROWS, block, row);
    else if (left >= 4)
      row += tile_strip(type, 4, block, row);
    else if (real && left >= 2)
      row += tile_strip(type, 2, block, row);
    else
      row += tile_strip(type, 1, block, row);
  }
}
TH_RT_SPECIALIZE(tile_block, th_rt_block_product)

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_panels)(int64_t type,
                                                    const th_rt_block_product *block) {
  tile_block_by_type[type](block);
}

// ---- A vector times a matrix. Memory sets the pace, so both loops read rhs in its own order.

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

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_vector)(int64_t type,
                                                    const th_rt_block_product *block) {
  (block->rhs.row_stride == 1 ? vector_by_columns_by_type : vector_by_rows_by_type)[type](block);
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

// ---- Packing

// Transposes a square whose side is 16 bytes into a panel.
TH_RT_INLINE void pack_square(int64_t bytes, char *to, const char *from, int64_t pitch) {
#if TH_RT_VECTOR_BYTES
  typedef uint32_t words __attribute__((vector_size(16)));
  words in[4];
  TH_RT_UNROLL(4)
  for (int i = 0; i < 16 / bytes; i++)
    memcpy(&in[i], from + i * pitch, 16);
  TH_RT_UNROLL(2)
  for (int i = 0; i < 4; i += 2) {
    words upper = {in[0][i], in[1][i], in[0][i + 1], in[1][i + 1]};
    if (bytes == 8) {
      words out = {in[0][i], in[0][i + 1], in[1][i], in[1][i + 1]};
      memcpy(to + i / 2 * TH_RT_PANEL_BYTES, &out, 16);
      continue;
    }
    words lower = {in[2][i], in[3][i], in[2][i + 1], in[3][i + 1]};
    th_rt_two_words a = (th_rt_two_words)upper, b = (th_rt_two_words)lower;
    memcpy(to + i * TH_RT_PANEL_BYTES, &(th_rt_two_words){a[0], b[0]}, 16);
    memcpy(to + (i + 1) * TH_RT_PANEL_BYTES, &(th_rt_two_words){a[1], b[1]}, 16);
  }
#else
  for (int64_t i = 0; i < 16 / bytes; i++)
    for (int64_t k = 0; k < 16 / bytes; k++)
      memcpy(to + k * TH_RT_PANEL_BYTES + i * bytes, from + i * pitch + k * bytes, bytes);
#endif
}

// Packs one panel, which may be short, from any strides.
TH_RT_INLINE void pack_panel(int64_t type, char *panel, th_rt_matrix from, int64_t depth,
                             int64_t columns) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t side = 16 / bytes, pitch = from.column_stride * bytes;
  if (columns * bytes < TH_RT_PANEL_BYTES)
    memset(panel, 0, depth * TH_RT_PANEL_BYTES);
  int64_t k = 0;
  for (; from.row_stride == 1 && k + side <= depth; k += side) {
    char *to = panel + k * TH_RT_PANEL_BYTES;
    int64_t column = 0;
    for (; column + side <= columns; column += side)
      pack_square(bytes, to + column * bytes, from.data + column * pitch + k * bytes, pitch);
    for (; column < columns; column++)
      for (int64_t i = 0; i < side; i++)
        memcpy(to + i * TH_RT_PANEL_BYTES + column * bytes,
               from.data + column * pitch + (k + i) * bytes, bytes);
  }
  for (; k < depth; k++)
    for (int64_t column = 0; column < columns; column += lanes) {
      const char *at = from.data + k * from.row_stride * bytes + column * pitch;
      int64_t count = th_rt_min(lanes, columns - column);
      th_rt_numbers_store(type, panel + k * TH_RT_PANEL_BYTES + column * bytes,
                          from.column_stride == 1
                              ? th_rt_numbers_load_part(type, at, count)
                              : th_rt_numbers_read(type, at, from.column_stride, count));
    }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_panels)(int64_t type, char *panels, int64_t panel_stride,
                                                th_rt_matrix from, int64_t depth, int64_t columns) {
  enum { ROWS_AHEAD = 8 };
  const int64_t bytes = th_rt_number_bytes(type), width = TH_RT_PANEL_BYTES / bytes;
  const int64_t whole = from.column_stride == 1 ? columns / width : 0;
  const int64_t pitch = from.row_stride * bytes;
  for (int64_t k = 0; whole && k < depth; k++) {
    int64_t ahead = k + ROWS_AHEAD < depth ? ROWS_AHEAD * pitch : 0;
    for (int64_t panel = 0; panel < whole; panel++) {
      const char *at = from.data + k * pitch + panel * TH_RT_PANEL_BYTES;
      char *to = panels + panel * panel_stride * bytes + k * TH_RT_PANEL_BYTES;
      TH_RT_PREFETCH(at + ahead);
      TH_RT_UNROLL(4)
      for (size_t i = 0; i < TH_RT_PANEL_BYTES; i += sizeof(th_rt_vu64))
        th_rt_store_u64(to + i, th_rt_load_u64(at + i));
    }
  }
  for (int64_t panel = whole; panel * width < columns; panel++) {
    th_rt_matrix part = from;
    part.data += panel * width * from.column_stride * bytes;
    char *to = panels + panel * panel_stride * bytes;
    int64_t count = th_rt_min(width, columns - panel * width);
    if (bytes == 4)
      pack_panel(TH_RT_NUMBER_I32, to, part, depth, count);
    else
      pack_panel(TH_RT_NUMBER_I64, to, part, depth, count);
  }
}
