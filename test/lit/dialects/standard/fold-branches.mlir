// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

func.func private @callee(i32) -> i32

// CHECK-LABEL: @known_callee
// CHECK-NEXT: call @callee(%arg0)
// CHECK-NEXT: return
func.func @known_callee(%x: i32) -> i32 {
  %true = arith.constant true
  cf.assert %true, "never"
  %f = func.constant @callee : (i32) -> i32
  %0 = func.call_indirect %f(%x) : (i32) -> i32
  return %0 : i32
}

// CHECK-LABEL: @failing_assertion
// CHECK: cf.assert %false, "always"
func.func @failing_assertion() {
  %false = arith.constant false
  cf.assert %false, "always"
  return
}

// CHECK-LABEL: @one_target
// CHECK-NEXT: arith.select %arg0, %arg1, %arg2
// CHECK-NOT: cf.cond_br
func.func @one_target(%c: i1, %x: f32, %y: f32) -> f32 {
  cf.cond_br %c, ^exit(%x : f32), ^exit(%y : f32)
^exit(%z: f32):
  return %z : f32
}

// CHECK-LABEL: @idle_cases
// CHECK-NEXT: cf.switch
// CHECK-NEXT: default:
// CHECK-NEXT: 2:
// CHECK-NEXT: ]
// CHECK-NOT: cf.switch
// CHECK-NOT: test.never
// CHECK: "test.two"
// CHECK-NOT: test.never
func.func @idle_cases(%x: i32) {
  cf.switch %x : i32, [default: ^exit, 1: ^exit, 2: ^again, 1: ^never]
^again:
  cf.switch %x : i32, [default: ^never, 2: ^two]
^two:
  "test.two"() : () -> ()
  return
^never:
  "test.never"() : () -> ()
  return
^exit:
  return
}

// CHECK-LABEL: @nested_ifs
// CHECK-NEXT: %true = arith.constant true
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %arg0, %arg1
// CHECK-NEXT: scf.if %[[BOTH]] {
// CHECK-NEXT:   "test.use"(%true)
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @nested_ifs(%a: i1, %b: i1) {
  scf.if %a {
    scf.if %b {
      "test.use"(%a) : (i1) -> ()
    }
  } else {
  }
  return
}

// CHECK-LABEL: @opposite_ifs
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT:   "test.then"
// CHECK-NEXT: } else {
// CHECK-NEXT:   "test.else"(%arg1)
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @opposite_ifs(%c: i1, %x: f32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = scf.if %c -> f32 {
    %y = "test.then"() : () -> f32
    scf.yield %y : f32
  } else {
    scf.yield %x : f32
  }
  scf.if %not {
    "test.else"(%0) : (f32) -> ()
  }
  return
}

// CHECK-LABEL: @affine_ifs
// CHECK-NEXT: "test.always"
// CHECK-NEXT: affine.if #{{.*}}()[%arg0] {
// CHECK-NEXT:   "test.sometimes"
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @affine_ifs(%n: index) {
  %four = arith.constant 4 : index
  affine.if affine_set<(d0) : (d0 - 5 >= 0)>(%four) {
    "test.never"() : () -> ()
  } else {
    "test.always"() : () -> ()
  }
  affine.if affine_set<(d0, d1) : (d0 - 4 == 0, d1 >= 0)>(%four, %n) {
    "test.sometimes"() : () -> ()
  } else {
  }
  return
}

// CHECK-LABEL: @one_block
// CHECK-NEXT: %[[X:.*]] = "test.inner"
// CHECK-NEXT: return %[[X]]
func.func @one_block() -> f32 {
  %0 = scf.execute_region -> f32 {
    %x = "test.inner"() : () -> f32
    scf.yield %x : f32
  }
  return %0 : f32
}
