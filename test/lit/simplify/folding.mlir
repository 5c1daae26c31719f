// RUN: tinyhlo-opt %s --algebraic-simplify=fold-limit=100 --explain --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --algebraic-simplify=fold=false | FileCheck %s --check-prefix=NONE

// CHECK-LABEL: @small(
// CHECK-NEXT: stablehlo.constant dense<[0, 1, 4]>
// NONE-LABEL: @small(
// NONE-NEXT: stablehlo.iota
// NONE-NEXT: stablehlo.multiply
func.func @small() -> tensor<3xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<3xi32>
  %1 = stablehlo.multiply %0, %0 : tensor<3xi32>
  return %1 : tensor<3xi32>
}

// CHECK-LABEL: @splat(
// CHECK-NEXT: stablehlo.constant dense<9> : tensor<1000000000000xi32>
// NONE-LABEL: @splat(
// NONE-NEXT: stablehlo.constant dense<3> : tensor<1000000000000xi32>
func.func @splat() -> tensor<1000000000000xi32> {
  %three = stablehlo.constant dense<3> : tensor<i32>
  %0 = stablehlo.broadcast_in_dim %three, dims = [] : (tensor<i32>) -> tensor<1000000000000xi32>
  %1 = stablehlo.multiply %0, %0 : tensor<1000000000000xi32>
  return %1 : tensor<1000000000000xi32>
}

// CHECK-LABEL: @large(
// CHECK: stablehlo.iota
// CHECK: stablehlo.pad
// CHECK: stablehlo.rng
func.func @large() -> (tensor<65xi32>, tensor<501xi64>, tensor<2xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i64>
  %shape = stablehlo.constant dense<2> : tensor<1xi64>
  %low = stablehlo.constant dense<0.0> : tensor<f32>
  %high = stablehlo.constant dense<1.0> : tensor<f32>
  // expected-remark @below {{it would expand to 65 elements}}
  %0 = stablehlo.iota dim = 0 : tensor<65xi32>
  // expected-remark @below {{it cannot be evaluated within the limit of 100}}
  %1 = stablehlo.pad %shape, %zero, low = [500], high = [0], interior = [0] : (tensor<1xi64>, tensor<i64>) -> tensor<501xi64>
  %2 = stablehlo.rng %low, %high, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<2xf32>
  return %0, %1, %2 : tensor<65xi32>, tensor<501xi64>, tensor<2xf32>
}

// CHECK-LABEL: @empty(
// CHECK-NEXT: stablehlo.constant dense<> : tensor<0xf32>
func.func @empty(%x: tensor<0xf32>) -> tensor<0xf32> {
  %0 = stablehlo.sine %x : tensor<0xf32>
  return %0 : tensor<0xf32>
}
