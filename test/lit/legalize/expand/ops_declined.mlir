// RUN: tinyhlo-opt --split-input-file --verify-diagnostics --explain --hlo-expand-ops %s

func.func @dynamic(%x: tensor<?xf32>) -> tensor<2x?xf32> {
  // expected-remark @+1 {{tensor<?xf32> is not static}}
  %0 = stablehlo.broadcast %x, sizes = [2] : (tensor<?xf32>) -> tensor<2x?xf32>
  return %0 : tensor<2x?xf32>
}

// -----

func.func @several_processes(%x: tensor<2xf32>) -> tensor<4xf32> {
  // expected-remark @+1 {{it needs several processes}}
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>} : (tensor<2xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @general_body(%x: tensor<2xi32>, %table: tensor<9xf32>) -> tensor<2xf32> {
  // expected-remark @+1 {{'stablehlo.dynamic_slice' in its body is not an elementwise op}}
  %0 = "stablehlo.map"(%x) ({
  ^bb0(%i: tensor<i32>):
    %1 = stablehlo.dynamic_slice %table, %i, sizes = [1] : (tensor<9xf32>, tensor<i32>) -> tensor<1xf32>
    %2 = stablehlo.reshape %1 : (tensor<1xf32>) -> tensor<f32>
    stablehlo.return %2 : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<2xi32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @wrong_equation(%x: tensor<2x3xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{cannot be computed: dimensions 0 and 1 of [2, 3] share a label}}
  %0 = "stablehlo.unary_einsum"(%x) {einsum_config = "ii->i"} : (tensor<2x3xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @wrong_call(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{"mhlo.erf" needs 1 operands and 1 results, but has 2 and 1}}
  %0 = stablehlo.custom_call @mhlo.erf(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
