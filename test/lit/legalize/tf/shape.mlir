// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// Changing shapes.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1], [6, 2, -2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %cst = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<[2, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_1 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_2 = "tf.Const"() <{value = dense<[-1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_3 = "tf.Const"() <{value = dense<2> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.BroadcastTo"(%arg0, %cst_0) : (tensor<2x3xi32>, tensor<3xi32>) -> tensor<2x2x3xi32>
  %2 = "tf.ExpandDims"(%arg0, %cst_1) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x3x1xi32>
  %3 = "tf.Squeeze"(%2) <{squeeze_dims = [-1]}> : (tensor<2x3x1xi32>) -> tensor<2x3xi32>
  %5 = "tf.Reshape"(%arg0, %cst_2) : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  %7 = "tf.Tile"(%arg0, %cst_3) : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<4x6xi32>
  %9 = "tf.Transpose"(%arg0, %cst) : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %5, dense<[[-4, 3], [-1, 6], [2, -2]]> : tensor<3x2xi32>
  check.expect_eq_const %3, dense<[[-4, 3, -1], [6, 2, -2]]> : tensor<2x3xi32>
  check.expect_eq_const %9, dense<[[-4, 6], [3, 2], [-1, -2]]> : tensor<3x2xi32>
  check.expect_eq_const %7, dense<[[-4, 3, -1, -4, 3, -1], [6, 2, -2, 6, 2, -2], [-4, 3, -1, -4, 3, -1], [6, 2, -2, 6, 2, -2]]> : tensor<4x6xi32>
  check.expect_eq_const %0, dense<[[[-4, 3, -1], [6, 2, -2]], [[-4, 3, -1], [6, 2, -2]]]> : tensor<2x2x3xi32>
  return
}

// -----

// Cutting.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1, 6], [2, -2, 5, 1]]> : tensor<2x4xi32>}> : () -> tensor<2x4xi32>
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<[1, -1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_2 = "tf.Const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_3 = "tf.Const"() <{value = dense<[-1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.Slice"(%arg0, %cst_2, %cst_3) : (tensor<2x4xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xi32>
  %2:2 = "tf.Unpack"(%arg0) <{axis = 0 : i64}> : (tensor<2x4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  %5:2 = "tf.Split"(%cst_0, %arg0) : (tensor<i32>, tensor<2x4xi32>) -> (tensor<2x2xi32>, tensor<2x2xi32>)
  %8:2 = "tf.SplitV"(%arg0, %cst_1, %cst) : (tensor<2x4xi32>, tensor<2xi32>, tensor<i32>) -> (tensor<2x1xi32>, tensor<2x3xi32>)
  check.expect_eq_const %0, dense<[[-2, 5]]> : tensor<1x2xi32>
  check.expect_eq_const %5#0, dense<[[-4, 3], [2, -2]]> : tensor<2x2xi32>
  check.expect_eq_const %5#1, dense<[[-1, 6], [5, 1]]> : tensor<2x2xi32>
  check.expect_eq_const %8#0, dense<[[-4], [2]]> : tensor<2x1xi32>
  check.expect_eq_const %8#1, dense<[[3, -1, 6], [-2, 5, 1]]> : tensor<2x3xi32>
  check.expect_eq_const %2#0, dense<[-4, 3, -1, 6]> : tensor<4xi32>
  check.expect_eq_const %2#1, dense<[2, -2, 5, 1]> : tensor<4xi32>
  return
}

// -----

// Joining and reordering.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1], [6, 2, -2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %cst = "tf.Const"() <{value = dense<-2> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_1 = "tf.Const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_2 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %cst_3 = "tf.Const"() <{value = dense<-4> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Neg"(%arg0) : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %1 = "tf.Pack"(%arg0, %0) <{axis = -1 : i64}> : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3x2xi32>
  %3 = "tf.ReverseSequence"(%arg0, %cst_0) <{batch_dim = 0 : i64, seq_dim = 1 : i64}> : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  %5 = "tf.ReverseV2"(%arg0, %cst_1) : (tensor<2x3xi32>, tensor<1xi32>) -> tensor<2x3xi32>
  %7 = "tf.Roll"(%arg0, %cst_3, %cst_2) : (tensor<2x3xi32>, tensor<i32>, tensor<i32>) -> tensor<2x3xi32>
  %9 = "tf.ConcatV2"(%arg0, %0, %cst) : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<i32>) -> tensor<4x3xi32>
  check.expect_eq_const %1, dense<[[[-4, 4], [3, -3], [-1, 1]], [[6, -6], [2, -2], [-2, 2]]]> : tensor<2x3x2xi32>
  check.expect_eq_const %9, dense<[[-4, 3, -1], [6, 2, -2], [4, -3, 1], [-6, -2, 2]]> : tensor<4x3xi32>
  check.expect_eq_const %5, dense<[[-1, 3, -4], [-2, 2, 6]]> : tensor<2x3xi32>
  check.expect_eq_const %7, dense<[[3, -1, -4], [2, -2, 6]]> : tensor<2x3xi32>
  check.expect_eq_const %3, dense<[[3, -4, -1], [-2, 2, 6]]> : tensor<2x3xi32>
  return
}

// -----

// Padding.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[1, 2, 3]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst = "tf.Const"() <{value = dense<[[1, 2]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %cst_0 = "tf.Const"() <{value = dense<9> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.MirrorPad"(%arg0, %cst) <{mode = "REFLECT"}> : (tensor<3xi32>, tensor<1x2xi32>) -> tensor<6xi32>
  %2 = "tf.MirrorPad"(%arg0, %cst) <{mode = "SYMMETRIC"}> : (tensor<3xi32>, tensor<1x2xi32>) -> tensor<6xi32>
  %4 = "tf.Pad"(%arg0, %cst) : (tensor<3xi32>, tensor<1x2xi32>) -> tensor<6xi32>
  %6 = "tf.PadV2"(%arg0, %cst, %cst_0) : (tensor<3xi32>, tensor<1x2xi32>, tensor<i32>) -> tensor<6xi32>
  check.expect_eq_const %4, dense<[0, 1, 2, 3, 0, 0]> : tensor<6xi32>
  check.expect_eq_const %6, dense<[9, 1, 2, 3, 9, 9]> : tensor<6xi32>
  check.expect_eq_const %0, dense<[2, 1, 2, 3, 2, 1]> : tensor<6xi32>
  check.expect_eq_const %2, dense<[1, 1, 2, 3, 3, 2]> : tensor<6xi32>
  return
}

// -----

// x[-1], x[::-1, 1:], x[..., None, ::2], x[:, 9:-9:-2] and x[1:0].
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1, 6], [2, -2, 5, 1]]> : tensor<2x4xi32>}> : () -> tensor<2x4xi32>
  %cst = "tf.Const"() <{value = dense<> : tensor<0x4xi32>}> : () -> tensor<0x4xi32>
  %cst_0 = "tf.Const"() <{value = dense<[1, -2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_1 = "tf.Const"() <{value = dense<[0, -9]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_2 = "tf.Const"() <{value = dense<[0, 9]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_3 = "tf.Const"() <{value = dense<[1, 1, 2]> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_4 = "tf.Const"() <{value = dense<0> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_5 = "tf.Const"() <{value = dense<[-1, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_6 = "tf.Const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_7 = "tf.Const"() <{value = dense<[0, 1]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_8 = "tf.Const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_9 = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_10 = "tf.Const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.StridedSlice"(%arg0, %cst_8, %cst_9, %cst_10) <{shrink_axis_mask = 1 : i64}> : (tensor<2x4xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<4xi32>
  %2 = "tf.StridedSlice"(%arg0, %cst_7, %cst_6, %cst_5) <{begin_mask = 1 : i64, end_mask = 3 : i64}> : (tensor<2x4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  %4 = "tf.StridedSlice"(%arg0, %cst_4, %cst_4, %cst_3) <{begin_mask = 4 : i64, ellipsis_mask = 1 : i64, end_mask = 4 : i64, new_axis_mask = 2 : i64}> : (tensor<2x4xi32>, tensor<3xi32>, tensor<3xi32>, tensor<3xi32>) -> tensor<2x1x2xi32>
  %6 = "tf.StridedSlice"(%arg0, %cst_2, %cst_1, %cst_0) <{begin_mask = 1 : i64, end_mask = 1 : i64}> : (tensor<2x4xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %0, dense<[2, -2, 5, 1]> : tensor<4xi32>
  check.expect_eq_const %2, dense<[[-2, 5, 1], [3, -1, 6]]> : tensor<2x3xi32>
  check.expect_eq_const %4, dense<[[[-4, -1]], [[2, 5]]]> : tensor<2x1x2xi32>
  check.expect_eq_const %6, dense<[[6, 3], [1, -2]]> : tensor<2x2xi32>
  check.expect_eq_const %cst, dense<> : tensor<0x4xi32>
  return
}

// -----

// The gradient of x[1:, ::-2].
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4.0, 3.0, -1.0, 6.0], [2.0, -2.0, 5.0, 1.0]]> : tensor<2x4xf32>}> : () -> tensor<2x4xf32>
  %cst = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_1 = "tf.Const"() <{value = dense<[2, 4]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_2 = "tf.Const"() <{value = dense<[1, -2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.StridedSlice"(%arg0, %cst, %cst_0, %cst_2) <{begin_mask = 2 : i64, end_mask = 3 : i64}> : (tensor<2x4xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<1x2xf32>
  %2 = "tf.StridedSliceGrad"(%cst_1, %cst, %cst_0, %cst_2, %0) <{begin_mask = 2 : i64, end_mask = 3 : i64}> : (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<1x2xf32>) -> tensor<2x4xf32>
  check.expect_almost_eq_const %0, dense<[[1.0, -2.0]]> : tensor<1x2xf32>
  check.expect_almost_eq_const %2, dense<[[0.0, 0.0, 0.0, 0.0], [0.0, -2.0, 0.0, 1.0]]> : tensor<2x4xf32>
  return
}

// -----

// Updating x[:, ::2].
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4, 3, -1], [6, 2, -2]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %arg1 = "tf.Const"() <{value = dense<[[10, 20], [30, 40]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %cst = "tf.Const"() <{value = dense<0> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<[2, 3]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_1 = "tf.Const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.TensorStridedSliceUpdate"(%arg0, %cst, %cst_0, %cst_1, %arg1) : (tensor<2x3xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %0, dense<[[10, 3, 20], [30, 2, 40]]> : tensor<2x3xi32>
  return
}

// -----

// Resizing, with half-pixel centres and with aligned corners.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0], [3.0], [-1.0]], [[6.0], [2.0], [-2.0]]]]> : tensor<1x2x3x1xf32>}> : () -> tensor<1x2x3x1xf32>
  %cst = "tf.Const"() <{value = dense<[1, 5]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<[3, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %0 = "tf.ResizeBilinear"(%arg0, %cst_0) <{align_corners = true, half_pixel_centers = false}> : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x2x1xf32>
  %2 = "tf.ResizeNearestNeighbor"(%arg0, %cst_0) <{align_corners = true, half_pixel_centers = false}> : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x3x2x1xf32>
  %4 = "tf.ResizeBilinear"(%arg0, %cst) <{align_corners = false, half_pixel_centers = true}> : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x1x5x1xf32>
  %6 = "tf.ResizeNearestNeighbor"(%arg0, %cst) <{align_corners = false, half_pixel_centers = true}> : (tensor<1x2x3x1xf32>, tensor<2xi32>) -> tensor<1x1x5x1xf32>
  check.expect_almost_eq_const %4, dense<[[[[1.0], [1.6], [2.5], [0.1], [-1.5]]]]> : tensor<1x1x5x1xf32>
  check.expect_almost_eq_const %6, dense<[[[[6.0], [6.0], [2.0], [-2.0], [-2.0]]]]> : tensor<1x1x5x1xf32>
  check.expect_almost_eq_const %0, dense<[[[[-4.0], [-1.0]], [[1.0], [-1.5]], [[6.0], [-2.0]]]]> : tensor<1x3x2x1xf32>
  check.expect_almost_eq_const %2, dense<[[[[-4.0], [-1.0]], [[6.0], [-2.0]], [[6.0], [-2.0]]]]> : tensor<1x3x2x1xf32>
  return
}

// -----

// Blocks and patches.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4], [3], [-1], [6]], [[2], [-2], [5], [1]]]]> : tensor<1x2x4x1xi32>}> : () -> tensor<1x2x4x1xi32>
  %cst = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<[[1, 0]]> : tensor<1x2xi32>}> : () -> tensor<1x2xi32>
  %cst_1 = "tf.Const"() <{value = dense<[1, 1, 2, 4]> : tensor<4xi32>}> : () -> tensor<4xi32>
  %cst_2 = "tf.Const"() <{value = dense<2> : tensor<3xi32>}> : () -> tensor<3xi32>
  %cst_3 = "tf.Const"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_4 = "tf.Const"() <{value = dense<[[0, 0], [1, 1]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %0 = "tf.ExtractImagePatches"(%arg0) <{ksizes = [1, 2, 2, 1], padding = "SAME", rates = [1, 1, 2, 1], strides = [1, 2, 2, 1]}> : (tensor<1x2x4x1xi32>) -> tensor<1x1x2x4xi32>
  %2 = "tf.Reshape"(%arg0, %cst_1) : (tensor<1x2x4x1xi32>, tensor<4xi32>) -> tensor<1x1x2x4xi32>
  %3 = "tf.DepthToSpace"(%2) <{block_size = 2 : i64}> : (tensor<1x1x2x4xi32>) -> tensor<1x2x4x1xi32>
  %5 = "tf.Reshape"(%arg0, %cst_2) : (tensor<1x2x4x1xi32>, tensor<3xi32>) -> tensor<2x2x2xi32>
  %6 = "tf.BatchToSpaceND"(%5, %cst, %cst_0) : (tensor<2x2x2xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<1x3x2xi32>
  %8 = "tf.SpaceToBatchND"(%arg0, %cst_3, %cst_4) : (tensor<1x2x4x1xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<2x2x3x1xi32>
  %10 = "tf.SpaceToDepth"(%arg0) <{block_size = 2 : i64}> : (tensor<1x2x4x1xi32>) -> tensor<1x1x2x4xi32>
  check.expect_eq_const %10, dense<[[[[-4, 3, 2, -2], [-1, 6, 5, 1]]]]> : tensor<1x1x2x4xi32>
  check.expect_eq_const %3, dense<[[[[-4], [3], [2], [-2]], [[-1], [6], [5], [1]]]]> : tensor<1x2x4x1xi32>
  check.expect_eq_const %8, dense<[[[[0], [3], [6]], [[0], [-2], [1]]], [[[-4], [-1], [0]], [[2], [5], [0]]]]> : tensor<2x2x3x1xi32>
  check.expect_eq_const %6, dense<[[[2, -2], [-1, 6], [5, 1]]]> : tensor<1x3x2xi32>
  check.expect_eq_const %0, dense<[[[[-4, -1, 2, 5], [-1, 0, 5, 0]]]]> : tensor<1x1x2x4xi32>
  return
}
