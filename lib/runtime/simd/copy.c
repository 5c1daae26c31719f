// Strided copies: of one tile (see strips.h), and of a whole tensor, which is cut into tiles.
#include "runtime/copy.h"

#include "runtime/lanes.h"
#include "runtime/strips.h"

// A tile, with its distances in bytes. Along a row, `out` and `in` move by their steps.
typedef struct {
  int64_t rows, cols;
  char *out;
  int64_t out_stride, out_step;
  const char *in;
  int64_t in_stride, in_step;
} th_rt_tile;

TH_RT_INLINE void th_rt_copy_elements(th_rt_tile tile, int64_t size) {
  for (int64_t row = 0; row < tile.rows; row++) {
    char *out = tile.out + row * tile.out_stride;
    const char *in = tile.in + row * tile.in_stride;
    TH_RT_UNROLL(4)
    for (int64_t col = 0; col < tile.cols; col++)
      memcpy(out + col * tile.out_step, in + col * tile.in_step, size);
  }
}

#if TH_RT_VECTOR_BYTES

TH_RT_OUT_OF_LINE void th_rt_copy_rows(int64_t rows, int64_t bytes, char *out, int64_t out_stride,
                                       const char *in, int64_t in_stride) {
  int64_t last = bytes - TH_RT_VECTOR_BYTES;
  for (int64_t row = 0; row < rows; row++) {
    char *to = out + row * out_stride;
    const char *from = in + row * in_stride;
    if (bytes > 32 * TH_RT_VECTOR_BYTES || (last < 0 && bytes % 4)) {
      memcpy(to, from, bytes);
    } else if (last < 0) {
      th_rt_store_part_u32(to, th_rt_load_part_u32(from, bytes / 4), bytes / 4);
    } else {
      for (int64_t at = 0; at < last; at += TH_RT_VECTOR_BYTES)
        th_rt_store_u8(to + at, th_rt_load_u8(from + at));
      th_rt_store_u8(to + last, th_rt_load_u8(from + last));
    }
  }
}

TH_RT_INLINE void th_rt_fill_rows(th_rt_tile tile, int64_t size) {
  int64_t last = tile.cols * size - TH_RT_VECTOR_BYTES;
  for (int64_t row = 0; row < tile.rows; row++) {
    char *out = tile.out + row * tile.out_stride;
    uint64_t bits = 0;
    memcpy(&bits, tile.in + row * tile.in_stride, th_rt_min(size, sizeof bits));
    th_rt_vu8 v = size == 1   ? th_rt_splat_u8((uint8_t)bits)
                  : size == 2 ? (th_rt_vu8)th_rt_splat_u16((uint16_t)bits)
                  : size == 4 ? (th_rt_vu8)th_rt_splat_u32((uint32_t)bits)
                              : (th_rt_vu8)th_rt_splat_u64(bits);
    for (int64_t at = 0; at < last; at += TH_RT_VECTOR_BYTES)
      th_rt_store_u8(out + at, v);
    if (last < 0)
      th_rt_store_part(out, v, tile.cols, size);
    else
      th_rt_store_u8(out + last, v);
  }
}

// Transposes squares of 16 bytes a side, as many at once as a register holds. Each round of zips
// moves one bit of an element's row number into its column number.
TH_RT_INLINE void th_rt_transpose_block(char *out, int64_t out_stride, const char *in,
                                        int64_t in_step, int64_t size) {
  const int side = 16 / (int)size;
  th_rt_vu8 lines[16], zipped[16];
  TH_RT_UNROLL(16)
  for (int i = 0; i < side; i++)
    lines[i] = th_rt_load_pieces(in + i * in_step, side * in_step);
  TH_RT_UNROLL(4)
  for (int round = 1; round < side; round *= 2) {
    TH_RT_UNROLL(16)
    for (int i = 0; i < side; i++)
      zipped[i] = th_rt_zip(lines[i / 2], lines[i / 2 + side / 2], size, i % 2);
    TH_RT_UNROLL(16)
    for (int i = 0; i < side; i++)
      lines[i] = zipped[i];
  }
  TH_RT_UNROLL(16)
  for (int i = 0; i < side; i++)
    th_rt_store_u8(out + i * out_stride, lines[i]);
}

// A band of four blocks uses up whole cache lines of the input, which may not survive for another
// visit. The last block each way overlaps the one before it.
TH_RT_INLINE void th_rt_transpose_tile(th_rt_tile tile, int64_t size) {
  int64_t height = 16 / size, width = TH_RT_VECTOR_BYTES / size;
  for (int64_t band = 0; band < tile.rows; band += 4 * height)
    for (int64_t left = 0; left < tile.cols; left += width)
      for (int64_t top = band; top < th_rt_min(band + 4 * height, tile.rows); top += height) {
        int64_t row = th_rt_min(top, tile.rows - height), col = th_rt_min(left, tile.cols - width);
        th_rt_transpose_block(tile.out + row * tile.out_stride + col * size, tile.out_stride,
                              tile.in + row * size + col * tile.in_step, tile.in_step, size);
      }
}

#endif
#ifdef th_rt_pick

// By picking bytes, a few rows are woven into one, or one is taken out of several.
enum { TH_RT_MOST_WOVEN = 4, TH_RT_MOST_STRANDS = 16, TH_RT_PIECES = TH_RT_VECTOR_BYTES / 16 };

TH_RT_INLINE th_rt_vu8 th_rt_places(void) {
  static const uint8_t places[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return th_rt_load_pieces((const char *)places, 0);
}

// Takes every `step`th element, or with -1 all of them backwards. The last element of a row goes
// alone, since those after it may not exist.
TH_RT_INLINE void th_rt_unweave_by(const th_rt_tile *given, int64_t size, int step) {
  const th_rt_tile tile = *given;
  const int strands = step < 0 ? 1 : step, back = step < 0 ? 16 - (int)size : 0;
  th_rt_vu8 within = th_rt_places() & (uint8_t)(size - 1), picks[TH_RT_MOST_STRANDS];
  th_rt_vu8 sources = (th_rt_places() - within) * (uint8_t)step + within + (uint8_t)back;
  TH_RT_UNROLL(4)
  for (int i = 0; i < strands; i++, sources -= 16)
    picks[i] = sources | (th_rt_vu8)(sources > 15);
  const int64_t last = (tile.cols - (step > 0)) * size - TH_RT_VECTOR_BYTES;
  for (int64_t row = 0; row < tile.rows; row++) {
    char *out = tile.out + row * tile.out_stride;
    const char *in = tile.in + row * tile.in_stride;
    for (int64_t next = 0; next < last + TH_RT_VECTOR_BYTES; next += TH_RT_VECTOR_BYTES) {
      int64_t at = th_rt_min(next, last);
      th_rt_vu8 v = {0};
      TH_RT_UNROLL(4)
      for (int64_t i = 0; i < strands; i++)
        v |= th_rt_pick(th_rt_load_pieces(in + (at * step - back + 16 * i), INT64_C(16) * step),
                        picks[i]);
      th_rt_store_u8(out + at, v);
    }
    memcpy(out + (tile.cols - 1) * size, in + (tile.cols - 1) * tile.in_step, size);
  }
}

// Writes an element of each of the tile's `strands` dense rows in turn.
TH_RT_INLINE void th_rt_weave_by(const th_rt_tile *given, int64_t size, int strands) {
  const th_rt_tile tile = *given;
  const int shift = __builtin_ctzll(size);
  th_rt_vu8 picks[TH_RT_MOST_WOVEN][TH_RT_MOST_WOVEN], places = th_rt_places();
  TH_RT_UNROLL(4)
  for (int part = 0; part < strands; part++, places += 16) {
    th_rt_vu8 element = places >> shift, col = element / (uint8_t)strands;
    TH_RT_UNROLL(4)
    for (int i = 0; i < strands; i++)
      picks[part][i] = col << shift | (places & (uint8_t)(size - 1)) |
                       (th_rt_vu8)(element - col * (uint8_t)strands != (uint8_t)i);
  }
  const int64_t last = tile.cols * size - TH_RT_VECTOR_BYTES;
  for (int64_t next = 0; next < last + TH_RT_VECTOR_BYTES; next += TH_RT_VECTOR_BYTES) {
    int64_t at = th_rt_min(next, last);
    th_rt_vu8 rows[TH_RT_MOST_WOVEN];
    TH_RT_UNROLL(4)
    for (int i = 0; i < strands; i++)
      rows[i] = th_rt_load_u8(tile.in + i * tile.in_stride + at);
    TH_RT_UNROLL(4)
    for (int64_t part = 0; part < strands; part++) {
      th_rt_vu8 v = {0};
      TH_RT_UNROLL(4)
      for (int i = 0; i < strands; i++)
        v |= th_rt_pick(rows[i], picks[part][i]);
      TH_RT_UNROLL(4)
      for (int64_t piece = 0; piece < TH_RT_PIECES; piece++) {
        th_rt_two_words words = {((th_rt_vu64)v)[2 * piece], ((th_rt_vu64)v)[2 * piece + 1]};
        memcpy(tile.out + (at + 16 * piece) * strands + 16 * part, &words, 16);
      }
    }
  }
}

// Returns whether the tile is one of those.
TH_RT_OUT_OF_LINE int th_rt_copy_by_picking(const th_rt_tile *tile, int64_t size) {
  if (size > 8 || tile->cols * size <= TH_RT_VECTOR_BYTES)
    return 0;
  if (tile->out_step == size) {
    int64_t step = tile->in_step / size;
    switch (step) {
    case -1: th_rt_unweave_by(tile, size, -1); return 1;
    case 2: th_rt_unweave_by(tile, size, 2); return 1;
    case 3: th_rt_unweave_by(tile, size, 3); return 1;
    case 4: th_rt_unweave_by(tile, size, 4); return 1;
    default:
      if (step < 2 || tile->in_step > TH_RT_MOST_STRANDS)
        return 0;
      th_rt_unweave_by(tile, size, (int)step);
      return 1;
    }
  }
  if (tile->in_step != size || tile->out_stride != size || tile->out_step != tile->rows * size)
    return 0;
  switch (tile->rows) {
  case 2: th_rt_weave_by(tile, size, 2); return 1;
  case 3: th_rt_weave_by(tile, size, 3); return 1;
  case 4: th_rt_weave_by(tile, size, 4); return 1;
  default: return 0;
  }
}

#else
#define th_rt_copy_by_picking(tile, size) 0
#endif

TH_RT_INLINE void th_rt_copy_tile(th_rt_tile tile, int64_t size) {
  if (tile.rows <= 0 || tile.cols <= 0)
    return;
  // Rows run along the output, unless that leaves a few scattered elements in each.
  int interleaves = tile.cols <= 4 && tile.cols * size < 32 && tile.rows > 16 &&
                    tile.in_step != tile.out_step && (tile.in_step != 0 || tile.in_stride == size);
  if (tile.cols == 1 || interleaves ||
      (tile.out_step != size && tile.out_stride == size && tile.rows > 1 &&
       (tile.rows > 4 || tile.cols <= 16)))
    tile = (th_rt_tile){tile.cols,       tile.rows, tile.out,     tile.out_step,
                        tile.out_stride, tile.in,   tile.in_step, tile.in_stride};
  if (tile.out_stride == tile.cols * tile.out_step && tile.in_stride == tile.cols * tile.in_step) {
    tile.cols *= tile.rows;
    tile.rows = 1;
  }
#if TH_RT_VECTOR_BYTES
  int dense = tile.out_step == size, fits_lane = size <= 8;
  if (dense && tile.in_step == size)
    th_rt_copy_rows(tile.rows, tile.cols * size, tile.out, tile.out_stride, tile.in,
                    tile.in_stride);
  else if (dense && fits_lane && tile.in_step == 0)
    th_rt_fill_rows(tile, size);
  else if (dense && fits_lane && tile.in_stride == size && tile.rows * size >= 16 &&
           tile.cols * size >= TH_RT_VECTOR_BYTES)
    th_rt_transpose_tile(tile, size);
  else
#endif
      if (!th_rt_copy_by_picking(&tile, size))
    th_rt_copy_elements(tile, size);
}

#define TH_RT_DEFINE_COPY_STRIP(name, size)                                                        \
  TH_RT_KERNEL th_rt_copy_strip TH_RT_NAME(name);                                                  \
  TH_RT_KERNEL void TH_RT_NAME(name)(int64_t rows, int64_t cols, void *out, int64_t out_stride,    \
                                     int64_t out_step, const void *in, int64_t in_stride,          \
                                     int64_t in_step) {                                            \
    th_rt_tile tile = {rows,                                                                       \
                       cols,                                                                       \
                       out,                                                                        \
                       (size)*out_stride,                                                          \
                       (size)*out_step,                                                            \
                       in,                                                                         \
                       (size)*in_stride,                                                           \
                       (size)*in_step};                                                            \
    th_rt_copy_tile(tile, size);                                                                   \
  }

TH_RT_DEFINE_COPY_STRIP(th_rt_strip_copy_b8, 1)
TH_RT_DEFINE_COPY_STRIP(th_rt_strip_copy_b16, 2)
TH_RT_DEFINE_COPY_STRIP(th_rt_strip_copy_b32, 4)
TH_RT_DEFINE_COPY_STRIP(th_rt_strip_copy_b64, 8)
TH_RT_DEFINE_COPY_STRIP(th_rt_strip_copy_b128, 16)

// ----------------------------------------------------------------------------------- whole tensors

enum { TH_RT_COPY_TILE_BYTES = 1 << 15, TH_RT_TRANSPOSE_SIDE = 64 };

// Dimension 0 runs along a tile's rows and dimension 1 down its columns. A task is one tile.
typedef struct {
  th_rt_copy_strip *strip;
  char *out;
  const char *in;
  int64_t element_bytes, rank;
  th_rt_copy_dimension dimensions[TH_RT_MAX_RANK];
  int64_t tile_sizes[TH_RT_MAX_RANK], tile_counts[TH_RT_MAX_RANK];
} th_rt_copy_job;

static void th_rt_copy_tiles(void *closure, int64_t begin, int64_t end) {
  const th_rt_copy_job *job = closure;
  const th_rt_copy_dimension *dimensions = job->dimensions;
  int64_t at[TH_RT_MAX_RANK] = {0};
  for (int64_t d = 0, rest = begin; rest; rest /= job->tile_counts[d++])
    at[d] = rest % job->tile_counts[d] * job->tile_sizes[d];

  for (int64_t task = begin; task < end; task++) {
    int64_t out = 0, in = 0;
    for (int64_t d = 0; d < job->rank; d++) {
      out += at[d] * dimensions[d].out_stride;
      in += at[d] * dimensions[d].in_stride;
    }
    job->strip(th_rt_min(job->tile_sizes[1], dimensions[1].size - at[1]),
               th_rt_min(job->tile_sizes[0], dimensions[0].size - at[0]),
               job->out + out * job->element_bytes, dimensions[1].out_stride,
               dimensions[0].out_stride, job->in + in * job->element_bytes, dimensions[1].in_stride,
               dimensions[0].in_stride);
    for (int64_t d = 0; d < job->rank && (at[d] += job->tile_sizes[d]) >= dimensions[d].size; d++)
      at[d] = 0;
  }
}

// Makes the output's strides positive and ascending, and merges the dimensions that allow it.
static void th_rt_order_dimensions(th_rt_copy_job *job, const th_rt_copy_descriptor *descriptor) {
  th_rt_copy_dimension *dimensions = job->dimensions;
  int64_t count = 0;
  for (int64_t d = descriptor->rank - 1; d >= 0; d--) {
    th_rt_copy_dimension next = descriptor->dimensions[d];
    if (next.size == 1)
      continue;
    if (next.out_stride < 0) {
      job->out += (next.size - 1) * next.out_stride * job->element_bytes;
      job->in += (next.size - 1) * next.in_stride * job->element_bytes;
      next = (th_rt_copy_dimension){next.size, -next.out_stride, -next.in_stride};
    }
    int64_t place = count++;
    for (; place > 0 && dimensions[place - 1].out_stride > next.out_stride; place--)
      dimensions[place] = dimensions[place - 1];
    dimensions[place] = next;
  }

  job->rank = count > 0;
  for (int64_t d = 1; d < count; d++) {
    th_rt_copy_dimension *last = &dimensions[job->rank - 1];
    if (dimensions[d].out_stride == last->size * last->out_stride &&
        dimensions[d].in_stride == last->size * last->in_stride)
      last->size *= dimensions[d].size;
    else
      dimensions[job->rank++] = dimensions[d];
  }
  while (job->rank < 2)
    dimensions[job->rank++] = (th_rt_copy_dimension){1, 0, 0};
}

// A transpose takes squarish tiles, across the dimension in which the input is dense. Anything else
// takes whole rows while they are short. Returns the number of tiles.
static int64_t th_rt_choose_tiles(th_rt_copy_job *job) {
  th_rt_copy_dimension *dimensions = job->dimensions;
  int64_t area = TH_RT_COPY_TILE_BYTES / job->element_bytes, width = area, tiles = 1;
  int strided = dimensions[0].in_stride > 1 || dimensions[0].in_stride < -1;
  for (int64_t d = 1; d < job->rank && strided; d++)
    if (dimensions[d].in_stride == 1) {
      th_rt_copy_dimension dense = dimensions[d];
      dimensions[d] = dimensions[1];
      dimensions[1] = dense;
      width = th_rt_max(TH_RT_TRANSPOSE_SIDE, area / 2 / dense.size);
      break;
    }
  for (int64_t d = 0; d < job->rank; d++) {
    int64_t limit = d == 0 ? width : d == 1 ? area / job->tile_sizes[0] : 1;
    job->tile_sizes[d] = th_rt_min(limit, dimensions[d].size);
    job->tile_counts[d] = th_rt_divide_up(dimensions[d].size, job->tile_sizes[d]);
    tiles *= job->tile_counts[d];
  }
  return tiles;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_copy)(th_rt_env *env, const th_rt_copy_descriptor *descriptor,
                                         void *out, int64_t out_offset, const void *in,
                                         int64_t in_offset) {
  int64_t size = descriptor->element_bytes, elements = 1;
  for (int64_t d = 0; d < descriptor->rank; d++)
    if (descriptor->dimensions[d].size <= 0)
      return;
  for (int64_t d = 0; d < descriptor->rank; d++)
    elements *= descriptor->dimensions[d].size;

  th_rt_copy_job job;
  job.strip = size == 1   ? TH_RT_NAME(th_rt_strip_copy_b8)
              : size == 2 ? TH_RT_NAME(th_rt_strip_copy_b16)
              : size == 4 ? TH_RT_NAME(th_rt_strip_copy_b32)
              : size == 8 ? TH_RT_NAME(th_rt_strip_copy_b64)
                          : TH_RT_NAME(th_rt_strip_copy_b128);
  job.out = (char *)out + out_offset * size;
  job.in = (const char *)in + in_offset * size;
  job.element_bytes = size;
  th_rt_order_dimensions(&job, descriptor);
  const th_rt_copy_dimension *cols = &job.dimensions[0], *rows = &job.dimensions[1];
  if (job.rank == 2 && elements * size <= TH_RT_COPY_TILE_BYTES)
    job.strip(rows->size, cols->size, job.out, rows->out_stride, cols->out_stride, job.in,
              rows->in_stride, cols->in_stride);
  else
    th_rt_parallel_if_costly(env, th_rt_copy_tiles, &job, th_rt_choose_tiles(&job),
                             elements * size / 4);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_adopt)(void *result, const void *argument, int64_t bytes) {
  if (result != argument && bytes > 0)
    memcpy(result, argument, (size_t)bytes);
}
