// RUN: tinyhlo-opt %s --hlo-extract-sort-keys | FileCheck %s

// CHECK-LABEL: @by_magnitude(
// CHECK: %[[KEYS:.*]] = stablehlo.abs %arg0 : tensor<8xi32>
// CHECK: "stablehlo.sort"(%arg0, %[[KEYS]])
// CHECK-NEXT: ^bb0(%{{.*}}, %{{.*}}, %[[A:.*]]: tensor<i32>, %[[B:.*]]: tensor<i32>)
// CHECK-NEXT: stablehlo.compare GT, %[[A]], %[[B]]
func.func @by_magnitude(%x: tensor<8xi32>) -> tensor<8xi32> {
  %0 = "stablehlo.sort"(%x) <{dimension = 0 : i64}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %left = stablehlo.abs %a : tensor<i32>
    %right = stablehlo.abs %b : tensor<i32>
    %before = stablehlo.compare GT, %left, %right : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %before : tensor<i1>
  }) : (tensor<8xi32>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}

// CHECK-LABEL: @sides_differ(
// CHECK-NEXT: "stablehlo.sort"(%arg0)
func.func @sides_differ(%x: tensor<8xi32>) -> tensor<8xi32> {
  %0 = "stablehlo.sort"(%x) <{dimension = 0 : i64}> ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>):
    %left = stablehlo.abs %a : tensor<i32>
    %right = stablehlo.negate %b : tensor<i32>
    %before = stablehlo.compare GT, %left, %right : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %before : tensor<i1>
  }) : (tensor<8xi32>) -> tensor<8xi32>
  return %0 : tensor<8xi32>
}
