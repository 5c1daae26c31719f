// Two counter-based generators, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3".
// A block of bits depends only on the key and its own number, so blocks are made in any order.
#include "runtime/random.h"

#include "runtime/float_format.h"

#include <math.h>

typedef struct {
  uint64_t key, counter_low, counter_high;
} th_rt_stream;

// Philox4x32-10.
static void th_rt_philox(th_rt_stream stream, uint64_t block, uint32_t words[4]) {
  uint64_t low = stream.counter_low + block, high = stream.counter_high + (low < block);
  uint32_t a = (uint32_t)low, b = (uint32_t)(low >> 32), c = (uint32_t)high;
  uint32_t d = (uint32_t)(high >> 32);
  TH_RT_UNROLL(10)
  for (uint32_t round = 0; round < 10; round++) {
    uint64_t first = UINT64_C(0xd2511f53) * a, second = UINT64_C(0xcd9e8d57) * c;
    a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)stream.key + round * 0x9e3779b9u);
    b = (uint32_t)second;
    c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(stream.key >> 32) + round * 0xbb67ae85u);
    d = (uint32_t)first;
  }
  words[0] = a;
  words[1] = b;
  words[2] = c;
  words[3] = d;
}

// Threefry2x32-20.
static uint64_t th_rt_threefry(th_rt_stream stream, uint64_t block) {
  static const int turns[8] = {13, 15, 26, 6, 17, 29, 16, 24};
  uint32_t keys[3] = {(uint32_t)stream.key, (uint32_t)(stream.key >> 32), 0x1bd11bda};
  keys[2] ^= keys[0] ^ keys[1];
  uint64_t counter = stream.counter_low + block;
  uint32_t a = (uint32_t)counter + keys[0], b = (uint32_t)(counter >> 32) + keys[1];
  TH_RT_UNROLL(20)
  for (uint32_t round = 0; round < 20; round++) {
    a += b;
    b = (b << turns[round % 8] | b >> (32 - turns[round % 8])) ^ a;
    if (round % 4 == 3) {
      a += keys[(round / 4 + 1) % 3];
      b += keys[(round / 4 + 2) % 3] + round / 4 + 1;
    }
  }
  return (uint64_t)b << 32 | a;
}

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
  int64_t element_bytes, count;
  int64_t split, inner; // the size of the dimension that Threefry's pairs lie along, and its stride
} th_rt_bits_job;

static void th_rt_philox_blocks(void *closure, int64_t begin, int64_t end) {
  const th_rt_bits_job job = *(const th_rt_bits_job *)closure;
  int64_t words_each = job.element_bytes == 8 ? 2 : 1, per_block = 4 / words_each;
  for (int64_t block = begin; block < end; block++) {
    uint32_t words[4];
    th_rt_philox(job.stream, block, words);
    for (int64_t i = 0, at = block * per_block; i < 4 && at < job.count; i += words_each, at++)
      th_rt_store_bits(job.out, at, job.element_bytes, (uint64_t)words[i | 1] << 32 | words[i]);
  }
}

static void th_rt_threefry_blocks(void *closure, int64_t begin, int64_t end) {
  const th_rt_bits_job job = *(const th_rt_bits_job *)closure;
  int64_t pairs = th_rt_divide_up(job.split, 2);
  for (int64_t block = begin; block < end; block++) {
    uint64_t bits = th_rt_threefry(job.stream, block);
    if (job.element_bytes == 8) {
      th_rt_store_bits(job.out, block, 8, bits);
      continue;
    }
    int64_t line = block / job.inner, first = line % pairs * 2;
    int64_t at = (line / pairs * job.split + first) * job.inner + block % job.inner;
    th_rt_store_bits(job.out, at, job.element_bytes, bits);
    if (first + 1 < job.split)
      th_rt_store_bits(job.out, at + job.inner, job.element_bytes, bits >> 32);
  }
}

// XLA lays Threefry's pairs of words along the first even dimension, or else the largest.
static void th_rt_choose_split(th_rt_bits_job *job,
                               const th_rt_random_bits_descriptor *descriptor) {
  job->split = job->inner = 1;
  for (int64_t d = 0, stride = job->count; d < descriptor->rank && job->split % 2; d++) {
    int64_t size = descriptor->sizes[d];
    stride /= size;
    if (size % 2 == 0 || size > job->split) {
      job->split = size;
      job->inner = stride;
    }
  }
}

TH_RT_KERNEL void th_rt_random_bits(th_rt_env *env, const th_rt_random_bits_descriptor *descriptor,
                                    void *new_state, void *out, const void *state) {
  uint64_t words[3];
  memcpy(words, state, descriptor->state_words * sizeof *words);
  if (descriptor->state_words < 3)
    words[2] = words[0];
  th_rt_bits_job job = {{words[0], words[1], words[2]}, out, descriptor->element_bytes, 1, 1, 1};
  for (int64_t d = 0; d < descriptor->rank; d++)
    job.count *= descriptor->sizes[d];

  int is_philox = descriptor->algorithm == TH_RT_PHILOX;
  int64_t blocks = job.count;
  if (is_philox) {
    blocks = th_rt_divide_up(job.count, job.element_bytes == 8 ? 2 : 4);
  } else if (job.element_bytes < 8 && job.count > 0) {
    th_rt_choose_split(&job, descriptor);
    blocks = job.count / job.split * th_rt_divide_up(job.split, 2);
  }
  th_rt_parallel_if_costly(env, is_philox ? th_rt_philox_blocks : th_rt_threefry_blocks, &job,
                           blocks, blocks * 32);
  for (int64_t i = 0; descriptor->spare_bits && i < job.count; i++)
    ((uint8_t *)out)[i] &= 0xff >> descriptor->spare_bits;
  words[1] += (uint64_t)blocks;
  words[2] += is_philox && words[1] < (uint64_t)blocks;
  memcpy(new_state, words, descriptor->state_words * sizeof *words);
}

// --------------------------------------------------------------------------------------------- rng

typedef struct {
  const th_rt_random_descriptor *descriptor;
  th_rt_stream stream;
  void *out;
  uint64_t a, b;      // their bits
  int64_t words_each; // 1 or 2
} th_rt_random_job;

static double th_rt_random_decode(const th_rt_random_descriptor *descriptor, uint64_t bits) {
  float single;
  memcpy(&single, &bits, sizeof single);
  return descriptor->element_bytes == 8 ? th_rt_double_from_bits(bits)
         : descriptor->element_bytes == 4
             ? single
             : th_rt_decode_float((int)descriptor->float_format, (uint32_t)bits);
}

static uint64_t th_rt_random_encode(const th_rt_random_descriptor *descriptor, double value) {
  uint64_t bits = 0;
  float single = (float)value;
  if (descriptor->element_bytes == 8)
    memcpy(&bits, &value, sizeof value);
  else if (descriptor->element_bytes == 4)
    memcpy(&bits, &single, sizeof single);
  else
    bits = th_rt_encode_float((int)descriptor->float_format, value);
  return bits;
}

// In [0, 1): the low bits as the mantissa of a number in [1, 2), minus 1.
static double th_rt_unit_interval(uint64_t bits, int mantissa_bits) {
  uint64_t mantissa = bits << (52 - mantissa_bits) & TH_RT_DOUBLE_MANTISSA;
  return th_rt_double_from_bits(UINT64_C(1023) << 52 | mantissa) - 1;
}

// Each of these turns two draws into the bits of two elements.
static void th_rt_uniform_integers(const th_rt_random_job *job, uint64_t pair[2]) {
  uint64_t mask =
      UINT64_MAX >> (64 - 8 * job->descriptor->element_bytes + job->descriptor->spare_bits);
  uint64_t range = (job->b - job->a) & mask;
  for (int i = 0; i < 2; i++)
    pair[i] = (job->a + (range ? pair[i] % range : 0)) & mask;
}

static void th_rt_uniform_floats(const th_rt_random_job *job, uint64_t pair[2]) {
  const th_rt_random_descriptor *descriptor = job->descriptor;
  double a = th_rt_random_decode(descriptor, job->a), b = th_rt_random_decode(descriptor, job->b);
  int mantissa_bits = descriptor->element_bytes == 8 ? 52
                      : descriptor->element_bytes == 4
                          ? 23
                          : th_rt_mantissa_bits((int)descriptor->float_format);
  for (int i = 0; i < 2; i++) {
    double half = (b / 2 - a / 2) * th_rt_unit_interval(pair[i], mantissa_bits); // cannot overflow
    pair[i] = th_rt_random_encode(descriptor, a + half + half);
    if (th_rt_random_decode(descriptor, pair[i]) >= b) // rounded up to the open end
      pair[i] = job->a;
  }
}

// Two numbers of mean 0 and deviation 1, by Box and Muller's method.
static void th_rt_standard_normals(const th_rt_random_job *job, const uint64_t pair[2],
                                   double out[2]) {
  int mantissa_bits = job->descriptor->element_bytes == 8 ? 52 : 23;
  double radius = sqrt(-2 * log(fmax(th_rt_unit_interval(pair[0], mantissa_bits), 1e-7)));
  double angle = 6.283185307179586 * th_rt_unit_interval(pair[1], mantissa_bits);
  out[0] = radius * sin(angle);
  out[1] = radius * cos(angle);
}

static uint64_t th_rt_scale_normal(const th_rt_random_job *job, double standard) {
  const th_rt_random_descriptor *descriptor = job->descriptor;
  return th_rt_random_encode(descriptor, th_rt_random_decode(descriptor, job->a) +
                                             standard * th_rt_random_decode(descriptor, job->b));
}

static void th_rt_normal_floats(const th_rt_random_job *job, uint64_t pair[2]) {
  double standard[2];
  th_rt_standard_normals(job, pair, standard);
  for (int i = 0; i < 2; i++)
    pair[i] = th_rt_scale_normal(job, standard[i]);
}

// The four or two draws of a block. As in TensorFlow, an integer has its low word first, and a
// double its high word.
static void th_rt_draw_block(const th_rt_random_job *job, uint64_t block, uint64_t draws[4]) {
  uint32_t words[4];
  th_rt_philox(job->stream, block, words);
  int high = job->descriptor->distribution == TH_RT_UNIFORM_INTEGER;
  for (int i = 0; i < 4; i++)
    draws[i] = words[i];
  for (int i = 0; i < 2 && job->words_each == 2; i++)
    draws[i] = (uint64_t)words[2 * i + high] << 32 | words[2 * i + 1 - high];
}

static void th_rt_random_blocks(void *closure, int64_t begin, int64_t end) {
  const th_rt_random_job *job = closure;
  const th_rt_random_descriptor *descriptor = job->descriptor;
  int64_t per_block = 4 / job->words_each;
  for (int64_t block = begin; block < end; block++) {
    uint64_t draws[4];
    th_rt_draw_block(job, block, draws);
    for (int64_t i = 0; i < per_block; i += 2) {
      if (descriptor->distribution == TH_RT_UNIFORM_INTEGER)
        th_rt_uniform_integers(job, draws + i);
      else if (descriptor->distribution == TH_RT_UNIFORM_FLOAT)
        th_rt_uniform_floats(job, draws + i);
      else
        th_rt_normal_floats(job, draws + i);
    }
    for (int64_t i = 0, at = block * per_block; i < per_block && at < descriptor->count; i++, at++)
      th_rt_store_bits(job->out, at, descriptor->element_bytes, draws[i]);
  }
}

// Draws again where a number lies two deviations out or more. As in TensorFlow, the elements that
// one block would give form a group, which has 64 blocks of the stream for each.
static void th_rt_truncated_normal_groups(void *closure, int64_t begin, int64_t end) {
  const th_rt_random_job *job = closure;
  int64_t per_block = 4 / job->words_each;
  for (int64_t group = begin; group < end; group++) {
    int64_t at = group * per_block, limit = at + per_block;
    limit = limit < job->descriptor->count ? limit : job->descriptor->count;
    for (uint64_t block = 64 * (uint64_t)at; at < limit; block++) {
      uint64_t draws[4];
      double standard[4];
      th_rt_draw_block(job, block, draws);
      for (int64_t i = 0; i < per_block; i += 2)
        th_rt_standard_normals(job, draws + i, standard + i);
      for (int64_t i = 0; i < per_block && at < limit; i++)
        if (fabs(standard[i]) < 2)
          th_rt_store_bits(job->out, at++, job->descriptor->element_bytes,
                           th_rt_scale_normal(job, standard[i]));
    }
  }
}

// One-to-one, and 0 stays 0, so the first run of the first call keeps the seeds as they are.
static uint64_t th_rt_scramble(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

TH_RT_KERNEL void th_rt_random(th_rt_env *env, const th_rt_random_descriptor *descriptor, void *out,
                               const void *a, const void *b) {
  th_rt_random_job job = {descriptor, {descriptor->seed, 0, descriptor->seed2}, out, 0, 0, 1};
  int is_seeded = descriptor->seed || descriptor->seed2;
  // Compiled code may leave out an op that draws nothing.
  uint64_t run = !descriptor->count || (is_seeded && descriptor->runs_once) ? 0 : env->draws++;
  if (!is_seeded)
    job.stream = (th_rt_stream){env->seed, 0, ~run};
  if (is_seeded && descriptor->runs_once) // TensorFlow moves on by 256 blocks for each element
    job.stream.counter_low = env->calls_made * (uint64_t)descriptor->count * 256;
  else
    job.stream.counter_high +=
        th_rt_scramble(env->calls_made + th_rt_scramble(is_seeded ? run : 0));
  memcpy(&job.a, a, descriptor->element_bytes);
  memcpy(&job.b, b, descriptor->element_bytes);
  // A second word makes a narrower integer more evenly spread, but TensorFlow's seeds mean one.
  if (descriptor->element_bytes == 8 ||
      (descriptor->distribution == TH_RT_UNIFORM_INTEGER && !is_seeded))
    job.words_each = 2;
  int64_t blocks = th_rt_divide_up(descriptor->count, 4 / job.words_each);
  int truncates = descriptor->distribution == TH_RT_TRUNCATED_NORMAL_FLOAT;
  th_rt_parallel_if_costly(env, truncates ? th_rt_truncated_normal_groups : th_rt_random_blocks,
                           &job, blocks, blocks * 100);
}
