// Compiles only if tinyhlo's own declarations agree with the vendor's headers. WITH_CUDA,
// WITH_OPENCL and WITH_MPI say which of those there are.
#define CHECK_FUNCTION(result, name, ...)                                                          \
  _Static_assert(_Generic(&(name), result(*)(__VA_ARGS__) : 1, default : 0), #name);
#define CHECK_CONSTANT(name, value) _Static_assert((name) == (value), #name);

#ifdef WITH_CUDA
#include <cublas_v2.h>
#include <cuda.h>
#include <nvrtc.h>
#endif
#ifdef WITH_OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#endif

#ifdef WITH_MPI
#include <mpi.h>
#endif

#include "gpu/cuda_api.h"
#include "gpu/opencl_api.h"
#include "mpi/mpi_api.h"

#ifdef WITH_CUDA
TH_CUDA_FUNCTIONS(CHECK_FUNCTION)
TH_NVRTC_FUNCTIONS(CHECK_FUNCTION)
TH_CUBLAS_FUNCTIONS(CHECK_FUNCTION)
TH_CUDA_CONSTANTS(CHECK_CONSTANT)
TH_CUBLAS_CONSTANTS(CHECK_CONSTANT)
#define CHECK_FIELD(ours, theirs)                                                                  \
  _Static_assert(offsetof(th_cuda_kernel_node, ours) ==                                            \
                     offsetof(CUDA_KERNEL_NODE_PARAMS_v2, theirs),                                 \
                 #theirs);
CHECK_FIELD(func, func)
CHECK_FIELD(grid, gridDimX)
CHECK_FIELD(block, blockDimX)
CHECK_FIELD(sharedMemBytes, sharedMemBytes)
CHECK_FIELD(kernelParams, kernelParams)
CHECK_FIELD(extra, extra)
_Static_assert(sizeof(CUresult) == 4 && sizeof(nvrtcResult) == 4 &&
                   sizeof(CUdevice_attribute) == 4 && sizeof(CUdevice) == 4 &&
                   sizeof(CUdeviceptr) == 8 && sizeof(cublasStatus_t) == 4 &&
                   sizeof(cublasOperation_t) == 4 && sizeof(cudaDataType) == 4 &&
                   sizeof(cublasComputeType_t) == 4 && sizeof(cublasGemmAlgo_t) == 4 &&
                   sizeof(CUDA_KERNEL_NODE_PARAMS_v2) == sizeof(th_cuda_kernel_node),
               "the sizes of the types");
#endif
#ifdef WITH_OPENCL
TH_OPENCL_FUNCTIONS(CHECK_FUNCTION)
TH_OPENCL_CONSTANTS(CHECK_CONSTANT)
#endif
#ifdef WITH_MPI
TH_MPI_FUNCTIONS(CHECK_FUNCTION)
TH_MPI_CONSTANTS(CHECK_CONSTANT)
#define CHECK_HANDLE(name, variable)                                                               \
  _Static_assert(__builtin_constant_p((void *)(name) == (void *)&(variable)) &&                    \
                     (void *)(name) == (void *)&(variable),                                        \
                 #name);
TH_MPI_HANDLES(CHECK_HANDLE)
#endif
