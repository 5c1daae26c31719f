// RUN: tinyhlo-opt %s --split-input-file --xla-legalize-tf --verify-each | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --xla-legalize-tf --strip-tf-attributes | FileCheck %s --check-prefix=STRIPPED

// Shapes come from the operands, and the arithmetic that decided them is gone.
// CHECK-LABEL: func @inferred(%arg0: tensor<2x3xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: %[[Y:.*]] = "xla_hlo.reshape"(%arg0) : (tensor<2x3xf32>) -> tensor<3x2xf32>
// CHECK-NEXT: return %[[Y]]
func.func @inferred(%x: tensor<2x3xf32>) -> tensor<*xf32> {
  %axis = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %shape = "tf.Shape"(%x) : (tensor<2x3xf32>) -> tensor<?xi32>
  %turned = "tf.ReverseV2"(%shape, %axis) : (tensor<?xi32>, tensor<1xi32>) -> tensor<?xi32>
  %y = "tf.Reshape"(%x, %turned) : (tensor<2x3xf32>, tensor<?xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

// Elementwise ops need no static shapes.
// CHECK-LABEL: func @dynamic
// CHECK: chlo.broadcast_add
// CHECK-DAG: chlo.broadcast_compare
// CHECK-DAG: "xla_hlo.exponential_minus_one"
// CHECK: chlo.broadcast_select
func.func @dynamic(%x: tensor<?x3xf32>, %bias: tensor<3xf32>) -> tensor<?x3xf32> {
  %sum = "tf.AddV2"(%x, %bias) : (tensor<?x3xf32>, tensor<3xf32>) -> tensor<?x3xf32>
  %y = "tf.Elu"(%sum) : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %y : tensor<?x3xf32>
}

// -----

// A batch dimension that broadcasts costs no copy.
// CHECK-LABEL: func @shared_weights
// CHECK-NOT: broadcast
// CHECK: "xla_hlo.dot_general"{{.*}} (tensor<8x2x3xf32>, tensor<3x4xf32>) -> tensor<8x2x4xf32>
func.func @shared_weights(%x: tensor<8x2x3xf32>, %w: tensor<1x3x4xf32>) -> tensor<8x2x4xf32> {
  %y = "tf.BatchMatMulV2"(%x, %w) : (tensor<8x2x3xf32>, tensor<1x3x4xf32>) -> tensor<8x2x4xf32>
  return %y : tensor<8x2x4xf32>
}

// -----

// CHECK-LABEL: func @narrow_sum
// CHECK: "xla_hlo.convert"(%arg0) : (tensor<9xbf16>) -> tensor<9xf32>
// CHECK: "xla_hlo.reduce"
// CHECK: "xla_hlo.convert"({{.*}}) : (tensor<f32>) -> tensor<bf16>
func.func @narrow_sum(%x: tensor<9xbf16>) -> tensor<bf16> {
  %axis = "tf.Const"() {value = dense<-1> : tensor<i64>} : () -> tensor<i64>
  %y = "tf.Sum"(%x, %axis) : (tensor<9xbf16>, tensor<i64>) -> tensor<bf16>
  return %y : tensor<bf16>
}

// -----

// STRIPPED: func.func @attributes(%arg0: tensor<f32>, %arg1: tensor<f32> {tf.aliasing_output = 0 : i32}) -> tensor<f32> attributes {mine} {
module attributes {tf.versions = {producer = 2129 : i32}} {
  func.func @attributes(%x: tensor<f32> {tf._user_specified_name = "x"}, %y: tensor<f32> {tf.aliasing_output = 0 : i32}) -> tensor<f32> attributes {mine, tf._input_shapes = [#tf_type.shape<>]} {
    return %x : tensor<f32>
  }
}
