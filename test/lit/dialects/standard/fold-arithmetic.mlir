// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @integers
// CHECK: "test.use"(%c-128_i8, %c-3_i8, %c-4_i8, %c124_i8, %c-1_i8, %c-2_i8, %c62_i8, %c5_i8)
func.func @integers() {
  %max = arith.constant 127 : i8
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %n = arith.constant -7 : i8
  %0 = arith.addi %max, %one : i8
  %1 = arith.divsi %n, %two : i8
  %2 = arith.floordivsi %n, %two : i8
  %3 = arith.divui %n, %two : i8
  %4 = arith.remsi %n, %two : i8
  %5 = arith.shrsi %n, %two : i8
  %6 = arith.shrui %n, %two : i8
  %t = math.ctpop %3 : i8
  "test.use"(%0, %1, %2, %3, %4, %5, %6, %t) : (i8, i8, i8, i8, i8, i8, i8, i8) -> ()
  return
}

// CHECK-LABEL: @undefined_results_stay
// CHECK: arith.divsi
// CHECK: arith.divsi
// CHECK: arith.shli
// CHECK: arith.fptosi
func.func @undefined_results_stay() -> (i8, i8, i8, i8) {
  %least = arith.constant -128 : i8
  %zero = arith.constant 0 : i8
  %minus_one = arith.constant -1 : i8
  %eight = arith.constant 8 : i8
  %large = arith.constant 128.0 : f32
  %0 = arith.divsi %eight, %zero : i8
  %1 = arith.divsi %least, %minus_one : i8
  %2 = arith.shli %eight, %eight : i8
  %3 = arith.fptosi %large : f32 to i8
  return %0, %1, %2, %3 : i8, i8, i8, i8
}

// CHECK-LABEL: @identities
// CHECK-NEXT: %c0_i32 = arith.constant
// CHECK-NEXT: return %arg0, %c0_i32, %arg0, %arg0, %c0_i32
func.func @identities(%x: i32, %y: i32) -> (i32, i32, i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %least = arith.constant -2147483648 : i32
  %0 = arith.addi %zero, %x : i32
  %1 = arith.muli %x, %zero : i32
  %2 = arith.maxsi %x, %least : i32
  %sum = arith.addi %y, %x : i32
  %3 = arith.subi %sum, %y : i32
  %4 = arith.xori %y, %y : i32
  return %0, %1, %2, %3, %4 : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @reassociation
// CHECK: arith.addi %arg0, %c5 :
// CHECK: arith.subi %c1, %arg0 :
// CHECK: arith.muli %arg0, %c6 :
// CHECK: arith.cmpi sgt, %arg0, %c2 :
func.func @reassociation(%x: index) -> (index, index, index, i1) {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %a = arith.addi %two, %x : index
  %0 = arith.addi %a, %three : index
  %1 = arith.subi %three, %a : index
  %b = arith.muli %x, %two : index
  %2 = arith.muli %three, %b : index
  %3 = arith.cmpi slt, %two, %x : index
  return %0, %1, %2, %3 : index, index, index, i1
}

// Only -0.0 may be dropped from a sum, and nothing absorbs a product.
// CHECK-LABEL: @floats_keep_every_value
// CHECK-DAG: %[[ZERO:.*]] = arith.constant 0.000000e+00 : f32
// CHECK-DAG: %[[NEGATIVE:.*]] = arith.constant -0.000000e+00 : f32
// CHECK: %[[SUM:.*]] = arith.addf %arg0, %[[ZERO]]
// CHECK: %[[PRODUCT:.*]] = arith.mulf %arg0, %[[ZERO]]
// CHECK: return %[[SUM]], %arg0, %[[PRODUCT]], %[[NEGATIVE]], %[[ZERO]], %true
func.func @floats_keep_every_value(%x: f32) -> (f32, f32, f32, f32, f32, i1) {
  %zero = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.addf %x, %negative : f32
  %2 = arith.mulf %x, %zero : f32
  %3 = arith.minimumf %zero, %negative : f32
  %4 = arith.maxnumf %nan, %zero : f32
  %5 = arith.cmpf ult, %x, %nan : f32
  return %0, %1, %2, %3, %4, %5 : f32, f32, f32, f32, f32, i1
}

// CHECK-LABEL: @new_nan_is_positive
// CHECK: arith.constant 0x7FC00000
func.func @new_nan_is_positive() -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = arith.divf %zero, %zero : f32
  return %0 : f32
}

// CHECK-LABEL: @casts
// CHECK: %[[NARROW:.*]] = arith.index_cast %arg1 : index to i8
// CHECK: %[[BACK:.*]] = arith.index_cast %[[NARROW]]
// CHECK: return %arg0, %[[BACK]], %c-1_i32, %c1_i32, %c1065353216_i32
func.func @casts(%x: i8, %i: index) -> (i8, index, i32, i32, i32) {
  %true = arith.constant true
  %one = arith.constant 1.0 : f32
  %wide = arith.extsi %x : i8 to i32
  %0 = arith.trunci %wide : i32 to i8
  %narrow = arith.index_cast %i : index to i8
  %1 = arith.index_cast %narrow : i8 to index
  %2 = arith.extsi %true : i1 to i32
  %3 = arith.extui %true : i1 to i32
  %4 = arith.bitcast %one : f32 to i32
  return %0, %1, %2, %3, %4 : i8, index, i32, i32, i32
}

// CHECK-LABEL: @splats_and_functions
// CHECK-DAG: arith.constant dense<3.000000e+00> : tensor<4xf32>
// CHECK-DAG: arith.constant 2.000000e+00 : f64
// CHECK-NOT: math.
func.func @splats_and_functions() -> (tensor<4xf32>, f64) {
  %nine = arith.constant dense<9.0> : tensor<4xf32>
  %half = arith.constant 2.5 : f64
  %0 = math.sqrt %nine : tensor<4xf32>
  %1 = math.roundeven %half : f64
  return %0, %1 : tensor<4xf32>, f64
}

// CHECK-LABEL: @negated_comparison
// CHECK-NEXT: %[[CONDITION:.*]] = arith.cmpi uge, %arg0, %arg1
// CHECK-NEXT: return %[[CONDITION]]
func.func @negated_comparison(%x: i32, %y: i32) -> i1 {
  %true = arith.constant true
  %false = arith.constant false
  %less = arith.cmpi ult, %x, %y : i32
  %not = arith.xori %less, %true : i1
  %0 = arith.select %not, %true, %false : i1
  return %0 : i1
}
