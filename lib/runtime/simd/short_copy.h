// Copies runs that are mostly too short to repay a call of memcpy.
#ifndef TINYHLO_RUNTIME_SIMD_SHORT_COPY_H
#define TINYHLO_RUNTIME_SIMD_SHORT_COPY_H

#include "runtime/lanes.h"

// Copies from `piece` bytes up to twice as many, as two pieces that may overlap.
TH_RT_INLINE void th_rt_copy_ends(char *to, const char *from, int64_t size, int64_t piece) {
  memcpy(to, from, piece);
  memcpy(to + size - piece, from + size - piece, piece);
}

// `size` is at least 2.
TH_RT_INLINE void th_rt_copy_short(char *to, const char *from, int64_t size) {
  const int64_t step = sizeof(th_rt_vu64), last = size - step;
  if (size > 16 && last >= 0) {
    for (int64_t at = 0; at < last; at += step)
      th_rt_store_u64(to + at, th_rt_load_u64(from + at));
    th_rt_store_u64(to + last, th_rt_load_u64(from + last));
  } else if (step > 32 && size > 32) {
    th_rt_copy_ends(to, from, size, 32);
  } else if (size >= 16) {
    th_rt_copy_ends(to, from, size, 16);
  } else if (size >= 8) {
    th_rt_copy_ends(to, from, size, 8);
  } else if (size >= 4) {
    th_rt_copy_ends(to, from, size, 4);
  } else {
    th_rt_copy_ends(to, from, size, 2);
  }
}

#endif
