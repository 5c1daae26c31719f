// RUN: tinyhlo-opt %s --sccp --allow-unregistered-dialect | FileCheck %s

// x stays 1 only because the branch that would change it is never taken, and the other way round.
// CHECK-LABEL: @optimistic(
// CHECK: return %c1_i32
func.func @optimistic() -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%x: i32):
  %same = arith.cmpi eq, %x, %one : i32
  cf.cond_br %same, ^test(%x : i32), ^change
^change:
  %sum = arith.addi %x, %one : i32
  cf.br ^test(%sum : i32)
^test(%y: i32):
  %more = "any.more"() : () -> i1
  cf.cond_br %more, ^loop(%y : i32), ^end
^end:
  return %y : i32
}

// CHECK-LABEL: @regions(
// CHECK: %[[LOOP:.*]]:2 = scf.for
// CHECK: return %c4, %c2, %[[LOOP]]#1
func.func @regions(%p: i1, %n: index) -> (index, index, index) {
  %two = arith.constant 2 : index
  %either = scf.if %p -> index {
    %sum = arith.addi %two, %two : index
    scf.yield %sum : index
  } else {
    %product = arith.muli %two, %two : index
    scf.yield %product : index
  }
  %loop:2 = scf.for %i = %two to %n step %two iter_args(%a = %two, %b = %two) -> (index, index) {
    %back = arith.subi %either, %a : index
    scf.yield %back, %i : index, index
  }
  return %either, %loop#0, %loop#1 : index, index, index
}

// A public function may have other callers.
// CHECK-LABEL: @calls(
// CHECK: %[[OPEN:.*]] = call @open
// CHECK: return %c9_i32, %[[OPEN]]
func.func @calls() -> (i32, i32) {
  %three = arith.constant 3 : i32
  %a = call @closed(%three) : (i32) -> i32
  %b = call @open(%three) : (i32) -> i32
  return %a, %b : i32, i32
}
func.func nested @closed(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32
  return %y : i32
}
func.func @open(%x: i32) -> i32 {
  return %x : i32
}

// CHECK-LABEL: @unknown_region(
// CHECK: %[[RESULT:.*]] = "any.region"
// CHECK: "any.yield"(%c6_i32, %arg0)
// CHECK: return %[[RESULT]]
func.func @unknown_region() -> i32 {
  %three = arith.constant 3 : i32
  %r = "any.region"(%three) ({
  ^bb0(%x: i32):
    %six = arith.addi %three, %three : i32
    "any.yield"(%six, %x) : (i32, i32) -> ()
  }) : (i32) -> i32
  return %r : i32
}
