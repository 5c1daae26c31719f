// RUN: tinyhlo-opt %s --algebraic-simplify --explain --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @one_broadcast(
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0, dims = [0] : (tensor<3xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return
func.func @one_broadcast(%x: tensor<3xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<3xf32>) -> tensor<1x3xf32>
  %1 = stablehlo.broadcast_in_dim %0, dims = [0, 1] : (tensor<1x3xf32>) -> tensor<5x3xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<5x3xf32>) -> tensor<3x5xf32>
  %3 = stablehlo.slice %2 [0:3, 1:3] : (tensor<3x5xf32>) -> tensor<3x2xf32>
  return %3 : tensor<3x2xf32>
}

// CHECK-LABEL: @slice_finds_its_data(
// CHECK-NEXT: stablehlo.slice %arg1 [1:3]
// CHECK-NEXT: return
func.func @slice_finds_its_data(%x: tensor<4xf32>, %y: tensor<4xf32>, %v: tensor<f32>) -> tensor<2xf32> {
  %0 = stablehlo.concatenate %x, %y, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %1 = stablehlo.pad %0, %v, low = [2], high = [0], interior = [0] : (tensor<8xf32>, tensor<f32>) -> tensor<10xf32>
  %2 = stablehlo.slice %1 [7:9] : (tensor<10xf32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}

// CHECK-LABEL: @gather_clamps(
// CHECK-NEXT: stablehlo.slice %arg0 [3:4, 0:2]
// CHECK-NEXT: stablehlo.reshape
func.func @gather_clamps(%x: tensor<4x2xf32>) -> tensor<2xf32> {
  %i = stablehlo.constant dense<9> : tensor<1xi32>
  %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [0], start_index_map = [0]>, slice_sizes = array<i64: 1, 2>}> : (tensor<4x2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// CHECK-LABEL: @scatters(
// CHECK: stablehlo.slice %arg0 [3:4, 0:2]
// CHECK: stablehlo.add
// CHECK: stablehlo.dynamic_update_slice
// CHECK: stablehlo.scatter
func.func @scatters(%x: tensor<4x2xf32>, %u: tensor<2xf32>) -> tensor<4x2xf32> {
  %inside = stablehlo.constant dense<3> : tensor<1xi32>
  %outside = stablehlo.constant dense<4> : tensor<1xi32>
  %0 = "stablehlo.scatter"(%x, %inside, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<4x2xf32>, tensor<1xi32>, tensor<2xf32>) -> tensor<4x2xf32>
  // expected-remark @below {{the window is out of bounds}}
  %1 = "stablehlo.scatter"(%0, %outside, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    stablehlo.return %b : tensor<f32>
  }) : (tensor<4x2xf32>, tensor<1xi32>, tensor<2xf32>) -> tensor<4x2xf32>
  return %1 : tensor<4x2xf32>
}

// CHECK-LABEL: @transposed_dot(
// CHECK-NEXT: stablehlo.dot_general %arg1, %arg0, contracting_dims = [0] x [0]
// CHECK-NEXT: return
func.func @transposed_dot(%x: tensor<3x2xf32>, %y: tensor<3x4xf32>) -> tensor<4x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.dot %0, %y : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  %2 = stablehlo.transpose %1, dims = [1, 0] : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return %2 : tensor<4x2xf32>
}

// CHECK-LABEL: @transpose_reorders_result(
// CHECK-NEXT: stablehlo.transpose
func.func @transpose_reorders_result(%x: tensor<2x3x4xf32>, %y: tensor<4xf32>) -> tensor<3x2xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x3x4xf32>) -> tensor<3x2x4xf32>
  // expected-remark @below {{it reorders dimensions of the result}}
  %1 = stablehlo.dot_general %0, %y, contracting_dims = [2] x [0] : (tensor<3x2x4xf32>, tensor<4xf32>) -> tensor<3x2xf32>
  return %1 : tensor<3x2xf32>
}

// CHECK-LABEL: @convolution(
// CHECK-NEXT: stablehlo.reverse %arg1, dims = [2]
// CHECK-NEXT: stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, f, 0]x[0, i, o]->[b, f, 0]
// CHECK-SAME: reverse = [true]
func.func @convolution(%x: tensor<2x3x6xf32>, %k: tensor<2x3x4xf32>) -> (tensor<2x4x5xf32>, tensor<2x5x4xf32>) {
  %input = stablehlo.transpose %x, dims = [0, 2, 1] : (tensor<2x3x6xf32>) -> tensor<2x6x3xf32>
  %flipped = stablehlo.reverse %k, dims = [0] : tensor<2x3x4xf32>
  %features = stablehlo.reverse %k, dims = [2] : tensor<2x3x4xf32>
  %0 = stablehlo.convolution(%input, %flipped) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x6x3xf32>, tensor<2x3x4xf32>) -> tensor<2x5x4xf32>
  %1 = stablehlo.transpose %0, dims = [0, 2, 1] : (tensor<2x5x4xf32>) -> tensor<2x4x5xf32>
  // expected-remark @below {{it reverses a feature dimension}}
  %2 = stablehlo.convolution(%input, %features) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x6x3xf32>, tensor<2x3x4xf32>) -> tensor<2x5x4xf32>
  return %1, %2 : tensor<2x4x5xf32>, tensor<2x5x4xf32>
}

!one = tensor<1xf32>

// CHECK-LABEL: @wide_concatenate(
// CHECK-NEXT: return %arg1
func.func @wide_concatenate(%x: !one, %y: !one) -> !one {
  %0 = "stablehlo.concatenate"(
      %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x,
      %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x,
      %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x,
      %x, %x, %y, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x,
      %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x
  ) <{dimension = 0 : i64}> : (
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one,
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one,
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one,
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one,
      !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one, !one
  ) -> tensor<65xf32>
  %1 = stablehlo.slice %0 [41:42] : (tensor<65xf32>) -> !one
  return %1 : !one
}
