// RUN: tinyhlo-opt %s --affine-simplify-min-max --explain --verify-diagnostics \
// RUN:   --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @tiles
// CHECK: %[[PARTIAL:.*]] = affine.min
// CHECK: "test.use"(%c8, %[[PARTIAL]], %arg0)
func.func @tiles() {
  affine.for %i = 0 to 32 step 8 {
    %whole = affine.min affine_map<(d0) -> (8, 32 - d0)>(%i)
    // expected-remark @below {{not simplifying: each result may win, as far as is known}}
    %partial = affine.min affine_map<(d0) -> (8, 30 - d0)>(%i)
    %start = affine.max affine_map<(d0) -> (d0, 0)>(%i)
    "test.use"(%whole, %partial, %start) : (index, index, index) -> ()
  }
  return
}

// Neither rival beats 0 everywhere, but one of them always does.
// CHECK-LABEL: @beaten_by_turns
// CHECK: affine.max affine_map<()[s0] -> (-s0, s0)>()[%arg0]
func.func @beaten_by_turns(%a: index) -> index {
  %0 = affine.max affine_map<(d0) -> (d0, 0, -d0)>(%a)
  return %0 : index
}

func.func @too_many_results() -> index {
  // expected-remark @below {{not simplifying: the map has 33 results, more than 32}}
  %0 = affine.min affine_map<() -> (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18,
      19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33)>()
  return %0 : index
}
