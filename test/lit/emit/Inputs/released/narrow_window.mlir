module {
  memref.global "private" constant @constant_0 : memref<16xi8> = dense<[0, 104, 0, 60, 0, 60, 0, 64, 0, 60, 0, 60, 0, 60, 0, 60]> {alignment = 64 : i64}
  func.func private @fusion_1(%arg0: memref<?xi8>, %arg1: memref<?xi8>) {
    %c0_i64 = arith.constant 0 : i64
    %c8_i64 = arith.constant 8 : i64
    %c1_i64 = arith.constant 1 : i64
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c0 = arith.constant 0 : index
    call @th_rt_strip_convert_f16_f32(%c1_i64, %c8_i64, %c0_i64, %arg1, %c0_i64, %arg0, %c0_i64) : (i64, i64, i64, memref<?xi8>, i64, memref<?xi8>, i64) -> ()
    return
  }
  func.func private @th_rt_strip_convert_f16_f32(i64, i64, i64, memref<?xi8>, i64, memref<?xi8>, i64)
  func.func private @th_rt_f16_to_f32(i32) -> f32
  memref.global "private" constant @descriptor_2 : memref<600xi8> = dense<"0x000000000000000004000000000000000100000000000000080000000000000001000000000000000600000000000000010000000000000003000000000000000100000000000000000000000000000001000000000000000100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"> {alignment = 64 : i64}
  func.func private @th_rt_reduce_window(memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) attributes {tinyhlo.env}
  func.func private @fusion_3(%arg0: memref<?xi8>, %arg1: memref<?xi8>) {
    %c0_i64 = arith.constant 0 : i64
    %c6_i64 = arith.constant 6 : i64
    %c1_i64 = arith.constant 1 : i64
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    %c0 = arith.constant 0 : index
    call @th_rt_strip_convert_f32_f16(%c1_i64, %c6_i64, %c0_i64, %arg1, %c0_i64, %arg0, %c0_i64) : (i64, i64, i64, memref<?xi8>, i64, memref<?xi8>, i64) -> ()
    return
  }
  func.func private @th_rt_strip_convert_f32_f16(i64, i64, i64, memref<?xi8>, i64, memref<?xi8>, i64)
  func.func @main(%arg0: memref<?xi8> {tinyhlo.result = tensor<6xf16>}, %arg1: memref<?xi8> {tinyhlo.workspace = 192 : i64}) {
    %c24 = arith.constant 24 : index
    %c4 = arith.constant 4 : index
    %c0_i32 = arith.constant 0 : i32
    %c0_i16 = arith.constant 0 : i16
    %c32 = arith.constant 32 : index
    %0 = memref.get_global @constant_0 : memref<16xi8>
    %cast = memref.cast %0 : memref<16xi8> to memref<?xi8>
    %1 = memref.get_global @descriptor_2 : memref<600xi8>
    %cast_0 = memref.cast %1 : memref<600xi8> to memref<?xi8>
    %c0 = arith.constant 0 : index
    %c0_1 = arith.constant 0 : index
    %view = memref.view %arg1[%c0_1][%c32] : memref<?xi8> to memref<?xi8>
    call @fusion_1(%cast, %view) : (memref<?xi8>, memref<?xi8>) -> ()
    %2 = call @th_rt_f16_to_f32(%c0_i32) : (i32) -> f32
    %c64 = arith.constant 64 : index
    %view_2 = memref.view %arg1[%c64][%c4] : memref<?xi8> to memref<?xi8>
    %view_3 = memref.view %view_2[%c0][] : memref<?xi8> to memref<1xf32>
    memref.store %2, %view_3[%c0] : memref<1xf32>
    %c128 = arith.constant 128 : index
    %view_4 = memref.view %arg1[%c128][%c24] : memref<?xi8> to memref<?xi8>
    call @th_rt_reduce_window(%cast_0, %view_4, %view, %view_2) : (memref<?xi8>, memref<?xi8>, memref<?xi8>, memref<?xi8>) -> ()
    call @fusion_3(%view_4, %arg0) : (memref<?xi8>, memref<?xi8>) -> ()
    return
  }
}

