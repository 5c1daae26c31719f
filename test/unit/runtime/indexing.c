// Gathers and scatters on an operand [B, X, Y, Z] with indices [B, N, 2] into X and Y. B is a
// batching dimension, and the packed tensor is [B, N, x, y, Z].
#include "runtime/indexing.h"

#include "buffers.h"
#include "kernels.h"

#include <math.h>

enum { B = 2, X = 5, Y = 6, MAX_Z = 19, MAX_N = 300, MAX_BYTES = B * MAX_N * X * Y * MAX_Z * 16 };

typedef struct {
  th_rt_indexing_descriptor descriptor;
  int64_t n, x, y, z;
  char *indices;
  double starts[B * MAX_N * 2];
} Case;

static void make_case(Case *c, uint64_t *state, int64_t element_bytes, char *indices_end) {
  int64_t n = c->n = random_between(state, 0, random_bits(state) % 8 ? 6 : MAX_N);
  int64_t longest = random_bits(state) % 2 ? 1 : 3;
  int64_t x = c->x = random_between(state, 1, longest),
          y = c->y = random_between(state, 1, longest);
  int64_t z = c->z = random_bits(state) % 3 ? random_between(state, 0, MAX_Z) : 1;
  int64_t bytes = 1 << random_bits(state) % 4, is_signed = random_between(state, 0, 1);
  c->descriptor =
      (th_rt_indexing_descriptor){.element_bytes = element_bytes,
                                  .index_bytes = bytes,
                                  .index_is_signed = is_signed,
                                  .index_vector_stride = 1,
                                  .batch_rank = 2,
                                  .indexed_rank = 2,
                                  .window_rank = 1,
                                  .dimensions = {{B, n * x * y * z, X * Y * z, 2 * n, 0},
                                                 {n, x * y * z, 0, 2, 0},
                                                 {x, y * z, Y * z, 0, X},
                                                 {y, z, z, 0, Y},
                                                 {z, 1, 1, 0, 0}}};
  c->indices = indices_end - B * n * 2 * bytes;
  for (int64_t i = 0; i < B * n * 2; i++) {
    int64_t start = random_between(state, -2, 7), highest = INT64_MAX >> (64 - 8 * bytes);
    start = random_bits(state) % 10 ? start : random_bits(state) % 2 ? highest : -highest - 1;
    memcpy(c->indices + i * bytes, &start, bytes);
    c->starts[i] = start < 0 && !is_signed ? INFINITY : (double)start;
  }
}

// The operand's element for element `at` of the packed tensor, or -1 if its window is dropped.
static int64_t locate(const Case *c, int64_t at, int clamps) {
  int64_t window = at / (c->x * c->y * c->z);
  double x = c->starts[2 * window], y = c->starts[2 * window + 1];
  if (clamps) {
    x = fmin(fmax(x, 0), (double)(X - c->x));
    y = fmin(fmax(y, 0), (double)(Y - c->y));
  }
  if (x < 0 || x > (double)(X - c->x) || y < 0 || y > (double)(Y - c->y))
    return -1;
  int64_t within_x = at / c->z / c->y % c->x, within_y = at / c->z % c->y;
  x += (double)within_x;
  y += (double)within_y;
  return ((window / c->n * X + (int64_t)x) * Y + (int64_t)y) * c->z + at % c->z;
}

ISA_TEST(gather_clamps_its_starts) {
  char *indices_end = guarded_end(MAX_BYTES), *operand_end = guarded_end(MAX_BYTES);
  char *result_end = guarded_end(MAX_BYTES);
  uint64_t state = 1;
  for (int trial = 0; trial < 500; trial++) {
    Case c;
    int64_t size = 1 << trial % 5;
    make_case(&c, &state, size, indices_end);
    int64_t count = B * c.n * c.x * c.y * c.z;
    char *operand = operand_end - B * X * Y * c.z * size, *result = result_end - count * size;
    random_fill(&state, operand, operand_end - operand);
    KERNEL(_i, th_rt_gather)(&BACKWARDS_ENV, &c.descriptor, result, operand, c.indices);
    for (int64_t at = 0; at < count; at++)
      REQUIRE(memcmp(result + at * size, operand + locate(&c, at, 1) * size, size) == 0,
              "trial %d, element %ld", trial, at);
  }
}

#define COMBINE(T, Wrapping)                                                                       \
  {                                                                                                \
    T a = *(T *)into, b = *(const T *)update;                                                      \
    const T results[] = {b, (T)((Wrapping)a + b), (T)((Wrapping)a * b), a > b ? a : b,             \
                         a < b ? a : b};                                                           \
    *(T *)into = results[descriptor->combine];                                                     \
  }                                                                                                \
  break

static void combine(const th_rt_indexing_descriptor *descriptor, void *into, const void *update) {
  switch (descriptor->element_kind * 16 + descriptor->element_bytes) {
  case TH_RT_SCATTER_SIGNED * 16 + 1: COMBINE(int8_t, uint64_t);
  case TH_RT_SCATTER_SIGNED * 16 + 2: COMBINE(int16_t, uint64_t);
  case TH_RT_SCATTER_SIGNED * 16 + 4: COMBINE(int32_t, uint64_t);
  case TH_RT_SCATTER_SIGNED * 16 + 8: COMBINE(int64_t, uint64_t);
  case TH_RT_SCATTER_UNSIGNED * 16 + 1: COMBINE(uint8_t, uint64_t);
  case TH_RT_SCATTER_UNSIGNED * 16 + 2: COMBINE(uint16_t, uint64_t);
  case TH_RT_SCATTER_UNSIGNED * 16 + 4: COMBINE(uint32_t, uint64_t);
  case TH_RT_SCATTER_UNSIGNED * 16 + 8: COMBINE(uint64_t, uint64_t);
  case TH_RT_SCATTER_FLOAT * 16 + 4: COMBINE(float, float);
  default: COMBINE(double, double);
  }
}

// Random bits, but for one that keeps floats finite and below 2.
static void fill(uint64_t *state, char *start, const char *end, int64_t kind, int64_t size) {
  random_fill(state, start, end - start);
  for (; start < end && kind == TH_RT_SCATTER_FLOAT; start += size)
    start[size - 1] &= ~0x40;
}

ISA_TEST(scatter_drops_windows_that_reach_outside) {
  char *indices_end = guarded_end(MAX_BYTES), *operand_end = guarded_end(MAX_BYTES);
  char *updates_end = guarded_end(MAX_BYTES), *want = guarded(MAX_BYTES);
  uint64_t state = 1;
  for (int trial = 0; trial < 900; trial++) {
    Case c;
    int64_t kind = trial % 3, size = kind == TH_RT_SCATTER_FLOAT ? 4 << trial % 2 : 1 << trial % 4;
    make_case(&c, &state, size, indices_end);
    c.descriptor.element_kind = kind;
    c.descriptor.combine = trial % 5;
    int64_t count = B * c.n * c.x * c.y * c.z, bytes = B * X * Y * c.z * size;
    char *operand = operand_end - bytes, *updates = updates_end - count * size;
    fill(&state, operand, operand_end, kind, size);
    fill(&state, updates, updates_end, kind, size);
    memcpy(want, operand, bytes);
    for (int64_t at = 0; at < count; at++)
      if (locate(&c, at, 0) >= 0)
        combine(&c.descriptor, want + locate(&c, at, 0) * size, updates + at * size);
    KERNEL(_i, th_rt_scatter)(&c.descriptor, operand, c.indices, updates);
    REQUIRE(memcmp(operand, want, bytes) == 0, "trial %d", trial);
  }
}

// result[i, j, n, k] = operand[i, j, indices[n], k], large enough to be cut into slices.
static void gather_inner_dimension(int isa, int64_t k) {
  enum { I = 11, J = 23, SIZE = 9, N = 301 };
  th_rt_indexing_descriptor descriptor = {4,
                                          0,
                                          0,
                                          4,
                                          1,
                                          1,
                                          1,
                                          1,
                                          3,
                                          {{N, k, 0, 1, 0},
                                           {1, 0, k, 0, SIZE},
                                           {I, J * N * k, J * SIZE * k, 0, 0},
                                           {J, N * k, SIZE * k, 0, 0},
                                           {k, 1, 1, 0, 0}}};
  int32_t *operand = guarded(4 * k * I * J * SIZE), *result = guarded(4 * k * I * J * N),
          indices[N];
  uint64_t state = 1;
  random_fill(&state, (char *)operand, 4 * k * I * J * SIZE);
  for (int n = 0; n < N; n++)
    indices[n] = (int32_t)random_between(&state, 0, SIZE - 1);
  KERNEL(isa, th_rt_gather)(&BACKWARDS_ENV, &descriptor, result, operand, indices);
  for (int64_t at = 0; at < k * I * J * N; at++)
    REQUIRE(result[at] == operand[(at / k / N * SIZE + indices[at / k % N]) * k + at % k],
            "element %ld", at);
}

ISA_TEST(gather_along_an_inner_dimension) {
  gather_inner_dimension(_i, 1);
  gather_inner_dimension(_i, 5);
  gather_inner_dimension(_i, 70);
}

// Few indices are out of range, so that long runs lie between them.
ISA_TEST(single_elements_under_32_bit_indices) {
  enum { SIZE = 50, N = 40000 };
  th_rt_indexing_descriptor descriptor = {.element_bytes = 4,
                                          .combine = 1 + TH_RT_COMBINE_ADD,
                                          .index_bytes = 4,
                                          .index_is_signed = 1,
                                          .batch_rank = 1,
                                          .indexed_rank = 1,
                                          .dimensions = {{N, 1, 0, 1, 0}, {1, 0, 1, 0, SIZE}}};
  int32_t *operand = guarded(4 * SIZE), *packed = guarded(4 * N), *indices = guarded(4 * N);
  int32_t want[SIZE];
  uint64_t state = 1;
  for (int i = 0; i < SIZE; i++)
    want[i] = operand[i] = 100 + i;
  for (int n = 0; n < N; n++) {
    int64_t excess = random_bits(&state) % 50 ? 0 : 3;
    indices[n] = (int32_t)random_between(&state, -excess, SIZE - 1 + excess);
  }
  KERNEL(_i, th_rt_gather)(&BACKWARDS_ENV, &descriptor, packed, operand, indices);
  for (int n = 0; n < N; n++) {
    REQUIRE(packed[n] == 100 + th_rt_min(th_rt_max(indices[n], 0), SIZE - 1), "element %d", n);
    if (indices[n] >= 0 && indices[n] < SIZE)
      want[indices[n]] += packed[n];
  }
  KERNEL(_i, th_rt_scatter)(&descriptor, operand, indices, packed);
  ck_assert_mem_eq(operand, want, sizeof want);
}

ISA_TEST(one_index_needs_no_batch) {
  th_rt_indexing_descriptor descriptor = {4, 0, 0, 4, 1, 1, 0, 1, 0, {{1, 0, 1, 0, 3}}};
  int32_t operand[] = {10, 20, 30}, index = 1, result = 0;
  KERNEL(_i, th_rt_gather)(&BACKWARDS_ENV, &descriptor, &result, operand, &index);
  ck_assert_int_eq(result, 20);
}
