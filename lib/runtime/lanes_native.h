// The part of lanes.h that differs between instruction sets. Only lanes.h includes it.
//
// Beside what lanes.h documents, each SIMD section defines, on whole registers:
//
//   th_rt_any(v)              whether a mask has a lane set
//   th_rt_load_low(p, bytes)  half, a quarter or an eighth of a register
//   th_rt_load_pieces(p, gap) each 16 bytes from `gap` bytes further on
//   th_rt_widen(v, size)      the low half of the elements of `size` bytes, zero-extended
//   th_rt_narrow(v, size)     the reverse: each element cut to `size` bytes, in the low half
//   th_rt_swap(v, bytes)      each piece of `bytes` exchanged with its neighbour
//   th_rt_zip(a, b, size, h)  each 16 bytes' low (h = 0) or high elements, a's and b's in turn
//   th_rt_pick(v, places)     bytes from each 16, or 0 for a place of 128 and up; not on SSE2
#ifndef TINYHLO_RUNTIME_LANES_NATIVE_H
#define TINYHLO_RUNTIME_LANES_NATIVE_H

#if !TH_RT_VECTOR_BYTES // ---------------------------------------------------------------- plain C

#define TH_RT_DEFINE_NATIVE(T, I, sqrt)                                                            \
  TH_RT_INLINE th_rt_##T th_rt_fma_##T(th_rt_##T a, th_rt_##T b, th_rt_##T c) {                    \
    return a * b + c;                                                                              \
  }                                                                                                \
  TH_RT_INLINE th_rt_##T th_rt_sqrt_##T(th_rt_##T a) { return sqrt(a); }                           \
  TH_RT_INLINE th_rt_##T th_rt_larger_##T(th_rt_##T a, th_rt_##T b) { return a > b ? a : b; }      \
  TH_RT_INLINE th_rt_##T th_rt_smaller_##T(th_rt_##T a, th_rt_##T b) { return a < b ? a : b; }     \
  TH_RT_INLINE th_rt_##I th_rt_unordered_##T(th_rt_##T a, th_rt_##T b) {                           \
    return -(a != a || b != b);                                                                    \
  }
TH_RT_DEFINE_NATIVE(f32, i32, sqrtf)
TH_RT_DEFINE_NATIVE(f64, i64, sqrt)

TH_RT_INLINE uint64_t th_rt_multiply_halves(uint64_t a, uint64_t b) {
  return (a & UINT32_MAX) * (b & UINT32_MAX);
}

#define TH_RT_BITCAST(T, v) (*(th_rt_##T *)memcpy(&(th_rt_##T){0}, &(v), sizeof(v)))
#define th_rt_halves_to_f64(v) ((double)th_rt_from_bits_f32((uint32_t)(v)))
#define th_rt_halves_from_f64(v) ((float)(v))
#define TH_RT_LOAD_PART(T, p, n) ((n) ? th_rt_load_##T(p) : 0)
#define TH_RT_STORE_PART(T, p, v, n) memcpy(p, &(v), (size_t)(n) * sizeof(v))
#define TH_RT_SELECT(T, I, mask, x, y) ((mask) ? (x) : (y))
#define TH_RT_SWAP(T, v, bytes) (v)
#define TH_RT_ANY(mask) ((mask) != 0)

#else // ------------------------------------------------------------------------------ any SIMD set

#define TH_RT_BITCAST(T, v) ((th_rt_v##T)(v))
#define TH_RT_LOAD_PART(T, p, n) (th_rt_v##T) th_rt_load_part(p, n, sizeof(th_rt_##T))
#define TH_RT_STORE_PART(T, p, v, n) th_rt_store_part(p, (th_rt_vu8)(v), n, sizeof(th_rt_##T))
#define TH_RT_SELECT(T, I, mask, x, y)                                                             \
  (th_rt_v##T)((th_rt_v##I)(y) ^ (((th_rt_v##I)(x) ^ (th_rt_v##I)(y)) & (mask)))
#define TH_RT_SWAP(T, v, bytes) (th_rt_v##T) th_rt_swap((th_rt_vu8)(v), bytes)
#define TH_RT_ANY(mask) th_rt_any((th_rt_vu8)(mask))

// Without masked moves, part of a register travels in pieces of 8, 4, 2 and 1 bytes.
typedef uint64_t th_rt_two_words __attribute__((vector_size(16)));

TH_RT_INLINE th_rt_two_words th_rt_load_below_16(const char *p, size_t bytes) {
  uint64_t first, rest = 0;
  TH_RT_UNROLL(3)
  for (size_t piece = 1; piece <= 4; piece *= 2)
    if (bytes & piece) {
      uint64_t word = 0;
      memcpy(&word, p + (bytes & 15 & -(2 * piece)), piece);
      rest = rest << 8 * piece | word;
    }
  if (!(bytes & 8))
    return (th_rt_two_words){rest, 0};
  memcpy(&first, p, 8);
  return (th_rt_two_words){first, rest};
}

TH_RT_INLINE void th_rt_store_below_16(char *p, th_rt_two_words v, size_t bytes) {
  uint64_t word = v[0];
  if (bytes & 8) {
    memcpy(p, &word, 8);
    p += 8;
    word = v[1];
  }
  TH_RT_UNROLL(3)
  for (size_t piece = 4; piece; piece /= 2)
    if (bytes & piece) {
      memcpy(p, &word, piece);
      p += piece;
      word >>= 8 * piece;
    }
}

// Of 2, 4, 8 or 16 bytes.
TH_RT_INLINE th_rt_two_words th_rt_load_up_to_16(const void *p, size_t bytes) {
  th_rt_two_words all;
  uint64_t word = 0;
  if (bytes < 16) {
    memcpy(&word, p, bytes < sizeof word ? bytes : sizeof word);
    return (th_rt_two_words){word, 0};
  }
  memcpy(&all, p, 16);
  return all;
}

#if TH_RT_VECTOR_BYTES == 16

TH_RT_INLINE th_rt_vu8 th_rt_load_low(const void *p, size_t bytes) {
  return (th_rt_vu8)th_rt_load_up_to_16(p, bytes);
}

TH_RT_INLINE th_rt_vu8 th_rt_load_pieces(const char *p, int64_t gap) {
  (void)gap;
  return th_rt_load_low(p, 16);
}

TH_RT_INLINE th_rt_vu8 th_rt_load_part(const void *p, int64_t count, size_t size) {
  th_rt_vu8 v;
  if (count * size < 16)
    return (th_rt_vu8)th_rt_load_below_16(p, count * size);
  memcpy(&v, p, 16);
  return v;
}

TH_RT_INLINE void th_rt_store_part(void *p, th_rt_vu8 v, int64_t count, size_t size) {
  if (count * size < 16)
    th_rt_store_below_16(p, (th_rt_two_words)v, count * size);
  else
    memcpy(p, &v, 16);
}

TH_RT_INLINE int th_rt_any(th_rt_vu8 v) { return (((th_rt_vu64)v)[0] | ((th_rt_vu64)v)[1]) != 0; }

#endif
#ifdef __aarch64__ // ------------------------------------------------------------------------- NEON

#include <arm_neon.h>

#define TH_RT_DEFINE_NATIVE(T, I)                                                                  \
  TH_RT_INLINE th_rt_v##T th_rt_fma_##T(th_rt_v##T a, th_rt_v##T b, th_rt_v##T c) {                \
    return vfmaq_##T(c, a, b);                                                                     \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_sqrt_##T(th_rt_v##T a) { return vsqrtq_##T(a); }                   \
  TH_RT_INLINE th_rt_v##T th_rt_larger_##T(th_rt_v##T a, th_rt_v##T b) {                           \
    return vbslq_##T(vcgtq_##T(a, b), a, b);                                                       \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_smaller_##T(th_rt_v##T a, th_rt_v##T b) {                          \
    return vbslq_##T(vcltq_##T(a, b), a, b);                                                       \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##I th_rt_unordered_##T(th_rt_v##T a, th_rt_v##T b) {                        \
    return (th_rt_v##I) ~(vceqq_##T(a, a) & vceqq_##T(b, b));                                      \
  }
TH_RT_DEFINE_NATIVE(f32, i32)
TH_RT_DEFINE_NATIVE(f64, i64)

TH_RT_INLINE th_rt_vu64 th_rt_multiply_halves(th_rt_vu64 a, th_rt_vu64 b) {
  return (th_rt_vu64)vmull_u32(vmovn_u64((uint64x2_t)a), vmovn_u64((uint64x2_t)b));
}

TH_RT_INLINE th_rt_vf64 th_rt_halves_to_f64(th_rt_vu64 v) {
  return vcvt_f64_f32((float32x2_t)vmovn_u64((uint64x2_t)v));
}

TH_RT_INLINE th_rt_vu64 th_rt_halves_from_f64(th_rt_vf64 v) {
  return (th_rt_vu64)vmovl_u32((uint32x2_t)vcvt_f32_f64(v));
}

#define TH_RT_NEON_BY_SIZE(op, a, b, size)                                                         \
  ((size) == 1   ? (th_rt_vu8)op##_u8((uint8x16_t)(a), (uint8x16_t)(b))                            \
   : (size) == 2 ? (th_rt_vu8)op##_u16((uint16x8_t)(a), (uint16x8_t)(b))                           \
   : (size) == 4 ? (th_rt_vu8)op##_u32((uint32x4_t)(a), (uint32x4_t)(b))                           \
                 : (th_rt_vu8)op##_u64((uint64x2_t)(a), (uint64x2_t)(b)))

TH_RT_INLINE th_rt_vu8 th_rt_zip(th_rt_vu8 a, th_rt_vu8 b, size_t size, int high) {
  return high ? TH_RT_NEON_BY_SIZE(vzip2q, a, b, size) : TH_RT_NEON_BY_SIZE(vzip1q, a, b, size);
}

#define th_rt_pick(v, places) vqtbl1q_u8(v, places)

TH_RT_INLINE th_rt_vu8 th_rt_widen(th_rt_vu8 v, size_t size) {
  return th_rt_zip(v, (th_rt_vu8){0}, size, 0);
}

TH_RT_INLINE th_rt_vu8 th_rt_narrow(th_rt_vu8 v, size_t size) {
  return TH_RT_NEON_BY_SIZE(vuzp1q, v, v, size);
}

TH_RT_INLINE th_rt_vu8 th_rt_swap_words(th_rt_vu8 v, int bytes) {
  return bytes == 8 ? (th_rt_vu8)vextq_u8(v, v, 8) : (th_rt_vu8)vrev64q_u32((uint32x4_t)v);
}

#else // ------------------------------------------------------------------------------------ x86-64

#if TH_RT_VECTOR_BYTES == 16
#include <emmintrin.h>
#define TH_RT_X86(op) _mm_##op
#define TH_RT_X86_LOW_FLOATS(v) ((__m128)(v))
#define TH_RT_X86_AS_REGISTER(half) (half)
typedef __m128i th_rt_register;
#elif TH_RT_VECTOR_BYTES == 32
#include <immintrin.h>
#define TH_RT_X86(op) _mm256_##op
#define TH_RT_X86_LOW_FLOATS(v) _mm256_castps256_ps128((__m256)(v))
#define TH_RT_X86_AS_REGISTER(half) _mm256_castps128_ps256(half)
typedef __m256i th_rt_register;
#else
#include <immintrin.h>
#define TH_RT_X86(op) _mm512_##op
#define TH_RT_X86_LOW_FLOATS(v) _mm512_castps512_ps256((__m512)(v))
#define TH_RT_X86_AS_REGISTER(half) _mm512_castps256_ps512(half)
typedef __m512i th_rt_register;
#endif

TH_RT_INLINE th_rt_vu64 th_rt_multiply_halves(th_rt_vu64 a, th_rt_vu64 b) {
  return (th_rt_vu64)TH_RT_X86(mul_epu32)((th_rt_register)a, (th_rt_register)b);
}

#if TH_RT_VECTOR_BYTES > 16
#define th_rt_pick(v, places)                                                                      \
  ((th_rt_vu8)TH_RT_X86(shuffle_epi8)((th_rt_register)(v), (th_rt_register)(places)))
#endif

TH_RT_INLINE th_rt_vu8 th_rt_zip(th_rt_vu8 first, th_rt_vu8 second, size_t size, int high) {
  th_rt_register a = (th_rt_register)first, b = (th_rt_register)second;
  if (high)
    return (th_rt_vu8)(size == 1   ? TH_RT_X86(unpackhi_epi8)(a, b)
                       : size == 2 ? TH_RT_X86(unpackhi_epi16)(a, b)
                       : size == 4 ? TH_RT_X86(unpackhi_epi32)(a, b)
                                   : TH_RT_X86(unpackhi_epi64)(a, b));
  return (th_rt_vu8)(size == 1   ? TH_RT_X86(unpacklo_epi8)(a, b)
                     : size == 2 ? TH_RT_X86(unpacklo_epi16)(a, b)
                     : size == 4 ? TH_RT_X86(unpacklo_epi32)(a, b)
                                 : TH_RT_X86(unpacklo_epi64)(a, b));
}

#if TH_RT_VECTOR_BYTES == 16 // --------------------------------------------------------------- SSE2

#define TH_RT_X86_FMA(suffix, a, b, c) ((a) * (b) + (c))
#define TH_RT_X86_UNORDERED(suffix, bits, a, b) _mm_cmpunord_##suffix(a, b)

TH_RT_INLINE th_rt_vu8 th_rt_widen(th_rt_vu8 v, size_t size) {
  return th_rt_zip(v, (th_rt_vu8){0}, size, 0);
}

TH_RT_INLINE th_rt_vu8 th_rt_narrow(th_rt_vu8 v, size_t size) {
  __m128i bytes = (__m128i)((th_rt_vu16)v & 255);
  __m128i shorts = _mm_srai_epi32(_mm_slli_epi32((__m128i)v, 16), 16);
  return (th_rt_vu8)(size == 1   ? _mm_packus_epi16(bytes, bytes)
                     : size == 2 ? _mm_packs_epi32(shorts, shorts)
                                 : _mm_shuffle_epi32((__m128i)v, 0x88));
}

TH_RT_INLINE th_rt_vu8 th_rt_swap_words(th_rt_vu8 v, int bytes) {
  return (th_rt_vu8)(bytes == 8 ? _mm_shuffle_epi32((__m128i)v, 0x4e)
                                : _mm_shuffle_epi32((__m128i)v, 0xb1));
}

#elif TH_RT_VECTOR_BYTES == 32 // ------------------------------------------------------------- AVX2

#define TH_RT_X86_FMA(suffix, a, b, c) _mm256_fmadd_##suffix(a, b, c)
#define TH_RT_X86_UNORDERED(suffix, bits, a, b) _mm256_cmp_##suffix(a, b, _CMP_UNORD_Q)

TH_RT_INLINE th_rt_vu8 th_rt_load_low(const void *p, size_t bytes) {
  return (th_rt_vu8)_mm256_castsi128_si256((__m128i)th_rt_load_up_to_16(p, bytes));
}

TH_RT_INLINE th_rt_vu8 th_rt_load_pieces(const char *p, int64_t gap) {
  return (th_rt_vu8)_mm256_loadu2_m128i((const __m128i *)(p + gap), (const __m128i *)p);
}

TH_RT_OUT_OF_LINE th_rt_vu8 th_rt_load_bytes(const char *p, size_t bytes) {
  if (bytes & 32)
    return (th_rt_vu8)_mm256_loadu_si256((const __m256i *)p);
  __m128i rest = (__m128i)th_rt_load_below_16(p + (bytes & 16), bytes);
  return (th_rt_vu8)(bytes & 16 ? _mm256_set_m128i(rest, _mm_loadu_si128((const __m128i *)p))
                                : _mm256_set_m128i(_mm_setzero_si128(), rest));
}

TH_RT_INLINE th_rt_vu8 th_rt_load_part(const void *p, int64_t count, size_t size) {
  if (size < 4)
    return th_rt_load_bytes(p, count * size);
  th_rt_vi32 mask = (th_rt_vi32){0, 1, 2, 3, 4, 5, 6, 7} < (int32_t)(count * (size / 4));
  return (th_rt_vu8)_mm256_maskload_ps(p, (__m256i)mask);
}

// A masked store takes a dozen cycles on AMD's cores.
TH_RT_INLINE void th_rt_store_part(void *p, th_rt_vu8 v, int64_t count, size_t size) {
  size_t bytes = count * size;
  __m128i rest = _mm256_castsi256_si128((__m256i)v);
  if (bytes & 32) {
    memcpy(p, &v, 32);
    return;
  }
  if (bytes & 16) {
    _mm_storeu_si128(p, rest);
    rest = _mm256_extracti128_si256((__m256i)v, 1);
  }
  th_rt_store_below_16((char *)p + (bytes & 16), (th_rt_two_words)rest, bytes);
}

TH_RT_INLINE int th_rt_any(th_rt_vu8 v) { return _mm256_movemask_epi8((__m256i)v) != 0; }

TH_RT_INLINE th_rt_vu8 th_rt_widen(th_rt_vu8 v, size_t size) {
  __m128i low = _mm256_castsi256_si128((__m256i)v);
  return (th_rt_vu8)(size == 1   ? _mm256_cvtepu8_epi16(low)
                     : size == 2 ? _mm256_cvtepu16_epi32(low)
                                 : _mm256_cvtepu32_epi64(low));
}

TH_RT_INLINE th_rt_vu8 th_rt_narrow(th_rt_vu8 v, size_t size) {
  int64_t low_halves = size == 1   ? 0x0e0c0a0806040200
                       : size == 2 ? 0x0d0c090805040100
                                   : 0x0b0a090803020100;
  __m256i packed = _mm256_shuffle_epi8((__m256i)v, _mm256_set1_epi64x(low_halves));
  return (th_rt_vu8)_mm256_permute4x64_epi64(packed, 0x88);
}

// Booleans to and from lanes of 32 bits, with half the shuffles that two steps would take.
#define TH_RT_WIDEN_TWICE(v) (th_rt_vu8) _mm256_cvtepu8_epi32(_mm256_castsi256_si128((__m256i)(v)))
#define TH_RT_NARROW_TWICE(v) th_rt_low_bytes((__m256i)(v))

TH_RT_INLINE th_rt_vu8 th_rt_low_bytes(__m256i v) {
  v = _mm256_shuffle_epi8(v, _mm256_set1_epi32(0x0c080400));
  return (th_rt_vu8)_mm256_castsi128_si256(
      _mm_unpacklo_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1)));
}

TH_RT_INLINE th_rt_vu8 th_rt_swap_words(th_rt_vu8 v, int bytes) {
  __m256i a = (__m256i)v;
  return (th_rt_vu8)(bytes == 16  ? _mm256_permute2x128_si256(a, a, 1)
                     : bytes == 8 ? _mm256_shuffle_epi32(a, 0x4e)
                                  : _mm256_shuffle_epi32(a, 0xb1));
}

#else // ----------------------------------------------------------------------------------- AVX-512

#define TH_RT_X86_FMA(suffix, a, b, c) _mm512_fmadd_##suffix(a, b, c)
#define TH_RT_X86_UNORDERED(suffix, bits, a, b)                                                    \
  _mm512_movm_epi##bits(_mm512_cmp_##suffix##_mask(a, b, _CMP_UNORD_Q))

TH_RT_INLINE th_rt_vu8 th_rt_load_low(const void *p, size_t bytes) {
  return (th_rt_vu8)(bytes == 32 ? _mm512_castsi256_si512(_mm256_loadu_si256(p))
                                 : _mm512_castsi128_si512((__m128i)th_rt_load_up_to_16(p, bytes)));
}

TH_RT_INLINE th_rt_vu8 th_rt_load_pieces(const char *p, int64_t gap) {
  __m256i low = _mm256_loadu2_m128i((const __m128i *)(p + gap), (const __m128i *)p);
  __m256i high =
      _mm256_loadu2_m128i((const __m128i *)(p + 3 * gap), (const __m128i *)(p + 2 * gap));
  return (th_rt_vu8)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

TH_RT_INLINE uint64_t th_rt_low_bits(size_t count) {
  return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

TH_RT_INLINE th_rt_vu8 th_rt_load_part(const void *p, int64_t count, size_t size) {
  return (th_rt_vu8)_mm512_maskz_loadu_epi8(th_rt_low_bits(count * size), p);
}

TH_RT_INLINE void th_rt_store_part(void *p, th_rt_vu8 v, int64_t count, size_t size) {
  _mm512_mask_storeu_epi8(p, th_rt_low_bits(count * size), (__m512i)v);
}

TH_RT_INLINE int th_rt_any(th_rt_vu8 v) { return _mm512_movepi8_mask((__m512i)v) != 0; }

TH_RT_INLINE th_rt_vu8 th_rt_widen(th_rt_vu8 v, size_t size) {
  __m256i low = _mm512_castsi512_si256((__m512i)v);
  return (th_rt_vu8)(size == 1   ? _mm512_cvtepu8_epi16(low)
                     : size == 2 ? _mm512_cvtepu16_epi32(low)
                                 : _mm512_cvtepu32_epi64(low));
}

TH_RT_INLINE th_rt_vu8 th_rt_narrow(th_rt_vu8 v, size_t size) {
  return (th_rt_vu8)_mm512_castsi256_si512(size == 1   ? _mm512_cvtepi16_epi8((__m512i)v)
                                           : size == 2 ? _mm512_cvtepi32_epi16((__m512i)v)
                                                       : _mm512_cvtepi64_epi32((__m512i)v));
}

TH_RT_INLINE th_rt_vu8 th_rt_swap_words(th_rt_vu8 v, int bytes) {
  __m512i a = (__m512i)v;
  return (th_rt_vu8)(bytes == 32   ? _mm512_shuffle_i32x4(a, a, 0x4e)
                     : bytes == 16 ? _mm512_shuffle_i32x4(a, a, 0xb1)
                     : bytes == 8  ? _mm512_shuffle_epi32(a, _MM_PERM_BADC)
                                   : _mm512_shuffle_epi32(a, _MM_PERM_CDAB));
}

#endif // ---------------------------------------------------------------------------- x86-64 again

#define TH_RT_DEFINE_NATIVE(T, suffix, bits)                                                       \
  TH_RT_INLINE th_rt_v##T th_rt_fma_##T(th_rt_v##T a, th_rt_v##T b, th_rt_v##T c) {                \
    return TH_RT_X86_FMA(suffix, a, b, c);                                                         \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_sqrt_##T(th_rt_v##T a) { return TH_RT_X86(sqrt_##suffix)(a); }     \
  TH_RT_INLINE th_rt_v##T th_rt_larger_##T(th_rt_v##T a, th_rt_v##T b) {                           \
    return TH_RT_X86(max_##suffix)(a, b);                                                          \
  }                                                                                                \
  TH_RT_INLINE th_rt_v##T th_rt_smaller_##T(th_rt_v##T a, th_rt_v##T b) {                          \
    return TH_RT_X86(min_##suffix)(a, b);                                                          \
  }                                                                                                \
  TH_RT_INLINE th_rt_vi##bits th_rt_unordered_##T(th_rt_v##T a, th_rt_v##T b) {                    \
    return (th_rt_vi##bits)TH_RT_X86_UNORDERED(suffix, bits, a, b);                                \
  }
TH_RT_DEFINE_NATIVE(f32, ps, 32)
TH_RT_DEFINE_NATIVE(f64, pd, 64)

TH_RT_INLINE th_rt_vf64 th_rt_halves_to_f64(th_rt_vu64 v) {
  return TH_RT_X86(cvtps_pd)(TH_RT_X86_LOW_FLOATS(th_rt_narrow((th_rt_vu8)v, 4)));
}

TH_RT_INLINE th_rt_vu64 th_rt_halves_from_f64(th_rt_vf64 v) {
  return (th_rt_vu64)th_rt_widen((th_rt_vu8)TH_RT_X86_AS_REGISTER(TH_RT_X86(cvtpd_ps)(v)), 4);
}

#endif // x86-64

#ifndef TH_RT_WIDEN_TWICE
#define TH_RT_WIDEN_TWICE(v) th_rt_widen(th_rt_widen(v, 1), 2)
#define TH_RT_NARROW_TWICE(v) th_rt_narrow(th_rt_narrow(v, 2), 1)
#endif

TH_RT_INLINE th_rt_vu8 th_rt_swap(th_rt_vu8 v, int bytes) {
  if (bytes >= 4)
    return th_rt_swap_words(v, bytes);
  return bytes == 2 ? (th_rt_vu8)((th_rt_vu32)v >> 16 | (th_rt_vu32)v << 16)
                    : (th_rt_vu8)((th_rt_vu16)v >> 8 | (th_rt_vu16)v << 8);
}

#endif // any SIMD set
#endif
