// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// relu and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Relu"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.ReluGrad"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[0.0, 0.0, 0.5, 7.0]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[0.0, 0.0, 0.5, 7.0]> : tensor<4xf32>
  return
}

// -----

// relu6 and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Relu6"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.Relu6Grad"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[0.0, 0.0, 0.5, 6.0]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[0.0, 0.0, 0.5, 0.0]> : tensor<4xf32>
  return
}

// -----

// elu and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Elu"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.EluGrad"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[-0.86466, 0.0, 0.5, 7.0]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[-0.11702, 0.0, 0.5, 7.0]> : tensor<4xf32>
  return
}

// -----

// selu and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Selu"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.SeluGrad"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[-1.52017, 0.0, 0.52535, 7.35491]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[-0.3617, 0.0, 0.55199, 7.72781]> : tensor<4xf32>
  return
}

// -----

// leaky_relu and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.LeakyRelu"(%arg0) <{alpha = 2.000000e-01 : f32}> : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.LeakyReluGrad"(%0, %arg0) <{alpha = 2.000000e-01 : f32}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[-0.4, 0.0, 0.5, 7.0]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[-0.08, 0.0, 0.5, 7.0]> : tensor<4xf32>
  return
}

// -----

// softplus and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Softplus"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.Sigmoid"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %3 = "tf.Mul"(%0, %2) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[0.12693, 0.69315, 0.97408, 7.00091]> : tensor<4xf32>
  check.expect_almost_eq_const %3, dense<[0.01513, 0.34657, 0.60632, 6.99453]> : tensor<4xf32>
  return
}

// -----

// softsign and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Softsign"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.SoftsignGrad"(%0, %arg0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[-0.66667, 0.0, 0.33333, 0.875]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[-0.07407, 0.0, 0.14815, 0.01367]> : tensor<4xf32>
  return
}

// -----

// sigmoid and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Sigmoid"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.SigmoidGrad"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[0.1192, 0.5, 0.62246, 0.99909]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[0.01252, 0.125, 0.14628, 0.00091]> : tensor<4xf32>
  return
}

// -----

// tanh and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[-2.0, 0.0, 0.5, 7.0]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %0 = "tf.Tanh"(%arg0) : (tensor<4xf32>) -> tensor<4xf32>
  %2 = "tf.TanhGrad"(%0, %0) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %0, dense<[-0.96403, 0.0, 0.46212, 1.0]> : tensor<4xf32>
  check.expect_almost_eq_const %2, dense<[-0.06811, 0.0, 0.36343, 0.0]> : tensor<4xf32>
  return
}

// -----

// Large logits do not overflow.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[1.0, 2.0, 3.0], [1000.0, 1000.0, -1000.0]]> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %0 = "tf.LogSoftmax"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %2 = "tf.Softmax"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %4 = "tf.Softplus"(%arg0) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  check.expect_almost_eq_const %2, dense<[[0.09003, 0.24473, 0.66524], [0.5, 0.5, 0.0]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %0, dense<[[-2.40761, -1.40761, -0.40761], [-0.69315, -0.69315, -2000.69312]]> : tensor<2x3xf32>
  check.expect_almost_eq_const %4, dense<[[1.31326, 2.12693, 3.04859], [1000.0, 1000.0, 0.0]]> : tensor<2x3xf32>
  return
}

// -----

// Cross entropies.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-1.0, 0.75], [-0.25, 1.5]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[[0.25, 0.75], [1.0, 0.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %arg2 = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %loss, %backprop = "tf.SoftmaxCrossEntropyWithLogits"(%arg0, %arg1) : (tensor<2x2xf32>, tensor<2x2xf32>) -> (tensor<2xf32>, tensor<2x2xf32>)
  %loss_0, %backprop_1 = "tf.SparseSoftmaxCrossEntropyWithLogits"(%arg0, %arg2) : (tensor<2x2xf32>, tensor<2xi32>) -> (tensor<2xf32>, tensor<2x2xf32>)
  check.expect_almost_eq_const %loss, dense<[0.59772, 1.91022]> : tensor<2xf32>
  check.expect_almost_eq_const %backprop, dense<[[-0.10195, 0.10195], [-0.85195, 0.85195]]> : tensor<2x2xf32>
  check.expect_almost_eq_const %loss_0, dense<[0.16022, 1.91022]> : tensor<2xf32>
  check.expect_almost_eq_const %backprop_1, dense<[[0.14805, -0.14805], [-0.85195, 0.85195]]> : tensor<2x2xf32>
  return
}

// -----

// A bias in either layout.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0]], [[-1.0, 6.0]]]]> : tensor<1x2x1x2xf32>}> : () -> tensor<1x2x1x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[10.0, 20.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.BiasAddGrad"(%arg0) : (tensor<1x2x1x2xf32>) -> tensor<2xf32>
  %2 = "tf.BiasAdd"(%arg0, %arg1) : (tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x1x2xf32>
  %4 = "tf.BiasAdd"(%arg0, %arg1) <{data_format = "NCHW"}> : (tensor<1x2x1x2xf32>, tensor<2xf32>) -> tensor<1x2x1x2xf32>
  check.expect_almost_eq_const %2, dense<[[[[6.0, 23.0]], [[9.0, 26.0]]]]> : tensor<1x2x1x2xf32>
  check.expect_almost_eq_const %4, dense<[[[[6.0, 13.0]], [[19.0, 26.0]]]]> : tensor<1x2x1x2xf32>
  check.expect_almost_eq_const %0, dense<[-5.0, 9.0]> : tensor<2xf32>
  return
}

// -----

// Batch normalization for inference.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0]], [[-1.0, 6.0]]]]> : tensor<1x2x1x2xf32>}> : () -> tensor<1x2x1x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %arg2 = "tf.Const"() <{value = dense<[4.0, 9.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %0 = "tf.Neg"(%arg1) : (tensor<2xf32>) -> tensor<2xf32>
  %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %0, %arg1, %arg2) <{epsilon = 1.000000e-03 : f32, exponential_avg_factor = 1.000000e+00 : f32, is_training = false}> : (tensor<1x2x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<1x2x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  check.expect_almost_eq_const %y, dense<[[[[-3.49969, -1.33337]], [[-1.99988, 0.66652]]]]> : tensor<1x2x1x2xf32>
  return
}

// -----

// Batch normalization in training, and its gradient.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0]], [[-1.0, 6.0]], [[2.0, -2.0]]]]> : tensor<1x3x1x2xf32>}> : () -> tensor<1x3x1x2xf32>
  %arg1 = "tf.Const"() <{value = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %arg2 = "tf.Const"() <{value = dense<[0.5, 0.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %cst = "tf.Const"() <{value = dense<> : tensor<0xf32>}> : () -> tensor<0xf32>
  %y, %batch_mean, %batch_variance, %reserve_space_1, %reserve_space_2, %reserve_space_3 = "tf.FusedBatchNormV3"(%arg0, %arg1, %arg2, %cst, %cst) <{epsilon = 5.000000e-01 : f32, exponential_avg_factor = 1.000000e+00 : f32, is_training = true}> : (tensor<1x3x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<0xf32>, tensor<0xf32>) -> (tensor<1x3x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>)
  %x_backprop, %scale_backprop, %offset_backprop, %reserve_space_4, %reserve_space_5 = "tf.FusedBatchNormGradV3"(%y, %arg0, %arg1, %reserve_space_1, %reserve_space_2, %reserve_space_3) <{epsilon = 5.000000e-01 : f32, is_training = true}> : (tensor<1x3x1x2xf32>, tensor<1x3x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<*xf32>) -> (tensor<1x3x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<0xf32>, tensor<0xf32>)
  check.expect_almost_eq_const %y, dense<[[[[-0.6767, 0.39509]], [[0.5, 2.17301]], [[1.6767, -2.5681]]]]> : tensor<1x3x1x2xf32>
  check.expect_almost_eq_const %x_backprop, dense<[[[[-0.0355, 0.01028]], [[0.0, 0.05654]], [[0.0355, -0.06682]]]]> : tensor<1x3x1x2xf32>
  check.expect_almost_eq_const %scale_backprop, dense<[2.76923, 5.73659]> : tensor<2xf32>
  check.expect_almost_eq_const %offset_backprop, dense<[1.5, 0.0]> : tensor<2xf32>
  return
}

// -----

// Local response normalization.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[[[-4.0, 3.0, -1.0, 6.0]]]]> : tensor<1x1x1x4xf32>}> : () -> tensor<1x1x1x4xf32>
  %0 = "tf.LRN"(%arg0) <{alpha = 5.000000e-01 : f32, beta = 7.500000e-01 : f32, bias = 2.000000e+00 : f32, depth_radius = 1 : i64}> : (tensor<1x1x1x4xf32>) -> tensor<1x1x1x4xf32>
  check.expect_almost_eq_const %0, dense<[[[[-0.53831, 0.3936, -0.08944, 0.62278]]]]> : tensor<1x1x1x4xf32>
  return
}
