// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// sort and top_k.

func.func @main() {
  call @is_stable() : () -> ()
  call @top_k_puts_nan_first() : () -> ()
  return
}

func.func private @is_stable() {
  %0 = stablehlo.constant dense<[[2, 1], [1, 1], [2, 0]]> : tensor<3x2xi32>
  %1 = stablehlo.constant dense<[[0, 1], [2, 3], [4, 5]]> : tensor<3x2xi8>
  %2, %3 = "stablehlo.sort"(%0, %1) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %c: tensor<i8>, %d: tensor<i8>):
    %r = stablehlo.compare LT, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) {dimension = -2 : i64, is_stable = true}
        : (tensor<3x2xi32>, tensor<3x2xi8>) -> (tensor<3x2xi32>, tensor<3x2xi8>)
  check.expect_eq_const %2, dense<[[1, 0], [2, 1], [2, 1]]> : tensor<3x2xi32>
  check.expect_eq_const %3, dense<[[2, 5], [0, 1], [4, 3]]> : tensor<3x2xi8>
  return
}

func.func private @top_k_puts_nan_first() {
  %0 = stablehlo.constant dense<[1.0, 3.0, 0x7FC00000, 3.0, 2.0]> : tensor<5xf32>
  %1, %2 = "chlo.top_k"(%0) {k = 3 : i64} : (tensor<5xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %1, dense<[0x7FC00000, 3.0, 3.0]> : tensor<3xf32>
  check.expect_eq_const %2, dense<[2, 1, 3]> : tensor<3xi32>
  return
}
