// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// gather clamps its starts, and scatter drops what is out of bounds.

func.func @main() {
  call @gathers() : () -> ()
  call @scatters() : () -> ()
  return
}

func.func private @gathers() {
  %0 = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %1 = stablehlo.constant dense<[[-1, 0], [5, 5]]> : tensor<2x2xi64>
  %2 = "stablehlo.gather"(%0, %1) {slice_sizes = array<i64: 1, 2>,
      dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0],
          start_index_map = [0, 1], index_vector_dim = 1>}
        : (tensor<2x3xi32>, tensor<2x2xi64>) -> tensor<2x2xi32>
  check.expect_eq_const %2, dense<[[1, 2], [5, 6]]> : tensor<2x2xi32>
  %3 = stablehlo.constant dense<[[2, 0], [1, 2]]> : tensor<2x2xi32>
  %4 = "stablehlo.gather"(%0, %3) {slice_sizes = array<i64: 1, 1>,
      dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0],
          start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2>}
        : (tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %4, dense<[[3, 4], [2, 6]]> : tensor<2x2xi32>
  return
}

func.func private @scatters() {
  %0 = stablehlo.constant dense<[0, 0, 0]> : tensor<3xi32>
  %1 = stablehlo.constant dense<[1, -1, 1, 3, 9223372036854775807]> : tensor<5xi64>
  %2 = stablehlo.constant dense<[1, 10, 100, 1000, 10000]> : tensor<5xi32>
  %3 = "stablehlo.scatter"(%0, %1, %2) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %r = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
      scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
        : (tensor<3xi32>, tensor<5xi64>, tensor<5xi32>) -> tensor<3xi32>
  check.expect_eq_const %3, dense<[0, 101, 0]> : tensor<3xi32>
  return
}
