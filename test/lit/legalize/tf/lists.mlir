// RUN: tinyhlo-run %s --split-input-file --backend=interp
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-opt %s --split-input-file --tf-to-stablehlo --verify-each | FileCheck %s

// The expected values are those that TensorFlow 2.19 computes.
// CHECK-NOT: {{tf\.|xla_hlo\.|chlo\.}}

// Two loops whose lists start as one reservation, with items of two shapes.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4.0, 3.0], [-1.0, 6.0], [2.0, -2.0]]> : tensor<3x2xf32>}> : () -> tensor<3x2xf32>
  %cst = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %cst_0 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_2 = "tf.Const"() <{value = dense<4> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_3 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_4 = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.TensorListFromTensor"(%arg0, %cst_4) : (tensor<3x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %1 = "tf.TensorListReserve"(%cst_1, %cst_0) : (tensor<i32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  %2:5 = "tf.While"(%cst_3, %cst_0, %cst_3, %1, %0) <{body = @map_body, cond = @map_cond, is_stateless = true, shape_invariant}> : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<*xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<*xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>)
  %3 = "tf.TensorListStack"(%2#3, %cst_2) <{num_elements = 3 : i64}> : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<1xi32>) -> tensor<3x4xf32>
  %5 = "tf.TensorListGetItem"(%0, %cst_3, %cst_4) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  %6 = "tf.TensorListReserve"(%cst_4, %cst_0) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %7 = "tf.TensorListSetItem"(%6, %cst_3, %5) <{resize_if_index_out_of_bounds = false}> : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %8:6 = "tf.While"(%cst_3, %cst_0, %cst, %5, %7, %0) <{body = @scan_body, cond = @scan_cond, is_stateless = true, shape_invariant}> : (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2xf32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2xf32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>)
  %9 = "tf.TensorListStack"(%8#4, %cst_4) <{num_elements = 3 : i64}> : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<3x2xf32>
  check.expect_almost_eq_const %3, dense<[[-4.0, 3.0, 4.0, -3.0], [-1.0, 6.0, 1.0, -6.0], [2.0, -2.0, -2.0, 2.0]]> : tensor<3x4xf32>
  check.expect_almost_eq_const %9, dense<[[-4.0, 3.0], [4.0, 18.0], [8.0, -36.0]]> : tensor<3x2xf32>
  return
}
func.func private @map_body(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: tensor<!tf_type.variant<tensor<*xf32>>>, %arg4: tensor<!tf_type.variant<tensor<2xf32>>>) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<*xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>) {
  %cst = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.AddV2"(%arg0, %cst_0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %3 = "tf.AddV2"(%arg2, %cst_0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %5 = "tf.TensorListGetItem"(%arg4, %arg2, %cst) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  %6 = "tf.Neg"(%5) : (tensor<2xf32>) -> tensor<2xf32>
  %7 = "tf.ConcatV2"(%5, %6, %cst_1) : (tensor<2xf32>, tensor<2xf32>, tensor<i32>) -> tensor<4xf32>
  %8 = "tf.TensorListSetItem"(%arg3, %arg2, %7) <{resize_if_index_out_of_bounds = false}> : (tensor<!tf_type.variant<tensor<*xf32>>>, tensor<i32>, tensor<4xf32>) -> tensor<!tf_type.variant<tensor<*xf32>>>
  return %0, %arg1, %3, %8, %arg4 : tensor<i32>, tensor<i32>, tensor<i32>, tensor<!tf_type.variant<tensor<*xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>
}
func.func private @map_cond(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: tensor<!tf_type.variant<tensor<*xf32>>>, %arg4: tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i1> {
  %cst = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Less"(%arg0, %arg1) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %1 = "tf.Less"(%arg2, %cst) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %2 = "tf.LogicalAnd"(%0, %1) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  return %2 : tensor<i1>
}
func.func private @scan_body(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: tensor<2xf32>, %arg4: tensor<!tf_type.variant<tensor<2xf32>>>, %arg5: tensor<!tf_type.variant<tensor<2xf32>>>) -> (tensor<i32>, tensor<i32>, tensor<i32>, tensor<2xf32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>) {
  %cst = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_0 = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.AddV2"(%arg2, %cst_0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %2 = "tf.AddV2"(%arg0, %cst_0) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %5 = "tf.TensorListGetItem"(%arg5, %arg2, %cst) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  %6 = "tf.Mul"(%arg3, %5) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %8 = "tf.TensorListSetItem"(%arg4, %arg2, %6) <{resize_if_index_out_of_bounds = false}> : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  return %2, %arg1, %0, %6, %8, %arg5 : tensor<i32>, tensor<i32>, tensor<i32>, tensor<2xf32>, tensor<!tf_type.variant<tensor<2xf32>>>, tensor<!tf_type.variant<tensor<2xf32>>>
}
func.func private @scan_cond(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<i32>, %arg3: tensor<2xf32>, %arg4: tensor<!tf_type.variant<tensor<2xf32>>>, %arg5: tensor<!tf_type.variant<tensor<2xf32>>>) -> tensor<i1> {
  %cst = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.Less"(%arg2, %cst) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %1 = "tf.Less"(%arg0, %arg1) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %2 = "tf.LogicalAnd"(%1, %0) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  return %2 : tensor<i1>
}

// -----

// An item that was never stored is zero.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[1.0, 2.0]> : tensor<2xf32>}> : () -> tensor<2xf32>
  %cst = "tf.Const"() <{value = dense<[2, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %cst_0 = "tf.Const"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %cst_1 = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %cst_2 = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_3 = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %cst_4 = "tf.Const"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
  %0 = "tf.TensorListReserve"(%cst_3, %cst_4) : (tensor<i32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %1 = "tf.Neg"(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  %2 = "tf.TensorListSetItem"(%0, %cst_0, %arg0) <{resize_if_index_out_of_bounds = false}> : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %3 = "tf.TensorListSetItem"(%2, %cst_1, %1) <{resize_if_index_out_of_bounds = false}> : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %4 = "tf.TensorListGetItem"(%3, %cst_1, %cst_2) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<i32>, tensor<1xi32>) -> tensor<2xf32>
  %6 = "tf.TensorListStack"(%3, %cst_2) <{num_elements = 3 : i64}> : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>) -> tensor<3x2xf32>
  %8 = "tf.TensorListGather"(%3, %cst, %cst_2) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<2xi32>, tensor<1xi32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %6, dense<[[1.0, 2.0], [0.0, 0.0], [-1.0, -2.0]]> : tensor<3x2xf32>
  check.expect_almost_eq_const %4, dense<[-1.0, -2.0]> : tensor<2xf32>
  check.expect_almost_eq_const %8, dense<[[-1.0, -2.0], [1.0, 2.0]]> : tensor<2x2xf32>
  return
}

// -----

// Concatenating the items.
func.func @main() {
  %arg0 = "tf.Const"() <{value = dense<[[-4.0, 3.0], [-1.0, 6.0]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %cst = "tf.Const"() <{value = dense<> : tensor<0xi64>}> : () -> tensor<0xi64>
  %cst_0 = "tf.Const"() <{value = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %cst_1 = "tf.Const"() <{value = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tf.TensorListFromTensor"(%arg0, %cst_0) : (tensor<2x2xf32>, tensor<1xi32>) -> tensor<!tf_type.variant<tensor<2xf32>>>
  %tensor, %lengths = "tf.TensorListConcatV2"(%0, %cst_1, %cst) : (tensor<!tf_type.variant<tensor<2xf32>>>, tensor<1xi32>, tensor<0xi64>) -> (tensor<?xf32>, tensor<?xi64>)
  %knowntensor = "tf.EnsureShape"(%tensor) : (tensor<?xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %knowntensor, dense<[-4.0, 3.0, -1.0, 6.0]> : tensor<4xf32>
  return
}
