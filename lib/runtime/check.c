// Compares tensors number by number, as the bits that store them.
#include "runtime/check.h"

#include "runtime/float_format.h"

#include <math.h>
#include <stdio.h>

TH_RT_KERNEL void th_rt_fail(th_rt_env *env, int64_t site, const char *message) {
  if (env->failed_site)
    return;
  size_t length = 0;
  for (; message[length] && length + 1 < sizeof env->failure; length++)
    env->failure[length] = message[length];
  env->failure[length] = 0;
  env->failed_site = site;
  if (env->stop)
    th_rt_set_stop(env->stop, 1);
}

// Number `place` of a buffer. A signed integer is extended.
static uint64_t th_rt_checked_bits(const th_rt_check_descriptor *check, const void *buffer,
                                   int64_t place) {
  uint64_t bits = 0, sign = UINT64_C(1) << (check->bits - 1);
  memcpy(&bits, (const char *)buffer + place * check->bytes, (size_t)check->bytes);
  bits &= 2 * sign - 1;
  return check->kind == TH_RT_CHECK_SIGNED ? (bits ^ sign) - sign : bits;
}

static double th_rt_checked_real(const th_rt_check_descriptor *check, uint64_t bits) {
  return check->bytes == 8 ? th_rt_double_from_bits(bits)
                           : th_rt_decode_float((int)check->float_format, (uint32_t)bits);
}

// How many representable numbers apart they are. Zeros are equal, and so are NaNs; any other pair
// that is not finite is as far apart as can be.
static uint64_t th_rt_checked_distance(const th_rt_check_descriptor *check, uint64_t a,
                                       uint64_t b) {
  if (check->kind == TH_RT_CHECK_SIGNED)
    return (int64_t)a < (int64_t)b ? b - a : a - b;
  if (check->kind == TH_RT_CHECK_UNSIGNED)
    return a < b ? b - a : a - b;
  double x = th_rt_checked_real(check, a), y = th_rt_checked_real(check, b);
  if (x == y || (isnan(x) && isnan(y)))
    return 0;
  if (!isfinite(x) || !isfinite(y))
    return UINT64_MAX;
  uint64_t sign = UINT64_C(1) << (check->bits - 1);
  a -= signbit(x) ? sign : 0;
  b -= signbit(y) ? sign : 0;
  return !signbit(x) != !signbit(y) ? a + b : a < b ? b - a : a - b;
}

static int th_rt_checked_parts(const th_rt_check_descriptor *check) {
  return check->kind == TH_RT_CHECK_COMPLEX ? 2 : 1;
}

static int th_rt_element_passes(const th_rt_check_descriptor *check, const void *actual,
                                const void *expected, int64_t place) {
  uint64_t farthest = 0;
  for (int parts = th_rt_checked_parts(check), part = 0; part < parts; part++) {
    uint64_t a = th_rt_checked_bits(check, actual, place * parts + part);
    uint64_t b = th_rt_checked_bits(check, expected, place * parts + part);
    uint64_t distance = th_rt_checked_distance(check, a, b);
    if (check->rule == TH_RT_CHECK_ABSOLUTE && check->kind >= TH_RT_CHECK_REAL &&
        distance != UINT64_MAX &&
        fabs(th_rt_checked_real(check, a) - th_rt_checked_real(check, b)) <= check->tolerance)
      distance = 0;
    farthest = distance > farthest ? distance : farthest;
  }
  if (check->rule == TH_RT_CHECK_ULPS)
    return farthest >= check->min_ulps && farthest <= check->max_ulps;
  return farthest == 0;
}

// Writes at most 64 characters, and returns how many.
static int th_rt_describe_element(char *text, const th_rt_check_descriptor *check,
                                  const void *buffer, int64_t place) {
  uint64_t bits = th_rt_checked_bits(check, buffer, place * th_rt_checked_parts(check));
  int digits = check->bytes == 8 ? 17 : 9;
  switch (check->kind) {
  case TH_RT_CHECK_SIGNED: return sprintf(text, "%lld", (long long)bits);
  case TH_RT_CHECK_UNSIGNED: return sprintf(text, "%llu", (unsigned long long)bits);
  case TH_RT_CHECK_REAL: return sprintf(text, "%.*g", digits, th_rt_checked_real(check, bits));
  default:
    return sprintf(text, "(%.*g, %.*g)", digits, th_rt_checked_real(check, bits), digits,
                   th_rt_checked_real(check, th_rt_checked_bits(check, buffer, 2 * place + 1)));
  }
}

static void th_rt_fail_check(th_rt_env *env, int64_t site, const th_rt_check_descriptor *check,
                             const void *actual, const void *expected, int64_t place,
                             int64_t count) {
  char message[320 + 22 * TH_RT_MAX_RANK], *at = message;
  at += sprintf(at, "%.31s failed at index [", check->name);
  for (int64_t d = 0, stride = count; d < check->rank; d++) {
    stride /= check->sizes[d];
    at += sprintf(at, "%s%lld", d ? ", " : "", (long long)(place / stride % check->sizes[d]));
  }
  at += sprintf(at, "]: got ");
  at += th_rt_describe_element(at, check, actual, place);
  at += sprintf(at, ", expected ");
  at += th_rt_describe_element(at, check, expected, place);
  if (check->rule == TH_RT_CHECK_ABSOLUTE)
    sprintf(at, " to within %g", check->tolerance);
  else if (check->rule == TH_RT_CHECK_ULPS && !check->min_ulps)
    sprintf(at, " to within %llu ULP", (unsigned long long)check->max_ulps);
  else if (check->rule == TH_RT_CHECK_ULPS)
    sprintf(at, " at a distance of %llu to %llu ULP", (unsigned long long)check->min_ulps,
            (unsigned long long)check->max_ulps);
  th_rt_fail(env, site, message);
}

TH_RT_KERNEL void th_rt_check(th_rt_env *env, int64_t site,
                              const th_rt_check_descriptor *descriptor, const void *actual,
                              const void *expected) {
  uint64_t count = 1; // may wrap only on its way to 0
  for (int64_t d = 0; d < descriptor->rank; d++)
    count *= (uint64_t)descriptor->sizes[d];
  for (int64_t place = 0; place < (int64_t)count; place++)
    if (!th_rt_element_passes(descriptor, actual, expected, place)) {
      th_rt_fail_check(env, site, descriptor, actual, expected, place, (int64_t)count);
      return;
    }
}
