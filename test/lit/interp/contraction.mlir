// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Dot products and convolutions.

func.func @main() {
  call @batches_in_any_dimension() : () -> ()
  call @narrow_floats_accumulate_in_f32() : () -> ()
  call @an_empty_sum_is_zero() : () -> ()
  call @windows() : () -> ()
  call @groups() : () -> ()
  return
}

func.func private @batches_in_any_dimension() {
  %0 = stablehlo.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi8>
  %1 = stablehlo.constant dense<[[100, 100, 100], [1, 0, -1]]> : tensor<2x3xi8>
  %2 = stablehlo.dot_general %0, %1, batching_dims = [1] x [0], contracting_dims = [0] x [1]
        : (tensor<3x2xi8>, tensor<2x3xi8>) -> tensor<2xi32>
  check.expect_eq_const %2, dense<[900, -4]> : tensor<2xi32>
  return
}

func.func private @narrow_floats_accumulate_in_f32() {
  %0 = stablehlo.constant dense<1.0> : tensor<512xbf16>
  %1 = stablehlo.dot_general %0, %0, contracting_dims = [0] x [0]
        : (tensor<512xbf16>, tensor<512xbf16>) -> tensor<bf16>
  check.expect_eq_const %1, dense<512.0> : tensor<bf16>
  return
}

func.func private @an_empty_sum_is_zero() {
  %0 = stablehlo.constant dense<> : tensor<2x0xf32>
  %1 = stablehlo.dot_general %0, %0, contracting_dims = [1] x [1]
        : (tensor<2x0xf32>, tensor<2x0xf32>) -> tensor<2x2xf32>
  check.expect_eq_const %1, dense<0.0> : tensor<2x2xf32>
  return
}

func.func private @windows() {
  %0 = stablehlo.constant dense<[[[1.0, 2.0, 3.0]]]> : tensor<1x1x3xf32>
  %1 = stablehlo.constant dense<[[[1.0, 10.0]]]> : tensor<1x1x2xf32>
  %2 = stablehlo.convolution(%0, %1) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {pad = [[1, -1]], lhs_dilate = [2]}
      {feature_group_count = 1 : i64, batch_group_count = 1 : i64}
        : (tensor<1x1x3xf32>, tensor<1x1x2xf32>) -> tensor<1x1x4xf32>
  check.expect_eq_const %2, dense<[[[10.0, 1.0, 20.0, 2.0]]]> : tensor<1x1x4xf32>
  %3 = stablehlo.convolution(%0, %1) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {rhs_dilate = [2], reverse = [true]}
      {feature_group_count = 1 : i64, batch_group_count = 1 : i64}
        : (tensor<1x1x3xf32>, tensor<1x1x2xf32>) -> tensor<1x1x1xf32>
  check.expect_eq_const %3, dense<13.0> : tensor<1x1x1xf32>
  return
}

func.func private @groups() {
  %0 = stablehlo.constant dense<[[[1.0]], [[10.0]]]> : tensor<2x1x1xf32>
  %1 = stablehlo.constant dense<[[[1.0, 2.0], [3.0, 4.0]]]> : tensor<1x2x2xf32>
  %2 = stablehlo.convolution(%1, %0) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {}
      {feature_group_count = 2 : i64, batch_group_count = 1 : i64}
        : (tensor<1x2x2xf32>, tensor<2x1x1xf32>) -> tensor<1x2x2xf32>
  check.expect_eq_const %2, dense<[[[1.0, 2.0], [30.0, 40.0]]]> : tensor<1x2x2xf32>
  %3 = stablehlo.constant dense<[[[1.0, 2.0]], [[3.0, 4.0]]]> : tensor<2x1x2xf32>
  %4 = stablehlo.convolution(%3, %0) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0],
      window = {}
      {feature_group_count = 1 : i64, batch_group_count = 2 : i64}
        : (tensor<2x1x2xf32>, tensor<2x1x1xf32>) -> tensor<1x2x2xf32>
  check.expect_eq_const %4, dense<[[[1.0, 2.0], [30.0, 40.0]]]> : tensor<1x2x2xf32>
  return
}
