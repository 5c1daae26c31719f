// The kernels that fill tensors with the generators' blocks.
#include "runtime/random.h"

// Stores the low bytes of `bits`.
TH_RT_INLINE void th_rt_store_bits(void *out, int64_t at, int64_t bytes, uint64_t bits) {
  if (bytes == 4)
    memcpy((char *)out + at * 4, &bits, 4);
  else
    memcpy((char *)out + at * bytes, &bits, bytes);
}

// ------------------------------------------------------------------------------- rng_bit_generator

typedef struct {
  th_rt_stream stream;
  void *out;
  int64_t element_bytes;
  th_rt_bits_layout layout;
} th_rt_bits_job;

static void th_rt_philox_blocks(void *closure, int64_t begin, int64_t end) {
  const th_rt_bits_job job = *(const th_rt_bits_job *)closure;
  int64_t words_each = job.element_bytes == 8 ? 2 : 1, per_block = 4 / words_each;
  for (int64_t block = begin; block < end; block++) {
    uint32_t words[4];
    th_rt_philox(job.stream, block, words);
    for (int64_t i = 0, at = block * per_block; i < 4 && at < job.layout.count;
         i += words_each, at++)
      th_rt_store_bits(job.out, at, job.element_bytes, (uint64_t)words[i | 1] << 32 | words[i]);
  }
}

static void th_rt_threefry_blocks(void *closure, int64_t begin, int64_t end) {
  const th_rt_bits_job job = *(const th_rt_bits_job *)closure;
  int64_t pairs = th_rt_divide_up(job.layout.split, 2);
  for (int64_t block = begin; block < end; block++) {
    uint64_t bits = th_rt_threefry(job.stream, block);
    if (job.element_bytes == 8) {
      th_rt_store_bits(job.out, block, 8, bits);
      continue;
    }
    int64_t line = block / job.layout.inner, first = line % pairs * 2;
    int64_t at =
        (line / pairs * job.layout.split + first) * job.layout.inner + block % job.layout.inner;
    th_rt_store_bits(job.out, at, job.element_bytes, bits);
    if (first + 1 < job.layout.split)
      th_rt_store_bits(job.out, at + job.layout.inner, job.element_bytes, bits >> 32);
  }
}

// XLA lays Threefry's pairs of words along the first even dimension, or else the largest.
TH_RT_KERNEL th_rt_bits_layout th_rt_lay_out_bits(const th_rt_random_bits_descriptor *descriptor) {
  th_rt_bits_layout layout = {1, 0, 1, 1};
  for (int64_t d = 0; d < descriptor->rank; d++)
    layout.count *= descriptor->sizes[d];
  for (int64_t d = 0, stride = layout.count; stride && d < descriptor->rank && layout.split % 2;
       d++) {
    int64_t size = descriptor->sizes[d];
    stride /= size;
    if (size % 2 == 0 || size > layout.split) {
      layout.split = size;
      layout.inner = stride;
    }
  }
  int is_wide = descriptor->element_bytes == 8;
  layout.blocks = descriptor->algorithm == TH_RT_PHILOX
                      ? th_rt_divide_up(layout.count, is_wide ? 2 : 4)
                  : is_wide ? layout.count
                            : layout.count / layout.split * th_rt_divide_up(layout.split, 2);
  return layout;
}

TH_RT_KERNEL void th_rt_random_bits(th_rt_env *env, const th_rt_random_bits_descriptor *descriptor,
                                    void *new_state, void *out, const void *state) {
  uint64_t words[3];
  memcpy(words, state, descriptor->state_words * sizeof *words);
  if (descriptor->state_words < 3)
    words[2] = words[0];
  th_rt_bits_job job = {{words[0], words[1], words[2]},
                        out,
                        descriptor->element_bytes,
                        th_rt_lay_out_bits(descriptor)};
  int is_philox = descriptor->algorithm == TH_RT_PHILOX;
  int64_t blocks = job.layout.blocks;
  th_rt_parallel_if_costly(env, is_philox ? th_rt_philox_blocks : th_rt_threefry_blocks, &job,
                           blocks, blocks * 32);
  for (int64_t i = 0; descriptor->spare_bits && i < job.layout.count; i++)
    ((uint8_t *)out)[i] &= 0xff >> descriptor->spare_bits;
  words[1] += (uint64_t)blocks;
  words[2] += is_philox && words[1] < (uint64_t)blocks;
  memcpy(new_state, words, descriptor->state_words * sizeof *words);
}

// --------------------------------------------------------------------------------------------- rng

typedef struct {
  th_rt_random_job job;
  void *out;
} th_rt_random_fill;

static void th_rt_random_groups(void *closure, int64_t begin, int64_t end) {
  const th_rt_random_fill *fill = closure;
  const th_rt_random_descriptor *descriptor = fill->job.descriptor;
  int64_t each = th_rt_draws_each_block(descriptor);
  for (int64_t group = begin; group < end; group++) {
    uint64_t elements[4];
    th_rt_random_group(&fill->job, group, elements);
    for (int64_t i = 0, at = group * each; i < each && at < descriptor->count; i++, at++)
      th_rt_store_bits(fill->out, at, descriptor->element_bytes, elements[i]);
  }
}

// One-to-one, and 0 stays 0, so the first run of the first call keeps the seeds as they are.
static uint64_t th_rt_scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

TH_RT_KERNEL th_rt_stream th_rt_next_stream(th_rt_env *env,
                                            const th_rt_random_descriptor *descriptor) {
  th_rt_stream stream = {descriptor->seed, 0, descriptor->seed2};
  int is_seeded = descriptor->seed || descriptor->seed2;
  // Compiled code may leave out an op that draws nothing.
  uint64_t run = !descriptor->count || (is_seeded && descriptor->runs_once) ? 0 : env->draws++;
  if (!is_seeded)
    stream = (th_rt_stream){env->seed, 0, ~run};
  if (is_seeded && descriptor->runs_once) // TensorFlow moves on by 256 blocks for each element
    stream.counter_low = env->calls_made * (uint64_t)descriptor->count * 256;
  else
    stream.counter_high += th_rt_scramble(env->calls_made + th_rt_scramble(is_seeded ? run : 0));
  return stream;
}

TH_RT_KERNEL void th_rt_random(th_rt_env *env, const th_rt_random_descriptor *descriptor, void *out,
                               const void *a, const void *b) {
  th_rt_random_fill fill = {{descriptor, th_rt_next_stream(env, descriptor), 0, 0}, out};
  memcpy(&fill.job.a, a, descriptor->element_bytes);
  memcpy(&fill.job.b, b, descriptor->element_bytes);
  int64_t groups = th_rt_divide_up(descriptor->count, th_rt_draws_each_block(descriptor));
  th_rt_parallel_if_costly(env, th_rt_random_groups, &fill, groups, groups * 100);
}
