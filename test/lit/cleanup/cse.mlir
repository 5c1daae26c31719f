// RUN: tinyhlo-opt %s --cse | FileCheck %s

// CHECK-LABEL: @commutes(
// CHECK: return %0, %0, %1, %2
func.func @commutes(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %x, %y : i32
  %1 = arith.addi %y, %x : i32
  %2 = arith.subi %x, %y : i32
  %3 = arith.subi %y, %x : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @dominance(
// CHECK-COUNT-1: arith.addi
// CHECK-COUNT-2: arith.muli %0, %arg1
// CHECK-NOT: arith.addi
func.func @dominance(%p: i1, %x: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  cf.cond_br %p, ^left(%0 : i32), ^right
^left(%unused: i32):
  %1 = arith.muli %0, %x : i32
  return %1 : i32
^right:
  %2 = arith.addi %x, %x : i32
  %3 = arith.muli %2, %x : i32
  return %3 : i32
}

// CHECK-LABEL: @regions(
// CHECK: return %0, %0, %1
func.func @regions(%x: tensor<4xf32>, %v: tensor<f32>) -> (tensor<f32>, tensor<f32>, tensor<f32>) {
  %0 = stablehlo.reduce(%x init: %v) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %1 = stablehlo.reduce(%x init: %v) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %2 = stablehlo.reduce(%x init: %v) applies stablehlo.maximum across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %0, %1, %2 : tensor<f32>, tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @effects(
// CHECK: return %0, %1
func.func @effects(%m: memref<i32>, %x: i32) -> (i32, i32) {
  %0 = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  return %0, %1 : i32, i32
}
