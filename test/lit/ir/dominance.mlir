// A value must be defined before its uses, and within their reach.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @same_block() {
// expected-error @+1 {{operand #0 does not dominate this use}}
  "any.use"(%x) : (i32) -> ()
// expected-note @+1 {{the operand is defined here}}
  %x = "any.make"() : () -> i32
  return
}

// -----

func.func @one_of_two_paths() -> i32 {
  "any.branch"()[^left, ^join] : () -> ()
^left:
// expected-note @+1 {{the operand is defined here}}
  %x = "any.make"() : () -> i32
  "any.branch"()[^join] : () -> ()
^join:
// expected-error @+1 {{operand #0 does not dominate this use}}
  return %x : i32
}

// -----

func.func @own_result() {
// expected-note @+1 {{the operand is defined here}}
  %x = "any.region"() ({
// expected-error @+1 {{does not dominate this use}}
    "any.use"(%x) : (i32) -> ()
  }) : () -> i32
  return
}

// -----

func.func @sibling_region() {
  "any.regions"() ({
// expected-error @+1 {{is defined in a region that does not hold this use}}
    "any.use"(%x) : (i32) -> ()
  }, {
// expected-note @+1 {{the operand is defined here}}
    %x = "any.make"() : () -> i32
  }) : () -> ()
  return
}

// -----

// expected-note @+1 {{the operand is defined here}}
%x = "any.make"() : () -> i32
func.func @isolated() -> i32 {
// expected-error @+1 {{is defined outside 'func.func', which is isolated from above}}
  return %x : i32
}

// -----

// A module is a graph, and an isolated op may use a name again.
"any.use"(%x) : (i32) -> ()
%x = "any.make"() : () -> i32
func.func @shadow(%x: f32) -> f32 {
  return %x : f32
}
