// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s

func.func @valid(%v: tensor<4xf32>, %n: tensor<4xi32>) {
  // CHECK: check.expect_eq %{{.*}}, %{{.*}} : tensor<4xf32>
  check.expect_eq %v, %v : tensor<4xf32>
  // CHECK: check.expect_almost_eq %{{.*}}, %{{.*}}, tolerance = 5.000000e-01 : tensor<4xf32>
  check.expect_almost_eq %v, %v, tolerance = 5.000000e-01 : tensor<4xf32>
  // CHECK: check.expect_close %{{.*}}, %{{.*}}, max_ulp_difference = 18446744073709551615, min_ulp_difference = 2 : tensor<4xf32>, tensor<4xf32>
  check.expect_close %v, %v, max_ulp_difference = 18446744073709551615, min_ulp_difference = 2 : tensor<4xf32>, tensor<4xf32>
  // CHECK: check.expect_eq_const %{{.*}}, dense<7> : tensor<4xi32>
  check.expect_eq_const %n, dense<7> : tensor<4xi32>
  // CHECK: interpreter.probe %{{.*}}, probe_id = "first" : tensor<4xf32>
  %4 = interpreter.probe %v, probe_id = "first" : tensor<4xf32>
  return
}

// -----

func.func @types_differ(%v: tensor<4xf32>) {
  // expected-error @+1 {{compares a tensor<4xf32> with a tensor<4xi32>}}
  check.expect_eq_const %v, dense<7> : tensor<4xi32>
  return
}
