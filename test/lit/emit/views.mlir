// RUN: sh %S/Inputs/each_way.sh %s %t | FileCheck %s
// mlir-cpu-runner 19 gives the same digests, but for @reshaped, which it cannot run.

// CHECK:      dense<3427166866885880134>
// CHECK-NEXT: dense<3400911438829257125>
// CHECK-NEXT: dense<2990271081>
// CHECK-NEXT: dense<256814967940>
// CHECK-NEXT: dense<4372261916996106>
// CHECK-NEXT: dense<97429633567>

!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>

// Depends on the shape, and on every element in its place.
func.func private @digest(%m: !any) -> i64 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %prime = arith.constant 31 : i64
  %rows = memref.dim %m, %c0 : !any
  %columns = memref.dim %m, %c1 : !any
  %start = index.casts %rows : index to i64
  %r = scf.for %i = %c0 to %rows step %c1 iter_args(%a = %start) -> i64 {
    %row = scf.for %j = %c0 to %columns step %c1 iter_args(%b = %a) -> i64 {
      %x = memref.load %m[%i, %j] : !any
      %wide = arith.extsi %x : i32 to i64
      %scaled = arith.muli %b, %prime : i64
      %next = arith.addi %scaled, %wide : i64
      scf.yield %next : i64
    }
    scf.yield %row : i64
  }
  return %r : i64
}

// Hides the number from the compiler.
func.func private @opaque(%n: index) -> index { return %n : index }

// 0, 1, 2 and so on, in 6 rows of 8.
func.func private @grid() -> memref<?x?xi32> {
  %c6 = index.constant 6
  %c8 = index.constant 8
  %m = memref.alloc(%c6, %c8) : memref<?x?xi32>
  scf.forall (%i, %j) in (6, 8) {
    %at = affine.apply affine_map<(i, j) -> (8 * i + j)>(%i, %j)
    %x = index.casts %at : index to i32
    memref.store %x, %m[%i, %j] : memref<?x?xi32>
  }
  return %m : memref<?x?xi32>
}

// Rows 1, 3 and 5, and columns 2 to 5.
func.func private @window() -> !any {
  %c1 = index.constant 1
  %c2 = index.constant 2
  %c3 = index.constant 3
  %c4 = index.constant 4
  %m = call @grid() : () -> memref<?x?xi32>
  %v = memref.subview %m[%c1, %c2] [%c3, %c4] [%c2, %c1] : memref<?x?xi32> to !any
  return %v : !any
}

func.func @transposed() -> i64 {
  %v = call @window() : () -> !any
  %t = memref.transpose %v (i, j) -> (j, i) : !any to !any
  %r = call @digest(%t) : (!any) -> i64
  return %r : i64
}

// The new offset counts from the start of the buffer, not from the window.
func.func @reinterpreted() -> i64 {
  %v = call @window() : () -> !any
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %v
      : !any -> memref<i32>, index, index, index, index, index
  %c1 = index.constant 1
  %back = index.sub %offset, %c1
  %a = memref.reinterpret_cast %base to offset: [%back], sizes: [%sizes#1, %sizes#0],
      strides: [%strides#1, %strides#0] : memref<i32> to !any
  %b = memref.reinterpret_cast %a to offset: [20], sizes: [2, 3], strides: [%c1, -2]
      : !any to memref<2x3xi32, strided<[?, -2], offset: 20>>
  %b_any = memref.cast %b : memref<2x3xi32, strided<[?, -2], offset: 20>> to !any
  %p = memref.extract_aligned_pointer_as_index %a : !any -> index
  %q = memref.extract_aligned_pointer_as_index %base : memref<i32> -> index
  %gap = index.sub %p, %q
  %x = call @digest(%a) : (!any) -> i64
  %y = call @digest(%b_any) : (!any) -> i64
  %z = index.casts %gap : index to i64
  %xy = arith.xori %x, %y : i64
  %r = arith.addi %xy, %z : i64
  memref.dealloc %base : memref<i32>
  return %r : i64
}

func.func @regrouped() -> i64 {
  %c2 = index.constant 2
  %c3 = index.constant 3
  %v = call @window() : () -> !any
  %e = memref.expand_shape %v [[0], [1, 2]] output_shape [%c3, %c2, 2]
      : !any into memref<?x?x2xi32, strided<[?, ?, ?], offset: ?>>
  %odd = memref.subview %e[0, 0, 1] [%c3, %c2, 1] [1, 1, 1]
      : memref<?x?x2xi32, strided<[?, ?, ?], offset: ?>> to memref<?x?x1xi32, strided<[?, ?, ?], offset: ?>>
  %c = memref.collapse_shape %odd [[0], [1, 2]]
      : memref<?x?x1xi32, strided<[?, ?, ?], offset: ?>> into !any
  %r = call @digest(%c) : (!any) -> i64
  return %r : i64
}

func.func @reshaped() -> i64 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c2 = index.constant 2
  %four = arith.constant 4 : i32
  %twelve = arith.constant 12 : i32
  %m = call @grid() : () -> memref<?x?xi32>
  %length = call @opaque(%c2) : (index) -> index
  %shape = memref.alloca(%length) : memref<?xi32>
  memref.store %four, %shape[%c0] : memref<?xi32>
  memref.store %twelve, %shape[%c1] : memref<?xi32>
  %pair = memref.cast %shape : memref<?xi32> to memref<2xi32>
  %wide = memref.reshape %m(%pair) : (memref<?x?xi32>, memref<2xi32>) -> memref<?x?xi32>
  memref.store %twelve, %shape[%c0] : memref<?xi32>
  memref.store %four, %shape[%c1] : memref<?xi32>
  %open = memref.reshape %m(%shape) : (memref<?x?xi32>, memref<?xi32>) -> memref<*xi32>
  %rank = memref.rank %open : memref<*xi32>
  %columns = memref.dim %open, %c1 : memref<*xi32>
  %tall = memref.cast %open : memref<*xi32> to memref<?x?xi32>
  %a = memref.subview %wide[1, 1] [%rank, %columns] [%c1, %c2] : memref<?x?xi32> to !any
  %b = memref.subview %tall[1, 0] [%rank, %columns] [%c2, %c1] : memref<?x?xi32> to !any
  %x = call @digest(%a) : (!any) -> i64
  %y = call @digest(%b) : (!any) -> i64
  %r = arith.subi %x, %y : i64
  return %r : i64
}

func.func @copied() -> i64 {
  %v = call @window() : () -> !any
  %open = memref.cast %v : !any to memref<*xi32>
  %m = memref.alloca() : memref<3x4xi32>
  %target = memref.cast %m : memref<3x4xi32> to memref<*xi32>
  memref.copy %open, %target : memref<*xi32> to memref<*xi32>
  %again = memref.alloc() : memref<3x4xi32>
  memref.assume_alignment %again, 4 : memref<3x4xi32>
  memref.copy %m, %again : memref<3x4xi32> to memref<3x4xi32>
  %flat = memref.collapse_shape %again [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %c20 = index.constant 20
  %longer = memref.realloc %flat(%c20) : memref<12xi32> to memref<?xi32>
  %shorter = memref.realloc %longer : memref<?xi32> to memref<10xi32>
  %rows = memref.expand_shape %shorter [[0, 1]] output_shape [5, 2] : memref<10xi32> into memref<5x2xi32>
  %any = memref.cast %rows : memref<5x2xi32> to !any
  %r = call @digest(%any) : (!any) -> i64
  return %r : i64
}

// A histogram, which threads would race on.
func.func @counted() -> i64 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c3 = index.constant 3
  %many = index.constant 300000
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %bins = memref.alloca() : memref<2x3xi32>
  affine.parallel (%i, %j) = (0, 0) to (2, 3) {
    affine.store %zero, %bins[%i, %j] : memref<2x3xi32>
  }
  scf.parallel (%i) = (%c0) to (%many) step (%c1) {
    %bin = index.remu %i, %c3
    %x = index.casts %i : index to i32
    %a = memref.atomic_rmw addi %one, %bins[%c0, %bin] : (i32, memref<2x3xi32>) -> i32
    %b = memref.atomic_rmw maxs %x, %bins[%c1, %bin] : (i32, memref<2x3xi32>) -> i32
  }
  %old = memref.atomic_rmw assign %one, %bins[%c0, %c0] : (i32, memref<2x3xi32>) -> i32
  %unused = memref.generic_atomic_rmw %bins[%c1, %c1] : memref<2x3xi32> {
  ^bb0(%now: i32):
    %next = arith.subi %now, %old : i32
    memref.atomic_yield %next : i32
  }
  memref.prefetch %bins[%c0, %c0], read, locality<3>, data : memref<2x3xi32>
  %any = memref.cast %bins : memref<2x3xi32> to !any
  %r = call @digest(%any) : (!any) -> i64
  return %r : i64
}

func.func @main() -> (i64, i64, i64, i64, i64, i64) {
  %0 = call @transposed() : () -> i64
  %1 = call @reinterpreted() : () -> i64
  %2 = call @regrouped() : () -> i64
  %3 = call @reshaped() : () -> i64
  %4 = call @copied() : () -> i64
  %5 = call @counted() : () -> i64
  return %0, %1, %2, %3, %4, %5 : i64, i64, i64, i64, i64, i64
}
