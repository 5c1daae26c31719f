// RUN: tinyhlo-opt %s --canonicalize --algebraic-simplify --cse | FileCheck %s

// The body of async_start has to stay one op, even if that does nothing.

// CHECK: stablehlo.async_start
// CHECK: stablehlo.slice
func.func @main(%v: tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>> {
  %0 = "stablehlo.async_start"(%v) ({
  ^bb0(%x: tensor<4xf32>):
    %r = stablehlo.slice %x [0:4] : (tensor<4xf32>) -> tensor<4xf32>
    stablehlo.return %r : tensor<4xf32>
  }) : (tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>>
  return %0 : !stablehlo.future<tensor<4xf32>>
}

// CHECK-LABEL: @unused(
// CHECK: stablehlo.slice
func.func @unused(%v: tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>> {
  %0 = "stablehlo.async_start"(%v) ({
  ^bb0(%x: tensor<4xf32>):
    %r = stablehlo.slice %x [0:2] : (tensor<4xf32>) -> tensor<2xf32>
    stablehlo.return %x : tensor<4xf32>
  }) : (tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>>
  return %0 : !stablehlo.future<tensor<4xf32>>
}
