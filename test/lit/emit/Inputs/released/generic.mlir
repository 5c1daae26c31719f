"builtin.module"() ({
  "func.func"() <{function_type = (tensor<4x6xf32>) -> (tensor<4x4xf32>, tensor<4xf32>, tensor<1x2x4x1xf32>, tensor<2x3xf32>, tensor<4x6xf32>, tensor<4x6xf32>, tensor<2x6xf32>, tensor<4x6xf32>, tensor<4xcomplex<f32>>, tensor<6xui32>, tensor<4x4xf32>, tensor<4x6xbf16>), sym_name = "main"}> ({
  ^bb0(%arg0: tensor<4x6xf32>):
    %0 = "stablehlo.constant"() <{value = dense<0.000000e+00> : tensor<f32>}> : () -> tensor<f32>
    %1 = "stablehlo.constant"() <{value = dense<0xFF800000> : tensor<f32>}> : () -> tensor<f32>
    %2 = "stablehlo.dot_general"(%arg0, %arg0) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1]>}> : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x4xf32>
    %3 = "stablehlo.multiply"(%arg0, %arg0) : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
    %4 = "stablehlo.add"(%3, %arg0) : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x6xf32>
    %5 = "stablehlo.reduce"(%4, %0) <{dimensions = array<i64: 1>}> ({
    ^bb0(%arg15: tensor<f32>, %arg16: tensor<f32>):
      %35 = "stablehlo.add"(%arg15, %arg16) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%35) : (tensor<f32>) -> ()
    }) : (tensor<4x6xf32>, tensor<f32>) -> tensor<4xf32>
    %6 = "stablehlo.reshape"(%arg0) : (tensor<4x6xf32>) -> tensor<1x4x6x1xf32>
    %7 = "stablehlo.constant"() <{value = dense<[[[[1.000000e+00]], [[0.000000e+00]], [[-1.000000e+00]]], [[[2.000000e+00]], [[3.000000e+00]], [[-2.000000e+00]]], [[[1.000000e+00]], [[0.000000e+00]], [[4.000000e+00]]]]> : tensor<3x3x1x1xf32>}> : () -> tensor<3x3x1x1xf32>
    %8 = "stablehlo.convolution"(%6, %7) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>, feature_group_count = 1 : i64}> : (tensor<1x4x6x1xf32>, tensor<3x3x1x1xf32>) -> tensor<1x2x4x1xf32>
    %9 = "stablehlo.reduce_window"(%arg0, %1) <{window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>}> ({
    ^bb0(%arg13: tensor<f32>, %arg14: tensor<f32>):
      %34 = "stablehlo.maximum"(%arg13, %arg14) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%34) : (tensor<f32>) -> ()
    }) : (tensor<4x6xf32>, tensor<f32>) -> tensor<2x3xf32>
    %10 = "stablehlo.select_and_scatter"(%arg0, %9, %0) <{window_dimensions = array<i64: 2, 2>, window_strides = array<i64: 2, 2>}> ({
    ^bb0(%arg11: tensor<f32>, %arg12: tensor<f32>):
      %33 = "stablehlo.compare"(%arg11, %arg12) <{comparison_direction = #stablehlo<comparison_direction GE>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "stablehlo.return"(%33) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg9: tensor<f32>, %arg10: tensor<f32>):
      %32 = "stablehlo.add"(%arg9, %arg10) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%32) : (tensor<f32>) -> ()
    }) : (tensor<4x6xf32>, tensor<2x3xf32>, tensor<f32>) -> tensor<4x6xf32>
    %11 = "stablehlo.sort"(%arg0) <{dimension = 1 : i64}> ({
    ^bb0(%arg7: tensor<f32>, %arg8: tensor<f32>):
      %31 = "stablehlo.compare"(%arg7, %arg8) <{compare_type = #stablehlo<comparison_type TOTALORDER>, comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<f32>, tensor<f32>) -> tensor<i1>
      "stablehlo.return"(%31) : (tensor<i1>) -> ()
    }) : (tensor<4x6xf32>) -> tensor<4x6xf32>
    %12 = "stablehlo.constant"() <{value = dense<[[3], [1]]> : tensor<2x1xi32>}> : () -> tensor<2x1xi32>
    %13 = "stablehlo.gather"(%arg0, %12) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 6>}> : (tensor<4x6xf32>, tensor<2x1xi32>) -> tensor<2x6xf32>
    %14 = "stablehlo.scatter"(%11, %12, %13) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%arg5: tensor<f32>, %arg6: tensor<f32>):
      %30 = "stablehlo.add"(%arg5, %arg6) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      "stablehlo.return"(%30) : (tensor<f32>) -> ()
    }) : (tensor<4x6xf32>, tensor<2x1xi32>, tensor<2x6xf32>) -> tensor<4x6xf32>
    %15 = "stablehlo.convert"(%5) : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
    %16 = "stablehlo.fft"(%15) <{fft_length = array<i64: 4>, fft_type = #stablehlo<fft_type FFT>}> : (tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
    %17 = "stablehlo.slice"(%5) <{limit_indices = array<i64: 2>, start_indices = array<i64: 0>, strides = array<i64: 1>}> : (tensor<4xf32>) -> tensor<2xf32>
    %18 = "stablehlo.convert"(%17) : (tensor<2xf32>) -> tensor<2xui64>
    %19:2 = "stablehlo.rng_bit_generator"(%18) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}> : (tensor<2xui64>) -> (tensor<2xui64>, tensor<6xui32>)
    %20 = "stablehlo.triangular_solve"(%2, %2) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose NO_TRANSPOSE>, unit_diagonal = true}> : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
    %21 = "stablehlo.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
    %22 = "stablehlo.constant"() <{value = dense<1> : tensor<i32>}> : () -> tensor<i32>
    %23 = "stablehlo.constant"() <{value = dense<3> : tensor<i32>}> : () -> tensor<i32>
    %24 = "stablehlo.convert"(%arg0) : (tensor<4x6xf32>) -> tensor<4x6xbf16>
    %25:2 = "stablehlo.while"(%21, %24) ({
    ^bb0(%arg3: tensor<i32>, %arg4: tensor<4x6xbf16>):
      %29 = "stablehlo.compare"(%arg3, %23) <{comparison_direction = #stablehlo<comparison_direction LT>}> : (tensor<i32>, tensor<i32>) -> tensor<i1>
      "stablehlo.return"(%29) : (tensor<i1>) -> ()
    }, {
    ^bb0(%arg1: tensor<i32>, %arg2: tensor<4x6xbf16>):
      %26 = "stablehlo.add"(%arg1, %22) : (tensor<i32>, tensor<i32>) -> tensor<i32>
      %27 = "stablehlo.reverse"(%arg2) <{dimensions = array<i64: 1>}> : (tensor<4x6xbf16>) -> tensor<4x6xbf16>
      %28 = "stablehlo.multiply"(%arg2, %27) : (tensor<4x6xbf16>, tensor<4x6xbf16>) -> tensor<4x6xbf16>
      "stablehlo.return"(%26, %28) : (tensor<i32>, tensor<4x6xbf16>) -> ()
    }) : (tensor<i32>, tensor<4x6xbf16>) -> (tensor<i32>, tensor<4x6xbf16>)
    "func.return"(%2, %5, %8, %9, %10, %11, %13, %14, %16, %19#1, %20, %25#1) : (tensor<4x4xf32>, tensor<4xf32>, tensor<1x2x4x1xf32>, tensor<2x3xf32>, tensor<4x6xf32>, tensor<4x6xf32>, tensor<2x6xf32>, tensor<4x6xf32>, tensor<4xcomplex<f32>>, tensor<6xui32>, tensor<4x4xf32>, tensor<4x6xbf16>) -> ()
  }) : () -> ()
}) : () -> ()

