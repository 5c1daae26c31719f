// Products of bytes, four of which fill each lane and add into a sum of 32 bits.
//
// The instructions multiply unsigned bytes by signed ones. Where both operands are of one sort, the
// top bits of rhs are flipped, which moves it by 128, and each sum starts from a correction.
#ifndef TINYHLO_RUNTIME_SIMD_BYTE_LANES_H
#define TINYHLO_RUNTIME_SIMD_BYTE_LANES_H

#include "runtime/simd/numbers.h"

// The kinds of words. The first two take several instructions.
enum {
  TH_RT_WORDS_UNSIGNED_LHS = TH_RT_NUMBER_I64 + 1,
  TH_RT_WORDS_SIGNED_LHS,
  TH_RT_WORDS_UNSIGNED_LHS_BY_DOTS,
  TH_RT_WORDS_SIGNED_LHS_BY_DOTS,
};

TH_RT_INLINE int64_t th_rt_sum_type(int64_t kind) {
  return kind > TH_RT_NUMBER_I64 ? TH_RT_NUMBER_I32 : kind;
}

// Whether a register of products takes one instruction.
TH_RT_INLINE bool th_rt_multiplies_fast(int64_t kind) {
  return kind <= TH_RT_NUMBER_F64 || kind >= TH_RT_WORDS_UNSIGNED_LHS_BY_DOTS;
}

// VNNI is not implied by the instruction set that this is compiled for, hence the assembly.
#if TH_RT_VECTOR_BYTES == 64
#define th_rt_has_byte_dots() __builtin_cpu_supports("avx512vnni")
#define TH_RT_BYTE_DOT(sum, u, s) __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(u), "v"(s))
#elif TH_RT_VECTOR_BYTES == 32 && __GNUC__ >= 11
#define th_rt_has_byte_dots() __builtin_cpu_supports("avxvnni")
#define TH_RT_BYTE_DOT(sum, u, s)                                                                  \
  __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(u), "x"(s))
#elif TH_RT_VECTOR_BYTES && defined(__ARM_FEATURE_MATMUL_INT8)
#define th_rt_has_byte_dots() 1
#define TH_RT_BYTE_DOT(sum, u, s)                                                                  \
  ((sum) = (th_rt_vu32)vusdotq_s32((int32x4_t)(sum), (uint8x16_t)(u), (int8x16_t)(s)))
#else
#define th_rt_has_byte_dots() 0
#define TH_RT_BYTE_DOT(sum, u, s) ((sum) = th_rt_add_byte_pairs(sum, u, s))
#endif

// The even and the odd bytes go apart, as numbers of 16 bits.
TH_RT_INLINE th_rt_vu32 th_rt_add_byte_pairs(th_rt_vu32 sum, th_rt_vu32 u, th_rt_vu32 s) {
#if TH_RT_VECTOR_BYTES
  TH_RT_UNROLL(2)
  for (int odd = 0; odd < 2; odd++) {
    th_rt_vi16 a = (th_rt_vi16)(odd ? (th_rt_vu16)u >> 8 : (th_rt_vu16)u & 255);
    th_rt_vi16 b = (th_rt_vi16)(odd ? (th_rt_vu16)s : (th_rt_vu16)s << 8) >> 8;
#ifdef __aarch64__
    sum = (th_rt_vu32)vpadalq_s16((int32x4_t)sum, a * b);
#else
    sum += (th_rt_vu32)TH_RT_X86(madd_epi16)((th_rt_register)a, (th_rt_register)b);
#endif
  }
#else
  for (int shift = 0; shift < 32; shift += 8)
    sum += (u >> shift & 255) * (((s >> shift & 255) ^ 128) - 128);
#endif
  return sum;
}

TH_RT_INLINE th_rt_numbers th_rt_add_byte_products(int64_t kind, th_rt_numbers lhs,
                                                   th_rt_numbers rhs, th_rt_numbers sums) {
  const bool is_signed = kind == TH_RT_WORDS_SIGNED_LHS || kind == TH_RT_WORDS_SIGNED_LHS_BY_DOTS;
  th_rt_vu32 u = TH_RT_AS(u32, is_signed ? rhs : lhs), s = TH_RT_AS(u32, is_signed ? lhs : rhs);
  th_rt_vu32 sum = TH_RT_AS(u32, sums);
  if (th_rt_multiplies_fast(kind))
    TH_RT_BYTE_DOT(sum, u, s);
  else
    sum = th_rt_add_byte_pairs(sum, u, s);
  return TH_RT_FROM(u32, sum);
}

// Minus the product of a row of lhs with flipped zeros.
TH_RT_INLINE uint32_t th_rt_flip_correction(int64_t kind, const char *lhs, int64_t stride,
                                            int64_t depth) {
  const int64_t lanes = stride == 1 ? TH_RT_LANES(u32) : 1;
  th_rt_numbers sum = th_rt_numbers_zero(), zeros = TH_RT_FROM(u32, th_rt_splat_u32(0x80808080u));
  for (int64_t k = 0; k < depth; k += lanes)
    sum = th_rt_add_byte_products(kind,
                                  th_rt_numbers_load_part(TH_RT_NUMBER_I32, lhs + k * stride * 4,
                                                          th_rt_min(lanes, depth - k)),
                                  zeros, sum);
  return -th_rt_sum_u32(TH_RT_AS(u32, sum));
}

#endif
