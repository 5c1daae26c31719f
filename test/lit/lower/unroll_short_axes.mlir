// RUN: tinyhlo-opt %s --hlo-unroll-short-axes --canonicalize | FileCheck %s

// CHECK-LABEL: @squared_lengths
// CHECK-NOT: stablehlo.reduce
// CHECK: stablehlo.slice %arg0 [0:2048, 0:1]
// CHECK: stablehlo.multiply {{.*}} : tensor<2048x1xf32>
// CHECK: stablehlo.slice %arg0 [0:2048, 1:2]
// CHECK: stablehlo.slice %arg0 [0:2048, 2:3]
// CHECK: stablehlo.add {{.*}} : tensor<2048xf32>
// CHECK-NEXT: return
func.func @squared_lengths(%x: tensor<2048x3xf32>, %zero: tensor<f32>) -> tensor<2048xf32> {
  %0 = stablehlo.multiply %x, %x : tensor<2048x3xf32>
  %1 = stablehlo.reduce(%0 init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<2048x3xf32>, tensor<f32>) -> tensor<2048xf32>
  return %1 : tensor<2048xf32>
}

// CHECK-LABEL: @few_records
// CHECK: stablehlo.reduce
func.func @few_records(%x: tensor<100x3xf32>, %zero: tensor<f32>) -> tensor<100xf32> {
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<100x3xf32>, tensor<f32>) -> tensor<100xf32>
  return %0 : tensor<100xf32>
}

// CHECK-LABEL: @thin_product
// CHECK-NOT: stablehlo.dot_general
// CHECK-COUNT-3: stablehlo.multiply {{.*}} : tensor<2048xf32>
// CHECK-NOT: stablehlo.dot_general
// CHECK: return
func.func @thin_product(%x: tensor<2048x3xf32>, %w: tensor<3xf32>) -> tensor<2048xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2048x3xf32>, tensor<3xf32>) -> tensor<2048xf32>
  return %0 : tensor<2048xf32>
}

// CHECK-LABEL: @many_columns
// CHECK: stablehlo.dot_general
func.func @many_columns(%x: tensor<2048x3xf32>, %w: tensor<3x64xf32>) -> tensor<2048x64xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2048x3xf32>, tensor<3x64xf32>) -> tensor<2048x64xf32>
  return %0 : tensor<2048x64xf32>
}

// Each index is clamped by itself, or one that is too large would reach into the next row.
// CHECK-LABEL: @pixels
// CHECK-DAG: stablehlo.constant dense<39> : tensor<2048xi32>
// CHECK-DAG: stablehlo.constant dense<49> : tensor<2048xi32>
// CHECK-COUNT-2: stablehlo.clamp
// CHECK: "stablehlo.gather"{{.*}} : (tensor<2000xf32>, tensor<2048xi32>) -> tensor<2048xf32>
func.func @pixels(%image: tensor<40x50xf32>, %at: tensor<2048x2xi32>) -> tensor<2048xf32> {
  %0 = "stablehlo.gather"(%image, %at) <{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0, 1], start_index_map = [0, 1], index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}> : (tensor<40x50xf32>, tensor<2048x2xi32>) -> tensor<2048xf32>
  return %0 : tensor<2048xf32>
}
