// A CUDA device, as cuda.c, cuda_graph.c and cublas.c share it.
#ifndef TINYHLO_GPU_CUDA_H
#define TINYHLO_GPU_CUDA_H

#include "gpu/nvrtc.h"

#include <pthread.h>

enum { TH_CUDA_CONSTANTS(TH_ENUMERATOR) TH_CUBLAS_CONSTANTS(TH_ENUMERATOR) };

enum { TH_CUDA_MOST_PARAMETERS = 4096 / 8 };

typedef struct {
  th_device base;
  struct {
    TH_CUDA_FUNCTIONS(TH_FUNCTION_POINTER)
  } api;
  th_nvrtc nvrtc;
  CUdevice handle;
  CUcontext context;
  CUstream stream;
  int capability;

  struct {
    TH_CUBLAS_FUNCTIONS(TH_FUNCTION_POINTER)
  } blas_api;
  cublasHandle_t blas;       // NULL until a program needs it
  pthread_mutex_t blas_lock; // the kernels of two products must not mingle in its one workspace
} th_cuda;

bool th_cuda_check(const th_cuda *gpu, const char *function, CUresult result);
// Gives the calling thread back the context that it had.
bool th_cuda_leave(const th_cuda *gpu, bool succeeded);

#define TH_CUDA_CALL(gpu, name, ...) th_cuda_check(gpu, #name, (gpu)->api.name(__VA_ARGS__))
#define TH_CUDA_IN_CONTEXT(gpu, work)                                                              \
  (TH_CUDA_CALL(gpu, cuCtxPushCurrent_v2, (gpu)->context) && th_cuda_leave(gpu, work))
#define TH_CUDA_CALL_IN_CONTEXT(gpu, ...) TH_CUDA_IN_CONTEXT(gpu, TH_CUDA_CALL(gpu, __VA_ARGS__))
// Nothing can be done if freeing fails, and an earlier error must stay the latest.
#define TH_CUDA_FREE(gpu, call)                                                                    \
  (void)(!(gpu)->api.cuCtxPushCurrent_v2((gpu)->context) && (call, th_cuda_leave(gpu, false)))

static inline CUdeviceptr th_cuda_pointer(th_gpu_address address) {
  return (address.buffer ? address.buffer->address : 0) + (CUdeviceptr)address.offset;
}

// The driver takes the address of each argument.
typedef struct {
  CUdeviceptr values[TH_CUDA_MOST_PARAMETERS];
  void *addresses[TH_CUDA_MOST_PARAMETERS];
} th_cuda_parameters;

void th_cuda_set_parameters(th_cuda_parameters *parameters, const th_gpu_launch *launch);

extern const th_gpu_graphs th_cuda_graphs;
extern const th_gpu_blas th_cublas;

#endif
