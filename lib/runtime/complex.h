// Complex doubles, without C's optional _Complex, and their passage to and from buffers.
#ifndef TINYHLO_RUNTIME_COMPLEX_H
#define TINYHLO_RUNTIME_COMPLEX_H

#include "runtime/kernel.h"

#include <math.h>

typedef struct {
  double re, im;
} th_rt_complex;

TH_RT_INLINE th_rt_complex th_rt_plus(th_rt_complex a, th_rt_complex b) {
  return (th_rt_complex){a.re + b.re, a.im + b.im};
}

TH_RT_INLINE th_rt_complex th_rt_minus(th_rt_complex a, th_rt_complex b) {
  return (th_rt_complex){a.re - b.re, a.im - b.im};
}

TH_RT_INLINE th_rt_complex th_rt_times(th_rt_complex a, th_rt_complex b) {
  return (th_rt_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

TH_RT_INLINE th_rt_complex th_rt_conjugate(th_rt_complex a) { return (th_rt_complex){a.re, -a.im}; }

// Smith's division, which squares neither part of the divisor.
TH_RT_INLINE th_rt_complex th_rt_divided(th_rt_complex a, th_rt_complex b) {
  if (b.im == 0)
    return (th_rt_complex){a.re / b.re, a.im / b.re};
  if (fabs(b.re) < fabs(b.im)) {
    a = (th_rt_complex){a.im, -a.re};
    b = (th_rt_complex){b.im, -b.re};
  }
  double ratio = b.im / b.re, size = b.re + b.im * ratio;
  return (th_rt_complex){(a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size};
}

// Real number `at` of a buffer of floats or doubles.
TH_RT_INLINE double th_rt_get_real(const void *buffer, int64_t at, int64_t part_bytes) {
  return part_bytes == 4 ? ((const float *)buffer)[at] : ((const double *)buffer)[at];
}

TH_RT_INLINE void th_rt_set_real(void *buffer, int64_t at, int64_t part_bytes, double value) {
  if (part_bytes == 4)
    ((float *)buffer)[at] = (float)value;
  else
    ((double *)buffer)[at] = value;
}

// Element `at` of a buffer of real or complex numbers.
TH_RT_INLINE th_rt_complex th_rt_get_number(const void *buffer, int64_t at, int64_t part_bytes,
                                            int64_t is_complex) {
  if (!is_complex)
    return (th_rt_complex){th_rt_get_real(buffer, at, part_bytes), 0};
  return (th_rt_complex){th_rt_get_real(buffer, 2 * at, part_bytes),
                         th_rt_get_real(buffer, 2 * at + 1, part_bytes)};
}

TH_RT_INLINE void th_rt_set_number(void *buffer, int64_t at, int64_t part_bytes, int64_t is_complex,
                                   th_rt_complex value) {
  th_rt_set_real(buffer, is_complex ? 2 * at : at, part_bytes, value.re);
  if (is_complex)
    th_rt_set_real(buffer, 2 * at + 1, part_bytes, value.im);
}

#endif
