// RUN: not tinyhlo-run %s --input='dense<1.0> : tensor<2xf32>' 2>&1 | FileCheck %s

// The variable is the fault, rather than the missing input for it.
// CHECK: error: 'func.func' op uses a variable; freeze the graph before exporting it
func.func @main(%x: tensor<2xf32>, %variable: tensor<*x!tf_type.resource>) -> tensor<*xf32> {
  %bias = "tf.ReadVariableOp"(%variable) : (tensor<*x!tf_type.resource>) -> tensor<*xf32>
  %y = "tf.AddV2"(%x, %bias) : (tensor<2xf32>, tensor<*xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
