// RUN: tinyhlo-opt --split-input-file --verify-diagnostics --chlo-legalize-to-stablehlo %s

func.func @unranked(%x: tensor<*xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{'chlo.erf': its operand is tensor<*xf32>, not a ranked tensor}}
  %0 = "chlo.erf"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return %0 : tensor<*xf32>
}

// -----

func.func @dynamic_top_k(%x: tensor<?xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{'chlo.top_k': tensor<?xf32> is not static}}
  %values, %indices = chlo.top_k(%x, k = 2) : tensor<?xf32> -> (tensor<2xf32>, tensor<2xi32>)
  return %values : tensor<2xf32>
}
