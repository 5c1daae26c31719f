// Chooses an instruction set, and finds addresses by name.
#include "runtime/symbols.h"

#include <string.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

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
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2") || !has_f16c())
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

// tcc calls these for the conversions that x86-64 has no instruction for.
static float u64_to_f32(uint64_t value) { return (float)value; }
static double u64_to_f64(uint64_t value) { return (double)value; }
static uint64_t f32_to_u64(float value) { return (uint64_t)value; }
static uint64_t f64_to_u64(double value) { return (uint64_t)value; }
static int64_t f32_to_i64(float value) { return (int64_t)value; }
static int64_t f64_to_i64(double value) { return (int64_t)value; }

static const struct {
  const char *name;
  th_rt_function *address;
} compiler_helpers[] = {
    {"__floatundisf", (th_rt_function *)u64_to_f32},
    {"__floatundidf", (th_rt_function *)u64_to_f64},
    {"__fixunssfdi", (th_rt_function *)f32_to_u64},
    {"__fixunsdfdi", (th_rt_function *)f64_to_u64},
    {"__fixsfdi", (th_rt_function *)f32_to_i64},
    {"__fixdfdi", (th_rt_function *)f64_to_i64},
};

th_rt_function *th_rt_lookup(th_rt_isa isa, const char *name) {
  for (size_t i = 0; i < sizeof compiler_helpers / sizeof *compiler_helpers; i++)
    if (strcmp(name, compiler_helpers[i].name) == 0)
      return compiler_helpers[i].address;
  const th_rt_kernel *kernel = th_rt_find_kernel(name);
  return kernel ? kernel->addresses[isa] : NULL;
}
