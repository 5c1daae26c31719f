// RUN: tinyhlo-opt %s --reify-value-bounds --split-input-file --verify-diagnostics

func.func @no_bound(%a: index, %b: index) {
  %max = affine.max affine_map<(d0) -> (d0, 2)>(%a)
  // expected-error @below {{could not reify bound}}
  %0 = "test.reify_bound"(%max) {type = "UB"} : (index) -> index
  // expected-error @below {{could not reify bound}}
  %1 = "test.reify_bound"(%max) : (index) -> index
  %product = arith.muli %a, %b : index
  // expected-error @below {{could not reify bound}}
  %2 = "test.reify_bound"(%product) {type = "LB"} : (index) -> index
  return
}

// -----

// The size says that %n >= 0 only where its branch is taken.
func.func @facts_stay_in_their_branch(%n: index, %c: i1) {
  %zero = arith.constant 0 : index
  %either = scf.if %c -> index {
    %t = tensor.empty(%n) : tensor<?xf32>
    %size = tensor.dim %t, %zero : tensor<?xf32>
    scf.yield %size : index
  } else {
    scf.yield %n : index
  }
  // expected-error @below {{could not reify bound}}
  %0 = "test.reify_bound"(%either) {type = "LB", constant} : (index) -> index
  return
}

// -----

func.func @too_large() {
  %greatest = arith.constant 9223372036854775807 : index
  // expected-error @below {{could not reify bound}}
  %0 = "test.reify_bound"(%greatest) {type = "UB"} : (index) -> index
  return
}

// -----

func.func @malformed(%n: index, %t: tensor<?xf32>) {
  // expected-error @below {{needs 'type' to be "LB", "EQ" or "UB", but it is "GT"}}
  %0 = "test.reify_bound"(%n) {type = "GT"} : (index) -> index
  // expected-error @below {{needs 'dim' to be a dimension of tensor<?xf32>, but it is 1}}
  %1 = "test.reify_bound"(%t) {dim = 1} : (tensor<?xf32>) -> index
  // expected-error @below {{but has index and a 'dim'}}
  %2 = "test.reify_bound"(%n) {dim = 0} : (index) -> index
  // expected-error @below {{needs one operand and one result}}
  "test.reify_bound"(%n) : (index) -> ()
  // expected-error @below {{needs an index for each side}}
  "test.compare"(%n) : (index) -> ()
  // expected-error @below {{needs 'cmp' to be}}
  "test.compare"(%n, %n) {cmp = "NE"} : (index, index) -> ()
  return
}
