// If a fusion's scratch pointer is made from an integer, gcc 12 loses the last store to the result.
// RUN: tinyhlo-run %s --backend=cc --no-cache --no-fold --input='dense<-1.0> : tensor<f8E5M2>' \
// RUN:   --input='dense<-2.0> : tensor<f8E5M2>' | FileCheck %s

// CHECK: -6.000000e+00, -2.000000e+00]> : tensor<3xf8E5M2>
func.func @main(%arg0: tensor<f8E5M2>, %arg1: tensor<f8E5M2>) -> (tensor<6xf32>, tensor<3xf8E5M2>) {
  %0 = stablehlo.iota dim = 0 : tensor<4xf8E5M2>
  %cst = stablehlo.constant dense<0.000000e+00> : tensor<f8E5M2>
  %1 = stablehlo.pad %0, %cst, low = [3], high = [-1], interior = [0] : (tensor<4xf8E5M2>, tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %cst_0 = stablehlo.constant dense<-3.000000e+00> : tensor<f8E5M2>
  %2 = stablehlo.broadcast_in_dim %cst_0, dims = [] : (tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %3 = stablehlo.maximum %1, %2 : tensor<6xf8E5M2>
  %cst_1 = stablehlo.constant dense<3.000000e+00> : tensor<6xf8E5M2>
  %4 = stablehlo.minimum %3, %cst_1 : tensor<6xf8E5M2>
  %5 = stablehlo.floor %4 : tensor<6xf8E5M2>
  %cst_2 = stablehlo.constant dense<0.000000e+00> : tensor<f8E5M2>
  %6 = "stablehlo.reduce_window"(%5, %cst_2) <{base_dilations = array<i64: 1>, padding = dense<0> : tensor<1x2xi64>, window_dilations = array<i64: 1>, window_dimensions = array<i64: 1>, window_strides = array<i64: 1>}> ({
  ^bb0(%arg2: tensor<f8E5M2>, %arg3: tensor<f8E5M2>):
    %30 = stablehlo.add %arg2, %arg3 : tensor<f8E5M2>
    stablehlo.return %30 : tensor<f8E5M2>
  }) : (tensor<6xf8E5M2>, tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %cst_3 = stablehlo.constant dense<-1.000000e+00> : tensor<f8E5M2>
  %7 = stablehlo.broadcast_in_dim %cst_3, dims = [] : (tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %8 = stablehlo.remainder %7, %6 : tensor<6xf8E5M2>
  %9 = chlo.broadcast_remainder %cst_3, %6 {broadcast_dimensions = array<i64>} : (tensor<f8E5M2>, tensor<6xf8E5M2>) -> tensor<6xf8E5M2>
  %10 = stablehlo.convert %6 : (tensor<6xf8E5M2>) -> tensor<6xf32>
  %11 = stablehlo.convert %10 : (tensor<6xf32>) -> tensor<6xf64>
  %12 = stablehlo.exponential %11 : tensor<6xf64>
  %13 = stablehlo.convert %12 : (tensor<6xf64>) -> tensor<6xf32>
  %14 = stablehlo.exponential %10 : tensor<6xf32>
  %cst_4 = stablehlo.constant dense<[1.000000e+00, 2.000000e+00, 0.000000e+00, 0.000000e+00, 0.000000e+00, -2.000000e+00]> : tensor<6xf8E5M2>
  %15 = stablehlo.multiply %cst_4, %9 : tensor<6xf8E5M2>
  %16 = stablehlo.multiply %9, %15 : tensor<6xf8E5M2>
  %17 = stablehlo.add %16, %9 : tensor<6xf8E5M2>
  %18 = stablehlo.broadcast_in_dim %arg0, dims = [] : (tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %19 = stablehlo.multiply %17, %18 : tensor<6xf8E5M2>
  %20 = stablehlo.add %19, %9 : tensor<6xf8E5M2>
  %cst_5 = stablehlo.constant dense<3.000000e+00> : tensor<f8E5M2>
  %21 = stablehlo.broadcast_in_dim %cst_5, dims = [] : (tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %22 = stablehlo.subtract %20, %21 : tensor<6xf8E5M2>
  %23 = stablehlo.add %22, %20 : tensor<6xf8E5M2>
  %24 = stablehlo.add %23, %9 : tensor<6xf8E5M2>
  %cst_6 = stablehlo.constant dense<1.500000e+00> : tensor<f8E5M2>
  %25 = stablehlo.broadcast_in_dim %cst_6, dims = [] : (tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %26 = stablehlo.multiply %25, %24 : tensor<6xf8E5M2>
  %27 = stablehlo.broadcast_in_dim %arg1, dims = [] : (tensor<f8E5M2>) -> tensor<6xf8E5M2>
  %28 = stablehlo.add %26, %27 : tensor<6xf8E5M2>
  %29 = stablehlo.slice %28 [3:6] : (tensor<6xf8E5M2>) -> tensor<3xf8E5M2>
  return %14, %29 : tensor<6xf32>, tensor<3xf8E5M2>
}
