// relu(x w) beside the largest of each row, and narrow numbers that pass through.
func.func @main(%x: tensor<2x40xf32>, %narrow: tensor<2xi4>)
    -> (tensor<2x3xf32>, tensor<2xf32>, tensor<2xi4>) {
  %w = stablehlo.iota dim = 1 : tensor<40x3xf32>
  %y = stablehlo.dot %x, %w : (tensor<2x40xf32>, tensor<40x3xf32>) -> tensor<2x3xf32>
  %zeros = stablehlo.constant dense<0.0> : tensor<2x3xf32>
  %relu = stablehlo.maximum %y, %zeros : tensor<2x3xf32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %most = stablehlo.reduce(%x init: %least) applies stablehlo.maximum across dimensions = [1]
      : (tensor<2x40xf32>, tensor<f32>) -> tensor<2xf32>
  %negated = stablehlo.negate %narrow : tensor<2xi4>
  return %relu, %most, %negated : tensor<2x3xf32>, tensor<2xf32>, tensor<2xi4>
}

func.func @inputs() -> (tensor<2x40xf32>, tensor<2xi4>) {
  %rows = stablehlo.constant dense<[1.5, -2.0]> : tensor<2xf32>
  %x = stablehlo.broadcast_in_dim %rows, dims = [0] : (tensor<2xf32>) -> tensor<2x40xf32>
  %narrow = stablehlo.constant dense<[3, -7]> : tensor<2xi4>
  return %x, %narrow : tensor<2x40xf32>, tensor<2xi4>
}
