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

// Takes every second element, half a register at a time. The last one of a row goes alone, since
// the element after it may not exist.
TH_RT_INLINE void th_rt_copy_alternate(th_rt_tile tile, int64_t size) {
  const int64_t count = TH_RT_VECTOR_BYTES / 2 / size, last = tile.cols - 1;
  for (int64_t row = 0; row < tile.rows; row++) {
    char *out = tile.out + row * tile.out_stride;
    const char *in = tile.in + row * tile.in_stride;
    for (int64_t next = 0; next < last; next += count) {
      int64_t col = th_rt_min(next, last - count);
      th_rt_vu8 v = th_rt_narrow(th_rt_load_u8(in + 2 * col * size), size);
      memcpy(out + col * size, &v, TH_RT_VECTOR_BYTES / 2);
    }
    memcpy(out + last * size, in + 2 * last * size, size);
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

TH_RT_INLINE void th_rt_copy_tile(th_rt_tile tile, int64_t size) {
  if (tile.rows <= 0 || tile.cols <= 0)
    return;
  // Rows run along the output, unless that leaves a few scattered elements in each.
  int interleaves = tile.cols <= 4 && tile.cols * size < 32 && tile.rows > 16 &&
                    tile.in_step != 0 && tile.in_step != tile.out_step;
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
  else if (dense && size <= 4 && tile.in_step == 2 * size &&
           tile.cols * 2 * size > TH_RT_VECTOR_BYTES)
    th_rt_copy_alternate(tile, size);
  else if (dense && fits_lane && tile.in_stride == size && tile.rows * size >= 16 &&
           tile.cols * size >= TH_RT_VECTOR_BYTES)
    th_rt_transpose_tile(tile, size);
  else
#endif
    th_rt_copy_elements(tile, size);
}

#define TH_RT_DEFINE_COPY_STRIP(name, size)                                                        \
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

// clang-format off
TH_RT_EXPORTS(copy,
  TH_RT_SYMBOL(th_rt_copy) TH_RT_SYMBOL(th_rt_strip_copy_b8) TH_RT_SYMBOL(th_rt_strip_copy_b16)
  TH_RT_SYMBOL(th_rt_strip_copy_b32) TH_RT_SYMBOL(th_rt_strip_copy_b64)
  TH_RT_SYMBOL(th_rt_strip_copy_b128) TH_RT_SYMBOL(th_rt_adopt))
// clang-format on
