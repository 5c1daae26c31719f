// DEFINE: %{z} = --input='dense<(4097.0, 4096.0)> : tensor<8xcomplex<f32>>'
// RUN: tinyhlo-run %s %{z} %{z} | FileCheck %s
// RUN: tinyhlo-run %s %{z} %{z} --backend=cc | FileCheck %s

// 4097 * 4097 is rounded before 4096 * 4096 is taken from it. A fused operation would give 8193.

// CHECK: (8.192000e+03,
func.func @main(%z: tensor<8xcomplex<f32>>, %w: tensor<8xcomplex<f32>>) -> tensor<8xcomplex<f32>> {
  %0 = stablehlo.multiply %z, %w : tensor<8xcomplex<f32>>
  return %0 : tensor<8xcomplex<f32>>
}
