// Large products through cuBLAS. With one stream for its handle, and its default modes, it gives
// the same bits on every run and uses neither atomics nor TF32.
#include "gpu/cuda.h"

#include <stdio.h>

static bool check(const th_cuda *gpu, const char *function, cublasStatus_t status) {
  return !status ||
         th_gpu_fail("%s failed: %s", function, gpu->blas_api.cublasGetStatusString(status));
}

#define CALL(gpu, name, ...) check(gpu, #name, (gpu)->blas_api.name(__VA_ARGS__))

static bool create_handle(th_cuda *gpu) {
  cublasHandle_t handle;
  if (!CALL(gpu, cublasCreate_v2, &handle))
    return false;
  if (CALL(gpu, cublasSetStream_v2, handle, gpu->stream))
    gpu->blas = handle;
  else
    gpu->blas_api.cublasDestroy_v2(handle);
  return gpu->blas;
}

// The cuBLAS of another toolkit than NVRTC's might not suit the driver.
static bool load_library(th_cuda *gpu) {
  char file[32];
  snprintf(file, sizeof file, "libcublas.so.%d ", gpu->nvrtc.major);
  return !th_library_load(
      &(th_library){"cuBLAS", file, TH_CUBLAS_FUNCTIONS(TH_FUNCTION_NAME), false}, &gpu->blas_api);
}

static bool open_blas(th_device *device, bool *is_installed) {
  th_cuda *gpu = (th_cuda *)device;
  pthread_mutex_lock(&gpu->blas_lock);
  *is_installed = gpu->blas || load_library(gpu);
  bool succeeded = gpu->blas || !*is_installed || TH_CUDA_IN_CONTEXT(gpu, create_handle(gpu));
  pthread_mutex_unlock(&gpu->blas_lock);
  return succeeded;
}

static void *pointer_to(th_gpu_address address) { return (void *)(size_t)th_cuda_pointer(address); }

// cuBLAS stores matrices by columns, so it computes the result's transpose, from right and left.
static bool queue_product(th_cuda *gpu, const th_gpu_gemm *gemm, const th_gpu_address *matrices) {
  static const float singles[] = {1, 0};
  static const double doubles[] = {1, 0};
  bool is_wide = gemm->element_bytes == 8;
  cudaDataType type = is_wide ? CUDA_R_64F : CUDA_R_32F;
  const th_gpu_matrix *left = &gemm->operands[0], *right = &gemm->operands[1];
  return CALL(
      gpu, cublasGemmStridedBatchedEx, gpu->blas, right->is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
      left->is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N, (int)gemm->columns, (int)gemm->rows,
      (int)gemm->depth, is_wide ? (const void *)&doubles[0] : &singles[0], pointer_to(matrices[1]),
      type, (int)right->pitch, right->batch_stride, pointer_to(matrices[0]), type, (int)left->pitch,
      left->batch_stride, is_wide ? (const void *)&doubles[1] : &singles[1],
      pointer_to(matrices[2]), type, (int)gemm->columns, gemm->rows * gemm->columns,
      (int)gemm->batch, is_wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

static bool multiply(th_device *device, const th_gpu_gemm *gemm, const th_gpu_address *matrices) {
  th_cuda *gpu = (th_cuda *)device;
  pthread_mutex_lock(&gpu->blas_lock);
  bool succeeded = TH_CUDA_IN_CONTEXT(gpu, queue_product(gpu, gemm, matrices));
  pthread_mutex_unlock(&gpu->blas_lock);
  return succeeded;
}

const th_gpu_blas th_cublas = {open_blas, multiply};
