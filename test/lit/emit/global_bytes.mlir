// tcc gets a global as a bare address, which must become a pointer before it is indexed.
// RUN: tinyhlo-run %s | FileCheck %s

memref.global "private" constant @bytes : memref<4xi8> = dense<[5, 6, 7, 8]>

func.func @main() -> (i8, i8) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %first = memref.get_global @bytes : memref<4xi8>
  %view = memref.view %first[%c0][] : memref<4xi8> to memref<3xi8>
  %a = memref.load %view[%c2] : memref<3xi8>
  %second = memref.get_global @bytes : memref<4xi8>
  %cast = memref.cast %second : memref<4xi8> to memref<4xi8, strided<[1], offset: ?>>
  %b = memref.load %cast[%c0] : memref<4xi8, strided<[1], offset: ?>>
  return %a, %b : i8, i8
}

// CHECK:      dense<7>
// CHECK-NEXT: dense<5>
