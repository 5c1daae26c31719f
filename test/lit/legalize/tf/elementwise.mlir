// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// Functions of one operand.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[0.25, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %cst = "tf.Const"() <{value = dense<1.000000e+00> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.Atan"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.Erf"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %4 = "tf.Exp"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %6 = "tf.Log"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %8 = "tf.Log1p"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %10 = "tf.Reciprocal"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %12 = "tf.Rsqrt"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %14 = "tf.Sigmoid"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %16 = "tf.Square"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %4, dense<[1.28403, 7.38906]> : tensor<2xf32>
  check.expect_almost_eq_const %6, dense<[-1.38629, 0.69315]> : tensor<2xf32>
  check.expect_almost_eq_const %8, dense<[0.22314, 1.09861]> : tensor<2xf32>
  check.expect_almost_eq_const %2, dense<[0.27633, 0.99532]> : tensor<2xf32>
  check.expect_almost_eq_const %12, dense<[2.0, 0.70711]> : tensor<2xf32>
  check.expect_almost_eq_const %16, dense<[0.0625, 4.0]> : tensor<2xf32>
  check.expect_almost_eq_const %10, dense<[4.0, 0.5]> : tensor<2xf32>
  check.expect_almost_eq_const %14, dense<[0.56218, 0.8808]> : tensor<2xf32>
  check.expect_almost_eq_const %0, dense<[0.24498, 1.10715]> : tensor<2xf32>
  check.expect_almost_eq_const %cst, dense<[1.0, 1.0]> : tensor<2xf32>
  return
}

// -----

// Rounding goes to even, and a cast truncates.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.5, -1.5, 0.0, 0.5, 1.5]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %0 = "tf.Cast"(%arg0) : (tensor<5xf32>) -> tensor<5xi32>
  %2 = "tf.Cast"(%arg0) : (tensor<5xf32>) -> tensor<5xi1>
  %4 = "tf.Round"(%arg0) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %4, dense<[-2.0, -2.0, 0.0, 0.0, 2.0]> : tensor<5xf32>
  check.expect_eq_const %0, dense<[-2, -1, 0, 0, 1]> : tensor<5xi32>
  check.expect_eq_const %2, dense<[true, true, false, true, true]> : tensor<5xi1>
  return
}

// -----

// Both operands broadcast.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[1.0], [2.0]]> : tensor<2x1xf32>}> : () -> tensor<2x1xf32>
  %arg1 = "tf.Const"() <{value = dense<[1.0, 2.0, 4.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %0 = "tf.AddN"(%arg0, %arg0, %arg0) : (tensor<2x1xf32>, tensor<2x1xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  %2 = "tf.Equal"(%arg0, %arg1) <{incompatible_shape_error = true}> : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  %4 = "tf.Greater"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  %5 = "tf.SelectV2"(%4, %arg0, %arg1) : (tensor<2x3xi1>, tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %7 = "tf.Less"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xi1>
  %9 = "tf.SquaredDifference"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %11 = "tf.AddV2"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %13 = "tf.Pow"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  %15 = "tf.RealDiv"(%arg0, %arg1) : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  check.expect_almost_eq_const %11, dense<[[2.0, 3.0, 5.0], [3.0, 4.0, 6.0]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %15, dense<[[1.0, 0.5, 0.25], [2.0, 1.0, 0.5]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %13, dense<[[1.0, 1.0, 1.0], [2.0, 4.0, 16.0]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %9, dense<[[0.0, 1.0, 9.0], [1.0, 0.0, 4.0]]> : tensor<2x3xf32>
  check.expect_eq_const %7, dense<[[false, true, true], [false, false, true]]> : tensor<2x3xi1>
  check.expect_eq_const %2, dense<[[true, false, false], [false, true, false]]> : tensor<2x3xi1>
  check.expect_almost_eq_const %5, dense<[[1.0, 2.0, 4.0], [2.0, 2.0, 4.0]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %0, dense<[[3.0], [6.0]]> : tensor<2x1xf32>
  return
}

// -----

// The signs of quotients and remainders of integers.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[7, -7, 7, -7, 6]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %arg1 = "tf.Const"() <{value = dense<[2, 2, -2, -2, -3]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %0 = "tf.TruncateDiv"(%arg0, %arg1) : (tensor<5xi32>, tensor<5xi32>) -> tensor<5xi32>
  %2 = "tf.TruncateMod"(%arg0, %arg1) : (tensor<5xi32>, tensor<5xi32>) -> tensor<5xi32>
  %4 = "tf.FloorDiv"(%arg0, %arg1) : (tensor<5xi32>, tensor<5xi32>) -> tensor<5xi32>
  %6 = "tf.FloorMod"(%arg0, %arg1) : (tensor<5xi32>, tensor<5xi32>) -> tensor<5xi32>
  check.expect_eq_const %4, dense<[3, -4, -4, 3, -2]> : tensor<5xi32>
  check.expect_eq_const %6, dense<[1, 1, -1, -1, 0]> : tensor<5xi32>
  check.expect_eq_const %0, dense<[3, -3, -3, 3, -2]> : tensor<5xi32>
  check.expect_eq_const %2, dense<[1, -1, 1, -1, 0]> : tensor<5xi32>
  return
}

// -----

// The signs of quotients and remainders of floats.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[7.5, -7.5, 7.5, -7.5, 6.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %arg1 = "tf.Const"() <{value = dense<[2.0, 2.0, -2.0, -2.0, -3.0]> : tensor<5xf32>}> : () -> tensor<5xf32>
  %0 = "tf.TruncateDiv"(%arg0, %arg1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %2 = "tf.TruncateMod"(%arg0, %arg1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %4 = "tf.FloorDiv"(%arg0, %arg1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  %6 = "tf.FloorMod"(%arg0, %arg1) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %4, dense<[3.0, -4.0, -4.0, 3.0, -2.0]> : tensor<5xf32>
  check.expect_almost_eq_const %6, dense<[1.5, 0.5, -0.5, -1.5, 0.0]> : tensor<5xf32>
  check.expect_almost_eq_const %0, dense<[3.0, -3.0, -3.0, 3.0, -2.0]> : tensor<5xf32>
  check.expect_almost_eq_const %2, dense<[1.5, -1.5, 1.5, -1.5, 0.0]> : tensor<5xf32>
  return
}

// -----

// A zero hides what would be NaN.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[0.0, 3.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %arg1 = "tf.Const"() <{value = dense<[0.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.Xlogy"(%arg1, %arg1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.DivNoNan"(%arg0, %arg1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %4 = "tf.RealDiv"(%arg0, %arg1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %5 = "tf.IsNan"(%4) : (tensor<2xf32>) -> tensor<2xi1>
  %7 = "tf.Xdivy"(%arg1, %arg1) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %2, dense<[0.0, 1.5]> : tensor<2xf32>
  check.expect_almost_eq_const %7, dense<[0.0, 1.0]> : tensor<2xf32>
  check.expect_almost_eq_const %0, dense<[0.0, 1.38629]> : tensor<2xf32>
  check.expect_eq_const %5, dense<[true, false]> : tensor<2xi1>
  return
}

// -----

// The distance of a shift is clamped.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[5, -9, 1]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %arg1 = "tf.Const"() <{value = dense<[-1, 1, 40]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %0 = "tf.LeftShift"(%arg0, %arg1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  %2 = "tf.RightShift"(%arg0, %arg1) : (tensor<3xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %0, dense<[5, -18, -2147483648]> : tensor<3xi32>
  check.expect_eq_const %2, dense<[5, -5, 0]> : tensor<3xi32>
  return
}

// -----

// The first Select takes a condition for each row.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[true, false]> : tensor<2xi1>}> : () -> tensor<2xi1>
  %arg1 = "tf.Const"() <{value = dense<[[-4.0, 3.0], [-1.0, 6.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %cst = "tf.Const"() <{value = dense<2.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %cst_0 = "tf.Const"() <{value = dense<-1.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %0 = "tf.ClipByValue"(%arg1, %cst_0, %cst) : (tensor<2x2xf32>, tensor<f32>, tensor<f32>) -> tensor<2x2xf32>
  %2 = "tf.Neg"(%arg1) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "tf.Select"(%arg0, %arg1, %2) : (tensor<2xi1>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %3, dense<[[-4.0, 3.0], [1.0, -6.0]]> : tensor<2x2xf32>
  check.expect_almost_eq_const %0, dense<[[-1.0, 2.0], [-1.0, 2.0]]> : tensor<2x2xf32>
  return
}
