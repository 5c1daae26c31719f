// RUN: tinyhlo-opt %s --verify-roundtrip | FileCheck %s --check-prefix=TEXT
// RUN: tinyhlo-opt %s --shape-legalize-to-stablehlo \
// RUN:   | FileCheck %s --implicit-check-not='{{ (shape|arith|tensor)\.}}'
// DEFINE: %{run} = tinyhlo-run %s --input='dense<[[1.0], [2.0]]> : tensor<2x1xf32>'
// RUN: %{run} --input='dense<[10.0, 20.0, 30.0]> : tensor<3xf32>' | FileCheck %s --check-prefix=VALUES
// RUN: not tinyhlo-run %s --input='dense<1.0> : tensor<2x2xf32>' --input='dense<1.0> : tensor<3xf32>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CLASH

// TEXT: shape.shape_of %arg0 : tensor<?x?xf32> -> tensor<2xindex>
// TEXT: shape.assuming %{{.*}} -> (tensor<?x?xf32>) {
// TEXT: shape.const_shape [3, 2] : tensor<2xindex>

// CHECK: stablehlo.get_dimension_size %arg0, dim = 0
// CHECK: stablehlo.custom_call @shape_assertion
// CHECK: stablehlo.dynamic_broadcast_in_dim {{.*}} tensor<2xi64>

// VALUES: dense<[1.100000e+01, 2.100000e+01, 3.100000e+01, 1.200000e+01, 2.200000e+01, 3.200000e+01]> : tensor<6xf32>
// VALUES-NEXT: : tensor<3x2xf32>
// VALUES-NEXT: dense<[107, 102]> : tensor<2xi32>

// CLASH: shape_to_stablehlo.mlir:[[@LINE+4]]:{{.*}}the shapes do not broadcast
func.func @main(%x: tensor<?x?xf32>, %y: tensor<?xf32>) -> (tensor<?xf32>, tensor<?x?xf32>, tensor<2xi32>) {
  %xs = shape.shape_of %x : tensor<?x?xf32> -> tensor<2xindex>
  %ys = shape.shape_of %y : tensor<?xf32> -> tensor<1xindex>
  %fit = shape.cstr_broadcastable %xs, %ys : tensor<2xindex>, tensor<1xindex>
  %sum = shape.assuming %fit -> (tensor<?x?xf32>) {
    %any = shape.broadcast %xs, %ys : tensor<2xindex>, tensor<1xindex> -> tensor<?xindex>
    %both = tensor.cast %any : tensor<?xindex> to tensor<2xindex>
    %a = stablehlo.dynamic_broadcast_in_dim %x, %both, dims = [0, 1] : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    %b = stablehlo.dynamic_broadcast_in_dim %y, %both, dims = [1] : (tensor<?xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    %c = stablehlo.add %a, %b : tensor<?x?xf32>
    shape.assuming_yield %c : tensor<?x?xf32>
  }
  %shape = shape.shape_of %sum : tensor<?x?xf32> -> tensor<2xindex>
  %count = shape.num_elements %shape : tensor<2xindex> -> index
  %list = tensor.from_elements %count : tensor<1xindex>
  %flat = stablehlo.dynamic_reshape %sum, %list : (tensor<?x?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %tall = shape.const_shape [3, 2] : tensor<2xindex>
  %folded = stablehlo.dynamic_reshape %sum, %tall : (tensor<?x?xf32>, tensor<2xindex>) -> tensor<?x?xf32>

  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %rows = tensor.dim %x, %zero : tensor<?x?xf32>
  %columns = shape.get_extent %shape, %one : tensor<2xindex>, index -> index
  %product = arith.muli %rows, %columns : index
  %next = arith.addi %product, %one : index
  %is_less = arith.cmpi slt, %rows, %columns : index
  %least = arith.select %is_less, %rows, %columns : index
  %pair = tensor.from_elements %next, %least : tensor<2xindex>
  %narrow = arith.index_cast %pair : tensor<2xindex> to tensor<2xi32>
  %hundred = arith.constant dense<100> : tensor<2xi32>
  %numbers = stablehlo.add %narrow, %hundred : tensor<2xi32>
  return %flat, %folded, %numbers : tensor<?xf32>, tensor<?x?xf32>, tensor<2xi32>
}
