// A stand-in for cuBLAS. It multiplies with Fortran's BLAS, whose conventions cuBLAS has.
#include "cuda.h"

#include <dlfcn.h>

TH_CUBLAS_FUNCTIONS(DECLARE)

enum { TH_CUBLAS_CONSTANTS(ENUMERATOR) FAILED = 13 };

typedef void gemm(const char *, const char *, const int *, const int *, const int *, const void *,
                  const void *, const int *, const void *, const int *, const void *, void *,
                  const int *, size_t, size_t);

struct th_cuda_object {
  void *blas;
  CUstream stream;
};

const char *cublasGetStatusString(cublasStatus_t status) {
  return status == FAILED ? "the function failed" : "success";
}

cublasStatus_t cublasCreate_v2(cublasHandle_t *handle) {
  IN_CONTEXT(FAILED);
  *handle = calloc(1, sizeof **handle);
  (*handle)->blas = dlopen("libblas.so.3", RTLD_NOW);
  require((*handle)->blas, "there is a BLAS");
  objects++;
  return 0;
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  IN_CONTEXT(FAILED);
  free(handle);
  objects--;
  return 0;
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, CUstream stream) {
  IN_CONTEXT(FAILED);
  handle->stream = stream;
  return 0;
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t a_form,
                                          cublasOperation_t b_form, int m, int n, int k,
                                          const void *alpha, const void *a, cudaDataType a_type,
                                          int lda, long long a_stride, const void *b,
                                          cudaDataType b_type, int ldb, long long b_stride,
                                          const void *beta, void *c, cudaDataType type, int ldc,
                                          long long c_stride, int batch,
                                          cublasComputeType_t computation, cublasGemmAlgo_t way) {
  IN_CONTEXT(FAILED);
  bool is_wide = type == CUDA_R_64F;
  require(handle->stream && way == CUBLAS_GEMM_DEFAULT, "work goes to the device's stream");
  require(a_type == type && b_type == type &&
              computation == (is_wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F),
          "no operand is rounded");
  require(lda >= (a_form ? k : m) && ldb >= (b_form ? n : k) && ldc >= m &&
              c_stride >= (long long)ldc * n,
          "neither columns nor results overlap");
  gemm *multiply = (gemm *)dlsym(handle->blas, is_wide ? "dgemm_" : "sgemm_");
  for (long long i = 0, size = is_wide ? 8 : 4; i < batch; i++)
    multiply(a_form ? "T" : "N", b_form ? "T" : "N", &m, &n, &k, alpha,
             (const char *)a + i * a_stride * size, &lda, (const char *)b + i * b_stride * size,
             &ldb, beta, (char *)c + i * c_stride * size, &ldc, 1, 1);
  return 0;
}
