// RUN: tinyhlo-opt %s --hlo-tile-attention=tile-bytes=4096 | FileCheck %s

// CHECK-LABEL: @attention
// CHECK-NOT:   256x256
// CHECK:       stablehlo.while
// CHECK-NOT:   256x256
// CHECK:       stablehlo.exponential {{.*}} : tensor<{{.*}}x256xf32>
// CHECK-NOT:   256x256
func.func @attention(%q: tensor<2x256x8xf32>, %k: tensor<2x256x8xf32>, %v: tensor<2x256x8xf32>) -> tensor<2x256x8xf32> {
  %scores = stablehlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [2]
      : (tensor<2x256x8xf32>, tensor<2x256x8xf32>) -> tensor<2x256x256xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %powers = stablehlo.exponential %scores : tensor<2x256x256xf32>
  %sums = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [2]
      : (tensor<2x256x256xf32>, tensor<f32>) -> tensor<2x256xf32>
  %spread = stablehlo.broadcast_in_dim %sums, dims = [0, 1] : (tensor<2x256xf32>) -> tensor<2x256x256xf32>
  %shares = stablehlo.divide %powers, %spread : tensor<2x256x256xf32>
  %y = stablehlo.dot_general %shares, %v, batching_dims = [0] x [0], contracting_dims = [2] x [1]
      : (tensor<2x256x256xf32>, tensor<2x256x8xf32>) -> tensor<2x256x8xf32>
  return %y : tensor<2x256x8xf32>
}

// CHECK-LABEL: @scores_that_are_a_result
// CHECK-NOT:   stablehlo.while
func.func @scores_that_are_a_result(%q: tensor<256x8xf32>, %v: tensor<256x8xf32>) -> (tensor<256x8xf32>, tensor<256x256xf32>) {
  %scores = stablehlo.dot_general %q, %q, contracting_dims = [1] x [1]
      : (tensor<256x8xf32>, tensor<256x8xf32>) -> tensor<256x256xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %powers = stablehlo.exponential %scores : tensor<256x256xf32>
  %sums = stablehlo.reduce(%powers init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<256x256xf32>, tensor<f32>) -> tensor<256xf32>
  %spread = stablehlo.broadcast_in_dim %sums, dims = [0] : (tensor<256xf32>) -> tensor<256x256xf32>
  %shares = stablehlo.divide %powers, %spread : tensor<256x256xf32>
  %y = stablehlo.dot_general %shares, %v, contracting_dims = [1] x [0]
      : (tensor<256x256xf32>, tensor<256x8xf32>) -> tensor<256x8xf32>
  return %y, %shares : tensor<256x8xf32>, tensor<256x256xf32>
}
