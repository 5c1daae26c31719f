// RUN: tinyhlo-opt %s --plan-buffers | FileCheck %s

func.func private @use(memref<?xi8>, memref<?xi8>)

// The third buffer takes the place of the first, and sizes are rounded up to cache lines.
// CHECK-LABEL: @chain(
// CHECK-SAME: tinyhlo.workspace = 256
// CHECK: memref.view %arg0[%c0]
// CHECK: memref.view %arg0[%c128]
// CHECK: memref.view %arg0[%c0_{{.*}}]
func.func @chain() attributes {tinyhlo.lowered} {
  %size = arith.constant 100 : index
  %a = memref.alloc(%size) : memref<?xi8>
  %b = memref.alloc(%size) : memref<?xi8>
  %c = memref.alloc(%size) : memref<?xi8>
  call @use(%a, %b) : (memref<?xi8>, memref<?xi8>) -> ()
  call @use(%b, %c) : (memref<?xi8>, memref<?xi8>) -> ()
  return
}

// A buffer that a loop uses, even through a view, lives through all of it.
// CHECK-LABEL: @loop(
// CHECK-SAME: tinyhlo.workspace = 128
func.func @loop(%n: index) attributes {tinyhlo.lowered} {
  %size = arith.constant 64 : index
  %zero = arith.constant 0 : index
  %outer = memref.alloc(%size) : memref<?xi8>
  %view = memref.view %outer[%zero][%size] : memref<?xi8> to memref<?xi8>
  scf.for %i = %zero to %n step %size {
    func.call @use(%view, %view) : (memref<?xi8>, memref<?xi8>) -> ()
    %inner = memref.alloc(%size) : memref<?xi8>
    func.call @use(%inner, %inner) : (memref<?xi8>, memref<?xi8>) -> ()
  }
  return
}

// CHECK-LABEL: @not_lowered()
// CHECK: memref.alloc
func.func @not_lowered() {
  %size = arith.constant 64 : index
  %a = memref.alloc(%size) : memref<?xi8>
  call @use(%a, %a) : (memref<?xi8>, memref<?xi8>) -> ()
  return
}

// CHECK-LABEL: @not_plannable(
// CHECK-SAME: tinyhlo.workspace = 0
// CHECK-COUNT-3: memref.alloc
func.func @not_plannable() attributes {tinyhlo.lowered} {
  %least = arith.constant -9223372036854775808 : index
  %most = arith.constant 9223372036854775807 : index
  %size = arith.constant 64 : index
  %a = memref.alloc(%least) : memref<?xi8>
  %b = memref.alloc(%most) : memref<?xi8>
  %floats = memref.alloc(%size) : memref<?xf32>
  call @use(%a, %b) : (memref<?xi8>, memref<?xi8>) -> ()
  return
}
