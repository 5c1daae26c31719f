// What --canonicalize does to regions of several blocks.
// RUN: tinyhlo-opt %s --canonicalize --allow-unregistered-dialect | FileCheck %s

// Deciding one branch decides the next.
// CHECK-LABEL: @decided(
// CHECK-NEXT: return %arg0
func.func @decided(%x: i32, %y: i32) -> i32 {
  %true = arith.constant true
  %false = arith.constant false
  cf.cond_br %true, ^join(%false : i1), ^other
^other:
  cf.br ^join(%true : i1)
^join(%p: i1):
  cf.cond_br %p, ^end(%y : i32), ^end(%x : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @bypassed(
// CHECK-NEXT: cf.cond_br %arg0, ^bb2(%arg1 : i32), ^bb1
func.func @bypassed(%p: i1, %x: i32) -> i32 {
  cf.cond_br %p, ^via(%x : i32), ^work
^via(%a: i32):
  cf.br ^end(%a : i32)
^work:
  %b = "any.work"() : () -> i32
  cf.br ^end(%b : i32)
^end(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @idle_counter(
// CHECK-NEXT:   cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT:   %0 = "any.more"
// CHECK-NEXT:   cf.cond_br %0, ^bb1, ^bb2
func.func @idle_counter(%step: i32) {
  cf.br ^loop(%step : i32)
^loop(%i: i32):
  %next = arith.addi %i, %step : i32
  %more = "any.more"() : () -> i1
  cf.cond_br %more, ^loop(%next : i32), ^end
^end:
  return
}

// Nothing says which operands an unknown branch passes on.
// CHECK-LABEL: @unknown_branch(
// CHECK: ^bb1(%0: i32):
func.func @unknown_branch(%x: i32) {
  "any.branch"(%x)[^next] : (i32) -> ()
^next(%unused: i32):
  return
}

// CHECK-LABEL: @endless(
// CHECK-NEXT:   cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT:   cf.br ^bb1
func.func @endless() {
  cf.br ^a
^a:
  cf.br ^b
^b:
  cf.br ^a
}
