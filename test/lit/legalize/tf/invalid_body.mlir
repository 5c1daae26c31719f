// HLO has no subtraction of these integers, so the scatter's body cannot be built.
// RUN: not tinyhlo-opt %s --xla-legalize-tf 2>&1 | FileCheck %s

func.func @f(%x: tensor<3x2xsi32>, %at: tensor<2x1xi32>, %y: tensor<2x2xsi32>) -> tensor<3x2xsi32> {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}si32
  %0 = "tf.TensorScatterSub"(%x, %at, %y) : (tensor<3x2xsi32>, tensor<2x1xi32>, tensor<2x2xsi32>) -> tensor<3x2xsi32>
  return %0 : tensor<3x2xsi32>
}
