// A factorization fits the stack that the manual asks for and a small address space, and gives the
// same bytes on any number of threads.
// UNSUPPORTED: sanitizer
// RUN: rm -rf %t && ulimit -s 1024 && ulimit -v 100000
// RUN: tinyhlo-run %s --seed=1 --threads=1 --output-dir=%t/1
// RUN: tinyhlo-run %s --seed=1 --threads=3 --output-dir=%t/3
// RUN: diff -r %t/1 %t/3

!matrix = tensor<400x400xf64>

func.func @main() -> (!matrix, !matrix, !matrix) {
  %low = stablehlo.constant dense<-1.0> : tensor<f64>
  %high = stablehlo.constant dense<1.0> : tensor<f64>
  %shape = stablehlo.constant dense<400> : tensor<2xi64>
  %a = stablehlo.rng %low, %high, %shape, distribution = UNIFORM
      : (tensor<f64>, tensor<f64>, tensor<2xi64>) -> !matrix
  %lu:3 = stablehlo.custom_call @lapack_dgetrf_ffi(%a)
      : (!matrix) -> (!matrix, tensor<400xi32>, tensor<i32>)
  %eigh:3 = stablehlo.custom_call @lapack_dsyevd_ffi(%a)
      {mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8}}
      : (!matrix) -> (!matrix, tensor<400xf64>, tensor<i32>)
  %svd:5 = stablehlo.custom_call @lapack_dgesdd_ffi(%a) {mhlo.backend_config = {mode = 83 : ui8}}
      : (!matrix) -> (!matrix, tensor<400xf64>, !matrix, !matrix, tensor<i32>)
  check.expect_eq_const %lu#2, dense<0> : tensor<i32>
  check.expect_eq_const %eigh#2, dense<0> : tensor<i32>
  check.expect_eq_const %svd#4, dense<0> : tensor<i32>
  return %lu#0, %eigh#0, %svd#2 : !matrix, !matrix, !matrix
}
