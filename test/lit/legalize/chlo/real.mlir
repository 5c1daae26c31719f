// The expected values are SciPy's and NumPy's. Some functions have the name of the one in libm that
// their compiled code calls.
// RUN: tinyhlo-opt --split-input-file --chlo-legalize-to-stablehlo %s -o %t
// RUN: not grep -F chlo. %t
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %t
// RUN: tinyhlo-run --split-input-file --no-fold %t
// RUN: tinyhlo-run --split-input-file --no-fold %s

func.func @acos() {
  %x = stablehlo.constant dense<[-1.0, 0.3, 0.9999, 2.0]> : tensor<4xf32>
  %expected = stablehlo.constant dense<[3.1415927, 1.2661036, 0.014143427, 0x7FC00000]> : tensor<4xf32>
  %0 = "chlo.acos"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @acosh() {
  %x = stablehlo.constant dense<[1.0, 1.0001, 7.0, 3.0e+38, 0.0]> : tensor<5xf32>
  %expected = stablehlo.constant dense<[0.0, 0.014143191, 2.633916, 89.28999, 0x7FC00000]> : tensor<5xf32>
  %0 = "chlo.acosh"(%x) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xf32>, tensor<5xf32>
  return
}

// -----

func.func @asin() {
  %x = stablehlo.constant dense<[-1.0, 1.0e-200, 0.6]> : tensor<3xf64>
  %expected = stablehlo.constant dense<[-1.5707963267948966, 1.0e-200, 0.6435011087932844]> : tensor<3xf64>
  %0 = "chlo.asin"(%x) : (tensor<3xf64>) -> tensor<3xf64>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xf64>, tensor<3xf64>
  return
}

// -----

func.func @asinh() {
  %x = stablehlo.constant dense<[1.0e-30, -2.0, 3.0e+38]> : tensor<3xf32>
  %expected = stablehlo.constant dense<[1.0e-30, -1.4436355, 89.28999]> : tensor<3xf32>
  %0 = "chlo.asinh"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xf32>, tensor<3xf32>
  return
}

// -----

func.func @atan() {
  %x = stablehlo.constant dense<[0xFF800000, 1.0e-30, 2.0]> : tensor<3xf32>
  %expected = stablehlo.constant dense<[-1.5707964, 1.0e-30, 1.1071488]> : tensor<3xf32>
  %0 = "chlo.atan"(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xf32>, tensor<3xf32>
  return
}

// -----

func.func @atanh() {
  %x = stablehlo.constant dense<[-1.0, 1.0e-30, 0.75, 2.0]> : tensor<4xf32>
  %expected = stablehlo.constant dense<[0xFF800000, 1.0e-30, 0.97295505, 0x7FC00000]> : tensor<4xf32>
  %0 = "chlo.atanh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @cosh() {
  %x = stablehlo.constant dense<[0.0, -3.0, 89.0, 90.0]> : tensor<4xf32>
  %expected = stablehlo.constant dense<[1.0, 10.067662, 2.2448064e+38, 0x7F800000]> : tensor<4xf32>
  %0 = "chlo.cosh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @sinh() {
  %x = stablehlo.constant dense<[1.0e-30, -3.0, 89.0, -90.0]> : tensor<4xf32>
  %expected = stablehlo.constant dense<[1.0e-30, -10.017875, 2.2448064e+38, 0xFF800000]> : tensor<4xf32>
  %0 = "chlo.sinh"(%x) : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @tan() {
  %x = stablehlo.constant dense<[0.5, -3.0]> : tensor<2xf32>
  %expected = stablehlo.constant dense<[0.5463025, 0.14254655]> : tensor<2xf32>
  %0 = "chlo.tan"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<2xf32>, tensor<2xf32>
  return
}

// -----

func.func @erf() {
  %x = stablehlo.constant dense<[1.0e-200, -0.5, 2.0, 0xFFF0000000000000]> : tensor<4xf64>
  %expected = stablehlo.constant dense<[1.1283791670955125e-200, -0.5204998778130465, 0.9953222650189527, -1.0]> : tensor<4xf64>
  %0 = "chlo.erf"(%x) : (tensor<4xf64>) -> tensor<4xf64>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xf64>, tensor<4xf64>
  return
}

// -----

func.func @erfc() {
  %x = stablehlo.constant dense<[-3.0, 0.5, 2.0, 10.0, 0x7FF0000000000000]> : tensor<5xf64>
  %expected = stablehlo.constant dense<[1.9999779095030015, 0.4795001221869535, 0.004677734981047266, 2.0884875837625446e-45, 0.0]> : tensor<5xf64>
  %0 = "chlo.erfc"(%x) : (tensor<5xf64>) -> tensor<5xf64>
  check.expect_close %0, %expected, max_ulp_difference = 4 : tensor<5xf64>, tensor<5xf64>
  return
}

// -----

func.func @erf_inv() {
  %x = stablehlo.constant dense<[-1.0, 1.0e-20, 0.5, 0.99902344, 2.0]> : tensor<5xf32>
  %expected = stablehlo.constant dense<[0xFF800000, 8.862269e-21, 0.47693628, 2.3314679, 0x7FC00000]> : tensor<5xf32>
  %0 = "chlo.erf_inv"(%x) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xf32>, tensor<5xf32>
  return
}

// -----

func.func @erf_inv() {
  %x = stablehlo.constant dense<[0.25, -0.9999, 0.999999999999]> : tensor<3xf64>
  %expected = stablehlo.constant dense<[0.2253120550121781, -2.7510639057120803, 5.042031898572696]> : tensor<3xf64>
  %0 = "chlo.erf_inv"(%x) : (tensor<3xf64>) -> tensor<3xf64>
  check.expect_close %0, %expected, max_ulp_difference = 4 : tensor<3xf64>, tensor<3xf64>
  return
}

// -----

func.func @lgamma() {
  %x = stablehlo.constant dense<[1.0, 0.25, 30.0, -2.5, -3.0, 0x7F800000]> : tensor<6xf32>
  %expected = stablehlo.constant dense<[0.0, 1.2880225, 71.25704, -0.056243718, 0x7F800000, 0x7F800000]> : tensor<6xf32>
  %0 = "chlo.lgamma"(%x) : (tensor<6xf32>) -> tensor<6xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<6xf32>, tensor<6xf32>
  return
}

// -----

func.func @digamma() {
  %x = stablehlo.constant dense<[1.0e-05, 1.4616, 100.0, -2.25, -3.0]> : tensor<5xf32>
  %expected = stablehlo.constant dense<[-100000.58, -3.1158484e-05, 4.600162, 4.1585836, 0x7FC00000]> : tensor<5xf32>
  %0 = "chlo.digamma"(%x) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xf32>, tensor<5xf32>
  return
}

// -----

func.func @zeta() {
  %x = stablehlo.constant dense<[2.0, 3.5, 3.0, 1.0, 0.5]> : tensor<5xf32>
  %y = stablehlo.constant dense<[1.0, 0.25, -20.25, 2.0, 1.0]> : tensor<5xf32>
  %expected = stablehlo.constant dense<[1.644934, 128.54697, -62.011395, 0x7F800000, 0x7FC00000]> : tensor<5xf32>
  %0 = "chlo.zeta"(%x, %y) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xf32>, tensor<5xf32>
  return
}

// -----

func.func @polygamma() {
  %x = stablehlo.constant dense<[0.0, 1.0, 2.0, 5.0]> : tensor<4xf32>
  %y = stablehlo.constant dense<[3.0, 0.5, -11.25, 40.0]> : tensor<4xf32>
  %expected = stablehlo.constant dense<[0.9227843, 4.934802, 124.017876, 2.4938944e-07]> : tensor<4xf32>
  %0 = "chlo.polygamma"(%x, %y) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xf32>, tensor<4xf32>
  return
}

// -----

func.func @bessel_i1e() {
  %x = stablehlo.constant dense<[0.0, -2.0, 8.0, 30.0, 0x7FF0000000000000]> : tensor<5xf64>
  %expected = stablehlo.constant dense<[0.0, -0.2152692892489377, 0.13414249329269812, 0.07191633059864755, 0.0]> : tensor<5xf64>
  %0 = "chlo.bessel_i1e"(%x) : (tensor<5xf64>) -> tensor<5xf64>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xf64>, tensor<5xf64>
  return
}

// -----

func.func @bessel_i1e() {
  %x = stablehlo.constant dense<[0.5, -20.0]> : tensor<2xf32>
  %expected = stablehlo.constant dense<[0.1564208, -0.08750622]> : tensor<2xf32>
  %0 = "chlo.bessel_i1e"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_close %0, %expected, max_ulp_difference = 8 : tensor<2xf32>, tensor<2xf32>
  return
}

// -----

func.func @next_after() {
  %x = stablehlo.constant dense<[0.0, 1.0, -1.0, 0x7F800000, 2.0]> : tensor<5xf32>
  %y = stablehlo.constant dense<[-1.0, 2.0, 2.0, 0.0, 2.0]> : tensor<5xf32>
  %expected = stablehlo.constant dense<[-1.0e-45, 1.0000001, -0.99999994, 3.4028235e+38, 2.0]> : tensor<5xf32>
  %0 = "chlo.next_after"(%x, %y) : (tensor<5xf32>, tensor<5xf32>) -> tensor<5xf32>
  check.expect_close %0, %expected, max_ulp_difference = 0 : tensor<5xf32>, tensor<5xf32>
  return
}

// -----

// Computed in f32, 1 - erf(x) would cancel.
func.func @hard_erfc() {
  %x = stablehlo.constant dense<[0.9341668]> : tensor<1xf32>
  %expected = stablehlo.constant dense<[0.18646424]> : tensor<1xf32>
  %0 = "chlo.erfc"(%x) : (tensor<1xf32>) -> tensor<1xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xf32>, tensor<1xf32>
  return
}

// -----

// Computed in f32, the series would cancel.
func.func @hard_bessel_i1e() {
  %x = stablehlo.constant dense<[-7.898072]> : tensor<1xf32>
  %expected = stablehlo.constant dense<[-0.13491116]> : tensor<1xf32>
  %0 = "chlo.bessel_i1e"(%x) : (tensor<1xf32>) -> tensor<1xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xf32>, tensor<1xf32>
  return
}

// -----

// Rounding x^2 would lose most of 1 - x^2.
func.func @hard_erf_inv() {
  %x = stablehlo.constant dense<[0.9998464]> : tensor<1xf32>
  %expected = stablehlo.constant dense<[2.676522]> : tensor<1xf32>
  %0 = "chlo.erf_inv"(%x) : (tensor<1xf32>) -> tensor<1xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xf32>, tensor<1xf32>
  return
}

// -----

// glibc's lgammaf is 5 ULP off here.
func.func @hard_lgamma() {
  %x = stablehlo.constant dense<[-3.2238293]> : tensor<1xf32>
  %expected = stablehlo.constant dense<[-0.49919528]> : tensor<1xf32>
  %0 = "chlo.lgamma"(%x) : (tensor<1xf32>) -> tensor<1xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xf32>, tensor<1xf32>
  return
}
