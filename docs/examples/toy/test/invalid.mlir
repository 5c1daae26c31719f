// RUN: %toy-opt %s --toy-to-hlo --split-input-file --verify-diagnostics

// expected-error @below {{a polynomial has 1 to 64 terms, not 0}}
func.func private @empty(!toy.poly<0>)

// -----

func.func @number(%x: f32) {
  // expected-error @below {{must be a polynomial}}
  %y = toy.negate %x : f32
  return
}

// -----

func.func @integers(%p: !toy.poly<2>, %x: tensor<3xi32>) {
  // expected-error @below {{needs a static tensor of f32, not tensor<3xi32>}}
  %y = toy.evaluate %p at %x : !toy.poly<2>, tensor<3xi32>
  return
}

// -----

func.func @degree(%p: !toy.poly<2>) -> index {
  // expected-error @below {{failed to legalize operation 'toy.degree': HLO has no index type}}
  %n = toy.degree %p : !toy.poly<2>
  return %n : index
}
