// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @each_element
// CHECK-DAG: %[[SUM:.*]] = arith.constant dense<[-128, 5, -1]> : vector<3xi8>
// CHECK-DAG: %[[LESS:.*]] = arith.constant dense<[false, true, false]> : vector<3xi1>
// CHECK-DAG: %[[ROOT:.*]] = arith.constant dense<[2.000000e+00, -0.000000e+00]> : tensor<2xf16>
// CHECK: return %[[SUM]], %[[LESS]], %[[ROOT]]
func.func @each_element() -> (vector<3xi8>, vector<3xi1>, tensor<2xf16>) {
  %a = arith.constant dense<[127, 2, -1]> : vector<3xi8>
  %b = arith.constant dense<[1, 3, 0]> : vector<3xi8>
  %f = arith.constant dense<[4.0, -0.0]> : tensor<2xf16>
  %0 = arith.addi %a, %b : vector<3xi8>
  %1 = arith.cmpi "ult", %a, %b : vector<3xi8>
  %2 = math.sqrt %f : tensor<2xf16>
  return %0, %1, %2 : vector<3xi8>, vector<3xi1>, tensor<2xf16>
}

// One element that is undefined keeps the whole op.
// CHECK-LABEL: @undefined_element
// CHECK: arith.divui
func.func @undefined_element() -> vector<2xi8> {
  %a = arith.constant dense<[0, 3]> : vector<2xi8>
  %0 = arith.divui %a, %a : vector<2xi8>
  return %0 : vector<2xi8>
}

// CHECK-LABEL: @two_results
// CHECK: return %c-2_i64, %c-1_i64, %c1_i64, %c-2_i64, %true
func.func @two_results() -> (i64, i64, i64, i64, i1) {
  %ones = arith.constant -1 : i64
  %two = arith.constant 2 : i64
  %0:2 = arith.mulsi_extended %ones, %two : i64
  %1:2 = arith.mului_extended %ones, %ones : i64
  %2:2 = arith.addui_extended %ones, %two : i64, i1
  return %0#0, %0#1, %1#0, %1#1, %2#1 : i64, i64, i64, i64, i1
}

// Values that were extended with zeros compare as unsigned ones.
// CHECK-LABEL: @extensions
// CHECK-NEXT: %[[LESS:.*]] = arith.cmpi ult, %arg0, %arg1 : i8
// CHECK-NEXT: %[[BITS:.*]] = arith.xori %arg0, %arg1 : i8
// CHECK-NEXT: %[[WIDE:.*]] = arith.extui %[[BITS]] : i8 to i16
// CHECK-NEXT: return %[[LESS]], %[[WIDE]]
func.func @extensions(%a: i8, %b: i8) -> (i1, i16) {
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %0 = arith.cmpi slt, %x, %y : i32
  %1 = arith.xori %x, %y : i32
  %2 = arith.trunci %1 : i32 to i16
  return %0, %2 : i1, i16
}

// CHECK-LABEL: @choices
// CHECK: %[[NOT:.*]] = arith.xori %arg0, %true
// CHECK-NEXT: %[[BIT:.*]] = arith.extui %[[NOT]] : i1 to i32
// CHECK-NEXT: %[[OUTER:.*]] = arith.select %arg0, %arg1, %[[BIT]]
// CHECK-NEXT: return %[[OUTER]], %arg2
func.func @choices(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %0 = arith.select %c, %zero, %one : i32
  %1 = arith.select %c, %a, %b : i32
  %2 = arith.select %c, %1, %0 : i32
  %same = arith.cmpi eq, %a, %b : i32
  %3 = arith.select %same, %a, %b : i32
  return %2, %3 : i32, i32
}

// minnumf(NaN, inf) is inf, and a rounding is never skipped.
// CHECK-LABEL: @every_value_is_kept
// CHECK: arith.minnumf
// CHECK-NEXT: arith.truncf
// CHECK-NEXT: arith.extf
// CHECK-NEXT: arith.truncf %{{.*}} upward
func.func @every_value_is_kept(%x: f32) -> (f32, f16) {
  %infinity = arith.constant 0x7F800000 : f32
  %tenth = arith.constant 0.1 : f32
  %0 = arith.minnumf %x, %infinity : f32
  %1 = arith.truncf %0 fastmath<fast> : f32 to f16
  %2 = arith.extf %1 fastmath<fast> : f16 to f32
  %3 = arith.truncf %tenth upward : f32 to f16
  return %2, %3 : f32, f16
}

// The index dialect folds only what is the same with indices of 32 bits.
// CHECK-LABEL: @any_width
// CHECK: %[[HALF:.*]] = index.divu %idx4294967296, %idx2
// CHECK-NEXT: %[[LESS:.*]] = index.cmp ult(%idx2, %idx4294967296)
// CHECK-NEXT: return %idx8589934592, %[[HALF]], %[[LESS]], %arg0
func.func @any_width(%n: index) -> (index, index, i1, index) {
  %large = index.constant 0x100000000
  %two = index.constant 2
  %0 = index.mul %large, %two
  %1 = index.divu %large, %two
  %2 = index.cmp ult(%two, %large)
  %zero = index.sub %n, %n
  %3 = index.add %zero, %n
  return %0, %1, %2, %3 : index, index, i1, index
}

// CHECK-LABEL: @two_signs
// CHECK-NEXT: %[[MINUS:.*]] = arith.negf %arg0
// CHECK-NEXT: arith.mulf %arg0, %arg1 fastmath<nnan>
// CHECK-NEXT: arith.divf %arg1, %arg0
// CHECK-NEXT: arith.mulf %[[MINUS]], %arg1
func.func @two_signs(%a: f32, %b: f32) -> (f32, f32, f32) {
  %x = arith.negf %a : f32
  %y = arith.negf %b : f32
  %0 = arith.mulf %x, %y fastmath<nnan> : f32
  %1 = arith.divf %y, %x : f32
  %2 = arith.mulf %x, %b : f32
  return %0, %1, %2 : f32, f32, f32
}
