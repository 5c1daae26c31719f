// RUN: tinyhlo-opt %s --reify-value-bounds --verify-diagnostics

func.func @compare(%a: index, %b: index) {
  %min = arith.minsi %a, %b : index
  %max = arith.maxsi %a, %b : index
  // expected-remark @below {{true}}
  "test.compare"(%min, %max) {cmp = "LE"} : (index, index) -> ()
  // expected-remark @below {{false}}
  "test.compare"(%min, %max) {cmp = "GT"} : (index, index) -> ()
  // expected-error @below {{unknown}}
  "test.compare"(%min, %max) {cmp = "LT"} : (index, index) -> ()
  // expected-remark @below {{true}}
  "test.compare"(%min, %max, %a, %b) {lhs_map = affine_map<(d0, d1) -> (d0 + d1)>,
      rhs_map = affine_map<()[s0, s1] -> (s0 + s1)>} : (index, index, index, index) -> ()
  // An even number is never an odd one, though either may be larger.
  // expected-remark @below {{false}}
  "test.compare"(%a, %b) {lhs_map = affine_map<(d0) -> (d0 * 2)>,
      rhs_map = affine_map<(d0) -> (d0 * 2 + 1)>} : (index, index) -> ()
  return
}
