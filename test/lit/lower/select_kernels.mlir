// RUN: tinyhlo-opt %s --hlo-fuse --hlo-bufferize --select-kernels --verify-roundtrip | FileCheck %s
// RUN: tinyhlo-opt %s --hlo-fuse --hlo-bufferize --select-kernels --time-kernels | FileCheck %s --check-prefix=TIMED

// CHECK-LABEL: @elementwise
// CHECK: {kernel = "tiles"}
func.func @elementwise(%x: tensor<64xf32>) -> tensor<64xf32> {
  %0 = stablehlo.negate %x : tensor<64xf32>
  return %0 : tensor<64xf32>
}

// CHECK-LABEL: @product
// CHECK: {kernel = "th_rt_matmul"}
// TIMED: tinyhlo.label = "dot_general", tinyhlo.operations = 8192
func.func @product(%x: tensor<8x16xf32>, %y: tensor<16x32xf32>) -> tensor<8x32xf32> {
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<8x16xf32>, tensor<16x32xf32>) -> tensor<8x32xf32>
  return %0 : tensor<8x32xf32>
}

// No kernel knows this body.
// CHECK-LABEL: @odd_window
// CHECK: {kernel = "loops"}
func.func @odd_window(%x: tensor<64xf32>, %init: tensor<f32>) -> tensor<62xf32> {
  %0 = "stablehlo.reduce_window"(%x, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.atan2 %a, %b : tensor<f32>
    stablehlo.return %c : tensor<f32>
  }) {window_dimensions = array<i64: 3>} : (tensor<64xf32>, tensor<f32>) -> tensor<62xf32>
  return %0 : tensor<62xf32>
}
