// RUN: %toy-opt %s --toy-to-hlo | tinyhlo-run - --input='dense<[0.0, 1.0, 2.0]> : tensor<3xf32>' \
// RUN:   | FileCheck %s

// -(1 + 3x²)
// CHECK: dense<[-1.000000e+00, -4.000000e+00, -1.300000e+01]> : tensor<3xf32>
func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
  %p = toy.constant #toy.terms<1.0, 0.0, 3.0>
  %q = call @negate(%p) : (!toy.poly<3>) -> !toy.poly<3>
  %y = toy.evaluate %q at %x : !toy.poly<3>, tensor<3xf32>
  return %y : tensor<3xf32>
}

func.func private @negate(%p: !toy.poly<3>) -> !toy.poly<3> {
  %q = toy.negate %p : !toy.poly<3>
  return %q : !toy.poly<3>
}
