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
func.func @declines() {
  call @even() : () -> () // expected-remark {{not inlining @even: it is recursive}}
  call @declared() : () -> () // expected-remark {{it is only declared}}
  call @marked() : () -> () // expected-remark {{it is marked no_inline}}
  call @branches() : () -> () // expected-remark {{it has several blocks}}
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
