// RUN: tinyhlo-opt %s --reify-value-bounds=reify-to-func-args --mlir-print-local-scope \
// RUN:   --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @tensors
// CHECK: %[[SIZE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 8)>()[%arg0]
// CHECK: return %[[SIZE]]
func.func @tensors(%n: index, %x: f32) -> index {
  %0 = tensor.splat %x[%n] : tensor<?x4xf32>
  %1 = tensor.insert %x into %0[%n, %n] : tensor<?x4xf32>
  %2 = tensor.concat dim(0) %0, %1 : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  %3 = tensor.collapse_shape %2 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %4 = "test.reify_bound"(%3) {dim = 0} : (tensor<?xf32>) -> index
  return %4 : index
}

// CHECK-LABEL: @memrefs
// CHECK: return %arg1
func.func @memrefs(%m: index, %n: index) -> index {
  %0 = memref.alloc(%m, %n) : memref<?x?xf32>
  %1 = memref.transpose %0 (i, j) -> (j, i) : memref<?x?xf32> to memref<?x?xf32, strided<[1, ?]>>
  %2:6 = memref.extract_strided_metadata %1
      : memref<?x?xf32, strided<[1, ?]>> -> memref<f32>, index, index, index, index, index
  %3 = "test.reify_bound"(%2#2) : (index) -> index
  return %3 : index
}

// CHECK-LABEL: @index_ops
// CHECK: return %c8
func.func @index_ops(%n: index) -> index {
  %seven = index.constant 7
  %is_small = index.cmp slt(%n, %seven)
  %0 = arith.select %is_small, %n, %seven : index
  %1 = index.mins %n, %seven
  // expected-remark @below {{equal}}
  "test.compare"(%0, %1) {compose} : (index, index) -> ()
  %2 = "test.reify_bound"(%1) {type = "UB"} : (index) -> index
  return %2 : index
}

// CHECK-LABEL: @elementwise_select
// CHECK: return %arg0
func.func @elementwise_select(%n: index, %c: tensor<?xi1>) -> index {
  %0 = tensor.empty(%n) : tensor<?xf32>
  %1 = "test.some_tensor"() : () -> tensor<?xf32>
  %2 = arith.select %c, %1, %0 : tensor<?xi1>, tensor<?xf32>
  %3 = "test.reify_bound"(%2) {dim = 0} : (tensor<?xf32>) -> index
  return %3 : index
}
