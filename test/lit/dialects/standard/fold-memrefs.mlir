// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @layouts_flow
// CHECK: %[[BUFFER:.*]] = memref.alloc() : memref<4x4xf32>
// CHECK-NEXT: %[[ROW:.*]] = memref.subview %[[BUFFER]][2, 0] [1, 4] [1, 1]
// CHECK-SAME: to memref<4xf32, strided<[1], offset: 8>>
// CHECK-NEXT: memref.load %[[ROW]][%c2]
func.func @layouts_flow() -> f32 {
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %0 = memref.alloc(%four, %four) : memref<?x?xf32>
  %1 = memref.subview %0[%two, 0] [1, %four] [1, 1]
      : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %2 = memref.load %1[%two] : memref<?xf32, strided<[1], offset: ?>>
  return %2 : f32
}

// A cast that asserts a layout tells its users something, so it stays.
// CHECK-LABEL: @informative_cast
// CHECK-NEXT: %[[CAST:.*]] = memref.cast
// CHECK-NEXT: memref.load %[[CAST]]
func.func @informative_cast(%m: memref<?x?xf32, strided<[?, 1]>>, %i: index) -> f32 {
  %0 = memref.cast %m : memref<?x?xf32, strided<[?, 1]>> to memref<?x?xf32>
  %1 = memref.load %0[%i, %i] : memref<?x?xf32>
  return %1 : f32
}

// CHECK-LABEL: @unread_buffers
// CHECK-NEXT: %[[ESCAPES:.*]] = memref.alloc() : memref<i32>
// CHECK-NEXT: memref.store %[[ESCAPES]], %arg1[]
// CHECK-NEXT: return
func.func @unread_buffers(%x: f32, %holder: memref<memref<i32>>) {
  %0 = memref.alloc() : memref<f32>
  memref.store %x, %0[] : memref<f32>
  memref.dealloc %0 : memref<f32>
  %1 = memref.alloc() : memref<i32>
  memref.store %1, %holder[] : memref<memref<i32>>
  return
}

// CHECK-LABEL: @taken_apart
// CHECK-NOT: memref.
// CHECK: return %arg0, %c4
func.func @taken_apart(%m: memref<?x4xf32>) -> (memref<?x4xf32>, index) {
  %buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  %0 = memref.reinterpret_cast %buffer to offset: [%offset], sizes: [%sizes#0, 4],
      strides: [%strides#0, 1] : memref<f32> to memref<?x4xf32>
  return %0, %strides#0 : memref<?x4xf32>, index
}

// CHECK-LABEL: @transposes
// CHECK-NEXT: memref.transpose %arg0 (d0, d1, d2) -> (d1, d2, d0)
// CHECK-NEXT: return
func.func @transposes(%m: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %0 = memref.transpose %m (i, j, k) -> (j, i, k)
      : memref<2x3x4xf32> to memref<3x2x4xf32, strided<[4, 12, 1]>>
  %1 = memref.transpose %0 (i, j, k) -> (i, k, j)
      : memref<3x2x4xf32, strided<[4, 12, 1]>> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %1 : memref<3x4x2xf32, strided<[4, 1, 12]>>
}

// The size is the one that the reshape saw.
// CHECK-LABEL: @size_in_memory
// CHECK-NEXT: %[[SIZE:.*]] = memref.load %arg1[%arg2]
// CHECK-NEXT: memref.store
// CHECK-NEXT: return %[[SIZE]]
func.func @size_in_memory(%m: memref<?xf32>, %sizes: memref<2xindex>, %i: index) -> index {
  %0 = memref.reshape %m(%sizes) : (memref<?xf32>, memref<2xindex>) -> memref<?x?xf32>
  memref.store %i, %sizes[%i] : memref<2xindex>
  %1 = memref.dim %0, %i : memref<?x?xf32>
  return %1 : index
}

// CHECK-LABEL: @scopes
// CHECK-NEXT: memref.alloca_scope
// CHECK: memref.alloca_scope.return
// CHECK-NOT: memref.alloca_scope
func.func @scopes(%m: memref<f32>) {
  %0 = memref.alloca_scope -> f32 {
    %local = memref.alloca() : memref<f32>
    memref.copy %m, %local : memref<f32> to memref<f32>
    %1 = memref.load %local[] : memref<f32>
    memref.alloca_scope.return %1 : f32
  }
  memref.alloca_scope {
    memref.store %0, %m[] : memref<f32>
  }
  memref.store %0, %m[] : memref<f32>
  return
}
