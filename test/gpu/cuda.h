// What the files of the stand-in for CUDA's driver share, and the one for cuBLAS needs of them.
#ifndef TINYHLO_TEST_CUDA_H
#define TINYHLO_TEST_CUDA_H

#include "stand_in.h"

#include <stdatomic.h>

TH_CUDA_FUNCTIONS(DECLARE)

enum { TH_CUDA_CONSTANTS(ENUMERATOR) OUT_OF_MEMORY = 2, NOT_FOUND = 500, UNKNOWN = 999 };

// A CUfunction, as on_the_cpu.hh defines it.
typedef struct {
  bool (*run)(unsigned groups, unsigned threads, void **parameters);
  int parameter_count;
} kernel;

extern atomic_int objects; // that are yet to be freed

bool has_context(void);
void run_kernel(const CUDA_KERNEL_NODE_PARAMS_v2 *launch);

#define IN_CONTEXT(code)                                                                           \
  require(has_context(), "a context is current");                                                  \
  MAY_FAIL(code)

#endif
