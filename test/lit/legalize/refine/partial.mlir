// RUN: tinyhlo-opt %s --hlo-refine-shapes=partial=true | FileCheck %s
// RUN: not tinyhlo-opt %s --hlo-refine-shapes 2>&1 | FileCheck %s --check-prefix=WHOLE
// WHOLE: argument 0 of @main is a tensor<?x4xf32>, and needs a static shape

// CHECK: -> (tensor<4x?xf32>, tensor<3xf32>, tensor<2x8xf32>)
// CHECK: stablehlo.iota dim = 0 : tensor<3xf32>
// CHECK-NOT: unrealized_conversion_cast
func.func @main(%x: tensor<?x4xf32>, %y: tensor<2x4xf32>) -> (tensor<?x?xf32>, tensor<?xf32>, tensor<?x?xf32>) {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<?x4xf32>) -> tensor<?x?xf32>
  %three = stablehlo.constant dense<3> : tensor<1xi32>
  %1 = stablehlo.dynamic_iota %three, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %2 = builtin.unrealized_conversion_cast %y : tensor<2x4xf32> to tensor<?x?xf32>
  %3 = "stablehlo.all_gather"(%2) {all_gather_dim = 1 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0, %1, %3 : tensor<?x?xf32>, tensor<?xf32>, tensor<?x?xf32>
}
