// RUN: tinyhlo-opt %s --hlo-fuse --hlo-order-reads | FileCheck %s
// RUN: tinyhlo-opt %s --hlo-fuse --hlo-order-reads --hlo-bufferize | FileCheck %s --check-prefix=COPIES --implicit-check-not='before an update'

// CHECK-LABEL: @read_moves_up
// CHECK: stablehlo.negate
// CHECK: stablehlo.dynamic_update_slice
func.func @read_moves_up(%a: tensor<100xf32> {tf.aliasing_output = 0 : i32}, %u: tensor<8xf32>, %i: tensor<i32>) -> (tensor<100xf32>, tensor<100xf32>) {
  %new = stablehlo.dynamic_update_slice %a, %u, %i : (tensor<100xf32>, tensor<8xf32>, tensor<i32>) -> tensor<100xf32>
  %read = stablehlo.negate %a : tensor<100xf32>
  return %new, %read : tensor<100xf32>, tensor<100xf32>
}

// Two rows change places, as in Gaussian elimination. The rows are copied, and the matrix is not.
// CHECK-LABEL: @swap_rows
// CHECK-COUNT-2: tinyhlo.clone {{.*}} tensor<1x64xf32>
// COPIES-LABEL: @swap_rows
// COPIES: memref.alloc() : memref<1x64xf32>
func.func @swap_rows(%a: tensor<64x64xf32> {tf.aliasing_output = 0 : i32}, %i: tensor<i32>, %j: tensor<i32>) -> tensor<64x64xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %first = stablehlo.dynamic_slice %a, %i, %zero, sizes = [1, 64] : (tensor<64x64xf32>, tensor<i32>, tensor<i32>) -> tensor<1x64xf32>
  %second = stablehlo.dynamic_slice %a, %j, %zero, sizes = [1, 64] : (tensor<64x64xf32>, tensor<i32>, tensor<i32>) -> tensor<1x64xf32>
  %0 = stablehlo.dynamic_update_slice %a, %second, %i, %zero : (tensor<64x64xf32>, tensor<1x64xf32>, tensor<i32>, tensor<i32>) -> tensor<64x64xf32>
  %1 = stablehlo.dynamic_update_slice %0, %first, %j, %zero : (tensor<64x64xf32>, tensor<1x64xf32>, tensor<i32>, tensor<i32>) -> tensor<64x64xf32>
  return %1 : tensor<64x64xf32>
}
