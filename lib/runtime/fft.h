// Fourier transforms of any length, in O(n log n), over the last one to three dimensions of a dense
// tensor. A complex element is its real part followed by its imaginary part.
#ifndef TINYHLO_RUNTIME_FFT_H
#define TINYHLO_RUNTIME_FFT_H

#include "runtime/env.h"

enum { TH_RT_FFT, TH_RT_IFFT, TH_RT_RFFT, TH_RT_IRFFT };

typedef struct th_rt_fft_descriptor {
  int64_t kind;       // TH_RT_FFT, ...
  int64_t part_bytes; // 4 or 8: the size of a real number
  int64_t batch;      // the product of the leading dimensions
  int64_t rank;
  int64_t lengths[3]; // `fft_length`; the complex side of a real transform has last / 2 + 1
} th_rt_fft_descriptor;

enum { TH_RT_FFT_SLOTS = 8, TH_RT_FFT_LARGEST_RADIX = 31 };

// The length that is really transformed: `length` if its prime factors are small, else a power of
// two that holds Bluestein's convolution.
static inline int64_t th_rt_fft_work_length(int64_t length) {
  int64_t rest = length, padded = 1;
  for (int64_t factor = 2; factor <= TH_RT_FFT_LARGEST_RADIX; factor++)
    while (rest > 1 && rest % factor == 0)
      rest /= factor;
  if (rest <= 1)
    return length;
  while (padded < 2 * length - 1)
    padded *= 2;
  return padded;
}

// How many lines can be transformed at once.
static inline int64_t th_rt_fft_slots(const th_rt_fft_descriptor *descriptor) {
  return descriptor->rank > 1 ? TH_RT_FFT_SLOTS : th_rt_min(descriptor->batch, TH_RT_FFT_SLOTS);
}

// Scratch starts with three tables and two lines a slot, of complex doubles.
static inline int64_t th_rt_fft_work_bytes(const th_rt_fft_descriptor *descriptor) {
  int64_t longest = 0;
  for (int64_t i = 0; i < descriptor->rank; i++)
    longest = th_rt_max(longest, th_rt_fft_work_length(descriptor->lengths[i]));
  return (3 + 2 * th_rt_fft_slots(descriptor)) * longest * 16;
}

// The size of `scratch`, which is aligned to 8 bytes.
static inline int64_t th_rt_fft_scratch_bytes(const th_rt_fft_descriptor *descriptor) {
  int64_t spectrum = descriptor->kind == TH_RT_IRFFT && descriptor->rank > 1
                         ? descriptor->batch * (descriptor->lengths[descriptor->rank - 1] / 2 + 1)
                         : 0;
  for (int64_t i = 0; i + 1 < descriptor->rank; i++)
    spectrum *= descriptor->lengths[i];
  return th_rt_fft_work_bytes(descriptor) + spectrum * 2 * descriptor->part_bytes;
}

// `out` must not overlap `in`.
TH_RT_KERNEL void th_rt_fft(th_rt_env *env, const th_rt_fft_descriptor *descriptor, void *out,
                            const void *in, void *scratch);

#endif
