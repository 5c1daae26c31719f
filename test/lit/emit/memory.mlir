// DEFINE: %{input} = --input='dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>'
// RUN: tinyhlo-run %s %{input} | FileCheck %s
// RUN: tinyhlo-run %s %{input} --backend=cc | FileCheck %s
// RUN: tinyhlo-translate --emit-c %s | cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -xc -

!any = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" constant @sevens : memref<3xi32> = dense<7>

func.func private @sum(%v: !any) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %v, %c0 : !any
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %zero) -> i32 {
    %x = memref.load %v[%i] : !any
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  return %r : i32
}

func.func private @column(%m: memref<?x?xi32>, %j: index) -> !any {
  %c0 = arith.constant 0 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %v = memref.subview %m[0, %j] [%rows, 1] [1, 1] : memref<?x?xi32> to !any
  return %v : !any
}

// A load with one use must not move past the store.
func.func private @swap(%v: memref<2xi32>) {
  %a = affine.load %v[0] : memref<2xi32>
  %b = affine.load %v[1] : memref<2xi32>
  affine.store %b, %v[0] : memref<2xi32>
  affine.store %a, %v[1] : memref<2xi32>
  return
}

// The same bytes as an integer and as a float.
func.func private @pun(%bits: i32) -> f32 {
  %c4 = arith.constant 4 : index
  %bytes = memref.alloca() {alignment = 64} : memref<8xi8>
  %ints = memref.view %bytes[%c4][] : memref<8xi8> to memref<i32>
  %floats = memref.view %bytes[%c4][] : memref<8xi8> to memref<f32>
  memref.store %bits, %ints[] : memref<i32>
  %r = memref.load %floats[] : memref<f32>
  return %r : f32
}

func.func @main(%m: memref<?x?xi32>)
    -> (i32, i32, memref<2x2xi32, strided<[?, 2], offset: ?>>, memref<2xi32>, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %cols = memref.dim %m, %c1 : memref<?x?xi32>
  %copy = memref.alloc(%rows, %cols) : memref<?x?xi32>
  memref.copy %m, %copy : memref<?x?xi32> to memref<?x?xi32>
  %column = call @column(%copy, %c1) : (memref<?x?xi32>, index) -> !any
  %sum = call @sum(%column) : (!any) -> i32

  %global = memref.get_global @sevens : memref<3xi32>
  %sevens = memref.cast %global : memref<3xi32> to !any
  %is_wide = arith.cmpi sgt, %cols, %rows : index
  %chosen = arith.select %is_wide, %sevens, %column : !any
  %other = call @sum(%chosen) : (!any) -> i32
  memref.dealloc %copy : memref<?x?xi32>

  %corner = memref.subview %m[1, 1] [2, 2] [1, 2]
      : memref<?x?xi32> to memref<2x2xi32, strided<[?, 2], offset: ?>>
  %pair = memref.alloc() : memref<2xi32>
  affine.store %sum, %pair[0] : memref<2xi32>
  affine.store %other, %pair[1] : memref<2xi32>
  call @swap(%pair) : (memref<2xi32>) -> ()

  %bits = arith.constant 0x3FC00000 : i32
  %float = call @pun(%bits) : (i32) -> f32
  return %sum, %other, %corner, %pair, %float
      : i32, i32, memref<2x2xi32, strided<[?, 2], offset: ?>>, memref<2xi32>, f32
}

// CHECK:      dense<18> : tensor<i32>
// CHECK-NEXT: dense<21> : tensor<i32>
// CHECK-NEXT: dense<{{\[}}[6, 8], [10, 12]]> : tensor<2x2xi32>
// CHECK-NEXT: dense<[21, 18]> : tensor<2xi32>
// CHECK-NEXT: dense<1.500000e+00> : tensor<f32>
