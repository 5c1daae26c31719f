// RUN: tinyhlo-opt --split-input-file --hlo-refine-shapes='arguments="tensor<3xi32>"' %s -o %t
// RUN: FileCheck %s --implicit-check-not='?' --implicit-check-not=get_dimension_size < %t
// RUN: tinyhlo-run --split-input-file --no-fold --input='dense<[1, 2, 3]> : tensor<3xi32>' %s \
// RUN:   | FileCheck %s --check-prefix=VALUE
// RUN: tinyhlo-run --split-input-file --no-fold --input='dense<[1, 2, 3]> : tensor<3xi32>' %s \
// RUN:   --backend=interp | FileCheck %s --check-prefix=VALUE

// Only what decides a shape is folded, and types pass through a call.
// CHECK-LABEL: module @ops
// CHECK: -> (tensor<6xi32>, tensor<2xi32>, tensor<i32>)
// CHECK-NOT: dynamic_
// CHECK: stablehlo.multiply {{.*}} tensor<i32>
// VALUE: dense<[1, 3, 5, 1, 3, 5]> : tensor<6xi32>
// VALUE-NEXT: dense<[9, 1]> : tensor<2xi32>
// VALUE-NEXT: dense<9> : tensor<i32>
module @ops {
  func.func @main(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>, tensor<i32>) {
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %0:3 = call @body(%n, %x) : (tensor<i32>, tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>, tensor<i32>)
    return %0#0, %0#1, %0#2 : tensor<?xi32>, tensor<?xi32>, tensor<i32>
  }
  func.func private @body(%n: tensor<i32> {jax.global_constant = "n"}, %x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>, tensor<i32>) {
    %zero = stablehlo.constant dense<0> : tensor<1xi32>
    %two = stablehlo.constant dense<2> : tensor<1xi32>
    %size = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
    %iota = stablehlo.dynamic_iota %size, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
    %sum = stablehlo.add %x, %iota : tensor<?xi32>
    %shape = stablehlo.concatenate %two, %size, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %rows = stablehlo.dynamic_broadcast_in_dim %sum, %shape, dims = [1] : (tensor<?xi32>, tensor<2xi32>) -> tensor<2x?xi32>
    %count = stablehlo.multiply %two, %size : tensor<1xi32>
    %flat = stablehlo.dynamic_reshape %rows, %count : (tensor<2x?xi32>, tensor<1xi32>) -> tensor<?xi32>
    %square = stablehlo.multiply %n, %n : tensor<i32>
    %padded = stablehlo.dynamic_pad %x, %square, %size, %zero, %zero : (tensor<?xi32>, tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xi32>
    %slice = stablehlo.real_dynamic_slice %padded, %zero, %count, %size : (tensor<?xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xi32>
    return %flat, %slice, %square : tensor<?xi32>, tensor<?xi32>, tensor<i32>
  }
}

// -----

// CHECK-LABEL: module @unknown_start
// CHECK: stablehlo.dynamic_slice {{.*}} sizes = [2]
// VALUE: dense<[2, 3]> : tensor<2xi32>
module @unknown_start {
  func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
    %one = stablehlo.constant dense<1> : tensor<1xi32>
    %start = stablehlo.slice %x [0:1] : (tensor<?xi32>) -> tensor<1xi32>
    %size = stablehlo.add %one, %one : tensor<1xi32>
    %limit = stablehlo.add %start, %size : tensor<1xi32>
    %0 = stablehlo.real_dynamic_slice %x, %start, %limit, %one : (tensor<?xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<?xi32>
    return %0 : tensor<?xi32>
  }
}

// -----

// A size is loop state, and is used both in the loop and after it.
// CHECK-LABEL: module @regions
// CHECK: stablehlo.while
// CHECK: stablehlo.if
// VALUE: dense<[1, 4, 7]> : tensor<3xi32>
// VALUE-NEXT: dense<[0, 1, 2]> : tensor<3xi32>
module @regions {
  func.func @main(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %size = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
    %0:3 = stablehlo.while(%i = %one, %s = %size, %y = %x) : tensor<i32>, tensor<1xi32>, tensor<?xi32>
    cond {
      %more = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %iota = stablehlo.dynamic_iota %s, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
      %sum = stablehlo.add %y, %iota : tensor<?xi32>
      %next = stablehlo.add %i, %one : tensor<i32>
      stablehlo.return %next, %s, %sum : tensor<i32>, tensor<1xi32>, tensor<?xi32>
    }
    %ran = stablehlo.compare GT, %0#0, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %1 = "stablehlo.if"(%ran) ({
      stablehlo.return %0#2 : tensor<?xi32>
    }, {
      stablehlo.return %x : tensor<?xi32>
    }) : (tensor<i1>) -> tensor<?xi32>
    %m = stablehlo.get_dimension_size %1, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %other = stablehlo.reshape %m : (tensor<i32>) -> tensor<1xi32>
    %larger = stablehlo.maximum %other, %0#1 : tensor<1xi32>
    %2 = stablehlo.dynamic_iota %larger, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
    return %1, %2 : tensor<?xi32>, tensor<?xi32>
  }
}

// -----

// CHECK-LABEL: module @known_branch
// CHECK-NOT: stablehlo.case
// VALUE: dense<[1, 2]> : tensor<2xi32>
module @known_branch {
  func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %0 = "stablehlo.case"(%n) ({
      stablehlo.return %x : tensor<?xi32>
    }, {
      %two = stablehlo.constant dense<2> : tensor<i32>
      %cut = stablehlo.set_dimension_size %x, %two, dim = 0 : (tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
      stablehlo.return %cut : tensor<?xi32>
    }) : (tensor<i32>) -> tensor<?xi32>
    return %0 : tensor<?xi32>
  }
}

// -----

// CHECK-LABEL: module @calls
// CHECK-NOT: custom_call
// CHECK: chlo.top_k({{.*}}, k = 3)
// CHECK: stablehlo.reduce_window
// CHECK: stablehlo.rng_bit_generator {{.*}} tensor<3xui32>
// VALUE: dense<[3, 5, 6]> : tensor<3xi32>
// VALUE-NEXT: : tensor<3xui32>
module @calls {
  func.func @main(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xui32>) {
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %one = stablehlo.constant dense<1> : tensor<1xi32>
    %padding = stablehlo.constant dense<[[2, 0]]> : tensor<1x2xi32>
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %holds = stablehlo.compare GT, %n, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%holds) {error_message = "empty", has_side_effect = true} : (tensor<i1>) -> ()
    %0:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%x, %n) : (tensor<?xi32>, tensor<i32>) -> (tensor<?xi32>, tensor<?xi32>)
    %k = stablehlo.get_dimension_size %0#0, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %size = stablehlo.reshape %k : (tensor<i32>) -> tensor<1xi32>
    %1 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%0#0, %zero, %size, %one, %one, %one, %padding) {called_computations = [@add]} : (tensor<?xi32>, tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> tensor<?xi32>
    %state = stablehlo.constant dense<1> : tensor<2xui64>
    %2:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %size) {rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>} : (tensor<2xui64>, tensor<1xi32>) -> (tensor<2xui64>, tensor<?xui32>)
    return %1, %2#1 : tensor<?xi32>, tensor<?xui32>
  }
  func.func private @add(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
    %0 = stablehlo.add %a, %b : tensor<i32>
    return %0 : tensor<i32>
  }
}

// -----

// The only process keeps all that it scatters.
// CHECK-LABEL: module @scattered
// CHECK: -> tensor<3xi32>
// VALUE: dense<[1, 2, 3]> : tensor<3xi32>
module @scattered {
  func.func @main(%x: tensor<?xi32>) -> tensor<?xi32> {
    %0 = "stablehlo.reduce_scatter"(%x) ({
    ^bb0(%a: tensor<i32>, %b: tensor<i32>):
      %sum = stablehlo.add %a, %b : tensor<i32>
      stablehlo.return %sum : tensor<i32>
    }) {scatter_dimension = 0, replica_groups = dense<0> : tensor<1x1xi64>}
        : (tensor<?xi32>) -> tensor<?xi32>
    %1 = "stablehlo.all_gather"(%0) {all_gather_dim = 0, replica_groups = dense<0> : tensor<1x1xi64>}
        : (tensor<?xi32>) -> tensor<?xi32>
    return %1 : tensor<?xi32>
  }
}
