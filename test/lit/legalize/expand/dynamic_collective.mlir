// Alone, a collective gives its operand, whatever sizes its stated type leaves open.
// RUN: tinyhlo-run %s --input='dense<1.0> : tensor<3x2xf32>' | FileCheck %s
// CHECK: dense<3> : tensor<i32>

func.func @main(%0: tensor<?x2xf32>) -> tensor<i32> {
  %1 = "stablehlo.reduce_scatter"(%0) <{replica_groups = dense<0> : tensor<1x1xi64>, scatter_dimension = 0 : i64}> ({
  ^bb0(%arg4: tensor<f32>, %arg5: tensor<f32>):
    %77 = stablehlo.add %arg5, %arg4 : tensor<f32>
    stablehlo.return %77 : tensor<f32>
  }) : (tensor<?x2xf32>) -> tensor<?x?xf32>
  %4 = stablehlo.get_dimension_size %1, dim = 0 : (tensor<?x?xf32>) -> tensor<i32>
  return %4 : tensor<i32>
}
