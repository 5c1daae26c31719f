// RUN: not tinyhlo-run %s --no-fold --split-input-file --backend=interp 2>&1 | FileCheck %s

// Each kind of check can fail, and says where and by what values. So can the other kernels.

func.func @main() {
  %0 = stablehlo.constant dense<[[1, 2, 3], [4, -5, 6]]> : tensor<2x3xi4>
  // CHECK: :[[@LINE+1]]:{{.*}}check.expect_eq{{.*}} failed at index [1, 1]: got -5, expected 5
  check.expect_eq_const %0, dense<[[1, 2, 3], [4, 5, 7]]> : tensor<2x3xi4>
  return
}

// -----

func.func @main() {
  %0 = stablehlo.constant dense<(1.0, 0x7FC00000)> : tensor<complex<f32>>
  // CHECK: :[[@LINE+1]]:{{.*}} failed at index []: got (1, nan), expected (1, 2) to within 0.0001
  check.expect_almost_eq_const %0, dense<(1.0, 2.0)> : tensor<complex<f32>>
  return
}

// -----

func.func @main() {
  %0 = stablehlo.constant dense<[0x0001, 0x0002]> : tensor<2xbf16>
  %1 = stablehlo.constant dense<[0x8002, 0x8002]> : tensor<2xbf16>
  // CHECK: :[[@LINE+1]]:{{.*}}check.expect_close failed at index [1]: {{.*}} to within 3 ULP
  stablehlo.custom_call @check.expect_close(%0, %1) {has_side_effect = true}
      : (tensor<2xbf16>, tensor<2xbf16>) -> ()
  return
}

// -----

func.func @main() {
  %false = stablehlo.constant dense<false> : tensor<i1>
  %0 = stablehlo.constant dense<-7> : tensor<i32>
  %1 = stablehlo.constant dense<5000000000> : tensor<i64>
  // CHECK: :[[@LINE+1]]:{{.*}}5000000000 is not -7 in {b}
  stablehlo.custom_call @shape_assertion(%false, %0, %1)
      {error_message = "{1} is not {0} in {b}", has_side_effect = true}
      : (tensor<i1>, tensor<i32>, tensor<i64>) -> ()
  return
}

// -----

func.func @main() -> tensor<f32> {
  // CHECK: :[[@LINE+1]]:{{.*}}error: {{.*}}nobody
  %0 = stablehlo.custom_call @nobody() : () -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @main() -> tensor<2x3xf32> {
  %0 = stablehlo.constant dense<1.0> : tensor<2x3xf32>
  // CHECK: :[[@LINE+1]]:{{.*}}calls 'lapack_spotrf_ffi' with operands (tensor<2x3xf32>)
  %1:2 = stablehlo.custom_call @lapack_spotrf_ffi(%0) {mhlo.backend_config = {uplo = 76 : ui8}}
      : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<i32>)
  return %1#0 : tensor<2x3xf32>
}

// -----

func.func @main() -> tensor<2xcomplex<f64>> {
  %0 = stablehlo.constant dense<1> : tensor<2xui64>
  // CHECK: :[[@LINE+1]]:{{.*}}can make only integers and reals, not complex<f64>
  %1:2 = stablehlo.rng_bit_generator %0, algorithm = THREE_FRY
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2xcomplex<f64>>)
  return %1#1 : tensor<2xcomplex<f64>>
}
