#include "runtime/pooling.h"

#include "strided_arrays.h"

// The plain loops crawl under AddressSanitizer.
#ifdef __SANITIZE_ADDRESS__
enum { TRIALS = 100 };
#else
enum { TRIALS = 1000 };
#endif

typedef struct {
  array input, windows; // `windows` has an element for each
  int64_t rank, window_sizes[ARRAY_MAX_RANK];
  th_rt_window_dimension dimensions[TH_RT_POOLING_MAX_RANK];
} problem;

static problem pick_problem(uint64_t *seed, int64_t type, bool dilated) {
  problem p = {.rank = one_in(seed, 4) ? pick(seed, 0, TH_RT_POOLING_MAX_RANK) : pick(seed, 2, 4)};
  int64_t inputs[ARRAY_MAX_RANK], windows[ARRAY_MAX_RANK];
  for (double cost = INFINITY; cost > 1e6;) {
    int64_t scan = dilated && one_in(seed, 5) ? pick(seed, 0, p.rank) : -1;
    cost = 1;
    for (int64_t i = 0; i < p.rank; i++) {
      int64_t size = pick(seed, !one_in(seed, 8), p.rank > 4 ? 4 : 45);
      th_rt_window_dimension w = {size, 0, size, 0, 1, 1, 0, 1, 1};
      if (i == scan) {
        w.window_size = th_rt_max(1, size + pick(seed, -1, 1));
        w.padding_low = one_in(seed, 2) ? 0 : w.window_size - 1;
      } else if (scan < 0 && one_in(seed, 2)) {
        w = make_window(seed, size, dilated);
      }
      p.dimensions[i] = w;
      inputs[i] = size;
      windows[i] = w.result_size;
      p.window_sizes[i] = w.window_size;
      cost *= (double)th_rt_max(size + 1, w.result_size * w.window_size);
    }
  }
  bool plain = one_in(seed, 2);
  p.input = make_array(seed, type, p.rank, inputs, plain);
  p.windows = make_array(seed, type, p.rank, windows, plain);
  for (int64_t i = 0; i < p.rank; i++) {
    p.dimensions[i].input_stride = p.input.strides[i];
    p.dimensions[i].result_stride = p.windows.strides[i];
  }
  for (int i = 0; i < 3 && type <= TH_RT_NUMBER_F64 && p.input.length; i++)
    set(&p.input, pick(seed, 0, p.input.length - 1) - p.input.origin, NAN);
  return p;
}

// Whether a tap of the window at `at` lies on an element, whose index it then gives.
static bool locate(const problem *p, const int64_t *at, const int64_t *tap, int64_t *index) {
  for (int64_t i = 0; i < p->rank; i++) {
    index[i] = window_index(&p->dimensions[i], at[i], tap[i]);
    if (index[i] < 0)
      return false;
  }
  return true;
}

static array reduce_by_plain_loops(const problem *p, int64_t how, double init) {
  array expected = copy_array(&p->windows);
  int64_t at[ARRAY_MAX_RANK] = {0}, tap[ARRAY_MAX_RANK] = {0}, index[ARRAY_MAX_RANK] = {0};
  for (int64_t left = count_indices(p->rank, expected.sizes); left; left--) {
    double value = init;
    for (int64_t taps = count_indices(p->rank, p->window_sizes); taps; taps--) {
      value =
          combine(how, value,
                  locate(p, at, tap, index) ? get(&p->input, offset_of(&p->input, index)) : init);
      next_index(p->rank, p->window_sizes, tap);
    }
    set(&expected, offset_of(&expected, at), value);
    next_index(p->rank, expected.sizes, at);
  }
  return expected;
}

ISA_TEST(reduce_window_agrees_with_plain_loops) {
  th_rt_pool *pool = th_rt_pool_create(2);
  uint64_t seed = 4;
  for (int trial = 0; trial < TRIALS; trial++) {
    int64_t type = one_in(&seed, 2) ? TH_RT_NUMBER_F32 : trial % 4;
    problem p = pick_problem(&seed, type, true);
    th_rt_reduce_window_descriptor descriptor = {
        .type = type, .combine = pick(&seed, 0, 3), .rank = p.rank};
    memcpy(descriptor.dimensions, p.dimensions, sizeof p.dimensions);
    array init = make_vector(&seed, type, 1);
    set(&init, 0, (double)pick(&seed, -1, 1));
    for (int64_t i = -p.input.origin; i < p.input.length - p.input.origin; i++)
      if (descriptor.combine == TH_RT_COMBINE_MULTIPLY) // keeps long products exact
        set(&p.input, i, get(&p.input, i) < 0 ? -1 : 1);
    array expected = reduce_by_plain_loops(&p, descriptor.combine, get(&init, 0));
    th_rt_env env = threaded_env(pool, pick(&seed, 1, 2));
    KERNEL(_i, th_rt_reduce_window)
    (&env, &descriptor, element(&p.windows, 0), element(&p.input, 0), element(&init, 0));
    assert_same(&p.windows, &expected, trial);
    free(expected.storage);
    free(init.storage);
    free(p.input.storage);
    free(p.windows.storage);
  }
  th_rt_pool_destroy(pool);
}

// Window by window, this would be 10^13 additions.
ISA_TEST(cumulative_sums_take_linear_time) {
  enum { SIZE = 1 << 22 };
  int32_t *ones = malloc(SIZE * sizeof *ones), *sums = malloc(SIZE * sizeof *sums), zero = 0;
  for (int i = 0; i < SIZE; i++)
    ones[i] = 1;
  for (int backward = 0; backward < 2; backward++) {
    th_rt_reduce_window_descriptor descriptor = {
        TH_RT_NUMBER_I32,
        TH_RT_COMBINE_ADD,
        1,
        {{SIZE, 1, SIZE, 1, SIZE, 1, backward ? 0 : SIZE - 1, 1, 1}}};
    KERNEL(_i, th_rt_reduce_window)(&(th_rt_env){0}, &descriptor, sums, ones, &zero);
    ck_assert_int_eq(sums[0], backward ? SIZE : 1);
    ck_assert_int_eq(sums[SIZE - 1], backward ? 1 : SIZE);
  }
  free(ones);
  free(sums);
}

static bool keeps(int64_t select, double kept, double next) {
  switch (select) {
  case TH_RT_SELECT_GE: return kept >= next;
  case TH_RT_SELECT_GT: return kept > next;
  case TH_RT_SELECT_LE: return kept <= next;
  default: return kept < next;
  }
}

static void scatter_by_plain_loops(const problem *p, int64_t select, double init, array *result) {
  int64_t at[ARRAY_MAX_RANK] = {0}, tap[ARRAY_MAX_RANK] = {0}, index[ARRAY_MAX_RANK] = {0};
  for (int64_t left = count_indices(p->rank, result->sizes); left; left--) {
    set(result, offset_of(result, at), init);
    next_index(p->rank, result->sizes, at);
  }
  for (int64_t left = count_indices(p->rank, p->windows.sizes); left; left--) {
    bool found = false;
    double kept = 0;
    int64_t place = 0;
    for (int64_t taps = count_indices(p->rank, p->window_sizes); taps; taps--) {
      if (locate(p, at, tap, index)) {
        double next = get(&p->input, offset_of(&p->input, index));
        if (!found || !keeps(select, kept, next)) {
          found = true;
          kept = next;
          place = offset_of(result, index);
        }
      }
      next_index(p->rank, p->window_sizes, tap);
    }
    if (found)
      set(result, place, get(result, place) + get(&p->windows, offset_of(&p->windows, at)));
    next_index(p->rank, p->windows.sizes, at);
  }
}

ISA_TEST(select_and_scatter_agrees_with_plain_loops) {
  th_rt_pool *pool = th_rt_pool_create(2);
  uint64_t seed = 5;
  for (int trial = 0; trial < TRIALS * 3 / 5; trial++) {
    int64_t type = one_in(&seed, 2) ? TH_RT_NUMBER_F32 : trial % 4;
    problem p = pick_problem(&seed, type, false);
    array got = make_array(&seed, type, p.rank, p.input.sizes, one_in(&seed, 2));
    array expected = copy_array(&got), init = make_vector(&seed, type, 1);
    // Thirds make a sum depend on its order.
    int64_t at[ARRAY_MAX_RANK] = {0};
    for (int64_t left = count_indices(p.rank, p.windows.sizes); left; left--) {
      int64_t offset = offset_of(&p.windows, at);
      if (type == TH_RT_NUMBER_F32)
        set(&p.windows, offset, get(&p.windows, offset) / 3);
      next_index(p.rank, p.windows.sizes, at);
    }
    th_rt_select_and_scatter_descriptor descriptor = {
        .type = type, .select = pick(&seed, 0, 3), .rank = p.rank};
    memcpy(descriptor.dimensions, p.dimensions, sizeof p.dimensions);
    memcpy(descriptor.scattered_strides, got.strides, sizeof descriptor.scattered_strides);
    scatter_by_plain_loops(&p, descriptor.select, get(&init, 0), &expected);
    th_rt_env env = threaded_env(pool, pick(&seed, 1, 2));
    KERNEL(_i, th_rt_select_and_scatter)
    (&env, &descriptor, element(&got, 0), element(&p.input, 0), element(&p.windows, 0),
     element(&init, 0));
    assert_same(&got, &expected, trial);
    free(got.storage);
    free(expected.storage);
    free(init.storage);
    free(p.input.storage);
    free(p.windows.storage);
  }
  th_rt_pool_destroy(pool);
}
