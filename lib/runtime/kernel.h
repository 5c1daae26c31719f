// How a kernel is declared. One that generated code calls also has a row in the table (table.h).
//
//   TH_RT_KERNEL void TH_RT_NAME(th_rt_fill)(void *out, int64_t count) { ... }
//
// A kernel file is compiled in one of three ways:
// - In simd/, once for each instruction set, whose name (TH_RT_ISA) becomes a suffix of its
//   symbols.
// - Elsewhere, once, under its plain names.
// - Pasted into a standalone program (TH_RT_STANDALONE), where every kernel is static. All files
//   may end up side by side there, so their static names must differ.
//
// The headers of functions on scalars are also pasted into CUDA C and OpenCL C, which define
// TH_RT_ON_GPU and have no libc.
#ifndef TINYHLO_RUNTIME_KERNEL_H
#define TINYHLO_RUNTIME_KERNEL_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef TH_RT_ON_GPU
#define TH_RT_SMALL static inline // and inlined only where the compiler sees fit
#define TH_RT_TABLE static const  // within a function
#endif

#ifdef TH_RT_ON_GPU
#define TH_RT_INLINE TH_RT_SMALL
#define TH_RT_TABLE const
#define TH_RT_UNROLL(times) _Pragma("unroll")
#elif defined(__GNUC__) && !defined(__TINYC__)
#define TH_RT_INLINE static inline __attribute__((always_inline, unused))
#define TH_RT_OUT_OF_LINE static __attribute__((noinline, unused))
#define TH_RT_PRAGMA(text) _Pragma(#text)
#define TH_RT_UNROLL(times) TH_RT_PRAGMA(GCC unroll times)
#define TH_RT_PREFETCH(address) __builtin_prefetch(address)
#define TH_RT_PREFETCH_FAR(address) __builtin_prefetch(address, 0, 2) // into the second cache
// Keeps the compiler from deriving other variables of a loop from this one.
#define TH_RT_OPAQUE(variable) __asm__("" : "+r"(variable))
#else
#define TH_RT_INLINE static inline
#define TH_RT_OUT_OF_LINE static inline
#define TH_RT_UNROLL(times)
#define TH_RT_PREFETCH(address) ((void)(address))
#define TH_RT_PREFETCH_FAR(address) ((void)(address))
#define TH_RT_OPAQUE(variable) ((void)0)
#endif

#define TH_RT_JOIN_NOW(a, b) a##_##b
#define TH_RT_JOIN(a, b) TH_RT_JOIN_NOW(a, b)

#ifdef TH_RT_ISA
#define TH_RT_NAME(name) TH_RT_JOIN(name, TH_RT_ISA)
#else
#define TH_RT_NAME(name) name
#endif

typedef void th_rt_function(void);

#ifdef TH_RT_STANDALONE
// A descriptor ends where its last used field does, which gcc would warn of if it could see.
#if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__TINYC__)
#define TH_RT_KERNEL static __attribute__((noipa, unused))
#else
#define TH_RT_KERNEL TH_RT_OUT_OF_LINE
#endif
#else
#define TH_RT_KERNEL
#endif

// Element types under the names that kernels carry, for macros to paste.
typedef float th_rt_f32;
typedef double th_rt_f64;
typedef int8_t th_rt_i8;
typedef int16_t th_rt_i16;
typedef int32_t th_rt_i32;
typedef int64_t th_rt_i64;
typedef uint8_t th_rt_u8;
typedef uint16_t th_rt_u16;
typedef uint32_t th_rt_u32;
typedef uint64_t th_rt_u64;

enum { TH_RT_MAX_RANK = 32 };

TH_RT_SMALL int64_t th_rt_min(int64_t a, int64_t b) { return a < b ? a : b; }
TH_RT_SMALL int64_t th_rt_max(int64_t a, int64_t b) { return a > b ? a : b; }
TH_RT_SMALL int64_t th_rt_divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

// Where part number `part` begins when `count` things are cut into `parts` nearly equal parts.
TH_RT_SMALL int64_t th_rt_share(int64_t count, int64_t parts, int64_t part) {
  return count / parts * part + th_rt_min(part, count % parts);
}

#endif
