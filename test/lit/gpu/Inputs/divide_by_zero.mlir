// The emitter writes the divisor as a literal.
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<8xf32>
  %0 = stablehlo.divide %x, %zero : tensor<8xf32>
  return %0 : tensor<8xf32>
}
