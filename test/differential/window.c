#include "window.h"

static int64_t dilated(int64_t size, int64_t dilation) {
  return size ? (size - 1) * dilation + 1 : 0;
}

window random_window(generator *g, th_dims shape, int percent, bool may_dilate) {
  window made = {shape, shape, shape, shape, shape, shape, shape};
  bool is_plain = chance(g, 55);
  int sliding = 0;
  for (int d = 0; d < shape.count; d++) {
    bool slides = chance(g, percent) && sliding++ < 3, dilates = slides && may_dilate && !is_plain;
    // The whole dimension, padded in front, is how JAX writes a cumulative sum.
    bool is_cumulative =
        chance(g, 8) && slides && shape.at[d] > 0 && shape.at[d] < 70 && sliding == 1;
    int64_t size = is_cumulative ? shape.at[d]
                   : slides      ? between(g, 1, th_min(shape.at[d] + 1, 4))
                                 : 1;
    int64_t least = is_plain ? 0 : -2, most = slides && chance(g, 60) ? size - is_plain : 0;
    made.sizes.at[d] = size;
    made.strides.at[d] = slides && !is_cumulative && chance(g, 45) ? between(g, 2, 3) : 1;
    made.low.at[d] = is_cumulative ? size - 1 : most ? between(g, least, most) : 0;
    made.high.at[d] = !is_cumulative && most ? between(g, least, most) : 0;
    made.base_dilations.at[d] = dilates && chance(g, 35) ? between(g, 2, 3) : 1;
    made.window_dilations.at[d] = dilates && chance(g, 35) ? between(g, 2, 3) : 1;
    int64_t inner = dilated(shape.at[d], made.base_dilations.at[d]);
    made.high.at[d] = th_max(made.high.at[d], -inner - made.low.at[d]);
    int64_t spare =
        inner + made.low.at[d] + made.high.at[d] - dilated(size, made.window_dilations.at[d]);
    made.counts.at[d] = spare < 0 ? 0 : spare / made.strides.at[d] + 1;
  }
  return made;
}

const char *window_text(generator *g, const window *window) {
  int64_t pairs[2 * TH_MAX_RANK];
  int rank = window->sizes.count;
  for (int d = 0; d < rank; d++) {
    pairs[2 * d] = window->low.at[d];
    pairs[2 * d + 1] = window->high.at[d];
  }
  th_type *type = th_type_get_tensor(TH_INTS(rank, 2), th_type_get_int(g->context, 64));
  return FORMAT(g, "padding = %s, window_strides = %s",
                attr_text(th_attr_get_dense_ints(type, (th_ints){pairs, 2 * rank})),
                array_text(g, window->strides));
}
