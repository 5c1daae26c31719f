// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --xla-legalize-tf

// Every unsupported op is named. An op that only waits for one is not.
func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{failed to legalize operation 'tf.Where': this TensorFlow op is not supported}}
  %b = "tf.Where"(%a) : (tensor<2xf32>) -> tensor<?x1xi64>
  %c = "tf.GatherNd"(%a, %b) : (tensor<2xf32>, tensor<?x1xi64>) -> tensor<?xf32>
  // expected-error @+1 {{failed to legalize operation 'tf.Unique'}}
  %d:2 = "tf.Unique"(%c) : (tensor<?xf32>) -> (tensor<*xf32>, tensor<*xi32>)
  return %d#0 : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{it has 2 operands, and needs 1}}
  %y = "tf.Abs"(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) {
  // expected-error @+1 {{it has no result}}
  "tf.Abs"(%a) : (tensor<2xf32>) -> ()
  return
}

// -----

func.func @f(%a: tensor<2x!tf_type.string>) -> tensor<2xf32> {
  // expected-error @+1 {{which is not a tensor of numbers}}
  %y = "tf.Abs"(%a) : (tensor<2x!tf_type.string>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @f(%a: tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{has more than 16 dimensions}}
  %y = "tf.Abs"(%a) : (tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2147483648xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{has a dimension of 2^31 or more}}
  %y = "tf.Abs"(%a) : (tensor<2147483648xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{result 0 is stated as tensor<3xf32>, but the operands make it tensor<2xf32>}}
  %y = "tf.Abs"(%a) : (tensor<2xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @f(%a: tensor<*xi32>) -> tensor<2xf32> {
  // expected-error @+1 {{failed to legalize operation 'tf.RandomUniform': operand 0 has type tensor<*xi32>, which is unranked}}
  %y = "tf.RandomUniform"(%a) : (tensor<*xi32>) -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @f(%a: tensor<?xi32>) -> tensor<*xf32> {
  // expected-error @+1 {{leaves the result's rank unknown}}
  %y = "tf.RandomUniform"(%a) : (tensor<?xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{the result holds i32, and must hold f16, bf16, f32 or f64}}
  %y = "tf.RandomUniform"(%a) : (tensor<1xi32>) -> tensor<2xi32>
  return %y : tensor<2xi32>
}

// -----

func.func @f(%a: tensor<?x2xf32>) -> tensor<?x2xf32> {
  // expected-error @+1 {{which is not static; give the function's arguments static shapes}}
  %y = "tf.Softmax"(%a) : (tensor<?x2xf32>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}

// -----

func.func @f() -> tensor<!tf_type.string> {
  // expected-error @+1 {{only numbers are supported}}
  %y = "tf.Const"() {value = dense<"text"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
  return %y : tensor<!tf_type.string>
}

// -----

func.func @f() -> tensor<2xf32> {
  // expected-error @+1 {{its value is missing or was elided}}
  %y = "tf.Const"() {value = dense_resource<__elided__> : tensor<2xf32>} : () -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{shapes [2] and [3] do not broadcast}}
  %y = "tf.AddV2"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{shape [2] does not broadcast to [3]}}
  %y = "tf.BroadcastTo"(%a, %b) : (tensor<2xf32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{shape [2] does not match dimension 1 of [2, 3]}}
  %y = "tf.BiasAdd"(%a, %b) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<i32>) -> tensor<*xf32> {
  // expected-error @+1 {{operand 1 must be a constant, or follow from static shapes}}
  %y = "tf.Sum"(%a, %b) : (tensor<2xf32>, tensor<i32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  // expected-error @+1 {{must be a list of integers}}
  %y = "tf.Sum"(%a, %b) : (tensor<2xf32>, tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<-2> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{axis -2 is out of range for rank 1}}
  %y = "tf.Sum"(%a, %b) : (tensor<2xf32>, tensor<i32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xi64> {
  %b = "tf.Const"() {value = dense<0> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{operand 1 holds 2 numbers, and must hold one}}
  %y = "tf.ArgMax"(%a, %b) : (tensor<2xf32>, tensor<2xi32>) -> tensor<*xi64>
  return %y : tensor<*xi64>
}

// -----

func.func @f(%a: tensor<0xf32>) -> tensor<*xi64> {
  %b = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{dimension 0 of [0] is empty}}
  %y = "tf.ArgMax"(%a, %b) : (tensor<0xf32>, tensor<i32>) -> tensor<*xi64>
  return %y : tensor<*xi64>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{k is 3, and the shape is [2]}}
  %y:2 = "tf.TopKV2"(%a, %b) : (tensor<2xf32>, tensor<i32>) -> (tensor<*xf32>, tensor<*xi32>)
  return %y#0 : tensor<*xf32>
}

// -----

func.func @f(%b: tensor<f32>) -> tensor<*xf32> {
  %a = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{operand 0 is [-1], and a size must be from 0 to 2^31 - 1}}
  %y = "tf.Fill"(%a, %b) : (tensor<1xi32>, tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<6xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<[4, -1]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{shape [6] cannot be reshaped to [4, -1]}}
  %y = "tf.Reshape"(%a, %b) : (tensor<6xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{dimension 0 of [2] is not 1}}
  %y = "tf.Squeeze"(%a) {squeeze_dims = [0]} : (tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x3xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{[1, 1] is not a permutation of the dimensions}}
  %y = "tf.Transpose"(%a, %b) : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f() -> tensor<?xi32> {
  %a = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %b = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %c = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{the delta leads from the start to the limit in -4 steps}}
  %y = "tf.Range"(%a, %b, %c) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}

// -----

func.func @f(%a: tensor<4xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  %c = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{begin 3 and size 2 do not fit dimension 0 of [4]}}
  %y = "tf.Slice"(%a, %b, %c) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<1xi32>) -> tensor<*xf32> {
  %c = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{the size in dimension 0 depends on a value}}
  %y = "tf.Slice"(%a, %b, %c) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%b: tensor<3xf32>) -> tensor<*xf32> {
  %a = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{size 3 does not split into 2 equal parts}}
  %y:2 = "tf.Split"(%a, %b) : (tensor<i32>, tensor<3xf32>) -> (tensor<*xf32>, tensor<*xf32>)
  return %y#0 : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<3xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %c = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{sizes [1, 1] do not add up to 3}}
  %y:2 = "tf.SplitV"(%a, %b, %c) : (tensor<3xf32>, tensor<2xi32>, tensor<i32>) -> (tensor<*xf32>, tensor<*xf32>)
  return %y#0 : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<3xf32>) -> tensor<f32> {
  // expected-error @+1 {{it has 2 results, and needs 3}}
  %y:2 = "tf.Unpack"(%a) : (tensor<3xf32>) -> (tensor<f32>, tensor<f32>)
  return %y#0 : tensor<f32>
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{it packs tensor<2xf32> with tensor<3xf32>}}
  %y = "tf.Pack"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<1> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{paddings [1, 1] are not a pair for each dimension of [2, 2]}}
  %y = "tf.Pad"(%a, %b) : (tensor<2x2xf32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<2> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{padding 2 is too wide for dimension 0 of [2]}}
  %y = "tf.MirrorPad"(%a, %b) {mode = "REFLECT"} : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<1> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{mode is WRAP, and must be REFLECT or SYMMETRIC}}
  %y = "tf.MirrorPad"(%a, %b) {mode = "WRAP"} : (tensor<2xf32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<1xi32>, %c: tensor<1xi32>) -> tensor<*xf32> {
  %d = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{the length of range 0 depends on a value}}
  %y = "tf.StridedSlice"(%a, %b, %c, %d) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<1xi32>, %c: tensor<1xi32>) -> tensor<*xf32> {
  %d = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{the stride of range 0 is 0}}
  %y = "tf.StridedSlice"(%a, %b, %c, %d) : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %c: tensor<1xi32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<4> : tensor<1xi32>} : () -> tensor<1xi32>
  %d = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  // expected-error @+1 {{index 4 is out of range for size 4}}
  %y = "tf.StridedSlice"(%a, %b, %c, %d) {shrink_axis_mask = 1} : (tensor<4xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2xi32>, %c: tensor<2xi32>) -> tensor<*xf32> {
  %d = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{it has 2 ellipses}}
  %y = "tf.StridedSlice"(%a, %b, %c, %d) {ellipsis_mask = 3} : (tensor<4xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<2xi32>, %c: tensor<2xi32>) -> tensor<*xf32> {
  %d = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{it indexes 2 dimensions of shape [4]}}
  %y = "tf.StridedSlice"(%a, %b, %c, %d) : (tensor<4xf32>, tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x4xf32>, %b: tensor<3x1xi32>) -> tensor<*xf32> {
  %c = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{batch_dims is 1, which does not fit axis 1 of [2, 4]}}
  %y = "tf.GatherV2"(%a, %b, %c) {batch_dims = 1} : (tensor<2x4xf32>, tensor<3x1xi32>, tensor<i32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<4xf32>, %b: tensor<3x2xi32>) -> tensor<*xf32> {
  // expected-error @+1 {{indices of shape [3, 2] cannot address shape [4]}}
  %y = "tf.GatherNd"(%a, %b) : (tensor<4xf32>, tensor<3x2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xi32>, %c: tensor<f32>, %d: tensor<f32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{depth is -1}}
  %y = "tf.OneHot"(%a, %b, %c, %d) : (tensor<2xi32>, tensor<i32>, tensor<f32>, tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<2x2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{operand 0 has rank 1, and needs rank 2}}
  %y = "tf.MatMul"(%a, %b) : (tensor<2xf32>, tensor<2x2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{shapes [2, 3] and [2, 3] do not match: 3 is not 2}}
  %y = "tf.MatMul"(%a, %b) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{equation "abc->a" does not fit the operands}}
  %y = "tf.Einsum"(%a) {equation = "abc->a"} : (tensor<2x2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{the result's label 'a' is repeated}}
  %y = "tf.Einsum"(%a) {equation = "a->aa"} : (tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x4x4x3xf32>, %b: tensor<1x1x2x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{a filter of shape [1, 1, 2, 1] does not fit 3 input channels}}
  %y = "tf.Conv2D"(%a, %b) {strides = [1, 1, 1, 1], padding = "SAME"} : (tensor<1x4x4x3xf32>, tensor<1x1x2x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x4x4x1xf32>, %b: tensor<1x1x1x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{the strides are [2, 1, 1, 1], and must be 1 in the batch and channel dimensions}}
  %y = "tf.Conv2D"(%a, %b) {strides = [2, 1, 1, 1], padding = "SAME"} : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x4x4x1xf32>, %b: tensor<1x1x1x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{padding is FULL}}
  %y = "tf.Conv2D"(%a, %b) {strides = [1, 1, 1, 1], padding = "FULL"} : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x4x4x1xf32>, %b: tensor<1x1x1x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{explicit_paddings is [1, 1]}}
  %y = "tf.Conv2D"(%a, %b) {strides = [1, 1, 1, 1], padding = "EXPLICIT", explicit_paddings = [1, 1]} : (tensor<1x4x4x1xf32>, tensor<1x1x1x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%b: tensor<1x1x1x1xf32>, %c: tensor<1x3x3x1xf32>) -> tensor<*xf32> {
  %a = "tf.Const"() {value = dense<[1, 4, 4, 1]> : tensor<4xi32>} : () -> tensor<4xi32>
  // expected-error @+1 {{but the convolution's result has shape [1, 2, 2, 1]}}
  %y = "tf.Conv2DBackpropInput"(%a, %b, %c) {strides = [1, 2, 2, 1], padding = "SAME"} : (tensor<4xi32>, tensor<1x1x1x1xf32>, tensor<1x3x3x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x4x4x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{data_format is NCHW_VECT_C}}
  %y = "tf.MaxPool"(%a) {data_format = "NCHW_VECT_C"} : (tensor<1x4x4x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x4x4x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{the window's sizes are [1, 0, 1, 1], and must be from 1}}
  %y = "tf.AvgPool"(%a) {ksize = [1, 0, 1, 1]} : (tensor<1x4x4x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x1x1x2xf32>, %b: tensor<1x1x1x2xf32>, %c: tensor<2xf32>, %d: tensor<2xf32>, %e: tensor<2xf32>, %f: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{the use of result 3 is not supported}}
  %y:5 = "tf.FusedBatchNormGradV3"(%a, %b, %c, %d, %e, %f) : (tensor<1x1x1x2xf32>, tensor<1x1x1x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>, tensor<*xf32>)
  return %y#3 : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x3x4x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{block_size 2 does not divide shape [1, 3, 4, 1]}}
  %y = "tf.SpaceToDepth"(%a) {block_size = 2} : (tensor<1x3x4x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x3xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<2> : tensor<1xi32>} : () -> tensor<1xi32>
  %c = "tf.Const"() {value = dense<0> : tensor<1x2xi32>} : () -> tensor<1x2xi32>
  // expected-error @+1 {{blocks of shape [2] do not divide the padded shape [1, 3]}}
  %y = "tf.SpaceToBatchND"(%a, %b, %c) : (tensor<1x3xf32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x2x2x1xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<0> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{cannot be resized to [0, 0]}}
  %y = "tf.ResizeBilinear"(%a, %b) : (tensor<1x2x2x1xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>, %c: tensor<f32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{diagonals 2 to 2 are not all in a matrix of [2, 2]}}
  %y = "tf.MatrixDiagPartV3"(%a, %b, %c) : (tensor<2x2xf32>, tensor<i32>, tensor<f32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1xi32>) -> tensor<!tf_type.variant> {
  %b = "tf.Const"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
  // expected-error @+1 {{no op that could be converted tells the shape of its items}}
  %y = "tf.TensorListReserve"(%a, %b) : (tensor<1xi32>, tensor<i32>) -> tensor<!tf_type.variant>
  return %y : tensor<!tf_type.variant>
}

// -----

func.func @f(%a: tensor<2xf32>, %b: tensor<i32>, %c: tensor<f32>) -> tensor<!tf_type.variant> {
  // expected-error @+1 {{its list may grow}}
  %y = "tf.TensorListSetItem"(%a, %b, %c) {resize_if_index_out_of_bounds = true} : (tensor<2xf32>, tensor<i32>, tensor<f32>) -> tensor<!tf_type.variant>
  return %y : tensor<!tf_type.variant>
}

// -----

func.func @f(%a: tensor<2x3xf32>, %b: tensor<i32>, %c: tensor<2xf32>) -> tensor<!tf_type.variant> {
  // expected-error @+1 {{it stores shape [2] among items of shape [3]}}
  %y = "tf.TensorListSetItem"(%a, %b, %c) : (tensor<2x3xf32>, tensor<i32>, tensor<2xf32>) -> tensor<!tf_type.variant>
  return %y : tensor<!tf_type.variant>
}

// -----

func.func @f(%a: tensor<*x!tf_type.resource>) -> tensor<*xf32> {
  // expected-error @+1 {{uses a variable; freeze the graph before exporting it}}
  %y = "tf.ReadVariableOp"(%a) : (tensor<*x!tf_type.resource>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f() -> tensor<2x!tf_type.f32ref> {
  // expected-error @+1 {{convert_variables_to_constants_v2}}
  %y = "tf.VariableV2"() : () -> tensor<2x!tf_type.f32ref>
  return %y : tensor<2x!tf_type.f32ref>
}

// -----

func.func @f() -> tensor<f32> {
  // expected-error @+1 {{refers to @missing, which is not a function}}
  %y = "tf.PartitionedCall"() {f = @missing} : () -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @f(%a: tensor<i1>) -> tensor<f32> {
  // expected-error @+1 {{each branch must be a region}}
  %y = "tf.IfRegion"(%a) : (tensor<i1>) -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @f(%a: tensor<i1>) -> tensor<i1> {
  // expected-error @+1 {{it needs a condition and a body}}
  %y = "tf.WhileRegion"(%a) : (tensor<i1>) -> tensor<i1>
  return %y : tensor<i1>
}

// -----

func.func @f(%a: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{needs a function of 0 arguments and 1 results, but @f has type (tensor<f32>) -> tensor<f32>}}
  %y = "tf.PartitionedCall"() {f = @f} : () -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @f(%p: tensor<i1>, %a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<?xf32> {
  // expected-error @+1 {{its branches yield (tensor<2xf32>) and (tensor<3xf32>), so a shape depends on the data}}
  %y = "tf.IfRegion"(%p) ({
    "tf.Yield"(%a) : (tensor<2xf32>) -> ()
  }, {
    "tf.Yield"(%b) : (tensor<3xf32>) -> ()
  }) : (tensor<i1>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

func.func @f(%p: tensor<i1>, %a: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{its state changes from (tensor<2xf32>) to (tensor<2x2xf32>)}}
  %y = "tf.WhileRegion"(%a) ({
  ^bb0(%x: tensor<*xf32>):
    "tf.Yield"(%p) : (tensor<i1>) -> ()
  }, {
  ^bb0(%x: tensor<*xf32>):
    %twice = "tf.Pack"(%x, %x) : (tensor<*xf32>, tensor<*xf32>) -> tensor<*xf32>
    "tf.Yield"(%twice) : (tensor<*xf32>) -> ()
  }) : (tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f() {
  // expected-error @+1 {{'tf_executor.graph' op is not supported; export with tf.mlir.experimental.convert_function}}
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{pass lower_control_flow=False}}
  "tf_executor.graph"() ({
    %control = "tf_executor.island"() ({
      "tf_executor.yield"() : () -> ()
    }) : () -> !tf_executor.control
    "tf_executor.fetch"() : () -> ()
  }) : () -> ()
  return
}

// -----

// The sum turns out to have a shape that its user cannot take.
func.func @f(%x: tensor<3xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tf.AddV2"(%x, %x) : (tensor<3xf32>, tensor<3xf32>) -> tensor<?xf32>
  // expected-error @+1 {{tensor<3xf32>}}
  %1 = stablehlo.add %0, %y : (tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<[0, -2]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{the axes [0, -2] name dimension 0 twice}}
  %y = "tf.Sum"(%a, %b) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{the axes [1, 1] name dimension 1 twice}}
  %y = "tf.ReverseV2"(%a, %b) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>) -> tensor<*xf32> {
  %b = "tf.Const"() {value = dense<[0, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  // expected-error @+1 {{always fails with these shapes and constants: index 2 is not in [0, 2)}}
  %y = "tf.Gather"(%a, %b) : (tensor<2x2xf32>, tensor<2xi32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{operands 0 and 1 have shapes [2, 2] and [2], and need the same}}
  %y = "tf.AddN"(%a, %b) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x3x3x1xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{a window of extent 5 does not fit dimension 1 of [1, 3, 3, 1]}}
  %y = "tf.MaxPool"(%a) {ksize = [1, 5, 5, 1], strides = [1, 1, 1, 1], padding = "VALID"} : (tensor<1x3x3x1xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

func.func @f(%a: tensor<1x3x3x3xf32>) -> tensor<*xf32> {
  // expected-error @+1 {{a window over channels must divide them}}
  %y = "tf.MaxPool"(%a) {ksize = [1, 1, 1, 2], strides = [1, 1, 1, 2], padding = "VALID"} : (tensor<1x3x3x3xf32>) -> tensor<*xf32>
  return %y : tensor<*xf32>
}
