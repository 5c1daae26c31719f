// The functions of CUDA's driver, NVRTC and cuBLAS that tinyhlo calls, under the names that their
// libraries export. A test compares them with NVIDIA's headers, whose types it has stand for these.
#ifndef TINYHLO_GPU_CUDA_API_H
#define TINYHLO_GPU_CUDA_API_H

#include <stddef.h>

typedef struct {
  void *func;
  unsigned grid[3], block[3], sharedMemBytes;
  void **kernelParams, **extra, *kern, *ctx;
} th_cuda_kernel_node;

#ifndef CUDA_VERSION
typedef unsigned CUresult, CUdevice_attribute, nvrtcResult;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct th_cuda_object *CUcontext, *CUmodule, *CUfunction, *CUstream, *nvrtcProgram;
typedef struct th_cuda_object *CUgraph, *CUgraphNode, *CUgraphExec, *cublasHandle_t;
typedef unsigned cublasStatus_t, cublasOperation_t, cublasComputeType_t, cudaDataType;
typedef int cublasGemmAlgo_t;
typedef th_cuda_kernel_node CUDA_KERNEL_NODE_PARAMS_v2;
#endif

// X(name, value)
#define TH_CUDA_CONSTANTS(X)                                                                       \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                              \
  X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                              \
  X(CU_STREAM_NON_BLOCKING, 1)                                                                     \
  X(CUDA_ERROR_NO_DEVICE, 100)

#define TH_CUDA_FUNCTIONS(X)                                                                       \
  X(CUresult, cuInit, unsigned)                                                                    \
  X(CUresult, cuGetErrorString, CUresult, const char **)                                           \
  X(CUresult, cuDeviceGetCount, int *)                                                             \
  X(CUresult, cuDeviceGet, CUdevice *, int)                                                        \
  X(CUresult, cuDeviceGetName, char *, int, CUdevice)                                              \
  X(CUresult, cuDeviceGetAttribute, int *, CUdevice_attribute, CUdevice)                           \
  X(CUresult, cuDevicePrimaryCtxRetain, CUcontext *, CUdevice)                                     \
  X(CUresult, cuDevicePrimaryCtxRelease_v2, CUdevice)                                              \
  X(CUresult, cuCtxPushCurrent_v2, CUcontext)                                                      \
  X(CUresult, cuCtxPopCurrent_v2, CUcontext *)                                                     \
  X(CUresult, cuStreamCreate, CUstream *, unsigned)                                                \
  X(CUresult, cuStreamDestroy_v2, CUstream)                                                        \
  X(CUresult, cuStreamSynchronize, CUstream)                                                       \
  X(CUresult, cuMemAlloc_v2, CUdeviceptr *, size_t)                                                \
  X(CUresult, cuMemFree_v2, CUdeviceptr)                                                           \
  X(CUresult, cuMemcpyHtoDAsync_v2, CUdeviceptr, const void *, size_t, CUstream)                   \
  X(CUresult, cuMemcpyDtoHAsync_v2, void *, CUdeviceptr, size_t, CUstream)                         \
  X(CUresult, cuMemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, size_t, CUstream)                    \
  X(CUresult, cuModuleLoadData, CUmodule *, const void *)                                          \
  X(CUresult, cuModuleUnload, CUmodule)                                                            \
  X(CUresult, cuModuleGetFunction, CUfunction *, CUmodule, const char *)                           \
  X(CUresult, cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned,        \
    unsigned, unsigned, CUstream, void **, void **)                                                \
  X(CUresult, cuGraphCreate, CUgraph *, unsigned)                                                  \
  X(CUresult, cuGraphDestroy, CUgraph)                                                             \
  X(CUresult, cuGraphAddKernelNode_v2, CUgraphNode *, CUgraph, const CUgraphNode *, size_t,        \
    const CUDA_KERNEL_NODE_PARAMS_v2 *)                                                            \
  X(CUresult, cuGraphInstantiateWithFlags, CUgraphExec *, CUgraph, unsigned long long)             \
  X(CUresult, cuGraphExecKernelNodeSetParams_v2, CUgraphExec, CUgraphNode,                         \
    const CUDA_KERNEL_NODE_PARAMS_v2 *)                                                            \
  X(CUresult, cuGraphExecDestroy, CUgraphExec)                                                     \
  X(CUresult, cuGraphLaunch, CUgraphExec, CUstream)

#define TH_NVRTC_FUNCTIONS(X)                                                                      \
  X(nvrtcResult, nvrtcVersion, int *, int *)                                                       \
  X(const char *, nvrtcGetErrorString, nvrtcResult)                                                \
  X(nvrtcResult, nvrtcCreateProgram, nvrtcProgram *, const char *, const char *, int,              \
    const char *const *, const char *const *)                                                      \
  X(nvrtcResult, nvrtcDestroyProgram, nvrtcProgram *)                                              \
  X(nvrtcResult, nvrtcCompileProgram, nvrtcProgram, int, const char *const *)                      \
  X(nvrtcResult, nvrtcGetProgramLogSize, nvrtcProgram, size_t *)                                   \
  X(nvrtcResult, nvrtcGetProgramLog, nvrtcProgram, char *)                                         \
  X(nvrtcResult, nvrtcGetCUBINSize, nvrtcProgram, size_t *)                                        \
  X(nvrtcResult, nvrtcGetCUBIN, nvrtcProgram, char *)

#define TH_CUBLAS_CONSTANTS(X)                                                                     \
  X(CUBLAS_OP_N, 0)                                                                                \
  X(CUBLAS_OP_T, 1)                                                                                \
  X(CUBLAS_COMPUTE_32F, 68)                                                                        \
  X(CUBLAS_COMPUTE_64F, 70)                                                                        \
  X(CUBLAS_GEMM_DEFAULT, -1)                                                                       \
  X(CUDA_R_32F, 0)                                                                                 \
  X(CUDA_R_64F, 1)

#define TH_CUBLAS_FUNCTIONS(X)                                                                     \
  X(const char *, cublasGetStatusString, cublasStatus_t)                                           \
  X(cublasStatus_t, cublasCreate_v2, cublasHandle_t *)                                             \
  X(cublasStatus_t, cublasDestroy_v2, cublasHandle_t)                                              \
  X(cublasStatus_t, cublasSetStream_v2, cublasHandle_t, CUstream)                                  \
  X(cublasStatus_t, cublasGemmStridedBatchedEx, cublasHandle_t, cublasOperation_t,                 \
    cublasOperation_t, int, int, int, const void *, const void *, cudaDataType, int, long long,    \
    const void *, cudaDataType, int, long long, const void *, void *, cudaDataType, int,           \
    long long, int, cublasComputeType_t, cublasGemmAlgo_t)

#endif
