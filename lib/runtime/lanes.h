// Lanes: as many elements as fill one SIMD register, or a single one in plain C.
//
// th_rt_vf32, th_rt_vi32 and so on take C's arithmetic, bitwise and shift operators, with a lane or
// a scalar on either side. For each type T among f32 f64 i8 i16 i32 i64 u8 u16 u32 u64:
//
//   TH_RT_LANES(T)                            how many lanes there are, a constant
//   th_rt_splat_T(x)                          x in every lane
//   th_rt_load_T(p), th_rt_store_T(p, v)      at any alignment
//   th_rt_load_part_T(p, n)                   n lanes, from 0 to all; the others are zero
//   th_rt_store_part_T(p, v, n)               touches nothing past n lanes
//   th_rt_select_T(TH_RT_MASK(a < b), x, y)   a and b must be as wide as T
//   th_rt_maximum_T(a, b), th_rt_minimum_T    NaN wins, and -0 is below +0
//   th_rt_sum_T(v)                            of all lanes, as a scalar
//
// and for f32 and f64 alone:
//
//   th_rt_fma_T(a, b, c)                      a * b + c, fused where TH_RT_HAS_FMA
//   th_rt_larger_T(a, b), th_rt_smaller_T     a > b ? a : b and a < b ? a : b, one instruction
//   th_rt_sqrt_T(v), th_rt_bits_T(v), th_rt_from_bits_T(v)
//
// th_rt_multiply_halves(a, b) gives the whole products of the low halves of u64 lanes.
// th_rt_halves_to_f64(v) widens floats that lie there, and th_rt_halves_from_f64(v) puts them
// there.
//
// TH_RT_REGISTERS is the number of vector registers. Define TH_RT_PLAIN_C to get one lane anywhere.
#ifndef TINYHLO_RUNTIME_LANES_H
#define TINYHLO_RUNTIME_LANES_H

#include "runtime/kernel.h"

#include <math.h>

#if defined(TH_RT_PLAIN_C) || defined(__TINYC__) || !defined(__GNUC__)
#define TH_RT_VECTOR_BYTES 0
#elif defined(__x86_64__) && defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__FMA__)
#define TH_RT_VECTOR_BYTES 64
#elif defined(__x86_64__) && defined(__AVX2__) && defined(__FMA__)
#define TH_RT_VECTOR_BYTES 32
#elif defined(__x86_64__) || defined(__AARCH64EL__)
#define TH_RT_VECTOR_BYTES 16
#else
#define TH_RT_VECTOR_BYTES 0
#endif

#if TH_RT_VECTOR_BYTES == 64 || defined(__aarch64__)
#define TH_RT_REGISTERS 32
#else
#define TH_RT_REGISTERS 16
#endif
#if TH_RT_VECTOR_BYTES > 16 || (TH_RT_VECTOR_BYTES && defined(__aarch64__))
#define TH_RT_HAS_FMA 1
#else
#define TH_RT_HAS_FMA 0
#endif

// A mask has all bits set in the lanes where a comparison holds. TH_RT_CONVERT converts values and
// TH_RT_LANE(v, i) is one lane of a variable.
#if TH_RT_VECTOR_BYTES
#define TH_RT_VECTOR __attribute__((vector_size(TH_RT_VECTOR_BYTES)))
#define TH_RT_MASK(comparison) (comparison)
#define TH_RT_CONVERT_TO(type, v) __builtin_convertvector(v, type)
#define TH_RT_LANE(v, i) (v)[i]
#else
#define TH_RT_VECTOR
#define TH_RT_MASK(comparison) (-(comparison))
#define TH_RT_CONVERT_TO(type, v) ((type)(v))
#define TH_RT_LANE(v, i) (&(v))[i]
#endif
#define TH_RT_CONVERT(T, v) TH_RT_CONVERT_TO(th_rt_v##T, v)
#define TH_RT_LANES(T) ((int)(sizeof(th_rt_v##T) / sizeof(th_rt_##T)))

typedef float th_rt_vf32 TH_RT_VECTOR;
typedef double th_rt_vf64 TH_RT_VECTOR;
typedef int8_t th_rt_vi8 TH_RT_VECTOR;
typedef int16_t th_rt_vi16 TH_RT_VECTOR;
typedef int32_t th_rt_vi32 TH_RT_VECTOR;
typedef int64_t th_rt_vi64 TH_RT_VECTOR;
typedef uint8_t th_rt_vu8 TH_RT_VECTOR;
typedef uint16_t th_rt_vu16 TH_RT_VECTOR;
typedef uint32_t th_rt_vu32 TH_RT_VECTOR;
typedef uint64_t th_rt_vu64 TH_RT_VECTOR;

#include "runtime/lanes_native.h"

// U and I are the unsigned and signed integers as wide as T.
#define TH_RT_DEFINE_LANES(T, U, I)                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_splat_##T(th_rt_##T x) { return x - (th_rt_v##T){0}; }             \
  TH_RT_INLINE th_rt_v##T th_rt_load_##T(const void *p) {                                          \
    th_rt_v##T v;                                                                                  \
    memcpy(&v, p, sizeof v);                                                                       \
    return v;                                                                                      \
  }                                                                                                \
  TH_RT_INLINE void th_rt_store_##T(void *p, th_rt_v##T v) { memcpy(p, &v, sizeof v); }            \
  TH_RT_INLINE th_rt_v##T th_rt_load_part_##T(const void *p, int64_t n) {                          \
    return TH_RT_LOAD_PART(T, p, n);                                                               \
  }                                                                                                \
  TH_RT_INLINE void th_rt_store_part_##T(void *p, th_rt_v##T v, int64_t n) {                       \
    TH_RT_STORE_PART(T, p, v, n);                                                                  \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##U th_rt_bits_##T(th_rt_v##T v) { return TH_RT_BITCAST(U, v); }             \
  TH_RT_INLINE th_rt_v##T th_rt_from_bits_##T(th_rt_v##U v) { return TH_RT_BITCAST(T, v); }        \
  TH_RT_INLINE th_rt_v##T th_rt_select_##T(th_rt_v##I mask, th_rt_v##T x, th_rt_v##T y) {          \
    return TH_RT_SELECT(T, I, mask, x, y);                                                         \
  }

// A comparison of 64-bit lanes has a type that compilers spell differently, hence the casts.
#define TH_RT_DEFINE_INTEGER_LANES(T, U, I)                                                        \
  TH_RT_DEFINE_LANES(T, U, I)                                                                      \
  TH_RT_INLINE th_rt_v##T th_rt_maximum_##T(th_rt_v##T a, th_rt_v##T b) {                          \
    return th_rt_select_##T((th_rt_v##I)TH_RT_MASK(a > b), a, b);                                  \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_minimum_##T(th_rt_v##T a, th_rt_v##T b) {                          \
    return th_rt_select_##T((th_rt_v##I)TH_RT_MASK(a < b), a, b);                                  \
  }                                                                                                \
  TH_RT_INLINE th_rt_##T th_rt_sum_##T(th_rt_v##T v) {                                             \
    th_rt_##U sum = 0;                                                                             \
    for (int i = 0; i < TH_RT_LANES(T); i++)                                                       \
      sum += (th_rt_##U)TH_RT_LANE(v, i);                                                          \
    return (th_rt_##T)sum;                                                                         \
  }

// Taking the larger both ways round gives both zeros when they tie, and their signs then combine.
#define TH_RT_DEFINE_FLOAT_LANES(T, U, I)                                                          \
  TH_RT_DEFINE_LANES(T, U, I)                                                                      \
  TH_RT_INLINE th_rt_v##T th_rt_maximum_##T(th_rt_v##T a, th_rt_v##T b) {                          \
    th_rt_v##U bits =                                                                              \
        th_rt_bits_##T(th_rt_larger_##T(a, b)) & th_rt_bits_##T(th_rt_larger_##T(b, a));           \
    return th_rt_select_##T(th_rt_unordered_##T(a, b), a + b, th_rt_from_bits_##T(bits));          \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_minimum_##T(th_rt_v##T a, th_rt_v##T b) {                          \
    th_rt_v##U bits =                                                                              \
        th_rt_bits_##T(th_rt_smaller_##T(a, b)) | th_rt_bits_##T(th_rt_smaller_##T(b, a));         \
    return th_rt_select_##T(th_rt_unordered_##T(a, b), a + b, th_rt_from_bits_##T(bits));          \
  }                                                                                                \
  TH_RT_INLINE th_rt_##T th_rt_sum_##T(th_rt_v##T v) {                                             \
    TH_RT_UNROLL(4)                                                                                \
    for (int bytes = TH_RT_VECTOR_BYTES / 2; bytes >= (int)sizeof(th_rt_##T); bytes /= 2)          \
      v += TH_RT_SWAP(T, v, bytes);                                                                \
    return TH_RT_LANE(v, 0);                                                                       \
  }

TH_RT_DEFINE_FLOAT_LANES(f32, u32, i32)
TH_RT_DEFINE_FLOAT_LANES(f64, u64, i64)
TH_RT_DEFINE_INTEGER_LANES(i8, u8, i8)
TH_RT_DEFINE_INTEGER_LANES(i16, u16, i16)
TH_RT_DEFINE_INTEGER_LANES(i32, u32, i32)
TH_RT_DEFINE_INTEGER_LANES(i64, u64, i64)
TH_RT_DEFINE_INTEGER_LANES(u8, u8, i8)
TH_RT_DEFINE_INTEGER_LANES(u16, u16, i16)
TH_RT_DEFINE_INTEGER_LANES(u32, u32, i32)
TH_RT_DEFINE_INTEGER_LANES(u64, u64, i64)

#endif
