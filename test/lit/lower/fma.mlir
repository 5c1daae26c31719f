// fma rounds once, on every machine. Each product here is a tie that only the addend breaks.
// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold
// RUN: tinyhlo-run %s --no-fold --isa=baseline
// RUN: tinyhlo-run %s --no-fold --backend=cc

func.func @main() {
  %a = stablehlo.constant dense<4097.0> : tensor<5xf32>
  %c = stablehlo.constant dense<[1.0e-30, -1.0e-30, 0.0, -16785408.0, 0x7F800000]> : tensor<5xf32>
  %0 = stablehlo.fma %a, %a, %c : tensor<5xf32>
  check.expect_eq_const %0, dense<[16785410.0, 16785408.0, 16785408.0, 1.0, 0x7F800000]> : tensor<5xf32>

  %wide = stablehlo.constant dense<134217729.0> : tensor<f64>
  %less = stablehlo.constant dense<-18014398777917440.0> : tensor<f64>
  %1 = stablehlo.fma %wide, %wide, %less : tensor<f64>
  check.expect_eq_const %1, dense<1.0> : tensor<f64>

  %x = stablehlo.constant dense<[17.0, 17.0, 17.0, 0x7F80, -0.0]> : tensor<5xbf16>
  %y = stablehlo.constant dense<17.0> : tensor<5xbf16>
  %z = stablehlo.constant dense<[1.0e-30, -1.0e-30, 0.0, -1.0, -0.0]> : tensor<5xbf16>
  %2 = stablehlo.fma %x, %y, %z : tensor<5xbf16>
  check.expect_eq_const %2, dense<[290.0, 288.0, 288.0, 0x7F80, -0.0]> : tensor<5xbf16>

  // exp2 and log2 are exact at the powers of two.
  %n = stablehlo.constant dense<[-149.0, -3.0, 0.0, 29.0, 127.0]> : tensor<5xf32>
  %power = stablehlo.exp2 %n : tensor<5xf32>
  check.expect_eq_const %power, dense<[0x00000001, 0.125, 1.0, 536870912.0, 0x7F000000]> : tensor<5xf32>
  %back = stablehlo.log2 %power : tensor<5xf32>
  check.expect_eq %back, %n : tensor<5xf32>
  return
}
