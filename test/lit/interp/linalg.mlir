// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// cholesky and triangular_solve read only one triangle.

func.func @main() {
  call @factors() : () -> ()
  call @solves() : () -> ()
  return
}

func.func private @factors() {
  %0 = stablehlo.constant dense<[[4.0, 99.0], [2.0, 10.0]]> : tensor<2x2xf32>
  %1 = stablehlo.cholesky %0, lower = true : (tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %1, dense<[[2.0, 0.0], [1.0, 3.0]]> : tensor<2x2xf32>
  %2 = stablehlo.constant dense<[[(4.0, 0.0), (0.0, 2.0)], [(99.0, 0.0), (10.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %3 = stablehlo.cholesky %2 : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  check.expect_almost_eq_const %3, dense<[[(2.0, 0.0), (0.0, 1.0)], [(0.0, 0.0), (3.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %4 = stablehlo.constant dense<[[1.0, 2.0], [2.0, 1.0]]> : tensor<2x2xf32>
  %5 = stablehlo.cholesky %4, lower = true : (tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %5, dense<[[0x7FC00000, 0.0], [0x7FC00000, 0x7FC00000]]> : tensor<2x2xf32>
  return
}

func.func private @solves() {
  %0 = stablehlo.constant dense<[[2.0, 99.0], [1.0, 4.0]]> : tensor<2x2xf32>
  %1 = stablehlo.constant dense<[[2.0], [9.0]]> : tensor<2x1xf32>
  %2 = "stablehlo.triangular_solve"(%0, %1) {left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
        : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  check.expect_almost_eq_const %2, dense<[[1.0], [2.0]]> : tensor<2x1xf32>
  %3 = stablehlo.constant dense<[[3.0, 2.0]]> : tensor<1x2xf32>
  %4 = "stablehlo.triangular_solve"(%0, %3) {left_side = false, lower = true,
      unit_diagonal = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>}
        : (tensor<2x2xf32>, tensor<1x2xf32>) -> tensor<1x2xf32>
  check.expect_almost_eq_const %4, dense<[[1.0, 2.0]]> : tensor<1x2xf32>
  %5 = stablehlo.constant dense<(0.0, 2.0)> : tensor<1x1xcomplex<f32>>
  %6 = stablehlo.constant dense<(4.0, 0.0)> : tensor<1x1xcomplex<f32>>
  %7 = "stablehlo.triangular_solve"(%5, %6) {left_side = true, lower = true,
      unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}
        : (tensor<1x1xcomplex<f32>>, tensor<1x1xcomplex<f32>>) -> tensor<1x1xcomplex<f32>>
  check.expect_almost_eq_const %7, dense<(0.0, 2.0)> : tensor<1x1xcomplex<f32>>
  return
}
