// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @short_loops
// CHECK-NOT: scf.
// CHECK: %[[ONCE:.*]] = "test.step"(%c2, %arg0)
// CHECK-NEXT: "test.first"(%[[ONCE]])
// CHECK-NEXT: return %[[ONCE]]
func.func @short_loops(%x: f32) -> f32 {
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %false = arith.constant false
  %0 = scf.for %i = %four to %two step %two iter_args(%y = %x) -> f32 {
    %z = "test.never"() : () -> f32
    scf.yield %z : f32
  }
  %1 = scf.for %i = %two to %four step %two iter_args(%y = %0) -> f32 {
    %z = "test.step"(%i, %y) : (index, f32) -> f32
    scf.yield %z : f32
  }
  scf.parallel (%i, %j) = (%two, %two) to (%four, %two) step (%two, %two) {
    "test.never"() : () -> ()
  }
  %2 = scf.while (%y = %1) : (f32) -> f32 {
    "test.first"(%y) : (f32) -> ()
    scf.condition(%false) %y : f32
  } do {
  ^bb0(%y: f32):
    scf.yield %y : f32
  }
  return %2 : f32
}

// CHECK-LABEL: @unchanged_carried_value
// CHECK: %[[SUM:.*]] = scf.for {{.*}} iter_args(%[[SO_FAR:.*]] = %arg1) -> (f32) {
// CHECK-NEXT: arith.addf %[[SO_FAR]], %arg2
// CHECK: return %arg2, %[[SUM]]
func.func @unchanged_carried_value(%n: index, %x: f32, %y: f32) -> (f32, f32) {
  %one = arith.constant 1 : index
  %0:2 = scf.for %i = %one to %n step %one iter_args(%same = %y, %sum = %x) -> (f32, f32) {
    %next = arith.addf %sum, %same : f32
    scf.yield %same, %next : f32, f32
  }
  return %0#0, %0#1 : f32, f32
}

// CHECK-LABEL: @branches
// CHECK-NEXT: %[[THEN:.*]] = "test.then"
// CHECK-NEXT: %[[CHOICE:.*]] = arith.select %arg0, %[[THEN]], %arg1
// CHECK-NEXT: "test.case"
// CHECK-NEXT: return %[[CHOICE]]
func.func @branches(%c: i1, %x: f32) -> f32 {
  %true = arith.constant true
  %three = arith.constant 3 : index
  %0 = scf.if %true -> f32 {
    %y = "test.then"() : () -> f32
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  %1 = scf.if %c -> f32 {
    scf.yield %0 : f32
  } else {
    scf.yield %x : f32
  }
  scf.index_switch %three
  case 3 {
    "test.case"() : () -> ()
  }
  default {
    "test.never"() : () -> ()
  }
  return %1 : f32
}

// CHECK-LABEL: @constant_branch
// CHECK-NEXT: return %arg1
func.func @constant_branch(%x: f32, %y: f32) -> f32 {
  %false = arith.constant false
  cf.cond_br %false, ^exit(%x : f32), ^exit(%y : f32)
^exit(%z: f32):
  return %z : f32
}
