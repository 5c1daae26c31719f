// RUN: tinyhlo-opt --split-input-file --chlo-legalize-to-stablehlo %s -o %t
// RUN: FileCheck %s --implicit-check-not=chlo. < %t
// RUN: tinyhlo-opt --split-input-file --chlo-legalize-to-stablehlo=keep-native=true %s \
// RUN:   | FileCheck %s --check-prefix=NATIVE
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %t
// RUN: tinyhlo-run --split-input-file --no-fold %t

// CHECK-LABEL: @narrow_floats_round_once
// CHECK: stablehlo.convert {{.*}} -> tensor<2xf32>
// CHECK: stablehlo.atan2 {{.*}} tensor<2xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<2xbf16>
// NATIVE-LABEL: @narrow_floats_round_once
// NATIVE: chlo.atan
// NATIVE-NOT: chlo.square
// NATIVE: return
func.func @narrow_floats_round_once() {
  %x = chlo.constant dense<[0.0, 1.0]> : tensor<2xbf16>
  %0 = "chlo.atan"(%x) : (tensor<2xbf16>) -> tensor<2xbf16>
  %1 = "chlo.square"(%0) : (tensor<2xbf16>) -> tensor<2xbf16>
  check.expect_eq_const %1, dense<[0.0, 0.6171875]> : tensor<2xbf16>
  return
}

// -----

func.func @broadcasting() {
  %column = stablehlo.constant dense<[[1], [2]]> : tensor<2x1xi32>
  %row = stablehlo.constant dense<[10, 20, 30]> : tensor<3xi32>
  %sum = chlo.broadcast_add %column, %row : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %sum, dense<[[11, 21, 31], [12, 22, 32]]> : tensor<2x3xi32>
  %limits = stablehlo.constant dense<[30, 20]> : tensor<2xi32>
  %below = chlo.broadcast_compare %sum, %limits {broadcast_dimensions = array<i64: 0>, comparison_direction = #chlo<comparison_direction LT>} : (tensor<2x3xi32>, tensor<2xi32>) -> tensor<2x3xi1>
  %sevens = "chlo.constant_like"(%row) {value = 7 : i32} : (tensor<3xi32>) -> tensor<3xi32>
  %0 = chlo.broadcast_select %below, %column, %sevens : (tensor<2x3xi1>, tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %0, dense<[[1, 1, 7], [2, 7, 7]]> : tensor<2x3xi32>
  return
}

// -----

// CHECK-LABEL: @dynamic_shapes
// CHECK: stablehlo.dynamic_broadcast_in_dim
func.func @dynamic_shapes() {
  %one = stablehlo.constant dense<[2.0]> : tensor<1xf32>
  %two = stablehlo.constant dense<[1.0, 0x7F800000]> : tensor<2xf32>
  %x = stablehlo.convert %one : (tensor<1xf32>) -> tensor<?xf32>
  %y = stablehlo.convert %two : (tensor<2xf32>) -> tensor<?xf32>
  %0 = chlo.broadcast_subtract %x, %y : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %1 = "chlo.is_neg_inf"(%0) : (tensor<?xf32>) -> tensor<?xi1>
  %2 = stablehlo.convert %1 : (tensor<?xi1>) -> tensor<2xi1>
  check.expect_eq_const %2, dense<[false, true]> : tensor<2xi1>
  return
}

// -----

func.func @multiply_high() {
  %a = stablehlo.constant dense<[-128, 100]> : tensor<2xi8>
  %b = stablehlo.constant dense<[127, 100]> : tensor<2xi8>
  %0 = "chlo.mulhi"(%a, %b) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  check.expect_eq_const %0, dense<[-64, 39]> : tensor<2xi8>
  %c = stablehlo.constant dense<[-1, -9223372036854775808]> : tensor<2xi64>
  %1 = "chlo.mulhi"(%c, %c) : (tensor<2xi64>, tensor<2xi64>) -> tensor<2xi64>
  check.expect_eq_const %1, dense<[0, 4611686018427387904]> : tensor<2xi64>
  %d = stablehlo.constant dense<18446744073709551615> : tensor<ui64>
  %2 = "chlo.mulhi"(%d, %d) : (tensor<ui64>, tensor<ui64>) -> tensor<ui64>
  check.expect_eq_const %2, dense<18446744073709551614> : tensor<ui64>
  return
}

// -----

// NATIVE-LABEL: @ties_keep_their_order
// NATIVE: chlo.top_k
func.func @ties_keep_their_order() {
  %x = stablehlo.constant dense<[[-0.0, 5.0, 0.0, 5.0]]> : tensor<1x4xf32>
  %values, %indices = chlo.top_k(%x, k = 3) : tensor<1x4xf32> -> (tensor<1x3xf32>, tensor<1x3xi32>)
  check.expect_eq_const %values, dense<[[5.0, 5.0, 0.0]]> : tensor<1x3xf32>
  check.expect_eq_const %indices, dense<[[1, 3, 2]]> : tensor<1x3xi32>
  return
}

// -----

func.func @reverse_scan() {
  %x = stablehlo.constant dense<[[2, 3, 4], [1, 5, 2]]> : tensor<2x3xi32>
  %ones = stablehlo.constant dense<1> : tensor<2xi32>
  %0:2 = chlo.scan(%x) inits(%ones) dimension=1 attributes {is_reverse = true} {
  ^bb0(%next: tensor<2xi32>, %carry: tensor<2xi32>):
    %product = stablehlo.multiply %next, %carry : tensor<2xi32>
    stablehlo.return %carry, %product : tensor<2xi32>, tensor<2xi32>
  } : (tensor<2x3xi32>, tensor<2xi32>) -> (tensor<2x3xi32>, tensor<2xi32>)
  check.expect_eq_const %0#0, dense<[[12, 4, 1], [10, 2, 1]]> : tensor<2x3xi32>
  check.expect_eq_const %0#1, dense<[24, 10]> : tensor<2xi32>
  return
}

// -----

func.func @ragged_rows() {
  %lhs = stablehlo.constant dense<[[1], [2], [3], [4]]> : tensor<4x1xi32>
  %rhs = stablehlo.constant dense<[[[10]], [[100]]]> : tensor<2x1x1xi32>
  %sizes = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "chlo.ragged_dot"(%lhs, %rhs, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<4x1xi32>, tensor<2x1x1xi32>, tensor<2xi32>) -> tensor<4x1xi32>
  check.expect_eq_const %0, dense<[[10], [200], [300], [0]]> : tensor<4x1xi32>
  return
}

// -----

func.func @ragged_contraction_in_batches() {
  %x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %sizes = stablehlo.constant dense<[[1, 2], [3, 0]]> : tensor<2x2xi32>
  %0 = "chlo.ragged_dot"(%x, %x, %sizes) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_batching_dimensions = [0], rhs_batching_dimensions = [0], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [1]>} : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %0, dense<[[1, 77], [13, 0]]> : tensor<2x2xi32>
  return
}
