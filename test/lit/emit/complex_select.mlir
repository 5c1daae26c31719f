// gcc 12 gets this loop wrong on AVX if it may move the loads of both parts under the condition.
// RUN: tinyhlo-run %s --backend=cc --no-cache \
// RUN:   --input='dense<[[0, 0, 1, 0], [0, 0, 1, 1], [0, 1, 0, 0], [1, 1, 0, 1]]> : tensor<4x4xi1>' \
// RUN:   --input='dense<[[(1.0, 0.0), (2.0, 0.0), (3.0, 0.0), (4.0, 0.0)], [(5.0, 0.0), (6.0, 0.0), (7.0, 0.0), (8.0, 0.0)], [(9.0, 0.0), (10.0, 0.0), (11.0, 0.0), (12.0, 0.0)], [(13.0, 0.0), (14.0, 0.0), (15.0, 0.0), (16.0, 0.0)]]> : tensor<4x4xcomplex<f64>>' \
// RUN:   | FileCheck %s

// CHECK: dense<[(1.500000e+01,0.000000e+00), (8.000000e+00,0.000000e+00), (2.600000e+01,0.000000e+00), (1.600000e+01,0.000000e+00)]>
func.func @main(%drops: tensor<4x4xi1>, %x: tensor<4x4xcomplex<f64>>) -> tensor<4xcomplex<f64>> {
  %zeros = stablehlo.constant dense<(0.0, 0.0)> : tensor<4x4xcomplex<f64>>
  %zero = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f64>>
  %chosen = stablehlo.select %drops, %zeros, %x : tensor<4x4xi1>, tensor<4x4xcomplex<f64>>
  %sums = stablehlo.reduce(%chosen init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4x4xcomplex<f64>>, tensor<complex<f64>>) -> tensor<4xcomplex<f64>>
  return %sums : tensor<4xcomplex<f64>>
}
