// Kernels as CUDA C or OpenCL C.
#ifndef TINYHLO_GPU_LANGUAGES_H
#define TINYHLO_GPU_LANGUAGES_H

#include "emit/emit.h"

extern const th_c_target th_c_for_cuda, th_c_for_opencl;

// The groups and the threads of a kernel. Empty for any other op.
th_ints th_gpu_grid(th_op *function);

// Writes each kernel of the module under its own name. The caller frees the text.
bool th_gpu_emit(th_op *module, const th_c_target *language, th_buffer *text);

#endif
