// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc

// Custom calls of JAX 0.12 that are plain ops, with the values that it gives.
func.func @main() {
  %x = stablehlo.constant dense<[0.0, -0.0, -1.0, 1.0, 3.5]> : tensor<5xf32>
  %0 = stablehlo.custom_call @cpu_digamma_ffi(%x) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %0, dense<[0xFF800000, 0x7F800000, 0x7FC00000, -0.57721567, 1.1031567]> : tensor<5xf32>
  %1 = stablehlo.custom_call @cpu_lgamma_ffi(%x) : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_almost_eq_const %1, dense<[0x7F800000, 0x7F800000, 0x7F800000, 0.0, 1.2009736]> : tensor<5xf32>
  stablehlo.custom_call @dce_sink(%x) {has_side_effect = true} : (tensor<5xf32>) -> ()
  return
}
