func.func @main(%x: tensor<70x90xf32>, %w: tensor<90x80xf32>, %image: tensor<2x9x9x8xf32>,
                %filter: tensor<3x3x8x16xf32>) -> (tensor<70xf32>, tensor<2x7x7x16xf32>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<70x90xf32>, tensor<90x80xf32>) -> tensor<70x80xf32>
  %bits = stablehlo.bitcast_convert %0 : (tensor<70x80xf32>) -> tensor<70x80xi32>
  %flipped = stablehlo.not %bits : tensor<70x80xi32>
  %other = stablehlo.bitcast_convert %flipped : (tensor<70x80xi32>) -> tensor<70x80xf32>
  %most = stablehlo.maximum %0, %other : tensor<70x80xf32>
  %1 = stablehlo.tanh %most : tensor<70x80xf32>
  %2 = stablehlo.reduce(%1 init: %zero) applies stablehlo.add across dimensions = [1]
      : (tensor<70x80xf32>, tensor<f32>) -> tensor<70xf32>
  %3 = stablehlo.convolution(%image, %filter) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<2x9x9x8xf32>, tensor<3x3x8x16xf32>) -> tensor<2x7x7x16xf32>
  return %2, %3 : tensor<70xf32>, tensor<2x7x7x16xf32>
}
