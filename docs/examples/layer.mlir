// tanh(x @ w + b)
func.func @main(%x: tensor<2x3xf32>, %w: tensor<3x5xf32>, %b: tensor<5xf32>) -> tensor<2x5xf32> {
  %product = stablehlo.dot %x, %w : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<2x5xf32>
  %bias = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<5xf32>) -> tensor<2x5xf32>
  %sum = stablehlo.add %product, %bias : tensor<2x5xf32>
  %y = stablehlo.tanh %sum : tensor<2x5xf32>
  return %y : tensor<2x5xf32>
}
