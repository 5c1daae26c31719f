// Faulty ops, values and blocks get located errors.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{use of undeclared SSA value name '%x'}}
"any.use"(%x) : (i32) -> ()

// -----

// expected-note @+1 {{previously defined here}}
%x = "any.make"() : () -> i32
// expected-error @+1 {{redefinition of SSA value '%x'}}
%x = "any.make"() : () -> i32

// -----

// expected-note @+1 {{the definition is here}}
%x = "any.make"() : () -> i32
// expected-error @+1 {{'%x' is used as f32, but is defined as i32}}
"any.use"(%x) : (f32) -> ()

// -----

// expected-error @+1 {{'%x' is used as f32, but is defined as i32}}
"any.use"(%x) : (f32) -> ()
// expected-note @+1 {{the definition is here}}
%x = "any.make"() : () -> i32

// -----

%x = "any.make"() : () -> i32
// expected-error @+1 {{'%x' has no result #1}}
"any.use"(%x#1) : (i32) -> ()

// -----

%x = "any.make"() : () -> i32
// expected-error @+1 {{has 1 operand here, but 2 types}}
"any.use"(%x) : (i32, i32) -> ()

// -----

// expected-error @+1 {{has 1 result, but 2 are named}}
%x:2 = "any.make"() : () -> i32

// -----

"any.region"() ({
  %x = "any.make"() : () -> i32
}) : () -> ()
// expected-error @+1 {{use of undeclared SSA value name '%x'}}
"any.use"(%x) : (i32) -> ()

// -----

func.func @f() {
// expected-error @+1 {{reference to the undefined block '^gone'}}
  "any.branch"()[^gone] : () -> ()
}

// -----

func.func @f() {
^a:
  return
// expected-error @+1 {{redefinition of block '^a'}}
^a:
  return
}

// -----

func.func @f(%x: i32) {
// expected-error @+1 {{takes no label}}
^entry:
  return
}

// -----

// expected-error @+1 {{unknown op 'func.jump'}}
func.jump

// -----

// expected-error @+1 {{unknown op 'jump'}}
jump

// -----

// expected-error @+1 {{'any.op' has no custom syntax}}
any.op

// -----

// expected-error @+1 {{expected ':', but found}}
"any.op"()
"any.op"() : () -> ()

// -----

// expected-error @+1 {{has an empty body}}
func.func @f() {}

// -----

// expected-error @+1 {{duplicate key 'sym_name'}}
func.func private @f() attributes {sym_name = "g"}

// -----

func.func @f() {
// expected-error @+1 {{expected an op, but the text ends}}
  return
