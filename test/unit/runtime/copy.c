#include "runtime/copy.h"

#include "buffers.h"
#include "kernels.h"
#include "runtime/pool.h"
#include "runtime/strips.h"

#include <stdio.h>

enum { MAX_BYTES = 1 << 23 };

// Lays the dimensions out in a random order, some reversed, spread out or (for an input) repeated.
// Returns the number of elements spanned.
static int64_t lay_out(uint64_t *state, th_rt_copy_descriptor *copy, int is_input,
                       int64_t *offset) {
  int order[TH_RT_MAX_RANK] = {0};
  for (int i = 0; i < copy->rank; i++) {
    int other = (int)random_between(state, 0, i);
    order[i] = order[other];
    order[other] = i;
  }
  int64_t span = 1;
  *offset = 0;
  for (int i = 0; i < copy->rank; i++) {
    th_rt_copy_dimension *dimension = &copy->dimensions[order[i]];
    int64_t choice = random_between(state, 0, 9), steps = th_rt_max(dimension->size - 1, 0);
    int64_t stride = choice == 0 ? span + 1 : choice < 3 && is_input ? 0 : span;
    span += steps * stride;
    *offset += choice == 3 ? steps * stride : 0;
    *(is_input ? &dimension->in_stride : &dimension->out_stride) = choice == 3 ? -stride : stride;
  }
  return span;
}

static void copy_slowly(const th_rt_copy_descriptor *copy, int d, char *out, const char *in) {
  if (d == copy->rank) {
    memcpy(out, in, copy->element_bytes);
    return;
  }
  for (int64_t i = 0; i < copy->dimensions[d].size; i++)
    copy_slowly(copy, d + 1, out + i * copy->dimensions[d].out_stride * copy->element_bytes,
                in + i * copy->dimensions[d].in_stride * copy->element_bytes);
}

ISA_TEST(copies_between_any_layouts) {
  static const int64_t longest[] = {1, 40000, 100, 20, 7, 4};
  th_rt_pool *pool = th_rt_pool_create(3);
  th_rt_env env = {.scheduler = th_rt_pool_run, .scheduler_state = pool, .threads = 3};
  char *in_end = guarded_end(MAX_BYTES), *out_end = guarded_end(MAX_BYTES);
  char *want = guarded(MAX_BYTES);
  uint64_t state = 1;
  random_fill(&state, in_end - MAX_BYTES, MAX_BYTES);
  for (int trial = 0; trial < 3000; trial++) {
    int64_t size = 1 << trial % 5, in_offset, out_offset;
    th_rt_copy_descriptor copy = {.element_bytes = size, .rank = random_between(&state, 0, 5)};
    if (trial % 2)
      copy.rank = 2;
    for (int d = 0; d < copy.rank; d++)
      copy.dimensions[d].size =
          random_between(&state, 0, longest[copy.rank] * (trial % 41 ? 1 : 3));
    if (trial % 3 == 0) // few enough to be woven together or apart
      copy.dimensions[trial / 6 % 2].size = random_between(&state, 2, trial % 4 ? 4 : 17);
    char *in = in_end - lay_out(&state, &copy, 1, &in_offset) * size;
    int64_t bytes = lay_out(&state, &copy, 0, &out_offset) * size;
    char *out = out_end - bytes;
    memset(want, 7, bytes);
    copy_slowly(&copy, 0, want + out_offset * size, in + in_offset * size);

    memset(out, 7, bytes);
    KERNEL(_i, th_rt_copy)(&env, &copy, out, out_offset, in, in_offset);
    REQUIRE(memcmp(out, want, bytes) == 0, "trial %d", trial);
    if (copy.rank != 2)
      continue;

    char name[32];
    snprintf(name, sizeof name, "th_rt_strip_copy_b%d", (int)size * 8);
    th_rt_copy_dimension rows = copy.dimensions[0], cols = copy.dimensions[1];
    memset(out, 7, bytes);
    ((th_rt_copy_strip *)th_rt_lookup(_i, name))(
        rows.size, cols.size, out + out_offset * size, rows.out_stride, cols.out_stride,
        in + in_offset * size, rows.in_stride, cols.in_stride);
    REQUIRE(memcmp(out, want, bytes) == 0, "%s, trial %d", name, trial);
  }
  th_rt_pool_destroy(pool);
}
