// RUN: tinyhlo-run %s --entry=branches --input='dense<[3, 4]> : tensor<2xi32>' --input='dense<0> : tensor<i32>' | FileCheck %s --check-prefix=ZERO
// RUN: tinyhlo-run %s --entry=branches --input='dense<[3, 4]> : tensor<2xi32>' --input='dense<-5> : tensor<i32>' --backend=interp | FileCheck %s --check-prefix=NEGATIVE
// RUN: tinyhlo-run %s --entry=loop --input='dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>' --input='dense<3> : tensor<i32>' | FileCheck %s --check-prefix=LOOP
// RUN: tinyhlo-run %s --entry=two_shapes --input='dense<2> : tensor<3xi32>' | FileCheck %s --check-prefix=CALLS
// RUN: tinyhlo-run %s --entry=by_shape --input='dense<2> : tensor<3xi32>' | FileCheck %s --check-prefix=SHAPE

func.func private @negate(%x: tensor<*xi32>) -> tensor<*xi32> {
  %y = "tf.Neg"(%x) : (tensor<*xi32>) -> tensor<*xi32>
  return %y : tensor<*xi32>
}

func.func private @square(%x: tensor<*xi32>) -> tensor<*xi32> {
  %y = "tf.Square"(%x) : (tensor<*xi32>) -> tensor<*xi32>
  return %y : tensor<*xi32>
}

// Any number but 0 is true, and an index that is out of range takes the last branch.
// ZERO: dense<[9, 16]>
// ZERO-NEXT: dense<[-3, -4]>
// NEGATIVE: dense<[-3, -4]>
// NEGATIVE-NEXT: dense<[9, 16]>
func.func @branches(%x: tensor<?xi32>, %i: tensor<i32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %a = "tf.If"(%i, %x) <{then_branch = @negate, else_branch = @square}> : (tensor<i32>, tensor<?xi32>) -> tensor<?xi32>
  %b = "tf.Case"(%i, %x) <{branches = [@negate, @square]}> : (tensor<i32>, tensor<?xi32>) -> tensor<?xi32>
  return %a, %b : tensor<?xi32>, tensor<?xi32>
}

func.func private @count(%n: tensor<i32>, %x: tensor<*xi32>, %order: tensor<2xi32>) -> tensor<i32> {
  return %n : tensor<i32>
}

func.func private @step(%n: tensor<i32>, %x: tensor<*xi32>, %order: tensor<2xi32>) -> (tensor<i32>, tensor<*xi32>, tensor<2xi32>) {
  %one = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %left = "tf.Sub"(%n, %one) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %turned = "tf.Transpose"(%x, %order) : (tensor<*xi32>, tensor<2xi32>) -> tensor<*xi32>
  %y = "tf.AddV2"(%turned, %n) : (tensor<*xi32>, tensor<i32>) -> tensor<*xi32>
  %same = "tf.Identity"(%order) : (tensor<2xi32>) -> tensor<2xi32>
  return %left, %y, %same : tensor<i32>, tensor<*xi32>, tensor<2xi32>
}

// The permutation is a constant, although it travels as loop state.
// LOOP: dense<{{\[}}[7, 9], [8, 10]]> : tensor<2x2xi32>
func.func @loop(%x: tensor<?x?xi32>, %n: tensor<i32>) -> tensor<*xi32> {
  %order = "tf.Const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %state:3 = "tf.While"(%n, %x, %order) <{cond = @count, body = @step}> : (tensor<i32>, tensor<?x?xi32>, tensor<2xi32>) -> (tensor<i32>, tensor<*xi32>, tensor<2xi32>)
  return %state#1 : tensor<*xi32>
}

// One function at two shapes.
// CALLS: dense<4> : tensor<3xi32>
// CALLS-NEXT: dense<9> : tensor<i32>
func.func @two_shapes(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<i32>) {
  %size = "tf.Size"(%x) : (tensor<?xi32>) -> tensor<i32>
  %a = "tf.PartitionedCall"(%x) <{f = @square}> : (tensor<?xi32>) -> tensor<?xi32>
  %b = "tf.StatefulPartitionedCall"(%size) <{f = @square}> : (tensor<i32>) -> tensor<i32>
  return %a, %b : tensor<?xi32>, tensor<i32>
}

// A branch that the shapes rule out need not be valid.
// SHAPE: dense<2> : tensor<3xi32>
func.func @by_shape(%x: tensor<?xi32>) -> tensor<*xi32> {
  %one = "tf.Const"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
  %size = "tf.Size"(%x) : (tensor<?xi32>) -> tensor<i32>
  %is_single = "tf.Equal"(%size, %one) : (tensor<i32>, tensor<i32>) -> tensor<i1>
  %y = "tf.IfRegion"(%is_single) ({
    %scalar = "tf.Squeeze"(%x) <{squeeze_dims = [0]}> : (tensor<?xi32>) -> tensor<i32>
    "tf.Yield"(%scalar) : (tensor<i32>) -> ()
  }, {
    "tf.Yield"(%x) : (tensor<?xi32>) -> ()
  }) : (tensor<i1>) -> tensor<*xi32>
  return %y : tensor<*xi32>
}
