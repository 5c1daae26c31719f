// RUN: tinyhlo-opt %s --hlo-keep-narrow --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @scaled_bytes
// CHECK-NOT:   stablehlo.convert
// CHECK:       tinyhlo.narrow_dot{{.*}}["multiply"]{{.*}}tensor<1x48x64xi8>
func.func @scaled_bytes(%x: tensor<2x64xf32>, %q: tensor<48x64xi8>, %s: tensor<48xf32>) -> tensor<2x48xf32> {
  %wide = stablehlo.convert %q : (tensor<48x64xi8>) -> tensor<48x64xf32>
  %scales = stablehlo.broadcast_in_dim %s, dims = [0] : (tensor<48xf32>) -> tensor<48x64xf32>
  %w = stablehlo.multiply %wide, %scales : tensor<48x64xf32>
  %y = stablehlo.dot_general %x, %w, contracting_dims = [1] x [1]
      : (tensor<2x64xf32>, tensor<48x64xf32>) -> tensor<2x48xf32>
  return %y : tensor<2x48xf32>
}

// CHECK-LABEL: @one_layer_of_a_stack
// CHECK:      stablehlo.dynamic_slice {{.*}} -> tensor<1x64xbf16>
// CHECK-NEXT: stablehlo.convert
func.func @one_layer_of_a_stack(%stack: tensor<480x64xbf16>, %i: tensor<i32>) -> tensor<1x64xf32> {
  %wide = stablehlo.convert %stack : (tensor<480x64xbf16>) -> tensor<480x64xf32>
  %layer = stablehlo.dynamic_slice %wide, %i, %i, sizes = [1, 64]
      : (tensor<480x64xf32>, tensor<i32>, tensor<i32>) -> tensor<1x64xf32>
  return %layer : tensor<1x64xf32>
}

// -----

func.func @other_depth(%x: tensor<1x2x64xf32>, %q: tensor<1x48x32xi8>) {
  // expected-error @+1 {{do not fit each other}}
  %y = "tinyhlo.narrow_dot"(%x, %q) {steps = []} : (tensor<1x2x64xf32>, tensor<1x48x32xi8>) -> tensor<2x48xf32>
  return
}

// -----

func.func @no_scales(%x: tensor<1x2x64xf32>, %q: tensor<1x48x64xi8>) {
  // expected-error @+1 {{an operand for each}}
  %y = "tinyhlo.narrow_dot"(%x, %q) {steps = ["multiply"]} : (tensor<1x2x64xf32>, tensor<1x48x64xi8>) -> tensor<2x48xf32>
  return
}

// -----

func.func @wide_weights(%x: tensor<1x2x64xf32>, %q: tensor<1x48x64xi16>) {
  // expected-error @+1 {{cannot read operand 1}}
  %y = "tinyhlo.narrow_dot"(%x, %q) {steps = []} : (tensor<1x2x64xf32>, tensor<1x48x64xi16>) -> tensor<2x48xf32>
  return
}
