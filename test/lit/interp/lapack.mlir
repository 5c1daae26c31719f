// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// JAX's calls for linear algebra on the CPU. Dense matrices are column-major.

// Standalone C needs a LAPACK for some of them only.
// RUN: rm -rf %t && mkdir %t
// RUN: tinyhlo-translate --emit-c --standalone --main --no-fold %s -o %t/all.c
// RUN: FileCheck %s < %t/all.h
// CHECK: #define MODEL_LAPACK_CALLS "lapack_cheevd_ffi", "lapack_sormqr_ffi"{{$}}
// RUN: cc -Wall -Wextra -Werror %t/all.c -llapack -lblas -lm -o %t/all && %t/all
// RUN: sed '/call @\(eigenvalues\|reflectors\)/d' %s \
// RUN:   | tinyhlo-translate --emit-c --standalone --main --no-fold -o %t/own.c
// RUN: not grep LAPACK %t/own.h
// RUN: tcc -Wall -Werror %t/own.c -lm -o %t/own && %t/own

func.func @main() {
  call @each_matrix_of_a_batch_has_its_own_status() : () -> ()
  call @lu_of_a_wide_matrix() : () -> ()
  call @eigenvalues() : () -> ()
  call @reflectors() : () -> ()
  call @a_singular_tridiagonal_system_gives_its_null_vector() : () -> ()
  call @sparse_products_skip_padding() : () -> ()
  return
}

func.func private @each_matrix_of_a_batch_has_its_own_status() {
  %0 = stablehlo.constant dense<[[[4.0, 7.0], [2.0, 10.0]], [[-1.0, 0.0], [0.0, 1.0]]]> : tensor<2x2x2xf64>
  %1, %2 = stablehlo.custom_call @lapack_dpotrf_ffi(%0) {
      mhlo.backend_config = {uplo = 76 : ui8},
      operand_layouts = [dense<[1, 2, 0]> : tensor<3xindex>],
      result_layouts = [dense<[1, 2, 0]> : tensor<3xindex>, dense<0> : tensor<1xindex>]}
        : (tensor<2x2x2xf64>) -> (tensor<2x2x2xf64>, tensor<2xi32>)
  %3 = stablehlo.slice %1 [0:1, 0:2, 0:2] : (tensor<2x2x2xf64>) -> tensor<1x2x2xf64>
  check.expect_almost_eq_const %3, dense<[[[2.0, 7.0], [1.0, 3.0]]]> : tensor<1x2x2xf64>
  check.expect_eq_const %2, dense<[0, 1]> : tensor<2xi32>
  return
}

func.func private @lu_of_a_wide_matrix() {
  %0 = stablehlo.constant dense<[[1.0, 2.0, 3.0], [2.0, 6.0, 2.0]]> : tensor<2x3xf32>
  %1, %2, %3 = stablehlo.custom_call @lapack_sgetrf_ffi(%0) {
      mhlo.backend_config = {},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
        : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2xi32>, tensor<i32>)
  check.expect_almost_eq_const %1, dense<[[2.0, 6.0, 2.0], [0.5, -1.0, 2.0]]> : tensor<2x3xf32>
  check.expect_eq_const %2, dense<[2, 2]> : tensor<2xi32>
  check.expect_eq_const %3, dense<0> : tensor<i32>
  return
}

func.func private @eigenvalues() {
  %0 = stablehlo.constant dense<[[(2.0, 0.0), (0.0, 0.0)], [(0.0, 1.0), (2.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %1, %2, %3 = stablehlo.custom_call @lapack_cheevd_ffi(%0) {
      mhlo.backend_config = {mode = 86 : ui8, uplo = 76 : ui8},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<> : tensor<0xindex>]}
        : (tensor<2x2xcomplex<f32>>) -> (tensor<2x2xcomplex<f32>>, tensor<2xf32>, tensor<i32>)
  check.expect_almost_eq_const %2, dense<[1.0, 3.0]> : tensor<2xf32>
  return
}

// The reflector takes (x, y) to (-y, -x).
func.func private @reflectors() {
  %a = stablehlo.constant dense<[[9.0], [1.0]]> : tensor<2x1xf32>
  %tau = stablehlo.constant dense<1.0> : tensor<1xf32>
  %c = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %0 = stablehlo.custom_call @lapack_sormqr_ffi(%a, %tau, %c) {
      mhlo.backend_config = {left = true, transpose = false},
      operand_layouts = [dense<[0, 1]> : tensor<2xindex>, dense<0> : tensor<1xindex>, dense<[0, 1]> : tensor<2xindex>],
      result_layouts = [dense<[0, 1]> : tensor<2xindex>]}
        : (tensor<2x1xf32>, tensor<1xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  check.expect_eq_const %0, dense<[[-4.0, -5.0, -6.0], [-1.0, -2.0, -3.0]]> : tensor<2x3xf32>
  return
}

// The values are those of JAX 0.12.
func.func private @a_singular_tridiagonal_system_gives_its_null_vector() {
  %lower = stablehlo.constant dense<[0.0, 1.0, 0.0]> : tensor<3xf32>
  %diagonal = stablehlo.constant dense<[1.0, 1.0, 2.0]> : tensor<3xf32>
  %upper = stablehlo.constant dense<[1.0, 0.0, 0.0]> : tensor<3xf32>
  %b = stablehlo.constant dense<[[1.0], [2.0], [3.0]]> : tensor<3x1xf32>
  %0 = stablehlo.custom_call @tridiagonal_solve_perturbed_ffi(%lower, %diagonal, %upper, %b)
      : (tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3x1xf32>) -> tensor<3x1xf32>
  check.expect_eq_const %0, dense<[[-4194303.0], [4194304.0], [1.5]]> : tensor<3x1xf32>
  return
}

// The matrix is [[2, 3], [0, 0], [0, 4]]. Its columns 2 and -1, and its start 99, are out of range.
func.func private @sparse_products_skip_padding() {
  %starts = stablehlo.constant dense<[0, 2, 2, 99]> : tensor<4xi32>
  %columns = stablehlo.constant dense<[1, 0, 1, 2, -1]> : tensor<5xi32>
  %values = stablehlo.constant dense<[3, 2, 4, 7, 7]> : tensor<5xi64>
  %vector = stablehlo.constant dense<[1, 10]> : tensor<2xi64>
  %0 = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%values, %starts, %columns, %vector)
      : (tensor<5xi64>, tensor<4xi32>, tensor<5xi32>, tensor<2xi64>) -> tensor<3xi64>
  check.expect_eq_const %0, dense<[32, 0, 40]> : tensor<3xi64>

  %reals = stablehlo.convert %values : (tensor<5xi64>) -> tensor<5xf32>
  %wide = stablehlo.constant dense<[[1.0, 2.0, 3.0, 4.0], [10.0, 20.0, 30.0, 40.0]]> : tensor<2x4xf32>
  %1 = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%reals, %starts, %columns, %wide)
      : (tensor<5xf32>, tensor<4xi32>, tensor<5xi32>, tensor<2x4xf32>) -> tensor<3x4xf32>
  check.expect_eq_const %1, dense<[[32.0, 64.0, 96.0, 128.0], [0.0, 0.0, 0.0, 0.0], [40.0, 80.0, 120.0, 160.0]]> : tensor<3x4xf32>

  %numbers = stablehlo.complex %reals, %reals : tensor<5xcomplex<f32>>
  %narrow = stablehlo.constant dense<[(1.0, 0.0), (0.0, 10.0)]> : tensor<2xcomplex<f32>>
  %2 = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%numbers, %starts, %columns, %narrow)
      : (tensor<5xcomplex<f32>>, tensor<4xi32>, tensor<5xi32>, tensor<2xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %2, dense<[(-28.0, 32.0), (0.0, 0.0), (-40.0, 40.0)]> : tensor<3xcomplex<f32>>
  return
}
