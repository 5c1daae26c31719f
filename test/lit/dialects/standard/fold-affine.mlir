// RUN: tinyhlo-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @composition
// CHECK-NEXT: %c5 = arith.constant
// CHECK-NEXT: %[[X:.*]] = affine.apply affine_map<()[s0, s1] -> (s0 * 3 + s1 * 6 + 4)>()[%arg0, %arg1]
// CHECK-NEXT: return %[[X]], %c5
func.func @composition(%a: index, %b: index) -> (index, index) {
  %four = arith.constant 4 : index
  %sum = affine.apply affine_map<(d0, d1) -> (d0 + d1 * 2)>(%a, %b)
  %0 = affine.apply affine_map<(d0, d1) -> (d0 * 3 + d1)>(%sum, %four)
  %1 = affine.apply affine_map<(d0, d1, d2) -> (d0 - d1 * 2 - d2 + 5)>(%sum, %b, %a)
  return %0, %1 : index, index
}

// CHECK-LABEL: @extremes
// CHECK-NEXT: %c-3 = arith.constant
// CHECK-NEXT: %[[MIN:.*]] = affine.min affine_map<()[s0, s1] -> (4, s1, s0)>()[%arg1, %arg0]
// CHECK-NEXT: %[[MAX:.*]] = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%arg0]
// CHECK-NEXT: return %[[MIN]], %[[MAX]], %c-3
func.func @extremes(%a: index, %b: index) -> (index, index, index) {
  %n = arith.constant -7 : index
  %inner = affine.min affine_map<(d0) -> (d0, 9)>(%a)
  %0 = affine.min affine_map<(d0, d1) -> (d0, d1, 4)>(%inner, %b)
  %1 = affine.max affine_map<(d0, d1) -> (d0, d1 + 2)>(%a, %a)
  %2 = affine.max affine_map<(d0) -> (d0 floordiv 2, d0 ceildiv 2)>(%n)
  return %0, %1, %2 : index, index, index
}

// CHECK-LABEL: @loops_and_accesses
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 8 {
// CHECK-NEXT:   affine.store %arg1, %arg0[%[[I]] * 2 + 1]
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @loops_and_accesses(%m: memref<16xf32>, %x: f32) {
  %eight = arith.constant 8 : index
  affine.for %i = 0 to %eight {
    %twice = affine.apply affine_map<(d0) -> (d0 * 2)>(%i)
    affine.store %x, %m[%twice + 1] : memref<16xf32>
  }
  affine.for %i = 8 to %eight {
    affine.store %x, %m[%i] : memref<16xf32>
  }
  return
}
