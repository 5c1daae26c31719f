// How a program tests its own results, and how any kernel records a failure.
#ifndef TINYHLO_RUNTIME_CHECK_H
#define TINYHLO_RUNTIME_CHECK_H

#include "runtime/env.h"

enum {
  TH_RT_CHECK_EXACT,    // equal, or both NaN
  TH_RT_CHECK_ABSOLUTE, // also any finite numbers at most `tolerance` apart
  TH_RT_CHECK_ULPS,     // from `min_ulps` to `max_ulps` representable numbers apart
};

enum { TH_RT_CHECK_SIGNED, TH_RT_CHECK_UNSIGNED, TH_RT_CHECK_REAL, TH_RT_CHECK_COMPLEX };

typedef struct th_rt_check_descriptor {
  char name[32]; // "check.expect_eq"
  int64_t rule;  // TH_RT_CHECK_EXACT, ...
  double tolerance;
  uint64_t min_ulps, max_ulps;
  int64_t kind;         // TH_RT_CHECK_SIGNED, ...; a boolean is unsigned
  int64_t bits, bytes;  // of a number, or of each part of a complex one
  int64_t float_format; // TH_RT_FLOAT_FORMAT of a float of fewer than 8 bytes
  int64_t rank;
  int64_t sizes[TH_RT_MAX_RANK]; // only `rank` are read
} th_rt_check_descriptor;

// Compares two dense tensors. A failure names the check, the first index that fails, and both
// values. The parts of a complex number are compared each on its own, and the larger distance
// counts.
TH_RT_KERNEL void th_rt_check(th_rt_env *env, int64_t site,
                              const th_rt_check_descriptor *descriptor, const void *actual,
                              const void *expected);

// Records `message` under `site`, which is not 0, unless the call has failed already.
TH_RT_KERNEL void th_rt_fail(th_rt_env *env, int64_t site, const char *message);

#endif
