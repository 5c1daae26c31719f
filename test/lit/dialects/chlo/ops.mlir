// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s

func.func @valid(%v: tensor<4xf32>,
                 %d: tensor<?x3xf32>,
                 %f: tensor<3xf32>,
                 %w: tensor<3x4xf32>,
                 %b: tensor<4xi1>,
                 %s: tensor<f32>,
                 %u: tensor<5x3xf32>,
                 %g: tensor<2x4x3xf32>,
                 %sh: tensor<2xi64>,
                 %m: tensor<2x3xf32>) {
  // CHECK: chlo.erf %{{.*}} : tensor<4xf32> -> tensor<4xf32>
  %0 = chlo.erf %v : tensor<4xf32> -> tensor<4xf32>
  // CHECK: chlo.is_inf %{{.*}} : tensor<4xf32> -> tensor<4xi1>
  %1 = chlo.is_inf %v : tensor<4xf32> -> tensor<4xi1>
  // CHECK: chlo.zeta %{{.*}}, %{{.*}} : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  %2 = chlo.zeta %v, %v : tensor<4xf32>, tensor<4xf32> -> tensor<4xf32>
  // CHECK: chlo.broadcast_add %{{.*}}, %{{.*}} : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?x3xf32>
  %3 = chlo.broadcast_add %d, %f : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?x3xf32>
  // CHECK: chlo.broadcast_compare %{{.*}}, %{{.*}} {broadcast_dimensions = array<i64: 0>, comparison_direction = #chlo<comparison_direction GE>} : (tensor<3x4xf32>, tensor<3xf32>) -> tensor<3x4xi1>
  %4 = chlo.broadcast_compare %w, %f {broadcast_dimensions = array<i64: 0>, comparison_direction = #chlo<comparison_direction GE>} : (tensor<3x4xf32>, tensor<3xf32>) -> tensor<3x4xi1>
  // CHECK: chlo.broadcast_select %{{.*}}, %{{.*}}, %{{.*}} : (tensor<4xi1>, tensor<3x4xf32>, tensor<f32>) -> tensor<3x4xf32>
  %5 = chlo.broadcast_select %b, %w, %s : (tensor<4xi1>, tensor<3x4xf32>, tensor<f32>) -> tensor<3x4xf32>
  // CHECK: chlo.top_k(%{{.*}}, k = 2) : tensor<3x4xf32> -> (tensor<3x2xf32>, tensor<3x2xi32>)
  %6:2 = chlo.top_k(%w, k = 2) : tensor<3x4xf32> -> (tensor<3x2xf32>, tensor<3x2xi32>)
  // CHECK: "chlo.ragged_dot"(%{{.*}}, %{{.*}}, %{{.*}}) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [2], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<5x3xf32>, tensor<2x4x3xf32>, tensor<2xi64>) -> tensor<5x4xf32>
  %7 = "chlo.ragged_dot"(%u, %g, %sh) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [2], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}> : (tensor<5x3xf32>, tensor<2x4x3xf32>, tensor<2xi64>) -> tensor<5x4xf32>
  // CHECK: chlo.scan(%{{.*}}) inits(%{{.*}}) dimension = 0 {
  // CHECK: } : (tensor<2x3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>)
  %8:2 = chlo.scan(%m) inits(%f) dimension = 0 {
  ^bb0(%x: tensor<3xf32>, %y: tensor<3xf32>):
    stablehlo.return %y, %x : tensor<3xf32>, tensor<3xf32>
  } : (tensor<2x3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>)
  return
}

// -----

func.func @no_common_shape(%m: tensor<2x3xf32>, %v: tensor<4xf32>) {
  // expected-error @+1 {{cannot broadcast tensor<2x3xf32> and tensor<4xf32> to one shape}}
  %0 = chlo.broadcast_add %m, %v : (tensor<2x3xf32>, tensor<4xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @k_too_large(%v: tensor<4xf32>) {
  // expected-error @+1 {{cannot take k = 5 elements}}
  %0:2 = chlo.top_k(%v, k = 5) : tensor<4xf32> -> (tensor<4xf32>, tensor<4xi32>)
  return
}
