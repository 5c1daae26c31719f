// RUN: tinyhlo-opt %s --split-input-file --hlo-to-loops=fusions=strips | FileCheck %s --implicit-check-not='call @th_rt'

// Five ops take two passes over a tile.
// CHECK: call @th_rt_strip_multiply_multiply_subtract_f32(
// CHECK: call @th_rt_strip_lt_select_f32(
func.func @combined(%x: tensor<64xf32>, %y: tensor<64xf32>) -> tensor<64xf32> {
  %0 = stablehlo.multiply %x, %x : tensor<64xf32>
  %1 = stablehlo.multiply %y, %y : tensor<64xf32>
  %2 = stablehlo.subtract %0, %1 : tensor<64xf32>
  %3 = stablehlo.compare GT, %2, %x : (tensor<64xf32>, tensor<64xf32>) -> tensor<64xi1>
  %4 = stablehlo.select %3, %x, %y : tensor<64xi1>, tensor<64xf32>
  return %4 : tensor<64xf32>
}

// -----

// A product that is a result too has to be stored.
// CHECK: call @th_rt_strip_multiply_f32(
// CHECK: call @th_rt_strip_add_f32(
func.func @shared(%x: tensor<64xf32>) -> (tensor<64xf32>, tensor<64xf32>) {
  %0 = stablehlo.multiply %x, %x : tensor<64xf32>
  %1 = stablehlo.add %0, %x : tensor<64xf32>
  return %0, %1 : tensor<64xf32>, tensor<64xf32>
}

// -----

// %x is converted once, and the product is rounded without being stored as f16.
// CHECK: call @th_rt_strip_convert_f16_f32(
// CHECK: call @th_rt_strip_multiply_f32(
// CHECK: call @th_rt_strip_round_trip_f16_f32(
// CHECK: call @th_rt_strip_add_f32(
// CHECK: call @th_rt_strip_convert_f32_f16(
func.func @narrow(%x: tensor<64xf16>) -> tensor<64xf16> {
  %0 = stablehlo.multiply %x, %x : tensor<64xf16>
  %1 = stablehlo.add %0, %x : tensor<64xf16>
  return %1 : tensor<64xf16>
}

// -----

// Both halves are made where they belong, so nothing is copied.
// CHECK: call @th_rt_strip_negate_f32(
// CHECK: call @th_rt_strip_abs_f32(
func.func @pieces(%x: tensor<4x64xf32>) -> tensor<4x128xf32> {
  %0 = stablehlo.negate %x : tensor<4x64xf32>
  %1 = stablehlo.abs %x : tensor<4x64xf32>
  %2 = stablehlo.concatenate %0, %1, dim = 1 : (tensor<4x64xf32>, tensor<4x64xf32>) -> tensor<4x128xf32>
  return %2 : tensor<4x128xf32>
}

// -----

// The bias is written out 128 times, for runs of 384 elements instead of 3.
// CHECK: call @th_rt_strip_add_f32(%{{.*}}, %c384_i64,
// CHECK: call @th_rt_strip_copy_b32(%c128_i64, %c3_i64,
func.func @three_channels(%x: tensor<8192x3xf32>, %b: tensor<3xf32>) -> tensor<8192x3xf32> {
  %0 = stablehlo.broadcast_in_dim %b, dims = [1] : (tensor<3xf32>) -> tensor<8192x3xf32>
  %1 = stablehlo.add %x, %0 : tensor<8192x3xf32>
  return %1 : tensor<8192x3xf32>
}

// -----

// A transposed input is read in tiles of 16 by 128.
// CHECK: call @th_rt_strip_copy_b32(%c16_i64, %c128_i64,
// CHECK: call @th_rt_strip_add_f32(
func.func @transposed(%x: tensor<1024x1024xf32>) -> tensor<1024x1024xf32> {
  %0 = stablehlo.transpose %x, dims = [1, 0] : (tensor<1024x1024xf32>) -> tensor<1024x1024xf32>
  %1 = stablehlo.add %x, %0 : tensor<1024x1024xf32>
  return %1 : tensor<1024x1024xf32>
}
