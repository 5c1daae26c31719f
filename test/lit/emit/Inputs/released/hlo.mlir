module {
  func.func @main(%arg0: tensor<4x6xf32>) -> (tensor<4x4xf32>, tensor<4xf32>, tensor<1x2x4x1xf32>, tensor<2x3xf32>, tensor<4x6xf32>, tensor<4x6xf32>, tensor<2x6xf32>, tensor<4x6xf32>, tensor<4xcomplex<f32>>, tensor<6xui32>, tensor<4x4xf32>, tensor<4x6xbf16>) {
    %cst = stablehlo.constant dense<0.000000e+00> : tensor<f32>
    %cst_0 = stablehlo.constant dense<0xFF800000> : tensor<f32>
    %0 = stablehlo.dot_general %arg0, %arg0, contracting_dims = [1] x [1] : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x4xf32>
    %1 = stablehlo.multiply %arg0, %arg0 : tensor<4x6xf32>
    %2 = stablehlo.add %1, %arg0 : tensor<4x6xf32>
    %3 = stablehlo.reduce(%2 init: %cst) applies stablehlo.add across dimensions = [1] : (tensor<4x6xf32>, tensor<f32>) -> tensor<4xf32>
    %4 = stablehlo.reshape %arg0 : (tensor<4x6xf32>) -> tensor<1x4x6x1xf32>
    %cst_1 = stablehlo.constant dense<[[[[1.000000e+00]], [[0.000000e+00]], [[-1.000000e+00]]], [[[2.000000e+00]], [[3.000000e+00]], [[-2.000000e+00]]], [[[1.000000e+00]], [[0.000000e+00]], [[4.000000e+00]]]]> : tensor<3x3x1x1xf32>
    %5 = stablehlo.convolution(%4, %cst_1) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x6x1xf32>, tensor<3x3x1x1xf32>) -> tensor<1x2x4x1xf32>
    %6 = "stablehlo.reduce_window"(%arg0, %cst_0) <{window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>}> ({
    ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
      %18 = stablehlo.maximum %arg1, %arg2 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }) : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
    %7 = "stablehlo.select_and_scatter"(%arg0, %6, %cst) <{window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>}> ({
    ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
      %18 = stablehlo.compare  GE, %arg1, %arg2 : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    }, {
    ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
      %18 = stablehlo.add %arg1, %arg2 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }) : (tensor<4x6xf32>, tensor<2x3xf32>, tensor<f32>) -> tensor<4x6xf32>
    %8 = "stablehlo.sort"(%arg0) <{dimension = 1 : i64}> ({
    ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
      %18 = stablehlo.compare  LT, %arg1, %arg2,  TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    }) : (tensor<4x6xf32>) -> tensor<4x6xf32>
    %c = stablehlo.constant dense<[[3], [1]]> : tensor<2x1xi32>
    %9 = "stablehlo.gather"(%arg0, %c) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 6>}> : (tensor<4x6xf32>, tensor<2x1xi32>) -> tensor<2x6xf32>
    %10 = "stablehlo.scatter"(%8, %c, %9) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
      %18 = stablehlo.add %arg1, %arg2 : tensor<f32>
      stablehlo.return %18 : tensor<f32>
    }) : (tensor<4x6xf32>, tensor<2x1xi32>, tensor<2x6xf32>) -> tensor<4x6xf32>
    %11 = stablehlo.convert %3 : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
    %12 = stablehlo.fft %11, type =  FFT, length = [4] : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
    %13 = stablehlo.slice %3 [0:2] : (tensor<4xf32>) -> tensor<2xf32>
    %14 = stablehlo.convert %13 : (tensor<2xf32>) -> tensor<2xui64>
    %output_state, %output = stablehlo.rng_bit_generator %14, algorithm =  THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<6xui32>)
    %15 = "stablehlo.triangular_solve"(%0, %0) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = true}> : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %c_2 = stablehlo.constant dense<0> : tensor<i32>
    %c_3 = stablehlo.constant dense<1> : tensor<i32>
    %c_4 = stablehlo.constant dense<3> : tensor<i32>
    %16 = stablehlo.convert %arg0 : (tensor<4x6xf32>) -> tensor<4x6xbf16>
    %17:2 = stablehlo.while(%iterArg = %c_2, %iterArg_5 = %16) : tensor<i32>, tensor<4x6xbf16>
    cond {
      %18 = stablehlo.compare  LT, %iterArg, %c_4 : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %18 : tensor<i1>
    } do {
      %18 = stablehlo.add %iterArg, %c_3 : tensor<i32>
      %19 = stablehlo.reverse %iterArg_5, dims = [1] : tensor<4x6xbf16>
      %20 = stablehlo.multiply %iterArg_5, %19 : tensor<4x6xbf16>
      stablehlo.return %18, %20 : tensor<i32>, tensor<4x6xbf16>
    }
    return %0, %3, %5, %6, %7, %8, %9, %10, %12, %output, %15, %17#1 : tensor<4x4xf32>, tensor<4xf32>, tensor<1x2x4x1xf32>, tensor<2x3xf32>, tensor<4x6xf32>, tensor<4x6xf32>, tensor<2x6xf32>, tensor<4x6xf32>, tensor<4xcomplex<f32>>, tensor<6xui32>, tensor<4x4xf32>, tensor<4x6xbf16>
  }
}

