// RUN: tinyhlo-opt %s --algebraic-simplify | FileCheck %s

!floats = tensor<4xf32>
!ints = tensor<4xi32>

// CHECK-LABEL: @float_identities(
// CHECK-NEXT: return %arg0
func.func @float_identities(%x: !floats) -> !floats {
  %one = stablehlo.constant dense<1.0> : !floats
  %minus_zero = stablehlo.constant dense<-0.0> : !floats
  %lowest = stablehlo.constant dense<0xFF800000> : !floats
  %0 = stablehlo.multiply %one, %x : !floats
  %1 = stablehlo.add %0, %minus_zero : !floats
  %2 = stablehlo.maximum %1, %lowest : !floats
  %3 = stablehlo.negate %2 : !floats
  %4 = stablehlo.negate %3 : !floats
  %5 = stablehlo.convert %4 : (!floats) -> tensor<4xf64>
  %6 = stablehlo.convert %5 : (tensor<4xf64>) -> !floats
  return %6 : !floats
}

// CHECK-LABEL: @special_values_matter(
// CHECK: stablehlo.add
// CHECK: stablehlo.multiply
// CHECK: stablehlo.subtract
// CHECK: stablehlo.divide
// CHECK-COUNT-2: stablehlo.convert
// CHECK: stablehlo.compare
func.func @special_values_matter(%x: !floats) -> tensor<4xi1> {
  %zero = stablehlo.constant dense<0.0> : !floats
  %three = stablehlo.constant dense<3.0> : !floats
  %0 = stablehlo.add %x, %zero : !floats
  %1 = stablehlo.multiply %0, %zero : !floats
  %2 = stablehlo.subtract %1, %1 : !floats
  %3 = stablehlo.divide %2, %three : !floats
  %4 = stablehlo.convert %3 : (!floats) -> tensor<4xf16>
  %5 = stablehlo.convert %4 : (tensor<4xf16>) -> !floats
  %6 = stablehlo.compare EQ, %5, %5 : (!floats, !floats) -> tensor<4xi1>
  return %6 : tensor<4xi1>
}

// CHECK-LABEL: @integers(
// CHECK: %[[SEVEN:.*]] = stablehlo.constant dense<7>
// CHECK-NEXT: stablehlo.compare GT, %arg0, %[[SEVEN]]
func.func @integers(%x: !ints, %y: !ints) -> tensor<4xi1> {
  %seven = stablehlo.constant dense<7> : !ints
  %0 = stablehlo.xor %y, %y : !ints
  %1 = stablehlo.multiply %0, %y : !ints
  %2 = stablehlo.add %1, %x : !ints
  %3 = stablehlo.compare LT, %seven, %2 : (!ints, !ints) -> tensor<4xi1>
  return %3 : tensor<4xi1>
}

// CHECK-LABEL: @only_signed_numbers_are_negative(
// CHECK-DAG: %[[NEVER:.*]] = stablehlo.constant dense<false>
// CHECK-DAG: %[[MAYBE:.*]] = stablehlo.compare LT, %arg1
// CHECK: return %[[NEVER]], %[[MAYBE]]
func.func @only_signed_numbers_are_negative(%x: tensor<4xui32>, %y: !ints)
    -> (tensor<4xi1>, tensor<4xi1>) {
  %unsigned_zero = stablehlo.constant dense<0> : tensor<4xui32>
  %zero = stablehlo.constant dense<0> : !ints
  %0 = stablehlo.compare LT, %x, %unsigned_zero : (tensor<4xui32>, tensor<4xui32>) -> tensor<4xi1>
  %1 = stablehlo.compare LT, %y, %zero : (!ints, !ints) -> tensor<4xi1>
  return %0, %1 : tensor<4xi1>, tensor<4xi1>
}

// CHECK-LABEL: @keeps_spelling(
// CHECK-NEXT: mhlo.constant dense<2.500000e-01> : tensor<f32>
// CHECK-NEXT: mhlo.multiply %arg0, %{{.*}} : tensor<f32>
// CHECK-NEXT: mhlo.broadcast_in_dim
func.func @keeps_spelling(%x: tensor<f32>) -> !floats {
  %four = mhlo.constant dense<4.0> : !floats
  %0 = "mhlo.broadcast_in_dim"(%x) {broadcast_dimensions = dense<> : tensor<0xi64>} : (tensor<f32>) -> !floats
  %1 = mhlo.divide %0, %four : !floats
  return %1 : !floats
}

// CHECK-LABEL: @unsigned_powers_of_two
// CHECK-DAG: %[[THREE:.*]] = stablehlo.constant dense<3> : tensor<4xui32>
// CHECK-DAG: %[[SEVEN:.*]] = stablehlo.constant dense<7> : tensor<4xui32>
// CHECK-DAG: stablehlo.shift_right_logical %arg0, %[[THREE]]
// CHECK-DAG: stablehlo.and %arg0, %[[SEVEN]]
// CHECK-DAG: stablehlo.divide %arg1
func.func @unsigned_powers_of_two(%x: tensor<4xui32>, %y: tensor<4xi32>) -> (tensor<4xui32>, tensor<4xui32>, tensor<4xi32>) {
  %eight = stablehlo.constant dense<8> : tensor<4xui32>
  %signed = stablehlo.constant dense<8> : tensor<4xi32>
  %0 = stablehlo.divide %x, %eight : tensor<4xui32>
  %1 = stablehlo.remainder %x, %eight : tensor<4xui32>
  %2 = stablehlo.divide %y, %signed : tensor<4xi32>
  return %0, %1, %2 : tensor<4xui32>, tensor<4xui32>, tensor<4xi32>
}

// CHECK-LABEL: @implied_comparisons
// CHECK-NEXT: %[[LESS:.*]] = stablehlo.compare LT, %arg0, %arg1
// CHECK-NEXT: return %[[LESS]]
func.func @implied_comparisons(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xi1> {
  %false = stablehlo.constant dense<false> : tensor<4xi1>
  %less = stablehlo.compare LT, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %same = stablehlo.compare NE, %less, %false : (tensor<4xi1>, tensor<4xi1>) -> tensor<4xi1>
  %differ = stablehlo.compare NE, %x, %y : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xi1>
  %0 = stablehlo.and %same, %differ : tensor<4xi1>
  return %0 : tensor<4xi1>
}
