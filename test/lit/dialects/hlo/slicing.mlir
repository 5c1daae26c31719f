// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%w: tensor<3x4xf32>, %i: tensor<i32>, %s: tensor<f32>, %m: tensor<2x3xf32>) {
  // CHECK: stablehlo.slice %{{.*}} [1:3, 0:4:3] : (tensor<3x4xf32>) -> tensor<2x2xf32>
  %0 = stablehlo.slice %w [1:3, 0:4:3] : (tensor<3x4xf32>) -> tensor<2x2xf32>
  // CHECK: stablehlo.dynamic_slice %{{.*}}, %{{.*}}, %{{.*}}, sizes = [2, 3] : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  %1 = stablehlo.dynamic_slice %w, %i, %i, sizes = [2, 3] : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  // CHECK: stablehlo.dynamic_slice %{{.*}}, sizes = [] : (tensor<f32>) -> tensor<f32>
  %2 = stablehlo.dynamic_slice %s, sizes = [] : (tensor<f32>) -> tensor<f32>
  // CHECK: stablehlo.dynamic_update_slice %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}} : (tensor<3x4xf32>, tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  %3 = stablehlo.dynamic_update_slice %w, %m, %i, %i : (tensor<3x4xf32>, tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @past_the_end(%v: tensor<4xf32>) {
  // expected-error @+1 {{2:5 is not a range within dimension 0 of tensor<4xf32> (slice_c3)}}
  %0 = stablehlo.slice %v [2:5] : (tensor<4xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @too_few_starts(%w: tensor<3x4xf32>, %i: tensor<i32>) {
  // expected-error @+1 {{has 1 start indices for an operand of rank 2}}
  %0 = stablehlo.dynamic_slice %w, %i, sizes = [2, 3] : (tensor<3x4xf32>, tensor<i32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @large_update(%m: tensor<2x3xf32>, %w: tensor<3x4xf32>, %i: tensor<i32>) {
  // expected-error @+1 {{a slice of the shape [3, 4] does not fit in tensor<2x3xf32>}}
  %0 = stablehlo.dynamic_update_slice %m, %w, %i, %i : (tensor<2x3xf32>, tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return
}
