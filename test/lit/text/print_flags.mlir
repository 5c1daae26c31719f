// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | FileCheck %s --check-prefix=GENERIC
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-local-scope --mlir-print-debuginfo \
// RUN:   --mlir-elide-elementsattrs-if-larger=2 | FileCheck %s --check-prefix=LOCAL

// In generic form the numbers run on through the file, from its last function to its first.
// GENERIC: "func.func"() <{function_type = (i32) -> (), sym_name = "old_spelling"}> ({
// GENERIC-NEXT: ^bb0(%arg1: i32):
// GENERIC-NEXT: %1 = "any.op"() {map = #map} : () -> i32
// GENERIC: ^bb0(%arg0: i32):
// GENERIC-NEXT: %0 = "any.op"()

// LOCAL: func.func @old_spelling(%arg0: i32 loc("{{.*}}print_flags.mlir":[[@LINE+2]]:20))
// LOCAL-NEXT: {map = affine_map<(d0) -> (d0)>} : () -> i32 loc("a.py":1:2 to 3:4)
func @old_spelling(%x: i32) {
  %0 = "any.op"() {map = affine_map<(i) -> (i)>} : () -> i32 loc("a.py":1:2 to 3:4)
  return loc("a.py":5:6 to :7)
}
// LOCAL-NEXT: return loc("a.py":5:6 to :7)

// LOCAL: {a = dense_resource<__elided__> : tensor<3xi8>, b = dense<1> : tensor<3xi8>}
func.func @constants(%x: i32) {
  %0 = "any.op"() {a = dense<[1, 2, 3]> : tensor<3xi8>, b = dense<1> : tensor<3xi8>} : () -> i32
  return
}
