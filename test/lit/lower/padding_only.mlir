// A window that holds only padding reads nothing, even where its place is a constant.
// RUN: tinyhlo-run %s --no-fold --input='dense<[[1], [2], [3]]> : tensor<3x1xi16>' | FileCheck %s
// CHECK: dense<7> : tensor<1x1xi16>
// CHECK-NEXT: dense<7> : tensor<3x1xi16>

func.func @main(%x: tensor<3x1xi16>) -> (tensor<1x1xi16>, tensor<3x1xi16>) {
  %negated = stablehlo.negate %x : tensor<3x1xi16>
  %init = stablehlo.constant dense<7> : tensor<i16>
  %0 = "stablehlo.reduce_window"(%negated, %init) ({
  ^bb0(%a: tensor<i16>, %b: tensor<i16>):
    %c = stablehlo.remainder %a, %b : tensor<i16>
    %d = stablehlo.add %c, %b : tensor<i16>
    stablehlo.return %d : tensor<i16>
  }) {padding = dense<[[1, -3], [1, -1]]> : tensor<2x2xi64>, window_dimensions = array<i64: 1, 1>} : (tensor<3x1xi16>, tensor<i16>) -> tensor<1x1xi16>
  %1 = "stablehlo.select_and_scatter"(%negated, %0, %init) ({
  ^bb0(%a: tensor<i16>, %b: tensor<i16>):
    %c = stablehlo.compare NE, %a, %b : (tensor<i16>, tensor<i16>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  }, {
  ^bb0(%a: tensor<i16>, %b: tensor<i16>):
    %c = stablehlo.subtract %a, %b : tensor<i16>
    stablehlo.return %c : tensor<i16>
  }) {padding = dense<[[1, -3], [1, -1]]> : tensor<2x2xi64>, window_dimensions = array<i64: 1, 1>} : (tensor<3x1xi16>, tensor<1x1xi16>, tensor<i16>) -> tensor<3x1xi16>
  return %0, %1 : tensor<1x1xi16>, tensor<3x1xi16>
}
