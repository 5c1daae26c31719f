// Recognises the reduce_window that JAX and TensorFlow write for a cumulative op, which taken
// literally is quadratic.
#ifndef TINYHLO_DIALECTS_HLO_SCAN_H
#define TINYHLO_DIALECTS_HLO_SCAN_H

#include "tinyhlo/hlo.h"

// Pad the operand by `low` and `high` along `dimension`, to `length` elements. Each of the `count`
// windows then holds a prefix of those and only padding before it, and the last holds them all. A
// reverse scan is the mirror image.
typedef struct {
  int dimension;
  bool is_reverse;
  int64_t low, high, length, count;
} th_hlo_scan;

// False for any other window, and for a scan so small that it is best taken literally.
bool th_hlo_find_scan(const th_hlo_window *window, th_ints result_shape, th_hlo_scan *scan);

#endif
