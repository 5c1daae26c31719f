// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%v: tensor<4xf32>,
                 %qa: tensor<2x3x!quant.uniform<u8<1:200>:f32:0, {1.000000e+00:1,2.000000e+00:7}>>,
                 %qt: tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>) {
  // CHECK: stablehlo.uniform_quantize %{{.*}} : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>
  %0 = stablehlo.uniform_quantize %v : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>
  // CHECK: stablehlo.uniform_dequantize %{{.*}} : (tensor<2x3x!quant.uniform<u8<1:200>:f32:0, {1.000000e+00:1,2.000000e+00:7}>>) -> tensor<2x3xf32>
  %1 = stablehlo.uniform_dequantize %qa : (tensor<2x3x!quant.uniform<u8<1:200>:f32:0, {1.000000e+00:1,2.000000e+00:7}>>) -> tensor<2x3xf32>
  // CHECK: stablehlo.add %{{.*}}, %{{.*}} : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>, tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>) -> tensor<4x!quant.uniform<i8:f32, 2.000000e+00>>
  %2 = stablehlo.add %qt, %qt : (tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>, tensor<4x!quant.uniform<i8:f32, 5.000000e-01:3>>) -> tensor<4x!quant.uniform<i8:f32, 2.000000e+00>>
  return
}

// -----

func.func @expressed_type(%v: tensor<4xf32>) {
  // expected-error @+1 {{the result must express f32}}
  %0 = stablehlo.uniform_quantize %v : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f64, 1.0>>
  return
}

// -----

func.func @scale(%v: tensor<4xf32>) {
  // expected-error @+1 {{is not a positive, finite f32}}
  %0 = stablehlo.uniform_quantize %v : (tensor<4xf32>) -> tensor<4x!quant.uniform<i8:f32, -1.0>>
  return
}

// -----

func.func @moved_axis(%qa: tensor<2x3x!quant.uniform<u8<1:200>:f32:0, {1.000000e+00:1,2.000000e+00:7}>>) {
  // expected-error @+1 {{moves the quantized dimension 0 to 1, but the result has 0}}
  %0 = stablehlo.broadcast_in_dim %qa, dims = [1, 2] : (tensor<2x3x!quant.uniform<u8<1:200>:f32:0, {1.000000e+00:1,2.000000e+00:7}>>) -> tensor<2x2x3x!quant.uniform<u8<1:200>:f32:0, {1.0:1, 2.0:7}>>
  return
}
