// RUN: tinyhlo-opt %s --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --implicit-check-not='loc('

// CHECK: func.func @f(%arg0: i32 loc(unknown))
// CHECK:   cf.br {{.*}} loc(unknown)
// CHECK: ^bb1(%0: i32 loc(unknown)):
// CHECK:   return loc(unknown)
// CHECK: } loc(unknown)
// CHECK: } loc(unknown)
func.func @f(%x: i32 loc("x")) {
  cf.br ^next(%x : i32) loc("model.py":3:8)
^next(%y: i32):
  return
}
