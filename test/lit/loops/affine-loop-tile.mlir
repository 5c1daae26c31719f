// RUN: tinyhlo-opt %s --affine-loop-tile=tile-sizes=8,4 --mlir-print-local-scope --explain \
// RUN:   --verify-diagnostics | FileCheck %s
// RUN: not tinyhlo-opt %s --affine-loop-tile=tile-sizes=8,0 2>&1 | FileCheck %s --check-prefix=ZERO

// ZERO: the sizes of --affine-loop-tile must be

// The tiles of %i are all full, and those of %j are not.
// CHECK-LABEL: @constant_bounds
// CHECK-NEXT: affine.for %[[TI:.*]] = 0 to 16 step 8 {
// CHECK-NEXT: affine.for %[[TJ:.*]] = 0 to 10 step 4 {
// CHECK-NEXT: affine.for %{{.*}} = {{.*}}(%[[TI]]) to affine_map<(d0) -> (d0 + 8)>(%[[TI]]) {
// CHECK-NEXT: affine.for %{{.*}} = {{.*}}(%[[TJ]]) to min affine_map<(d0) -> (d0 + 4, 10)>(%[[TJ]]) {
func.func @constant_bounds(%from: memref<16x10xf32>, %to: memref<10x16xf32>) {
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 10 {
      %x = affine.load %from[%i, %j] : memref<16x10xf32>
      affine.store %x, %to[%j, %i] : memref<10x16xf32>
    }
  }
  return
}

// Only value bounds can tell that 8 divides the size of the buffer.
// CHECK-LABEL: @multiple_of_the_tile
// CHECK: affine.for %[[T:.*]] = 0 to %dim step 8 {
// CHECK-NEXT: to affine_map<(d0) -> (d0 + 8)>(%[[T]]) {
func.func @multiple_of_the_tile(%n: index, %x: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c16 = arith.constant 16 : index
  %size = arith.muli %n, %c16 : index
  %m = memref.alloc(%size) : memref<?xf32>
  %end = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %end {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return %m : memref<?xf32>
}

// CHECK-LABEL: @forward_dependence
// CHECK-COUNT-4: affine.for
func.func @forward_dependence(%m: memref<18x18xf32>) {
  affine.for %i = 1 to 17 {
    affine.for %j = 1 to 17 {
      %x = affine.load %m[%i - 1, %j - 1] : memref<18x18xf32>
      affine.store %x, %m[%i, %j] : memref<18x18xf32>
    }
  }
  return
}

// CHECK-LABEL: @backward_dependence
// CHECK-NOT: step
func.func @backward_dependence(%m: memref<18x18xf32>) {
  // expected-remark @below {{might reverse a dependence}}
  affine.for %i = 1 to 17 {
    affine.for %j = 1 to 17 {
      %x = affine.load %m[%i - 1, %j + 1] : memref<18x18xf32>
      affine.store %x, %m[%i, %j] : memref<18x18xf32>
    }
  }
  return
}

func.func private @transpose(%from: memref<16x16xf32>, %to: memref<16x16xf32>) {
  // expected-remark @below {{may overlap another}}
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      %x = affine.load %from[%i, %j] : memref<16x16xf32>
      affine.store %x, %to[%j, %i] : memref<16x16xf32>
    }
  }
  return
}

func.func @in_place(%m: memref<16x16xf32>) {
  call @transpose(%m, %m) : (memref<16x16xf32>, memref<16x16xf32>) -> ()
  return
}

func.func @overlapping_rows(%m: memref<16x16xindex, strided<[1, 1]>>) {
  // expected-remark @below {{may name one element}}
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      affine.store %i, %m[%i, %j] : memref<16x16xindex, strided<[1, 1]>>
    }
  }
  return
}

func.func private @print(index, index)

func.func @ordered_effects() {
  // expected-remark @below {{the effects of 'func.call' might be reordered}}
  affine.for %i = 0 to 16 {
    affine.for %j = 0 to 16 {
      func.call @print(%i, %j) : (index, index) -> ()
    }
  }
  return
}
