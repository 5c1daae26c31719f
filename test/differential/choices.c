// Random numbers, sizes and shapes.
#include "generator.h"

// The finaliser of SplitMix64.
uint64_t scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
  return bits ^ bits >> 31;
}

uint64_t next_random(uint64_t *stream) { return scramble(*stream += UINT64_C(0x9e3779b97f4a7c15)); }

int64_t between(generator *g, int64_t low, int64_t high) {
  return low + (int64_t)(next_random(&g->stream) % (uint64_t)(high - low + 1));
}

bool chance(generator *g, int percent) { return between(g, 0, 99) < percent; }

static int64_t limit_size(generator *g, int64_t size) {
  return g->recipe->longest ? th_min(size, g->recipe->longest) : size;
}

int64_t random_size(generator *g, int64_t most) {
  // Scalars, vectors, register tiles, panels, cache blocks, fusion tiles and the longest row.
  static const int64_t thresholds[] = {4,  6,   8,   12,  16,   24,   32,
                                       64, 128, 256, 512, 1024, 2048, 4096};
  most = th_max(most, 1);
  int fitting = 1;
  while (fitting < TH_COUNT(thresholds) && thresholds[fitting] <= most)
    fitting++;
  int64_t beside = thresholds[between(g, 0, fitting - 1)];
  beside += between(g, -1, 1);
  int64_t small = between(g, 1, 5), any = between(g, 1, most), way = between(g, 0, 9);
  if (chance(g, 25) && g->usual_size && g->usual_size <= most)
    return g->usual_size;
  return limit_size(g, th_min(most, way < 4 ? small : way < 9 ? beside : any));
}

th_dims random_shape(generator *g, int rank, int64_t most_elements) {
  th_dims shape = {.count = rank}, order = random_permutation(g, rank);
  for (int i = 0; i < rank; i++) {
    int64_t size = random_size(g, i + 1 < rank ? most_elements / 2 : most_elements);
    int64_t filling = limit_size(g, th_max(1, between(g, most_elements / 2, most_elements)));
    size = chance(g, 50) && i + 1 == rank ? filling : size;
    size = rank > 5 ? th_min(2, th_max(most_elements, 1)) : size;
    most_elements /= size;
    shape.at[order.at[i]] = chance(g, 1) ? 0 : size;
  }
  return shape;
}

th_dims random_permutation(generator *g, int count) {
  th_dims order = {.count = count};
  for (int i = 0; i < count; i++) {
    int64_t other = between(g, 0, i);
    order.at[i] = order.at[other];
    order.at[other] = i;
  }
  return order;
}

th_dims random_subset(generator *g, int count, int percent) {
  th_dims subset = {0};
  for (int i = 0; i < count; i++)
    if (chance(g, percent))
      th_dims_add(&subset, i);
  return subset;
}
