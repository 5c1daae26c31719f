// RUN: tinyhlo-opt %s --static-allocations --explain --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @bounded
// CHECK: %[[SIZE:.*]] = affine.min
// CHECK: %[[BYTES:.*]] = memref.alloc() {alignment = 4 : i64} : memref<96xi8>
// CHECK: %[[VIEW:.*]] = memref.view %[[BYTES]][%c0][%[[SIZE]]] : memref<96xi8> to memref<3x?xf32>
// CHECK: "test.use"(%[[VIEW]])
// CHECK: memref.dealloc %[[BYTES]]
// CHECK: memref.alloca() {alignment = 64 : i64} : memref<64xi8>
func.func @bounded(%n: index) {
  %size = affine.min affine_map<(d0) -> (d0, 8)>(%n)
  %heap = memref.alloc(%size) : memref<3x?xf32>
  "test.use"(%heap) : (memref<3x?xf32>) -> ()
  memref.dealloc %heap : memref<3x?xf32>
  %stack = memref.alloca(%size) {alignment = 64} : memref<?xf64>
  return
}

// CHECK-LABEL: @declined
// CHECK-NOT: memref.view
func.func @declined(%n: index) {
  %size = affine.min affine_map<(d0) -> (d0, 1000)>(%n)
  // expected-remark @below {{dimension 1 has no known upper bound}}
  %0 = memref.alloc(%size, %n) : memref<?x?xf32>
  // expected-remark @below {{it may be more than 1048576 bytes}}
  %1 = memref.alloc(%size, %size) : memref<?x?xf32>
  // expected-remark @below {{the buffer has a layout}}
  %2 = memref.alloc(%size) : memref<?xf32, strided<[2]>>
  // expected-remark @below {{vector<4xf32> has no size in bytes}}
  %3 = memref.alloc(%size) : memref<?xvector<4xf32>>
  return
}

// CHECK-LABEL: @bound_at_the_limit
// CHECK: memref.alloc(%{{.*}}) : memref<?xf32>
func.func @bound_at_the_limit(%n: index) {
  %size = affine.min affine_map<(d0) -> (d0, 9223372036854775807)>(%n)
  // expected-remark @+1 {{dimension 0 has no known upper bound}}
  %heap = memref.alloc(%size) : memref<?xf32>
  "test.use"(%heap) : (memref<?xf32>) -> ()
  return
}
