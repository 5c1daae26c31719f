// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=interp
// RUN: tinyhlo-run %s --no-fold --split-input-file --backend=tcc
// RUN: tinyhlo-opt %s --split-input-file --hlo-to-loops=fold=false | FileCheck %s

// CHECK: call @th_rt_reduce_window
// CHECK: call @th_rt_select_and_scatter
// CHECK: call @th_rt_reduce_window
// CHECK: call @th_rt_select_and_scatter

// Sums of f16 in windows round once: 1 is half of the last place of 2048.
func.func @main() {
  %zero = stablehlo.constant dense<0.0> : tensor<f16>
  %0 = stablehlo.constant dense<[2048.0, 1.0, 1.0, 2.0, 1.0]> : tensor<5xf16>
  %sums = "stablehlo.reduce_window"(%0, %zero) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %sum = stablehlo.add %a, %b : tensor<f16>
    stablehlo.return %sum : tensor<f16>
  }) : (tensor<5xf16>, tensor<f16>) -> tensor<3xf16>
  check.expect_eq_const %sums, dense<[2050.0, 4.0, 4.0]> : tensor<3xf16>
  %peak = stablehlo.constant dense<[1.0, 2.0, 3.0, 2.0, 1.0]> : tensor<5xf16>
  %source = stablehlo.constant dense<[2048.0, 1.0, 1.0]> : tensor<3xf16>
  %1 = "stablehlo.select_and_scatter"(%peak, %source, %zero) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %keeps = stablehlo.compare GE, %a, %b : (tensor<f16>, tensor<f16>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%a: tensor<f16>, %b: tensor<f16>):
    %sum = stablehlo.add %a, %b : tensor<f16>
    stablehlo.return %sum : tensor<f16>
  }) : (tensor<5xf16>, tensor<3xf16>, tensor<f16>) -> tensor<5xf16>
  check.expect_eq_const %1, dense<[0.0, 0.0, 2050.0, 0.0, 0.0]> : tensor<5xf16>
  return
}

// -----

// Sums of bf16 in windows round once: 1 is half of the last place of 256.
func.func @main() {
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %0 = stablehlo.constant dense<[256.0, 1.0, 1.0, 2.0, 1.0]> : tensor<5xbf16>
  %sums = "stablehlo.reduce_window"(%0, %zero) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) : (tensor<5xbf16>, tensor<bf16>) -> tensor<3xbf16>
  check.expect_eq_const %sums, dense<[258.0, 4.0, 4.0]> : tensor<3xbf16>
  %peak = stablehlo.constant dense<[1.0, 2.0, 3.0, 2.0, 1.0]> : tensor<5xbf16>
  %source = stablehlo.constant dense<[256.0, 1.0, 1.0]> : tensor<3xbf16>
  %1 = "stablehlo.select_and_scatter"(%peak, %source, %zero) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %keeps = stablehlo.compare GE, %a, %b : (tensor<bf16>, tensor<bf16>) -> tensor<i1>
    stablehlo.return %keeps : tensor<i1>
  }, {
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %sum = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %sum : tensor<bf16>
  }) : (tensor<5xbf16>, tensor<3xbf16>, tensor<bf16>) -> tensor<5xbf16>
  check.expect_eq_const %1, dense<[0.0, 0.0, 258.0, 0.0, 0.0]> : tensor<5xbf16>
  return
}
