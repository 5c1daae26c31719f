// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --hlo-lower-to-loops

// expected-error @below {{tensor<?xf32>: its shape is not known at compile time}}
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}

// -----

func.func @huge(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{a tensor may have at most 2^40 bytes}}
  %0 = stablehlo.broadcast_in_dim %x, dims = [] : (tensor<f32>) -> tensor<1000000x1000000xf32>
  return %x : tensor<f32>
}

// -----

func.func @recursive(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @below {{@recursive is recursive}}
  %0 = call @recursive(%x) : (tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @needs_a_host(%token: !stablehlo.token) -> tensor<f32> {
  // expected-error @below {{'stablehlo.infeed' op cannot run: it needs a channel}}
  %0:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return %0#0 : tensor<f32>
}

// -----

// A broadcast inside a fusion may only repeat neighbours.
func.func @written_by_hand(%x: tensor<8xf32>) -> tensor<8x8xf32> {
  %0 = tinyhlo.fusion(%x) {
  ^bb0(%in: tensor<8xf32>):
    // expected-error @below {{cannot be compiled in this place of a fusion}}
    %wide = stablehlo.broadcast_in_dim %in, dims = [1] : (tensor<8xf32>) -> tensor<8x8xf32>
    %y = stablehlo.tanh %wide : tensor<8x8xf32>
    tinyhlo.yield %y : tensor<8x8xf32>
  } : (tensor<8xf32>) -> tensor<8x8xf32>
  return %0 : tensor<8x8xf32>
}
