// Random bits as XLA makes them, and random numbers as TensorFlow does. Results are dense.
#ifndef TINYHLO_RUNTIME_RANDOM_H
#define TINYHLO_RUNTIME_RANDOM_H

#include "runtime/env.h"
#include "runtime/random_draws.h"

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

// How many elements and blocks the op makes. Threefry's pairs of narrow words lie along a dimension
// of the size `split` and the stride `inner`.
typedef struct {
  int64_t count, blocks, split, inner;
} th_rt_bits_layout;

TH_RT_KERNEL th_rt_bits_layout th_rt_lay_out_bits(const th_rt_random_bits_descriptor *descriptor);

// stablehlo.rng_bit_generator. `new_state` may be `state`.
TH_RT_KERNEL void th_rt_random_bits(th_rt_env *env, const th_rt_random_bits_descriptor *descriptor,
                                    void *new_state, void *out, const void *state);

// The stream for this run of an rng op.
TH_RT_KERNEL th_rt_stream th_rt_next_stream(th_rt_env *env,
                                            const th_rt_random_descriptor *descriptor);

// stablehlo.rng: uniform on [a, b), or normal with mean a and deviation b. `a` and `b` are one
// element each. A boolean is uniform as an integer of one byte.
TH_RT_KERNEL void th_rt_random(th_rt_env *env, const th_rt_random_descriptor *descriptor, void *out,
                               const void *a, const void *b);

#endif
