// RUN: tinyhlo-opt %s --reify-value-bounds --mlir-print-local-scope | FileCheck %s
// RUN: tinyhlo-opt %s --test-affine-reify-value-bounds --mlir-print-local-scope | FileCheck %s

// A constant is preferred, and an upper bound is open.
// CHECK-LABEL: @constant_first
// CHECK: return %c3
func.func @constant_first(%n: index) -> index {
  %0 = affine.min affine_map<()[s0] -> (s0, 2)>()[%n]
  %1 = "test.reify_bound"(%0) {type = "UB"} : (index) -> index
  return %1 : index
}

// CHECK-LABEL: @several
// CHECK: %[[MIN:.*]] = affine.min affine_map<()[s0, s1] -> (s{{.}} + 1, s{{.}} + 1)>()[%arg0, %arg1]
// CHECK: %[[MAX:.*]] = affine.max affine_map<()[s0, s1] -> (s{{.}}, s{{.}})>()
// CHECK: return %[[MIN]], %[[MAX]]
func.func @several(%a: index, %b: index) -> (index, index) {
  %least = arith.minsi %a, %b : index
  %0 = "test.reify_bound"(%least) {type = "UB"} : (index) -> index
  %is_less = arith.cmpi slt, %a, %b : index
  %greatest = arith.select %is_less, %b, %a : index
  %1 = "test.reify_bound"(%greatest) {type = "LB"} : (index) -> index
  return %0, %1 : index, index
}

// CHECK-LABEL: @operands_only
// CHECK: %[[SUM:.*]] = arith.addi
// CHECK: %[[BOUND:.*]] = affine.apply affine_map<()[s0] -> (s0 * 5)>()[%[[SUM]]]
// CHECK: return %[[BOUND]]
func.func @operands_only(%a: index, %b: index) -> index {
  %five = arith.constant 5 : index
  %sum = arith.addi %a, %b : index
  %0 = arith.muli %five, %sum : index
  %1 = "test.reify_bound"(%0) : (index) -> index
  return %1 : index
}

// CHECK-LABEL: @divisions
// CHECK: %[[QUOTIENT:.*]] = affine.apply affine_map<()[s0] -> (s0 floordiv 4)>()[%arg0]
// CHECK: %[[REMAINDER:.*]] = affine.apply affine_map<()[s0] -> (s0 mod 6)>()[%arg0]
// CHECK: return %[[QUOTIENT]], %[[REMAINDER]]
func.func @divisions(%a: index) -> (index, index) {
  %four = arith.constant 4 : index
  %quotient = arith.floordivsi %a, %four : index
  %0 = "test.reify_bound"(%quotient) : (index) -> index
  %remainder = affine.apply affine_map<(d0) -> (d0 mod 6)>(%a)
  %1 = "test.reify_bound"(%remainder) : (index) -> index
  return %0, %1 : index, index
}

// CHECK-LABEL: @counters
// CHECK: "test.use"(%arg0, %arg1)
// CHECK: "test.use"(%arg0, %arg1)
// CHECK: "test.use"(%c3, %c28)
func.func @counters(%a: index, %b: index, %step: index) {
  scf.for %i = %a to %b step %step {
    %0 = "test.reify_bound"(%i) {type = "LB"} : (index) -> index
    %1 = "test.reify_bound"(%i) {type = "UB"} : (index) -> index
    "test.use"(%0, %1) : (index, index) -> ()
  }
  affine.for %i = %a to %b step 8 {
    %0 = "test.reify_bound"(%i) {type = "LB"} : (index) -> index
    %1 = "test.reify_bound"(%i) {type = "UB"} : (index) -> index
    "test.use"(%0, %1) : (index, index) -> ()
  }
  affine.for %i = 3 to min affine_map<()[s0] -> (s0, 30)>()[%a] step 8 {
    %0 = "test.reify_bound"(%i) {type = "LB"} : (index) -> index
    %1 = "test.reify_bound"(%i) {type = "UB"} : (index) -> index
    "test.use"(%0, %1) : (index, index) -> ()
  }
  return
}

// CHECK-LABEL: @memrefs
// CHECK: %[[DIM:.*]] = memref.dim %arg1, %c1
// CHECK: return %c6, %arg0, %arg0, %[[DIM]], %c6
func.func @memrefs(%n: index, %m: memref<?x?xf32>) -> (index, index, index, index, index) {
  %buffer = memref.alloca(%n) : memref<6x?xf32>
  %row = memref.subview %buffer[0, 0] [1, %n] [1, 1] : memref<6x?xf32> to memref<?xf32, strided<[1]>>
  %tight = memref.cast %m : memref<?x?xf32> to memref<2x?xf32>
  %loose = memref.cast %buffer : memref<6x?xf32> to memref<?x?xf32>
  %0 = "test.reify_bound"(%buffer) {dim = 0} : (memref<6x?xf32>) -> index
  %1 = "test.reify_bound"(%buffer) {dim = 1} : (memref<6x?xf32>) -> index
  %2 = "test.reify_bound"(%row) {dim = 0} : (memref<?xf32, strided<[1]>>) -> index
  %3 = "test.reify_bound"(%tight) {dim = 1} : (memref<2x?xf32>) -> index
  %4 = "test.reify_bound"(%loose) {dim = 0} : (memref<?x?xf32>) -> index
  return %0, %1, %2, %3, %4 : index, index, index, index, index
}

// CHECK-LABEL: @tensors
// CHECK: %[[SIZE:.*]] = tensor.dim %arg1, %c0
// CHECK: %[[PADDED:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1 + 2)>()[%[[SIZE]], %arg0]
// CHECK: %[[TARGET:.*]] = tensor.dim %arg1, %c0
// CHECK: return %[[PADDED]], %[[TARGET]], %arg0, %c1
func.func @tensors(%n: index, %t: tensor<?xf32>, %x: f32) -> (index, index, index, index) {
  %padded = tensor.pad %t low[%n] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %filled = tensor.insert_slice %empty into %t[0] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  %rank = tensor.rank %t : tensor<?xf32>
  %0 = "test.reify_bound"(%padded) {dim = 0} : (tensor<?xf32>) -> index
  %1 = "test.reify_bound"(%filled) {dim = 0} : (tensor<?xf32>) -> index
  %2 = "test.reify_bound"(%empty) {dim = 0} : (tensor<?xf32>) -> index
  %3 = "test.reify_bound"(%rank) : (index) -> index
  return %0, %1, %2, %3 : index, index, index, index
}

// CHECK-LABEL: @whole_slice
// CHECK: "test.use"(%c8_{{.*}}, %c-4, %c0_{{.*}})
func.func @whole_slice(%a: index, %b: index) {
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %eight = arith.constant 8 : index
  %end = arith.muli %four, %eight : index
  %step = arith.addi %four, %four : index
  scf.for %i = %zero to %end step %step {
    %tile = affine.min affine_map<(d0) -> (8, 32 - d0)>(%i)
    %0 = "test.reify_bound"(%tile) {constant} : (index) -> index
    %clamped = affine.max affine_map<(d0) -> (d0, -7)>(%a)
    %half = affine.apply affine_map<(d0) -> (d0 floordiv 2)>(%clamped)
    %1 = "test.reify_bound"(%half) {type = "LB", constant} : (index) -> index
    %max = arith.maxsi %a, %b : index
    %min = arith.minsi %a, %b : index
    %rest = affine.apply affine_map<(d0, d1, d2, d3) -> (d0 + d1 - d2 - d3)>(%max, %min, %a, %b)
    %2 = "test.reify_bound"(%rest) {constant} : (index) -> index
    "test.use"(%0, %1, %2) : (index, index, index) -> ()
  }
  return
}

// CHECK-LABEL: @running_sum
// CHECK: "test.use"(%c33)
// CHECK: return %c35
func.func @running_sum() -> index {
  %five = arith.constant 5 : index
  %sum = affine.for %i = 0 to 10 iter_args(%so_far = %five) -> index {
    %0 = "test.reify_bound"(%so_far) {type = "UB", constant} : (index) -> index
    "test.use"(%0) : (index) -> ()
    %next = affine.apply affine_map<(d0) -> (d0 + 3)>(%so_far)
    affine.yield %next : index
  }
  %1 = "test.reify_bound"(%sum) {constant} : (index) -> index
  return %1 : index
}
