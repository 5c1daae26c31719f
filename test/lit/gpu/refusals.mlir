// RUN: not tinyhlo-translate %s --emit-cuda 2>&1 | FileCheck %s
// RUN: not tinyhlo-translate %s --emit-opencl 2>&1 | FileCheck %s

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{.*}}on_the_host
  %0 = stablehlo.custom_call @on_the_host(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
