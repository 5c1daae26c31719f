// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics

// Every kind of symbol.
func.func @symbols(%n: index, %m: memref<?xf32>) {
  %sum = arith.addi %n, %n : index
  affine.for %i = 0 to %sum {
    %zero = arith.constant 0 : index
    %twice = affine.apply affine_map<(d0) -> (d0 * 2)>(%n)
    %size = memref.dim %m, %zero : memref<?xf32>
    %new = memref.alloc(%twice) : memref<?xf32>
    %made = memref.dim %new, %zero : memref<?xf32>
    affine.for %j = %zero to %twice {}
    affine.for %j = %size to %made {}
  }
  return
}

// -----

// An apply, a min and a max take any index.
func.func @any_index(%n: index) {
  scf.for %i = %n to %n step %n {
    %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%i)[%i]
    %1 = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%i)[%0]
  }
  return
}

// -----

func.func @counter_as_symbol() {
  // expected-note @below {{defined here}}
  affine.for %i = 0 to 8 {
    // expected-error @below {{cannot be used as a symbol}}
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @apply_of_a_counter_as_symbol() {
  affine.for %i = 0 to 8 {
    // expected-note @below {{defined here}}
    %next = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
    // expected-error @below {{cannot be used as a symbol}}
    affine.if affine_set<()[s0] : (s0 >= 0)>()[%next] {}
  }
  return
}

// -----

func.func @size_that_varies() {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %new = memref.alloc(%i) : memref<?xf32>
    // expected-note @below {{defined here}}
    %size = memref.dim %new, %zero : memref<?xf32>
    // expected-error @below {{cannot be used as a symbol}}
    affine.parallel (%j) = (0) to (symbol(%size)) {}
  }
  return
}

// -----

func.func @loaded_index(%m: memref<8xindex>) {
  affine.for %i = 0 to 8 {
    // expected-note @below {{defined here}}
    %j = affine.load %m[%i] : memref<8xindex>
    // expected-error @below {{cannot be used as a dimension}}
    affine.store %i, %m[%j] : memref<8xindex>
  }
  return
}

// -----

func.func @counter_of_scf(%n: index, %m: memref<8xf32>) {
  // expected-note @below {{defined here}}
  scf.for %i = %n to %n step %n {
    // expected-error @below {{cannot be used as a dimension}}
    %0 = affine.load %m[%i] : memref<8xf32>
  }
  return
}
