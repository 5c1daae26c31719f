// RUN: tinyhlo-opt %s --hlo-channels-last | FileCheck %s

// CHECK-LABEL: @two_layers
// CHECK:      stablehlo.convolution{{.*}}->[b, 0, 1, f]
// CHECK-NEXT: stablehlo.tanh {{.*}} : tensor<1x6x6x32xf32>
// CHECK-NEXT: stablehlo.convolution{{.*}} [b, 0, 1, f]x[o, i, 0, 1]->
func.func @two_layers(%x: tensor<1x32x8x8xf32>, %w: tensor<32x32x3x3xf32>) -> tensor<1x32x4x4xf32> {
  %a = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x32x8x8xf32>, tensor<32x32x3x3xf32>) -> tensor<1x32x6x6xf32>
  %b = stablehlo.tanh %a : tensor<1x32x6x6xf32>
  %c = stablehlo.convolution(%b, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x32x6x6xf32>, tensor<32x32x3x3xf32>) -> tensor<1x32x4x4xf32>
  return %c : tensor<1x32x4x4xf32>
}

// CHECK-LABEL: @one_layer
// CHECK-NOT:   stablehlo.transpose
func.func @one_layer(%x: tensor<1x32x8x8xf32>, %w: tensor<32x32x3x3xf32>) -> tensor<1x32x6x6xf32> {
  %a = stablehlo.convolution(%x, %w) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x32x8x8xf32>, tensor<32x32x3x3xf32>) -> tensor<1x32x6x6xf32>
  return %a : tensor<1x32x6x6xf32>
}
