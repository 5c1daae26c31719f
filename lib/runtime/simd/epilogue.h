// Applies the epilogue of a matmul or a convolution to a block of its result.
#ifndef TINYHLO_RUNTIME_SIMD_EPILOGUE_H
#define TINYHLO_RUNTIME_SIMD_EPILOGUE_H

#include "runtime/contraction.h"

#include <stdbool.h>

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

// The same steps in the form that finishing.h applies. An operand is a matrix of floats whose
// column stride is 1, or else 0 and it points to `copies`.
typedef struct th_rt_finishing_step {
  int64_t combine;
  const float *operand;
  int64_t row_stride, column_stride;
  float copies[TH_RT_PANEL_BYTES / sizeof(float)];
} th_rt_finishing_step;

typedef struct th_rt_finishing {
  int64_t count;
  th_rt_finishing_step steps[TH_RT_EPILOGUE_MAX_STEPS];
} th_rt_finishing;

// Fails if a step has no such form, and then th_rt_apply_epilogue must do.
TH_RT_KERNEL bool TH_RT_NAME(th_rt_prepare_finishing)(const th_rt_output *output,
                                                      const th_rt_placement *places,
                                                      th_rt_finishing *finishing);

#endif
