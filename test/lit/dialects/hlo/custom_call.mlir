// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%m: tensor<2x3xf32>) {
  // CHECK: stablehlo.custom_call @f(%{{.*}}) {operand_layouts = [dense<[0, 1]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %0 = stablehlo.custom_call @f(%m) {operand_layouts = [dense<[0, 1]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  // CHECK: stablehlo.custom_call @"odd name"() {api_version = 4 : i32, backend_config = {a = 1 : i64}, has_side_effect = true} : () -> ()
  stablehlo.custom_call @"odd name"() {api_version = 4 : i32, backend_config = {a = 1 : i64}, has_side_effect = true} : () -> ()
  return
}

// -----

func.func @layout(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{a layout = [0, 2] has 2, which is outside [0, 2)}}
  %0 = stablehlo.custom_call @f(%m) {operand_layouts = [dense<[0, 2]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @alias(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{operand_index is 1, which is outside [0, 1)}}
  %0 = stablehlo.custom_call @f(%m) {operand_layouts = [dense<[0, 1]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 1, operand_tuple_indices = []>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_decomposition() {
  // expected-error @+1 {{@absent is not a function (composite_c2)}}
  stablehlo.composite "my.op" {decomposition = @absent} : () -> ()
  return
}
