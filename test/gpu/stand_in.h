// What the stand-ins for CUDA's driver, NVRTC and cuBLAS share. Each aborts where its caller breaks
// a rule of NVIDIA's documentation, or leaks. STAND_IN_FAIL=name:n has the nth call of a function
// fail.
#ifndef TINYHLO_TEST_STAND_IN_H
#define TINYHLO_TEST_STAND_IN_H

#include "gpu/cuda_api.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(result, name, ...) result name(__VA_ARGS__);
#define ENUMERATOR(name, value) name = value,

static inline void require(bool holds, const char *rule) {
  if (!holds) {
    fprintf(stderr, "the stand-in requires that %s\n", rule);
    abort();
  }
}

static inline bool is_to_fail(const char *function) {
  static long calls;
  const char *order = getenv("STAND_IN_FAIL");
  size_t length = strlen(function);
  return order && strncmp(order, function, length) == 0 && order[length] == ':' &&
         ++calls == strtol(order + length + 1, NULL, 10);
}

#define MAY_FAIL(code)                                                                             \
  if (is_to_fail(__func__))                                                                        \
  return code

#endif
