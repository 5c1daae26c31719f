// No pass may turn a dimension or a symbol into a value that is neither.
// RUN: tinyhlo-opt %s --inline --canonicalize | FileCheck %s

// CHECK-LABEL: @adjacent_ifs
// CHECK: %[[END:.*]] = scf.if
// CHECK: scf.if
// CHECK-NEXT: affine.for %{{.*}} = 0 to %[[END]]
func.func @adjacent_ifs(%c: i1, %n: index, %m: memref<?xindex>) {
  %end = scf.if %c -> index {
    %0 = memref.load %m[%n] : memref<?xindex>
    scf.yield %0 : index
  } else {
    scf.yield %n : index
  }
  scf.if %c {
    affine.for %i = 0 to %end {
      affine.store %i, %m[%i] : memref<?xindex>
    }
  }
  return
}

// CHECK-LABEL: @carried_dimension
// CHECK: iter_args(%[[SAME:.*]] = %{{.*}})
// CHECK-NEXT: affine.store %{{.*}}[%[[SAME]]]
func.func @carried_dimension(%m: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    %loaded = affine.load %m[%i] : memref<8xindex>
    %0 = affine.for %j = 0 to 8 iter_args(%same = %loaded) -> index {
      affine.store %j, %m[%same] : memref<8xindex>
      affine.yield %same : index
    }
  }
  return
}

// CHECK-LABEL: @size_of_a_reshape
// CHECK: affine.for
// CHECK: affine.for
func.func @size_of_a_reshape(%t: tensor<8xf32>, %sizes: tensor<2xi32>, %m: memref<8xindex>) {
  %reshaped = tensor.reshape %t(%sizes) : (tensor<8xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  affine.for %i = 0 to 8 {
    %one = arith.constant 1 : index
    %size = tensor.dim %reshaped, %one : tensor<?x?xf32>
    affine.for %j = 0 to %size {
      affine.store %i, %m[%j] : memref<8xindex>
    }
  }
  return
}

func.func private @fill(%n: index, %m: memref<8xindex>) {
  affine.for %i = 0 to %n {
    affine.store %i, %m[%i] : memref<8xindex>
  }
  return
}

// CHECK-LABEL: @calls
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 8
// CHECK-NEXT: call @fill(%[[I]],
// CHECK-NEXT: affine.for %{{.*}} = 0 to %arg0
func.func @calls(%n: index, %m: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    func.call @fill(%i, %m) : (index, memref<8xindex>) -> ()
    func.call @fill(%n, %m) : (index, memref<8xindex>) -> ()
  }
  return
}
