// The expected values are NumPy's, on both sides of the branch cuts and at extreme sizes.
// RUN: tinyhlo-opt --split-input-file --chlo-legalize-to-stablehlo %s -o %t
// RUN: not grep -F chlo. %t
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %t
// RUN: tinyhlo-run --split-input-file --no-fold %t

func.func @acos() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (-3.0, -0.0), (1.0, 1.0e-300), (1.0e+300, -1.0e+300)]> : tensor<5xcomplex<f64>>
  %expected = stablehlo.constant dense<[(1.3497776911720127, 1.4657153519472905), (3.141592653589793, -1.762747174039086), (3.141592653589793, 1.762747174039086), (1.0e-150, -1.0e-150), (0.7853981633974483, 691.8152486690536)]> : tensor<5xcomplex<f64>>
  %0 = "chlo.acos"(%x) : (tensor<5xcomplex<f64>>) -> tensor<5xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xcomplex<f64>>, tensor<5xcomplex<f64>>
  return
}

// -----

func.func @acosh() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (-3.0, -0.0), (1.0, 1.0e-300), (1.0e+300, -1.0e+300)]> : tensor<5xcomplex<f64>>
  %expected = stablehlo.constant dense<[(1.4657153519472905, -1.3497776911720127), (1.762747174039086, 3.141592653589793), (1.762747174039086, -3.141592653589793), (1.0e-150, 1.0e-150), (691.8152486690536, -0.7853981633974483)]> : tensor<5xcomplex<f64>>
  %0 = "chlo.acosh"(%x) : (tensor<5xcomplex<f64>>) -> tensor<5xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xcomplex<f64>>, tensor<5xcomplex<f64>>
  return
}

// -----

func.func @asin() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (-3.0, -0.0), (1.0, 1.0e-300), (1.0e+300, -1.0e+300)]> : tensor<5xcomplex<f64>>
  %expected = stablehlo.constant dense<[(0.22101863562288385, -1.4657153519472905), (-1.5707963267948966, 1.762747174039086), (-1.5707963267948966, -1.762747174039086), (1.5707963267948966, 1.0e-150), (0.7853981633974483, -691.8152486690536)]> : tensor<5xcomplex<f64>>
  %0 = "chlo.asin"(%x) : (tensor<5xcomplex<f64>>) -> tensor<5xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xcomplex<f64>>, tensor<5xcomplex<f64>>
  return
}

// -----

func.func @atanh() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (-3.0, 0.0), (-3.0, -0.0), (1.0, 1.0e-300), (1.0e+300, -1.0e+300)]> : tensor<5xcomplex<f64>>
  %expected = stablehlo.constant dense<[(0.09641562020299617, -1.1265564408348223), (-0.34657359027997264, 1.5707963267948966), (-0.34657359027997264, -1.5707963267948966), (345.73433753938684, 0.7853981633974483), (5.0e-301, -1.5707963267948966)]> : tensor<5xcomplex<f64>>
  %0 = "chlo.atanh"(%x) : (tensor<5xcomplex<f64>>) -> tensor<5xcomplex<f64>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<5xcomplex<f64>>, tensor<5xcomplex<f64>>
  return
}

// -----

func.func @asinh() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(1.3618009, -1.2930421), (1.7627472, 1.5707964), (-1.7627472, 1.5707964)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.asinh"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @atan() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(1.4215468, -0.50037), (1.5707964, 0.3465736), (-1.5707964, 0.3465736)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.atan"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @sinh() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(-0.21685216, -1.0253474), (-0.0, 0.14112), (0.0, 0.14112)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.sinh"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @cosh() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(-0.46925798, -0.4738306), (-0.9899925, 0.0), (-0.9899925, -0.0)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.cosh"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @tan() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.030215988, -0.97994083), (0.0, 0.9950548), (-0.0, 0.9950548)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.tan"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @conj() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(0.5, 2.0), (0.0, -3.0), (-0.0, -3.0)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.conj"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}

// -----

func.func @square() {
  %x = stablehlo.constant dense<[(0.5, -2.0), (0.0, 3.0), (-0.0, 3.0)]> : tensor<3xcomplex<f32>>
  %expected = stablehlo.constant dense<[(-3.75, -2.0), (-9.0, 0.0), (-9.0, -0.0)]> : tensor<3xcomplex<f32>>
  %0 = "chlo.square"(%x) : (tensor<3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_close %0, %expected, max_ulp_difference = 3 : tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>
  return
}
