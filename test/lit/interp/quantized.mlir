// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold

// The expected values are worked out from the specification's `quantize` and `dequantize`.

!q = !quant.uniform<i8<-100:100>:f32:1, {0.5:1, 2.0:-3, 0.25}>
func.func @main() {
  // Ties go to even after the zero point is added, and the range is the type's own.
  %x = stablehlo.constant dense<[[0.75, 3.0, 1000.0], [0.25, -500.0, -0.3]]> : tensor<2x3xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<2x3xf32>) -> tensor<2x3x!q>
  %i = stablehlo.bitcast_convert %q : (tensor<2x3x!q>) -> tensor<2x3xi8>
  check.expect_eq_const %i, dense<[[2, -2, 100], [2, -100, -1]]> : tensor<2x3xi8>
  %y = stablehlo.uniform_dequantize %q : (tensor<2x3x!q>) -> tensor<2x3xf32>
  check.expect_eq_const %y, dense<[[0.5, 2.0, 25.0], [0.5, -194.0, -0.25]]> : tensor<2x3xf32>
  return
}

// -----

// Weight-only products, per axis. The weights stand for [[0.5, -4], [1, 6], [-4, 14]].
!w = !quant.uniform<i4:f32:1, {0.5, 2.0}>
!k = !quant.uniform<i4:f32:2, {0.5, 2.0}>
func.func @main() {
  %w = "stablehlo.constant"() {value = dense<[[1, -2], [2, 3], [-8, 7]]> : tensor<3x2xi4>} : () -> tensor<3x2x!w>
  %x = stablehlo.constant dense<[[1.0, 2.0, 3.0], [0.1, 0.0, 0.0]]> : tensor<2x3xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<3x2x!w>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %y, dense<[[-9.5, 50.0], [0.05, -0.4]]> : tensor<2x2xf32>

  %k = "stablehlo.constant"() {value = dense<[[[1, -2]], [[2, 3]], [[-8, 7]]]> : tensor<3x1x2xi4>} : () -> tensor<3x1x2x!k>
  %image = stablehlo.constant dense<[[[1.0], [2.0], [3.0]]]> : tensor<1x3x1xf32>
  %z = stablehlo.convolution(%image, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<3x1x2x!k>) -> tensor<1x2x2xf32>
  check.expect_almost_eq_const %z, dense<[[[-7.0, 34.0], [-9.5, 50.0]]]> : tensor<1x2x2xf32>
  return
}

// -----

// Quantized on both sides. The left has a zero point, which padding must not count as.
!x = !quant.uniform<i8:f32, 0.5:-10>
!w = !quant.uniform<i8:f32:0, {0.5, 2.0}>
!k = !quant.uniform<i8:f32:2, {0.5, 2.0}>
!y = !quant.uniform<i32:f32:2, {0.25, 1.0}>
func.func @main() {
  %x = "stablehlo.constant"() {value = dense<[[[-8], [-6], [-4]]]> : tensor<1x3x1xi8>} : () -> tensor<1x3x1x!x>
  %w = "stablehlo.constant"() {value = dense<[[1, 2, -8], [-2, 3, 7]]> : tensor<2x3xi8>} : () -> tensor<2x3x!w>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [1] : (tensor<1x3x1x!x>, tensor<2x3x!w>) -> tensor<1x1x2x!y>
  %i = stablehlo.bitcast_convert %y : (tensor<1x1x2x!y>) -> tensor<1x1x2xi32>
  check.expect_eq_const %i, dense<[[[-38, 50]]]> : tensor<1x1x2xi32>

  %k = "stablehlo.constant"() {value = dense<[[[1, -2]], [[2, 3]], [[-8, 7]]]> : tensor<3x1x2xi8>} : () -> tensor<3x1x2x!k>
  %z = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x3x1x!x>, tensor<3x1x2x!k>) -> tensor<1x2x2x!y>
  %j = stablehlo.bitcast_convert %z : (tensor<1x2x2x!y>) -> tensor<1x2x2xi32>
  check.expect_eq_const %j, dense<[[[-28, 34], [-38, 50]]]> : tensor<1x2x2xi32>
  return
}

// -----

// Through a call and a comparison, and a sum in a wider type than its terms.
!q = !quant.uniform<u8:f32, 0.5:200>
!sum = !quant.uniform<u16:f32, 0.5:200>
func.func private @total(%x: tensor<3x!q>) -> tensor<!sum> {
  %zero = "stablehlo.constant"() {value = dense<200> : tensor<ui8>} : () -> tensor<!q>
  %sum = "stablehlo.reduce"(%x, %zero) ({
  ^bb0(%a: tensor<!sum>, %b: tensor<!sum>):
    %c = stablehlo.add %a, %b : tensor<!sum>
    stablehlo.return %c : tensor<!sum>
  }) {dimensions = array<i64: 0>} : (tensor<3x!q>, tensor<!q>) -> tensor<!sum>
  return %sum : tensor<!sum>
}
func.func @main() {
  %x = "stablehlo.constant"() {value = dense<[250, 240, 190]> : tensor<3xui8>} : () -> tensor<3x!q>
  %sum = func.call @total(%x) : (tensor<3x!q>) -> tensor<!sum>
  %y = stablehlo.uniform_dequantize %sum : (tensor<!sum>) -> tensor<f32>
  check.expect_eq_const %y, dense<40.0> : tensor<f32>
  %negated = stablehlo.negate %x : tensor<3x!q>
  %less = stablehlo.compare LT, %x, %negated : (tensor<3x!q>, tensor<3x!q>) -> tensor<3xi1>
  check.expect_eq_const %less, dense<[false, false, true]> : tensor<3xi1>
  return
}
