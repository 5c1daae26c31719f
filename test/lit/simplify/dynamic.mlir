// RUN: tinyhlo-opt %s --algebraic-simplify | FileCheck %s

// CHECK-LABEL: @known_sizes
// CHECK-SAME: -> tensor<?x?xf32>
// CHECK-NEXT: stablehlo.broadcast_in_dim %arg0, dims = [1] {mhlo.sharding = "{replicated}"} : (tensor<4xf32>) -> tensor<3x4xf32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<?x?xf32>
func.func @known_sizes(%x: tensor<4xf32>) -> tensor<?x?xf32> {
  %sizes = stablehlo.constant dense<[3, 4]> : tensor<2xi32>
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %sizes, dims = [1] {mhlo.sharding = "{replicated}"} : (tensor<4xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// CHECK-LABEL: @same_sizes
// CHECK-NEXT: %[[SHAPED:.*]] = stablehlo.dynamic_reshape %arg0, %arg2
// CHECK-NEXT: %[[NEGATED:.*]] = stablehlo.negate %[[SHAPED]]
// CHECK-NEXT: return %[[NEGATED]], %arg2
func.func @same_sizes(%x: tensor<?xf32>, %s: tensor<2xindex>, %t: tensor<2xindex>) -> (tensor<?x?xf32>, tensor<2xindex>) {
  %0 = stablehlo.dynamic_reshape %x, %s : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %1 = stablehlo.dynamic_reshape %0, %t : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  %2 = stablehlo.negate %1 : tensor<?x?xf32>
  %3 = shape.shape_of %2 : tensor<?x?xf32> -> tensor<2xindex>
  %4 = stablehlo.dynamic_broadcast_in_dim %2, %3, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %4, %3 : tensor<?x?xf32>, tensor<2xindex>
}

// CHECK-LABEL: @transposing_broadcast
// CHECK: stablehlo.dynamic_broadcast_in_dim %arg0, %{{.*}}, dims = [1, 0]
func.func @transposing_broadcast(%x: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = shape.shape_of %x : tensor<?x?xf32> -> tensor<2xindex>
  %1 = stablehlo.dynamic_broadcast_in_dim %x, %0, dims = [1, 0] : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return %1 : tensor<?x?xf32>
}

// CHECK-LABEL: @two_broadcasts
// CHECK-NEXT: stablehlo.dynamic_broadcast_in_dim %arg0, %arg2, dims = [2]
// CHECK-NEXT: return
func.func @two_broadcasts(%x: tensor<?xf32>, %s: tensor<2xi32>, %t: tensor<3xi32>) -> tensor<?x?x?xf32> {
  %0 = stablehlo.dynamic_broadcast_in_dim %x, %s, dims = [1] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %1 = stablehlo.dynamic_broadcast_in_dim %0, %t, dims = [0, 2] : (tensor<?x?xf32>, tensor<3xi32>) -> tensor<?x?x?xf32>
  return %1 : tensor<?x?x?xf32>
}
