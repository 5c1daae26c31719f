// Many updates of one element do not drift, and an infinity stays one.
// REQUIRES: opencl
// RUN: tinyhlo-run %s --backend=opencl --no-fold | FileCheck %s
// CHECK: dense<1.000000e+03> : tensor<1xf64>
// CHECK: dense<(1.000000e+03,0x7F800000)> : tensor<1xcomplex<f32>>

func.func @main() -> (tensor<1xf64>, tensor<1xcomplex<f32>>) {
  %places = stablehlo.constant dense<0> : tensor<10000x1xi32>
  %real_zero = stablehlo.constant dense<0.0> : tensor<1xf64>
  %real_terms = stablehlo.constant dense<0.1> : tensor<10000xf64>
  %real = "stablehlo.scatter"(%real_zero, %places, %real_terms) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
        scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<f64>, %b: tensor<f64>):
    %c = stablehlo.add %a, %b : tensor<f64>
    stablehlo.return %c : tensor<f64>
  }) : (tensor<1xf64>, tensor<10000x1xi32>, tensor<10000xf64>) -> tensor<1xf64>
  %complex_zero = stablehlo.constant dense<(0.0, 0.0)> : tensor<1xcomplex<f32>>
  %complex_terms = stablehlo.constant dense<(0.1, 0x7F800000)> : tensor<10000xcomplex<f32>>
  %complex = "stablehlo.scatter"(%complex_zero, %places, %complex_terms) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
        scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
  ^bb0(%a: tensor<complex<f32>>, %b: tensor<complex<f32>>):
    %c = stablehlo.add %a, %b : tensor<complex<f32>>
    stablehlo.return %c : tensor<complex<f32>>
  }) : (tensor<1xcomplex<f32>>, tensor<10000x1xi32>, tensor<10000xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %real, %complex : tensor<1xf64>, tensor<1xcomplex<f32>>
}
