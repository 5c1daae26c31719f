// The shape of the strip primitives that divide integers.
//
// A row with one divisor multiplies by its reciprocal, on lanes (Granlund and Montgomery, "Division
// by invariant integers using multiplication"). Any other row takes one element at a time. Signed
// numbers are divided as magnitudes, and a division by zero gives all ones and leaves the dividend.
#ifndef TINYHLO_RUNTIME_STRIP_DIVISION_H
#define TINYHLO_RUNTIME_STRIP_DIVISION_H

#include "runtime/lanes.h"
#include "runtime/strip_loops.h"

// n / d is (t + ((n - t) >> first_shift)) >> second_shift, with t the high half of n * factor.
typedef struct {
  uint64_t factor;
  int first_shift, second_shift;
} th_rt_reciprocal;

TH_RT_INLINE th_rt_reciprocal th_rt_reciprocal_of(uint64_t divisor, int bits) {
  int length = 0; // 2^length is the first power of two that reaches the divisor
  for (int step = 32; step; step /= 2)
    length += (divisor - 1) >> length >> step ? step : 0;
  length += divisor > 1;
  uint64_t rest = (length < 64 ? UINT64_C(1) << length : 0) - divisor, quotient = 0;
  if (divisor <= UINT32_MAX)
    for (int done = 0; done < bits; done += 32, rest = (rest << 32) % divisor)
      quotient = quotient << 32 | (rest << 32) / divisor;
  else
    for (int done = 0; done < bits; done++) {
      uint64_t fits = rest >= divisor - rest;
      quotient = 2 * quotient + fits;
      rest = 2 * rest - (divisor & -fits);
    }
  return (th_rt_reciprocal){quotient + 1, length > 0, length - (length > 0)};
}

TH_RT_INLINE th_rt_vu32 th_rt_high_product_u32(th_rt_vu32 a, uint64_t factor) {
  th_rt_vu64 b = th_rt_splat_u64(factor), even = th_rt_multiply_halves((th_rt_vu64)a, b);
  return (th_rt_vu32)(even >> 32 | (th_rt_multiply_halves((th_rt_vu64)a >> 32, b) >> 32 << 32));
}

TH_RT_INLINE th_rt_vu64 th_rt_high_product_u64(th_rt_vu64 a, uint64_t factor) {
  th_rt_vu64 low = th_rt_splat_u64(factor), high = low >> 32;
  th_rt_vu64 first = th_rt_multiply_halves(a >> 32, low) + (th_rt_multiply_halves(a, low) >> 32);
  th_rt_vu64 second = th_rt_multiply_halves(a, high) + (first & UINT32_MAX);
  return th_rt_multiply_halves(a >> 32, high) + (first >> 32) + (second >> 32);
}

// A sign is all ones for a negative number, and else zero.
#define TH_RT_SIGN_OF(x, bits) (-((x) >> ((bits)-1)) & sign_mask)
#define TH_RT_WITH_SIGN(x, sign) (((x) ^ (sign)) - (sign))

// `sign_mask` is all ones if the numbers are signed.
#define TH_RT_DEFINE_DIVISION(U, bits)                                                             \
  TH_RT_INLINE void th_rt_divide_row_##U(int64_t cols, int64_t splats, th_rt_##U *out,             \
                                         const th_rt_##U *a_at, const th_rt_##U *b_at,             \
                                         th_rt_##U sign_mask, int wants_remainder) {               \
    th_rt_##U a, b;                                                                                \
    int64_t col = 0;                                                                               \
    memcpy(&b, b_at, sizeof b);                                                                    \
    if (splats == 2 && cols >= 16 && b != 0) {                                                     \
      th_rt_##U b_sign = TH_RT_SIGN_OF(b, bits);                                                   \
      th_rt_reciprocal by = th_rt_reciprocal_of(TH_RT_WITH_SIGN(b, b_sign), bits);                 \
      for (; col + TH_RT_LANES(U) <= cols; col += TH_RT_LANES(U)) {                                \
        th_rt_v##U x = th_rt_load_##U(a_at + col), sign = TH_RT_SIGN_OF(x, bits);                  \
        th_rt_v##U n = TH_RT_WITH_SIGN(x, sign), t = th_rt_high_product_##U(n, by.factor);         \
        th_rt_v##U q = (t + ((n - t) >> by.first_shift)) >> by.second_shift;                       \
        q = TH_RT_WITH_SIGN(q, sign ^ b_sign);                                                     \
        th_rt_store_##U(out + col, wants_remainder ? x - q * b : q);                               \
      }                                                                                            \
    }                                                                                              \
    for (; col < cols; col++) {                                                                    \
      memcpy(&a, a_at + (splats & 1 ? 0 : col), sizeof a);                                         \
      memcpy(&b, b_at + (splats & 2 ? 0 : col), sizeof b);                                         \
      th_rt_##U a_sign = TH_RT_SIGN_OF(a, bits), b_sign = TH_RT_SIGN_OF(b, bits), q = -1;          \
      if (b != 0)                                                                                  \
        q = TH_RT_WITH_SIGN(TH_RT_WITH_SIGN(a, a_sign) / TH_RT_WITH_SIGN(b, b_sign),               \
                            a_sign ^ b_sign);                                                      \
      q = wants_remainder ? a - q * b : q;                                                         \
      memcpy(out + col, &q, sizeof q);                                                             \
    }                                                                                              \
  }
TH_RT_DEFINE_DIVISION(u32, 32)
TH_RT_DEFINE_DIVISION(u64, 64)

// T is the type of the elements, and U the unsigned one as wide.
#define TH_RT_DIVISION_STRIP(name, T, U, wants_remainder)                                          \
  TH_RT_STRIP_HEAD(name, 2) {                                                                      \
    TH_RT_FLATTEN_ROWS(2)                                                                          \
    for (int64_t row = 0; row < rows && cols > 0; row++)                                           \
      th_rt_divide_row_##U(cols, splats, (th_rt_##U *)out + row * out_stride,                      \
                           TH_RT_OPERAND_AT(a, U), TH_RT_OPERAND_AT(b, U),                         \
                           (th_rt_##T) - 1 > 0 ? 0 : (th_rt_##U) - 1, wants_remainder);            \
  }
#define TH_RT_QUOTIENT_STRIP(name, T, U) TH_RT_DIVISION_STRIP(name, T, U, 0)
#define TH_RT_REMAINDER_STRIP(name, T, U) TH_RT_DIVISION_STRIP(name, T, U, 1)

#endif
