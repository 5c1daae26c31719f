// RUN: tinyhlo-opt %s --cse --canonicalize | FileCheck %s

// Even an unused draw stays, since it moves the stream on for those after it.
// CHECK-LABEL: @draws_stay_apart(
// CHECK-COUNT-3: stablehlo.rng
// CHECK-NOT: stablehlo.rng
func.func @draws_stay_apart(%a: tensor<f32>, %n: tensor<0xi64>) -> (tensor<f32>, tensor<f32>) {
  %0 = stablehlo.rng %a, %a, %n, distribution = UNIFORM
      : (tensor<f32>, tensor<f32>, tensor<0xi64>) -> tensor<f32>
  %1 = stablehlo.rng %a, %a, %n, distribution = UNIFORM
      : (tensor<f32>, tensor<f32>, tensor<0xi64>) -> tensor<f32>
  %unused = stablehlo.rng %a, %a, %n, distribution = UNIFORM
      : (tensor<f32>, tensor<f32>, tensor<0xi64>) -> tensor<f32>
  return %0, %1 : tensor<f32>, tensor<f32>
}

// CHECK-LABEL: @calls(
// CHECK-NEXT: @effect
// CHECK-NEXT: @check.expect_eq
// CHECK-NEXT: check.expect_eq %arg0
// CHECK-NEXT: return
func.func @calls(%a: tensor<f32>) {
  %0 = stablehlo.custom_call @pure(%a) : (tensor<f32>) -> tensor<f32>
  %1 = stablehlo.custom_call @effect(%a) {has_side_effect = true} : (tensor<f32>) -> tensor<f32>
  stablehlo.custom_call @check.expect_eq(%a, %a) : (tensor<f32>, tensor<f32>) -> ()
  check.expect_eq %a, %a : tensor<f32>
  return
}
