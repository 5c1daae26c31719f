// Two models in one program. One has a custom call, and the other must not fuse a multiply and an add.
// RUN: rm -rf %t && mkdir %t
// RUN: tinyhlo-translate --emit-c --standalone %s --entry=calls --prefix=first -o %t/first.c
// RUN: tinyhlo-translate --emit-c --standalone %s --entry=rounds --prefix=second -o %t/second.c
// RUN: FileCheck %s --check-prefix=HEADER < %t/first.h
// RUN: cc -O2 -march=native -Wall -Wextra -Werror -I%t %S/Inputs/pair.c %t/first.c %t/second.c \
// RUN:   -lm -o %t/pair
// RUN: %t/pair | FileCheck %s

// RUN: cc -O2 -c %t/first.c -o %t/first.o
// RUN: nm -g %t/first.o | FileCheck %s --check-prefix=SYMBOLS --implicit-check-not=alloc \
// RUN:   --implicit-check-not=th_rt --implicit-check-not=tinyhlo
// RUN: not cc -ffast-math -c %t/second.c -o %t/second.o 2>&1 | grep 'without -ffast-math'

// HEADER: #define FIRST_ARGUMENT0_SIZE 8 // tensor<2xi32>
// HEADER: #define FIRST_CUSTOM_CALLS "twice */ \42\12"
// SYMBOLS: T first_call
// SYMBOLS: U first_custom_call

// CHECK: 0: 6 8
func.func @calls(%x: tensor<2xi32>) -> tensor<2xi32> {
  // CHECK-NEXT: 1: {{.*}}standalone_pair.mlir:[[@LINE+1]]:8: custom call
  %y = stablehlo.custom_call @"twice */ \"\0A"(%x) : (tensor<2xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// CHECK: negative input
// CHECK-NEXT: 0: 0
func.func @rounds(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {
  %square = stablehlo.multiply %x, %x : tensor<f32>
  %r = stablehlo.subtract %square, %y : tensor<f32>
  return %r : tensor<f32>
}
