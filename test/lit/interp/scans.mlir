// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc
// RUN: tinyhlo-opt %s --hlo-expand-scans | FileCheck %s --implicit-check-not=reduce_window

// Cumulative ops that no kernel scans. Window by window, the first would take 10^10 steps.

func.func @main() {
  call @booleans() : () -> ()
  call @complex_numbers_in_reverse() : () -> ()
  call @two_operands_keep_their_order() : () -> ()
  call @padding_holds_the_init_value() : () -> ()
  return
}

// CHECK-LABEL: func.func private @booleans
// CHECK: stablehlo.while
// CHECK: stablehlo.or {{.*}} : tensor<1x{{[0-9]+}}xi1>
func.func private @booleans() {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %places = stablehlo.iota dim = 0 : tensor<100003xi32>
  %place = stablehlo.constant dense<50001> : tensor<100003xi32>
  %x = stablehlo.compare EQ, %places, %place : (tensor<100003xi32>, tensor<100003xi32>) -> tensor<100003xi1>
  %0 = "stablehlo.reduce_window"(%x, %no) ({
  ^bb0(%a: tensor<i1>, %b: tensor<i1>):
    %r = stablehlo.or %a, %b : tensor<i1>
    stablehlo.return %r : tensor<i1>
  }) {window_dimensions = array<i64: 100003>, padding = dense<[[100002, 0]]> : tensor<1x2xi64>}
      : (tensor<100003xi1>, tensor<i1>) -> tensor<100003xi1>
  %expected = stablehlo.compare GE, %places, %place : (tensor<100003xi32>, tensor<100003xi32>) -> tensor<100003xi1>
  check.expect_eq %0, %expected : tensor<100003xi1>
  return
}

// The powers of i.
func.func private @complex_numbers_in_reverse() {
  %one = stablehlo.constant dense<(1.0, 0.0)> : tensor<complex<f32>>
  %x = stablehlo.constant dense<(0.0, 1.0)> : tensor<1001xcomplex<f32>>
  %0 = "stablehlo.reduce_window"(%x, %one) ({
  ^bb0(%a: tensor<complex<f32>>, %b: tensor<complex<f32>>):
    %r = stablehlo.multiply %a, %b : tensor<complex<f32>>
    stablehlo.return %r : tensor<complex<f32>>
  }) {window_dimensions = array<i64: 1001>, padding = dense<[[0, 1000]]> : tensor<1x2xi64>}
      : (tensor<1001xcomplex<f32>>, tensor<complex<f32>>) -> tensor<1001xcomplex<f32>>
  %1 = stablehlo.slice %0 [0:3] : (tensor<1001xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_almost_eq_const %1, dense<[(0.0, 1.0), (1.0, 0.0), (0.0, -1.0)]> : tensor<3xcomplex<f32>>
  return
}

// Carries forward the latest value that is marked, which is every hundredth.
func.func private @two_operands_keep_their_order() {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %x = stablehlo.iota dim = 0 : tensor<2000xi32>
  %period = stablehlo.constant dense<100> : tensor<2000xi32>
  %since = stablehlo.remainder %x, %period : tensor<2000xi32>
  %expected = stablehlo.subtract %x, %since : tensor<2000xi32>
  %marks = stablehlo.compare EQ, %x, %expected : (tensor<2000xi32>, tensor<2000xi32>) -> tensor<2000xi1>
  %0:2 = "stablehlo.reduce_window"(%x, %marks, %zero, %no) ({
  ^bb0(%a: tensor<i32>, %a_is_marked: tensor<i1>, %b: tensor<i32>, %b_is_marked: tensor<i1>):
    %r = stablehlo.select %b_is_marked, %b, %a : tensor<i1>, tensor<i32>
    %is_marked = stablehlo.or %a_is_marked, %b_is_marked : tensor<i1>
    stablehlo.return %r, %is_marked : tensor<i32>, tensor<i1>
  }) {window_dimensions = array<i64: 2000>, padding = dense<[[1999, 0]]> : tensor<1x2xi64>}
      : (tensor<2000xi32>, tensor<2000xi1>, tensor<i32>, tensor<i1>) -> (tensor<2000xi32>, tensor<2000xi1>)
  check.expect_eq %0#0, %expected : tensor<2000xi32>
  return
}

// Window k holds k + 1 tens and 99 - k ones of padding, and starts from 1.
func.func private @padding_holds_the_init_value() {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %x = stablehlo.constant dense<10> : tensor<100xi32>
  %0 = "stablehlo.reduce_window"(%x, %one) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %r = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 100>, padding = dense<[[99, 0]]> : tensor<1x2xi64>}
      : (tensor<100xi32>, tensor<i32>) -> tensor<100xi32>
  %1 = stablehlo.slice %0 [0:100:33] : (tensor<100xi32>) -> tensor<4xi32>
  check.expect_eq_const %1, dense<[110, 407, 704, 1001]> : tensor<4xi32>
  return
}
