// The rules of docs/numerics.md hold on every back end, and when constants are folded.
// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc
// RUN: tinyhlo-run %s --backend=tcc

func.func @main() {
  %a = stablehlo.constant dense<[7, -2147483648, 7, 2147483647]> : tensor<4xi32>
  %b = stablehlo.constant dense<[0, -1, -2, 1]> : tensor<4xi32>
  %quotient = stablehlo.divide %a, %b : tensor<4xi32>
  check.expect_eq_const %quotient, dense<[-1, -2147483648, -3, 2147483647]> : tensor<4xi32>
  %remainder = stablehlo.remainder %a, %b : tensor<4xi32>
  check.expect_eq_const %remainder, dense<[7, 0, 1, 0]> : tensor<4xi32>
  %sum = stablehlo.add %a, %b : tensor<4xi32>
  check.expect_eq_const %sum, dense<[7, 2147483647, 5, -2147483648]> : tensor<4xi32>

  %far = stablehlo.constant dense<[32, 33, -1, 1000]> : tensor<4xi32>
  %left = stablehlo.shift_left %a, %far : tensor<4xi32>
  check.expect_eq_const %left, dense<0> : tensor<4xi32>
  %right = stablehlo.shift_right_arithmetic %a, %far : tensor<4xi32>
  check.expect_eq_const %right, dense<[0, -1, 0, 0]> : tensor<4xi32>

  %x = stablehlo.constant dense<[1.0e20, -1.0e20, 0x7FC00000, -2.9]> : tensor<4xf32>
  %whole = stablehlo.convert %x : (tensor<4xf32>) -> tensor<4xi8>
  check.expect_eq_const %whole, dense<[127, -128, 0, -2]> : tensor<4xi8>
  %zero = stablehlo.constant dense<0.0> : tensor<4xf32>
  %product = stablehlo.multiply %x, %zero : tensor<4xf32>
  %signs = stablehlo.constant dense<[0.0, -0.0, 0x7FC00000, -0.0]> : tensor<4xf32>
  check.expect_eq %product, %signs : tensor<4xf32>
  %larger = stablehlo.maximum %x, %zero : tensor<4xf32>
  check.expect_eq_const %larger, dense<[1.0e20, 0.0, 0x7FC00000, 0.0]> : tensor<4xf32>

  // 1 + 2^-12 squared is 1 + 2^-11 + 2^-24, whose last term only an FMA would keep.
  %near = stablehlo.constant dense<1.000244140625> : tensor<64xf32>
  %rounded = stablehlo.constant dense<1.00048828125> : tensor<64xf32>
  %square = stablehlo.multiply %near, %near : tensor<64xf32>
  %lost = stablehlo.subtract %square, %rounded : tensor<64xf32>
  check.expect_eq_const %lost, dense<0.0> : tensor<64xf32>

  // In bf16, 256 + 1 is 256.
  %terms = stablehlo.constant dense<[256.0, 1.0, 1.0]> : tensor<3xbf16>
  %ones = stablehlo.constant dense<1.0> : tensor<3xbf16>
  %once = stablehlo.add %terms, %ones : tensor<3xbf16>
  %twice = stablehlo.add %once, %ones : tensor<3xbf16>
  check.expect_eq_const %twice, dense<[256.0, 3.0, 3.0]> : tensor<3xbf16>
  %dot = stablehlo.dot %terms, %ones : (tensor<3xbf16>, tensor<3xbf16>) -> tensor<bf16>
  check.expect_eq_const %dot, dense<258.0> : tensor<bf16>

  %tiny = stablehlo.constant dense<1.0e-40> : tensor<64xf32>
  %doubled = stablehlo.add %tiny, %tiny : tensor<64xf32>
  %bits = stablehlo.bitcast_convert %doubled : (tensor<64xf32>) -> tensor<64xi32>
  check.expect_eq_const %bits, dense<142724> : tensor<64xi32>
  return
}
