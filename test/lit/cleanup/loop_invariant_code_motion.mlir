// RUN: tinyhlo-opt %s --loop-invariant-code-motion --explain --verify-diagnostics | FileCheck %s

// Each op leaves as many loops as it can. A load stays, since the loop may write.
// CHECK-LABEL: @nest(
// CHECK-NEXT: arith.muli %arg0, %arg0
// CHECK-NEXT: affine.for %[[I:.*]] =
// CHECK-NEXT:   arith.addi %0, %[[I]]
// CHECK-NEXT:   scf.for
// CHECK-NEXT:     memref.load
func.func @nest(%n: index, %m: memref<?xindex>) {
  affine.for %i = 0 to %n {
    scf.for %j = %i to %n step %n {
      %square = arith.muli %n, %n : index
      %sum = arith.addi %square, %i : index
      %old = memref.load %m[%sum] : memref<?xindex>
      memref.store %old, %m[%j] : memref<?xindex>
    }
  }
  return
}

// The loop may run no round.
// CHECK-LABEL: @traps(
// CHECK-NEXT: arith.constant 3
// CHECK-NEXT: arith.divui %arg0, %c3
// CHECK-NEXT: affine.for
// CHECK-NEXT:   arith.divui %0, %arg0
// CHECK-NEXT:   memref.dim
// CHECK-NEXT:   stablehlo.custom_call
// CHECK-NEXT:   stablehlo.while
func.func @traps(%n: index, %m: memref<?xf32>, %p: tensor<i1>) {
  affine.for %i = 0 to %n {
    %three = arith.constant 3 : index
    %third = arith.divui %n, %three : index
    %ratio = arith.divui %third, %n : index // expected-remark {{it may fail or never end}}
    %size = memref.dim %m, %n : memref<?xf32> // expected-remark {{it may fail}}
    %q = stablehlo.custom_call @check(%p) : (tensor<i1>) -> tensor<i1> // expected-remark {{may fail}}
    %r = stablehlo.while(%more = %p) : tensor<i1> // expected-remark {{it may fail or never end}}
    cond {
      stablehlo.return %more : tensor<i1>
    } do {
      stablehlo.return %more : tensor<i1>
    }
  }
  return
}

// An op with regions moves whole, if all in them is invariant.
// CHECK-LABEL: @regions(
// CHECK-NEXT: scf.if
// CHECK:      affine.for
// CHECK-NEXT:   scf.if
func.func @regions(%p: i1, %n: index) {
  affine.for %i = 0 to %n {
    %a = scf.if %p -> index {
      %twice = arith.addi %n, %n : index
      scf.yield %twice : index
    } else {
      scf.yield %n : index
    }
    %b = scf.if %p -> index {
      scf.yield %a : index
    } else {
      scf.yield %i : index
    }
  }
  return
}
