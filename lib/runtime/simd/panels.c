// Copies a right operand into the panels that the microkernel reads.
#include "runtime/simd/tile.h"

#include "runtime/simd/numbers.h"

// Transposes 16 bytes of each column of a whole panel. The columns lie `pitch` bytes apart.
TH_RT_INLINE void pack_across(int64_t bytes, char *to, const char *from, int64_t pitch) {
  const int64_t side = 16 / bytes;
#if TH_RT_VECTOR_BYTES
  TH_RT_UNROLL(4)
  for (int at = 0; at < TH_RT_PANEL_BYTES; at += TH_RT_VECTOR_BYTES) {
    th_rt_vu8 in[4], pairs[4];
    TH_RT_UNROLL(4)
    for (int i = 0; i < side; i++)
      in[i] = th_rt_load_pieces(from + (at / bytes + i) * pitch, side * pitch);
    TH_RT_UNROLL(4)
    for (int i = 0; i < side; i++)
      pairs[i] = th_rt_zip(in[i & 2], in[(i & 2) + 1], bytes, i & 1);
    TH_RT_UNROLL(4)
    for (int i = 0; i < side; i++)
      th_rt_store_u8(to + i * TH_RT_PANEL_BYTES + at,
                     bytes == 8 ? pairs[i] : th_rt_zip(pairs[i / 2], pairs[i / 2 + 2], 8, i & 1));
  }
#else
  for (int64_t column = 0; column < TH_RT_PANEL_BYTES / bytes; column++)
    for (int64_t k = 0; k < side; k++)
      memcpy(to + k * TH_RT_PANEL_BYTES + column * bytes, from + column * pitch + k * bytes, bytes);
#endif
}

// The last 16 bytes overlap those before them. Meanwhile the next panel's columns are fetched.
TH_RT_INLINE void pack_transposed(int64_t bytes, char *panel, const char *from, int64_t pitch,
                                  int64_t depth) {
  const int64_t side = 16 / bytes, width = TH_RT_PANEL_BYTES / bytes;
  for (int64_t k = 0; k < depth; k += side) {
    const char *ahead =
        from + (width + k / side % 4 * side) * pitch + k / width * TH_RT_PANEL_BYTES;
    TH_RT_UNROLL(4)
    for (int i = 0; i < side; i++)
      TH_RT_PREFETCH(ahead + i * pitch);
    int64_t at = th_rt_min(k, depth - side);
    pack_across(bytes, panel + at * TH_RT_PANEL_BYTES, from + at * bytes, pitch);
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_transpose_words)(char *panel, const char *from, int64_t pitch,
                                                    int64_t depth) {
  pack_transposed(4, panel, from, pitch, depth);
}

// Packs one panel, which may be short, from any strides.
TH_RT_INLINE void pack_panel(int64_t type, char *panel, th_rt_matrix from, int64_t depth,
                             int64_t columns) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t pitch = from.column_stride * bytes;
  if (columns * bytes < TH_RT_PANEL_BYTES) {
    memset(panel, 0, depth * TH_RT_PANEL_BYTES);
  } else if (from.row_stride == 1 && depth * bytes >= 16) {
    pack_transposed(bytes, panel, from.data, pitch, depth);
    return;
  }
  for (int64_t column = 0; from.row_stride == 1 && column < columns; column++)
    for (int64_t k = 0; k < depth; k++)
      memcpy(panel + k * TH_RT_PANEL_BYTES + column * bytes, from.data + column * pitch + k * bytes,
             bytes);
  for (int64_t k = 0; from.row_stride != 1 && k < depth; k++)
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
