// RUN: tinyhlo-run %s --entry=flatten --input='dense<[[[1, 2]]]> : tensor<1x1x2xi32>' --backend=interp | FileCheck %s --check-prefix=ONE
// RUN: tinyhlo-run %s --entry=flatten --input='dense<7> : tensor<3x1x2xi32>' --no-fold | FileCheck %s --check-prefix=THREE
// RUN: tinyhlo-run %s --entry=facts --input='dense<1.0> : tensor<2x3xf32>' | FileCheck %s --check-prefix=FACTS
// RUN: tinyhlo-run %s --entry=row --input='dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>' --input='dense<-2> : tensor<i32>' | FileCheck %s --check-prefix=ROW
// RUN: not tinyhlo-run %s --entry=pair --input='dense<1> : tensor<3xi32>' 2>&1 | FileCheck %s --check-prefix=WRONG
// RUN: tinyhlo-run %s --entry=pair --input='dense<1> : tensor<2xi32>' | FileCheck %s --check-prefix=RIGHT

// A batch size of None, as Keras flattens it.
// ONE: dense<{{\[}}[1, 2]]> : tensor<1x2xi32>
// THREE: dense<7> : tensor<3x2xi32>
func.func @flatten(%x: tensor<?x1x2xi32>) -> tensor<*xi32> {
  %zero = "tf.Const"() <{value = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %one = "tf.Const"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %rest = "tf.Const"() <{value = dense<-1> : tensor<i32>}> : () -> tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<?x1x2xi32>) -> tensor<3xi32>
  %batch = "tf.StridedSlice"(%shape, %zero, %one, %one) <{shrink_axis_mask = 1 : i64}> : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
  %flat = "tf.Pack"(%batch, %rest) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %y = "tf.Reshape"(%x, %flat) : (tensor<?x1x2xi32>, tensor<2xi32>) -> tensor<*xi32>
  return %y : tensor<*xi32>
}

// FACTS: dense<[2, 4]> : tensor<2xi32>
// FACTS-NEXT: dense<6> : tensor<2x3xi32>
// FACTS-NEXT: dense<0> : tensor<1xi32>
func.func @facts(%x: tensor<*xf32>) -> (tensor<?xi32>, tensor<*xi32>, tensor<?xi32>) {
  %rank = "tf.Rank"(%x) : (tensor<*xf32>) -> tensor<i32>
  %size = "tf.Size"(%x) : (tensor<*xf32>) -> tensor<i32>
  %shape = "tf.Shape"(%x) : (tensor<*xf32>) -> tensor<?xi32>
  %steps = "tf.Range"(%rank, %size, %rank) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  %filled = "tf.Fill"(%shape, %size) : (tensor<?xi32>, tensor<i32>) -> tensor<*xi32>
  %row = "tf.Const"() <{value = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
  %axes:2 = "tf.BroadcastGradientArgs"(%shape, %row) : (tensor<?xi32>, tensor<1xi32>) -> (tensor<?xi32>, tensor<?xi32>)
  return %steps, %filled, %axes#1 : tensor<?xi32>, tensor<*xi32>, tensor<?xi32>
}

// x[i, 1:], where the constant 1 is packed beside an index that is only known at run time.
// ROW: dense<[2, 3]> : tensor<2xi32>
func.func @row(%x: tensor<?x3xi32>, %i: tensor<i32>) -> tensor<2xi32> {
  %one = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %ones = "tf.Const"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %begin = "tf.Pack"(%i, %one) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
  %y = "tf.StridedSlice"(%x, %begin, %begin, %ones) <{end_mask = 2 : i64, shrink_axis_mask = 1 : i64}> : (tensor<?x3xi32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// WRONG: error: 'tf.Assert' op always fails with these shapes and constants
// RIGHT: dense<1> : tensor<2xi32>
func.func @pair(%x: tensor<?xi32>) -> tensor<?xi32> {
  %message = "tf.Const"() <{value = dense<"not a pair"> : tensor<!tf_type.string>}> : () -> tensor<!tf_type.string>
  %two = "tf.Const"() <{value = dense<2> : tensor<i32>}> : () -> tensor<i32>
  %size = "tf.Size"(%x) : (tensor<?xi32>) -> tensor<i32>
  %holds = "tf.Equal"(%size, %two) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  "tf.Assert"(%holds, %message) : (tensor<i1>, tensor<!tf_type.string>) -> ()
  "tf.NoOp"() : () -> ()
  return %x : tensor<?xi32>
}
