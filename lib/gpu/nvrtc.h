// CUDA C to machine code, in memory.
#ifndef TINYHLO_GPU_NVRTC_H
#define TINYHLO_GPU_NVRTC_H

#include "gpu/cuda_api.h"
#include "gpu/driver.h"

typedef struct {
  TH_NVRTC_FUNCTIONS(TH_FUNCTION_POINTER)
  int major, minor; // its version
} th_nvrtc;

bool th_nvrtc_load(th_nvrtc *nvrtc);
// Adds the cubin for a compute capability, such as 90, to `cubin`.
bool th_nvrtc_compile(const th_nvrtc *nvrtc, th_context *context, const char *source,
                      int capability, bool use_cache, th_buffer *cubin);

#endif
