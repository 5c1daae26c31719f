// Erasing a branch or an unused result must not change what a later op draws.
// RUN: tinyhlo-run --seed=0 %s --backend=interp > %t
// RUN: tinyhlo-run --seed=0 %s --backend=tcc | diff - %t
// RUN: tinyhlo-opt %s --canonicalize --algebraic-simplify | tinyhlo-run --seed=0 - | diff - %t

func.func @main() -> (tensor<4xf32>, tensor<4xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %unused = stablehlo.rng %zero, %one, %shape, distribution = UNIFORM
      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  %false = stablehlo.constant dense<false> : tensor<i1>
  %0 = "stablehlo.if"(%false) ({
    %skipped = stablehlo.rng %zero, %one, %shape, distribution = UNIFORM
        : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
    stablehlo.return %skipped : tensor<4xf32>
  }, {
    %zeros = stablehlo.constant dense<0.0> : tensor<4xf32>
    stablehlo.return %zeros : tensor<4xf32>
  }) : (tensor<i1>) -> tensor<4xf32>
  %1 = stablehlo.rng %zero, %one, %shape, distribution = UNIFORM
      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4xf32>
  return %0, %1 : tensor<4xf32>, tensor<4xf32>
}
