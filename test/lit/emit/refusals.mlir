// RUN: tinyhlo-run %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @main() -> i32 {
  // expected-error @+1 {{'toy.answer' op is not among the ops of the loop level}}
  %r = "toy.answer"() : () -> i32
  return %r : i32
}

// -----

func.func @main() {
  // expected-error @+1 {{uses the type vector<4xf32>, but C gets only}}
  %ones = arith.constant dense<1.0> : vector<4xf32>
  return
}

// -----

func.func private @"system(\"*/"() -> i32
func.func @main() -> i32 {
  // expected-error @+1 {{which has no body and is neither a kernel nor in libm}}
  %r = call @"system(\"*/"() : () -> i32
  return %r : i32
}

// -----

// expected-error @+1 {{must be row-major, and have its data or be uninitialized}}
memref.global @counter : memref<i32>
func.func @main() -> i32 {
  %counter = memref.get_global @counter : memref<i32>
  %r = memref.load %counter[] : memref<i32>
  return %r : i32
}

// -----

// expected-error @+1 {{result 0, a tensor<?xf32>, does not get a static shape}}
func.func @main() -> memref<?xf32> {
  %n = arith.constant 3 : index
  %r = memref.alloc(%n) : memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// expected-error @+1 {{take buffers that are marked tinyhlo.argument, then tinyhlo.result}}
func.func @main(%workspace: memref<?xi8> {tinyhlo.workspace = 0}, %other: memref<?xi8>) {
  return
}

// -----

// The caller must not go on to use what was never allocated.
func.func private @square(%n: index) -> memref<?x?xf32> {
  // expected-error @+1 {{cannot allocate: a size is negative, or their product overflows}}
  %r = memref.alloc(%n, %n) : memref<?x?xf32>
  return %r : memref<?x?xf32>
}
func.func @main() -> f32 {
  %n = arith.constant 4000000000 : index
  %m = call @square(%n) : (index) -> memref<?x?xf32>
  %r = affine.load %m[0, 0] : memref<?x?xf32>
  return %r : f32
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<1x1x1x1x1x1x1x1x1xf32>
  // expected-error @+1 {{needs an unranked memref of more than 8 dimensions}}
  %open = memref.cast %m : memref<1x1x1x1x1x1x1x1x1xf32> to memref<*xf32>
  return
}

// -----

func.func @main() {
  %m = memref.alloca() : memref<2xi32>
  // expected-error @+1 {{can only work on numbers in C}}
  %indices = arith.index_cast %m : memref<2xi32> to memref<2xindex>
  return
}

// -----

func.func private @missing()
func.func @main() {
  // expected-error @+1 {{which the host has not registered}}
  %f = func.constant @missing : () -> ()
  return
}
