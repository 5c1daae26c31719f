// The known answers that Random123 publishes for Threefry-2x32 with 20 rounds.
// RUN: tinyhlo-run %s --no-fold
// RUN: tinyhlo-run %s --backend=interp
// RUN: sed 's/ui32/i64/g' %s | not tinyhlo-run - 2>&1 | FileCheck %s
// CHECK: error: {{.*}} needs ui32 tensors of one static shape

func.func @main() {
  %k0 = stablehlo.constant dense<[0, 0xffffffff, 0x13198a2e]> : tensor<3xui32>
  %k1 = stablehlo.constant dense<[0, 0xffffffff, 0x03707344]> : tensor<3xui32>
  %x0 = stablehlo.constant dense<[0, 0xffffffff, 0x243f6a88]> : tensor<3xui32>
  %x1 = stablehlo.constant dense<[0, 0xffffffff, 0x85a308d3]> : tensor<3xui32>
  %y:2 = stablehlo.custom_call @tinyhlo.threefry2x32(%k0, %k1, %x0, %x1)
    : (tensor<3xui32>, tensor<3xui32>, tensor<3xui32>, tensor<3xui32>) -> (tensor<3xui32>, tensor<3xui32>)
  check.expect_eq_const %y#0, dense<[0x6b200159, 0x1cb996fc, 0xc4923a9c]> : tensor<3xui32>
  check.expect_eq_const %y#1, dense<[0x99ba4efe, 0xbb002be7, 0x483df7a0]> : tensor<3xui32>
  return
}
