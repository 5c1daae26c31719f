// RUN: tinyhlo-opt %s --algebraic-simplify | FileCheck %s

!int = tensor<i32>
!state = tuple<!int, tuple<!int, !int>>

// The step never changes and nothing reads the total, so only the counter is left.
// CHECK-LABEL: @loop(
// CHECK-NEXT: stablehlo.while(%iterArg = %arg0) : tensor<i32>{{$}}
// CHECK-NOT: tuple
// CHECK: stablehlo.add %iterArg, %arg1
// CHECK-NEXT: stablehlo.return
func.func @loop(%start: !int, %step: !int, %end: !int) -> !int {
  %inner = stablehlo.tuple %step, %start : tuple<!int, !int>
  %first = stablehlo.tuple %start, %inner : !state
  %last = stablehlo.while(%s = %first) : !state
  cond {
    %i = stablehlo.get_tuple_element %s[0] : (!state) -> !int
    %more = stablehlo.compare LT, %i, %end : (!int, !int) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %i = stablehlo.get_tuple_element %s[0] : (!state) -> !int
    %rest = stablehlo.get_tuple_element %s[1] : (!state) -> tuple<!int, !int>
    %by = stablehlo.get_tuple_element %rest[0] : (tuple<!int, !int>) -> !int
    %total = stablehlo.get_tuple_element %rest[1] : (tuple<!int, !int>) -> !int
    %0 = stablehlo.add %i, %by : !int
    %1 = stablehlo.multiply %total, %i : !int
    %2 = stablehlo.tuple %by, %1 : tuple<!int, !int>
    %3 = stablehlo.tuple %0, %2 : !state
    stablehlo.return %3 : !state
  }
  %count = stablehlo.get_tuple_element %last[0] : (!state) -> !int
  return %count : !int
}

// CHECK-LABEL: @swapped_state_stays(
// CHECK-NEXT: :2 = stablehlo.while
func.func @swapped_state_stays(%x: !int, %y: !int) -> !int {
  %0:2 = stablehlo.while(%a = %x, %b = %y) : !int, !int
  cond {
    %more = stablehlo.compare LT, %a, %y : (!int, !int) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    stablehlo.return %b, %a : !int, !int
  }
  return %0#0 : !int
}

// CHECK-LABEL: @constant_choices(
// CHECK-NEXT: stablehlo.not %arg0
// CHECK-NEXT: return
func.func @constant_choices(%x: !int) -> !int {
  %index = stablehlo.constant dense<-1> : !int
  %never = stablehlo.constant dense<false> : tensor<i1>
  %0 = "stablehlo.case"(%index) ({
    stablehlo.return %x : !int
  }, {
    %flipped = stablehlo.not %x : !int
    stablehlo.return %flipped : !int
  }) : (!int) -> !int
  %1 = stablehlo.while(%a = %0) : !int
  cond {
    stablehlo.return %never : tensor<i1>
  } do {
    stablehlo.return %index : !int
  }
  return %1 : !int
}

// CHECK-LABEL: @branch_results(
// CHECK: }) : (tensor<i1>) -> tensor<i32>
// CHECK-NEXT: return %arg1, %0
func.func @branch_results(%p: tensor<i1>, %x: !int, %y: !int) -> (!int, !int) {
  %0:2 = "stablehlo.if"(%p) ({
    stablehlo.return %x, %x : !int, !int
  }, {
    stablehlo.return %x, %y : !int, !int
  }) : (tensor<i1>) -> (!int, !int)
  return %0#0, %0#1 : !int, !int
}

// The key stays although its result is unused.
// CHECK-LABEL: @sort(
// CHECK-NEXT: "stablehlo.sort"(%arg0, %arg2)
func.func @sort(%key: tensor<4xi32>, %unused: tensor<4xi32>, %payload: tensor<4xi32>) -> tensor<4xi32> {
  %0:3 = "stablehlo.sort"(%key, %unused, %payload) <{dimension = 0 : i64}> ({
  ^bb0(%a: !int, %b: !int, %c: !int, %d: !int, %e: !int, %f: !int):
    %less = stablehlo.compare LT, %a, %b : (!int, !int) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
  return %0#2 : tensor<4xi32>
}

// With one input left, and one element to reduce, no reduction is needed.
// CHECK-LABEL: @reduce(
// CHECK-NOT: stablehlo.reduce
// CHECK: stablehlo.reshape %arg1
// CHECK: stablehlo.maximum
func.func @reduce(%x: tensor<1xi32>, %y: tensor<1xi32>, %v: !int) -> !int {
  %0:2 = "stablehlo.reduce"(%x, %y, %v, %v) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: !int, %b: !int, %c: !int, %d: !int):
    %sum = stablehlo.add %a, %c : !int
    %most = stablehlo.maximum %b, %d : !int
    stablehlo.return %sum, %most : !int, !int
  }) : (tensor<1xi32>, tensor<1xi32>, !int, !int) -> (!int, !int)
  return %0#1 : !int
}

// CHECK-LABEL: @case_of_a_condition
// CHECK-NEXT: "stablehlo.if"(%arg0)
// CHECK-NEXT: stablehlo.abs
// CHECK: stablehlo.negate
func.func @case_of_a_condition(%p: tensor<i1>, %x: tensor<8xf32>) -> tensor<8xf32> {
  %index = stablehlo.convert %p : (tensor<i1>) -> tensor<i32>
  %0 = "stablehlo.case"(%index) ({
    %1 = stablehlo.negate %x : tensor<8xf32>
    stablehlo.return %1 : tensor<8xf32>
  }, {
    %1 = stablehlo.abs %x : tensor<8xf32>
    stablehlo.return %1 : tensor<8xf32>
  }) : (tensor<i32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// The first two counters are alike. The third takes other steps.
// CHECK-LABEL: @equal_counters
// CHECK: %[[LOOP:.*]]:2 = stablehlo.while
// CHECK: return %[[LOOP]]#0, %[[LOOP]]#0, %[[LOOP]]#1
func.func @equal_counters(%n: tensor<i32>) -> (tensor<i32>, tensor<i32>, tensor<i32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %0:3 = stablehlo.while(%i = %one, %j = %one, %k = %one) : tensor<i32>, tensor<i32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %1 = stablehlo.add %i, %one : tensor<i32>
    %2 = stablehlo.add %j, %one : tensor<i32>
    %3 = stablehlo.add %k, %two : tensor<i32>
    stablehlo.return %1, %2, %3 : tensor<i32>, tensor<i32>, tensor<i32>
  }
  return %0#0, %0#1, %0#2 : tensor<i32>, tensor<i32>, tensor<i32>
}
