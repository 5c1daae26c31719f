// RUN: tinyhlo-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @idle_values_of_a_while
// CHECK: %[[LAST:.*]] = scf.while (%[[I:.*]] = %arg0) : (i32) -> i32 {
// CHECK: scf.condition(%{{.*}}) %[[I]] : i32
// CHECK: "test.next"(%{{.*}}, %arg1, %true)
// CHECK: return %[[LAST]], %arg1, %[[LAST]]
func.func @idle_values_of_a_while(%start: i32, %end: i32) -> (i32, i32, i32) {
  %0:4 = scf.while (%i = %start, %same = %end) : (i32, i32) -> (i32, i32, i32, i1) {
    %more = arith.cmpi slt, %i, %same : i32
    scf.condition(%more) %i, %same, %i, %more : i32, i32, i32, i1
  } do {
  ^bb0(%i: i32, %same: i32, %again: i32, %more: i1):
    %next = "test.next"(%again, %same, %more) : (i32, i32, i1) -> i32
    scf.yield %next, %same : i32, i32
  }
  return %0#0, %0#1, %0#2 : i32, i32, i32
}

// CHECK-LABEL: @nested_parallel_loops
// CHECK: scf.parallel (%[[J:.*]], %[[K:.*]]) = (%c0, %c0) to (%arg0, %arg0) step (%c1, %c1) {
// CHECK-NEXT: "test.use"(%c0, %[[J]], %[[K]])
func.func @nested_parallel_loops(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    scf.parallel (%k) = (%c0) to (%n) step (%c1) {
      "test.use"(%i, %j, %k) : (index, index, index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @one_reduced_value
// CHECK-NEXT: %[[SUM:.*]] = arith.subf %arg0, %arg1
// CHECK-NEXT: return %[[SUM]]
func.func @one_reduced_value(%start: f32, %x: f32) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%start) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      %c = arith.subf %a, %b : f32
      scf.reduce.return %c : f32
    }
  }
  return %0 : f32
}

// CHECK-LABEL: @forall
// CHECK-NEXT: %[[ALL:.*]] = scf.forall (%[[I:.*]]) in (4) shared_outs(%[[OUT:.*]] = %arg0) -> (tensor<4xf32>)
// CHECK-NEXT: %[[SEEN:.*]] = tensor.cast %[[OUT]] : tensor<4xf32> to tensor<?xf32>
// CHECK-NEXT: %[[PART:.*]] = "test.part"(%[[SEEN]], %arg1)
// CHECK: tensor.parallel_insert_slice %[[PART]] into %[[OUT]][%[[I]]]
// CHECK: return %[[ALL]], %arg1
func.func @forall(%t: tensor<4xf32>, %u: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %four = arith.constant 4 : index
  %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %0:2 = scf.forall (%i, %j) in (%four, 1) shared_outs(%out = %any, %read = %u)
      -> (tensor<?xf32>, tensor<4xf32>) {
    %part = "test.part"(%out, %read) : (tensor<?xf32>, tensor<4xf32>) -> tensor<1xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %1 = tensor.cast %0#0 : tensor<?xf32> to tensor<4xf32>
  return %1, %0#1 : tensor<4xf32>, tensor<4xf32>
}

// CHECK-LABEL: @ranges_of_counters
// CHECK: affine.for %[[I:.*]] = 0 to 32 step 4 {
// CHECK-NEXT: "test.use"(%c0, %[[I]], %c0, %c0)
// CHECK-NEXT: affine.for %{{.*}} = 0 to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%[[I]])[%arg0]
func.func @ranges_of_counters(%n: index) {
  affine.for %i = 0 to 32 step 4 {
    %0 = affine.apply affine_map<(d0) -> (d0 floordiv 32)>(%i)
    %1 = affine.apply affine_map<(d0) -> (d0 mod 32)>(%i)
    %2 = affine.apply affine_map<(d0) -> (d0 mod 4)>(%i)
    %3 = affine.apply affine_map<(d0)[s0] -> ((d0 - d0 mod s0) mod s0)>(%i)[%n]
    "test.use"(%0, %1, %2, %3) : (index, index, index, index) -> ()
    affine.for %j = 0 to min affine_map<(d0)[s0] -> (d0 + 4, 32, s0)>(%i)[%n] {
      "test.use"(%j) : (index) -> ()
    }
  }
  return
}

// CHECK-LABEL: @digits
// CHECK: return %c-1, %c2, %c3
func.func @digits() -> (index, index, index) {
  %index = arith.constant -7 : index
  %four = arith.constant 4 : index
  %five = arith.constant 5 : index
  %0:3 = affine.delinearize_index %index into (%four, %four, %five) : index, index, index
  return %0#0, %0#1, %0#2 : index, index, index
}
