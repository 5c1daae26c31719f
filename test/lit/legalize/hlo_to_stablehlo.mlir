// RUN: tinyhlo-opt %s | FileCheck %s --check-prefix=KEPT
// RUN: tinyhlo-opt %s --hlo-legalize-to-stablehlo | FileCheck %s --implicit-check-not=mhlo \
// RUN:   --implicit-check-not=xla_hlo

// CHECK-LABEL: @oldest(
func.func @oldest(%x: tensor<2x2xf32>, %shape: tensor<1xi64>) -> tensor<2x2xi1> {
  // KEPT: %0 = xla_hlo.constant dense<0.000000e+00>
  // CHECK: %[[ZERO:.*]] = stablehlo.constant
  %0 = xla_hlo.constant dense<0.0> : tensor<f32>
  // CHECK: stablehlo.rng %[[ZERO]], %[[ZERO]], %arg1, distribution = NORMAL
  %1 = "xla_hlo.rng_normal"(%0, %0, %shape)
      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<?xf32>
  // CHECK: %[[DOT:.*]] = stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [0]
  // CHECK-SAME: precision = [HIGH, DEFAULT]
  %2 = "xla_hlo.dot_general"(%x, %x) {
    dot_dimension_numbers = {lhs_batching_dimensions = dense<> : tensor<0xi64>,
                             lhs_contracting_dimensions = dense<1> : tensor<1xi64>,
                             rhs_contracting_dimensions = dense<0> : tensor<1xi64>},
    precision_config = ["HIGH", "DEFAULT"]} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %3 = "xla_hlo.copy"(%2) : (tensor<2x2xf32>) -> tensor<2x2xf32>
  // KEPT: "xla_hlo.compare"(%3, %arg0) <{comparison_direction = "LT"}>
  // CHECK: stablehlo.compare LT, %[[DOT]], %arg0
  %4 = "xla_hlo.compare"(%3, %x) {comparison_direction = "LT"}
      : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xi1>
  return %4 : tensor<2x2xi1>
}

// CHECK-LABEL: @types(%arg0: tensor<?xf32, #stablehlo.bounds<4>>, %arg1: tuple<!stablehlo.token>)
func.func @types(%x: tensor<?xf32, #mhlo.type_extensions<bounds = [4]>>, %t: tuple<!mhlo.token>)
    -> !mhlo.token {
  // KEPT: "mhlo.reverse"(%arg0) <{dimensions = dense<0> : tensor<1xi64>}>
  // CHECK: stablehlo.reverse %arg0, dims = [0]
  %0 = mhlo.reverse %x, dims = [0] : tensor<?xf32, #mhlo.type_extensions<bounds = [4]>>
  %1 = mhlo.get_tuple_element %t[0] : (tuple<!mhlo.token>) -> !mhlo.token
  // CHECK: return %1 : !stablehlo.token
  return %1 : !mhlo.token
}
