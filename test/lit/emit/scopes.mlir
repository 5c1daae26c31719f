// An alloca that went to the heap is freed when its function returns, its round of a loop ends, or
// its alloca_scope does. Each of the three would otherwise hold 8 GB.
// UNSUPPORTED: sanitizer
// RUN: sh -c 'ulimit -v 1000000 && tinyhlo-run %s --threads=1' | FileCheck %s
// CHECK: dense<5997000>

!big = memref<1000000xi32>

func.func private @through(%array: !big, %x: i32) -> i32 {
  affine.store %x, %array[7] : !big
  %r = affine.load %array[7] : !big
  return %r : i32
}

func.func private @own(%x: i32) -> i32 {
  %array = memref.alloca() : !big
  %r = call @through(%array, %x) : (!big, i32) -> i32
  return %r : i32
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %rounds = arith.constant 2000 : i32
  %first = scf.for %i = %zero to %rounds step %one iter_args(%sum = %zero) -> i32 : i32 {
    %array = memref.alloca() : !big
    %x = func.call @through(%array, %i) : (!big, i32) -> i32
    %next = arith.addi %sum, %x : i32
    scf.yield %next : i32
  }
  cf.br ^round(%zero, %first : i32, i32)
^round(%i: i32, %sum: i32):
  %x = call @own(%i) : (i32) -> i32
  %y = memref.alloca_scope -> i32 {
    %array = memref.alloca() : !big
    %r = func.call @through(%array, %i) : (!big, i32) -> i32
    memref.alloca_scope.return %r : i32
  }
  %both = arith.addi %x, %y : i32
  %next = arith.addi %sum, %both : i32
  %j = arith.addi %i, %one : i32
  %more = arith.cmpi slt, %j, %rounds : i32
  cf.cond_br %more, ^round(%j, %next : i32, i32), ^end
^end:
  return %next : i32
}
