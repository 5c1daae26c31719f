#include "runtime/sort.h"

#include "buffers.h"

#include <math.h>

// Negative, zero or positive, as the key at `i` comes before, ties with or comes after that at `j`.
static int compare(const th_rt_sort_descriptor *sort, const char *keys, int64_t i, int64_t j) {
  int64_t size = sort->element_bytes;
  uint64_t a = 0, b = 0, sign = UINT64_C(1) << (8 * size - 1);
  memcpy(&a, keys + i * size, size);
  memcpy(&b, keys + j * size, size);
  int order = (a > b) - (a < b);
  if (sort->key_kind != TH_RT_KEY_UNSIGNED && (a ^ b) & sign)
    order = -order;
  if (sort->key_kind == TH_RT_KEY_FLOAT && a & b & sign)
    order = -order;
  return sort->descending ? -order : order;
}

// Keeping few bits makes many ties, and bytes that never vary.
static char *random_keys(uint64_t *state, int64_t count, int64_t size) {
  char *keys = guarded(count * size);
  uint64_t mask = random_bits(state) % 2 ? UINT64_MAX : 0x8000000380000081;
  for (int64_t i = 0; i < count; i++)
    memcpy(keys + i * size, &(uint64_t){random_bits(state) & mask}, size);
  return keys;
}

// Each row must ascend strictly in (major key, minor key, position), so it is a permutation.
static void check_order(const th_rt_sort_descriptor *sort, const int32_t *order, const char *major,
                        const char *minor) {
  for (int64_t at = 0; at < sort->outer * sort->length * sort->inner; at++) {
    int64_t j = at / sort->inner % sort->length, start = at - j * sort->inner;
    REQUIRE(order[at] >= 0 && order[at] < sort->length, "position %d", order[at]);
    if (j == 0)
      continue;
    int64_t a = start + order[at - sort->inner] * sort->inner, b = start + order[at] * sort->inner;
    int by_major = compare(sort, major, a, b), by_minor = compare(sort, minor, a, b);
    REQUIRE(by_major ? by_major < 0 : by_minor ? by_minor < 0 : a < b, "out of order at %ld", at);
  }
}

static void check_top(const th_rt_sort_descriptor *sort, int64_t k, const char *keys,
                      const int32_t *order, void *scratch) {
  int64_t size = sort->element_bytes, inner = sort->inner, count = sort->outer * k * inner;
  char *sorted = guarded(sort->outer * sort->length * inner * size),
       *values = guarded(count * size);
  int32_t *positions = guarded(count * 4);
  th_rt_permute(&BACKWARDS_ENV, sort, sorted, keys, order);
  th_rt_top_k(&BACKWARDS_ENV, sort, k, values, positions, keys, scratch);
  for (int64_t at = 0; at < count; at++) {
    int64_t full = at / (k * inner) * sort->length * inner + at % (k * inner);
    REQUIRE(positions[at] == order[full] &&
                memcmp(values + at * size, sorted + full * size, size) == 0,
            "top %ld differs at %ld", k, at);
  }
}

static const int64_t lengths[] = {0, 1, 2, 40, 41, 700, 4096, 4097};

LOOP_TEST(sorts_stably_on_one_key_and_on_two, COUNT_OF(lengths)) {
  uint64_t state = 1;
  for (int trial = 0; trial < 24; trial++) {
    th_rt_sort_descriptor sort = {.outer = trial == 5 ? 19 : random_between(&state, 0, 2),
                                  .length = lengths[_i],
                                  .inner = random_between(&state, 1, 3),
                                  .element_bytes = 1 << trial % 4,
                                  .key_kind = trial % 3,
                                  .descending = trial / 12};
    int64_t count = sort.outer * sort.length * sort.inner;
    char *minor = random_keys(&state, count, sort.element_bytes);
    char *major = random_keys(&state, count, sort.element_bytes);
    int32_t *order = guarded(count * 4);
    void *scratch = guarded(th_rt_sort_scratch_bytes(&sort));
    th_rt_sort(&BACKWARDS_ENV, &sort, order, minor, scratch);
    check_order(&sort, order, minor, minor);
    check_top(&sort, th_rt_min(sort.length, random_between(&state, 0, 80)), minor, order, scratch);
    check_top(&sort, th_rt_min(sort.length, 2), minor, order, scratch);
    sort.refines = 1;
    th_rt_sort(&BACKWARDS_ENV, &sort, order, major, scratch);
    check_order(&sort, order, major, minor);
  }
}

// Each key beats all before it, so the shortlist fills again and again.
TEST(top_k_of_ascending_keys) {
  enum { LENGTH = 1000, K = 30 };
  int32_t keys[LENGTH], values[K], positions[K];
  for (int i = 0; i < LENGTH; i++)
    keys[i] = i / 2;
  th_rt_top_k(&BACKWARDS_ENV, &(th_rt_sort_descriptor){1, LENGTH, 1, 4, TH_RT_KEY_SIGNED, 1, 0}, K,
              values, positions, keys, NULL);
  for (int i = 0; i < K; i++) {
    ck_assert_int_eq(positions[i], (LENGTH - 1 - i) ^ 1);
    ck_assert_int_eq(values[i], positions[i] / 2);
  }
}

TEST(floats_are_in_total_order) {
  const float keys[] = {NAN, 1, 0.0f, -INFINITY, -0.0f, -NAN, -1, INFINITY};
  int32_t order[8], want[8] = {5, 3, 6, 4, 2, 1, 7, 0};
  th_rt_sort(&BACKWARDS_ENV, &(th_rt_sort_descriptor){1, 8, 1, 4, TH_RT_KEY_FLOAT, 0, 0}, order,
             keys, NULL);
  ck_assert_mem_eq(order, want, sizeof want);
}
