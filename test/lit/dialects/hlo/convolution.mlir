// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>, %pad: tensor<2x2xi32>) {
  // CHECK: stablehlo.convolution(%{{.*}}, %{{.*}}) dim_numbers = [b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  // CHECK: stablehlo.convolution(%{{.*}}, %{{.*}}) dim_numbers = [b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {stride = [1, 2], pad = {{\[\[}}-1, 0], [2, 3]], lhs_dilate = [2, 1], rhs_dilate = [1, 3], reverse = [true, false]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x7x2x4xf32>
  %1 = stablehlo.convolution(%img, %k) dim_numbers = [b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {stride = [1, 2], pad = [[-1, 0], [2, 3]], lhs_dilate = [2, 1], rhs_dilate = [1, 3], reverse = [true, false]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x7x2x4xf32>
  // CHECK: "stablehlo.dynamic_conv"(%{{.*}}, %{{.*}}, %{{.*}}) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1]>, feature_group_count = 2 : i64}> : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>, tensor<2x2xi32>) -> tensor<6x?x2x?xf32>
  %2 = "stablehlo.dynamic_conv"(%img, %k, %pad) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1]>, feature_group_count = 2 : i64}> : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>, tensor<2x2xi32>) -> tensor<6x?x2x?xf32>
  return
}

// -----

func.func @features(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{the kernel takes 2 input features, but each group has 4 (convolution_c14)}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}

// -----

func.func @zero_stride(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{must be at least 1, but are [0, 1] (convolution_c3)}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {stride = [0, 1]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}

// -----

func.func @duplicate_number(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{Spatial dimension 0 appears twice}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 0, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}

// -----

func.func @missing_number(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{Spatial dimension 1 is missing, although 2 is given}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 0, 2, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}

// -----

func.func @negative_number(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{Unexpected dimension -1}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, -1, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}

// -----

func.func @huge_number(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{Unexpected dimension 99, expecting a number from 0 to 29}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 99, 0, f]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}

// -----

func.func @wrong_letter(%img: tensor<2x9x5x4xf32>, %k: tensor<2x3x6x2xf32>) {
  // expected-error @+1 {{Unexpected dimension i, expecting f}}
  %0 = stablehlo.convolution(%img, %k) dim_numbers = [b, 1, 0, i]x[0, 1, o, i]->[f, 0, b, 1], window = {} {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<2x9x5x4xf32>, tensor<2x3x6x2xf32>) -> tensor<6x4x2x7xf32>
  return
}
