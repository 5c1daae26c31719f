// The microkernel keeps a tile of six rows by two registers in twelve accumulators, or by four
// where there are 32 registers. Each step along the depth loads a row of rhs and broadcasts six
// elements of lhs, which therefore needs no particular layout.
#include "runtime/simd/tile.h"

#include "runtime/simd/byte_lanes.h"
#include "runtime/simd/finishing.h"

enum { TILE_MOST_VECTORS = 4 };

typedef struct {
  const th_rt_block_product *block;
  int64_t row, column, rows, columns;
  const th_rt_numbers *sums; // two for each row
} tile_sums;

// Writes a tile that is cut short or is not contiguous.
TH_RT_INLINE void tile_write_uneven(int64_t type, const tile_sums *shared) {
  const tile_sums tile = *shared;
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t stride = tile.block->result_column_stride, pitch = tile.block->result_row_stride;
  const bool accumulate = tile.block->accumulate;
  const th_rt_finishing *finishing = tile.block->finishing;
  for (int64_t v = 0; v < 2 && v * lanes < tile.columns; v++) {
    int64_t column = tile.column + v * lanes, count = th_rt_min(lanes, tile.columns - v * lanes);
    char *to = tile.block->result + (tile.row * pitch + column * stride) * bytes;
    th_rt_numbers sums[TH_RT_TILE_ROWS];
    TH_RT_UNROLL(6)
    for (int row = 0; row < TH_RT_TILE_ROWS; row++) {
      sums[row] = row < tile.rows ? tile.sums[2 * row + v] : th_rt_numbers_zero();
      if (accumulate && row < tile.rows)
        sums[row] = th_rt_numbers_add(
            type, th_rt_numbers_read(type, to + row * pitch * bytes, stride, count), sums[row]);
    }
    if (type == TH_RT_NUMBER_F32 && finishing)
      th_rt_finish(finishing, sums, TH_RT_TILE_ROWS, 1,
                   (th_rt_corner){tile.row, column, tile.rows, count});
    TH_RT_UNROLL(6)
    for (int row = 0; row < TH_RT_TILE_ROWS; row++)
      if (row < tile.rows && stride == 1)
        th_rt_numbers_store_part(type, to + row * pitch * bytes, sums[row], count);
      else if (row < tile.rows)
        th_rt_numbers_write(type, to + row * pitch * bytes, stride, count, sums[row]);
  }
}
TH_RT_SPECIALIZE(tile_write_uneven, tile_sums)

// What stays the same along the depth. A tile's registers of rhs lie `offsets` bytes from its
// first.
typedef struct {
  int64_t lhs_pitch, lhs_step, rhs_step, offsets[TILE_MOST_VECTORS];
  th_rt_vu32 flip; // of the bytes of rhs
} tile_strides;

// Left to choose among the forms of FMA, gcc moves sums from register to register and spills some.
TH_RT_INLINE th_rt_numbers tile_accumulate(int64_t kind, th_rt_numbers a, th_rt_numbers b,
                                           th_rt_numbers sum) {
#if TH_RT_VECTOR_BYTES > 16
  if (kind == TH_RT_NUMBER_F32)
    __asm__("vfmadd231ps %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  if (kind == TH_RT_NUMBER_F64)
    __asm__("vfmadd231pd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  if (kind <= TH_RT_NUMBER_F64)
    return sum;
#endif
  return kind > TH_RT_NUMBER_I64 ? th_rt_add_byte_products(kind, a, b, sum)
                                 : th_rt_numbers_fma(kind, a, b, sum);
}

// `kind` is a number type, or one of the kinds of words in byte_lanes.h. `lower` is the fourth row
// of lhs, so that each address is one pointer plus a multiple of the pitch.
TH_RT_INLINE void tile_step(int64_t kind, int rows, int vectors, const tile_strides *strides,
                            const char *lhs, const char *lower, const char *rhs,
                            th_rt_numbers *sums) {
  const int64_t type = th_rt_sum_type(kind);
  th_rt_numbers right[TILE_MOST_VECTORS];
  TH_RT_UNROLL(4)
  for (int v = 0; v < vectors; v++) {
    right[v] = th_rt_numbers_load(type, rhs + strides->offsets[v]);
    if (kind != type)
      right[v] = TH_RT_FROM(u32, TH_RT_AS(u32, right[v]) ^ strides->flip);
  }
  TH_RT_UNROLL(6)
  for (int r = 0; r < rows; r++) {
    th_rt_numbers left =
        th_rt_numbers_splat(type, (r < 3 ? lhs : lower) + r % 3 * strides->lhs_pitch);
    TH_RT_UNROLL(4)
    for (int v = 0; v < vectors; v++)
      sums[r * vectors + v] = tile_accumulate(kind, left, right[v], sums[r * vectors + v]);
  }
}

// The runs of the lookahead in which a tile asks for a line each round.
typedef struct {
  const char *first;
  int64_t pitch, step;
} tile_streams;

TH_RT_INLINE tile_streams tile_look_ahead(th_rt_lookahead *ahead, const char *idle, int runs,
                                          int64_t rounds) {
  if (!ahead || ahead->runs <= 0)
    return (tile_streams){idle, 0, 0};
  tile_streams streams = {ahead->data + ahead->done * ahead->step,
                          ahead->runs > 1 ? ahead->pitch : 0, ahead->step};
  ahead->done += rounds;
  if (ahead->done >= ahead->steps) {
    ahead->done = 0;
    ahead->runs -= runs;
    ahead->data += ahead->runs > 0 ? runs * ahead->pitch : 0;
  }
  return streams;
}

// `starts` has the first value of each row's sums, or is NULL for zeros.
TH_RT_INLINE void tile_multiply(int64_t kind, int rows, int vectors,
                                const th_rt_block_product *block, int64_t row, int64_t column,
                                const uint32_t *starts) {
  const int64_t type = th_rt_sum_type(kind);
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t width = TH_RT_PANEL_BYTES / bytes, pitch = block->result_row_stride * bytes;
  const bool is_dense = vectors == TILE_MOST_VECTORS;
  tile_strides strides = {block->lhs.row_stride * bytes,
                          is_dense ? bytes : block->lhs.column_stride * bytes,
                          is_dense ? TH_RT_PANEL_BYTES : block->rhs.row_stride * bytes,
                          .flip = th_rt_splat_u32(block->flips_rhs ? 0x80808080u : 0)};
  const char *lhs = block->lhs.data + row * strides.lhs_pitch;
  const char *rhs = th_rt_panel_column(bytes, block->rhs, column);
  char *to = block->result + row * pitch + column * block->result_column_stride * bytes;
  TH_RT_UNROLL(4)
  for (int v = 0; v < vectors; v++)
    strides.offsets[v] = (v * lanes / width * block->rhs.column_stride + v * lanes % width) * bytes;

  th_rt_numbers sums[TH_RT_TILE_ROWS * TILE_MOST_VECTORS];
  TH_RT_UNROLL(24)
  for (int i = 0; i < rows * vectors; i++) {
    sums[i] = starts ? th_rt_numbers_splat(type, &starts[i / vectors]) : th_rt_numbers_zero();
    if (i % vectors * lanes % width == 0)
      TH_RT_PREFETCH(to + i / vectors * pitch + i % vectors * lanes * bytes);
  }
  int64_t left = block->depth;
  const char *lower = rows > 3 ? lhs + 3 * strides.lhs_pitch : lhs;
  if (th_rt_multiplies_fast(kind) && rows >= 4 && vectors >= 2) { // the tiles that repay unrolling
    const int steps = vectors * lanes >= 2 * width ? 2 : 4;
    tile_streams ahead = tile_look_ahead(block->lookahead, rhs, is_dense ? 4 : 2, left / steps);
    for (; left >= steps; left -= steps, ahead.first += ahead.step) {
      TH_RT_UNROLL(4)
      for (int i = 0; i < steps;
           i++, lhs += strides.lhs_step, lower += strides.lhs_step, rhs += strides.rhs_step) {
        if (!i || is_dense) {
          TH_RT_PREFETCH_FAR(ahead.first + i * ahead.pitch);
          TH_RT_PREFETCH_FAR(ahead.first + i * ahead.pitch + ahead.pitch * (is_dense ? 2 : 1));
        }
        tile_step(kind, rows, vectors, &strides, lhs, lower, rhs, sums);
      }
      TH_RT_OPAQUE(lhs);
      TH_RT_OPAQUE(lower);
      TH_RT_OPAQUE(rhs);
    }
  }
  for (; left; left--, lhs += strides.lhs_step, lower += strides.lhs_step, rhs += strides.rhs_step)
    tile_step(kind, rows, vectors, &strides, lhs, lower, rhs, sums);

  // What a short register spills past a dense row falls on rows that are yet to be written.
  bool may_spill = vectors == 1 && !block->accumulate && !block->finishing && column == 0 &&
                   block->result_row_stride == block->columns &&
                   (block->rows - row - rows + 1) * block->columns >= lanes;
  if (vectors <= 2 && (block->result_column_stride != 1 ||
                       (block->columns - column < vectors * lanes && !may_spill))) {
    th_rt_numbers spilled[2 * TH_RT_TILE_ROWS];
    TH_RT_UNROLL(12)
    for (int i = 0; i < rows * vectors; i++)
      spilled[i / vectors * 2 + i % vectors] = sums[i];
    tile_write_uneven_by_type[type](
        &(tile_sums){block, row, column, rows, block->columns - column, spilled});
    return;
  }
  if (block->accumulate) {
    TH_RT_UNROLL(24)
    for (int i = 0; i < rows * vectors; i++) {
      const char *at = to + i / vectors * pitch + i % vectors * lanes * bytes;
      sums[i] = th_rt_numbers_add(type, th_rt_numbers_load(type, at), sums[i]);
    }
  }
  if (type == TH_RT_NUMBER_F32 && block->finishing)
    th_rt_finish(block->finishing, sums, rows, vectors, (th_rt_corner){row, column, rows, lanes});
  TH_RT_UNROLL(24)
  for (int i = 0; i < rows * vectors; i++)
    th_rt_numbers_store(type, to + i / vectors * pitch + i % vectors * lanes * bytes, sums[i]);
}

TH_RT_INLINE int tile_strip(int64_t kind, int rows, const th_rt_block_product *block, int64_t row) {
  int64_t lanes = th_rt_numbers_count(th_rt_sum_type(kind)), column = 0;
  uint32_t corrections[TH_RT_TILE_ROWS], *starts = kind > TH_RT_NUMBER_I64 ? corrections : NULL;
  for (int r = 0; starts && r < rows; r++)
    starts[r] =
        !block->flips_rhs
            ? 0
            : th_rt_flip_correction(kind, block->lhs.data + (row + r) * block->lhs.row_stride * 4,
                                    block->lhs.column_stride, block->depth);
  if (TH_RT_REGISTERS == 32 && kind != TH_RT_NUMBER_F64 && th_rt_multiplies_fast(kind) &&
      block->result_column_stride == 1 && block->lhs.column_stride == 1 &&
      block->rhs.row_stride * 4 == TH_RT_PANEL_BYTES)
    for (; block->columns - column >= 4 * lanes; column += 4 * lanes)
      tile_multiply(kind, rows, 4, block, row, column, starts);
  for (; block->columns - column > lanes; column += 2 * lanes)
    tile_multiply(kind, rows, 2, block, row, column, starts);
  if (column < block->columns)
    tile_multiply(kind, rows, 1, block, row, column, starts);
  return rows;
}

// In a function of their own, the tiles that do most of the work get enough registers.
TH_RT_OUT_OF_LINE int tile_strip_of_floats(const th_rt_block_product *block, int64_t row) {
  return tile_strip(TH_RT_NUMBER_F32, TH_RT_TILE_ROWS, block, row);
}

// Eight rows go as four and four, since two rows have too few accumulators to hide any latency.
// Integers make do with fewer shapes of tile.
TH_RT_INLINE void tile_block(int64_t kind, const th_rt_block_product *block) {
  const bool real = kind == TH_RT_NUMBER_F32 || kind == TH_RT_NUMBER_F64;
  const bool has_six = kind == TH_RT_NUMBER_I32 || th_rt_multiplies_fast(kind);
  for (int64_t row = 0; row < block->rows;) {
    int64_t left = block->rows - row;
    if (has_six && left >= TH_RT_TILE_ROWS && (left != 8 || !real))
      row += kind == TH_RT_NUMBER_F32 ? tile_strip_of_floats(block, row)
                                      : tile_strip(kind, TH_RT_TILE_ROWS, block, row);
    else if (left >= 4 && (kind <= TH_RT_NUMBER_I64 || !has_six))
      row += tile_strip(kind, 4, block, row);
    else if (real && left >= 2)
      row += tile_strip(kind, 2, block, row);
    else
      row += tile_strip(kind, 1, block, row);
  }
}
TH_RT_SPECIALIZE(tile_block, th_rt_block_product)

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_panels)(int64_t type,
                                                    const th_rt_block_product *block) {
  tile_block_by_type[type](block);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_multiply_byte_panels)(bool lhs_is_signed,
                                                         const th_rt_block_product *block) {
  if (th_rt_has_byte_dots() && lhs_is_signed)
    tile_block(TH_RT_WORDS_SIGNED_LHS_BY_DOTS, block);
  else if (th_rt_has_byte_dots())
    tile_block(TH_RT_WORDS_UNSIGNED_LHS_BY_DOTS, block);
  else if (lhs_is_signed)
    tile_block(TH_RT_WORDS_SIGNED_LHS, block);
  else
    tile_block(TH_RT_WORDS_UNSIGNED_LHS, block);
}
