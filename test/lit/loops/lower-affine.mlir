// RUN: tinyhlo-opt %s --lower-affine --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @loop
// CHECK: %[[END:.*]] = arith.minsi %arg0, %c8
// CHECK: scf.for %[[I:.*]] = %c0 to %[[END]] step %c2 iter_args(%[[SUM:.*]] = %arg2)
// CHECK: %[[NEXT:.*]] = arith.addi %[[I]], %c1
// CHECK: %[[X:.*]] = memref.load %arg1[%[[NEXT]]]
// CHECK: memref.store %[[SUM]], %arg1[%[[I]]]
// CHECK: memref.prefetch %arg1[%[[I]]], read, locality<3>, data
// CHECK: scf.yield %[[X]]
func.func @loop(%n: index, %m: memref<9xf32>, %start: f32) -> f32 {
  %0 = affine.for %i = 0 to min affine_map<()[s0] -> (s0, 8)>()[%n] step 2
      iter_args(%last = %start) -> f32 {
    %x = affine.load %m[%i + 1] : memref<9xf32>
    affine.store %last, %m[%i] : memref<9xf32>
    affine.prefetch %m[%i], read, locality<3>, data : memref<9xf32>
    affine.yield %x : f32
  }
  return %0 : f32
}

// CHECK-LABEL: @branch
// CHECK: %[[FIRST:.*]] = arith.cmpi sge, %arg0, %c0
// CHECK: %[[SECOND:.*]] = arith.cmpi eq, %arg1, %c0
// CHECK: %[[BOTH:.*]] = arith.andi %[[FIRST]], %[[SECOND]]
// CHECK: scf.if %[[BOTH]] -> (index)
func.func @branch(%a: index, %b: index) -> index {
  %0 = affine.if affine_set<(d0, d1) : (d0 >= 0, d1 == 0)>(%a, %b) -> index {
    affine.yield %a : index
  } else {
    affine.yield %b : index
  }
  return %0 : index
}

// CHECK-LABEL: @reductions
// CHECK: %[[LEAST:.*]] = arith.constant -128 : i8
// CHECK: %[[INFINITY:.*]] = arith.constant 0x7F800000 : f32
// CHECK: scf.parallel {{.*}} init (%[[LEAST]], %[[INFINITY]])
// CHECK: scf.reduce(%arg0, %arg1 : i8, f32)
// CHECK: arith.maxsi
// CHECK: arith.minimumf
func.func @reductions(%a: i8, %x: f32) -> (i8, f32) {
  %0:2 = affine.parallel (%i) = (0) to (8) reduce ("maxs", "minimumf") -> (i8, f32) {
    affine.yield %a, %x : i8, f32
  }
  return %0#0, %0#1 : i8, f32
}

// CHECK-LABEL: @digits
// CHECK: arith.remsi %arg0, %arg2
// CHECK: %[[LOW:.*]] = arith.select
// CHECK: %[[HIGH:.*]] = arith.floordivsi %arg0, %arg2
// CHECK: return %[[HIGH]], %[[LOW]]
func.func @digits(%index: index, %rows: index, %columns: index) -> (index, index) {
  %0:2 = affine.delinearize_index %index into (%rows, %columns) : index, index
  return %0#0, %0#1 : index, index
}

// -----

func.func @zero_divisor(%n: index) -> index {
  // expected-error @below {{divides by a number that is not positive}}
  %0 = affine.apply affine_map<(d0) -> (d0 mod 0)>(%n)
  return %0 : index
}

// -----

func.func @vector(%m: memref<8xf32>) -> vector<4xf32> {
  // expected-error @below {{needs the vector dialect}}
  %0 = affine.vector_load %m[0] : memref<8xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

func.func @no_identity(%x: f32) -> f32 {
  // expected-error @below {{has no identity in f32}}
  %0 = affine.parallel (%i) = (0) to (8) reduce ("assign") -> f32 {
    affine.yield %x : f32
  }
  return %0 : f32
}
