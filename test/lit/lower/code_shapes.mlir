// RUN: tinyhlo-opt %s --split-input-file --hlo-to-loops=fusions=strips | FileCheck %s --check-prefixes=CHECK,STRIPS
// RUN: tinyhlo-opt %s --split-input-file --hlo-to-loops=fusions=loops | FileCheck %s --check-prefixes=CHECK,LOOPS

// A loop over tiny tensors has no call and no buffer in it.
// CHECK-LABEL: @tiny_loop(
// CHECK-SAME: tinyhlo.workspace = 0
// CHECK: scf.while
// CHECK-NOT: {{call|memref}}
// CHECK-COUNT-2: arith.mulf
// CHECK-NOT: {{call|memref}}
// CHECK: scf.yield
func.func @tiny_loop(%x: tensor<2xf32>, %n: tensor<i32>) -> tensor<2xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%y = %x, %i = %one) : tensor<2xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %square = stablehlo.multiply %y, %y : tensor<2xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %square, %next : tensor<2xf32>, tensor<i32>
  }
  return %0#0 : tensor<2xf32>
}

// -----

// Equal fusions share one function, and a large one uses threads.
// CHECK: func.func private @[[FUSION:fusion_[0-9]+]](
// CHECK: scf.parallel
// STRIPS: call @th_rt_strip_tanh_f32
// STRIPS: call @th_rt_strip_subtract_f32
// LOOPS: call @th_rt_strip_tanh_f32
// LOOPS: scf.for
// LOOPS: arith.subf
// LOOPS: } {tinyhlo.independent}
// CHECK: @shared(
// CHECK-COUNT-2: call @[[FUSION]](
func.func @shared(%a: tensor<1000000xf32>, %b: tensor<1000000xf32>) -> (tensor<1000000xf32>, tensor<1000000xf32>) {
  %0 = stablehlo.tanh %a : tensor<1000000xf32>
  %1 = stablehlo.subtract %0, %a : tensor<1000000xf32>
  %2 = stablehlo.tanh %b : tensor<1000000xf32>
  %3 = stablehlo.subtract %2, %b : tensor<1000000xf32>
  return %1, %3 : tensor<1000000xf32>, tensor<1000000xf32>
}

// -----

// A kernel reads through a slice and a transpose.
// CHECK-LABEL: @views(
// CHECK-SAME: tinyhlo.workspace = 0
// CHECK-NOT: call
// CHECK: call @th_rt_matmul(
// CHECK-NEXT: return
func.func @views(%x: tensor<16x16xf32>) -> tensor<16x8xf32> {
  %half = stablehlo.slice %x [8:16, 0:16] : (tensor<16x16xf32>) -> tensor<8x16xf32>
  %turned = stablehlo.transpose %half, dims = [1, 0] : (tensor<8x16xf32>) -> tensor<16x8xf32>
  %y = stablehlo.dot_general %x, %turned, contracting_dims = [1] x [0] : (tensor<16x16xf32>, tensor<16x8xf32>) -> tensor<16x8xf32>
  return %y : tensor<16x8xf32>
}

// -----

// Weights that a loop uses again and again are packed before it.
// CHECK-LABEL: @packs_once(
// CHECK: call @th_rt_matmul_pack(
// CHECK: scf.while
// CHECK: call @th_rt_matmul(
func.func @packs_once(%x: tensor<8x32xf32>, %w: tensor<32x32xf32>, %n: tensor<i32>) -> tensor<8x32xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%y = %x, %i = %one) : tensor<8x32xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %product = stablehlo.dot_general %y, %w, contracting_dims = [1] x [0] : (tensor<8x32xf32>, tensor<32x32xf32>) -> tensor<8x32xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %product, %next : tensor<8x32xf32>, tensor<i32>
  }
  return %0#0 : tensor<8x32xf32>
}

// -----

// A donated cache is updated where it lies.
// CHECK-LABEL: @donates(
// CHECK-SAME: tinyhlo.donor = 0
// CHECK-SAME: tinyhlo.workspace = 0
// CHECK: call @th_rt_adopt(
// CHECK: call @th_rt_strip_copy_b32(
// CHECK-NEXT: return
func.func @donates(%cache: tensor<64x8xf32> {tf.aliasing_output = 0 : i32}, %row: tensor<1x8xf32>, %at: tensor<i32>) -> tensor<64x8xf32> {
  %y = stablehlo.dynamic_update_slice %cache, %row, %at, %at : (tensor<64x8xf32>, tensor<1x8xf32>, tensor<i32>, tensor<i32>) -> tensor<64x8xf32>
  return %y : tensor<64x8xf32>
}
