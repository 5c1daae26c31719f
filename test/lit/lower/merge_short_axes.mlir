// RUN: tinyhlo-opt %s --hlo-merge-short-axes | FileCheck %s
// RUN: tinyhlo-run %s --no-fold --backend=interp > %t
// RUN: tinyhlo-run %s --no-fold | diff - %t

// CHECK: "stablehlo.scatter"
// CHECK-SAME: update_window_dims = [1]
// CHECK: (tensor<7x2xi32>, tensor<3072x1xi32>, tensor<3072x2xi32>) -> tensor<7x2xi32>
// CHECK: stablehlo.dot_general {{.*}} contracting_dims = [2] x [1] : (tensor<1024x3x8xi32>, tensor<1024x8xi32>)
func.func @main() -> (tensor<7x2xi32>, tensor<1024x3xi32>) {
  %count = stablehlo.iota dim = 0 : tensor<24576xi32>
  %square = stablehlo.multiply %count, %count : tensor<24576xi32>
  %eleven = stablehlo.constant dense<11> : tensor<24576xi32>
  %mixed = stablehlo.remainder %square, %eleven : tensor<24576xi32>

  %0 = stablehlo.slice %mixed [0:3072] : (tensor<24576xi32>) -> tensor<3072xi32>
  %at = stablehlo.reshape %0 : (tensor<3072xi32>) -> tensor<1024x3x1xi32>
  %1 = stablehlo.slice %count [0:6144] : (tensor<24576xi32>) -> tensor<6144xi32>
  %updates = stablehlo.reshape %1 : (tensor<6144xi32>) -> tensor<1024x3x2xi32>
  %zeros = stablehlo.constant dense<0> : tensor<7x2xi32>
  %sums = "stablehlo.scatter"(%zeros, %at, %updates) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %c = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %c : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [2], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 2>} : (tensor<7x2xi32>, tensor<1024x3x1xi32>, tensor<1024x3x2xi32>) -> tensor<7x2xi32>

  %lhs = stablehlo.reshape %mixed : (tensor<24576xi32>) -> tensor<1024x2x3x4xi32>
  %2 = stablehlo.slice %count [0:8192] : (tensor<24576xi32>) -> tensor<8192xi32>
  %rhs = stablehlo.reshape %2 : (tensor<8192xi32>) -> tensor<4x1024x2xi32>
  %products = stablehlo.dot_general %lhs, %rhs, batching_dims = [0] x [1], contracting_dims = [3, 1] x [0, 2] : (tensor<1024x2x3x4xi32>, tensor<4x1024x2xi32>) -> tensor<1024x3xi32>
  return %sums, %products : tensor<7x2xi32>, tensor<1024x3xi32>
}
