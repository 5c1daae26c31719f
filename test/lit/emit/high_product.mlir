// gcc 12 vectorises the high half of this product as that of an unsigned one, if it can see it.
// RUN: tinyhlo-run %s --backend=cc --no-cache --input='dense<-1000> : tensor<64xi16>' \
// RUN:   --input='dense<3000> : tensor<64xi16>' | FileCheck %s

// CHECK: dense<-46> : tensor<64xi16>
func.func @main(%x: tensor<64xi16>, %y: tensor<64xi16>) -> tensor<64xi16> {
  %0 = stablehlo.convert %x : (tensor<64xi16>) -> tensor<64xi32>
  %1 = stablehlo.convert %y : (tensor<64xi16>) -> tensor<64xi32>
  %2 = stablehlo.multiply %0, %1 : tensor<64xi32>
  %half = stablehlo.constant dense<16> : tensor<64xi32>
  %3 = stablehlo.shift_right_arithmetic %2, %half : tensor<64xi32>
  %4 = stablehlo.convert %3 : (tensor<64xi32>) -> tensor<64xi16>
  return %4 : tensor<64xi16>
}
