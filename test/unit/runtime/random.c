#include "runtime/random.h"

#include "buffers.h"
#include "runtime/float_format.h"

#include <math.h>

// What XLA gives, through jax.lax.rng_bit_generator, from a counter that is about to wrap.
static const struct {
  th_rt_random_bits_descriptor descriptor;
  uint64_t blocks;
  uint32_t hash;
} from_xla[] = {
    {{TH_RT_PHILOX, 2, 4, 0, 0, {0}}, 1, 0x447fbf},
    {{TH_RT_PHILOX, 2, 4, 0, 3, {3, 5, 3}}, 12, 0x553f0d7a},
    {{TH_RT_PHILOX, 2, 4, 0, 3, {3, 4, 2}}, 6, 0x16d11468},
    {{TH_RT_PHILOX, 2, 8, 0, 1, {7}}, 4, 0x93a2465e},
    {{TH_RT_PHILOX, 2, 2, 0, 2, {5, 3}}, 4, 0x4ce3ebf2},
    {{TH_RT_PHILOX, 2, 1, 0, 2, {3, 6}}, 5, 0x3b5d51ad},
    {{TH_RT_THREE_FRY, 2, 4, 0, 0, {0}}, 1, 0x29f7e2},
    {{TH_RT_THREE_FRY, 2, 4, 0, 3, {3, 5, 3}}, 27, 0xa2b33ae8},
    {{TH_RT_THREE_FRY, 2, 4, 0, 3, {3, 4, 2}}, 12, 0x2e1bfa5f},
    {{TH_RT_THREE_FRY, 2, 8, 0, 1, {7}}, 7, 0x5284d7d6},
    {{TH_RT_THREE_FRY, 2, 2, 0, 2, {5, 3}}, 9, 0xf96bb8ed},
    {{TH_RT_THREE_FRY, 2, 1, 0, 2, {3, 6}}, 9, 0x87f0a1bb},
};

LOOP_TEST(bits_are_xlas, COUNT_OF(from_xla)) {
  const th_rt_random_bits_descriptor *descriptor = &from_xla[_i].descriptor;
  uint64_t state[2] = {0x123456789abcdef, UINT64_MAX - 1};
  int64_t bytes = descriptor->element_bytes;
  for (int d = 0; d < descriptor->rank; d++)
    bytes *= descriptor->sizes[d];
  uint8_t *out = guarded(bytes);
  th_rt_random_bits(&BACKWARDS_ENV, descriptor, state, out, state);
  uint32_t hash = 0;
  for (int64_t i = 0; i < bytes; i++)
    hash = hash * 31 + out[i];
  ck_assert_uint_eq(hash, from_xla[_i].hash);
  ck_assert_uint_eq(state[0], 0x123456789abcdef);
  ck_assert_uint_eq(state[1], from_xla[_i].blocks - 2);
}

enum { COUNT = 20001 };
static const float zero = 0, one = 1;

TEST(a_seeded_op_first_gives_the_low_bits_of_philox) {
  static uint32_t words[COUNT];
  static float values[COUNT];
  uint64_t state[3] = {87654321, 0, 42};
  th_rt_env env = BACKWARDS_ENV;
  env.seed = env.draws = 5;
  th_rt_random_bits(&env, &(th_rt_random_bits_descriptor){TH_RT_PHILOX, 3, 4, 0, 1, {COUNT}}, state,
                    words, state);
  th_rt_random(&env,
               &(th_rt_random_descriptor){TH_RT_UNIFORM_FLOAT, 4, 0, 0, COUNT, 87654321, 42, 1},
               values, &zero, &one);
  for (int i = 0; i < COUNT; i++)
    REQUIRE(values[i] == (float)(words[i] & 0x7fffff) * 0x1p-23f, "element %d", i);
}

static float draw(th_rt_env *env) {
  th_rt_random_descriptor descriptor = {TH_RT_UNIFORM_FLOAT, 4, .count = 1};
  float value;
  th_rt_random(env, &descriptor, &value, &zero, &one);
  return value;
}

TEST(streams_differ_between_seeds_calls_and_draws) {
  th_rt_env env = {0};
  float values[] = {draw(&(th_rt_env){0}), draw(&(th_rt_env){.seed = 1}),
                    draw(&(th_rt_env){.calls_made = 1}), 0};
  ck_assert_float_eq(draw(&env), values[0]);
  values[3] = draw(&env);
  for (int i = 0; i < COUNT_OF(values); i++)
    for (int j = 0; j < i; j++)
      ck_assert_float_ne(values[i], values[j]);
}

// The values are those of TensorFlow 2.19.
TEST(a_seeded_op_moves_on_as_in_tensorflow) {
  const int32_t least = 0, limit = 100, expected[3][3] = {{62, 36, 53}, {97, 23, 49}, {72, 93, 26}};
  th_rt_random_descriptor descriptor = {TH_RT_UNIFORM_INTEGER, 4, .count = 3, .seed = 3, .seed2 = 9,
                                        .runs_once = 1};
  for (int call = 0; call < 3; call++) {
    int32_t values[3];
    th_rt_random(&(th_rt_env){.calls_made = call}, &descriptor, values, &least, &limit);
    ck_assert_mem_eq(values, expected[call], sizeof values);
  }
}

TEST(narrow_floats_never_reach_the_upper_end) {
  static uint16_t values[COUNT];
  const int bf16 = TH_RT_FLOAT_FORMAT(8, 7, 127, TH_RT_IEEE);
  const uint16_t a = (uint16_t)th_rt_encode_float(bf16, 100), b = a + 3;
  th_rt_random(&BACKWARDS_ENV,
               &(th_rt_random_descriptor){TH_RT_UNIFORM_FLOAT, 2, 0, bf16, .count = COUNT}, values,
               &a, &b);
  int seen = 0;
  for (int i = 0; i < COUNT; i++)
    seen |= values[i] >= a && values[i] < b ? 1 << (values[i] - a) : -1;
  ck_assert_int_eq(seen, 7);
}

TEST(integers_cover_their_range_evenly) {
  int8_t *values = guarded(COUNT), a = -2, b = 3;
  int counts[5] = {0};
  th_rt_random(&BACKWARDS_ENV, &(th_rt_random_descriptor){TH_RT_UNIFORM_INTEGER, 1, .count = COUNT},
               values, &a, &b);
  for (int i = 0; i < COUNT; i++) {
    REQUIRE(values[i] >= a && values[i] < b, "%d is out of range", values[i]);
    counts[values[i] - a]++;
  }
  for (int i = 0; i < 5; i++)
    ck_assert_double_eq_tol(counts[i], COUNT / 5.0, 200);
}

TEST(normals_have_their_mean_and_deviation) {
  double *values = guarded(COUNT * 8), mean = 5, deviation = 2, sum = 0, squares = 0;
  th_rt_random(&BACKWARDS_ENV, &(th_rt_random_descriptor){TH_RT_NORMAL_FLOAT, 8, .count = COUNT},
               values, &mean, &deviation);
  for (int i = 0; i < COUNT; i++) {
    sum += values[i];
    squares += (values[i] - mean) * (values[i] - mean);
  }
  ck_assert_double_eq_tol(sum / COUNT, mean, 0.05);
  ck_assert_double_eq_tol(sqrt(squares / COUNT), deviation, 0.05);
}
