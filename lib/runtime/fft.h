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

enum {
  TH_RT_FFT_LARGEST_RADIX = 31,
  TH_RT_FFT_SLOTS = 8,               // the most threads that can share a transform
  TH_RT_FFT_GROUP = 4,               // lines that are transformed together
  TH_RT_FFT_LONGEST_IN_GROUP = 4096, // longer ones would overflow the second cache
  TH_RT_FFT_PADDING = 8,             // doubles in the widest register
};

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

// The size of dimension `d` on the complex side.
static inline int64_t th_rt_fft_spectrum_length(const th_rt_fft_descriptor *descriptor, int64_t d) {
  int is_real = descriptor->kind >= TH_RT_RFFT && d == descriptor->rank - 1;
  return is_real ? descriptor->lengths[d] / 2 + 1 : descriptor->lengths[d];
}

// How the pass over one dimension uses scratch: four tables of complex doubles, and then slots. A
// slot has two copies of a group of lines, each as a plane of real parts and one of imaginary
// parts.
typedef struct th_rt_fft_layout {
  int64_t length, work_length; // a real transform of even length is a complex one of half that
  int64_t lines, group, slots;
  int64_t table_entries, plane;
} th_rt_fft_layout;

static inline th_rt_fft_layout th_rt_fft_lay_out(const th_rt_fft_descriptor *descriptor,
                                                 int64_t d) {
  int64_t length = descriptor->lengths[d], lines = descriptor->batch;
  if (descriptor->kind >= TH_RT_RFFT && d == descriptor->rank - 1 && length % 2 == 0)
    length /= 2;
  for (int64_t other = 0; other < descriptor->rank; other++)
    lines *= other == d ? 1 : th_rt_fft_spectrum_length(descriptor, other);
  int64_t work = th_rt_fft_work_length(length);
  int64_t group = lines > 1 && work <= TH_RT_FFT_LONGEST_IN_GROUP ? TH_RT_FFT_GROUP : 1;
  int64_t padded = th_rt_divide_up((work + 1) * group, TH_RT_FFT_PADDING) + 1;
  return (th_rt_fft_layout){.length = length,
                            .work_length = work,
                            .lines = lines,
                            .group = group,
                            .slots = th_rt_min(th_rt_divide_up(lines, group), TH_RT_FFT_SLOTS),
                            .table_entries = 4 * (work + 1),
                            .plane = padded * TH_RT_FFT_PADDING};
}

static inline int64_t th_rt_fft_work_bytes(const th_rt_fft_descriptor *descriptor) {
  int64_t most = 0;
  for (int64_t d = 0; d < descriptor->rank; d++) {
    th_rt_fft_layout layout = th_rt_fft_lay_out(descriptor, d);
    most = th_rt_max(most, 16 * (layout.table_entries + 2 * layout.slots * layout.plane));
  }
  return most;
}

// The size of `scratch`, which is aligned to 8 bytes.
static inline int64_t th_rt_fft_scratch_bytes(const th_rt_fft_descriptor *descriptor) {
  int64_t spectrum =
      descriptor->kind == TH_RT_IRFFT && descriptor->rank > 1 ? descriptor->batch : 0;
  for (int64_t d = 0; d < descriptor->rank; d++)
    spectrum *= th_rt_fft_spectrum_length(descriptor, d);
  return th_rt_fft_work_bytes(descriptor) + spectrum * 2 * descriptor->part_bytes;
}

// `out` must not overlap `in`.
TH_RT_KERNEL void TH_RT_NAME(th_rt_fft)(th_rt_env *env, const th_rt_fft_descriptor *descriptor,
                                        void *out, const void *in, void *scratch);

#endif
