// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// Gathers.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1], [6, 2, -2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %arg1 = "tf.Const"() <{value = dense<[[1, 0], [0, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %cst = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.GatherNd"(%arg0, %arg1) : (tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2xi32>
  %2 = "tf.GatherV2"(%arg0, %arg1, %cst) <{batch_dims = 0 : i64}> : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<i32>) -> tensor<2x2x3xi32>
  %4 = "tf.GatherV2"(%arg0, %arg1, %cst_0) <{batch_dims = 0 : i64}> : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<i32>) -> tensor<2x2x2xi32>
  %6 = "tf.GatherV2"(%arg0, %arg1, %cst_1) <{batch_dims = 1 : i64}> : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<i32>) -> tensor<2x2xi32>
  check.expect_eq_const %2, dense<[[[6, 2, -2], [-4, 3, -1]], [[-4, 3, -1], [6, 2, -2]]]> : tensor<2x2x3xi32>
  check.expect_eq_const %4, dense<[[[3, -4], [-4, 3]], [[2, 6], [6, 2]]]> : tensor<2x2x2xi32>
  check.expect_eq_const %6, dense<[[3, -4], [6, 2]]> : tensor<2x2xi32>
  check.expect_eq_const %0, dense<[6, 3]> : tensor<2xi32>
  return
}

// -----

// An index that is out of range is hot nowhere.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[2, -1, 0]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<7> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<5> : tensor<i32>}> : () -> tensor<i32>
  %cst_2 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %cst_3 = "tf.Const"() <{value = dense<0.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %cst_4 = "tf.Const"() <{value = dense<1.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %0 = "tf.OneHot"(%arg0, %cst_2, %cst_4, %cst_3) <{axis = -1 : i64}> : (tensor<3xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<3x3xf32>
  %2 = "tf.OneHot"(%arg0, %cst, %cst_1, %cst_0) <{axis = 0 : i64}> : (tensor<3xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x3xi32>
  check.expect_almost_eq_const %0, dense<[[0.0, 0.0, 1.0], [0.0, 0.0, 0.0], [1.0, 0.0, 0.0]]> : tensor<3x3xf32>
  check.expect_eq_const %2, dense<[[7, 7, 5], [7, 7, 7]]> : tensor<2x3xi32>
  return
}

// -----

// Scatters.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3], [-1, 6], [2, -2]]> : tensor<3x2xi32>}> : () -> tensor<3x2xi32>
  %arg1 = "tf.Const"() <{value = dense<[[2], [0]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
  %arg2 = "tf.Const"() <{value = dense<[[10, 20], [30, 40]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %cst = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<[2, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_1 = "tf.Const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_2 = "tf.Const"() <{value = dense<[3, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ScatterNd"(%arg1, %arg2, %cst_2) : (tensor<2x1xi32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  %2 = "tf.TensorScatterSub"(%arg0, %arg1, %arg2) : (tensor<3x2xi32>, tensor<2x1xi32>, tensor<2x2xi32>) -> tensor<3x2xi32>
  %4 = "tf.TensorScatterUpdate"(%arg0, %arg1, %arg2) : (tensor<3x2xi32>, tensor<2x1xi32>, tensor<2x2xi32>) -> tensor<3x2xi32>
  %6 = "tf.StridedSlice"(%arg0, %cst, %cst_1, %cst_1) <{begin_mask = 1 : i64}> : (tensor<3x2xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x2xi32>
  %7 = "tf.DynamicStitch"(%cst_0, %cst_1, %arg2, %6) : (tensor<2xi32>, tensor<1xi32>, tensor<2x2xi32>, tensor<1x2xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %4, dense<[[30, 40], [-1, 6], [10, 20]]> : tensor<3x2xi32>
  check.expect_eq_const %2, dense<[[-34, -37], [-1, 6], [-8, -22]]> : tensor<3x2xi32>
  check.expect_eq_const %0, dense<[[30, 40], [0, 0], [10, 20]]> : tensor<3x2xi32>
  check.expect_eq_const %7, dense<[[30, 40], [-4, 3], [10, 20]]> : tensor<3x2xi32>
  return
}

// -----

// Segments: one is empty, and a negative one is dropped.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %arg1 = "tf.Const"() <{value = dense<[2, 0, 2, -1]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.UnsortedSegmentMax"(%arg0, %arg1, %cst) : (tensor<4xf32>, tensor<4xi32>, tensor<i32>) -> tensor<3xf32>
  %2 = "tf.UnsortedSegmentSum"(%arg0, %arg1, %cst) : (tensor<4xf32>, tensor<4xi32>, tensor<i32>) -> tensor<3xf32>
  check.expect_almost_eq_const %2, dense<[2.0, 0.0, 4.0]> : tensor<3xf32>
  check.expect_almost_eq_const %0, dense<[2.0, -3.40282347e+38, 3.0]> : tensor<3xf32>
  return
}

// -----

// Bands and diagonals.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1], [6, 2, -2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %arg1 = "tf.Const"() <{value = dense<[8, 9]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MatrixBandPart"(%arg0, %cst_0, %cst_1) : (tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> tensor<2x3xi32>
  %2 = "tf.MatrixDiagV3"(%arg1, %cst_0, %cst, %cst, %cst_0) <{align = "RIGHT_LEFT"}> : (tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<2x2xi32>
  %4 = "tf.MatrixDiagPartV3"(%arg0, %cst_0, %cst_0) <{align = "RIGHT_LEFT"}> : (tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %6 = "tf.MatrixSetDiagV3"(%arg0, %arg1, %cst_0) <{align = "RIGHT_LEFT"}> : (tensor<2x3xi32>, tensor<2xi32>, tensor<i32>) -> tensor<2x3xi32>
  check.expect_eq_const %0, dense<[[-4, 3, 0], [0, 2, -2]]> : tensor<2x3xi32>
  check.expect_eq_const %4, dense<[-4, 2]> : tensor<2xi32>
  check.expect_eq_const %2, dense<[[8, 0], [0, 9]]> : tensor<2x2xi32>
  check.expect_eq_const %6, dense<[[8, 3, -1], [6, 9, -2]]> : tensor<2x3xi32>
  return
}
