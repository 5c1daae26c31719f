// The ops that MHLO has and StableHLO does not.
// RUN: tinyhlo-opt %s --split-input-file --verify-roundtrip -o /dev/null
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-run %s --split-input-file --no-fold --backend=interp

func.func @main() {
  %x = mhlo.constant dense<[3.0, 1.0, 4.0, 1.0, 5.0]> : tensor<5xf32>
  %0:2 = mhlo.topk(%x, k = 2) : tensor<5xf32> -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %0#0, dense<[5.0, 4.0]> : tensor<2xf32>
  check.expect_eq_const %0#1, dense<[4, 2]> : tensor<2xi32>
  %1:2 = mhlo.topk(%x, k = 3, largest = false) : tensor<5xf32> -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %1#1, dense<[1, 3, 0]> : tensor<3xi32>
  return
}

// -----

func.func @main() {
  %x = mhlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %0 = mhlo.bitcast %x : (tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %0, dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  return
}

// -----

func.func @main() {
  %x = mhlo.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %0 = "mhlo.fusion"(%x) ({
  ^bb0(%in: tensor<5xi32>):
    %square = mhlo.multiply %in, %in : tensor<5xi32>
    mhlo.return %square : tensor<5xi32>
  }) : (tensor<5xi32>) -> tensor<5xi32>
  check.expect_eq_const %0, dense<[1, 4, 9, 16, 25]> : tensor<5xi32>
  return
}

// -----

func.func @main() {
  %lhs = mhlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %rhs = mhlo.constant dense<[[[1.0], [1.0]], [[10.0], [0.0]]]> : tensor<2x2x1xf32>
  %sizes = mhlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "mhlo.ragged_dot"(%lhs, %rhs, %sizes) {ragged_dot_dimension_numbers = #mhlo.ragged_dot<dot_dimension_numbers = <lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>, lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>} : (tensor<3x2xf32>, tensor<2x2x1xf32>, tensor<2xi32>) -> tensor<3x1xf32>
  check.expect_eq_const %0, dense<[[3.0], [30.0], [50.0]]> : tensor<3x1xf32>
  return
}
