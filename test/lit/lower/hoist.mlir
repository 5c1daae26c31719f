// RUN: tinyhlo-opt %s --hlo-hoist-invariants | FileCheck %s

// CHECK: stablehlo.exponential
// CHECK-NEXT: stablehlo.tanh
// CHECK-NEXT: stablehlo.while
// CHECK: stablehlo.rng
// CHECK-NEXT: stablehlo.add
// CHECK-NEXT: stablehlo.multiply
func.func @main(%x: tensor<8xf32>, %more: tensor<i1>, %limit: tensor<f32>) -> tensor<8xf32> {
  %shape = stablehlo.constant dense<8> : tensor<1xi64>
  %0 = stablehlo.while(%y = %x) : tensor<8xf32> cond {
    stablehlo.return %more : tensor<i1>
  } do {
    %exp = stablehlo.exponential %x : tensor<8xf32>
    %noise = stablehlo.rng %limit, %limit, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<8xf32>
    %sum = stablehlo.add %y, %noise : tensor<8xf32>
    %tanh = stablehlo.tanh %exp : tensor<8xf32>
    %next = stablehlo.multiply %sum, %tanh : tensor<8xf32>
    stablehlo.return %next : tensor<8xf32>
  }
  return %0 : tensor<8xf32>
}
