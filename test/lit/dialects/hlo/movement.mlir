// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%v: tensor<4xf32>,
                 %m: tensor<2x3xf32>,
                 %bd: tensor<?x3xf32, #stablehlo.bounds<4, ?>>,
                 %u: tensor<5x3xf32>,
                 %s: tensor<f32>) {
  // CHECK: stablehlo.constant dense<[1, 2]> : tensor<2xi64>
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi64>
  // CHECK: stablehlo.iota dim = 1 : tensor<2x3xf32>
  %1 = stablehlo.iota dim = 1 : tensor<2x3xf32>
  // CHECK: stablehlo.broadcast %{{.*}}, sizes = [2] : (tensor<4xf32>) -> tensor<2x4xf32>
  %2 = stablehlo.broadcast %v, sizes = [2] : (tensor<4xf32>) -> tensor<2x4xf32>
  // CHECK: stablehlo.broadcast_in_dim %{{.*}}, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x5x2xf32>
  %3 = stablehlo.broadcast_in_dim %m, dims = [2, 0] : (tensor<2x3xf32>) -> tensor<3x5x2xf32>
  // CHECK: stablehlo.reshape %{{.*}} : (tensor<2x3xf32>) -> tensor<6xf32>
  %4 = stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<6xf32>
  // CHECK: stablehlo.transpose %{{.*}}, dims = [1, 0] : (tensor<?x3xf32, #stablehlo.bounds<4, ?>>) -> tensor<3x?xf32, #stablehlo.bounds<?, 4>>
  %5 = stablehlo.transpose %bd, dims = [1, 0] : (tensor<?x3xf32, #stablehlo.bounds<4, ?>>) -> tensor<3x?xf32, #stablehlo.bounds<?, 4>>
  // CHECK: stablehlo.reverse %{{.*}}, dims = [1] : tensor<2x3xf32>
  %6 = stablehlo.reverse %m, dims = [1] : tensor<2x3xf32>
  // CHECK: stablehlo.concatenate %{{.*}}, %{{.*}}, dim = 0 : (tensor<2x3xf32>, tensor<5x3xf32>) -> tensor<7x3xf32>
  %7 = stablehlo.concatenate %m, %u, dim = 0 : (tensor<2x3xf32>, tensor<5x3xf32>) -> tensor<7x3xf32>
  // CHECK: stablehlo.pad %{{.*}}, %{{.*}}, low = [-1], high = [2], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
  %8 = stablehlo.pad %v, %s, low = [-1], high = [2], interior = [1] : (tensor<4xf32>, tensor<f32>) -> tensor<8xf32>
  return
}

// -----

func.func @broadcast_size(%v: tensor<4xf32>) {
  // expected-error @+1 {{cannot broadcast dimension 0 of tensor<4xf32> to dimension 1 of tensor<2x3xf32>}}
  %0 = stablehlo.broadcast_in_dim %v, dims = [1] : (tensor<4xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @element_count(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{(reshape_c2)}}
  %0 = stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @not_a_permutation(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{permutation = [1, 1] has 1 twice (transpose_c2)}}
  %0 = stablehlo.transpose %m, dims = [1, 1] : (tensor<2x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @sum_of_bounds(%bd: tensor<?x3xf32, #stablehlo.bounds<4, ?>>, %m: tensor<2x3xf32>) {
  // expected-error @+1 {{states the result types (tensor<7x3xf32>)}}
  %0 = stablehlo.concatenate %bd, %m, dim = 0 : (tensor<?x3xf32, #stablehlo.bounds<4, ?>>, tensor<2x3xf32>) -> tensor<7x3xf32>
  return
}

// -----

func.func @overflowing_pad(%v: tensor<4xf32>, %s: tensor<f32>) {
  // expected-error @+1 {{makes dimension 0 negative or too large (pad_c4)}}
  %0 = stablehlo.pad %v, %s, low = [0], high = [0], interior = [9223372036854775807] : (tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  return
}
