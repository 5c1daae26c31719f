// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Batch normalization.

func.func @main() {
  call @forwards_and_backwards() : () -> ()
  return
}

func.func private @forwards_and_backwards() {
  %0 = stablehlo.constant dense<[[1.0, 10.0], [3.0, 30.0]]> : tensor<2x2xf32>
  %1 = stablehlo.constant dense<[2.0, 1.0]> : tensor<2xf32>
  %2 = stablehlo.constant dense<[0.0, 5.0]> : tensor<2xf32>
  %3, %4, %5 = "stablehlo.batch_norm_training"(%0, %1, %2) {epsilon = 3.0 : f32, feature_index = 1 : i64}
        : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %3, dense<[[-1.0, 4.01467], [1.0, 5.98533]]> : tensor<2x2xf32>
  check.expect_eq_const %4, dense<[2.0, 20.0]> : tensor<2xf32>
  check.expect_eq_const %5, dense<[1.0, 100.0]> : tensor<2xf32>
  %6 = "stablehlo.batch_norm_inference"(%0, %1, %2, %4, %5)
      {epsilon = 3.0 : f32, feature_index = 1 : i64}
        : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %6, dense<[[-1.0, 4.01467], [1.0, 5.98533]]> : tensor<2x2xf32>
  %7 = stablehlo.constant dense<[[1.0, 0.0], [0.0, 0.0]]> : tensor<2x2xf32>
  %8, %9, %10 = "stablehlo.batch_norm_grad"(%0, %1, %4, %5, %7)
      {epsilon = 3.0 : f32, feature_index = 1 : i64}
        : (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x2xf32>) -> (tensor<2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %8, dense<[[0.375, 0.0], [-0.375, 0.0]]> : tensor<2x2xf32>
  check.expect_almost_eq_const %9, dense<[-0.5, 0.0]> : tensor<2xf32>
  check.expect_eq_const %10, dense<[1.0, 0.0]> : tensor<2xf32>
  return
}
