// RUN: tinyhlo-opt %s --hlo-to-loops | FileCheck %s --check-prefix=CHAINS --implicit-check-not=th_rt_matmul
// RUN: tinyhlo-opt %s --hlo-to-loops=fusions=strips | FileCheck %s --check-prefix=STRIPS

// A call would cost more than this product, and the loop could not keep its state in registers.
// CHAINS: scf.while
// CHAINS: {{arith.mulf|math.fma}}
// STRIPS: scf.while
// STRIPS: call @th_rt_matmul
func.func @main(%a: tensor<4x4xf32>, %x: tensor<4x4xf32>, %n: tensor<i32>) -> tensor<4x4xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%y = %x, %i = %zero) : tensor<4x4xf32>, tensor<i32>
  cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %product = stablehlo.dot_general %a, %y, contracting_dims = [1] x [0] : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %product, %next : tensor<4x4xf32>, tensor<i32>
  }
  return %0#0 : tensor<4x4xf32>
}
