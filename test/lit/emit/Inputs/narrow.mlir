func.func @main(%q: tensor<208x4x32xi8> loc("q"), %scale: tensor<208x4xf16> loc("scale"),
                %table: tensor<208x128xi8> loc("table"), %x: tensor<7x128xi8> loc("x"))
    -> (tensor<7x208xf32>, tensor<1x208xf32>, tensor<7x208xi32>) {
  %0 = stablehlo.convert %q : (tensor<208x4x32xi8>) -> tensor<208x4x32xf32>
  %1 = stablehlo.convert %scale : (tensor<208x4xf16>) -> tensor<208x4xf32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [0, 1] : (tensor<208x4xf32>) -> tensor<208x4x32xf32>
  %3 = stablehlo.multiply %0, %2 : tensor<208x4x32xf32>
  %w = stablehlo.reshape %3 : (tensor<208x4x32xf32>) -> tensor<208x128xf32>
  %rows = stablehlo.convert %x : (tensor<7x128xi8>) -> tensor<7x128xf32>
  %row = stablehlo.slice %rows [0:1, 0:128] : (tensor<7x128xf32>) -> tensor<1x128xf32>
  %a = stablehlo.dot_general %rows, %w, contracting_dims = [1] x [1]
      : (tensor<7x128xf32>, tensor<208x128xf32>) -> tensor<7x208xf32>
  %b = stablehlo.dot_general %row, %w, contracting_dims = [1] x [1]
      : (tensor<1x128xf32>, tensor<208x128xf32>) -> tensor<1x208xf32>
  %c = stablehlo.dot_general %x, %table, contracting_dims = [1] x [1]
      : (tensor<7x128xi8>, tensor<208x128xi8>) -> tensor<7x208xi32>
  return %a, %b, %c : tensor<7x208xf32>, tensor<1x208xf32>, tensor<7x208xi32>
}
