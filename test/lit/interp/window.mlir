// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// reduce_window and select_and_scatter.

func.func @main() {
  call @padding_and_holes_hold_the_init_value() : () -> ()
  call @the_first_of_equals_is_selected() : () -> ()
  return
}

func.func private @padding_and_holes_hold_the_init_value() {
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = stablehlo.constant dense<100> : tensor<i32>
  %2 = "stablehlo.reduce_window"(%0, %1) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %r = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 2>, base_dilations = array<i64: 2>,
      padding = dense<[[2, 0]]> : tensor<1x2xi64>} : (tensor<2xi32>, tensor<i32>) -> tensor<4xi32>
  check.expect_eq_const %2, dense<[300, 201, 201, 202]> : tensor<4xi32>
  %3 = "stablehlo.reduce_window"(%0, %1) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %r = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {window_dimensions = array<i64: 3>} : (tensor<2xi32>, tensor<i32>) -> tensor<0xi32>
  check.expect_eq_const %3, dense<> : tensor<0xi32>
  return
}

func.func private @the_first_of_equals_is_selected() {
  %0 = stablehlo.constant dense<[-5.0, -1.0, -1.0]> : tensor<3xf32>
  %1 = stablehlo.constant dense<[1.0, 10.0, 100.0]> : tensor<3xf32>
  %2 = stablehlo.constant dense<0.5> : tensor<f32>
  %3 = "stablehlo.select_and_scatter"(%0, %1, %2) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %r : tensor<i1>
  }, {
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>}
        : (tensor<3xf32>, tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_eq_const %3, dense<[1.5, 110.5, 0.5]> : tensor<3xf32>
  return
}
