// A thread's floating-point mode: its rounding, whether it flushes subnormals to zero, and which
// exceptions trap. Results must not depend on the host's mode, so whatever computes swaps the
// default in, and swaps the host's back before it returns or calls the host.
//
//   th_rt_float_mode host = th_rt_swap_float_mode(TH_RT_DEFAULT_FLOAT_MODE);
//   ...
//   th_rt_swap_float_mode(host);
#ifndef TINYHLO_RUNTIME_FLOAT_MODE_H
#define TINYHLO_RUNTIME_FLOAT_MODE_H

#include <stdint.h>

// A mode of all zeros is the default.
#define TH_RT_DEFAULT_FLOAT_MODE ((th_rt_float_mode){0})

#if defined(__x86_64__) && defined(__GNUC__) && !defined(__TINYC__)

// The bits that differ from the default. strtod, printf and libtcc follow the x87's mode.
typedef struct {
  uint16_t sse, x87;
} th_rt_float_mode;

// Reading the registers is cheap, and they are written only if they must change.
static inline th_rt_float_mode th_rt_swap_float_mode(th_rt_float_mode mode) {
  enum { SSE_DEFAULT = 0x1f80, SSE_FLAGS = 0x3f, X87_DEFAULT = 0x37f };
  uint32_t sse;
  uint16_t x87;
  __asm__ volatile("stmxcsr %0\n\tfnstcw %1" : "=m"(sse), "=m"(x87) : : "memory");
  th_rt_float_mode old = {(uint16_t)((sse ^ SSE_DEFAULT) & ~SSE_FLAGS),
                          (uint16_t)(x87 ^ X87_DEFAULT)};
  if (old.sse != mode.sse || old.x87 != mode.x87) {
    sse = (sse & SSE_FLAGS) | (mode.sse ^ SSE_DEFAULT);
    x87 = (uint16_t)(mode.x87 ^ X87_DEFAULT);
    // The x87 would trap on a flag that was raised while its exception was masked.
    __asm__ volatile("ldmxcsr %0\n\tfnclex\n\tfldcw %1" : : "m"(sse), "m"(x87) : "memory");
  }
  return old;
}

#elif defined(__aarch64__) && defined(__GNUC__) && !defined(__TINYC__)

typedef struct {
  uint64_t fpcr;
} th_rt_float_mode;

static inline th_rt_float_mode th_rt_swap_float_mode(th_rt_float_mode mode) {
  th_rt_float_mode old;
  __asm__ volatile("mrs %0, fpcr" : "=r"(old.fpcr) : : "memory");
  if (old.fpcr != mode.fpcr)
    __asm__ volatile("msr fpcr, %0" : : "r"(mode.fpcr) : "memory");
  return old;
}

#else

#include <fenv.h>

typedef struct {
  int is_saved;
  fenv_t saved;
} th_rt_float_mode;

static inline th_rt_float_mode th_rt_swap_float_mode(th_rt_float_mode mode) {
  th_rt_float_mode old;
  old.is_saved = fegetenv(&old.saved) == 0;
  fesetenv(mode.is_saved ? &mode.saved : FE_DFL_ENV);
  return old;
}

#endif

#endif
