// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%s: tensor<f32>, %sh: tensor<2xi64>) {
  // CHECK: stablehlo.rng %{{.*}}, %{{.*}}, %{{.*}}, distribution =  NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<?x3xf32>
  %0 = stablehlo.rng %s, %s, %sh, distribution =  NORMAL : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<?x3xf32>
  // CHECK: stablehlo.rng_bit_generator %{{.*}}, algorithm =  THREE_FRY : (tensor<2xi64>) -> (tensor<2xi64>, tensor<8xui32>)
  %1:2 = stablehlo.rng_bit_generator %sh, algorithm =  THREE_FRY : (tensor<2xi64>) -> (tensor<2xi64>, tensor<8xui32>)
  return
}

// -----

func.func @normal_integers(%i: tensor<i32>, %sh: tensor<2xi64>) {
  // expected-error @+1 {{(rng_c2)}}
  %0 = stablehlo.rng %i, %i, %sh, distribution = NORMAL : (tensor<i32>, tensor<i32>, tensor<2xi64>) -> tensor<2x2xi32>
  return
}
