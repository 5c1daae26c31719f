// Applies the epilogue of a matmul or a convolution to a block of its result.
#ifndef TINYHLO_RUNTIME_SIMD_EPILOGUE_H
#define TINYHLO_RUNTIME_SIMD_EPILOGUE_H

#include "runtime/contraction.h"

// A result, and what its elements go through.
typedef struct th_rt_output {
  int64_t type;
  char *data;
  const th_rt_epilogue *epilogue;
  const char *buffers[TH_RT_EPILOGUE_BUFFERS];
} th_rt_output;

// `places` has the block's place in each kind of operand. That of a full one is the result's too.
TH_RT_KERNEL void TH_RT_NAME(th_rt_apply_epilogue)(const th_rt_output *output,
                                                   const th_rt_placement *places, int64_t rows,
                                                   int64_t columns);

#endif
