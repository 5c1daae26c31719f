// Steps through a block of windows a few registers at a time, so that their chains of arithmetic
// overlap.
#ifndef TINYHLO_RUNTIME_SIMD_WINDOW_LANES_H
#define TINYHLO_RUNTIME_SIMD_WINDOW_LANES_H

#include "runtime/simd/numbers.h"
#include "runtime/window_walk.h"

enum { TH_RT_WINDOW_GROUP = 4 };

// A register's worth of positions: the row and the column of the first.
typedef struct th_rt_window_cursor {
  int64_t row, column;
} th_rt_window_cursor;

// Returns the cursor and moves it on. Every register has `count` positions, so the last of a row
// overlaps the one before it, and past the last row it repeats that row. This suits kernels for
// which doing a position twice does no harm.
TH_RT_INLINE th_rt_window_cursor th_rt_window_next(const th_rt_window_block *block, int64_t count,
                                                   th_rt_window_cursor *cursor) {
  th_rt_window_cursor at = {th_rt_min(cursor->row, block->rows - 1),
                            th_rt_min(cursor->column, block->columns - count)};
  cursor->column += count;
  if (cursor->column >= block->columns)
    *cursor = (th_rt_window_cursor){cursor->row + 1, 0};
  return at;
}

TH_RT_INLINE int64_t th_rt_window_offset(int64_t type, th_rt_placement place,
                                         th_rt_window_cursor at) {
  return th_rt_place(place, at.row, at.column) * th_rt_number_bytes(type);
}

#endif
