// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Fourier transforms, of lengths that are and are not powers of two.

func.func @main() {
  call @complex() : () -> ()
  call @real() : () -> ()
  return
}

func.func private @complex() {
  %0 = stablehlo.constant dense<[(1.0, 0.0), (0.0, 1.0), (2.0, 0.0), (0.0, 0.0)]> : tensor<4xcomplex<f32>>
  %1 = stablehlo.fft %0, type = FFT, length = [4]
        : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  check.expect_almost_eq_const %1, dense<[(3.0, 1.0), (0.0, 0.0), (3.0, -1.0), (-2.0, 0.0)]> : tensor<4xcomplex<f32>>
  %2 = stablehlo.fft %1, type = IFFT, length = [4]
        : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  check.expect_almost_eq_const %2, dense<[(1.0, 0.0), (0.0, 1.0), (2.0, 0.0), (0.0, 0.0)]> : tensor<4xcomplex<f32>>
  return
}

func.func private @real() {
  %0 = stablehlo.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 9.0]]> : tensor<2x3xf64>
  %1 = stablehlo.fft %0, type = RFFT, length = [2, 3]
        : (tensor<2x3xf64>) -> tensor<2x2xcomplex<f64>>
  check.expect_almost_eq_const %1, dense<[[(24.0, 0.0), (-4.5, 4.33013)], [(-12.0, 0.0), (1.5, -2.59808)]]> : tensor<2x2xcomplex<f64>>
  %2 = stablehlo.fft %1, type = IRFFT, length = [2, 3]
        : (tensor<2x2xcomplex<f64>>) -> tensor<2x3xf64>
  check.expect_almost_eq_const %2, dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 9.0]]> : tensor<2x3xf64>
  return
}
