// The pass that takes the kernel level to the GPU level; see gpu/functions.h.
#ifndef TINYHLO_LOWER_GPU_PASS_H
#define TINYHLO_LOWER_GPU_PASS_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_kernels_to_gpu_pass;

#endif
