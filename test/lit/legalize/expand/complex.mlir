// RUN: tinyhlo-opt --split-input-file --hlo-expand-complex %s -o %t
// RUN: FileCheck %s < %t
// RUN: not grep -E 'stablehlo.(add|multiply|compare|clamp|iota|dot_general|reduce).*complex' %t
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %t
// RUN: tinyhlo-run --split-input-file --no-fold %s

// CHECK-LABEL: @parts_cancel_between_ops
// CHECK-NOT: complex
// CHECK: return
func.func @parts_cancel_between_ops() {
  %x = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %i = stablehlo.constant dense<(0.0, 1.0)> : tensor<2xcomplex<f32>>
  %z = stablehlo.complex %x, %x : tensor<2xcomplex<f32>>
  %0 = stablehlo.multiply %z, %z : tensor<2xcomplex<f32>>
  %1 = stablehlo.add %0, %i : tensor<2xcomplex<f32>>
  %2 = stablehlo.imag %1 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  check.expect_eq_const %2, dense<[3.0, 9.0]> : tensor<2xf32>
  return
}

// -----

func.func @order() {
  %z = stablehlo.constant dense<[(1.0, 2.0), (1.0, 5.0), (0.0, 9.0)]> : tensor<3xcomplex<f32>>
  %w = stablehlo.constant dense<(1.0, 2.0)> : tensor<3xcomplex<f32>>
  %0 = stablehlo.compare GT, %z, %w : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xi1>
  check.expect_eq_const %0, dense<[false, true, false]> : tensor<3xi1>
  %1 = stablehlo.compare NE, %z, %w : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<3xi1>
  check.expect_eq_const %1, dense<[false, true, true]> : tensor<3xi1>
  %high = stablehlo.constant dense<(1.0, 3.0)> : tensor<complex<f32>>
  %2 = stablehlo.clamp %w, %z, %high : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>, tensor<complex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %2, dense<[(1.0, 2.0), (1.0, 3.0), (1.0, 2.0)]> : tensor<3xcomplex<f32>>
  return
}

// -----

// CHECK-LABEL: @sums_and_products
// CHECK-COUNT-4: stablehlo.dot_general
// CHECK-COUNT-2: applies stablehlo.add
func.func @sums_and_products() {
  %z = stablehlo.constant dense<[(1.0, 2.0), (3.0, -1.0)]> : tensor<2xcomplex<f32>>
  %0 = stablehlo.dot_general %z, %z, contracting_dims = [0] x [0] : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %0, dense<(5.0, -2.0)> : tensor<complex<f32>>
  %zero = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f32>>
  %1 = stablehlo.reduce(%z init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<2xcomplex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %1, dense<(4.0, 1.0)> : tensor<complex<f32>>
  %2 = stablehlo.iota dim = 0 : tensor<2xcomplex<f32>>
  check.expect_eq_const %2, dense<[(0.0, 0.0), (1.0, 0.0)]> : tensor<2xcomplex<f32>>
  return
}

// -----

func.func @convolution() {
  %x = stablehlo.constant dense<[[[(1.0, 2.0), (3.0, -1.0)]]]> : tensor<1x1x2xcomplex<f32>>
  %i = stablehlo.constant dense<(0.0, 1.0)> : tensor<1x1x2xcomplex<f32>>
  %0 = stablehlo.convolution(%x, %i) dim_numbers = [b, f, 0]x[o, i, 0]->[b, f, 0], window = {pad = [[1, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x1x2xcomplex<f32>>, tensor<1x1x2xcomplex<f32>>) -> tensor<1x1x2xcomplex<f32>>
  check.expect_eq_const %0, dense<[[[(-2.0, 1.0), (-1.0, 4.0)]]]> : tensor<1x1x2xcomplex<f32>>
  return
}
