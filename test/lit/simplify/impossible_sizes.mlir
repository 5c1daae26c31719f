// The verifier sees that the stride is 0 only once the sum is folded.
// RUN: tinyhlo-opt %s
// RUN: not tinyhlo-opt %s --algebraic-simplify 2>&1 | FileCheck %s

func.func @f(%x: tensor<?xi64>) -> tensor<?xi64> {
  %zero = stablehlo.constant dense<0> : tensor<1xi64>
  %stride = stablehlo.add %zero, %zero : tensor<1xi64>
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}} the entries of strides must be at least 1
  %0 = stablehlo.real_dynamic_slice %x, %zero, %zero, %stride : (tensor<?xi64>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xi64>
  return %0 : tensor<?xi64>
}
