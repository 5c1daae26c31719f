// RUN: tinyhlo-opt %s --reify-value-bounds=reify-to-func-args --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @chain
// CHECK: %[[BOUND:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 * 2 - s1 * 2)>()[%arg0, %arg1]
// CHECK: return %[[BOUND]]
func.func @chain(%a: index, %b: index) -> index {
  %difference = arith.subi %a, %b : index
  %twice = arith.addi %difference, %difference : index
  %0 = "test.reify_bound"(%twice) : (index) -> index
  return %0 : index
}

// CHECK-LABEL: @branches
// CHECK: %[[LOWER:.*]] = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%arg0]
// CHECK: %[[UPPER:.*]] = affine.apply affine_map<()[s0] -> (s0 + 5)>()[%arg0]
// CHECK: return %[[LOWER]], %[[UPPER]]
func.func @branches(%a: index, %c: i1) -> (index, index) {
  %either = scf.if %c -> index {
    %x = affine.apply affine_map<(d0) -> (d0 + 1)>(%a)
    scf.yield %x : index
  } else {
    %y = affine.apply affine_map<(d0) -> (d0 + 4)>(%a)
    scf.yield %y : index
  }
  %0 = "test.reify_bound"(%either) {type = "LB"} : (index) -> index
  %1 = "test.reify_bound"(%either) {type = "UB"} : (index) -> index
  return %0, %1 : index, index
}

// CHECK-LABEL: @size_through_loops
// CHECK: %[[INSIDE:.*]] = tensor.dim %arg0, %c0
// CHECK: "test.use"(%[[INSIDE]])
// CHECK: %[[AFTER:.*]] = tensor.dim %arg0, %c0
// CHECK: return %[[AFTER]]
func.func @size_through_loops(%t: tensor<?xf32>, %part: tensor<2xf32>, %a: index, %b: index) -> index {
  %outer = scf.for %i = %a to %b step %a iter_args(%x = %t) -> tensor<?xf32> {
    %inner = scf.for %j = %a to %i step %b iter_args(%y = %x) -> tensor<?xf32> {
      %0 = "test.reify_bound"(%y) {dim = 0} : (tensor<?xf32>) -> index
      "test.use"(%0) : (index) -> ()
      %z = tensor.insert_slice %part into %y[%j] [2] [1] : tensor<2xf32> into tensor<?xf32>
      scf.yield %z : tensor<?xf32>
    }
    scf.yield %inner : tensor<?xf32>
  }
  %1 = "test.reify_bound"(%outer) {dim = 0} : (tensor<?xf32>) -> index
  return %1 : index
}
