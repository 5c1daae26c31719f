// What TensorFlow 2.19 refuses at run time fails the call, on every back end and in standalone C.
// The first argument chooses an op, and the second whether it gets a bad value.
// RUN: rm -rf %t && mkdir %t
// RUN: tinyhlo-translate --emit-c --standalone --prefix=model %s -o %t/checks.c
// RUN: cc -O1 -I%t %S/Inputs/run_checks.c %t/checks.c -lm -o %t/run
// RUN: %t/run 21 | FileCheck %s

// DEFINE: %{run} = tinyhlo-run %s --backend=$backend --input="dense<$op> : tensor<i32>"
// RUN: for backend in interp tcc cc; do \
// RUN:   for op in $(seq 0 20); do \
// RUN:     %{run} --input='dense<0> : tensor<i32>' && not %{run} --input='dense<1> : tensor<i32>'; \
// RUN:   done 2>&1 | FileCheck %s || exit 1; \
// RUN: done

// Other compilers have no such checks.
// RUN: tinyhlo-opt %s --tf-to-stablehlo | not grep custom_call

!list = tensor<!tf_type.variant<tensor<i32>>>

func.func @main(%op: tensor<i32>, %bad: tensor<i32>) -> tensor<i32> {
  %x = "tf.Const"() {value = dense<[5, 6, 7]> : tensor<3xi32>} : () -> tensor<3xi32>
  %row = "tf.Const"() {value = dense<[[1.5, -2.0, 3.0]]> : tensor<1x3xf32>} : () -> tensor<1x3xf32>
  %zero = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %count = "tf.Const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
  %size = "tf.Const"() {value = dense<3> : tensor<1xi32>} : () -> tensor<1xi32>
  %ones = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %none = "tf.Const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %list = "tf.TensorListFromTensor"(%x, %none) : (tensor<3xi32>, tensor<0xi32>) -> !list
  %three = "tf.Mul"(%bad, %count) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %at = "tf.Mul"(%bad, %size) : (tensor<i32>, tensor<1xi32>) -> tensor<1xi32>
  %good = "tf.Sub"(%one, %bad) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  %minus = "tf.Sub"(%good, %ones) : (tensor<i32>, tensor<1xi32>) -> tensor<1xi32>
  %divisor = "tf.Cast"(%good) : (tensor<i32>) -> tensor<f32>
  "tf.CaseRegion"(%op) ({
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.GatherV2: index 3 is not in [0, 3)
    %y = "tf.GatherV2"(%x, %three, %zero) : (tensor<3xi32>, tensor<i32>, tensor<i32>) -> tensor<i32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.Gather: index -1 is not in [0, 3)
    %y = "tf.Gather"(%x, %minus) : (tensor<3xi32>, tensor<1xi32>) -> tensor<1xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.GatherNd: index 3 is not in [0, 3)
    %y = "tf.GatherNd"(%x, %at) : (tensor<3xi32>, tensor<1xi32>) -> tensor<i32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.ScatterNd: index 3 is not in [0, 3)
    %y = "tf.ScatterNd"(%at, %one, %size) : (tensor<1xi32>, tensor<i32>, tensor<1xi32>) -> tensor<3xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.TensorScatterAdd: index -1 is not in [0, 3)
    %y = "tf.TensorScatterAdd"(%x, %minus, %one) : (tensor<3xi32>, tensor<1xi32>, tensor<i32>) -> tensor<3xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.UnsortedSegmentSum: segment 3 is not below 3
    %y = "tf.UnsortedSegmentSum"(%size, %at, %count) : (tensor<1xi32>, tensor<1xi32>, tensor<i32>) -> tensor<3xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.Slice: begin 3 is not in [0, 3)
    %y = "tf.Slice"(%x, %at, %ones) : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.StridedSlice: index 3 is not in [-3, 3)
    %y = "tf.StridedSlice"(%x, %at, %at, %ones) {shrink_axis_mask = 1 : i64} : (tensor<3xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<i32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.TensorListGetItem: index 3 is not in [0, 3)
    %y = "tf.TensorListGetItem"(%list, %three, %none) : (!list, tensor<i32>, tensor<0xi32>) -> tensor<i32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.TensorListSetItem: index 3 is not in [0, 3)
    %y = "tf.TensorListSetItem"(%list, %three, %one) : (!list, tensor<i32>, tensor<i32>) -> !list
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.TensorListGather: index 3 is not in [0, 3)
    %y = "tf.TensorListGather"(%list, %at, %none) : (!list, tensor<1xi32>, tensor<0xi32>) -> tensor<1xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.ReverseSequence: length -1 is not in [0, 4)
    %y = "tf.ReverseSequence"(%row, %minus) {seq_dim = 1 : i64} : (tensor<1x3xf32>, tensor<1xi32>) -> tensor<1x3xf32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.SparseSoftmaxCrossEntropyWithLogits: label 3 is not in [0, 3)
    %y:2 = "tf.SparseSoftmaxCrossEntropyWithLogits"(%row, %at) : (tensor<1x3xf32>, tensor<1xi32>) -> (tensor<1xf32>, tensor<1x3xf32>)
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.MatrixBandPart: num_lower 3 is not below 2
    %y = "tf.MatrixBandPart"(%row, %three, %zero) : (tensor<1x3xf32>, tensor<i32>, tensor<i32>) -> tensor<1x3xf32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+2]]:{{.*}} tf.InvertPermutation: an index is repeated
    %p = "tf.Pack"(%bad, %one) : (tensor<i32>, tensor<i32>) -> tensor<2xi32>
    %y = "tf.InvertPermutation"(%p) : (tensor<2xi32>) -> tensor<2xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.FloorMod: integer division by zero
    %y = "tf.FloorMod"(%x, %good) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.Pow: an integer is raised to a negative power
    %y = "tf.Pow"(%x, %minus) : (tensor<3xi32>, tensor<1xi32>) -> tensor<3xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+1]]:{{.*}} tf.RandomUniformInt: minval 3 is not below maxval 3
    %y = "tf.RandomUniformInt"(%size, %three, %count) : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> tensor<3xi32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+2]]:{{.*}} tf.CheckNumerics: layer 1: the tensor has NaN values
    %q = "tf.RealDiv"(%divisor, %divisor) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %y = "tf.CheckNumerics"(%q) {message = "layer 1"} : (tensor<f32>) -> tensor<f32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+2]]:{{.*}} tf.CheckNumericsV2: layer 2: the tensor has infinite values
    %q = "tf.RealDiv"(%row, %divisor) : (tensor<1x3xf32>, tensor<f32>) -> tensor<1x3xf32>
    %y = "tf.CheckNumericsV2"(%q) {message = "layer 2"} : (tensor<1x3xf32>) -> tensor<1x3xf32>
    "tf.Yield"() : () -> ()
  }, {
    // CHECK: checks.mlir:[[@LINE+3]]:{{.*}} tf.Assert: assertion failed: 100% "{0}" 3 [1.5 -2...]
    %text = "tf.Const"() {value = dense<"100% \22{0}\22"> : tensor<!tf_type.string>} : () -> tensor<!tf_type.string>
    %holds = "tf.Cast"(%good) : (tensor<i32>) -> tensor<i1>
    "tf.Assert"(%holds, %text, %three, %row) {summarize = 2 : i64} : (tensor<i1>, tensor<!tf_type.string>, tensor<i32>, tensor<1x3xf32>) -> ()
    "tf.Yield"() : () -> ()
  }) : (tensor<i32>) -> ()
  return %op : tensor<i32>
}
