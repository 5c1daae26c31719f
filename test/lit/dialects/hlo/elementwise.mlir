// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%v: tensor<4xf32>,
                 %m: tensor<2x3xf32>,
                 %d: tensor<?x3xf32>,
                 %z: tensor<4xcomplex<f32>>,
                 %p: tensor<i1>,
                 %s: tensor<f32>) {
  // CHECK: stablehlo.add %{{.*}}, %{{.*}} : tensor<4xf32>
  %0 = stablehlo.add %v, %v : tensor<4xf32>
  // CHECK: stablehlo.multiply %{{.*}}, %{{.*}} : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x3xf32>
  %1 = stablehlo.multiply %m, %d : (tensor<2x3xf32>, tensor<?x3xf32>) -> tensor<2x3xf32>
  // CHECK: stablehlo.abs %{{.*}} : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  %2 = stablehlo.abs %z : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  // CHECK: stablehlo.complex %{{.*}}, %{{.*}} : tensor<4xcomplex<f32>>
  %3 = stablehlo.complex %v, %v : tensor<4xcomplex<f32>>
  // CHECK: stablehlo.compare  LT, %{{.*}}, %{{.*}},  TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %4 = stablehlo.compare  LT, %v, %v,  TOTALORDER : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  // CHECK: stablehlo.select %{{.*}}, %{{.*}}, %{{.*}} : tensor<i1>, tensor<4xf32>
  %5 = stablehlo.select %p, %v, %v : tensor<i1>, tensor<4xf32>
  // CHECK: stablehlo.clamp %{{.*}}, %{{.*}}, %{{.*}} : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  %6 = stablehlo.clamp %s, %v, %s : (tensor<f32>, tensor<4xf32>, tensor<f32>) -> tensor<4xf32>
  // CHECK: stablehlo.convert %{{.*}} : (tensor<4xf32>) -> tensor<4xi32>
  %7 = stablehlo.convert %v : (tensor<4xf32>) -> tensor<4xi32>
  // CHECK: stablehlo.bitcast_convert %{{.*}} : (tensor<4xf32>) -> tensor<4x4xui8>
  %8 = stablehlo.bitcast_convert %v : (tensor<4xf32>) -> tensor<4x4xui8>
  // CHECK: stablehlo.reduce_precision %{{.*}}, format = e5m10 : tensor<4xf32>
  %9 = stablehlo.reduce_precision %v, format = e5m10 : tensor<4xf32>
  // CHECK: stablehlo.exponential %{{.*}} {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  %10 = stablehlo.exponential %v {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<4xf32>
  return
}

// -----

func.func @mixed_elements(%v: tensor<4xf32>, %n: tensor<4xi32>) {
  // expected-error @+1 {{to have one element type (add_c1)}}
  %0 = stablehlo.add %v, %n : (tensor<4xf32>, tensor<4xi32>) -> tensor<4xf32>
  return
}

// -----

func.func @bits_of_floats(%v: tensor<4xf32>) {
  // expected-error @+1 {{must be a ranked tensor of booleans or integers, but is tensor<4xf32>}}
  %0 = stablehlo.and %v, %v : tensor<4xf32>
  return
}

// -----

func.func @beyond_the_bound(%bd: tensor<?x3xf32, #stablehlo.bounds<4, ?>>) {
  // expected-error @+1 {{states the result types (tensor<5x3xf32>)}}
  %0 = stablehlo.negate %bd : (tensor<?x3xf32, #stablehlo.bounds<4, ?>>) -> tensor<5x3xf32>
  return
}

// -----

func.func @predicate_shape(%b: tensor<4xi1>, %m: tensor<2x3xf32>) {
  // expected-error @+1 {{(select_c1)}}
  %0 = stablehlo.select %b, %m, %m : tensor<4xi1>, tensor<2x3xf32>
  return
}

// -----

func.func @regrouping(%v: tensor<4xf32>) {
  // expected-error @+1 {{cannot regroup tensor<4xf32> into elements of 64 bits}}
  %0 = stablehlo.bitcast_convert %v : (tensor<4xf32>) -> tensor<f64>
  return
}

// -----

func.func @no_exponent(%v: tensor<4xf32>) {
  // expected-error @+1 {{exponent_bits must be positive, but is 0}}
  %0 = stablehlo.reduce_precision %v, format = e0m3 : tensor<4xf32>
  return
}
