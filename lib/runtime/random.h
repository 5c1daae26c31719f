// Random bits as XLA makes them, and random numbers as TensorFlow does. Results are dense.
#ifndef TINYHLO_RUNTIME_RANDOM_H
#define TINYHLO_RUNTIME_RANDOM_H

#include "runtime/env.h"

// XLA's DEFAULT algorithm is Philox.
enum { TH_RT_PHILOX, TH_RT_THREE_FRY };

typedef struct th_rt_random_bits_descriptor {
  int64_t algorithm;
  int64_t state_words;   // of 64 bits: 2 or 3
  int64_t element_bytes; // 1, 2, 4 or 8
  int64_t spare_bits;    // the high bits of a narrower element, which are left 0
  int64_t rank;
  int64_t sizes[TH_RT_MAX_RANK]; // only `rank` are read
} th_rt_random_bits_descriptor;

// stablehlo.rng_bit_generator. `new_state` may be `state`.
TH_RT_KERNEL void th_rt_random_bits(th_rt_env *env, const th_rt_random_bits_descriptor *descriptor,
                                    void *new_state, void *out, const void *state);

enum {
  TH_RT_UNIFORM_INTEGER,
  TH_RT_UNIFORM_FLOAT,
  TH_RT_NORMAL_FLOAT,
  TH_RT_TRUNCATED_NORMAL_FLOAT
};

typedef struct th_rt_random_descriptor {
  int64_t distribution; // TH_RT_UNIFORM_INTEGER, ...
  int64_t element_bytes;
  int64_t spare_bits;   // the high bits of a narrower integer, which are left 0
  int64_t float_format; // TH_RT_FLOAT_FORMAT of a float of 1 or 2 bytes
  int64_t count;
  // If both seeds are 0 the stream comes from env->seed and the count in env->draws.
  int64_t seed, seed2;
  // An op with seeds that may run again within a call uses that count too. One that cannot gives
  // TensorFlow's values on every call, whatever ran before it.
  int64_t runs_once;
} th_rt_random_descriptor;

// stablehlo.rng: uniform on [a, b), or normal with mean a and deviation b. `a` and `b` are one
// element each. A boolean is uniform as an integer of one byte.
TH_RT_KERNEL void th_rt_random(th_rt_env *env, const th_rt_random_descriptor *descriptor, void *out,
                               const void *a, const void *b);

#endif
