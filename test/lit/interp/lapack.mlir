// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// JAX's calls of LAPACK, on column-major matrices.

func.func @main() {
  call @each_matrix_of_a_batch_has_its_own_status() : () -> ()
  call @lu_of_a_wide_matrix() : () -> ()
  call @eigenvalues() : () -> ()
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
