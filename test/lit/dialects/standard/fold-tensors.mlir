// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

// A constant size makes a type static, and that flows on through its users.
// CHECK-LABEL: @sizes_flow
// CHECK-NEXT: %[[SLICE:.*]] = tensor.extract_slice {{.*}} to tensor<4x2xf32>
// CHECK-NEXT: %[[FLAT:.*]] = tensor.collapse_shape %[[SLICE]] {{.*}} into tensor<8xf32>
// CHECK-NEXT: %[[PADDED:.*]] = tensor.pad %[[FLAT]] low[4] high[1]
// CHECK: tensor.cast %[[PADDED]] : tensor<13xf32> to tensor<?xf32>
func.func @sizes_flow(%t: tensor<?x?xf32>, %x: f32) -> tensor<?xf32> {
  %four = arith.constant 4 : index
  %0 = tensor.extract_slice %t[0, 0] [%four, 2] [1, 1] : tensor<?x?xf32> to tensor<?x2xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<?x2xf32> into tensor<?xf32>
  %2 = tensor.pad %1 low[%four] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  return %2 : tensor<?xf32>
}

// Neither a negative size nor sizes that disagree may become an invalid type.
// CHECK-LABEL: @impossible_sizes
// CHECK: tensor.empty(%c-1) : tensor<?xf32>
// CHECK: tensor.insert_slice %{{.*}}[0] [%c3] [1] : tensor<?xf32> into
func.func @impossible_sizes(%t: tensor<2xf32>) -> tensor<?xf32> {
  %negative = arith.constant -1 : index
  %three = arith.constant 3 : index
  %0 = tensor.empty(%negative) : tensor<?xf32>
  %1 = tensor.cast %t : tensor<2xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %0[0] [%three] [1] : tensor<?xf32> into tensor<?xf32>
  return %2 : tensor<?xf32>
}

// This moves the elements, though the shape stays.
// CHECK-LABEL: @shifting_pad
// CHECK: tensor.pad
func.func @shifting_pad(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %0 = tensor.pad %t low[1] high[-1] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  return %0 : tensor<4xf32>
}

// CHECK-LABEL: @nested_groups
// CHECK-NEXT: tensor.expand_shape %arg0 {{\[}}[0], [1, 2]] output_shape [%arg1, 6, 2]
// CHECK-NEXT: return
func.func @nested_groups(%t: tensor<?x12xf32>, %n: index) -> tensor<?x6x2xf32> {
  %0 = tensor.expand_shape %t [[0], [1, 2, 3]] output_shape [%n, 2, 3, 2]
      : tensor<?x12xf32> into tensor<?x2x3x2xf32>
  %1 = tensor.collapse_shape %0 [[0], [1, 2], [3]] : tensor<?x2x3x2xf32> into tensor<?x6x2xf32>
  return %1 : tensor<?x6x2xf32>
}

// Two dynamic sizes may be split otherwise than they were.
// CHECK-LABEL: @unknown_split
// CHECK: tensor.collapse_shape
// CHECK: tensor.expand_shape
func.func @unknown_split(%t: tensor<?x?xf32>, %m: index, %n: index) -> tensor<?x?xf32> {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// CHECK-LABEL: @slices_cancel
// CHECK-NEXT: return %arg1, %arg0
func.func @slices_cancel(%t: tensor<8xf32>, %s: tensor<2xf32>, %i: index)
    -> (tensor<2xf32>, tensor<8xf32>) {
  %0 = tensor.insert_slice %s into %t[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %1 = tensor.extract_slice %0[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %2 = tensor.extract_slice %t[%i] [2] [1] : tensor<8xf32> to tensor<2xf32>
  %3 = tensor.insert_slice %2 into %0[%i] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %1, %3 : tensor<2xf32>, tensor<8xf32>
}

// CHECK-LABEL: @one_element
// CHECK: %[[TABLE:.*]] = arith.constant dense<{{\[}}[3], [5]]> : tensor<2x1xindex>
// CHECK: %[[SQUARE:.*]] = arith.muli %arg1, %arg1
// CHECK-NEXT: return %[[SQUARE]], %[[TABLE]]
func.func @one_element(%n: index, %i: index) -> (index, tensor<2x1xindex>) {
  %squares = tensor.generate %n {
  ^bb0(%j: index):
    %square = arith.muli %j, %j : index
    tensor.yield %square : index
  } : tensor<?xindex>
  %0 = tensor.extract %squares[%i] : tensor<?xindex>
  %three = arith.constant 3 : index
  %five = arith.constant 5 : index
  %1 = tensor.from_elements %three, %five : tensor<2xindex>
  %2 = tensor.expand_shape %1 [[0, 1]] output_shape [2, 1] : tensor<2xindex> into tensor<2x1xindex>
  return %0, %2 : index, tensor<2x1xindex>
}

// An unpack undoes a pack only if it is known to keep all that was packed.
// CHECK-LABEL: @tiles
// CHECK: %[[UNKNOWN:.*]] = tensor.unpack {{.*}} into %arg2
// CHECK-NEXT: return %arg0, %[[UNKNOWN]]
func.func @tiles(%t: tensor<?xf32>, %tiles: tensor<?x4xf32>, %other: tensor<?xf32>)
    -> (tensor<?xf32>, tensor<?xf32>) {
  %zero = arith.constant 0 : index
  %n = tensor.dim %t, %zero : tensor<?xf32>
  %same = tensor.empty(%n) : tensor<?xf32>
  %0 = tensor.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles
      : tensor<?xf32> -> tensor<?x4xf32>
  %1 = tensor.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %same
      : tensor<?x4xf32> -> tensor<?xf32>
  %2 = tensor.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %other
      : tensor<?x4xf32> -> tensor<?xf32>
  return %1, %2 : tensor<?xf32>, tensor<?xf32>
}
