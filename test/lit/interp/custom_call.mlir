// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Custom calls that need no library: checks, assertions and notes on sharding.

func.func @main() {
  call @built_in_targets() : () -> ()
  return
}

func.func private @built_in_targets() {
  %0 = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %1 = stablehlo.custom_call @Sharding(%0) {mhlo.sharding = "{replicated}"}
        : (tensor<2xf32>) -> tensor<2xf32>
  stablehlo.custom_call @check.expect_eq(%1, %0) {has_side_effect = true}
        : (tensor<2xf32>, tensor<2xf32>) -> ()
  %2 = stablehlo.constant dense<[0x3F800003, 0x3FFFFFFD]> : tensor<2xf32>
  stablehlo.custom_call @check.expect_close(%1, %2) {has_side_effect = true}
        : (tensor<2xf32>, tensor<2xf32>) -> ()
  %3 = stablehlo.constant dense<[1.0009, 2.0]> : tensor<2xf32>
  stablehlo.custom_call @check.expect_almost_eq(%1, %3) {has_side_effect = true}
        : (tensor<2xf32>, tensor<2xf32>) -> ()
  %4 = stablehlo.constant dense<true> : tensor<i1>
  stablehlo.custom_call @shape_assertion(%4) {error_message = "no", has_side_effect = true}
        : (tensor<i1>) -> ()
  return
}
