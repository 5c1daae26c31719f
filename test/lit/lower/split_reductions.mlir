// RUN: tinyhlo-opt %s --hlo-split-reductions | FileCheck %s
// RUN: tinyhlo-run %s --no-fold
// RUN: tinyhlo-run %s --no-fold --backend=interp

// CHECK-LABEL: @argmax(
// CHECK: applies stablehlo.maximum
// CHECK: applies stablehlo.minimum
func.func private @argmax(%x: tensor<5x3xf32>) -> tensor<5xi32> {
  %iota = stablehlo.iota dim = 1 : tensor<5x3xi32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %0:2 = stablehlo.reduce(%x init: %lowest), (%iota init: %zero) across dimensions = [1] : (tensor<5x3xf32>, tensor<5x3xi32>, tensor<f32>, tensor<i32>) -> (tensor<5xf32>, tensor<5xi32>)
   reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
    %greater = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %nan = stablehlo.compare NE, %a, %a : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %wins = stablehlo.or %greater, %nan : tensor<i1>
    %equal = stablehlo.compare EQ, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %earlier = stablehlo.compare LT, %i, %j : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %tie = stablehlo.and %equal, %earlier : tensor<i1>
    %stays = stablehlo.or %wins, %tie : tensor<i1>
    %value = stablehlo.select %wins, %a, %b : tensor<i1>, tensor<f32>
    %index = stablehlo.select %stays, %i, %j : tensor<i1>, tensor<i32>
    stablehlo.return %value, %index : tensor<f32>, tensor<i32>
  }
  return %0#1 : tensor<5xi32>
}

// CHECK-LABEL: @long_sum(
// CHECK: stablehlo.reshape {{.*}} -> tensor<32x12500xi32>
// CHECK: across dimensions = [1]
// CHECK: across dimensions = [0]
func.func private @long_sum(%x: tensor<400000xi32>, %init: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0] : (tensor<400000xi32>, tensor<i32>) -> tensor<i32>
  return %0 : tensor<i32>
}

func.func @main() {
  // A tie, a NaN, only the initial value, zeros of both signs, and a plain row.
  %x = stablehlo.constant dense<[[1.0, 7.0, 7.0], [0x7F800000, 0x7FC00000, 0x7FC00000], [0xFF800000, 0xFF800000, 0xFF800000], [-1.0, -0.0, 0.0], [1.0, 2.0, 3.0]]> : tensor<5x3xf32>
  %positions = call @argmax(%x) : (tensor<5x3xf32>) -> tensor<5xi32>
  check.expect_eq_const %positions, dense<[1, 1, 0, 1, 2]> : tensor<5xi32>

  // The initial value counts once: 5 + 399999 * 400000 / 2, wrapped.
  %iota = stablehlo.iota dim = 0 : tensor<400000xi32>
  %five = stablehlo.constant dense<5> : tensor<i32>
  %sum = call @long_sum(%iota, %five) : (tensor<400000xi32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %sum, dense<-1604578619> : tensor<i32>
  return
}

// CHECK-LABEL: @groups(
// CHECK: %[[ROWS:.*]] = stablehlo.reduce(%arg0 {{.*}} dimensions = [0] {{.*}} -> tensor<4x8xf32>
// CHECK-NEXT: stablehlo.reduce(%[[ROWS]] init: %arg1) {{.*}} dimensions = [1]
func.func @groups(%x: tensor<256x4x8xf32>, %init: tensor<f32>) -> tensor<4xf32> {
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0, 2] : (tensor<256x4x8xf32>, tensor<f32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
