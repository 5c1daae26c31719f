// RUN: tinyhlo-opt %s --hlo-unroll | FileCheck %s

// CHECK-LABEL: @three_rounds(
// CHECK-NOT: stablehlo.while
// CHECK-COUNT-3: stablehlo.tanh
// CHECK-NOT: stablehlo.tanh
func.func @three_rounds(%x: tensor<100000xf32>) -> tensor<100000xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %0:2 = stablehlo.while(%y = %x, %i = %one) : tensor<100000xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %z = stablehlo.tanh %y : tensor<100000xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %z, %next : tensor<100000xf32>, tensor<i32>
  }
  return %0#0 : tensor<100000xf32>
}

// CHECK-LABEL: @would_not_fuse(
// CHECK: stablehlo.while
func.func @would_not_fuse(%x: tensor<100000xf32>) -> tensor<100000xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %four = stablehlo.constant dense<4> : tensor<i32>
  %0:2 = stablehlo.while(%y = %x, %i = %one) : tensor<100000xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %four : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %z = stablehlo.reverse %y, dims = [0] : tensor<100000xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %z, %next : tensor<100000xf32>, tensor<i32>
  }
  return %0#0 : tensor<100000xf32>
}
