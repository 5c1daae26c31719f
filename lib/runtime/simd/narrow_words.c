// Gathers narrow values into words. Neighbours along k are words already, which are transposed.
// Where the neighbours are along n, a few rows are widened and shifted together.
#include "runtime/simd/narrow_words.h"

// The elements of one panel, with strides in bytes.
typedef struct {
  const char *data;
  int64_t columns, depth, n_stride, k_stride;
} words_source;

TH_RT_INLINE th_rt_vu32 words_load_wide(int bytes, const char *from) {
#if TH_RT_VECTOR_BYTES
  if (bytes == 4)
    return th_rt_load_u32(from);
  th_rt_vu8 low = th_rt_load_low(from, TH_RT_LANES(u32) * (size_t)bytes);
  return (th_rt_vu32)(bytes == 1 ? TH_RT_WIDEN_TWICE(low) : th_rt_widen(low, 2));
#else
  uint32_t word = 0;
  memcpy(&word, from, bytes);
  return word;
#endif
}

TH_RT_INLINE void words_interleave(int bytes, uint32_t *panel, words_source from, int64_t words) {
  enum { AHEAD_BYTES = 256 };
  int per_word = 4 / bytes;
  for (int64_t word = 0; word < words; word++, panel += TH_RT_PANEL_WORDS) {
    TH_RT_UNROLL(4)
    for (int column = 0; column < TH_RT_PANEL_WORDS; column += TH_RT_LANES(u32)) {
      th_rt_vu32 joined = th_rt_splat_u32(0);
      TH_RT_UNROLL(4)
      for (int i = 0; i < per_word; i++) {
        const char *at = from.data + (word * per_word + i) * from.k_stride + column * bytes;
        if (!column)
          TH_RT_PREFETCH_FAR(at + AHEAD_BYTES);
        joined |= words_load_wide(bytes, at) << 8 * bytes * i;
      }
      th_rt_store_u32(panel + column, joined);
    }
  }
}

// Whatever the faster ways leave goes element by element.
TH_RT_INLINE void words_gather(int bytes, uint32_t *panel, words_source from) {
  const int per_word = 4 / bytes;
  int64_t done = from.columns == TH_RT_PANEL_WORDS ? from.depth / per_word : 0;
  if (from.k_stride == bytes && done >= 4)
    TH_RT_NAME(th_rt_transpose_words)((char *)panel, from.data, from.n_stride, done);
  else if (from.n_stride == bytes)
    words_interleave(bytes, panel, from, done);
  else
    done = 0;
  for (int64_t k = done * per_word; k < from.depth; k += per_word) {
    uint32_t *row = panel + k / per_word * TH_RT_PANEL_WORDS;
    memset(row, 0, TH_RT_PANEL_BYTES);
    for (int64_t i = 0; i < th_rt_min(per_word, from.depth - k); i++)
      for (int64_t column = 0; column < from.columns; column++)
        memcpy((char *)(row + column) + i * bytes,
               from.data + column * from.n_stride + (k + i) * from.k_stride, bytes);
  }
}

static void words_gather_any(int64_t bytes, uint32_t *panel, const words_source *from) {
  if (bytes == 1)
    words_gather(1, panel, *from);
  else if (bytes == 2)
    words_gather(2, panel, *from);
  else
    words_gather(4, panel, *from);
}

// The low halves of four bytes, side by side.
TH_RT_INLINE th_rt_vu32 words_squeeze(th_rt_vu32 bytes) {
  bytes &= 0x0f0f0f0fu;
  bytes = (bytes | bytes >> 4) & 0x00ff00ffu;
  return (bytes | bytes >> 8) & 0xffffu;
}

// For values of 4 bits that have a byte each.
static void words_gather_nibbles(uint32_t *panel, words_source from) {
  enum { MOST = 512, PAIR = 2 * TH_RT_PANEL_WORDS };
  _Alignas(64) uint32_t bytes[MOST / 4 * TH_RT_PANEL_WORDS];
  for (int64_t left = from.depth; left > 0; left -= MOST, from.data += MOST * from.k_stride) {
    from.depth = th_rt_min(left, MOST);
    int64_t words = th_rt_divide_up(from.depth, 8);
    memset(bytes + words * PAIR - TH_RT_PANEL_WORDS, 0, TH_RT_PANEL_BYTES);
    words_gather_any(1, bytes, &from);
    for (const uint32_t *at = bytes; words; words--, at += PAIR, panel += TH_RT_PANEL_WORDS)
      for (int i = 0; i < TH_RT_PANEL_WORDS; i += TH_RT_LANES(u32))
        th_rt_store_u32(panel + i, words_squeeze(th_rt_load_u32(at + i)) |
                                       words_squeeze(th_rt_load_u32(at + TH_RT_PANEL_WORDS + i))
                                           << 16);
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_pack_words)(uint32_t *panels, int64_t panel_stride,
                                               const th_rt_narrow_matrix *matrix, const char *data,
                                               th_rt_slab slab) {
  const int64_t bytes = matrix->element_bytes, values = matrix->element_values;
  words_source from = {
      data + (slab.batch * matrix->batch_stride + slab.columns.first * matrix->n_stride +
              slab.depth.first / values * matrix->k_stride) *
                 bytes,
      0, slab.depth.count / values, matrix->n_stride * bytes, matrix->k_stride * bytes};
  for (int64_t left = slab.columns.count; left > 0; left -= TH_RT_PANEL_WORDS) {
    from.columns = th_rt_min(left, TH_RT_PANEL_WORDS);
    if (matrix->kind >= TH_RT_NARROW_I4 && matrix->element_values == 1)
      words_gather_nibbles(panels, from);
    else
      words_gather_any(bytes, panels, &from);
    if (left > TH_RT_PANEL_WORDS) {
      panels += panel_stride;
      from.data += TH_RT_PANEL_WORDS * from.n_stride;
    }
  }
}
