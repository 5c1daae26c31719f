// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=interp
// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=tcc

// Gathers and scatters whose dimensions are rearranged for the kernel, or whose body it recognises.

// The short last batch dimension trades places with the one before, and the window's two merge.
func.func @main() {
  %0 = stablehlo.iota dim = 0 : tensor<24xi32>
  %1 = stablehlo.reshape %0 : (tensor<24xi32>) -> tensor<3x2x2x2xi32>
  %at = stablehlo.constant dense<[[1, 0], [0, 0], [5, -1]]> : tensor<3x2xi32>
  %2 = "stablehlo.gather"(%1, %at) <{dimension_numbers = #stablehlo.gather<offset_dims = [2, 3], collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0], start_index_map = [1], index_vector_dim = 2>, slice_sizes = array<i64: 1, 1, 2, 2>}> : (tensor<3x2x2x2xi32>, tensor<3x2xi32>) -> tensor<3x2x2x2xi32>
  %3 = stablehlo.reshape %2 : (tensor<3x2x2x2xi32>) -> tensor<6x4xi32>
  check.expect_eq_const %3, dense<[[4, 5, 6, 7], [0, 1, 2, 3], [8, 9, 10, 11], [8, 9, 10, 11], [20, 21, 22, 23], [16, 17, 18, 19]]> : tensor<6x4xi32>
  return
}

// -----

// A scatter's do not trade places, so the last update in row-major order wins.
func.func @main() {
  %0 = stablehlo.constant dense<0> : tensor<5xi32>
  %across = stablehlo.constant dense<[[0, 1, 2], [1, 2, 3]]> : tensor<2x3xi32>
  %at = stablehlo.transpose %across, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %updates = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %1 = "stablehlo.scatter"(%0, %at, %updates) <{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 2>}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    stablehlo.return %b : tensor<i32>
  }) : (tensor<5xi32>, tensor<3x2xi32>, tensor<3x2xi32>) -> tensor<5xi32>
  check.expect_eq_const %1, dense<[1, 3, 5, 6, 0]> : tensor<5xi32>
  return
}

// -----

// Scattered sums of f16 round once: 1 is half of the last place of 2048.
func.func @main() {
  %0 = stablehlo.constant dense<[[2048.0, 2048.0, 2048.0, 2048.0, 2048.0, 2048.0, 2048.0, 2048.0, 2048.0, 2048.0, 2048.0], [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0]]> : tensor<2x11xf16>
  %rows = stablehlo.constant dense<[[0], [1], [0], [2], [1], [1]]> : tensor<6x1xi32>
  %ones = stablehlo.constant dense<[[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [-4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0]]> : tensor<6x11xf16>
  %1 = "stablehlo.scatter"(%0, %rows, %ones) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %sum = stablehlo.add %a, %b : tensor<f16>
    stablehlo.return %sum : tensor<f16>
  }) : (tensor<2x11xf16>, tensor<6x1xi32>, tensor<6x11xf16>) -> tensor<2x11xf16>
  check.expect_eq_const %1, dense<[[2050.0, 2050.0, 2050.0, 2050.0, 2050.0, 2050.0, 2050.0, 2050.0, 2050.0, 2050.0, 2050.0], [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]]> : tensor<2x11xf16>
  return
}

// -----

// Scattered sums of bf16 round once: 1 is half of the last place of 256.
func.func @main() {
  %0 = stablehlo.constant dense<[[256.0, 256.0, 256.0, 256.0, 256.0, 256.0, 256.0, 256.0, 256.0, 256.0, 256.0], [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0]]> : tensor<2x11xbf16>
  %rows = stablehlo.constant dense<[[0], [1], [0], [2], [1], [1]]> : tensor<6x1xi32>
  %ones = stablehlo.constant dense<[[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [-4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0, -4.0]]> : tensor<6x11xbf16>
  %1 = "stablehlo.scatter"(%0, %rows, %ones) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) : (tensor<2x11xbf16>, tensor<6x1xi32>, tensor<6x11xbf16>) -> tensor<2x11xbf16>
  check.expect_eq_const %1, dense<[[258.0, 258.0, 258.0, 258.0, 258.0, 258.0, 258.0, 258.0, 258.0, 258.0, 258.0], [-2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]]> : tensor<2x11xbf16>
  return
}

// -----

// A scatter of two operands, without updates, reads no element of them.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %indices = stablehlo.constant dense<> : tensor<0x1xi32>
  %updates = stablehlo.constant dense<> : tensor<0xi32>
  %0:2 = "stablehlo.scatter"(%a, %a, %indices, %updates, %updates) ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>, %u: tensor<i32>, %v: tensor<i32>):
    stablehlo.return %v, %u : tensor<i32>, tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<5xi32>, tensor<5xi32>, tensor<0x1xi32>, tensor<0xi32>, tensor<0xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  check.expect_eq %0#0, %a : tensor<5xi32>
  check.expect_eq %0#1, %a : tensor<5xi32>
  return
}
