#map = affine_map<(d0, d1) -> (d0 * 6 + d1)>
module {
  memref.global "private" constant @descriptor_0 : memref<472xi8> = dense<"0x00000000000000000000000000000000010000000000000000000000000000000400000000000000060000000000000000000000000000000400000000000000040000000000000000000000000000000600000000000000010000000000000006000000000000000100000000000000010000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> {alignment = 64 : i64}
  func.func private @th_rt_matmul(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  func.func private @fusion_1(%arg0: memref<?xi8>, %arg1: memref<?xi8>) {
    %c6_i64 = arith.constant 6 : i64
    %c0_i64 = arith.constant 0 : i64
    %c4_i64 = arith.constant 4 : i64
    %c1_i64 = arith.constant 1 : i64
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    %c4 = arith.constant 4 : index
    %0 = memref.get_global @constant_2 : memref<4xi8>
    %cast = memref.cast %0 : memref<4xi8> to memref<?xi8>
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() {alignment = 64 : i64} : memref<128xi8>
    %cast_0 = memref.cast %alloca : memref<128xi8> to memref<?xi8>
    %view = memref.view %arg0[%c0][] : memref<?xi8> to memref<24xf32>
    %view_1 = memref.view %cast_0[%c0][] : memref<?xi8> to memref<24xf32>
    scf.for %arg2 = %c0 to %c4 step %c1 {
      scf.for %arg3 = %c0 to %c6 step %c1 {
        %1 = affine.apply #map(%arg2, %arg3)
        %2 = memref.load %view[%1] : memref<24xf32>
        %3 = arith.mulf %2, %2 : f32
        %4 = arith.addf %3, %2 : f32
        %5 = affine.apply #map(%arg2, %arg3)
        memref.store %4, %view_1[%5] : memref<24xf32>
      } {tinyhlo.independent}
    }
    call @th_rt_strip_copy_b32(%c1_i64, %c4_i64, %arg1, %c0_i64, %c1_i64, %cast, %c0_i64, %c0_i64) : (i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64) -> ()
    call @th_rt_strip_reduce_cols_add_f32(%c4_i64, %c6_i64, %arg1, %c1_i64, %cast_0, %c6_i64) : (i64, i64, memref<?xi8>, i64, memref<?xi8>, i64) -> ()
    return
  }
  memref.global "private" constant @constant_2 : memref<4xi8> = dense<0> {alignment = 64 : i64}
  func.func private @th_rt_strip_copy_b32(i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64)
  func.func private @th_rt_strip_reduce_cols_add_f32(i64, i64, memref<?xi8>, i64, memref<?xi8>, i64)
  memref.global "private" constant @descriptor_3 : memref<704xi8> = dense<"0x0000000000000000000000000000000001000000000000000100000000000000010000000000000001000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000020000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000400000000000000060000000000000002000000000000000400000000000000030000000000000001000000000000000000000000000000010000000000000001000000000000000300000000000000000000000000000006000000000000000100000000000000040000000000000001000000000000000300000000000000010000000000000000000000000000000100000000000000010000000000000001000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> {alignment = 64 : i64}
  memref.global "private" constant @constant_4 : memref<36xi8> = dense<[0, 0, -128, 63, 0, 0, 0, 0, 0, 0, -128, -65, 0, 0, 0, 64, 0, 0, 64, 64, 0, 0, 0, -64, 0, 0, -128, 63, 0, 0, 0, 0, 0, 0, -128, 64]> {alignment = 64 : i64}
  func.func private @th_rt_convolution(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  memref.global "private" constant @constant_5 : memref<4xi8> = dense<[0, 0, -128, -1]> {alignment = 64 : i64}
  memref.global "private" constant @descriptor_6 : memref<600xi8> = dense<"0x000000000000000002000000000000000200000000000000040000000000000006000000000000000200000000000000030000000000000002000000000000000200000000000000000000000000000001000000000000000100000000000000060000000000000001000000000000000300000000000000010000000000000002000000000000000200000000000000000000000000000001000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> {alignment = 64 : i64}
  func.func private @th_rt_reduce_window(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  memref.global "private" constant @descriptor_7 : memref<672xi8> = dense<"0x000000000000000000000000000000000000000000000000020000000000000006000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000040000000000000006000000000000000200000000000000030000000000000002000000000000000200000000000000000000000000000001000000000000000100000000000000060000000000000001000000000000000300000000000000010000000000000002000000000000000200000000000000000000000000000001000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> {alignment = 64 : i64}
  func.func private @th_rt_select_and_scatter(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  memref.global "private" constant @descriptor_8 : memref<56xi8> = dense<[4, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]> {alignment = 64 : i64}
  func.func private @th_rt_sort(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  func.func private @th_rt_permute(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  memref.global "private" constant @descriptor_9 : memref<192xi8> = dense<"0x0400000000000000020000000000000001000000000000000400000000000000010000000000000000000000000000000100000000000000010000000000000001000000000000000200000000000000F4FFFFFFFFFFFFFF0000000000000000010000000000000000000000000000000100000000000000000000000000000006000000000000000000000000000000040000000000000006000000000000000100000000000000010000000000000000000000000000000600000000000000"> {alignment = 64 : i64}
  memref.global "private" constant @constant_10 : memref<8xi8> = dense<[3, 0, 0, 0, 1, 0, 0, 0]> {alignment = 64 : i64}
  func.func private @th_rt_scatter(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>)
  memref.global "private" constant @descriptor_11 : memref<56xi8> = dense<[0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]> {alignment = 64 : i64}
  func.func private @th_rt_fft(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  memref.global "private" constant @descriptor_12 : memref<48xi8> = dense<[1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0]> {alignment = 64 : i64}
  func.func private @th_rt_random_bits(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  memref.global "private" constant @descriptor_13 : memref<72xi8> = dense<[4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]> {alignment = 64 : i64}
  func.func private @th_rt_triangular_solve(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  func.func private @fusion_14(%arg0: memref<?xi8>, %arg1: memref<?xi8>) {
    %c1 = arith.constant 1 : index
    %c24 = arith.constant 24 : index
    %c0 = arith.constant 0 : index
    %view = memref.view %arg0[%c0][] : memref<?xi8> to memref<24xf32>
    %view_0 = memref.view %arg1[%c0][] : memref<?xi8> to memref<24xi16>
    scf.for %arg2 = %c0 to %c24 step %c1 {
      %0 = memref.load %view[%arg2] : memref<24xf32>
      %1 = func.call @th_rt_bf16_from_f32(%0) : (f32) -> i32
      %2 = arith.trunci %1 : i32 to i16
      memref.store %2, %view_0[%arg2] : memref<24xi16>
    } {tinyhlo.independent}
    return
  }
  func.func private @th_rt_bf16_from_f32(f32) -> i32
  func.func private @fusion_15(%arg0: memref<?xi8>, %arg1: memref<?xi8>, %arg2: memref<?xi8>) {
    %c-1_i64 = arith.constant -1 : i64
    %c1_i64 = arith.constant 1 : i64
    %c128 = arith.constant 128 : index
    %c6_i64 = arith.constant 6 : i64
    %c4_i64 = arith.constant 4 : i64
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %alloca = memref.alloca() {alignment = 64 : i64} : memref<256xi8>
    %cast = memref.cast %alloca : memref<256xi8> to memref<?xi8>
    %view = memref.view %arg0[%c0][] : memref<?xi8> to memref<24xi16>
    %view_0 = memref.view %cast[%c0][] : memref<?xi8> to memref<24xf32>
    scf.for %arg3 = %c0 to %c4 step %c1 {
      scf.for %arg4 = %c0 to %c6 step %c1 {
        %0 = affine.apply #map(%arg3, %arg4)
        %1 = memref.load %view[%0] : memref<24xi16>
        %2 = arith.extui %1 : i16 to i32
        %3 = func.call @th_rt_bf16_to_f32(%2) : (i32) -> f32
        %4 = affine.apply #map(%arg3, %arg4)
        memref.store %3, %view_0[%4] : memref<24xf32>
      } {tinyhlo.independent}
    }
    %view_1 = memref.view %cast[%c128][%c128] : memref<?xi8> to memref<?xi8>
    call @th_rt_strip_copy_b16(%c4_i64, %c6_i64, %view_1, %c6_i64, %c1_i64, %arg1, %c6_i64, %c-1_i64) : (i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64) -> ()
    %view_2 = memref.view %view_1[%c0][] : memref<?xi8> to memref<24xi16>
    %view_3 = memref.view %cast[%c0][] : memref<?xi8> to memref<24xf32>
    %view_4 = memref.view %arg2[%c0][] : memref<?xi8> to memref<24xi16>
    scf.for %arg3 = %c0 to %c4 step %c1 {
      scf.for %arg4 = %c0 to %c6 step %c1 {
        %0 = affine.apply #map(%arg3, %arg4)
        %1 = memref.load %view_2[%0] : memref<24xi16>
        %2 = arith.extui %1 : i16 to i32
        %3 = func.call @th_rt_bf16_to_f32(%2) : (i32) -> f32
        %4 = affine.apply #map(%arg3, %arg4)
        %5 = memref.load %view_3[%4] : memref<24xf32>
        %6 = arith.mulf %5, %3 : f32
        %7 = func.call @th_rt_bf16_from_f32(%6) : (f32) -> i32
        %8 = arith.trunci %7 : i32 to i16
        %9 = affine.apply #map(%arg3, %arg4)
        memref.store %8, %view_4[%9] : memref<24xi16>
      } {tinyhlo.independent}
    }
    return
  }
  func.func private @th_rt_bf16_to_f32(i32) -> f32
  func.func private @th_rt_strip_copy_b16(i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64)
  func.func @main(%arg0: memref<?xi8> {tinyhlo.argument = tensor<4x6xf32>}, %arg1: memref<?xi8> {tinyhlo.result = tensor<4x4xf32>}, %arg2: memref<?xi8> {tinyhlo.result = tensor<4xf32>}, %arg3: memref<?xi8> {tinyhlo.result = tensor<1x2x4x1xf32>}, %arg4: memref<?xi8> {tinyhlo.result = tensor<2x3xf32>}, %arg5: memref<?xi8> {tinyhlo.result = tensor<4x6xf32>}, %arg6: memref<?xi8> {tinyhlo.result = tensor<4x6xf32>}, %arg7: memref<?xi8> {tinyhlo.result = tensor<2x6xf32>}, %arg8: memref<?xi8> {tinyhlo.result = tensor<4x6xf32>}, %arg9: memref<?xi8> {tinyhlo.result = tensor<4xcomplex<f32>>}, %arg10: memref<?xi8> {tinyhlo.result = tensor<6xui32>}, %arg11: memref<?xi8> {tinyhlo.result = tensor<4x4xf32>}, %arg12: memref<?xi8> {tinyhlo.result = tensor<4x6xbf16>}, %arg13: memref<?xi8> {tinyhlo.workspace = 896 : i64}) {
    %c-12_i64 = arith.constant -12 : i64
    %c6_i64 = arith.constant 6 : i64
    %c2_i64 = arith.constant 2 : i64
    %c48 = arith.constant 48 : index
    %c38 = arith.constant 38 : index
    %c10 = arith.constant 10 : index
    %c1_i32 = arith.constant 1 : i32
    %c3_i32 = arith.constant 3 : i32
    %c0_i32 = arith.constant 0 : i32
    %c16 = arith.constant 16 : index
    %c-1_i64 = arith.constant -1 : i64
    %cst = arith.constant 1.84467441E+19 : f32
    %c832 = arith.constant 832 : index
    %c7 = arith.constant 7 : index
    %c6 = arith.constant 6 : index
    %c5 = arith.constant 5 : index
    %c4 = arith.constant 4 : index
    %c32 = arith.constant 32 : index
    %c3 = arith.constant 3 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %cst_0 = arith.constant 0.000000e+00 : f32
    %c24 = arith.constant 24 : index
    %c72 = arith.constant 72 : index
    %c0_i64 = arith.constant 0 : i64
    %c24_i64 = arith.constant 24 : i64
    %c1_i64 = arith.constant 1 : i64
    %c96 = arith.constant 96 : index
    %0 = memref.get_global @descriptor_0 : memref<472xi8>
    %cast = memref.cast %0 : memref<472xi8> to memref<?xi8>
    %1 = memref.get_global @descriptor_3 : memref<704xi8>
    %cast_1 = memref.cast %1 : memref<704xi8> to memref<?xi8>
    %2 = memref.get_global @constant_4 : memref<36xi8>
    %cast_2 = memref.cast %2 : memref<36xi8> to memref<?xi8>
    %3 = memref.get_global @constant_5 : memref<4xi8>
    %cast_3 = memref.cast %3 : memref<4xi8> to memref<?xi8>
    %4 = memref.get_global @descriptor_6 : memref<600xi8>
    %cast_4 = memref.cast %4 : memref<600xi8> to memref<?xi8>
    %5 = memref.get_global @constant_2 : memref<4xi8>
    %cast_5 = memref.cast %5 : memref<4xi8> to memref<?xi8>
    %6 = memref.get_global @descriptor_7 : memref<672xi8>
    %cast_6 = memref.cast %6 : memref<672xi8> to memref<?xi8>
    %7 = memref.get_global @descriptor_8 : memref<56xi8>
    %cast_7 = memref.cast %7 : memref<56xi8> to memref<?xi8>
    %8 = memref.get_global @descriptor_9 : memref<192xi8>
    %cast_8 = memref.cast %8 : memref<192xi8> to memref<?xi8>
    %9 = memref.get_global @constant_10 : memref<8xi8>
    %cast_9 = memref.cast %9 : memref<8xi8> to memref<?xi8>
    %10 = memref.get_global @descriptor_11 : memref<56xi8>
    %cast_10 = memref.cast %10 : memref<56xi8> to memref<?xi8>
    %11 = memref.get_global @descriptor_12 : memref<48xi8>
    %cast_11 = memref.cast %11 : memref<48xi8> to memref<?xi8>
    %12 = memref.get_global @descriptor_13 : memref<72xi8>
    %cast_12 = memref.cast %12 : memref<72xi8> to memref<?xi8>
    %c0 = arith.constant 0 : index
    %view = memref.view %arg2[%c0][] : memref<?xi8> to memref<4xf32>
    call @th_rt_matmul(%cast, %arg1, %arg0, %arg0, %cast, %cast, %cast, %cast) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @fusion_1(%arg0, %arg2) : (memref<?xi8>, memref<?xi8>) -> ()
    call @th_rt_convolution(%cast_1, %arg3, %arg0, %cast_2, %cast_1, %cast_1, %cast_1, %cast_1) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @th_rt_reduce_window(%cast_4, %arg4, %arg0, %cast_3) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @th_rt_select_and_scatter(%cast_6, %arg5, %arg0, %arg4, %cast_5) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    %c0_13 = arith.constant 0 : index
    %view_14 = memref.view %arg13[%c0_13][%c96] : memref<?xi8> to memref<?xi8>
    %c0_15 = arith.constant 0 : index
    %view_16 = memref.view %arg13[%c0_15][%c0] : memref<?xi8> to memref<?xi8>
    call @th_rt_sort(%cast_7, %view_14, %arg0, %view_16) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @th_rt_permute(%cast_7, %arg6, %arg0, %view_14) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @th_rt_strip_copy_b32(%c1_i64, %c24_i64, %arg8, %c0_i64, %c1_i64, %arg6, %c0_i64, %c1_i64) : (i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64) -> ()
    %view_17 = memref.view %arg0[%c72][%c24] : memref<?xi8> to memref<?xi8>
    call @th_rt_scatter(%cast_8, %arg8, %cast_9, %view_17) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    %13 = memref.load %view[%c0] : memref<4xf32>
    %14 = memref.load %view[%c1] : memref<4xf32>
    %15 = memref.load %view[%c2] : memref<4xf32>
    %16 = memref.load %view[%c3] : memref<4xf32>
    %c0_18 = arith.constant 0 : index
    %view_19 = memref.view %arg13[%c0_18][%c32] : memref<?xi8> to memref<?xi8>
    %view_20 = memref.view %view_19[%c0][] : memref<?xi8> to memref<8xf32>
    memref.store %13, %view_20[%c0] : memref<8xf32>
    memref.store %cst_0, %view_20[%c1] : memref<8xf32>
    memref.store %14, %view_20[%c2] : memref<8xf32>
    memref.store %cst_0, %view_20[%c3] : memref<8xf32>
    memref.store %15, %view_20[%c4] : memref<8xf32>
    memref.store %cst_0, %view_20[%c5] : memref<8xf32>
    memref.store %16, %view_20[%c6] : memref<8xf32>
    memref.store %cst_0, %view_20[%c7] : memref<8xf32>
    %c64 = arith.constant 64 : index
    %view_21 = memref.view %arg13[%c64][%c832] : memref<?xi8> to memref<?xi8>
    call @th_rt_fft(%cast_10, %arg9, %view_19, %view_21) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    %17 = memref.load %view[%c0] : memref<4xf32>
    %18 = memref.load %view[%c1] : memref<4xf32>
    %19 = arith.cmpf oge, %17, %cst : f32
    %20 = arith.cmpf ole, %17, %cst_0 : f32
    %21 = arith.cmpf uno, %17, %17 : f32
    %22 = arith.fptoui %17 : f32 to i64
    %23 = arith.select %19, %c-1_i64, %22 : i64
    %24 = arith.select %20, %c0_i64, %23 : i64
    %25 = arith.select %21, %c0_i64, %24 : i64
    %26 = arith.cmpf oge, %18, %cst : f32
    %27 = arith.cmpf ole, %18, %cst_0 : f32
    %28 = arith.cmpf uno, %18, %18 : f32
    %29 = arith.fptoui %18 : f32 to i64
    %30 = arith.select %26, %c-1_i64, %29 : i64
    %31 = arith.select %27, %c0_i64, %30 : i64
    %32 = arith.select %28, %c0_i64, %31 : i64
    %c0_22 = arith.constant 0 : index
    %view_23 = memref.view %arg13[%c0_22][%c16] : memref<?xi8> to memref<?xi8>
    %view_24 = memref.view %view_23[%c0][] : memref<?xi8> to memref<2xi64>
    memref.store %25, %view_24[%c0] : memref<2xi64>
    memref.store %32, %view_24[%c1] : memref<2xi64>
    %c64_25 = arith.constant 64 : index
    %view_26 = memref.view %arg13[%c64_25][%c16] : memref<?xi8> to memref<?xi8>
    call @th_rt_random_bits(%cast_11, %view_26, %arg10, %view_23) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @th_rt_triangular_solve(%cast_12, %arg11, %arg1, %arg1) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @fusion_14(%arg0, %arg12) : (memref<?xi8>, memref<?xi8>) -> ()
    %33 = scf.while (%arg14 = %c0_i32) : (i32) -> i32 {
      %34 = arith.cmpi slt, %arg14, %c3_i32 : i32
      scf.condition(%34) %arg14 : i32
    } do {
    ^bb0(%arg14: i32):
      %34 = arith.addi %arg14, %c1_i32 : i32
      %view_28 = memref.view %arg12[%c10][%c38] : memref<?xi8> to memref<?xi8>
      %c0_29 = arith.constant 0 : index
      %view_30 = memref.view %arg13[%c0_29][%c48] : memref<?xi8> to memref<?xi8>
      func.call @fusion_15(%arg12, %view_28, %view_30) : (memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
      func.call @th_rt_strip_copy_b16(%c1_i64, %c24_i64, %arg12, %c0_i64, %c1_i64, %view_30, %c0_i64, %c1_i64) : (i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64) -> ()
      scf.yield %34 : i32
    }
    %view_27 = memref.view %arg0[%c72][%c24] : memref<?xi8> to memref<?xi8>
    call @th_rt_strip_copy_b32(%c2_i64, %c6_i64, %arg7, %c6_i64, %c1_i64, %view_27, %c-12_i64, %c1_i64) : (i64, i64, memref<?xi8>, i64, i64, memref<?xi8>, i64, i64) -> ()
    return
  }
}

