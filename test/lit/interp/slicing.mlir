// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Slices. Dynamic starts are clamped.

func.func @main() {
  call @slices() : () -> ()
  return
}

func.func private @slices() {
  %0 = stablehlo.constant dense<[0, 1, 2, 3, 4, 5, 6]> : tensor<7xi32>
  %1 = stablehlo.slice %0 [1:7:4] : (tensor<7xi32>) -> tensor<2xi32>
  check.expect_eq_const %1, dense<[1, 5]> : tensor<2xi32>
  %2 = stablehlo.constant dense<-3> : tensor<i8>
  %3 = stablehlo.dynamic_slice %0, %2, sizes = [2] : (tensor<7xi32>, tensor<i8>) -> tensor<2xi32>
  check.expect_eq_const %3, dense<[0, 1]> : tensor<2xi32>
  %4 = stablehlo.constant dense<18446744073709551615> : tensor<ui64>
  %5 = stablehlo.dynamic_slice %0, %4, sizes = [2] : (tensor<7xi32>, tensor<ui64>) -> tensor<2xi32>
  check.expect_eq_const %5, dense<[5, 6]> : tensor<2xi32>
  %6 = stablehlo.constant dense<[8, 9]> : tensor<2xi32>
  %7 = stablehlo.constant dense<6> : tensor<i32>
  %8 = stablehlo.dynamic_update_slice %0, %6, %7
        : (tensor<7xi32>, tensor<2xi32>, tensor<i32>) -> tensor<7xi32>
  check.expect_eq_const %8, dense<[0, 1, 2, 3, 4, 8, 9]> : tensor<7xi32>
  check.expect_eq_const %0, dense<[0, 1, 2, 3, 4, 5, 6]> : tensor<7xi32>
  return
}
