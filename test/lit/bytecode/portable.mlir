// Both kinds of bytecode read back as the text that they were made from, locations included.
// RUN: tinyhlo-opt %s --mlir-print-debuginfo > %t
// RUN: tinyhlo-opt %s --emit-bytecode | tinyhlo-opt - --mlir-print-debuginfo | diff %t -
// RUN: tinyhlo-opt %s --emit-portable-artifact -o %t.bc
// RUN: tinyhlo-opt %t.bc --mlir-print-debuginfo | diff %t -

// An op is written in its oldest version that can hold it.
// RUN: tr '\0' '\n' < %t.bc | FileCheck %s --implicit-check-not=tanh_v2
// CHECK-DAG: tanh_v1
// CHECK-DAG: exponential_v2
// CHECK-DAG: dot_general_v2

// RUN: echo 'func.func @f(%%x: tensor<f32>) { %%y = chlo.erf %%x : tensor<f32> -> tensor<f32> return }' \
// RUN:   | not tinyhlo-opt - --emit-portable-artifact 2>&1 | FileCheck %s --check-prefix=OP
// OP: <stdin>:1:{{.*}}: error: 'chlo.erf' op has no form in a portable artifact
// RUN: echo 'func.func private @f(vector<2xf32>)' \
// RUN:   | not tinyhlo-opt - --emit-portable-artifact 2>&1 | FileCheck %s --check-prefix=TYPE
// TYPE: error: 'func.func' op uses the type vector<2xf32>, which a portable artifact cannot hold

func.func private @types(tensor<?x2xbf16, #stablehlo.bounds<4, ?>>, tuple<!stablehlo.token, tensor<*xui4>>,
    tensor<2x!quant.uniform<u8:f32, 0.1:3>>, tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5, 2.0:-1}>>,
    memref<2xcomplex<f64>>, !stablehlo.future<tensor<f8E4M3FN>, tensor<i2>>)

func.func @constants() -> tensor<9xi1> {
  %0 = stablehlo.constant dense<[true, false, false, true, true, false, false, false, true]> : tensor<9xi1>
  %1 = stablehlo.constant dense<true> : tensor<4xi1>
  %2 = stablehlo.constant dense<[true, false, false, false]> : tensor<4xi1>
  %3 = stablehlo.constant dense<[-8, 7]> : tensor<2xi4>
  %4 = stablehlo.constant dense<> : tensor<0xf32>
  %5 = stablehlo.constant {note = -9223372036854775808 : i64} dense<(1.0, -0.0)> : tensor<3xcomplex<f32>>
  return %0 : tensor<9xi1> loc(callsite("f"("a.py":1:2) at fused<"why">["b.py":3:4, "c"]))
}

func.func @ops(%x: tensor<1x4x2xf32> {jax.buffer_donor = true}, %k: tensor<3x2x2xf32>, %i: tensor<2x1xi32>,
               %m: tensor<2x2xf32>, %s: tensor<f32>) {
  %0 = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
    window = {stride = [2], pad = [[1, 0]], reverse = [true]}
    {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
    : (tensor<1x4x2xf32>, tensor<3x2x2xf32>) -> tensor<1x2x2xf32>
  %1 = "stablehlo.gather"(%m, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1],
    collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 2>}> : (tensor<2x2xf32>, tensor<2x1xi32>) -> tensor<2x2xf32>
  %2 = stablehlo.dot_general %m, %m, contracting_dims = [1] x [0], algorithm = <lhs_precision_type = tf32,
    rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
    num_primitive_operations = 1, allow_imprecise_accumulation = false>
    : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = stablehlo.tanh %m : tensor<2x2xf32>
  %4 = stablehlo.exponential %m {result_accuracy = #stablehlo.result_accuracy<ulps = 2,
    mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2x2xf32>
  %5 = "stablehlo.reduce_window"(%m, %s) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.compare GT, %a, %s, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %b : tensor<f32>
  }) : (tensor<2x2xf32>, tensor<f32>) -> tensor<2x1xf32>
  %6 = stablehlo.custom_call @target(%m) {api_version = 4 : i32, backend_config = {n = 1 : ui8},
    called_computations = [@constants], output_operand_aliases = [#stablehlo.output_operand_alias<
    output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]}
    : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %7 = "stablehlo.all_gather"(%m) <{all_gather_dim = 0 : i64, use_global_device_ids,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>,
    replica_groups = #stablehlo.replica_group_mesh_axes<mesh = @types,
      axes = [#stablehlo.axis_ref<name = "x", sub_axis_info = (1)2>]>}>
    : (tensor<2x2xf32>) -> tensor<4x2xf32>
  %8 = call @constants() : () -> tensor<9xi1>
  return
}
