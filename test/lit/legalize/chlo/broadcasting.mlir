// Each broadcasting op on a column and a row, so that both operands are broadcast.
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %s
// RUN: tinyhlo-run --split-input-file --no-fold %s

func.func @integers() {
  %x = stablehlo.constant dense<[[-13], [6]]> : tensor<2x1xi32>
  %y = stablehlo.constant dense<[2, 5]> : tensor<2xi32>
  %add = chlo.broadcast_add %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %add, dense<[[-11, -8], [8, 11]]> : tensor<2x2xi32>
  %subtract = chlo.broadcast_subtract %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %subtract, dense<[[-15, -18], [4, 1]]> : tensor<2x2xi32>
  %multiply = chlo.broadcast_multiply %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %multiply, dense<[[-26, -65], [12, 30]]> : tensor<2x2xi32>
  %divide = chlo.broadcast_divide %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %divide, dense<[[-6, -2], [3, 1]]> : tensor<2x2xi32>
  %remainder = chlo.broadcast_remainder %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %remainder, dense<[[-1, -3], [0, 1]]> : tensor<2x2xi32>
  %power = chlo.broadcast_power %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %power, dense<[[169, -371293], [36, 7776]]> : tensor<2x2xi32>
  %maximum = chlo.broadcast_maximum %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %maximum, dense<[[2, 5], [6, 6]]> : tensor<2x2xi32>
  %minimum = chlo.broadcast_minimum %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %minimum, dense<[[-13, -13], [2, 5]]> : tensor<2x2xi32>
  %and = chlo.broadcast_and %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %and, dense<[[2, 1], [2, 4]]> : tensor<2x2xi32>
  %or = chlo.broadcast_or %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %or, dense<[[-13, -9], [6, 7]]> : tensor<2x2xi32>
  %xor = chlo.broadcast_xor %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %xor, dense<[[-15, -10], [4, 3]]> : tensor<2x2xi32>
  %shift_left = chlo.broadcast_shift_left %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %shift_left, dense<[[-52, -416], [24, 192]]> : tensor<2x2xi32>
  %shift_right_arithmetic = chlo.broadcast_shift_right_arithmetic %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %shift_right_arithmetic, dense<[[-4, -1], [1, 0]]> : tensor<2x2xi32>
  %shift_right_logical = chlo.broadcast_shift_right_logical %x, %y : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %shift_right_logical, dense<[[1073741820, 134217727], [1, 0]]> : tensor<2x2xi32>
  %compare = chlo.broadcast_compare %x, %y {comparison_direction = #chlo<comparison_direction GT>} : (tensor<2x1xi32>, tensor<2xi32>) -> tensor<2x2xi1>
  check.expect_eq_const %compare, dense<[[false, false], [true, true]]> : tensor<2x2xi1>
  return
}

// -----

func.func @floats() {
  %x = stablehlo.constant dense<[[2.0], [3.0]]> : tensor<2x1xf32>
  %y = stablehlo.constant dense<[1.5, 4.0]> : tensor<2xf32>
  %atan2 = chlo.broadcast_atan2 %x, %y : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %atan2, dense<[[0.92729522, 0.46364761], [1.1071487, 0.64350111]]> : tensor<2x2xf32>
  %complex = chlo.broadcast_complex %x, %y : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xcomplex<f32>>
  check.expect_eq_const %complex, dense<[[(2.0, 1.5), (2.0, 4.0)], [(3.0, 1.5), (3.0, 4.0)]]> : tensor<2x2xcomplex<f32>>
  %next_after = chlo.broadcast_next_after %x, %y : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %next_after, dense<[[1.9999999, 2.0000002], [2.9999998, 3.0000002]]> : tensor<2x2xf32>
  %zeta = chlo.broadcast_zeta %x, %y : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %zeta, dense<[[0.9348022, 0.28382296], [0.41439832, 0.040019866]]> : tensor<2x2xf32>
  %polygamma = chlo.broadcast_polygamma %x, %y : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %polygamma, dense<[[-0.82879664, -0.080039732], [1.409091, 0.044865328]]> : tensor<2x2xf32>
  return
}

// -----

func.func @select_and_stated_dimensions() {
  %p = stablehlo.constant dense<[[true], [false]]> : tensor<2x1xi1>
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %y = stablehlo.constant dense<9> : tensor<i32>
  %select = chlo.broadcast_select %p, %x, %y : (tensor<2x1xi1>, tensor<2xi32>, tensor<i32>) -> tensor<2x2xi32>
  check.expect_eq_const %select, dense<[[1, 2], [9, 9]]> : tensor<2x2xi32>
  %down = chlo.broadcast_add %select, %x {broadcast_dimensions = array<i64: 0>} : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %down, dense<[[2, 3], [11, 11]]> : tensor<2x2xi32>
  return
}
