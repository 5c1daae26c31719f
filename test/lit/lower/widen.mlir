// RUN: tinyhlo-opt %s --hlo-widen | FileCheck %s

// CHECK-LABEL: @rounds_after_each_op(
// CHECK: stablehlo.add {{.*}} : tensor<8xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<8xbf16>
// CHECK: stablehlo.tanh {{.*}} : tensor<8xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<8xbf16>
func.func @rounds_after_each_op(%x: tensor<8xbf16>) -> tensor<8xbf16> {
  %0 = stablehlo.add %x, %x : tensor<8xbf16>
  %1 = stablehlo.tanh %0 : tensor<8xbf16>
  return %1 : tensor<8xbf16>
}

// CHECK-LABEL: @product(
// CHECK: stablehlo.dot_general {{.*}} : (tensor<1025xi32>, tensor<1025xi32>) -> tensor<i32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<i16>
func.func @product(%x: tensor<1025xi8>) -> tensor<i16> {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (tensor<1025xi8>, tensor<1025xi8>) -> tensor<i16>
  return %0 : tensor<i16>
}

// 1024 * 128 * 128 is 2^24.
// CHECK-LABEL: @product_that_f32_holds(
// CHECK: stablehlo.dot_general {{.*}} : (tensor<1024xf32>, tensor<1024xf32>) -> tensor<f32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<i32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<i16>
func.func @product_that_f32_holds(%x: tensor<1024xi8>) -> tensor<i16> {
  %0 = stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (tensor<1024xi8>, tensor<1024xi8>) -> tensor<i16>
  return %0 : tensor<i16>
}

// CHECK-LABEL: @greatest(
// CHECK: applies stablehlo.maximum {{.*}} -> tensor<f32>
func.func @greatest(%x: tensor<8xf16>, %init: tensor<f16>) -> tensor<f16> {
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [0] : (tensor<8xf16>, tensor<f16>) -> tensor<f16>
  return %0 : tensor<f16>
}

// CHECK-LABEL: @iota(
// CHECK-NEXT: stablehlo.iota dim = 0 : tensor<8xi32>
func.func @iota() -> tensor<8xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<8xf32>
  return %0 : tensor<8xf32>
}

// There is a strip primitive for adding bytes, but none for dividing them.
// CHECK-LABEL: @bytes(
// CHECK-NEXT: stablehlo.add {{.*}} : tensor<8xui8>
// CHECK: stablehlo.divide {{.*}} : tensor<8xui32>
// CHECK: stablehlo.count_leading_zeros {{.*}} : tensor<8xui8>
func.func @bytes(%x: tensor<8xui8>) -> tensor<8xui8> {
  %0 = stablehlo.add %x, %x : tensor<8xui8>
  %1 = stablehlo.divide %0, %x : tensor<8xui8>
  %2 = stablehlo.count_leading_zeros %1 : tensor<8xui8>
  return %2 : tensor<8xui8>
}

// CHECK-LABEL: @decay
// CHECK: stablehlo.multiply {{.*}} tensor<f64>
func.func @decay(%x: tensor<f32>, %rate: tensor<f32>, %p: tensor<i1>) -> tensor<f32> {
  %0 = stablehlo.while(%state = %x) : tensor<f32> cond {
    stablehlo.return %p : tensor<i1>
  } do {
    %next = stablehlo.multiply %state, %rate : tensor<f32>
    stablehlo.return %next : tensor<f32>
  }
  return %0 : tensor<f32>
}
