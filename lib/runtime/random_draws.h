// Two counter-based generators, from Salmon et al., "Parallel random numbers: as easy as 1, 2, 3".
// A block of bits depends only on the key and its own number, so blocks are made in any order.
#ifndef TINYHLO_RUNTIME_RANDOM_DRAWS_H
#define TINYHLO_RUNTIME_RANDOM_DRAWS_H

#include "runtime/float_format.h"

#include <math.h>

typedef struct {
  uint64_t key, counter_low, counter_high;
} th_rt_stream;

// Philox4x32-10.
TH_RT_SMALL void th_rt_philox(th_rt_stream stream, uint64_t block, uint32_t words[4]) {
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
TH_RT_SMALL uint64_t th_rt_threefry(th_rt_stream stream, uint64_t block) {
  TH_RT_TABLE int turns[8] = {13, 15, 26, 6, 17, 29, 16, 24};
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

// ---- Distributions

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

typedef struct {
  const th_rt_random_descriptor *descriptor;
  th_rt_stream stream;
  uint64_t a, b; // their bits
} th_rt_random_job;

TH_RT_SMALL double th_rt_random_decode(const th_rt_random_descriptor *descriptor, uint64_t bits) {
  float single;
  memcpy(&single, &bits, sizeof single);
  return descriptor->element_bytes == 8 ? th_rt_double_from_bits(bits)
         : descriptor->element_bytes == 4
             ? single
             : th_rt_decode_float((int)descriptor->float_format, (uint32_t)bits);
}

TH_RT_SMALL uint64_t th_rt_random_encode(const th_rt_random_descriptor *descriptor, double value) {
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
TH_RT_SMALL double th_rt_unit_interval(uint64_t bits, int mantissa_bits) {
  uint64_t mantissa = bits << (52 - mantissa_bits) & TH_RT_DOUBLE_MANTISSA;
  return th_rt_double_from_bits(UINT64_C(1023) << 52 | mantissa) - 1;
}

// Each of these turns two draws into the bits of two elements.
TH_RT_SMALL void th_rt_uniform_integers(const th_rt_random_job *job, uint64_t pair[2]) {
  uint64_t mask =
      UINT64_MAX >> (64 - 8 * job->descriptor->element_bytes + job->descriptor->spare_bits);
  uint64_t range = (job->b - job->a) & mask;
  for (int i = 0; i < 2; i++)
    pair[i] = (job->a + (range ? pair[i] % range : 0)) & mask;
}

TH_RT_SMALL void th_rt_uniform_floats(const th_rt_random_job *job, uint64_t pair[2]) {
  const th_rt_random_descriptor *descriptor = job->descriptor;
  double a = th_rt_random_decode(descriptor, job->a), b = th_rt_random_decode(descriptor, job->b);
  int mantissa_bits = descriptor->element_bytes == 8 ? 52
                      : descriptor->element_bytes == 4
                          ? 23
                          : th_rt_mantissa_bits((int)descriptor->float_format);
  for (int i = 0; i < 2; i++) {
    double part = (b / 2 - a / 2) * th_rt_unit_interval(pair[i], mantissa_bits); // cannot overflow
    pair[i] = th_rt_random_encode(descriptor, a + part + part);
    if (th_rt_random_decode(descriptor, pair[i]) >= b) // rounded up to the open end
      pair[i] = job->a;
  }
}

// Two numbers of mean 0 and deviation 1, by Box and Muller's method.
TH_RT_SMALL void th_rt_standard_normals(const th_rt_random_job *job, const uint64_t pair[2],
                                        double out[2]) {
  int mantissa_bits = job->descriptor->element_bytes == 8 ? 52 : 23;
  double radius = sqrt(-2 * log(fmax(th_rt_unit_interval(pair[0], mantissa_bits), 1e-7)));
  double angle = 6.283185307179586 * th_rt_unit_interval(pair[1], mantissa_bits);
  out[0] = radius * sin(angle);
  out[1] = radius * cos(angle);
}

TH_RT_SMALL uint64_t th_rt_scale_normal(const th_rt_random_job *job, double standard) {
  const th_rt_random_descriptor *descriptor = job->descriptor;
  return th_rt_random_encode(descriptor, th_rt_random_decode(descriptor, job->a) +
                                             standard * th_rt_random_decode(descriptor, job->b));
}

TH_RT_SMALL void th_rt_normal_floats(const th_rt_random_job *job, uint64_t pair[2]) {
  double standard[2];
  th_rt_standard_normals(job, pair, standard);
  for (int i = 0; i < 2; i++)
    pair[i] = th_rt_scale_normal(job, standard[i]);
}

// A second word makes a narrower integer more evenly spread, but TensorFlow's seeds mean one.
TH_RT_SMALL int th_rt_draws_each_block(const th_rt_random_descriptor *descriptor) {
  int is_seeded = descriptor->seed || descriptor->seed2;
  return descriptor->element_bytes == 8 ||
                 (descriptor->distribution == TH_RT_UNIFORM_INTEGER && !is_seeded)
             ? 2
             : 4;
}

// The four or two draws of a block. As in TensorFlow, an integer has its low word first, and a
// double its high word.
TH_RT_SMALL void th_rt_draw_block(const th_rt_random_job *job, uint64_t block, uint64_t draws[4]) {
  uint32_t words[4];
  th_rt_philox(job->stream, block, words);
  int high = job->descriptor->distribution == TH_RT_UNIFORM_INTEGER;
  for (int i = 0; i < 4; i++)
    draws[i] = words[i];
  for (int i = 0; i < 2 && th_rt_draws_each_block(job->descriptor) == 2; i++)
    draws[i] = (uint64_t)words[2 * i + high] << 32 | words[2 * i + 1 - high];
}

// Draws again where a number lies two deviations out or more. As in TensorFlow, the group has 64
// blocks of the stream for each of its elements.
TH_RT_SMALL void th_rt_truncated_normals(const th_rt_random_job *job, uint64_t group,
                                         uint64_t out[4]) {
  int count = th_rt_draws_each_block(job->descriptor), made = 0;
  for (uint64_t block = 64 * group * count; made < count; block++) {
    uint64_t draws[4];
    double standard[4];
    th_rt_draw_block(job, block, draws);
    for (int i = 0; i < count; i += 2)
      th_rt_standard_normals(job, draws + i, standard + i);
    for (int i = 0; i < count && made < count; i++)
      if (fabs(standard[i]) < 2)
        out[made++] = th_rt_scale_normal(job, standard[i]);
  }
}

// The bits of a *group* of elements: as many as a block has draws.
TH_RT_SMALL void th_rt_random_group(const th_rt_random_job *job, uint64_t group, uint64_t out[4]) {
  int64_t distribution = job->descriptor->distribution;
  if (distribution == TH_RT_TRUNCATED_NORMAL_FLOAT) {
    th_rt_truncated_normals(job, group, out);
    return;
  }
  th_rt_draw_block(job, group, out);
  for (int i = 0; i < th_rt_draws_each_block(job->descriptor); i += 2) {
    if (distribution == TH_RT_UNIFORM_INTEGER)
      th_rt_uniform_integers(job, out + i);
    else if (distribution == TH_RT_UNIFORM_FLOAT)
      th_rt_uniform_floats(job, out + i);
    else
      th_rt_normal_floats(job, out + i);
  }
}

#endif
