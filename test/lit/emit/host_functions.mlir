// Standalone C calls the host for each function without a body, and keeps globals in its state.
// RUN: rm -rf %t && mkdir %t
// RUN: tinyhlo-translate --emit-c --standalone --prefix=model %s -o %t/host_functions.c
// DEFINE: %{files} = -I%t %S/Inputs/printer.c %t/host_functions.c -lm -o %t/host
// RUN: cc -O2 -Wall -Wextra -Werror %{files} && %t/host | FileCheck %s
// RUN: tcc %{files} && %t/host | FileCheck %s

// CHECK:      print i32 [3 2] 1 4 2 5 3 6
// CHECK-NEXT: print i32 [2 3] 11 1 10 10 1 10
// CHECK-NEXT: returns 11
// CHECK:      returns 12
// CHECK:      another state returns 11

memref.global "private" constant @table : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global "private" @counts : memref<2x3xi32> = dense<10>

func.func private @print(memref<*xi32>)
func.func private @fill(memref<2xi32, strided<[3], offset: 1>>, i32) -> i32

func.func @main() -> i32 {
  // The host reads a copy of this constant, and nothing is stored back.
  %table = memref.get_global @table : memref<2x3xi32>
  %turned = memref.transpose %table (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %a = memref.cast %turned : memref<3x2xi32, strided<[1, 3]>> to memref<*xi32>
  call @print(%a) : (memref<*xi32>) -> ()

  %one = arith.constant 1 : i32
  %counts = memref.get_global @counts : memref<2x3xi32>
  %column = memref.subview %counts[0, 1] [2, 1] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[3], offset: 1>>
  %step = call @fill(%column, %one) : (memref<2xi32, strided<[3], offset: 1>>, i32) -> i32
  %before = affine.load %counts[0, 0] : memref<2x3xi32>
  %after = arith.addi %before, %step : i32
  affine.store %after, %counts[0, 0] : memref<2x3xi32>
  %b = memref.cast %counts : memref<2x3xi32> to memref<*xi32>
  call @print(%b) : (memref<*xi32>) -> ()
  return %after : i32
}
