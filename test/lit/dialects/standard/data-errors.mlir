// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{needs a size for each dynamic dimension}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error @below {{without layouts}}
  %0 = memref.realloc %m : memref<4xf32, strided<[2]>> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{a power of 2}}
  memref.assume_alignment %m, 12 : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{a locality from 0 to 3}}
  memref.prefetch %m[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<i32>, %v: i32) {
  // expected-error @below {{cannot apply 'addf' to i32}}
  %0 = memref.atomic_rmw addf %v, %m[] : (i32, memref<i32>) -> i32
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{may change only the memory space}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{needs a permutation}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<2x3xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32>) {
  // expected-error @below {{needs the result type memref<3x2xf32, strided<[1, 3]>>}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @below {{differ from those of memref<4xf32>}}
  %0 = memref.reinterpret_cast %m to offset: [2], sizes: [4], strides: [1]
      : memref<8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<2x3xf32, strided<[4, 1]>>) {
  // expected-error @below {{not contiguous}}
  %0 = memref.collapse_shape %m [[0, 1]]
      : memref<2x3xf32, strided<[4, 1]>> into memref<6xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{states the result types}}
  %0:2 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index
  return
}

// -----

func.func @f(%t: tensor<2x3xf32>) {
  // expected-error @below {{in order, in a group for each}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x3xf32> into tensor<6xf32>
  return
}

// -----

func.func @f(%t: tensor<2xf32>) {
  // expected-error @below {{to multiply to the sizes}}
  %0 = tensor.collapse_shape %t [] : tensor<2xf32> into tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>) {
  // expected-error @below {{has the output_shape [3, 2]}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [3, 2] : tensor<6xf32> into tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<6xf32>, %s: tensor<1xi32>) {
  // expected-error @below {{needs a size for each dimension}}
  %0 = tensor.reshape %t(%s) : (tensor<6xf32>, tensor<1xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error @below {{joins inputs to a size of 6}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<3xf32>, tensor<3xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<3xf32>) {
  // expected-error @below {{of one width}}
  %0 = tensor.bitcast %t : tensor<3xf32> to tensor<3xi16>
  return
}

// -----

func.func @f(%x: f64) {
  // expected-error @below {{needs an element of tensor<3xf32>}}
  %0 = tensor.splat %x : tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x5xf32>, %i: tensor<2x1xindex>) {
  // expected-error @below {{needs a slice of tensor<4x5xf32> for each coordinate}}
  %0 = tensor.gather %t[%i] gather_dims([0])
      : (tensor<4x5xf32>, tensor<2x1xindex>) -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%t: tensor<7xf32>, %d: tensor<2x4xf32>) {
  // expected-error @below {{needs a padding value}}
  %0 = tensor.pack %t inner_dims_pos = [0] inner_tiles = [4] into %d
      : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%t: tensor<1x4xf32>, %d: tensor<7xf32>) {
  // expected-error @below {{has too few tiles}}
  %0 = tensor.unpack %t inner_dims_pos = [0] inner_tiles = [4] into %d
      : tensor<1x4xf32> -> tensor<7xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{must be in an 'scf.forall.in_parallel'}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @below {{needs an index on one side}}
  %0 = index.casts %i : i32 to i64
  return
}

// -----

func.func @f(%t: tensor<4xi8>) {
  // expected-error @below {{one shape on both sides}}
  %0 = arith.extsi %t : tensor<4xi8> to tensor<?xi32>
  return
}

// -----

func.func @f(%v: vector<[4]xi8>) {
  // expected-error @below {{one shape on both sides}}
  %0 = arith.extsi %v : vector<[4]xi8> to vector<4xi32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}
