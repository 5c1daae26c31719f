module {
  func.func @syntax(%arg0: index, %arg1: memref<?x4xf32>, %arg2: memref<?xf32>, %arg3: memref<1xindex>, %arg4: f32, %arg5: tensor<?x4xf32>, %arg6: tensor<2x1xindex>, %arg7: tensor<1xindex>) {
    %idx5 = index.constant 5
    %idx-5 = index.constant -5
    %true = index.bool.constant true
    %0 = index.cmp slt(%arg0, %idx5)
    %1 = index.sizeof
    %2 = index.casts %arg0 : index to si32
    %3 = memref.realloc %arg2(%arg0) {alignment = 8 : i64} : memref<?xf32> to memref<?xf32>
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg1 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
    %intptr = memref.extract_aligned_pointer_as_index %arg1 : memref<?x4xf32> -> index
    %memspacecast = memref.memory_space_cast %arg1 : memref<?x4xf32> to memref<?x4xf32, 1>
    memref.prefetch %arg2[%arg0], read, locality<3>, data : memref<?xf32>
    memref.assume_alignment %arg1, 16 : memref<?x4xf32>
    %reshape = memref.reshape %arg1(%arg3) : (memref<?x4xf32>, memref<1xindex>) -> memref<?xf32>
    %transpose = memref.transpose %arg1 (d0, d1) -> (d1, d0) {x} : memref<?x4xf32> to memref<4x?xf32, strided<[1, 4]>>
    %4 = memref.atomic_rmw addf %arg4, %arg2[%arg0] : (f32, memref<?xf32>) -> f32
    %5 = memref.generic_atomic_rmw %arg2[%arg0] : memref<?xf32> {
    ^bb0(%arg8: f32):
      memref.atomic_yield %arg8 : f32
    } {x}
    %6 = memref.alloca_scope  -> (f32) {
      memref.alloca_scope.return %arg4 : f32
    } {x}
    memref.alloca_scope  {
    }
    %collapse_shape = memref.collapse_shape %arg1 [[0, 1]] : memref<?x4xf32> into memref<?xf32>
    %expand_shape = memref.expand_shape %arg2 [[0, 1]] output_shape [%arg0, 4] : memref<?xf32> into memref<?x4xf32>
    %reinterpret_cast = memref.reinterpret_cast %arg2 to offset: [0], sizes: [%arg0, 4], strides: [4, 1] : memref<?xf32> to memref<?x4xf32>
    %7 = memref.load %arg2[%arg0] : memref<?xf32>
    %8 = tensor.bitcast %arg5 : tensor<?x4xf32> to tensor<?x4xi32>
    %concat = tensor.concat dim(0) %arg5, %arg5 : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
    %gather = tensor.gather %arg5[%arg6] gather_dims([0]) unique : (tensor<?x4xf32>, tensor<2x1xindex>) -> tensor<2x4xf32>
    %scatter = tensor.scatter %gather into %arg5[%arg6] scatter_dims([0]) unique : (tensor<2x4xf32>, tensor<?x4xf32>, tensor<2x1xindex>) -> tensor<?x4xf32>
    %generated = tensor.generate %arg0 {
    ^bb0(%arg8: index):
      tensor.yield %arg4 : f32
    } : tensor<?xf32>
    %generated_0 = tensor.generate  {
    ^bb0(%arg8: index):
      tensor.yield %arg4 : f32
    } : tensor<2xf32>
    %inserted = tensor.insert %arg4 into %generated[%arg0] : tensor<?xf32>
    %reshape_1 = tensor.reshape %arg5(%arg7) : (tensor<?x4xf32>, tensor<1xindex>) -> tensor<?xf32>
    %splat = tensor.splat %arg4[%arg0] : tensor<?xf32>
    %collapsed = tensor.collapse_shape %arg5 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
    %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [%arg0, 4] : tensor<?xf32> into tensor<?x4xf32>
    %pack = tensor.pack %collapsed padding_value(%arg4 : f32) outer_dims_perm = [0] inner_dims_pos = [0] inner_tiles = [4] into %arg5 : tensor<?xf32> -> tensor<?x4xf32>
    %unpack = tensor.unpack %arg5 inner_dims_pos = [0] inner_tiles = [4] into %collapsed : tensor<?x4xf32> -> tensor<?xf32>
    %from_elements = tensor.from_elements  : tensor<0xf32>
    %9 = index.castu %2 : si32 to index
    %10 = index.add %arg0, %idx5
    %11 = index.sub %arg0, %idx5
    %12 = index.mul %arg0, %idx5
    %13 = index.divs %arg0, %idx5
    %14 = index.divu %arg0, %idx5
    %15 = index.ceildivs %arg0, %idx5
    %16 = index.ceildivu %arg0, %idx5
    %17 = index.floordivs %arg0, %idx5
    %18 = index.rems %arg0, %idx5
    %19 = index.remu %arg0, %idx5
    %20 = index.mins %arg0, %idx5
    %21 = index.minu %arg0, %idx5
    %22 = index.maxs %arg0, %idx5
    %23 = index.maxu %arg0, %idx5
    %24 = index.and %arg0, %idx5
    %25 = index.or %arg0, %idx5
    %26 = index.xor %arg0, %idx5
    %27 = index.shl %arg0, %idx5
    %28 = index.shrs %arg0, %idx5
    %29 = index.shru %arg0, %idx5
    %cst = arith.constant dense<1> : vector<2x[4]xi8>
    return
  }
}
