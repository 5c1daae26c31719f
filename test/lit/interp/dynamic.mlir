// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Shapes that operands decide.

func.func @main() {
  call @shapes_follow_the_operands() : () -> ()
  return
}

func.func private @shapes_follow_the_operands() {
  %0 = stablehlo.constant dense<6> : tensor<1xi32>
  %1 = stablehlo.dynamic_iota %0, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  %2 = stablehlo.get_dimension_size %1, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  check.expect_eq_const %2, dense<6> : tensor<i32>
  %3 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %4 = stablehlo.dynamic_reshape %1, %3 : (tensor<?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %5 = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %6 = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %7 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %8 = stablehlo.real_dynamic_slice %4, %5, %6, %7
        : (tensor<?x?xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %9 = stablehlo.constant dense<[2, 2]> : tensor<2xi32>
  %10 = stablehlo.dynamic_broadcast_in_dim %8, %9, dims = [0, 1]
        : (tensor<?x?xi32>, tensor<2xi32>) -> tensor<?x?xi32>
  %11 = stablehlo.constant dense<0> : tensor<2xi32>
  %12 = stablehlo.constant dense<9> : tensor<i32>
  %13 = stablehlo.constant dense<[0, 1]> : tensor<2xi32>
  %14 = stablehlo.dynamic_pad %10, %12, %11, %11, %13
        : (tensor<?x?xi32>, tensor<i32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %14, dense<[[3, 9, 5], [3, 9, 5]]> : tensor<2x3xi32>
  return
}
