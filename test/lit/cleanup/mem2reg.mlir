// RUN: tinyhlo-opt %s --mem2reg --explain --verify-diagnostics | FileCheck %s

// Only where two values meet, and the slot is read later, is there an argument.
// CHECK-LABEL: @sum(
// CHECK-NEXT:   cf.br ^bb1(%arg0 : i32)
// CHECK-NEXT: ^bb1(%0: i32):
// CHECK-NEXT:   %1 = arith.cmpi slt, %0, %arg1
// CHECK-NEXT:   cf.cond_br %1, ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT:   %2 = arith.addi %0, %0
// CHECK-NEXT:   cf.br ^bb1(%2 : i32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT:   return %0
func.func @sum(%first: i32, %limit: i32) -> i32 {
  %x = memref.alloca() : memref<i32>
  %scratch = memref.alloca() : memref<i32>
  memref.store %first, %x[] : memref<i32>
  cf.br ^test
^test:
  %a = memref.load %x[] : memref<i32>
  memref.store %a, %scratch[] : memref<i32>
  %more = arith.cmpi slt, %a, %limit : i32
  cf.cond_br %more, ^body, ^end
^body:
  %b = memref.load %scratch[] : memref<i32>
  %twice = arith.addi %b, %b : i32
  memref.store %twice, %x[] : memref<i32>
  cf.br ^test
^end:
  %r = memref.load %x[] : memref<i32>
  return %r : i32
}

// CHECK-LABEL: @unset(
// CHECK-NEXT: %[[ZERO:.*]] = arith.constant 0.0
// CHECK-NEXT: return %[[ZERO]]
func.func @unset() -> f32 {
  %x = memref.alloca() : memref<f32>
  %r = memref.load %x[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: @read_in_a_region(
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT:   memref.store %arg1, %arg2[]
func.func @read_in_a_region(%p: i1, %v: f32, %out: memref<f32>) {
  %x = memref.alloca() : memref<f32>
  memref.store %v, %x[] : memref<f32>
  scf.if %p {
    %r = memref.load %x[] : memref<f32>
    memref.store %r, %out[] : memref<f32>
  }
  return
}

func.func private @use(memref<f32>)

// CHECK-LABEL: @stays(
// CHECK-COUNT-3: memref.alloca
func.func @stays(%p: i1, %v: f32, %i: index) {
  %escapes = memref.alloca() : memref<f32> // expected-remark {{for more than loading and storing}}
  %nested = memref.alloca() : memref<f32> // expected-remark {{stored to in a nested region}}
  %array = memref.alloca() : memref<2xf32>
  call @use(%escapes) : (memref<f32>) -> ()
  scf.if %p {
    memref.store %v, %nested[] : memref<f32>
  }
  memref.store %v, %array[%i] : memref<2xf32>
  return
}
