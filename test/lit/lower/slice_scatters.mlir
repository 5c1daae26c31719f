// RUN: tinyhlo-opt %s --hlo-slice-scatters | FileCheck %s

// CHECK-LABEL: @one_row
// CHECK: stablehlo.if
// CHECK: stablehlo.dynamic_slice %iterArg
// CHECK: stablehlo.add {{.*}}8xf32>
// CHECK: stablehlo.dynamic_update_slice %iterArg
// CHECK-NOT: stablehlo.scatter
func.func @one_row(%a: tensor<100x8xf32>, %i: tensor<1xi32>, %row: tensor<8xf32>, %p: tensor<i1>) -> tensor<100x8xf32> {
  %result = stablehlo.while(%state = %a) : tensor<100x8xf32> cond {
    stablehlo.return %p : tensor<i1>
  } do {
    %0 = "stablehlo.scatter"(%state, %i, %row) ({
    ^bb0(%x: tensor<f32>, %y: tensor<f32>):
      %sum = stablehlo.add %x, %y : tensor<f32>
      stablehlo.return %sum : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0]>} : (tensor<100x8xf32>, tensor<1xi32>, tensor<8xf32>) -> tensor<100x8xf32>
    stablehlo.return %0 : tensor<100x8xf32>
  }
  return %result : tensor<100x8xf32>
}

// CHECK-LABEL: @two_rows
// CHECK: stablehlo.scatter
func.func @two_rows(%a: tensor<100x8xf32>, %i: tensor<2x1xi32>, %rows: tensor<2x8xf32>, %p: tensor<i1>) -> tensor<100x8xf32> {
  %result = stablehlo.while(%state = %a) : tensor<100x8xf32> cond {
    stablehlo.return %p : tensor<i1>
  } do {
    %0 = "stablehlo.scatter"(%state, %i, %rows) ({
    ^bb0(%x: tensor<f32>, %y: tensor<f32>):
      stablehlo.return %y : tensor<f32>
    }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<100x8xf32>, tensor<2x1xi32>, tensor<2x8xf32>) -> tensor<100x8xf32>
    stablehlo.return %0 : tensor<100x8xf32>
  }
  return %result : tensor<100x8xf32>
}
