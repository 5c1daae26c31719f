// A splat of 10^12 elements is read, folded and printed without being expanded.
// RUN: tinyhlo-opt %s --canonicalize --cse --algebraic-simplify | FileCheck %s

// CHECK: stablehlo.constant dense<3.000000e+00> : tensor<1000000000000xf32>
func.func @main() -> tensor<1000000000000xf32> {
  %0 = stablehlo.constant dense<1.5> : tensor<1000000x1000000xf32>
  %1 = stablehlo.add %0, %0 : tensor<1000000x1000000xf32>
  %2 = stablehlo.reshape %1 : (tensor<1000000x1000000xf32>) -> tensor<1000000000000xf32>
  return %2 : tensor<1000000000000xf32>
}
