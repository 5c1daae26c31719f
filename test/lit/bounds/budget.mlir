// RUN: tinyhlo-opt %s --reify-value-bounds | FileCheck %s
// RUN: tinyhlo-opt %s --reify-value-bounds=budget=50 --verify-diagnostics

// CHECK: return %c0
func.func @clamp(%a: index) -> index {
  %low = affine.max affine_map<(d0) -> (d0, 0)>(%a)
  %both = affine.min affine_map<(d0) -> (d0, 7)>(%low)
  // expected-error @below {{could not reify bound}}
  %0 = "test.reify_bound"(%both) {type = "LB", constant} : (index) -> index
  return %0 : index
}
