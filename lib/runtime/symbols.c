// The symbol tables. Each family of kernels brings its own (see kernel.h), and a lookup scans them,
// passing over most entries on their length alone.
#include "runtime/symbols.h"

#include "runtime/env.h"
#include "runtime/float_format.h"

#include <math.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

// clang-format off
// The families in simd/, which have a table for each instruction set.
#define SIMD_FAMILIES(X) \
  X(matmul) X(convolution) X(pooling) X(indexing) \
  X(elementwise) X(elementary) X(reduce) X(copy) X(fft) \
  /* end */

// The families that are compiled once.
#define PLAIN_FAMILIES(X) \
  X(host) X(scalar_strips) X(sort) X(triangular) X(random) \
  X(check) X(custom_call) X(lapack) \
  X(heap) X(profile) \
  /* end */

#define LIBM_FUNCTIONS(X) \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atan2) X(atanh) X(cbrt) X(ceil) X(copysign) X(cos) \
  X(cosh) X(erf) X(erfc) X(exp) X(exp2) X(expm1) X(fabs) X(floor) X(fma) X(fmax) X(fmin) X(fmod) \
  X(hypot) X(ldexp) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(nearbyint) X(nextafter) X(pow) \
  X(remainder) X(rint) X(round) X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
// clang-format on

// tcc calls these for the conversions that x86-64 has no instruction for.
static float u64_to_f32(uint64_t value) { return (float)value; }
static double u64_to_f64(uint64_t value) { return (double)value; }
static uint64_t f32_to_u64(float value) { return (uint64_t)value; }
static uint64_t f64_to_u64(double value) { return (uint64_t)value; }
static int64_t f32_to_i64(float value) { return (int64_t)value; }
static int64_t f64_to_i64(double value) { return (int64_t)value; }

#define BOTH_PRECISIONS(name) TH_RT_SYMBOL(name) TH_RT_SYMBOL(name##f)

// clang-format off
TH_RT_EXPORTS(host,
  TH_RT_SYMBOL(th_rt_parallel_for) TH_RT_SYMBOL(th_rt_decode_f32) TH_RT_SYMBOL(th_rt_encode_f64)
  TH_RT_SYMBOL(memcpy) TH_RT_SYMBOL(memmove) TH_RT_SYMBOL(memset) TH_RT_SYMBOL(memcmp)
  TH_RT_SYMBOL_AT(__floatundisf, u64_to_f32) TH_RT_SYMBOL_AT(__floatundidf, u64_to_f64)
  TH_RT_SYMBOL_AT(__fixunssfdi, f32_to_u64) TH_RT_SYMBOL_AT(__fixunsdfdi, f64_to_u64)
  TH_RT_SYMBOL_AT(__fixsfdi, f32_to_i64) TH_RT_SYMBOL_AT(__fixdfdi, f64_to_i64)
  LIBM_FUNCTIONS(BOTH_PRECISIONS))
// clang-format on

#define PLAIN_TABLE(family) th_rt_exports_##family
#define SIMD_TABLE(family, isa) th_rt_exports_##family##_##isa
#define DECLARE_PLAIN(family) extern const th_rt_symbol PLAIN_TABLE(family)[];
#define DECLARE_SIMD(family)                                                                       \
  extern const th_rt_symbol SIMD_TABLE(family, baseline)[], SIMD_TABLE(family, avx2)[],            \
      SIMD_TABLE(family, avx512)[];
PLAIN_FAMILIES(DECLARE_PLAIN)
SIMD_FAMILIES(DECLARE_SIMD)

#define PLAIN_ROW(family) {PLAIN_TABLE(family), PLAIN_TABLE(family), PLAIN_TABLE(family)},
#ifdef __x86_64__
#define SIMD_ROW(family)                                                                           \
  {SIMD_TABLE(family, baseline), SIMD_TABLE(family, avx2), SIMD_TABLE(family, avx512)},
#else
#define SIMD_ROW(family) {SIMD_TABLE(family, baseline)},
#endif

static const th_rt_symbol *const tables[][TH_RT_AVX512 + 1] = {SIMD_FAMILIES(SIMD_ROW)
                                                                   PLAIN_FAMILIES(PLAIN_ROW)};

#ifdef __x86_64__
// The instruction cpuid is slow under a hypervisor, but an older clang has no name for F16C.
static int has_f16c(void) {
#ifdef __clang__
  unsigned a, b, c, d;
  return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C);
#else
  return __builtin_cpu_supports("f16c");
#endif
}
#endif

th_rt_isa th_rt_best_isa(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !has_f16c())
    return TH_RT_BASELINE;
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    return TH_RT_AVX512;
  return TH_RT_AVX2;
#else
  return TH_RT_BASELINE;
#endif
}

const char *th_rt_isa_name(th_rt_isa isa) {
  static const char *const names[] = {"baseline", "avx2", "avx512"};
  return names[isa];
}

th_rt_function *th_rt_lookup(th_rt_isa isa, const char *name) {
  size_t length = strlen(name);
  for (size_t family = 0; family < sizeof tables / sizeof *tables; family++)
    for (const th_rt_symbol *symbol = tables[family][isa]; symbol->name; symbol++)
      if (symbol->length == length && memcmp(symbol->name, name, length) == 0)
        return symbol->address;
  return NULL;
}
