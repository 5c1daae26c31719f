// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// Negative and several axes.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4.0, 3.0, -1.0], [6.0, 2.0, -2.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<[0, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_2 = "tf.Const"() <{value = dense<-2.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %cst_3 = "tf.Const"() <{value = dense<3.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %cst_4 = "tf.Const"() <{value = dense<[0, -1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_5 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.EuclideanNorm"(%arg0, %cst) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2xf32>
  %2 = "tf.Greater"(%arg0, %cst_2) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %3 = "tf.All"(%2, %cst) : (tensor<2x3xi1>, tensor<i32>) -> tensor<2xi1>
  %5 = "tf.Greater"(%arg0, %cst_3) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xi1>
  %6 = "tf.Any"(%5, %cst_0) : (tensor<2x3xi1>, tensor<i32>) -> tensor<3xi1>
  %8 = "tf.Max"(%arg0, %cst) : (tensor<2x3xf32>, tensor<i32>) -> tensor<2xf32>
  %10 = "tf.Mean"(%arg0, %cst_4) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<f32>
  %12 = "tf.Min"(%arg0, %cst_1) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<f32>
  %14 = "tf.Prod"(%arg0, %cst_0) : (tensor<2x3xf32>, tensor<i32>) -> tensor<3xf32>
  %16 = "tf.Sum"(%arg0, %cst_5) <{keep_dims = true}> : (tensor<2x3xf32>, tensor<i32>) -> tensor<2x1xf32>
  check.expect_almost_eq_const %16, dense<[[-2.0], [6.0]]> : tensor<2x1xf32>
  check.expect_almost_eq_const %10, dense<0.66667> : tensor<f32>
  check.expect_almost_eq_const %14, dense<[-24.0, 6.0, 2.0]> : tensor<3xf32>
  check.expect_almost_eq_const %8, dense<[3.0, 6.0]> : tensor<2xf32>
  check.expect_almost_eq_const %12, dense<-4.0> : tensor<f32>
  check.expect_almost_eq_const %0, dense<[5.09902, 6.63325]> : tensor<2xf32>
  check.expect_eq_const %3, dense<[false, false]> : tensor<2xi1>
  check.expect_eq_const %6, dense<[true, false, false]> : tensor<3xi1>
  return
}

// -----

// The sum behind a mean of integers does not wrap.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[200, 101]> : tensor<2xui8>}> : () -> tensor<2xui8>
  %cst = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.Mean"(%arg0, %cst) : (tensor<2xui8>, tensor<1xi32>) -> tensor<ui8>
  check.expect_eq_const %0, dense<150> : tensor<ui8>
  return
}

// -----

// The first of equal extremes wins, and NaN is passed over.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[1.0, 3.0, 3.0, 1.0], [0x7FC00000, 2.0, 0.0, 5.0]]> : tensor<2x4xf32>}> : () -> tensor<2x4xf32>
  %cst = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.ArgMax"(%arg0, %cst) : (tensor<2x4xf32>, tensor<i32>) -> tensor<2xi64>
  %2 = "tf.ArgMin"(%arg0, %cst_0) : (tensor<2x4xf32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<[1, 3]> : tensor<2xi64>
  check.expect_eq_const %2, dense<[0, 2]> : tensor<2xi32>
  return
}

// -----

// Running sums and products, and the largest two.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[2, 4, 3, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Cumprod"(%arg0, %cst) <{exclusive = false, reverse = true}> : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %2 = "tf.Cumprod"(%arg0, %cst) <{exclusive = true, reverse = true}> : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %4 = "tf.Cumsum"(%arg0, %cst) <{exclusive = false, reverse = false}> : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %6 = "tf.Cumsum"(%arg0, %cst) <{exclusive = true, reverse = false}> : (tensor<4xi32>, tensor<i32>) -> tensor<4xi32>
  %values, %indices = "tf.TopKV2"(%arg0, %cst_0) <{sorted = true}> : (tensor<4xi32>, tensor<i32>) -> (tensor<2xi32>, tensor<2xi32>)
  check.expect_eq_const %4, dense<[2, 6, 9, 13]> : tensor<4xi32>
  check.expect_eq_const %6, dense<[0, 2, 6, 9]> : tensor<4xi32>
  check.expect_eq_const %0, dense<[96, 48, 12, 4]> : tensor<4xi32>
  check.expect_eq_const %2, dense<[48, 12, 4, 1]> : tensor<4xi32>
  check.expect_eq_const %values, dense<[4, 4]> : tensor<2xi32>
  check.expect_eq_const %indices, dense<[1, 3]> : tensor<2xi32>
  return
}

// -----

// SAME max pooling, and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0], [3.0], [-1.0]], [[6.0], [2.0], [-2.0]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
  %0 = "tf.MaxPool"(%arg0) <{ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<1x2x3x1xf32>) -> tensor<1x1x2x1xf32>
  %2 = "tf.MaxPoolGrad"(%arg0, %0, %0) <{ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<1x2x3x1xf32>, tensor<1x1x2x1xf32>, tensor<1x1x2x1xf32>) -> tensor<1x2x3x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[6.0], [-1.0]]]]> : tensor<1x1x2x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.0], [0.0], [-1.0]], [[6.0], [0.0], [0.0]]]]> : tensor<1x2x3x1xf32>
  return
}

// -----

// SAME average pooling, which counts no padding, and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0], [3.0], [-1.0]], [[6.0], [2.0], [-2.0]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
  %cst = "tf.Const"() <{value = dense<[1, 2, 3, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.AvgPool"(%arg0) <{ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 2, 1]}> : (tensor<1x2x3x1xf32>) -> tensor<1x2x2x1xf32>
  %2 = "tf.AvgPoolGrad"(%cst, %0) <{ksize = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 2, 1]}> : (tensor<4xi32>, tensor<1x2x2x1xf32>) -> tensor<1x2x3x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[1.75], [-1.5]], [[4.0], [-2.0]]]]> : tensor<1x2x2x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.4375], [0.4375], [-0.75]], [[2.4375], [2.4375], [-2.75]]]]> : tensor<1x2x3x1xf32>
  return
}

// -----

// VALID max pooling, and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0], [3.0], [-1.0]], [[6.0], [2.0], [-2.0]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
  %0 = "tf.MaxPool"(%arg0) <{ksize = [1, 2, 2, 1], padding = "VALID", strides = [1, 2, 2, 1]}> : (tensor<1x2x3x1xf32>) -> tensor<1x1x1x1xf32>
  %2 = "tf.MaxPoolGrad"(%arg0, %0, %0) <{ksize = [1, 2, 2, 1], padding = "VALID", strides = [1, 2, 2, 1]}> : (tensor<1x2x3x1xf32>, tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x3x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[6.0]]]]> : tensor<1x1x1x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.0], [0.0], [0.0]], [[6.0], [0.0], [0.0]]]]> : tensor<1x2x3x1xf32>
  return
}

// -----

// VALID average pooling, which counts no padding, and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0], [3.0], [-1.0]], [[6.0], [2.0], [-2.0]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
  %cst = "tf.Const"() <{value = dense<[1, 2, 3, 1]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.AvgPool"(%arg0) <{ksize = [1, 2, 2, 1], padding = "VALID", strides = [1, 1, 2, 1]}> : (tensor<1x2x3x1xf32>) -> tensor<1x1x1x1xf32>
  %2 = "tf.AvgPoolGrad"(%cst, %0) <{ksize = [1, 2, 2, 1], padding = "VALID", strides = [1, 1, 2, 1]}> : (tensor<4xi32>, tensor<1x1x1x1xf32>) -> tensor<1x2x3x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[1.75]]]]> : tensor<1x1x1x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[0.4375], [0.4375], [0.0]], [[0.4375], [0.4375], [0.0]]]]> : tensor<1x2x3x1xf32>
  return
}

// -----

// Pooling in three dimensions.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[[-4.0], [3.0]]], [[[-1.0], [6.0]]], [[[2.0], [-2.0]]]]]> : tensor<1x3x1x2x1xf32>}> : () -> tensor<1x3x1x2x1xf32>
  %0 = "tf.AvgPool3D"(%arg0) <{ksize = [1, 2, 2, 2, 1], padding = "SAME", strides = [1, 2, 2, 2, 1]}> : (tensor<1x3x1x2x1xf32>) -> tensor<1x2x1x1x1xf32>
  %2 = "tf.MaxPool3D"(%arg0) <{ksize = [1, 2, 2, 2, 1], padding = "SAME", strides = [1, 2, 2, 2, 1]}> : (tensor<1x3x1x2x1xf32>) -> tensor<1x2x1x1x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[[6.0]]], [[[2.0]]]]]> : tensor<1x2x1x1x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[[1.0]]], [[[0.0]]]]]> : tensor<1x2x1x1x1xf32>
  return
}
