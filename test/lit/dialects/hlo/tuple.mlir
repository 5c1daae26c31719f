// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%s: tensor<f32>, %n: tensor<4xi32>, %tu: tuple<tensor<f32>, tensor<4xi32>>) {
  // CHECK: stablehlo.tuple %{{.*}}, %{{.*}} : tuple<tensor<f32>, tensor<4xi32>>
  %0 = stablehlo.tuple %s, %n : tuple<tensor<f32>, tensor<4xi32>>
  // CHECK: stablehlo.get_tuple_element %{{.*}}[1] : (tuple<tensor<f32>, tensor<4xi32>>) -> tensor<4xi32>
  %1 = stablehlo.get_tuple_element %tu[1] : (tuple<tensor<f32>, tensor<4xi32>>) -> tensor<4xi32>
  return
}

// -----

func.func @index_range(%tu: tuple<tensor<f32>, tensor<4xi32>>) {
  // expected-error @+1 {{index is 2, which is outside [0, 2) (get_tuple_element_c1)}}
  %0 = stablehlo.get_tuple_element %tu[2] : (tuple<tensor<f32>, tensor<4xi32>>) -> tensor<4xi32>
  return
}
