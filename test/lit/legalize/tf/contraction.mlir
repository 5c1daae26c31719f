// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// Transposed and broadcast matrices.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[-4.0, 3.0, -1.0]], [[6.0, 2.0, -2.0]]]> : tensor<2x1x3xf32>}> : () -> tensor<2x1x3xf32>
  %arg1 = "tf.Const"() <{value = dense<[[-4.0, 3.0, -1.0], [6.0, 2.0, -2.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %cst = "tf.Const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.MatMul"(%arg1, %arg1) <{transpose_a = true, transpose_b = false}> : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<3x3xf32>
  %2 = "tf.BatchMatMulV2"(%arg0, %arg1) <{adj_x = false, adj_y = true}> : (tensor<2x1x3xf32>, tensor<2x3xf32>) -> tensor<2x1x2xf32>
  %4 = "tf.StridedSlice"(%arg1, %cst_0, %cst_0, %cst) <{new_axis_mask = 1 : i64}> : (tensor<2x3xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1x2x3xf32>
  %5 = "tf.BatchMatMulV2"(%arg0, %4) <{adj_x = false, adj_y = true}> : (tensor<2x1x3xf32>, tensor<1x2x3xf32>) -> tensor<2x1x2xf32>
  check.expect_almost_eq_const %0, dense<[[52.0, 0.0, -8.0], [0.0, 13.0, -7.0], [-8.0, -7.0, 5.0]]> : tensor<3x3xf32>
  check.expect_almost_eq_const %2, dense<[[[26.0, -16.0]], [[-16.0, 44.0]]]> : tensor<2x1x2xf32>
  check.expect_almost_eq_const %5, dense<[[[26.0, -16.0]], [[-16.0, 44.0]]]> : tensor<2x1x2xf32>
  return
}

// -----

// Einsum with ellipses, diagonals and sums.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[-4.0, 3.0]], [[-1.0, 6.0]]]> : tensor<2x1x2xf32>}> : () -> tensor<2x1x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[[-4.0, 3.0], [-1.0, 6.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %0 = "tf.Einsum"(%arg0, %arg1) <{equation = "...ij,jk->k...i"}> : (tensor<2x1x2xf32>, tensor<2x2xf32>) -> tensor<2x2x1xf32>
  %2 = "tf.Einsum"(%arg1) <{equation = "ii->i"}> : (tensor<2x2xf32>) -> tensor<2xf32>
  %4 = "tf.Einsum"(%arg0, %arg1) <{equation = "bij,jj->b"}> : (tensor<2x1x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %0, dense<[[[13.0], [-2.0]], [[6.0], [33.0]]]> : tensor<2x2x1xf32>
  check.expect_almost_eq_const %2, dense<[-4.0, 6.0]> : tensor<2xf32>
  check.expect_almost_eq_const %4, dense<[34.0, 40.0]> : tensor<2xf32>
  return
}

// -----

// A convolution with SAME padding and strides, and both gradients.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0], [2.0, -2.0]]]]> : tensor<1x1x3x2xf32>}> : () -> tensor<1x1x3x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0]], [[2.0, -2.0], [5.0, 1.0]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
  %cst = "tf.Const"() <{value = dense<[1, 2, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<[1, 1, 3, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.Conv2D"(%arg0, %arg1) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<1x1x3x2xf32>, tensor<1x2x2x2xf32>) -> tensor<1x1x2x2xf32>
  %2 = "tf.Conv2DBackpropFilter"(%arg0, %cst, %0) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<1x1x3x2xf32>, tensor<4xi32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x2xf32>
  %4 = "tf.Conv2DBackpropInput"(%cst_0, %arg1, %0) <{padding = "SAME", strides = [1, 2, 2, 1]}> : (tensor<4xi32>, tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x1x3x2xf32>
  check.expect_almost_eq_const %0, dense<[[[[41.0, 14.0], [-6.0, -6.0]]]]> : tensor<1x1x2x2xf32>
  check.expect_almost_eq_const %4, dense<[[[[-122.0, 43.0], [54.0, 219.0], [6.0, -30.0]]]]> : tensor<1x1x3x2xf32>
  check.expect_almost_eq_const %2, dense<[[[[-176.0, -68.0], [135.0, 54.0]], [[-41.0, -14.0], [246.0, 84.0]]]]> : tensor<1x2x2x2xf32>
  return
}

// -----

// A convolution with EXPLICIT padding, and both gradients.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0], [2.0, -2.0]]]]> : tensor<1x1x3x2xf32>}> : () -> tensor<1x1x3x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0]], [[2.0, -2.0], [5.0, 1.0]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
  %cst = "tf.Const"() <{value = dense<[1, 2, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<[1, 1, 3, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.Conv2D"(%arg0, %arg1) <{explicit_paddings = [0, 0, 0, 0, 2, 0, 0, 0], padding = "EXPLICIT", strides = [1, 2, 2, 1]}> : (tensor<1x1x3x2xf32>, tensor<1x2x2x2xf32>) -> tensor<1x1x2x2xf32>
  %2 = "tf.Conv2DBackpropFilter"(%arg0, %cst, %0) <{explicit_paddings = [0, 0, 0, 0, 2, 0, 0, 0], padding = "EXPLICIT", strides = [1, 2, 2, 1]}> : (tensor<1x1x3x2xf32>, tensor<4xi32>, tensor<1x1x2x2xf32>) -> tensor<1x2x2x2xf32>
  %4 = "tf.Conv2DBackpropInput"(%cst_0, %arg1, %0) <{explicit_paddings = [0, 0, 0, 0, 2, 0, 0, 0], padding = "EXPLICIT", strides = [1, 2, 2, 1]}> : (tensor<4xi32>, tensor<1x2x2x2xf32>, tensor<1x1x2x2xf32>) -> tensor<1x1x3x2xf32>
  check.expect_almost_eq_const %0, dense<[[[[0.0, 0.0], [41.0, 14.0]]]]> : tensor<1x1x2x2xf32>
  check.expect_almost_eq_const %4, dense<[[[[-122.0, 43.0], [54.0, 219.0], [0.0, 0.0]]]]> : tensor<1x1x3x2xf32>
  check.expect_almost_eq_const %2, dense<[[[[-164.0, -56.0], [123.0, 42.0]], [[-41.0, -14.0], [246.0, 84.0]]]]> : tensor<1x2x2x2xf32>
  return
}

// -----

// A dilated convolution.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0], [3.0], [-1.0], [6.0]]]]> : tensor<1x1x4x1xf32>}> : () -> tensor<1x1x4x1xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[-4.0]], [[3.0]]]]> : tensor<1x2x1x1xf32>}> : () -> tensor<1x2x1x1xf32>
  %0 = "tf.Conv2D"(%arg0, %arg1) <{dilations = [1, 2, 2, 1], padding = "SAME", strides = [1, 1, 1, 1]}> : (tensor<1x1x4x1xf32>, tensor<1x2x1x1xf32>) -> tensor<1x1x4x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[9.0], [13.0], [6.0], [4.0]]]]> : tensor<1x1x4x1xf32>
  return
}

// -----

// Channels first.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0, -1.0]], [[6.0, 2.0, -2.0]]]]> : tensor<1x2x1x3xf32>}> : () -> tensor<1x2x1x3xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0]], [[2.0, -2.0], [5.0, 1.0]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
  %0 = "tf.Conv2D"(%arg0, %arg1) <{data_format = "NCHW", padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<1x2x1x3xf32>, tensor<1x2x2x2xf32>) -> tensor<1x2x1x2xf32>
  check.expect_almost_eq_const %0, dense<[[[[26.0, -26.0]], [[20.0, 21.0]]]]> : tensor<1x2x1x2xf32>
  return
}

// -----

// A depthwise convolution, and both gradients.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0], [2.0, -2.0]]]]> : tensor<1x1x3x2xf32>}> : () -> tensor<1x1x3x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0], [-1.0, 6.0]], [[2.0, -2.0], [5.0, 1.0]]]]> : tensor<1x2x2x2xf32>}> : () -> tensor<1x2x2x2xf32>
  %cst = "tf.Const"() <{value = dense<[1, 2, 2, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_0 = "tf.Const"() <{value = dense<[1, 1, 3, 2]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.DepthwiseConv2dNative"(%arg0, %arg1) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<1x1x3x2xf32>, tensor<1x2x2x2xf32>) -> tensor<1x1x2x4xf32>
  %2 = "tf.DepthwiseConv2dNativeBackpropInput"(%cst_0, %arg1, %0) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<4xi32>, tensor<1x2x2x2xf32>, tensor<1x1x2x4xf32>) -> tensor<1x1x3x2xf32>
  %4 = "tf.DepthwiseConv2dNativeBackpropFilter"(%arg0, %cst, %0) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<1x1x3x2xf32>, tensor<4xi32>, tensor<1x1x2x4xf32>) -> tensor<1x2x2x2xf32>
  check.expect_almost_eq_const %0, dense<[[[[14.0, -10.0, 27.0, 24.0], [8.0, -7.0, -16.0, 34.0]]]]> : tensor<1x1x2x4xf32>
  check.expect_almost_eq_const %2, dense<[[[[-86.0, 117.0], [-5.0, 379.0], [30.0, -46.0]]]]> : tensor<1x1x3x2xf32>
  check.expect_almost_eq_const %4, dense<[[[[-64.0, 47.0], [-15.0, 276.0]], [[2.0, -4.0], [194.0, 76.0]]]]> : tensor<1x2x2x2xf32>
  return
}

// -----

// A grouped convolution, and both gradients.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0, -1.0, 6.0], [2.0, -2.0, 5.0, 1.0]]]]> : tensor<1x1x2x4xf32>}> : () -> tensor<1x1x2x4xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0, -1.0, 6.0], [2.0, -2.0, 5.0, 1.0]]]]> : tensor<1x1x2x4xf32>}> : () -> tensor<1x1x2x4xf32>
  %cst = "tf.Const"() <{value = dense<[1, 1, 2, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %0 = "tf.Conv2D"(%arg0, %arg1) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<1x1x2x4xf32>, tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  %2 = "tf.Conv2DBackpropFilter"(%arg0, %cst, %0) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<1x1x2x4xf32>, tensor<4xi32>, tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  %4 = "tf.Conv2DBackpropInput"(%cst, %arg1, %0) <{padding = "VALID", strides = [1, 1, 1, 1]}> : (tensor<4xi32>, tensor<1x1x2x4xf32>, tensor<1x1x2x4xf32>) -> tensor<1x1x2x4xf32>
  check.expect_almost_eq_const %0, dense<[[[[22.0, -18.0, 31.0, 0.0], [-12.0, 10.0, 0.0, 31.0]]]]> : tensor<1x1x2x4xf32>
  check.expect_almost_eq_const %4, dense<[[[[-142.0, 80.0, -31.0, 155.0], [78.0, -44.0, 186.0, 31.0]]]]> : tensor<1x1x2x4xf32>
  check.expect_almost_eq_const %2, dense<[[[[-112.0, 92.0, -31.0, 155.0], [90.0, -74.0, 186.0, 31.0]]]]> : tensor<1x1x2x4xf32>
  return
}

// -----

// Three dimensions.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[[-4.0], [3.0]]], [[[-1.0], [6.0]]]]]> : tensor<1x2x1x2x1xf32>}> : () -> tensor<1x2x1x2x1xf32>
  %arg1 = "tf.Const"() <{value = dense<[[[[[-4.0]], [[3.0]]]], [[[[-1.0]], [[6.0]]]]]> : tensor<2x1x2x1x1xf32>}> : () -> tensor<2x1x2x1x1xf32>
  %cst = "tf.Const"() <{value = dense<[2, 1, 2, 1, 1]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %cst_0 = "tf.Const"() <{value = dense<[1, 2, 1, 2, 1]> : tensor<5xi32>}> : () -> tensor<5xi32>
  %0 = "tf.Conv3D"(%arg0, %arg1) <{padding = "SAME", strides = [1, 1, 1, 1, 1]}> : (tensor<1x2x1x2x1xf32>, tensor<2x1x2x1x1xf32>) -> tensor<1x2x1x2x1xf32>
  %2 = "tf.Conv3DBackpropFilterV2"(%arg0, %cst, %0) <{padding = "SAME", strides = [1, 1, 1, 1, 1]}> : (tensor<1x2x1x2x1xf32>, tensor<5xi32>, tensor<1x2x1x2x1xf32>) -> tensor<2x1x2x1x1xf32>
  %4 = "tf.Conv3DBackpropInputV2"(%cst_0, %arg1, %0) <{padding = "SAME", strides = [1, 1, 1, 1, 1]}> : (tensor<5xi32>, tensor<2x1x2x1x1xf32>, tensor<1x2x1x2x1xf32>) -> tensor<1x2x1x2x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[[62.0], [-18.0]]], [[[22.0], [-24.0]]]]]> : tensor<1x2x1x2x1xf32>
  check.expect_almost_eq_const %4, dense<[[[[[-248.0], [258.0]]], [[[-150.0], [552.0]]]]]> : tensor<1x2x1x2x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[[-468.0]], [[318.0]]]], [[[[-170.0]], [[372.0]]]]]> : tensor<2x1x2x1x1xf32>
  return
}

// -----

// Triangular systems.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[4.0, 2.0], [2.0, 5.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[[-4.0], [3.0]]> : tensor<2x1xf32>}> : () -> tensor<2x1xf32>
  %0 = "tf.Cholesky"(%arg0) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %2 = "tf.MatrixTriangularSolve"(%arg0, %arg1) <{adjoint = true, lower = true}> : (tensor<2x2xf32>, tensor<2x1xf32>) -> tensor<2x1xf32>
  check.expect_almost_eq_const %0, dense<[[2.0, 0.0], [1.0, 2.0]]> : tensor<2x2xf32>
  check.expect_almost_eq_const %2, dense<[[-1.3], [0.6]]> : tensor<2x1xf32>
  return
}

// -----

// Fourier transforms pad their input.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[1.0, 2.0, 4.0]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %cst = "tf.Const"() <{value = dense<[[0, 1]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %cst_0 = "tf.Const"() <{value = dense<4> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.Complex"(%arg0, %arg0) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xcomplex<f32>>
  %1 = "tf.FFT"(%0) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  %2 = "tf.IRFFT"(%1, %cst_0) : (tensor<3xcomplex<f32>>, tensor<1xi32>) -> tensor<4xf32>
  %4 = "tf.Pad"(%arg0, %cst) : (tensor<3xf32>, tensor<1x2xi32>) -> tensor<4xf32>
  %5 = "tf.RFFT"(%4, %cst_0) : (tensor<4xf32>, tensor<1xi32>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %5, dense<[(7.0, 0.0), (-3.0, -2.0), (3.0, 0.0)]> : tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %2, dense<[-0.18301, 1.95096, 3.54904, 1.68301]> : tensor<4xf32>
  return
}
