// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics

func.func @f(%f: f32) {
  // expected-error @below {{must be a signless integer or an index}}
  %0 = arith.addi %f, %f : f32
  return
}

// -----

func.func @f(%u: ui8) {
  // expected-error @below {{must be a signless integer or an index}}
  %0 = arith.addi %u, %u : ui8
  return
}

// -----

func.func @f(%a: i32, %l: i64) {
  // expected-error @below {{requires the same type}}
  %0 = "arith.addi"(%a, %l) : (i32, i64) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{must be a float}}
  %0 = math.tanh %a : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must yield a signless integer}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{must be an i64 from 0 to 9}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

func.func @f(%f: f32, %v: vector<2xi1>) {
  // expected-error @below {{needs a condition that is an i1 or has the shape of f32}}
  %0 = arith.select %v, %f, %f : vector<2xi1>, f32
  return
}

// -----

func.func @f(%l: i64) {
  // expected-error @below {{needs a result that is wider than the operand, but casts i64 to i32}}
  %0 = arith.extsi %l : i64 to i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs a result that is narrower}}
  %0 = arith.truncf %f : f32 to f64
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs floats or signless integers of one width}}
  %0 = arith.bitcast %f : f32 to i64
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{needs an index on one side}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs one shape on both sides}}
  %0 = arith.fptosi %t : tensor<4xf32> to i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a size for each dynamic dimension of memref<?xf32>, but has 0}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs an alignment that is a power of 2, but has 3}}
  %0 = memref.alloca() {alignment = 3} : memref<2xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x4xf32>) {
  // expected-error @below {{needs an index for each dimension of memref<4x4xf32>, but has 1}}
  %0 = memref.load %m[%i] : memref<4x4xf32>
  return
}

// -----

func.func @f(%a: i32, %i: index, %m: memref<4x4xf32>) {
  // expected-error @below {{needs an element of memref<4x4xf32>, but has i32}}
  memref.store %a, %m[%i, %i] : memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %b: memref<8xi8>) {
  // expected-error @below {{cannot copy}}
  memref.copy %m, %b : memref<4x4xf32> to memref<8xi8>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x4xf32>) {
  // expected-error @below {{needs a source of bytes}}
  %0 = memref.view %m[%i][] : memref<4x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{needs a result with the layout of memref<2x2xf32, strided<[4, 1], offset: 5>>}}
  %0 = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{whose layouts differ}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, strided<[8, 1]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{names @missing, which is no 'memref.global'}}
  %0 = memref.get_global @missing : memref<2xf32>
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  // expected-error @below {{needs its yielded values, (), to have the types of its results, (f32)}}
  %0 = scf.for %j = %i to %i step %i iter_args(%x = %f) -> f32 {
  }
  return
}

// -----

func.func @f(%f: f32, %c: i1) {
  // expected-error @below {{has results, so it needs an else block}}
  %0 = scf.if %c -> f32 {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs region #0 to end in 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs its upper bounds, (index, index), to have the types of its counters, (index)}}
  scf.parallel (%j) = (%i) to (%i, %i) step (%i) {
  }
  return
}

// -----

func.func @f(%f: f32, %i: index) {
  // expected-error @below {{needs to reduce a value for each of its 1 results, but reduces 0}}
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%f) -> f32 {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{has the case 1 twice}}
  scf.index_switch %i case 1 {} case 1 {} default {}
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{the map takes 1 dimensions and 0 symbols, but is given 0 and 1}}
  %0 = affine.apply affine_map<(d0) -> (d0)>()[%i]
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs a map with exactly one result}}
  %0 = affine.apply affine_map<(d0) -> (d0, d0)>(%i)
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a positive step, but has 0}}
  affine.for %j = 0 to 4 step 0 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{expected 'min' before a bound with several results}}
  affine.for %j = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @f(%i: index, %m: memref<4x4xf32>) {
  // expected-error @below {{needs an index for each dimension}}
  %0 = affine.load %m[%i] : memref<4x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{whose elements or static sizes differ}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%f: f32, %t: tensor<4xf32>) {
  // expected-error @below {{needs dimension 0 of its result to be 1 + 4 + 2}}
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%j: index):
    tensor.yield %f : f32
  } : tensor<4xf32> to tensor<8xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs a slice of the shape [2]}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{needs 1 entries in 'static_offsets'}}
  %0 = tensor.extract_slice %t[0, 0] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @below {{needs a static result of 1 elements}}
  %0 = tensor.from_elements %f : tensor<2xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs its passed values, (), to have the types of its successor's arguments, (f32)}}
  cf.br ^next
^next(%x: f32):
  return
}
