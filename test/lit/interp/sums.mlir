// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc
// RUN: tinyhlo-run %s --backend=tcc
// RUN: tinyhlo-translate --emit-c --standalone --main %s -o %t.c
// RUN: cc %t.c -lm -o %t && %t --output-dir=%t.results

// Sums that stall or drift when their terms are added one after another in their own type.

func.func @main() {
  call @narrow_sums_round_once() : () -> ()
  call @narrow_updates_of_a_large_table() : () -> ()
  call @long_reductions_and_windows() : () -> ()
  call @long_scatters() : () -> ()
  call @long_products() : () -> ()
  call @the_algorithm_of_a_dot() : () -> ()
  return
}

// Rounded at each step, a sum of ones stops at 256 in bf16 and at 2048 in f16.
func.func private @narrow_sums_round_once() {
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %ones = stablehlo.constant dense<1.0> : tensor<1600x2xbf16>
  %0 = stablehlo.reduce(%ones init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<1600x2xbf16>, tensor<bf16>) -> tensor<2xbf16>
  check.expect_eq_const %0, dense<1600.0> : tensor<2xbf16>

  %1 = "stablehlo.reduce_window"(%ones, %zero) ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %r = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %r : tensor<bf16>
  }) {window_dimensions = array<i64: 1600, 1>, padding = dense<[[1599, 0], [0, 0]]> : tensor<2x2xi64>}
      : (tensor<1600x2xbf16>, tensor<bf16>) -> tensor<1600x2xbf16>
  %2 = stablehlo.slice %1 [399:1600:400, 0:1] : (tensor<1600x2xbf16>) -> tensor<4x1xbf16>
  check.expect_eq_const %2, dense<[[400.0], [800.0], [1200.0], [1600.0]]> : tensor<4x1xbf16>

  %bins = stablehlo.constant dense<0.0> : tensor<2xf16>
  %at = stablehlo.constant dense<1> : tensor<5000x1xi32>
  %terms = stablehlo.constant dense<1.0> : tensor<5000xf16>
  %3 = "stablehlo.scatter"(%bins, %at, %terms) ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %r = stablehlo.add %a, %b : tensor<f16>
    stablehlo.return %r : tensor<f16>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
        scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<2xf16>, tensor<5000x1xi32>, tensor<5000xf16>) -> tensor<2xf16>
  check.expect_eq_const %3, dense<[0.0, 5000.0]> : tensor<2xf16>
  return
}

// Only the rows that are updated are widened. Index -1 is dropped.
func.func private @narrow_updates_of_a_large_table() {
  %table = stablehlo.constant dense<256.0> : tensor<1000x1xbf16>
  %at = stablehlo.constant dense<[[2], [-1], [2], [0], [0], [0], [0]]> : tensor<7x1xi32>
  %terms = stablehlo.constant dense<1.0> : tensor<7x1xbf16>
  %0 = "stablehlo.scatter"(%table, %at, %terms) ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %r = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %r : tensor<bf16>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<1000x1xbf16>, tensor<7x1xi32>, tensor<7x1xbf16>) -> tensor<1000x1xbf16>
  %1 = stablehlo.slice %0 [0:4, 0:1] : (tensor<1000x1xbf16>) -> tensor<4x1xbf16>
  check.expect_eq_const %1, dense<[[260.0], [256.0], [258.0], [256.0]]> : tensor<4x1xbf16>
  return
}

// One after another, 200,000 times 0.1 is 19959.5 in f32.
func.func private @is_20000(%sums: tensor<2xf32>) {
  %expected = stablehlo.constant dense<20000.0> : tensor<2xf32>
  check.expect_close %sums, %expected, max_ulp_difference = 1000 : tensor<2xf32>, tensor<2xf32>
  return
}

func.func private @long_reductions_and_windows() {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %x = stablehlo.constant dense<0.1> : tensor<200000x2xf32>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<200000x2xf32>, tensor<f32>) -> tensor<2xf32>
  call @is_20000(%0) : (tensor<2xf32>) -> ()

  %1 = "stablehlo.reduce_window"(%x, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {window_dimensions = array<i64: 200000, 1>, padding = dense<[[1, 0], [0, 0]]> : tensor<2x2xi64>}
      : (tensor<200000x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  %2 = stablehlo.slice %1 [1:2, 0:2] : (tensor<2x2xf32>) -> tensor<1x2xf32>
  %3 = stablehlo.reshape %2 : (tensor<1x2xf32>) -> tensor<2xf32>
  call @is_20000(%3) : (tensor<2xf32>) -> ()

  %line = stablehlo.constant dense<0.1> : tensor<200000xf32>
  %4 = "stablehlo.reduce_window"(%line, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {window_dimensions = array<i64: 200000>, padding = dense<[[199999, 0]]> : tensor<1x2xi64>}
      : (tensor<200000xf32>, tensor<f32>) -> tensor<200000xf32>
  %5 = stablehlo.slice %4 [199998:200000] : (tensor<200000xf32>) -> tensor<2xf32>
  call @is_20000(%5) : (tensor<2xf32>) -> ()
  return
}

func.func private @long_scatters() {
  %bins = stablehlo.constant dense<0.0> : tensor<1x2xf32>
  %at = stablehlo.constant dense<0> : tensor<200000x1xi32>
  %x = stablehlo.constant dense<0.1> : tensor<200000x2xf32>
  %0 = "stablehlo.scatter"(%bins, %at, %x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<1x2xf32>, tensor<200000x1xi32>, tensor<200000x2xf32>) -> tensor<1x2xf32>
  %1 = stablehlo.reshape %0 : (tensor<1x2xf32>) -> tensor<2xf32>
  call @is_20000(%1) : (tensor<2xf32>) -> ()

  // Every window holds elements 63 and 64, though no start has more than 1,000 windows.
  %line = stablehlo.constant dense<0.0> : tensor<128xf32>
  %numbers = stablehlo.iota dim = 0 : tensor<64000x1xi32>
  %period = stablehlo.constant dense<64> : tensor<64000x1xi32>
  %starts = stablehlo.remainder %numbers, %period : tensor<64000x1xi32>
  %windows = stablehlo.constant dense<0.1> : tensor<64000x65xf32>
  %2 = "stablehlo.scatter"(%line, %starts, %windows) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<128xf32>, tensor<64000x1xi32>, tensor<64000x65xf32>) -> tensor<128xf32>
  %3 = stablehlo.slice %2 [63:65] : (tensor<128xf32>) -> tensor<2xf32>
  %expected = stablehlo.constant dense<6400.0> : tensor<2xf32>
  check.expect_close %3, %expected, max_ulp_difference = 1000 : tensor<2xf32>, tensor<2xf32>
  return
}

func.func private @long_products() {
  %x = stablehlo.constant dense<0.1> : tensor<200000x2xf32>
  %ones = stablehlo.constant dense<1.0> : tensor<200000xf32>
  %0 = stablehlo.dot_general %ones, %x, contracting_dims = [0] x [0]
      : (tensor<200000xf32>, tensor<200000x2xf32>) -> tensor<2xf32>
  call @is_20000(%0) : (tensor<2xf32>) -> ()

  %signal = stablehlo.reshape %x : (tensor<200000x2xf32>) -> tensor<1x200000x2xf32>
  %filters = stablehlo.constant dense<1.0> : tensor<200000x1x2xf32>
  %1 = stablehlo.convolution(%signal, %filters) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      window = {} {feature_group_count = 2 : i64, batch_group_count = 1 : i64}
      : (tensor<1x200000x2xf32>, tensor<200000x1x2xf32>) -> tensor<1x1x2xf32>
  %2 = stablehlo.reshape %1 : (tensor<1x1x2xf32>) -> tensor<2xf32>
  call @is_20000(%2) : (tensor<2xf32>) -> ()
  return
}

func.func private @the_algorithm_of_a_dot() {
  %x = stablehlo.constant dense<[33554432.0, 1.0, -33554432.0]> : tensor<3xf32>
  %ones = stablehlo.constant dense<1.0> : tensor<3xf32>
  %0 = stablehlo.dot_general %x, %ones, contracting_dims = [0] x [0], algorithm = <
      lhs_precision_type = f64, rhs_precision_type = f64, accumulation_type = f64,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
      allow_imprecise_accumulation = false> : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  check.expect_eq_const %0, dense<1.0> : tensor<f32>

  // A less precise algorithm is exceeded: 257 is not rounded to bf16's 256.
  %y = stablehlo.constant dense<[257.0, 0.0, 0.0]> : tensor<3xf32>
  %1 = stablehlo.dot_general %y, %ones, contracting_dims = [0] x [0], algorithm = <
      lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
      allow_imprecise_accumulation = false> : (tensor<3xf32>, tensor<3xf32>) -> tensor<f32>
  check.expect_eq_const %1, dense<257.0> : tensor<f32>
  return
}
