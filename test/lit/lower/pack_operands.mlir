// RUN: tinyhlo-opt %s --hlo-fuse --hlo-bufferize --select-kernels --assign-layouts --tile-fusions --pack-operands --verify-roundtrip | FileCheck %s --implicit-check-not=tinyhlo.pack

// CHECK-LABEL: @repeated
// CHECK: %[[PACKED:.*]] = tinyhlo.pack %arg1
// CHECK: stablehlo.while
// CHECK: packed(%[[PACKED]])
func.func @repeated(%x: tensor<64x256xf32>, %w: tensor<256x256xf32>, %n: tensor<i32>) -> tensor<64x256xf32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %0:2 = stablehlo.while(%h = %x, %i = %one) : tensor<64x256xf32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %new = stablehlo.dot_general %h, %w, contracting_dims = [1] x [0] : (tensor<64x256xf32>, tensor<256x256xf32>) -> tensor<64x256xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %new, %next : tensor<64x256xf32>, tensor<i32>
  }
  return %0#0 : tensor<64x256xf32>
}

// CHECK-LABEL: @once
// CHECK: tinyhlo.fusion(%arg0, %arg1) outs(%arg2) {
func.func @once(%x: tensor<64x256xf32>, %w: tensor<256x256xf32>) -> tensor<64x256xf32> {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0] : (tensor<64x256xf32>, tensor<256x256xf32>) -> tensor<64x256xf32>
  return %0 : tensor<64x256xf32>
}
