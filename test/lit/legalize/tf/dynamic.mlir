// A graph that is converted with dynamic shapes gives what it gives when it is converted for the
// shapes of its arguments.
// DEFINE: %{x} = --input='dense<[[1.0, 5.0, 2.0, 3.0], [9.0, 4.0, 8.0, 0.0], [6.0, 7.0, 10.0, 11.0]]> : tensor<3x4xf32>'
// DEFINE: %{b} = --input='dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>'
// DEFINE: %{i} = --input='dense<[2, 0]> : tensor<2xi32>'
// RUN: tinyhlo-opt %s --xla-legalize-tf -o %t.mlir
// RUN: FileCheck %s --implicit-check-not='{{tf\.[A-Za-z0-9]+"}}' < %t.mlir
// RUN: tinyhlo-run %s %{x} %{b} %{i} > %t.static
// RUN: tinyhlo-run %t.mlir %{x} %{b} %{i} | diff - %t.static
// CHECK: @main(%arg0: tensor<?x?xf32>

// A bias of one element does not broadcast.
// RUN: not tinyhlo-run %t.mlir %{x} --input='dense<1.0> : tensor<1xf32>' %{i} 2>&1 \
// RUN:   | FileCheck %s --check-prefix=SHORT
// SHORT: tf.BiasAdd: a dimension has size 1, and needs 4

func.func @main(%x: tensor<?x?xf32>, %b: tensor<?xf32>, %i: tensor<?xi32>) -> (tensor<2xi32>, tensor<i32>, tensor<?xi32>, tensor<?x?xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<?x?xi32>, tensor<?x?xf32>, tensor<?x1xf32>, tensor<?xf32>, tensor<?xi64>, tensor<?x?xf32>, tensor<?x2x2x1xf32>, tensor<?x2x1x2xf32>, tensor<?x2x2x1xf32>, tensor<?x1x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x1xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?x2xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<3x?xf32>, tensor<?x1x1x?xf32>) {
  %r0 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %r1 = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %r2 = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  %r3 = "tf.Shape"(%x) : (tensor<?x?xf32>) -> tensor<2xi32>
  %r4 = "tf.Size"(%x) : (tensor<?x?xf32>) -> tensor<i32>
  %r5 = "tf.Range"(%r1, %r4, %r2) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  %r6 = "tf.BiasAdd"(%x, %b) : (tensor<?x?xf32>, tensor<?xf32>) -> tensor<?x?xf32>
  %r7 = "tf.BiasAddGrad"(%x) : (tensor<?x?xf32>) -> tensor<?xf32>
  %r8 = "tf.OnesLike"(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %r9 = "tf.Bitcast"(%x) : (tensor<?x?xf32>) -> tensor<?x?xi32>
  %r10 = "tf.MatMul"(%x, %x) {transpose_b = true} : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %r11 = "tf.Mean"(%x, %r1) {keep_dims = true} : (tensor<?x?xf32>, tensor<i32>) -> tensor<?x1xf32>
  %r12 = "tf.Max"(%x, %r1) : (tensor<?x?xf32>, tensor<i32>) -> tensor<?xf32>
  %r13 = "tf.ArgMax"(%x, %r1) : (tensor<?x?xf32>, tensor<i32>) -> tensor<?xi64>
  %r14 = "tf.Const"() {value = dense<7.0> : tensor<f32>} : () -> tensor<f32>
  %r15 = "tf.Greater"(%r12, %r14) : (tensor<?xf32>, tensor<f32>) -> tensor<?xi1>
  %r16 = "tf.Neg"(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %r17 = "tf.Select"(%r15, %x, %r16) : (tensor<?xi1>, tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %r18 = "tf.Const"() {value = dense<[-1, 2, 2, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  %r19 = "tf.Reshape"(%x, %r18) : (tensor<?x?xf32>, tensor<4xi32>) -> tensor<?x2x2x1xf32>
  %r20 = "tf.Const"() {value = dense<[[[[1.0, 2.0]], [[3.0, 4.0]]]]> : tensor<1x2x1x2xf32>} : () -> tensor<1x2x1x2xf32>
  %r21 = "tf.Conv2D"(%r19, %r20) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<?x2x2x1xf32>, tensor<1x2x1x2xf32>) -> tensor<?x2x1x2xf32>
  %r22 = "tf.Shape"(%r19) : (tensor<?x2x2x1xf32>) -> tensor<4xi32>
  %r23 = "tf.Conv2DBackpropInput"(%r22, %r20, %r21) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<4xi32>, tensor<1x2x1x2xf32>, tensor<?x2x1x2xf32>) -> tensor<?x2x2x1xf32>
  %r24 = "tf.ExpandDims"(%x, %r1) : (tensor<?x?xf32>, tensor<i32>) -> tensor<?x1x?xf32>
  %r25 = "tf.Squeeze"(%r24) {squeeze_dims = [1]} : (tensor<?x1x?xf32>) -> tensor<?x?xf32>
  %r26 = "tf.Const"() {value = dense<[2, 3]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r27 = "tf.Tile"(%x, %r26) : (tensor<?x?xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %r28 = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r29 = "tf.Const"() {value = dense<[-1, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %r30 = "tf.Slice"(%x, %r28, %r29) : (tensor<?x?xf32>, tensor<2xi32>, tensor<2xi32>) -> tensor<?x1xf32>
  %r31:2 = "tf.Split"(%r1, %x) : (tensor<i32>, tensor<?x?xf32>) -> (tensor<?x?xf32>, tensor<?x?xf32>)
  %r32:3 = "tf.Unpack"(%x) {axis = 0 : i64} : (tensor<?x?xf32>) -> (tensor<?xf32>, tensor<?xf32>, tensor<?xf32>)
  %r33 = "tf.Pack"(%b, %b) {axis = 1 : i64} : (tensor<?xf32>, tensor<?xf32>) -> tensor<?x2xf32>
  %r34 = "tf.ConcatV2"(%x, %r16, %r0) : (tensor<?x?xf32>, tensor<?x?xf32>, tensor<i32>) -> tensor<?x?xf32>
  %r35 = "tf.Const"() {value = dense<[1]> : tensor<1xi32>} : () -> tensor<1xi32>
  %r36 = "tf.ReverseV2"(%x, %r35) : (tensor<?x?xf32>, tensor<1xi32>) -> tensor<?x?xf32>
  %r37 = "tf.Pack"(%r3, %r3) {axis = 0 : i64} : (tensor<2xi32>, tensor<2xi32>) -> tensor<2x2xi32>
  %r38 = "tf.Pad"(%x, %r37) : (tensor<?x?xf32>, tensor<2x2xi32>) -> tensor<?x?xf32>
  %r39 = "tf.GatherV2"(%x, %i, %r0) : (tensor<?x?xf32>, tensor<?xi32>, tensor<i32>) -> tensor<?x?xf32>
  %r40 = "tf.ExpandDims"(%i, %r1) : (tensor<?xi32>, tensor<i32>) -> tensor<?x1xi32>
  %r41 = "tf.GatherNd"(%x, %r40) : (tensor<?x?xf32>, tensor<?x1xi32>) -> tensor<?x?xf32>
  %r42 = "tf.TensorScatterSub"(%r16, %r40, %r39) : (tensor<?x?xf32>, tensor<?x1xi32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %r43 = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %r44 = "tf.UnsortedSegmentSum"(%r39, %i, %r43) : (tensor<?x?xf32>, tensor<?xi32>, tensor<i32>) -> tensor<3x?xf32>
  %r45 = "tf.ExpandDims"(%r24, %r1) : (tensor<?x1x?xf32>, tensor<i32>) -> tensor<?x1x1x?xf32>
  %r46:6 = "tf.FusedBatchNormV3"(%r45, %b, %b, %b, %b) {is_training = false} : (tensor<?x1x1x?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>) -> (tensor<?x1x1x?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>)
  return %r3, %r4, %r5, %r6, %r7, %r8, %r9, %r10, %r11, %r12, %r13, %r17, %r19, %r21, %r23, %r24, %r25, %r27, %r30, %r31#0, %r31#1, %r32#0, %r32#1, %r32#2, %r33, %r34, %r36, %r38, %r39, %r41, %r42, %r44, %r46#0 : tensor<2xi32>, tensor<i32>, tensor<?xi32>, tensor<?x?xf32>, tensor<?xf32>, tensor<?x?xf32>, tensor<?x?xi32>, tensor<?x?xf32>, tensor<?x1xf32>, tensor<?xf32>, tensor<?xi64>, tensor<?x?xf32>, tensor<?x2x2x1xf32>, tensor<?x2x1x2xf32>, tensor<?x2x2x1xf32>, tensor<?x1x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x1xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?xf32>, tensor<?x2xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<?x?xf32>, tensor<3x?xf32>, tensor<?x1x1x?xf32>
}
