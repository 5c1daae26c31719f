// RUN: tinyhlo-opt %s --algebraic-simplify --explain --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @adds_to_window_padding(
// CHECK-NOT: stablehlo.pad
// CHECK{LITERAL}: padding = dense<[[3, 2]]>
func.func @adds_to_window_padding(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<9xf32> {
  %padded = stablehlo.pad %x, %v, low = [1], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<9xf32>
  %0 = "stablehlo.reduce_window"(%padded, %v) <{padding = dense<[[2, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<9xf32>, tensor<f32>) -> tensor<9xf32>
  return %0 : tensor<9xf32>
}

// CHECK-LABEL: @window_crops_the_other_side(
// CHECK-NOT: stablehlo.pad
// CHECK{LITERAL}: padding = dense<[[-1, 2]]>
func.func @window_crops_the_other_side(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<5xf32> {
  %padded = stablehlo.pad %x, %v, low = [0], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<8xf32>
  %0 = "stablehlo.reduce_window"(%padded, %v) <{padding = dense<[[-1, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<8xf32>, tensor<f32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: @window_dilation(
// CHECK: stablehlo.pad
func.func @window_dilation(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<5xf32> {
  %padded = stablehlo.pad %x, %v, low = [1], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<9xf32>
  // expected-remark @below {{not folding pad: the window is dilated}}
  %0 = "stablehlo.reduce_window"(%padded, %v) <{window_dilations = array<i64: 2>, window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<9xf32>, tensor<f32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: @base_dilation(
// CHECK: stablehlo.pad
func.func @base_dilation(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<15xf32> {
  %padded = stablehlo.pad %x, %v, low = [1], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<9xf32>
  // expected-remark @below {{not folding pad: the window is dilated}}
  %0 = "stablehlo.reduce_window"(%padded, %v) <{base_dilations = array<i64: 2>, window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<9xf32>, tensor<f32>) -> tensor<15xf32>
  return %0 : tensor<15xf32>
}

// CHECK-LABEL: @interior(
// CHECK: stablehlo.pad
func.func @interior(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<12xf32> {
  %padded = stablehlo.pad %x, %v, low = [1], high = [2], interior = [1] : (tensor<6xf32>, tensor<f32>) -> tensor<14xf32>
  // expected-remark @below {{not folding pad: it has interior padding}}
  %0 = "stablehlo.reduce_window"(%padded, %v) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<14xf32>, tensor<f32>) -> tensor<12xf32>
  return %0 : tensor<12xf32>
}

// CHECK-LABEL: @negative(
// CHECK: stablehlo.pad
func.func @negative(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<5xf32> {
  %padded = stablehlo.pad %x, %v, low = [-1], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<7xf32>
  // expected-remark @below {{not folding pad: it has negative padding}}
  %0 = "stablehlo.reduce_window"(%padded, %v) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<7xf32>, tensor<f32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// CHECK-LABEL: @window_crops(
// CHECK: stablehlo.pad
func.func @window_crops(%x: tensor<6xf32>, %v: tensor<f32>) -> tensor<6xf32> {
  %padded = stablehlo.pad %x, %v, low = [1], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<9xf32>
  // expected-remark @below {{not folding pad: the window's padding is negative}}
  %0 = "stablehlo.reduce_window"(%padded, %v) <{padding = dense<[[-1, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<9xf32>, tensor<f32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// CHECK-LABEL: @other_value(
// CHECK: stablehlo.pad
func.func @other_value(%x: tensor<6xf32>, %v: tensor<f32>, %w: tensor<f32>) -> tensor<7xf32> {
  %padded = stablehlo.pad %x, %w, low = [1], high = [2], interior = [0] : (tensor<6xf32>, tensor<f32>) -> tensor<9xf32>
  // expected-remark @below {{not folding pad: its value is not the init value}}
  %0 = "stablehlo.reduce_window"(%padded, %v) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<9xf32>, tensor<f32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK-LABEL: @through_convert(
// CHECK-NOT: stablehlo.pad
// CHECK{LITERAL}: padding = dense<[[1, 2]]>
func.func @through_convert(%x: tensor<6xi8>) -> tensor<7xf32> {
  %fill = stablehlo.constant dense<3> : tensor<i8>
  %init = stablehlo.constant dense<3.0> : tensor<f32>
  %padded = stablehlo.pad %x, %fill, low = [1], high = [2], interior = [0] : (tensor<6xi8>, tensor<i8>) -> tensor<9xi8>
  %wide = stablehlo.convert %padded : (tensor<9xi8>) -> tensor<9xf32>
  %0 = "stablehlo.reduce_window"(%wide, %init) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<9xf32>, tensor<f32>) -> tensor<7xf32>
  return %0 : tensor<7xf32>
}

// CHECK-LABEL: @one_input_of_two(
// CHECK: stablehlo.pad
func.func @one_input_of_two(%x: tensor<2xf32>, %y: tensor<4xf32>, %v: tensor<f32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %padded = stablehlo.pad %x, %v, low = [1], high = [1], interior = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
  // expected-remark @below {{not folding pad: the inputs are not all padded alike}}
  %0:2 = "stablehlo.reduce_window"(%padded, %y, %v, %v) <{window_dimensions = array<i64: 3>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>, %d: tensor<f32>):
    stablehlo.return %c, %d : tensor<f32>, tensor<f32>
  }) : (tensor<4xf32>, tensor<4xf32>, tensor<f32>, tensor<f32>) -> (tensor<2xf32>, tensor<2xf32>)
  return %0#0, %0#1 : tensor<2xf32>, tensor<2xf32>
}

// CHECK-LABEL: @convolution(
// CHECK-NOT: stablehlo.pad
// CHECK{LITERAL}: pad = [[1, 2]]
func.func @convolution(%x: tensor<1x6x2xf32>, %k: tensor<3x2x4xf32>) -> tensor<1x7x4xf32> {
  %fill = stablehlo.constant dense<0.0> : tensor<f32>
  %padded = stablehlo.pad %x, %fill, low = [0, 1, 0], high = [0, 2, 0], interior = [0, 0, 0] : (tensor<1x6x2xf32>, tensor<f32>) -> tensor<1x9x2xf32>
  %0 = stablehlo.convolution(%padded, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x9x2xf32>, tensor<3x2x4xf32>) -> tensor<1x7x4xf32>
  return %0 : tensor<1x7x4xf32>
}

// CHECK-LABEL: @convolution_value(
// CHECK: stablehlo.pad
func.func @convolution_value(%x: tensor<1x6x2xf32>, %k: tensor<3x2x4xf32>) -> tensor<1x7x4xf32> {
  %fill = stablehlo.constant dense<1.0> : tensor<f32>
  %padded = stablehlo.pad %x, %fill, low = [0, 1, 0], high = [0, 2, 0], interior = [0, 0, 0] : (tensor<1x6x2xf32>, tensor<f32>) -> tensor<1x9x2xf32>
  // expected-remark @below {{not folding pad: its value is not zero}}
  %0 = stablehlo.convolution(%padded, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x9x2xf32>, tensor<3x2x4xf32>) -> tensor<1x7x4xf32>
  return %0 : tensor<1x7x4xf32>
}

// CHECK-LABEL: @convolution_batch(
// CHECK: stablehlo.pad
func.func @convolution_batch(%x: tensor<1x6x2xf32>, %k: tensor<3x2x4xf32>) -> tensor<2x7x4xf32> {
  %fill = stablehlo.constant dense<0.0> : tensor<f32>
  %padded = stablehlo.pad %x, %fill, low = [1, 1, 0], high = [0, 2, 0], interior = [0, 0, 0] : (tensor<1x6x2xf32>, tensor<f32>) -> tensor<2x9x2xf32>
  // expected-remark @below {{not folding pad: it pads a batch or feature dimension}}
  %0 = stablehlo.convolution(%padded, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x9x2xf32>, tensor<3x2x4xf32>) -> tensor<2x7x4xf32>
  return %0 : tensor<2x7x4xf32>
}
