// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// reduce and map.

func.func @main() {
  call @widens_to_the_type_of_its_body() : () -> ()
  call @of_nothing_is_the_init_value() : () -> ()
  call @several_operands() : () -> ()
  call @maps() : () -> ()
  return
}

func.func private @widens_to_the_type_of_its_body() {
  %0 = stablehlo.constant dense<[[100, 100, 100], [1, 2, 3]]> : tensor<2x3xi8>
  %1 = stablehlo.constant dense<0> : tensor<i8>
  %2 = "stablehlo.reduce"(%0, %1) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %r = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {dimensions = array<i64: 1>} : (tensor<2x3xi8>, tensor<i8>) -> tensor<2xi32>
  check.expect_eq_const %2, dense<[300, 6]> : tensor<2xi32>
  return
}

func.func private @of_nothing_is_the_init_value() {
  %0 = stablehlo.constant dense<> : tensor<2x0xf32>
  %1 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %2 = "stablehlo.reduce"(%0, %1) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %r = stablehlo.maximum %a, %b : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {dimensions = array<i64: 1>} : (tensor<2x0xf32>, tensor<f32>) -> tensor<2xf32>
  check.expect_eq_const %2, dense<0xFF800000> : tensor<2xf32>
  return
}

func.func private @several_operands() {
  %0 = stablehlo.constant dense<[1.0, 7.0, 3.0]> : tensor<3xf32>
  %1 = stablehlo.constant dense<[0, 1, 2]> : tensor<3xi32>
  %2 = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %3 = stablehlo.constant dense<0> : tensor<i32>
  %4, %5 = "stablehlo.reduce"(%0, %1, %2, %3) ({
  ^bb0(%a: tensor<f32>, %i: tensor<i32>, %b: tensor<f32>, %j: tensor<i32>):
    %keeps = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %value = stablehlo.select %keeps, %a, %b : tensor<i1>, tensor<f32>
    %index = stablehlo.select %keeps, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %index : tensor<f32>, tensor<i32>
  }) {dimensions = array<i64: 0>}
        : (tensor<3xf32>, tensor<3xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
  check.expect_eq_const %4, dense<7.0> : tensor<f32>
  check.expect_eq_const %5, dense<1> : tensor<i32>
  return
}

func.func private @maps() {
  %0 = stablehlo.constant dense<[5, 7]> : tensor<2xi32>
  %1 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %2 = "stablehlo.map"(%0, %1) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %r = stablehlo.subtract %a, %b : tensor<i32>
    stablehlo.return %r : tensor<i32>
  }) {dimensions = array<i64: 0>} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %2, dense<[4, 5]> : tensor<2xi32>
  return
}
