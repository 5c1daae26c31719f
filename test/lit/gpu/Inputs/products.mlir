// Products that are large enough for a BLAS. Their terms are small whole numbers, so sums are exact.
func.func private @digits() -> tensor<1081344xf32> {
  %numbers = stablehlo.iota dim = 0 : tensor<1081344xi32>
  %squares = stablehlo.multiply %numbers, %numbers : tensor<1081344xi32>
  %eleven = stablehlo.constant dense<11> : tensor<1081344xi32>
  %digits = stablehlo.remainder %squares, %eleven : tensor<1081344xi32>
  %floats = stablehlo.convert %digits : (tensor<1081344xi32>) -> tensor<1081344xf32>
  %stored = stablehlo.optimization_barrier %floats : tensor<1081344xf32>
  return %stored : tensor<1081344xf32>
}

func.func @main() -> (tensor<8x128x256xf32>, tensor<256x1024xf32>, tensor<128x64xf32>,
                      tensor<528x528xf64>) {
  %digits = call @digits() : () -> tensor<1081344xf32>

  // A batch, with a right operand that is stored by columns. Both have gaps between their lines.
  %cube = stablehlo.reshape %digits : (tensor<1081344xf32>) -> tensor<8x264x512xf32>
  %q = stablehlo.slice %cube [0:8, 1:129, 3:259] : (tensor<8x264x512xf32>) -> tensor<8x128x256xf32>
  %k = stablehlo.slice %cube [0:8, 5:261, 7:263] : (tensor<8x264x512xf32>) -> tensor<8x256x256xf32>
  %0 = stablehlo.dot_general %q, %k, batching_dims = [0] x [0], contracting_dims = [2] x [2]
      : (tensor<8x128x256xf32>, tensor<8x256x256xf32>) -> tensor<8x128x256xf32>

  // A left operand that is stored by columns, and an epilogue.
  %wide = stablehlo.reshape %digits : (tensor<1081344xf32>) -> tensor<1056x1024xf32>
  %x = stablehlo.slice %wide [0:256, 0:256] : (tensor<1056x1024xf32>) -> tensor<256x256xf32>
  %w = stablehlo.slice %wide [256:512, 0:1024] : (tensor<1056x1024xf32>) -> tensor<256x1024xf32>
  %sums = stablehlo.dot_general %x, %w, contracting_dims = [0] x [0]
      : (tensor<256x256xf32>, tensor<256x1024xf32>) -> tensor<256x1024xf32>
  %1 = stablehlo.subtract %sums, %w : tensor<256x1024xf32>

  // A depth that is cut into parts.
  %long = stablehlo.reshape %digits : (tensor<1081344xf32>) -> tensor<128x8448xf32>
  %tall = stablehlo.reshape %digits : (tensor<1081344xf32>) -> tensor<8448x128xf32>
  %half = stablehlo.slice %tall [0:8448, 9:73] : (tensor<8448x128xf32>) -> tensor<8448x64xf32>
  %2 = stablehlo.dot_general %long, %half, contracting_dims = [1] x [0]
      : (tensor<128x8448xf32>, tensor<8448x64xf32>) -> tensor<128x64xf32>

  // One buffer as both operands.
  %part = stablehlo.slice %wide [0:528, 0:250] : (tensor<1056x1024xf32>) -> tensor<528x250xf32>
  %doubles = stablehlo.convert %part : (tensor<528x250xf32>) -> tensor<528x250xf64>
  %3 = stablehlo.dot_general %doubles, %doubles, contracting_dims = [1] x [1]
      : (tensor<528x250xf64>, tensor<528x250xf64>) -> tensor<528x528xf64>
  return %0, %1, %2, %3
      : tensor<8x128x256xf32>, tensor<256x1024xf32>, tensor<128x64xf32>, tensor<528x528xf64>
}
