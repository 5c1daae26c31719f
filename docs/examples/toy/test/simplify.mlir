// RUN: %toy-opt %s | %toy-opt --canonicalize --reify-value-bounds | FileCheck %s

// CHECK-LABEL: @fold
// CHECK-NEXT: %[[P:.*]] = toy.constant #toy.terms<-1.000000e+00, 2.500000e+00>
// CHECK-NEXT: return %[[P]] : !toy.poly<2>
func.func @fold() -> !toy.poly<2> {
  %p = toy.constant #toy.terms<1.0, -2.5>
  %q = toy.negate %p : !toy.poly<2>
  return %q : !toy.poly<2>
}

// CHECK-LABEL: @pattern
// CHECK-NEXT: return %arg0
func.func @pattern(%p: !toy.poly<3>) -> !toy.poly<3> {
  %q = toy.negate %p : !toy.poly<3>
  %r = toy.negate %q : !toy.poly<3>
  return %r : !toy.poly<3>
}

// The degree of a product is at most 2 + 4, and an upper bound is open.
// CHECK-LABEL: @bound
// CHECK: %[[LIMIT:.*]] = arith.constant 7 : index
// CHECK: return %[[LIMIT]]
func.func @bound(%p: !toy.poly<3>, %q: !toy.poly<5>) -> index {
  %m = toy.degree %p : !toy.poly<3>
  %n = toy.degree %q : !toy.poly<5>
  %sum = arith.addi %m, %n : index
  %limit = "test.reify_bound"(%sum) {type = "UB", constant} : (index) -> index
  return %limit : index
}
