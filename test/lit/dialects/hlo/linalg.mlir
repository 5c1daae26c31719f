// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%q: tensor<3x3xf32>,
                 %m: tensor<2x3xf32>,
                 %v: tensor<4xf32>,
                 %z: tensor<4xcomplex<f32>>) {
  // CHECK: stablehlo.cholesky %{{.*}}, lower = true : tensor<3x3xf32>
  %0 = stablehlo.cholesky %q, lower = true : tensor<3x3xf32>
  // CHECK: "stablehlo.triangular_solve"(%{{.*}}, %{{.*}}) <{left_side = false, lower = true, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<3x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = "stablehlo.triangular_solve"(%q, %m) <{left_side = false, lower = true, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<3x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  // CHECK: stablehlo.fft %{{.*}}, type =  RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  %2 = stablehlo.fft %v, type =  RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  // CHECK: stablehlo.fft %{{.*}}, type =  IRFFT, length = [7] : (tensor<4xcomplex<f32>>) -> tensor<7xf32>
  %3 = stablehlo.fft %z, type =  IRFFT, length = [7] : (tensor<4xcomplex<f32>>) -> tensor<7xf32>
  return
}

// -----

func.func @not_square(%m: tensor<2x3xf32>) {
  // expected-error @+1 {{(cholesky_c3)}}
  %0 = stablehlo.cholesky %m : tensor<2x3xf32>
  return
}

// -----

func.func @fft_length(%z: tensor<4xcomplex<f32>>) {
  // expected-error @+1 {{do not suit fft_length = [4] (fft_c5)}}
  %0 = stablehlo.fft %z, type = IRFFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xf32>
  return
}
