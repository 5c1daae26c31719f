// RUN: tinyhlo-opt %s --inline --explain --verify-diagnostics --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=@square --implicit-check-not=@fourth
// RUN: not tinyhlo-opt %s --split-input-file --inline=max-growth=1 2>&1 | FileCheck %s --check-prefix=LIMIT

// LIMIT: error: 'func.func' op is too large to inline into: {{.*}} max-growth is 1

// CHECK-LABEL: @main(
// CHECK-NEXT: %0 = arith.muli %arg0, %arg0
// CHECK-NEXT: %1 = arith.muli %0, %0
// CHECK-NEXT: %2 = arith.muli %1, %1
// CHECK-NEXT: %3 = arith.muli %2, %2
// CHECK-NEXT: return %3
func.func @main(%x: i32) -> i32 {
  %0 = call @fourth(%x) : (i32) -> i32
  %1 = call @fourth(%0) : (i32) -> i32
  %2 = call @exported(%1) : (i32) -> i32
  return %2 : i32
}
func.func private @fourth(%x: i32) -> i32 {
  %0 = call @square(%x) : (i32) -> i32
  %1 = call @square(%0) : (i32) -> i32
  return %1 : i32
}
func.func private @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
// CHECK: func.func @exported
func.func @exported(%x: i32) -> i32 {
  return %x : i32
}

// -----

// CHECK-LABEL: @declines(
// CHECK-COUNT-4: call
func.func @declines(%p: i1) {
  call @even() : () -> () // expected-remark {{not inlining @even: it is recursive}}
  call @declared() : () -> () // expected-remark {{it is only declared}}
  call @marked() : () -> () // expected-remark {{it is marked no_inline}}
  scf.if %p {
    func.call @branches() : () -> () // expected-remark {{the call lies in a region of only one}}
  }
  return
}
func.func private @even() {
  call @odd() : () -> () // expected-remark {{it is recursive}}
  return
}
func.func private @odd() {
  call @even() : () -> () // expected-remark {{it is recursive}}
  return
}
func.func private @declared()
func.func private @marked() attributes {no_inline} {
  return
}
func.func private @branches() {
  cf.br ^end
^end:
  return
}

// -----

// The first call gets a copy of the body, and the last the body itself.
// CHECK-LABEL: @twice(
// CHECK-NEXT:   cf.cond_br %arg0, ^bb1, ^bb2
// CHECK-NEXT: ^bb1:
// CHECK-NEXT:   cf.br ^bb3(%arg1 : i32)
// CHECK-NEXT: ^bb2:
// CHECK-NEXT:   %0 = arith.muli %arg1, %arg1
// CHECK-NEXT:   cf.br ^bb3(%0 : i32)
// CHECK-NEXT: ^bb3(%1: i32):
// CHECK-NEXT:   cf.cond_br %arg0, ^bb4, ^bb5
// CHECK-NEXT: ^bb4:
// CHECK-NEXT:   cf.br ^bb6(%1 : i32)
// CHECK-NEXT: ^bb5:
// CHECK-NEXT:   %2 = arith.muli %1, %1
// CHECK-NEXT:   cf.br ^bb6(%2 : i32)
// CHECK-NEXT: ^bb6(%3: i32):
// CHECK-NEXT:   return %3
func.func @twice(%p: i1, %x: i32) -> i32 {
  %0 = call @square_unless(%p, %x) : (i1, i32) -> i32
  %1 = call @square_unless(%p, %0) : (i1, i32) -> i32
  return %1 : i32
}
func.func private @square_unless(%p: i1, %x: i32) -> i32 {
  cf.cond_br %p, ^keep, ^square
^keep:
  return %x : i32
^square:
  %y = arith.muli %x, %x : i32
  return %y : i32
}
