// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Elementwise ops at the edges of their types.

func.func @main() {
  call @integers_wrap() : () -> ()
  call @division_never_traps() : () -> ()
  call @shifts_and_bit_counts() : () -> ()
  call @signed_zeros_and_nans() : () -> ()
  call @narrow_floats_round_after_each_op() : () -> ()
  call @conversions() : () -> ()
  call @complex_numbers() : () -> ()
  call @chlo() : () -> ()
  call @empty() : () -> ()
  return
}

func.func private @integers_wrap() {
  %0 = stablehlo.constant dense<[127, -128]> : tensor<2xi8>
  %1 = stablehlo.constant dense<[1, -1]> : tensor<2xi8>
  %2 = stablehlo.add %0, %1 : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  check.expect_eq_const %2, dense<[-128, 127]> : tensor<2xi8>
  %3 = stablehlo.constant dense<[7, -8]> : tensor<2xi4>
  %4 = stablehlo.constant dense<[3, -1]> : tensor<2xi4>
  %5 = stablehlo.multiply %3, %4 : (tensor<2xi4>, tensor<2xi4>) -> tensor<2xi4>
  check.expect_eq_const %5, dense<[5, -8]> : tensor<2xi4>
  %6 = stablehlo.constant dense<[0, 3]> : tensor<2xui2>
  %7 = stablehlo.constant dense<[1, 1]> : tensor<2xui2>
  %8 = stablehlo.subtract %6, %7 : (tensor<2xui2>, tensor<2xui2>) -> tensor<2xui2>
  check.expect_eq_const %8, dense<[3, 2]> : tensor<2xui2>
  %9 = stablehlo.constant dense<[-2147483648, -5]> : tensor<2xi32>
  %10 = stablehlo.abs %9 : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %10, dense<[-2147483648, 5]> : tensor<2xi32>
  %11 = stablehlo.constant dense<[true, true, false]> : tensor<3xi1>
  %12 = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
  %13 = stablehlo.add %11, %12 : (tensor<3xi1>, tensor<3xi1>) -> tensor<3xi1>
  check.expect_eq_const %13, dense<[true, true, false]> : tensor<3xi1>
  %14 = stablehlo.constant dense<[3, 2, 2, -1, -1, 0]> : tensor<6xi32>
  %15 = stablehlo.constant dense<[4, 32, -1, -3, -2, 0]> : tensor<6xi32>
  %16 = stablehlo.power %14, %15 : (tensor<6xi32>, tensor<6xi32>) -> tensor<6xi32>
  check.expect_eq_const %16, dense<[81, 0, 0, -1, 1, 1]> : tensor<6xi32>
  return
}

func.func private @division_never_traps() {
  %0 = stablehlo.constant dense<[7, -7, -9223372036854775808, -7]> : tensor<4xi64>
  %1 = stablehlo.constant dense<[0, 0, -1, 2]> : tensor<4xi64>
  %2 = stablehlo.divide %0, %1 : (tensor<4xi64>, tensor<4xi64>) -> tensor<4xi64>
  check.expect_eq_const %2, dense<[-1, -1, -9223372036854775808, -3]> : tensor<4xi64>
  %3 = stablehlo.constant dense<[7, -7, -9223372036854775808, -7]> : tensor<4xi64>
  %4 = stablehlo.constant dense<[0, 0, -1, 2]> : tensor<4xi64>
  %5 = stablehlo.remainder %3, %4 : (tensor<4xi64>, tensor<4xi64>) -> tensor<4xi64>
  check.expect_eq_const %5, dense<[7, -7, 0, -1]> : tensor<4xi64>
  %6 = stablehlo.constant dense<[7, 200]> : tensor<2xui8>
  %7 = stablehlo.constant dense<[0, 3]> : tensor<2xui8>
  %8 = stablehlo.divide %6, %7 : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  check.expect_eq_const %8, dense<[255, 66]> : tensor<2xui8>
  return
}

func.func private @shifts_and_bit_counts() {
  %0 = stablehlo.constant dense<[1, 1, 1, -1]> : tensor<4xi8>
  %1 = stablehlo.constant dense<[7, 8, -1, 1]> : tensor<4xi8>
  %2 = stablehlo.shift_left %0, %1 : (tensor<4xi8>, tensor<4xi8>) -> tensor<4xi8>
  check.expect_eq_const %2, dense<[-128, 0, 0, -2]> : tensor<4xi8>
  %3 = stablehlo.constant dense<[-1, -1, -1]> : tensor<3xi8>
  %4 = stablehlo.constant dense<[1, 8, -1]> : tensor<3xi8>
  %5 = stablehlo.shift_right_logical %3, %4 : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  check.expect_eq_const %5, dense<[127, 0, 0]> : tensor<3xi8>
  %6 = stablehlo.constant dense<[-128, -128, 64]> : tensor<3xi8>
  %7 = stablehlo.constant dense<[1, 100, 8]> : tensor<3xi8>
  %8 = stablehlo.shift_right_arithmetic %6, %7 : (tensor<3xi8>, tensor<3xi8>) -> tensor<3xi8>
  check.expect_eq_const %8, dense<[-64, -1, 0]> : tensor<3xi8>
  %9 = stablehlo.constant dense<[128, 128]> : tensor<2xui8>
  %10 = stablehlo.constant dense<[1, 8]> : tensor<2xui8>
  %11 = stablehlo.shift_right_arithmetic %9, %10 : (tensor<2xui8>, tensor<2xui8>) -> tensor<2xui8>
  check.expect_eq_const %11, dense<[192, 255]> : tensor<2xui8>
  %12 = stablehlo.constant dense<[0, 1, -1]> : tensor<3xi16>
  %13 = stablehlo.count_leading_zeros %12 : (tensor<3xi16>) -> tensor<3xi16>
  check.expect_eq_const %13, dense<[16, 15, 0]> : tensor<3xi16>
  %14 = stablehlo.constant dense<[-1, 5]> : tensor<2xi4>
  %15 = stablehlo.popcnt %14 : (tensor<2xi4>) -> tensor<2xi4>
  check.expect_eq_const %15, dense<[4, 2]> : tensor<2xi4>
  return
}

func.func private @signed_zeros_and_nans() {
  %0 = stablehlo.constant dense<[-0.0, 0.0]> : tensor<2xf32>
  %1 = stablehlo.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %2 = stablehlo.maximum %0, %1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %3 = stablehlo.bitcast_convert %2 : (tensor<2xf32>) -> tensor<2xui32>
  check.expect_eq_const %3, dense<0> : tensor<2xui32>
  %4 = stablehlo.constant dense<[-0.0, 0.0]> : tensor<2xf32>
  %5 = stablehlo.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %6 = stablehlo.minimum %4, %5 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %7 = stablehlo.bitcast_convert %6 : (tensor<2xf32>) -> tensor<2xui32>
  check.expect_eq_const %7, dense<2147483648> : tensor<2xui32>
  %8 = stablehlo.constant dense<[0x7FC00000, 1.0]> : tensor<2xf32>
  %9 = stablehlo.constant dense<[1.0, 0x7FC00000]> : tensor<2xf32>
  %10 = stablehlo.maximum %8, %9 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  check.expect_eq_const %10, dense<0x7FC00000> : tensor<2xf32>
  %11 = stablehlo.constant dense<-0.0> : tensor<f32>
  %12 = stablehlo.sign %11 : (tensor<f32>) -> tensor<f32>
  %13 = stablehlo.bitcast_convert %12 : (tensor<f32>) -> tensor<ui32>
  check.expect_eq_const %13, dense<2147483648> : tensor<ui32>
  %14 = stablehlo.constant dense<[0.5, 1.5, -2.5]> : tensor<3xf32>
  %15 = stablehlo.round_nearest_even %14 : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %15, dense<[0.0, 2.0, -2.0]> : tensor<3xf32>
  %16 = stablehlo.constant dense<[0.5, 1.5, -2.5]> : tensor<3xf32>
  %17 = stablehlo.round_nearest_afz %16 : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %17, dense<[1.0, 2.0, -3.0]> : tensor<3xf32>
  %18 = stablehlo.constant dense<[-0.0, 0x7FC00000, 0x7F800000]> : tensor<3xf32>
  %19 = stablehlo.constant dense<[0.0, 0x7FC00000, 0x7FC00000]> : tensor<3xf32>
  %20 = stablehlo.compare LT, %18, %19, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %20, dense<[true, false, true]> : tensor<3xi1>
  %21 = stablehlo.compare LE, %18, %19, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %21, dense<[true, false, false]> : tensor<3xi1>
  %22 = stablehlo.constant dense<1.0> : tensor<f32>
  %23 = stablehlo.constant dense<2.0> : tensor<f32>
  %24 = stablehlo.clamp %22, %18, %23 : (tensor<f32>, tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  check.expect_eq_const %24, dense<[1.0, 0x7FC00000, 2.0]> : tensor<3xf32>
  return
}

func.func private @narrow_floats_round_after_each_op() {
  %0 = stablehlo.constant dense<1.0> : tensor<bf16>
  %1 = stablehlo.constant dense<256.0> : tensor<bf16>
  %2 = stablehlo.add %1, %0 : (tensor<bf16>, tensor<bf16>) -> tensor<bf16>
  %3 = stablehlo.add %2, %0 : (tensor<bf16>, tensor<bf16>) -> tensor<bf16>
  check.expect_eq_const %3, dense<256.0> : tensor<bf16>
  %4 = stablehlo.constant dense<[448.0, 1.125]> : tensor<2xf8E4M3FN>
  %5 = stablehlo.constant dense<[2.0, 1.125]> : tensor<2xf8E4M3FN>
  %6 = stablehlo.multiply %4, %5 : (tensor<2xf8E4M3FN>, tensor<2xf8E4M3FN>) -> tensor<2xf8E4M3FN>
  check.expect_eq_const %6, dense<[0x7F, 1.25]> : tensor<2xf8E4M3FN>
  %7 = stablehlo.constant dense<6.0> : tensor<f4E2M1FN>
  %8 = stablehlo.constant dense<6.0> : tensor<f4E2M1FN>
  %9 = stablehlo.add %7, %8 : (tensor<f4E2M1FN>, tensor<f4E2M1FN>) -> tensor<f4E2M1FN>
  check.expect_eq_const %9, dense<6.0> : tensor<f4E2M1FN>
  return
}

func.func private @conversions() {
  %nan = stablehlo.constant dense<0x7FC00000> : tensor<f32>
  %no_mantissa = stablehlo.reduce_precision %nan, format = e5m0 : tensor<f32>
  check.expect_eq_const %no_mantissa, dense<0x7F800000> : tensor<f32>
  %0 = stablehlo.constant dense<[1.0e10, -1.0e10, 0x7FC00000, -1.9, 2.9]> : tensor<5xf32>
  %1 = stablehlo.convert %0 : (tensor<5xf32>) -> tensor<5xi32>
  check.expect_eq_const %1, dense<[2147483647, -2147483648, 0, -1, 2]> : tensor<5xi32>
  %2 = stablehlo.constant dense<[-3.0, 20.0, 7.5]> : tensor<3xf32>
  %3 = stablehlo.convert %2 : (tensor<3xf32>) -> tensor<3xui4>
  check.expect_eq_const %3, dense<[0, 15, 7]> : tensor<3xui4>
  // 2^60 + 2^36 + 1 is just above a tie, which a detour through f64 would lose.
  %4 = stablehlo.constant dense<1152921573326323713> : tensor<i64>
  %5 = stablehlo.convert %4 : (tensor<i64>) -> tensor<f32>
  check.expect_eq_const %5, dense<0x5D800001> : tensor<f32>
  %6 = stablehlo.constant dense<[256, 0]> : tensor<2xi32>
  %7 = stablehlo.convert %6 : (tensor<2xi32>) -> tensor<2xi1>
  check.expect_eq_const %7, dense<[true, false]> : tensor<2xi1>
  %8 = stablehlo.constant dense<(2.5, 1.0)> : tensor<complex<f32>>
  %9 = stablehlo.convert %8 : (tensor<complex<f32>>) -> tensor<i8>
  check.expect_eq_const %9, dense<2> : tensor<i8>
  %10 = stablehlo.constant dense<67305985> : tensor<i32>
  %11 = stablehlo.bitcast_convert %10 : (tensor<i32>) -> tensor<4xi8>
  check.expect_eq_const %11, dense<[1, 2, 3, 4]> : tensor<4xi8>
  %12 = stablehlo.bitcast_convert %11 : (tensor<4xi8>) -> tensor<i32>
  check.expect_eq_const %12, dense<67305985> : tensor<i32>
  %13 = stablehlo.constant dense<[1, -2]> : tensor<2xi4>
  %14 = stablehlo.bitcast_convert %13 : (tensor<2xi4>) -> tensor<ui8>
  check.expect_eq_const %14, dense<225> : tensor<ui8>
  %15 = stablehlo.constant dense<[1.00048828125, 1.00146484375, 65520.0, 1.0e-5, 0x7FC00000]> : tensor<5xf32>
  %16 = stablehlo.reduce_precision %15, format = e5m10 : (tensor<5xf32>) -> tensor<5xf32>
  check.expect_eq_const %16, dense<[1.0, 1.001953125, 0x7F800000, 0.0, 0x7FC00000]> : tensor<5xf32>
  return
}

func.func private @complex_numbers() {
  %far = stablehlo.constant dense<(0xFF800000, 0x7F800000)> : tensor<complex<f32>>
  %undefined = stablehlo.exponential %far : tensor<complex<f32>>
  check.expect_eq_const %undefined, dense<(0x7FC00000, 0x7FC00000)> : tensor<complex<f32>>
  %0 = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f32>>
  %1 = stablehlo.constant dense<(3.0, 4.0)> : tensor<complex<f32>>
  %2 = stablehlo.multiply %0, %1
        : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %2, dense<(-5.0, 10.0)> : tensor<complex<f32>>
  %3 = stablehlo.constant dense<(-5.0e30, 1.0e31)> : tensor<complex<f32>>
  %4 = stablehlo.constant dense<(3.0e30, 4.0e30)> : tensor<complex<f32>>
  %5 = stablehlo.divide %3, %4
        : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
  check.expect_almost_eq_const %5, dense<(1.0, 2.0)> : tensor<complex<f32>>
  %6 = stablehlo.constant dense<(-4.0, -0.0)> : tensor<complex<f32>>
  %7 = stablehlo.sqrt %6 : (tensor<complex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %7, dense<(0.0, -2.0)> : tensor<complex<f32>>
  %8 = stablehlo.constant dense<(3.0, 4.0)> : tensor<complex<f32>>
  %9 = stablehlo.abs %8 : (tensor<complex<f32>>) -> tensor<f32>
  check.expect_eq_const %9, dense<5.0> : tensor<f32>
  %10 = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f32>>
  %11 = stablehlo.constant dense<(0.0, 0.0)> : tensor<complex<f32>>
  %12 = stablehlo.power %10, %11
        : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %12, dense<(1.0, 0.0)> : tensor<complex<f32>>
  %13 = stablehlo.constant dense<(1.0e-30, 1.0e-30)> : tensor<complex<f64>>
  %14 = stablehlo.log_plus_one %13 : (tensor<complex<f64>>) -> tensor<complex<f64>>
  check.expect_eq_const %14, dense<(1.0e-30, 1.0e-30)> : tensor<complex<f64>>
  return
}

func.func private @chlo() {
  %0 = stablehlo.constant dense<[0.5, -3.0]> : tensor<2xf32>
  %1 = "chlo.erf"(%0) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %1, dense<[0.5205, -0.99998]> : tensor<2xf32>
  %2 = stablehlo.constant dense<5.0> : tensor<f32>
  %3 = "chlo.lgamma"(%2) : (tensor<f32>) -> tensor<f32>
  check.expect_almost_eq_const %3, dense<3.17805> : tensor<f32>
  %4 = stablehlo.constant dense<[1.0, 1.0, 0.0, 2.0]> : tensor<4xf32>
  %5 = stablehlo.constant dense<[2.0, 0.0, -1.0, 2.0]> : tensor<4xf32>
  %6 = "chlo.next_after"(%4, %5) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  check.expect_eq_const %6, dense<[0x3F800001, 0x3F7FFFFF, 0x80000001, 2.0]> : tensor<4xf32>
  return
}

func.func private @empty() {
  %0 = stablehlo.constant dense<> : tensor<0x3xf32>
  %1 = stablehlo.constant dense<> : tensor<0x3xf32>
  %2 = stablehlo.add %0, %1 : (tensor<0x3xf32>, tensor<0x3xf32>) -> tensor<0x3xf32>
  check.expect_eq_const %2, dense<> : tensor<0x3xf32>
  return
}
