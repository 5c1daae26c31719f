// What is odd but valid runs, on every back end.
// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

func.func @main() {
  call @mixed_product() {no_inline} : () -> ()
  call @unfitting_comparison() : () -> ()
  call @huge_window() : () -> ()
  return
}

func.func private @mixed_product() attributes {no_inline} {
  %x = stablehlo.constant dense<[1.5, 2.0]> : tensor<2xbf16>
  %y = stablehlo.constant dense<[3, -4]> : tensor<2xi8>
  %0 = stablehlo.dot_general %x, %y, contracting_dims = [0] x [0]
      : (tensor<2xbf16>, tensor<2xi8>) -> tensor<f32>
  check.expect_eq_const %0, dense<-3.5> : tensor<f32>
  return
}

// The operands' type decides.
func.func private @unfitting_comparison() {
  %x = stablehlo.constant dense<[-1, 2]> : tensor<2xi32>
  %y = stablehlo.constant dense<[1, -2]> : tensor<2xi32>
  %0 = stablehlo.compare LT, %x, %y, UNSIGNED : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi1>
  check.expect_eq_const %0, dense<[true, false]> : tensor<2xi1>
  return
}

func.func private @huge_window() {
  %x = stablehlo.constant dense<[1.0, 2.0, 4.0]> : tensor<3xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 1000000000000>,
      base_dilations = array<i64: 1000000000000>, window_dilations = array<i64: 1000000000000>,
      padding = dense<[[1000000000000, 0]]> : tensor<1x2xi64>}
      : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_eq_const %0, dense<[1.0, 3.0, 6.0]> : tensor<3xf32>
  return
}
