// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold

// Forms that are rare, but that TensorFlow 2.19 takes.

// Truncate rounds towards 0, but to bf16 only from f32. NaN stays NaN whatever its bits.
func.func @main() {
  %x = "tf.Const"() {value = dense<[1.006591916, -65535.9, 0x7F800001]> : tensor<3xf32>} : () -> tensor<3xf32>
  %half = "tf.Cast"(%x) {Truncate = true} : (tensor<3xf32>) -> tensor<3xf16>
  %brain = "tf.Cast"(%x) {Truncate = true} : (tensor<3xf32>) -> tensor<3xbf16>
  check.expect_almost_eq_const %half, dense<[1.005859375, -65504.0, 0x7E00]> : tensor<3xf16> {tolerance = 0.0 : f64}
  check.expect_almost_eq_const %brain, dense<[1.0, -65280.0, 0x7FC0]> : tensor<3xbf16> {tolerance = 0.0 : f64}
  %y = "tf.Const"() {value = dense<-1.9999999999> : tensor<f64>} : () -> tensor<f64>
  %single = "tf.Cast"(%y) {Truncate = true} : (tensor<f64>) -> tensor<f32>
  %rounded = "tf.Cast"(%y) {Truncate = true} : (tensor<f64>) -> tensor<bf16>
  check.expect_eq_const %single, dense<-1.99999988> : tensor<f32>
  check.expect_eq_const %rounded, dense<-2.0> : tensor<bf16>
  return
}

// -----

// Sizes of 0 are left out when -1 is worked out.
func.func @main() {
  %x = "tf.Const"() {value = dense<> : tensor<2x0x3xf32>} : () -> tensor<2x0x3xf32>
  %sizes = "tf.Const"() {value = dense<[0, -1, 2]> : tensor<3xi32>} : () -> tensor<3xi32>
  %y = "tf.Reshape"(%x, %sizes) : (tensor<2x0x3xf32>, tensor<3xi32>) -> tensor<?x?x?xf32>
  %shape = "tf.Shape"(%y) : (tensor<?x?x?xf32>) -> tensor<3xi32>
  check.expect_eq_const %shape, dense<[0, 3, 2]> : tensor<3xi32>
  %none = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %mean = "tf.Mean"(%none, %axis) : (tensor<0xi32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %mean, dense<0> : tensor<i32>
  return
}

// -----

// Tensors whose shapes do not broadcast are unequal. TensorFlow states a vector if it cannot tell.
func.func @main() {
  %x = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %y = "tf.Const"() {value = dense<1> : tensor<3xi32>} : () -> tensor<3xi32>
  %equal = "tf.Equal"(%x, %y) {incompatible_shape_error = false} : (tensor<2xi32>, tensor<3xi32>) -> tensor<i1>
  %unequal = "tf.NotEqual"(%x, %y) {incompatible_shape_error = false} : (tensor<2xi32>, tensor<3xi32>) -> tensor<?xi1>
  %number = "tf.Cast"(%unequal) : (tensor<?xi1>) -> tensor<?xi32>
  %sum = "tf.AddV2"(%number, %x) : (tensor<?xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %equal, dense<false> : tensor<i1>
  check.expect_eq_const %sum, dense<2> : tensor<2xi32>
  return
}

// -----

// A pool over channels, and the gradient of a convolution that is given only two sizes.
func.func @main() {
  %x = "tf.Const"() {value = dense<[[[[1.0, 4.0, 3.0, 2.0], [8.0, 5.0, 6.0, 7.0]]]]> : tensor<1x1x2x4xf32>} : () -> tensor<1x1x2x4xf32>
  %pooled = "tf.MaxPool"(%x) {ksize = [1, 1, 1, 2], strides = [1, 1, 1, 2], padding = "VALID"} : (tensor<1x1x2x4xf32>) -> tensor<1x1x2x2xf32>
  check.expect_eq_const %pooled, dense<[[[[4.0, 3.0], [8.0, 7.0]]]]> : tensor<1x1x2x2xf32>
  %sizes = "tf.Const"() {value = dense<[1, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %filter = "tf.Const"() {value = dense<1.0> : tensor<1x2x1x4xf32>} : () -> tensor<1x2x1x4xf32>
  %dx = "tf.Conv2DBackpropInput"(%sizes, %filter, %x) {strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<2xi32>, tensor<1x2x1x4xf32>, tensor<1x1x2x4xf32>) -> tensor<1x1x3x1xf32>
  check.expect_eq_const %dx, dense<[[[[10.0], [36.0], [26.0]]]]> : tensor<1x1x3x1xf32>
  return
}

// -----

// A long permutation, and a shift, that are known only at run time.
func.func @main() {
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<100> : tensor<i32>} : () -> tensor<i32>
  %none = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %least = "tf.Const"() {value = dense<-1000> : tensor<i32>} : () -> tensor<i32>
  %shift = "tf.RandomUniformInt"(%none, %least, %zero) {seed = 1 : i64} : (tensor<0xi32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  %all = "tf.Range"(%zero, %size, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<100xi32>
  %rolled = "tf.Roll"(%all, %shift, %zero) : (tensor<100xi32>, tensor<i32>, tensor<i32>) -> tensor<100xi32>
  %inverse = "tf.InvertPermutation"(%rolled) : (tensor<100xi32>) -> tensor<100xi32>
  %moved = "tf.AddV2"(%all, %shift) : (tensor<100xi32>, tensor<i32>) -> tensor<100xi32>
  %expected = "tf.FloorMod"(%moved, %size) : (tensor<100xi32>, tensor<i32>) -> tensor<100xi32>
  check.expect_eq %inverse, %expected : tensor<100xi32>
  return
}

// -----

// Where bad indices are ignored, they gather zeros and scatter nothing.
func.func @main() {
  %x = "tf.Const"() {value = dense<[5, 6, 7]> : tensor<3xi32>} : () -> tensor<3xi32>
  %at = "tf.Const"() {value = dense<[[3], [1], [-1]]> : tensor<3x1xi32>} : () -> tensor<3x1xi32>
  %taken = "tf.GatherNd"(%x, %at) {bad_indices_policy = "IGNORE"} : (tensor<3xi32>, tensor<3x1xi32>) -> tensor<3xi32>
  %added = "tf.TensorScatterAdd"(%x, %at, %x) {bad_indices_policy = "IGNORE"} : (tensor<3xi32>, tensor<3x1xi32>, tensor<3xi32>) -> tensor<3xi32>
  check.expect_eq_const %taken, dense<[0, 6, 0]> : tensor<3xi32>
  check.expect_eq_const %added, dense<[5, 12, 7]> : tensor<3xi32>
  return
}

// -----

// Bands of diagonals.
func.func @main() {
  %x = "tf.Const"() {value = dense<[[19, 9, 14, 12], [11, 13, -2, -1], [18, 10, 1, 17]]> : tensor<3x4xi32>} : () -> tensor<3x4xi32>
  %band = "tf.Const"() {value = dense<[-1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %minus = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %four = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %packed = "tf.MatrixDiagPartV3"(%x, %band, %four) {align = "RIGHT_LEFT"} : (tensor<3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<4x3xi32>
  %below = "tf.MatrixDiagPartV3"(%x, %minus, %four) : (tensor<3x4xi32>, tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %full = "tf.MatrixDiagV3"(%packed, %band, %four, %minus, %zero) {align = "LEFT_RIGHT"} : (tensor<4x3xi32>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<4x3xi32>
  %set = "tf.MatrixSetDiagV3"(%x, %band, %minus) : (tensor<3x4xi32>, tensor<2xi32>, tensor<i32>) -> tensor<3x4xi32>
  check.expect_eq_const %packed, dense<[[4, 14, -1], [9, -2, 17], [19, 13, 1], [11, 10, 4]]> : tensor<4x3xi32>
  check.expect_eq_const %below, dense<[11, 10]> : tensor<2xi32>
  check.expect_eq_const %full, dense<[[19, 9, 4], [11, 13, -2], [0, 10, 1], [0, 0, 4]]> : tensor<4x3xi32>
  check.expect_eq_const %set, dense<[[19, 9, 14, 12], [-1, 13, -2, -1], [18, 2, 1, 17]]> : tensor<3x4xi32>
  return
}

// -----

// Seeded integers take one word of the stream each, or two.
func.func @main() {
  %shape = "tf.Const"() {value = dense<7> : tensor<1xi32>} : () -> tensor<1xi32>
  %min = "tf.Const"() {value = dense<-5> : tensor<i32>} : () -> tensor<i32>
  %max = "tf.Const"() {value = dense<1000> : tensor<i32>} : () -> tensor<i32>
  %wide_min = "tf.Cast"(%min) : (tensor<i32>) -> tensor<i64>
  %wide_max = "tf.Cast"(%max) : (tensor<i32>) -> tensor<i64>
  %narrow = "tf.RandomUniformInt"(%shape, %min, %max) {seed = 3 : i64, seed2 = 9 : i64} : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> tensor<7xi32>
  %wide = "tf.RandomUniformInt"(%shape, %wide_min, %wide_max) {seed = 3 : i64, seed2 = 9 : i64} : (tensor<1xi32>, tensor<i64>, tensor<i64>) -> tensor<7xi64>
  %single = "tf.TruncatedNormal"(%shape) {seed = 3 : i64, seed2 = 9 : i64} : (tensor<1xi32>) -> tensor<7xf32>
  %double = "tf.TruncatedNormal"(%shape) {seed = 3 : i64, seed2 = 9 : i64} : (tensor<1xi32>) -> tensor<7xf64>
  check.expect_eq_const %narrow, dense<[402, 251, 143, 537, 994, 529, 610]> : tensor<7xi32>
  check.expect_eq_const %wide, dense<[73, 475, 928, 417, 512, 811, 254]> : tensor<7xi64>
  check.expect_almost_eq_const %single, dense<[0.323915, 0.561455, 1.073945, -1.076414, 0.589934, -0.673945, -0.305518]> : tensor<7xf32>
  check.expect_almost_eq_const %double, dense<[-0.135262, -1.19679, 0.408161, 0.85007, 0.769918, 1.21223, -0.99126]> : tensor<7xf64>
  return
}
