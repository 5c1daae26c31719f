// RUN: tinyhlo-opt %s --int-range-optimizations --canonicalize | FileCheck %s

// CHECK-LABEL: @inside
// CHECK: scf.for %[[I:.*]] =
// CHECK-NEXT: call @use(%[[I]])
func.func @inside() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c99 = arith.constant 99 : i32
  %c100 = arith.constant 100 : i32
  scf.for %i = %c0 to %c100 step %c1 : i32 {
    %negative = arith.cmpi slt, %i, %c0 : i32
    %wrapped = arith.addi %i, %c100 : i32
    %index = arith.select %negative, %wrapped, %i : i32
    %low = arith.maxsi %index, %c0 : i32
    %clamped = arith.minsi %low, %c99 : i32
    func.call @use(%clamped) : (i32) -> ()
  }
  return
}

// The sum overflows, so it may be negative.
// CHECK-LABEL: @overflow
// CHECK: arith.maxsi
func.func @overflow() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c100 = arith.constant 100 : i32
  %large = arith.constant 2147483600 : i32
  scf.for %i = %c0 to %c100 step %c1 : i32 {
    %sum = arith.addi %i, %large : i32
    %low = arith.maxsi %sum, %c0 : i32
    func.call @use(%low) : (i32) -> ()
  }
  return
}

func.func private @use(i32)
