// RUN: tinyhlo-opt %s --hlo-fuse | FileCheck %s
// RUN: tinyhlo-opt %s --hlo-fuse | tinyhlo-opt --hlo-fuse | FileCheck %s

// A value with a later user becomes a second result, and views of inputs stay outside.
// CHECK-LABEL: @two_results(
// CHECK: %[[BIAS:.*]] = stablehlo.broadcast_in_dim
// CHECK-NEXT: %[[FUSED:.*]]:2 = tinyhlo.fusion(%arg0, %[[BIAS]])
// CHECK: stablehlo.add
// CHECK-NEXT: stablehlo.reshape
// CHECK-NEXT: stablehlo.tanh
// CHECK-NEXT: tinyhlo.yield
// CHECK: return %[[FUSED]]#0, %[[FUSED]]#1
func.func @two_results(%x: tensor<4x8xf32>, %b: tensor<8xf32>) -> (tensor<4x8xf32>, tensor<32xf32>) {
  %bias = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<8xf32>) -> tensor<4x8xf32>
  %sum = stablehlo.add %x, %bias : tensor<4x8xf32>
  %flat = stablehlo.reshape %sum : (tensor<4x8xf32>) -> tensor<32xf32>
  %y = stablehlo.tanh %flat : tensor<32xf32>
  return %sum, %y : tensor<4x8xf32>, tensor<32xf32>
}

// CHECK-LABEL: @softmax(
// CHECK: tinyhlo.fusion
// CHECK: stablehlo.exponential
// CHECK-NEXT: stablehlo.reduce
// CHECK-NEXT: stablehlo.broadcast_in_dim
// CHECK-NEXT: stablehlo.divide
// CHECK-NOT: tinyhlo.fusion
func.func @softmax(%x: tensor<6x8xf32>, %zero: tensor<f32>) -> tensor<6x8xf32> {
  %exp = stablehlo.exponential %x : tensor<6x8xf32>
  %sum = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<6x8xf32>, tensor<f32>) -> tensor<6xf32>
  %wide = stablehlo.broadcast_in_dim %sum, dims = [0] : (tensor<6xf32>) -> tensor<6x8xf32>
  %y = stablehlo.divide %exp, %wide : tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}

// A sum of columns is complete only after the last row, so it ends its fusion.
// CHECK-LABEL: @columns(
// CHECK: %[[FIRST:.*]]:2 = tinyhlo.fusion
// CHECK: stablehlo.exponential
// CHECK-NEXT: stablehlo.reduce
// CHECK: stablehlo.broadcast_in_dim %[[FIRST]]#1
// CHECK-NEXT: tinyhlo.fusion(%[[FIRST]]#0,
func.func @columns(%x: tensor<6x8xf32>, %zero: tensor<f32>) -> tensor<6x8xf32> {
  %exp = stablehlo.exponential %x : tensor<6x8xf32>
  %sum = stablehlo.reduce(%exp init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<6x8xf32>, tensor<f32>) -> tensor<8xf32>
  %wide = stablehlo.broadcast_in_dim %sum, dims = [1] : (tensor<8xf32>) -> tensor<6x8xf32>
  %y = stablehlo.divide %exp, %wide : tensor<6x8xf32>
  return %y : tensor<6x8xf32>
}

// CHECK-LABEL: @user_in_between(
// CHECK: tinyhlo.fusion
// CHECK: stablehlo.exponential
// CHECK-NEXT: tinyhlo.yield
// CHECK: stablehlo.transpose
// CHECK-NEXT: tinyhlo.fusion
func.func @user_in_between(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %exp = stablehlo.exponential %x : tensor<8x8xf32>
  %mirrored = stablehlo.transpose %exp, dims = [1, 0] : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = stablehlo.add %exp, %mirrored : tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}

// CHECK-LABEL: @epilogue(
// CHECK: tinyhlo.fusion
// CHECK: stablehlo.dot_general
// CHECK-NEXT: stablehlo.add
// CHECK-NEXT: stablehlo.maximum
func.func @epilogue(%x: tensor<8x8xf32>, %floor: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %product = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
  %sum = stablehlo.add %product, %x : tensor<8x8xf32>
  %y = stablehlo.maximum %sum, %floor : tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}

// CHECK-LABEL: @no_epilogue(
// CHECK-NEXT: stablehlo.dot_general
// CHECK-NEXT: tinyhlo.fusion
func.func @no_epilogue(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %product = stablehlo.dot_general %x, %x, contracting_dims = [1] x [0] : (tensor<8x8xf32>, tensor<8x8xf32>) -> tensor<8x8xf32>
  %y = stablehlo.tanh %product : tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}

// The differences of all pairs are computed in both fusions, and never stored.
// CHECK-LABEL: @repeats(
// CHECK: tinyhlo.fusion
// CHECK: stablehlo.subtract
// CHECK: } : {{.*}} -> tensor<8x8xf32>
// CHECK: tinyhlo.fusion
// CHECK: stablehlo.subtract
func.func @repeats(%x: tensor<8xf32>) -> (tensor<8x8xf32>, tensor<8x8xf32>) {
  %rows = stablehlo.broadcast_in_dim %x, dims = [0] : (tensor<8xf32>) -> tensor<8x8xf32>
  %cols = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<8xf32>) -> tensor<8x8xf32>
  %gap = stablehlo.subtract %rows, %cols : tensor<8x8xf32>
  %a = stablehlo.abs %gap : tensor<8x8xf32>
  %mirrored = stablehlo.transpose %a, dims = [1, 0] : (tensor<8x8xf32>) -> tensor<8x8xf32>
  %b = stablehlo.divide %gap, %mirrored : tensor<8x8xf32>
  return %a, %b : tensor<8x8xf32>, tensor<8x8xf32>
}

// CHECK-LABEL: @tiny(
// CHECK-NOT: tinyhlo.fusion
func.func @tiny(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %y = stablehlo.tanh %x : tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}

// Neither result reads the other, but both read %x.
// CHECK-LABEL: @siblings(
// CHECK-NEXT: %[[FUSED:.*]]:2 = tinyhlo.fusion(%arg0)
// CHECK: return %[[FUSED]]#0, %[[FUSED]]#1
func.func @siblings(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %sine = stablehlo.sine %x : tensor<8xf32>
  %cosine = stablehlo.cosine %x : tensor<8xf32>
  return %sine, %cosine : tensor<8xf32>, tensor<8xf32>
}

// The reverse needs the sine before the cosine's fusion runs.
// CHECK-LABEL: @sibling_too_late(
// CHECK-NEXT: tinyhlo.fusion
// CHECK: stablehlo.reverse
// CHECK-NEXT: tinyhlo.fusion
func.func @sibling_too_late(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %sine = stablehlo.sine %x : tensor<8xf32>
  %reversed = stablehlo.reverse %sine, dims = [0] : tensor<8xf32>
  %cosine = stablehlo.cosine %x : tensor<8xf32>
  return %reversed, %cosine : tensor<8xf32>, tensor<8xf32>
}

// The product's kernel takes the bias, and leaves the tanh.
// CHECK-LABEL: @part_of_an_epilogue
// CHECK: stablehlo.dot_general
// CHECK-NEXT: stablehlo.add
// CHECK-NEXT: tinyhlo.yield
// CHECK: tinyhlo.fusion
// CHECK: stablehlo.tanh
func.func @part_of_an_epilogue(%x: tensor<8x16xf32>, %w: tensor<16x32xf32>, %b: tensor<8x32xf32>) -> tensor<8x32xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<8x16xf32>, tensor<16x32xf32>) -> tensor<8x32xf32>
  %1 = stablehlo.add %0, %b : tensor<8x32xf32>
  %2 = stablehlo.tanh %1 : tensor<8x32xf32>
  return %2 : tensor<8x32xf32>
}
