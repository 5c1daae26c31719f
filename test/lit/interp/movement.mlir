// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Ops that rearrange elements.

func.func @main() {
  call @rearranges() : () -> ()
  call @pads_and_crops() : () -> ()
  call @counts() : () -> ()
  return
}

func.func private @rearranges() {
  %0 = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %1 = stablehlo.transpose %0, dims = [1, 0] : (tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %1, dense<[[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi32>
  %2 = stablehlo.reverse %0, dims = [1] : (tensor<2x3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %2, dense<[[3, 2, 1], [6, 5, 4]]> : tensor<2x3xi32>
  %3 = stablehlo.reshape %0 : (tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %3, dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %4 = stablehlo.broadcast_in_dim %0, dims = [2, 0] : (tensor<2x3xi32>) -> tensor<3x1x2xi32>
  check.expect_eq_const %4, dense<[[[1, 4]], [[2, 5]], [[3, 6]]]> : tensor<3x1x2xi32>
  %5 = stablehlo.constant dense<> : tensor<2x0xi32>
  %6 = stablehlo.constant dense<[[7], [8]]> : tensor<2x1xi32>
  %7 = stablehlo.concatenate %0, %5, %6, dim = 1
        : (tensor<2x3xi32>, tensor<2x0xi32>, tensor<2x1xi32>) -> tensor<2x4xi32>
  check.expect_eq_const %7, dense<[[1, 2, 3, 7], [4, 5, 6, 8]]> : tensor<2x4xi32>
  return
}

func.func private @pads_and_crops() {
  %0 = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %1 = stablehlo.constant dense<9> : tensor<i32>
  %2 = stablehlo.pad %0, %1, low = [-1], high = [2], interior = [1]
        : (tensor<3xi32>, tensor<i32>) -> tensor<6xi32>
  check.expect_eq_const %2, dense<[9, 2, 9, 3, 9, 9]> : tensor<6xi32>
  %3 = stablehlo.constant dense<> : tensor<0xi32>
  %4 = stablehlo.pad %3, %1, low = [1], high = [1], interior = [5]
        : (tensor<0xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %4, dense<9> : tensor<2xi32>
  return
}

func.func private @counts() {
  %0 = "stablehlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<2x3xbf16>
  check.expect_eq_const %0, dense<[[0.0, 1.0, 2.0], [0.0, 1.0, 2.0]]> : tensor<2x3xbf16>
  return
}
