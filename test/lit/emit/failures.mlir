// RUN: tinyhlo-run %s --split-input-file --verify-diagnostics
// RUN: tinyhlo-run %s --split-input-file --verify-diagnostics --backend=cc

// Nothing runs after a failure, in the function or in its callers.
func.func private @check(%i: index) {
  %limit = arith.constant 5000 : index
  %within = arith.cmpi slt, %i, %limit : index
  // expected-error @+1 {{assertion failed: 100% "wrong" ??/}}
  cf.assert %within, "100% \"wrong\" ??/"
  return
}
func.func @main() {
  %false = arith.constant false
  scf.forall (%i) in (100000) {
    func.call @check(%i) : (index) -> ()
  }
  cf.assert %false, "never reached"
  return
}

// -----

func.func @main() -> i32 {
  // expected-error @+1 {{recursion goes beyond the limit of 10000 levels}}
  %r = call @main() : () -> i32
  return %r : i32
}

// -----

func.func @main() {
  %self = func.constant @main : () -> ()
  // expected-error @+1 {{recursion goes beyond the limit of 10000 levels}}
  func.call_indirect %self() : () -> ()
  return
}

// -----

// The array is in use across the call, so that each level needs its own.
func.func private @deep(%at: index) -> i8 {
  %array = memref.alloca() : memref<200000xi8>
  %one = arith.constant 1 : i8
  memref.store %one, %array[%at] : memref<200000xi8>
  // expected-error @+1 {{recursion fills the thread's stack at a depth of}}
  %x = call @deep(%at) : (index) -> i8
  %from = arith.index_cast %x : i8 to index
  %r = memref.load %array[%from] : memref<200000xi8>
  return %r : i8
}
func.func @main() -> i8 {
  %at = arith.constant 1 : index
  %r = call @deep(%at) : (index) -> i8
  return %r : i8
}

// -----

func.func @main() -> index {
  %nine = arith.constant 9 : index
  %shape = memref.alloc(%nine) : memref<?xindex>
  %data = memref.alloc() : memref<0xf32>
  // expected-error @+1 {{an unranked memref can have at most 8 dimensions}}
  %open = memref.reshape %data(%shape) : (memref<0xf32>, memref<?xindex>) -> memref<*xf32>
  %rank = memref.rank %open : memref<*xf32>
  return %rank : index
}
