// Random windows, for reductions and convolutions.
#ifndef TINYHLO_TEST_WINDOW_H
#define TINYHLO_TEST_WINDOW_H

#include "generator.h"

typedef struct {
  th_dims sizes, strides, low, high, base_dilations, window_dilations;
  th_dims counts; // of its places along each dimension
} window;

// It slides along each dimension with a chance of `percent`.
window random_window(generator *g, th_dims shape, int percent, bool may_dilate);
// The attributes `padding` and `window_strides`.
const char *window_text(generator *g, const window *window);

#endif
