// One op of each kind of kernel that needs scratch memory, and enough work for several threads.
!matrix = tensor<160x160xf32>
!image = tensor<1x40x40x16xf32>

func.func @main(%a: !matrix, %kernel: tensor<3x3x16x16xf32>)
    -> (!matrix, !image, tensor<160x81xcomplex<f32>>) {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %shape = stablehlo.constant dense<160> : tensor<2xi64>
  %noise = stablehlo.rng %zero, %one, %shape, distribution = UNIFORM
      : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> !matrix
  %product = stablehlo.dot %a, %noise : (!matrix, !matrix) -> !matrix
  %sum = stablehlo.add %product, %noise : !matrix
  %sorted = "stablehlo.sort"(%sum) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %less = stablehlo.compare LT, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 0 : i64} : (!matrix) -> !matrix
  %image = stablehlo.reshape %sum : (!matrix) -> !image
  %filtered = stablehlo.convolution(%image, %kernel)
      dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {pad = [[1, 1], [1, 1]]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (!image, tensor<3x3x16x16xf32>) -> !image
  %spectrum = stablehlo.fft %sum, type = RFFT, length = [160]
      : (!matrix) -> tensor<160x81xcomplex<f32>>
  return %sorted, %filtered, %spectrum : !matrix, !image, tensor<160x81xcomplex<f32>>
}
