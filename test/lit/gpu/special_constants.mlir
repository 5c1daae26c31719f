// The device's functions are right even where its compiler can see that an argument is special.
// REQUIRES: opencl
// RUN: tinyhlo-run %s --no-fold --backend=opencl

func.func @main() {
  %nan = stablehlo.constant dense<0x7FC00000> : tensor<2xf32>
  %0 = stablehlo.floor %nan : tensor<2xf32>
  check.expect_almost_eq %0, %nan : tensor<2xf32>

  %large = stablehlo.constant dense<1.0e30> : tensor<3xf64>
  %1 = stablehlo.ceil %large : tensor<3xf64>
  check.expect_eq %1, %large : tensor<3xf64>

  %infinity = stablehlo.constant dense<0x7FF0000000000000> : tensor<4xf64>
  %2 = stablehlo.sine %infinity : tensor<4xf64>
  check.expect_almost_eq_const %2, dense<0x7FF8000000000000> : tensor<4xf64>
  return
}
