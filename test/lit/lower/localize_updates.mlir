// RUN: tinyhlo-opt %s --hlo-localize-updates --canonicalize | FileCheck %s

// CHECK-LABEL: @scalar_condition
// CHECK: stablehlo.if
// CHECK-NEXT: stablehlo.dynamic_update_slice
// CHECK-NOT: stablehlo.select
func.func @scalar_condition(%p: tensor<i1>, %a: tensor<1000xf32>, %u: tensor<8xf32>, %i: tensor<i32>) -> tensor<1000xf32> {
  %0 = stablehlo.dynamic_update_slice %a, %u, %i : (tensor<1000xf32>, tensor<8xf32>, tensor<i32>) -> tensor<1000xf32>
  %1 = stablehlo.select %p, %0, %a : tensor<i1>, tensor<1000xf32>
  return %1 : tensor<1000xf32>
}

// CHECK-LABEL: @mask
// CHECK: %[[WINDOW:.*]] = stablehlo.select {{.*}} tensor<8xf32>
// CHECK-NEXT: stablehlo.dynamic_update_slice %{{.*}}, %[[WINDOW]]
func.func @mask(%p: tensor<1000xi1>, %a: tensor<1000xf32>, %u: tensor<8xf32>, %i: tensor<i32>) -> tensor<1000xf32> {
  %0 = stablehlo.dynamic_update_slice %a, %u, %i : (tensor<1000xf32>, tensor<8xf32>, tensor<i32>) -> tensor<1000xf32>
  %1 = stablehlo.select %p, %0, %a : tensor<1000xi1>, tensor<1000xf32>
  return %1 : tensor<1000xf32>
}

// CHECK-LABEL: @sum_of_integers
// CHECK: %[[WINDOW:.*]] = stablehlo.add {{.*}} tensor<8xi32>
// CHECK-NEXT: stablehlo.dynamic_update_slice %arg0, %[[WINDOW]]
func.func @sum_of_integers(%a: tensor<1000xi32>, %u: tensor<8xi32>, %i: tensor<i32>) -> tensor<1000xi32> {
  %zeros = stablehlo.constant dense<0> : tensor<1000xi32>
  %0 = stablehlo.dynamic_update_slice %zeros, %u, %i : (tensor<1000xi32>, tensor<8xi32>, tensor<i32>) -> tensor<1000xi32>
  %1 = stablehlo.add %a, %0 : tensor<1000xi32>
  return %1 : tensor<1000xi32>
}

// The argument may hold -0 outside the window, which the sum turns into 0.
// CHECK-LABEL: @sum_of_floats
// CHECK: stablehlo.add {{.*}} tensor<1000xf32>
func.func @sum_of_floats(%a: tensor<1000xf32>, %u: tensor<8xf32>, %i: tensor<i32>) -> tensor<1000xf32> {
  %zeros = stablehlo.constant dense<0.0> : tensor<1000xf32>
  %0 = stablehlo.dynamic_update_slice %zeros, %u, %i : (tensor<1000xf32>, tensor<8xf32>, tensor<i32>) -> tensor<1000xf32>
  %1 = stablehlo.add %a, %0 : tensor<1000xf32>
  return %1 : tensor<1000xf32>
}

// The gradient of a scan that reads a[i] starts from zeros, so it never holds -0.
// CHECK-LABEL: @gradient
// CHECK: %[[WINDOW:.*]] = stablehlo.add {{.*}} tensor<8xf32>
// CHECK-NEXT: stablehlo.dynamic_update_slice %iterArg, %[[WINDOW]]
func.func @gradient(%u: tensor<8xf32>, %n: tensor<i32>) -> tensor<1000xf32> {
  %zeros = stablehlo.constant dense<0.0> : tensor<1000xf32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%sum = %zeros, %i = %one) : tensor<1000xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %term = stablehlo.dynamic_update_slice %zeros, %u, %i : (tensor<1000xf32>, tensor<8xf32>, tensor<i32>) -> tensor<1000xf32>
    %new = stablehlo.add %sum, %term : tensor<1000xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %new, %next : tensor<1000xf32>, tensor<i32>
  }
  return %0#0 : tensor<1000xf32>
}
