// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%m: tensor<2x3xf32>) {
  // CHECK: "stablehlo.sort"(%{{.*}}) <{dimension = -2 : i64, is_stable = true}> ({
  // CHECK: }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %0 = "stablehlo.sort"(%m) <{dimension = -2 : i64, is_stable = true}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.compare  LT, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dimension_range(%v: tensor<4xf32>) {
  // expected-error @+1 {{dimension is 1, which is outside [-1, 1) (sort_c4)}}
  %0 = "stablehlo.sort"(%v) <{dimension = 1 : i64}> ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.compare  LT, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @comparator(%v: tensor<4xf32>) {
  // expected-error @+1 {{results must be (tensor<i1>), but are (tensor<f32>) (sort_c5)}}
  %0 = "stablehlo.sort"(%v) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %r = stablehlo.add %x, %y : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}
