// RUN: tinyhlo-opt %s --hlo-fuse --hlo-bufferize --verify-roundtrip | FileCheck %s --implicit-check-not=tinyhlo.copy --implicit-check-not=memref.alloc
// RUN: tinyhlo-opt %s --hlo-fuse --hlo-bufferize=analysis-only=true | FileCheck %s --check-prefix=ANALYSIS

// CHECK-LABEL: @views
// CHECK: %[[VIEW:.*]] = tinyhlo.view %arg0 offset 1 : memref<8x6xf32> to memref<3x8xf32, strided<[2, 6]>>
// CHECK: tinyhlo.fusion(%[[VIEW]]) outs(%arg1)
func.func @views(%x: tensor<8x6xf32>) -> tensor<3x8xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<8x6xf32>) -> tensor<6x8xf32>
  %1 = stablehlo.slice %0 [1:6:2, 0:8] : (tensor<6x8xf32>) -> tensor<3x8xf32>
  %2 = stablehlo.negate %1 : tensor<3x8xf32>
  return %2 : tensor<3x8xf32>
}

// CHECK-LABEL: @pieces
// CHECK: %[[FIRST:.*]] = tinyhlo.view %arg1 :
// CHECK: tinyhlo.fusion(%arg0) outs(%[[FIRST]])
// CHECK: tinyhlo.copy %arg0 to {{.*}} {reason = "concatenate"}
func.func @pieces(%x: tensor<4096xf32>) -> tensor<8192xf32> {
  %0 = stablehlo.negate %x : tensor<4096xf32>
  %1 = stablehlo.concatenate %0, %x, dim = 0 : (tensor<4096xf32>, tensor<4096xf32>) -> tensor<8192xf32>
  return %1 : tensor<8192xf32>
}

// CHECK-LABEL: @update_in_a_branch_of_a_loop
// CHECK: tinyhlo.copy %arg0 to %arg4 {reason = "copy of a donated argument", unless_same}
// CHECK: stablehlo.while
// CHECK: stablehlo.if
// CHECK: tinyhlo.dynamic_view %arg4
func.func @update_in_a_branch_of_a_loop(%a: tensor<100xf32> {tf.aliasing_output = 0 : i32}, %u: tensor<1xf32>, %p: tensor<i1>, %n: tensor<i32>) -> tensor<100xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%state = %a, %i = %one) : tensor<100xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %new = "stablehlo.if"(%p) ({
      %updated = stablehlo.dynamic_update_slice %state, %u, %i : (tensor<100xf32>, tensor<1xf32>, tensor<i32>) -> tensor<100xf32>
      stablehlo.return %updated : tensor<100xf32>
    }, {
      stablehlo.return %state : tensor<100xf32>
    }) : (tensor<i1>) -> tensor<100xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %new, %next : tensor<100xf32>, tensor<i32>
  }
  return %0#0 : tensor<100xf32>
}

// CHECK-LABEL: @argument_is_not_overwritten
// CHECK: tinyhlo.copy %arg0 to %arg3 {reason = "copy before an update"}
func.func @argument_is_not_overwritten(%a: tensor<100xf32>, %u: tensor<1xf32>, %i: tensor<i32>) -> tensor<100xf32> {
  %0 = stablehlo.dynamic_update_slice %a, %u, %i : (tensor<100xf32>, tensor<1xf32>, tensor<i32>) -> tensor<100xf32>
  return %0 : tensor<100xf32>
}

// CHECK-LABEL: @old_value_is_live
// CHECK: tinyhlo.copy %arg3 to %arg4 {reason = "copy before an update"}
// ANALYSIS-LABEL: @old_value_is_live
// ANALYSIS: {tinyhlo.buffers = ["buffer 1, live 1-3"]}
// ANALYSIS: dynamic_update_slice {{.*}} {tinyhlo.buffers = ["buffer 2, live 2-3"]}
func.func @old_value_is_live(%x: tensor<100xf32>, %u: tensor<1xf32>, %i: tensor<i32>) -> (tensor<100xf32>, tensor<100xf32>) {
  %old = stablehlo.negate %x : tensor<100xf32>
  %new = stablehlo.dynamic_update_slice %old, %u, %i : (tensor<100xf32>, tensor<1xf32>, tensor<i32>) -> tensor<100xf32>
  return %old, %new : tensor<100xf32>, tensor<100xf32>
}
