// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @dimensions
// CHECK-NOT: memref.
// CHECK: return %c6, %arg0, %arg0, %c2
func.func @dimensions(%n: index, %t: tensor<?x?xf32>) -> (index, index, index, index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %m = memref.alloc(%n) : memref<6x?xf32>
  %loose = memref.cast %m : memref<6x?xf32> to memref<?x?xf32>
  %row = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<?x?xf32> to tensor<?xf32>
  %0 = memref.dim %loose, %zero : memref<?x?xf32>
  %1 = memref.dim %m, %one : memref<6x?xf32>
  %2 = tensor.dim %row, %zero : tensor<?xf32>
  %3 = tensor.rank %t : tensor<?x?xf32>
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @idle_ops
// CHECK-NEXT: return %arg0
func.func @idle_ops(%t: tensor<4xf32>, %x: f32, %m: memref<4xf32>) -> tensor<4xf32> {
  %0 = tensor.extract_slice %t[0] [4] [1] : tensor<4xf32> to tensor<4xf32>
  %1 = tensor.cast %0 : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.cast %1 : tensor<?xf32> to tensor<4xf32>
  %3 = tensor.pad %2 low[0] high[0] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<4xf32>
  memref.copy %m, %m : memref<4xf32> to memref<4xf32>
  return %3 : tensor<4xf32>
}

// CHECK-LABEL: @elements
// CHECK: return %arg1, %c-4_i8
func.func @elements(%x: f32, %y: f32) -> (f32, i8) {
  %one = arith.constant 1 : index
  %pair = tensor.from_elements %x, %y : tensor<2xf32>
  %table = arith.constant dense<[[1, 2], [3, -4]]> : tensor<2x2xi8>
  %0 = tensor.extract %pair[%one] : tensor<2xf32>
  %1 = tensor.extract %table[%one, %one] : tensor<2x2xi8>
  return %0, %1 : f32, i8
}
