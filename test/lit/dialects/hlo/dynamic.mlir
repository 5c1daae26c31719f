// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%f: tensor<3xf32>,
                 %sh: tensor<2xi64>,
                 %m: tensor<2x3xf32>,
                 %s: tensor<f32>,
                 %d: tensor<?x3xf32>,
                 %u: tensor<5x3xf32>,
                 %i: tensor<i32>) {
  // CHECK: stablehlo.dynamic_broadcast_in_dim %{{.*}}, %{{.*}}, dims = [1] : (tensor<3xf32>, tensor<2xi64>) -> tensor<?x3xf32>
  %0 = stablehlo.dynamic_broadcast_in_dim %f, %sh, dims = [1] : (tensor<3xf32>, tensor<2xi64>) -> tensor<?x3xf32>
  // CHECK: stablehlo.dynamic_iota %{{.*}}, dim = 0 : (tensor<2xi64>) -> tensor<?x3xf32>
  %1 = stablehlo.dynamic_iota %sh, dim = 0 : (tensor<2xi64>) -> tensor<?x3xf32>
  // CHECK: stablehlo.dynamic_reshape %{{.*}}, %{{.*}} : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x3xf32>
  %2 = stablehlo.dynamic_reshape %m, %sh : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x3xf32>
  // CHECK: stablehlo.dynamic_pad %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}} : (tensor<2x3xf32>, tensor<f32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x3xf32>
  %3 = stablehlo.dynamic_pad %m, %s, %sh, %sh, %sh : (tensor<2x3xf32>, tensor<f32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x3xf32>
  // CHECK: stablehlo.real_dynamic_slice %{{.*}}, %{{.*}}, %{{.*}}, %{{.*}} : (tensor<2x3xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x3xf32>
  %4 = stablehlo.real_dynamic_slice %m, %sh, %sh, %sh : (tensor<2x3xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x3xf32>
  // CHECK: stablehlo.get_dimension_size %{{.*}}, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  %5 = stablehlo.get_dimension_size %d, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
  // CHECK: stablehlo.set_dimension_size %{{.*}}, %{{.*}}, dim = 0 : (tensor<5x3xf32>, tensor<i32>) -> tensor<?x3xf32, #stablehlo.bounds<5, ?>>
  %6 = stablehlo.set_dimension_size %u, %i, dim = 0 : (tensor<5x3xf32>, tensor<i32>) -> tensor<?x3xf32, #stablehlo.bounds<5, ?>>
  return
}

// -----

func.func @constant_shape(%m: tensor<2x3xf32>) {
  %c = stablehlo.constant dense<[3, 2]> : tensor<2xi64>
  // expected-error @+1 {{give (tensor<3x2xf32>)}}
  %0 = stablehlo.dynamic_reshape %m, %c : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x3xf32>
  return
}

// -----

func.func @negative_size() {
  %c = stablehlo.constant dense<[-1, 3]> : tensor<2xi64>
  // expected-error @+1 {{must be at least 0, but are [-1, 3]}}
  %0 = stablehlo.dynamic_iota %c, dim = 0 : (tensor<2xi64>) -> tensor<?x3xf32>
  return
}

// -----

func.func @known_length(%sh: tensor<2xi64>, %m: tensor<2x3xf32>) {
  %one = stablehlo.constant dense<1> : tensor<2xi64>
  %size = stablehlo.constant dense<[1, 2]> : tensor<2xi64>
  %end = stablehlo.add %sh, %size : tensor<2xi64>
  // expected-error @+1 {{give (tensor<1x2xf32>)}}
  %0 = stablehlo.real_dynamic_slice %m, %sh, %end, %one : (tensor<2x3xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x3xf32>
  return
}

// -----

func.func @static_bound(%d: tensor<?x3xf32>) {
  // expected-error @+1 {{dimension 1 is static, so its bound must be '?'}}
  %0 = stablehlo.abs %d : (tensor<?x3xf32>) -> tensor<?x3xf32, #stablehlo.bounds<?, 3>>
  return
}
