// RUN: tinyhlo-opt %s --hlo-fuse --hlo-bufferize --select-kernels --assign-layouts | FileCheck %s --implicit-check-not=tinyhlo.copy

// The FFT's kernel needs rows.
// CHECK-LABEL: @fft
// CHECK: tinyhlo.copy {{.*}} to %[[DENSE:.*]] {reason = "copy for a layout"}
// CHECK: tinyhlo.fusion(%[[DENSE]])
func.func @fft(%x: tensor<8x16xcomplex<f32>>) -> tensor<16x8xcomplex<f32>> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<8x16xcomplex<f32>>) -> tensor<16x8xcomplex<f32>>
  %1 = stablehlo.fft %0, type = FFT, length = [8] : (tensor<16x8xcomplex<f32>>) -> tensor<16x8xcomplex<f32>>
  return %1 : tensor<16x8xcomplex<f32>>
}

// A product reads through any strides.
// CHECK-LABEL: @product
// CHECK: (memref<8x16xf32>, memref<16x32xf32, strided<[1, 16]>>, memref<8x32xf32>)
func.func @product(%x: tensor<8x16xf32>, %y: tensor<32x16xf32>) -> tensor<8x32xf32> {
  %0 = stablehlo.transpose %y, dims = [1, 0] : (tensor<32x16xf32>) -> tensor<16x32xf32>
  %1 = stablehlo.dot_general %x, %0, contracting_dims = [1] x [0] : (tensor<8x16xf32>, tensor<16x32xf32>) -> tensor<8x32xf32>
  return %1 : tensor<8x32xf32>
}
