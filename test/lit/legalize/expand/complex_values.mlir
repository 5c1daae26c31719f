// The expected values are NumPy's.
// RUN: tinyhlo-opt --split-input-file --hlo-expand-complex %s -o %t
// RUN: grep complex %t | not grep -vE 'stablehlo.(constant|real|imag|complex) |check.expect'
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %t
// RUN: tinyhlo-run --split-input-file --no-fold %s
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %s

func.func @cbrt() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(1.1504384, -0.5443319), (0.72112477, 1.2490247), (2.3358706e-07, 6.2589464e-08)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.cbrt"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @cosine() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(3.3016374, 1.7388095), (-0.9899925, 0.0), (1.0, -1.0e-40)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.cosine"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @exponential_minus_one() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(-1.6861101, -1.499178), (-0.95021296, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.exponential_minus_one"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @logistic() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.86620563, -0.6390191), (0.047425874, 0.0), (0.5, 2.5e-21)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.logistic"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @negate() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(-0.5, 2.0), (3.0, -0.0), (-1.0e-20, -1.0e-20)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.negate"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @rsqrt() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.5489619, 0.4286165), (0.0, -0.57735026), (7.76887e+09, -3.2179712e+09)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.rsqrt"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @sign() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.24253562, -0.9701425), (-1.0, 0.0), (0.70710677, 0.70710677)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.sign"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @sine() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(1.8036927, -3.1828694), (-0.14112, -0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.sine"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @tan() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.030215988, -0.97994083), (0.14254655, 0.0), (1.0e-20, 1.0e-20)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.tan"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @abs_of_floats() {
  %x = stablehlo.constant dense<[(3.0e+30, 4.0e+30), (3.0e-30, -4.0e-30), (0x7FC00000, 0xFF800000)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[5.0e+30, 5.0e-30, 0x7F800000]> : tensor<3xf32>
  %0 = "stablehlo.abs"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xf32>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xf32>, tensor<3xf32>
  return
}

// -----

func.func @abs() {
  %x = stablehlo.constant dense<[(3.0e+300, 4.0e+300), (3.0e-300, -4.0e-300), (0x7FF8000000000000, 0xFFF0000000000000)]> : tensor<3xcomplex<f64>>
  %expected = stablehlo.constant dense<[5.0e+300, 5.0e-300, 0x7FF0000000000000]> : tensor<3xf64>
  %0 = "stablehlo.abs"(%x) : (tensor<3xcomplex<f64>>) -> tensor<3xf64>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xf64>, tensor<3xf64>
  return
}

// -----

func.func @sqrt() {
  %x = stablehlo.constant dense<[(-4.0, 0.0), (-4.0, -0.0), (1.7e+308, 1.7e+308), (5.0e-324, 0.0), (0x7FF8000000000000, 0x7FF0000000000000), (0.0, 0.0)]> : tensor<6xcomplex<f64>>
  %expected = stablehlo.constant dense<[(0.0, 2.0), (0.0, -2.0), (1.4325088230154573e+154, 5.933645827121221e+153), (2.2227587494850775e-162, 0.0), (0x7FF0000000000000, 0x7FF0000000000000), (0.0, 0.0)]> : tensor<6xcomplex<f64>>
  %0 = "stablehlo.sqrt"(%x) : (tensor<6xcomplex<f64>>) -> tensor<6xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<6xcomplex<f64>>, tensor<6xcomplex<f64>>
  return
}

// -----

func.func @exponential() {
  %x = stablehlo.constant dense<[(1.0, 2.0), (710.0, 1.5), (0x7FF0000000000000, 0.0), (0xFFF0000000000000, 2.0)]> : tensor<4xcomplex<f64>>
  %expected = stablehlo.constant dense<[(-1.1312043837568135, 2.4717266720048188), (1.5802653829857376e+307, 0x7FF0000000000000), (0x7FF0000000000000, 0.0), (-0.0, 0.0)]> : tensor<4xcomplex<f64>>
  %0 = "stablehlo.exponential"(%x) : (tensor<4xcomplex<f64>>) -> tensor<4xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xcomplex<f64>>, tensor<4xcomplex<f64>>
  return
}

// -----

func.func @log() {
  %x = stablehlo.constant dense<[(0.6, 0.8), (-1.0, -0.0), (1.7e+308, 1.7e+308), (0.0, 0.0)]> : tensor<4xcomplex<f64>>
  %expected = stablehlo.constant dense<[(2.2204460492503132e-17, 0.9272952180016123), (0.0, -3.141592653589793), (710.0734104835083, 0.7853981633974483), (0xFFF0000000000000, 0.0)]> : tensor<4xcomplex<f64>>
  %0 = "stablehlo.log"(%x) : (tensor<4xcomplex<f64>>) -> tensor<4xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<4xcomplex<f64>>, tensor<4xcomplex<f64>>
  return
}

// -----

func.func @log_plus_one() {
  %x = stablehlo.constant dense<[(-0.5, 0.75), (-1.0, 0.0), (3.0, -4.0)]> : tensor<3xcomplex<f64>>
  %expected = stablehlo.constant dense<[(-0.10381968238912224, 0.982793723247329), (0xFFF0000000000000, 0.0), (1.7328679513998633, -0.7853981633974483)]> : tensor<3xcomplex<f64>>
  %0 = "stablehlo.log_plus_one"(%x) : (tensor<3xcomplex<f64>>) -> tensor<3xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f64>>, tensor<3xcomplex<f64>>
  return
}

// -----

func.func @tanh() {
  %x = stablehlo.constant dense<[(0.5, 1.0), (-100.0, 1.0), (0x7FF0000000000000, 1.0)]> : tensor<3xcomplex<f64>>
  %expected = stablehlo.constant dense<[(1.0428307283443612, 0.806877412163085), (-1.0, 2.516747101509427e-87), (1.0, 0.0)]> : tensor<3xcomplex<f64>>
  %0 = "stablehlo.tanh"(%x) : (tensor<3xcomplex<f64>>) -> tensor<3xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 4 : tensor<3xcomplex<f64>>, tensor<3xcomplex<f64>>
  return
}

// -----

func.func @divide() {
  %x = stablehlo.constant dense<[(1.0, 2.0), (1.0e+300, 1.0e+300), (1.0e-300, 0.0), (1.0, -1.0), (1.0, 1.0)]> : tensor<5xcomplex<f64>>
  %y = stablehlo.constant dense<[(3.0, -4.0), (1.0e+300, 2.0e+300), (0.0, 1.0e-300), (0.0, 0.0), (0x7FF0000000000000, 0.0)]> : tensor<5xcomplex<f64>>
  %expected = stablehlo.constant dense<[(-0.2, 0.4), (0.6, -0.2), (0.0, -1.0), (0x7FF0000000000000, 0xFFF0000000000000), (0.0, 0.0)]> : tensor<5xcomplex<f64>>
  %0 = "stablehlo.divide"(%x, %y) : (tensor<5xcomplex<f64>>, tensor<5xcomplex<f64>>) -> tensor<5xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xcomplex<f64>>, tensor<5xcomplex<f64>>
  return
}

// -----

func.func @multiply() {
  %x = stablehlo.constant dense<[(1.0, 2.0)]> : tensor<1xcomplex<f32>>
  %y = stablehlo.constant dense<[(3.0, -4.0)]> : tensor<1xcomplex<f32>>
  %expected = stablehlo.constant dense<[(11.0, 2.0)]> : tensor<1xcomplex<f32>>
  %0 = "stablehlo.multiply"(%x, %y) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>
  return
}

// -----

func.func @power() {
  %x = stablehlo.constant dense<[(1.0, 2.0), (0.0, 0.0), (0.0, 0.0)]> : tensor<3xcomplex<f32>>
  %y = stablehlo.constant dense<[(0.5, -1.0), (0.0, 0.0), (2.0, 0.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(4.382565, -1.1243975), (1.0, 0.0), (0.0, 0.0)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.power"(%x, %y) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @atan2() {
  %x = stablehlo.constant dense<[(1.0, 0.5)]> : tensor<1xcomplex<f32>>
  %y = stablehlo.constant dense<[(3.0, -1.0)]> : tensor<1xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.25957304, 0.23887786)]> : tensor<1xcomplex<f32>>
  %0 = "stablehlo.atan2"(%x, %y) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>
  return
}

// -----

func.func @maximum() {
  %x = stablehlo.constant dense<[(1.0, 2.0), (1.0, 9.0)]> : tensor<2xcomplex<f32>>
  %y = stablehlo.constant dense<[(1.0, 3.0), (2.0, 0.0)]> : tensor<2xcomplex<f32>>
  %expected = stablehlo.constant dense<[(1.0, 3.0), (2.0, 0.0)]> : tensor<2xcomplex<f32>>
  %0 = "stablehlo.maximum"(%x, %y) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>
  return
}

// -----

// A size of 0 or infinity needs no angle.
func.func @infinite_power() {
  %x = stablehlo.constant dense<[(0x7F800000, 0.0), (0x7F800000, 0.0), (-1.0, -1.0)]> : tensor<3xcomplex<f32>>
  %y = stablehlo.constant dense<[(2.0, 0.0), (-1.0, 0.0), (0x7F800000, -4.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0x7F800000, 0x7FC00000), (0.0, 0.0), (0x7F800000, 0x7FC00000)]> : tensor<3xcomplex<f32>>
  %0 = "stablehlo.power"(%x, %y) : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

// Only the direction of an infinity counts.
func.func @infinite_divide() {
  %x = stablehlo.constant dense<[(0x7F800000, 0xFF800000), (1.0, 2.0)]> : tensor<2xcomplex<f32>>
  %y = stablehlo.constant dense<[(-3.0, -4.0), (0x7F800000, 0.0)]> : tensor<2xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0x7F800000, 0x7F800000), (0.0, 0.0)]> : tensor<2xcomplex<f32>>
  %0 = "stablehlo.divide"(%x, %y) : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>
  return
}

// -----

// These are atan(y / x), and that plus half a turn.
func.func @small_atan2() {
  %x = stablehlo.constant dense<[(1.0e-20, 2.0e-20), (1.0e-20, 2.0e-20)]> : tensor<2xcomplex<f64>>
  %y = stablehlo.constant dense<[(3.0, -5.0), (-3.0, -5.0)]> : tensor<2xcomplex<f64>>
  %expected = stablehlo.constant dense<[(-2.0588235294117645e-21, 3.235294117647059e-21), (3.141592653589793, -2.9411764705882357e-22)]> : tensor<2xcomplex<f64>>
  %0 = "stablehlo.atan2"(%x, %y) : (tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 8 : tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>
  return
}

// -----

// On the imaginary axis it is 1/2 + i tan(y/2) / 2.
func.func @logistic_near_pole() {
  %x = stablehlo.constant dense<[(0.0, 3.14)]> : tensor<1xcomplex<f64>>
  %expected = stablehlo.constant dense<[(0.5, 627.8827957503948)]> : tensor<1xcomplex<f64>>
  %0 = "stablehlo.logistic"(%x) : (tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<1xcomplex<f64>>, tensor<1xcomplex<f64>>
  return
}
