// RUN: tinyhlo-opt --hlo-refine-shapes %s | FileCheck %s --implicit-check-not=dynamic_

// A size that is known only at run time does not spoil the known sizes beside it.
// CHECK-LABEL: func.func @main
// CHECK:       stablehlo.reshape %arg0 : (tensor<6xf32>) -> tensor<6xf32>
// CHECK:       stablehlo.iota dim = 0 : tensor<12xf32>
// CHECK:       stablehlo.iota dim = 0 : tensor<18xf32>
func.func @main(%x: tensor<6xf32>, %n: tensor<1xi32>)
    -> (tensor<6xf32>, tensor<?xf32>, tensor<?xf32>) {
  %size = stablehlo.get_dimension_size %x, dim = 0 : (tensor<6xf32>) -> tensor<i32>
  %six = stablehlo.reshape %size : (tensor<i32>) -> tensor<1xi32>
  %twelve = stablehlo.add %six, %six : tensor<1xi32>
  %unknown = stablehlo.subtract %twelve, %n : tensor<1xi32>
  %0 = stablehlo.dynamic_reshape %x, %unknown : (tensor<6xf32>, tensor<1xi32>) -> tensor<6xf32>
  %1 = stablehlo.dynamic_iota %twelve, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %found = stablehlo.get_dimension_size %1, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %again = stablehlo.reshape %found : (tensor<i32>) -> tensor<1xi32>
  %eighteen = stablehlo.add %again, %six : tensor<1xi32>
  %2 = stablehlo.dynamic_iota %eighteen, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  return %0, %1, %2 : tensor<6xf32>, tensor<?xf32>, tensor<?xf32>
}
