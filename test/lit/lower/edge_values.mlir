// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=interp
// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=tcc
// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=cc

// Values at which compiled code can easily part from the evaluator.

// A sign is extended only as far as the type goes.
func.func @main() {
  %0 = stablehlo.constant dense<[-1, -128]> : tensor<2xi8>
  %hidden = stablehlo.popcnt %0 : tensor<2xi8>
  %1 = stablehlo.negate %hidden : tensor<2xi8>
  %2 = stablehlo.convert %1 : (tensor<2xi8>) -> tensor<2xui16>
  %3 = stablehlo.convert %2 : (tensor<2xui16>) -> tensor<2xi32>
  check.expect_eq_const %3, dense<[65528, 65535]> : tensor<2xi32>
  return
}

// -----

// Keeping all of a narrow type's exponent changes neither its largest nor its smallest numbers.
func.func @main() {
  %0 = stablehlo.constant dense<[448.0, 0.001953125]> : tensor<2xf8E4M3FN>
  %1 = stablehlo.reduce_precision %0, format = e4m3 : tensor<2xf8E4M3FN>
  check.expect_eq_const %1, dense<[448.0, 0.001953125]> : tensor<2xf8E4M3FN>
  %2 = stablehlo.constant dense<[1.375, 0.005859375]> : tensor<2xf8E4M3FN>
  %3 = stablehlo.reduce_precision %2, format = e4m1 : tensor<2xf8E4M3FN>
  check.expect_eq_const %3, dense<[1.5, 0.005859375]> : tensor<2xf8E4M3FN>
  return
}

// -----

// f8E8M0FNU underflows to its least number.
func.func @main() {
  %0 = stablehlo.constant dense<0x00> : tensor<f8E8M0FNU>
  %1 = stablehlo.multiply %0, %0 : tensor<f8E8M0FNU>
  check.expect_eq_const %1, dense<0x00> : tensor<f8E8M0FNU>
  return
}
