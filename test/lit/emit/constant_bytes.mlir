// RUN: tinyhlo-run %s --input='dense<2> : tensor<i32>' | FileCheck %s
// RUN: tinyhlo-run %s --input='dense<2> : tensor<i32>' --backend=cc | FileCheck %s

// libtcc gets a constant as a bare address, which has to be cast even to read a byte.

// CHECK: dense<30> : tensor<1xi8>
func.func @main(%start: tensor<i32>) -> tensor<1xi8> {
  %table = stablehlo.constant dense<[10, 20, 30, 40, 50]> : tensor<5xi8>
  %0 = stablehlo.dynamic_slice %table, %start, sizes = [1] : (tensor<5xi8>, tensor<i32>) -> tensor<1xi8>
  return %0 : tensor<1xi8>
}
