// RUN: tinyhlo-run %s --input='10 : index' | FileCheck %s
// RUN: tinyhlo-run %s --input='10 : index' --backend=cc | FileCheck %s
// RUN: tinyhlo-translate --emit-c %s | cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -xc -

// Each new value reads the old ones.
func.func private @fibonacci(%n: index) -> (i64, i64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %zero, %b = %one) -> (i64, i64) {
    %sum = arith.addi %a, %b : i64
    scf.yield %b, %sum : i64, i64
  }
  return %r#0, %r#1 : i64, i64
}

// The condition passes on its arguments in another order, one of them twice, and a new value.
func.func private @gcd(%x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %r:4 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32, i32, i32) {
    %more = arith.cmpi ne, %b, %zero : i32
    %rest = arith.remui %a, %b : i32
    scf.condition(%more) %b, %a, %a, %rest : i32, i32, i32, i32
  } do {
  ^bb0(%b: i32, %a: i32, %again: i32, %rest: i32):
    scf.yield %b, %rest : i32, i32
  }
  return %r#2 : i32
}

func.func private @choose(%i: index) -> f32 {
  %r = scf.index_switch %i -> f32
  case -2 {
    %v = arith.constant 0.5 : f32
    scf.yield %v : f32
  }
  case 10 {
    %v = arith.constant -2.25 : f32
    scf.yield %v : f32
  }
  default {
    %v = arith.constant 0x7F800000 : f32
    scf.yield %v : f32
  }
  return %r : f32
}

// The counter would wrap around from 120 to -116.
func.func private @narrow_counter() -> i32 {
  %from = arith.constant -100 : i8
  %to = arith.constant 127 : i8
  %step = arith.constant 20 : i8
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %from to %to step %step iter_args(%sum = %zero) -> i32 : i8 {
    %wide = arith.extsi %i : i8 to i32
    %next = arith.addi %sum, %wide : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func private @affine(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %r = affine.for %i = max affine_map<()[s0] -> (-7, -s0)>()[%n]
      to min affine_map<()[s0] -> (s0, 6)>()[%n] step 3 iter_args(%sum = %c0) -> index {
    %term = affine.apply affine_map<(d0) ->
        (d0 floordiv 3 + (d0 mod 5) * 10 + (d0 ceildiv 2) * 100 + (d0 floordiv 4 + d0 mod 8) * 1000)>(%i)
    %next = arith.addi %sum, %term : index
    affine.yield %next : index
  }
  return %r : index
}

func.func @main(%n: index) -> (i64, i64, i32, f32, f32, i32, index) {
  %c0 = arith.constant 0 : index
  %x = arith.constant 1071 : i32
  %y = arith.constant 462 : i32
  %f:2 = call @fibonacci(%n) : (index) -> (i64, i64)
  %gcd = call @gcd(%x, %y) : (i32, i32) -> i32
  %case = call @choose(%n) : (index) -> f32
  %default = call @choose(%c0) : (index) -> f32
  %sum = call @narrow_counter() : () -> i32
  %affine = call @affine(%n) : (index) -> index
  return %f#0, %f#1, %gcd, %case, %default, %sum, %affine : i64, i64, i32, f32, f32, i32, index
}

// CHECK:      dense<55> : tensor<i64>
// CHECK-NEXT: dense<89> : tensor<i64>
// CHECK-NEXT: dense<21> : tensor<i32>
// CHECK-NEXT: dense<-2.250000e+00> : tensor<f32>
// CHECK-NEXT: dense<0x7F800000> : tensor<f32>
// CHECK-NEXT: dense<120> : tensor<i32>
// CHECK-NEXT: dense<15995> : tensor<index>
