// Symbols are distinct, and calls match what they call.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-note @+1 {{see existing symbol definition here}}
func.func private @g(i32) -> i32
// expected-error @+1 {{redefinition of symbol named 'g'}}
func.func private @g(i32) -> i32

// -----

// expected-error @+1 {{must be declared 'private'}}
func.func @f()

// -----

// expected-error @+1 {{has the visibility "secret"}}
module @m attributes {sym_visibility = "secret"} {}

// -----

func.func @f() {
// expected-error @+1 {{is no symbol table}}
  func.func private @g(i32) -> i32
  return
}

// -----

// expected-error @+1 {{calls @missing, which is not a function}}
func.call @missing() : () -> ()

// -----

func.func private @g(i32) -> i32
// expected-error @+1 {{has the operands (), but @g takes (i32)}}
%r = func.call @g() : () -> i32

// -----

func.func private @g(i32) -> i32
%x = "any.make"() : () -> i32
// expected-error @+1 {{has the results (f32), but @g returns (i32)}}
%r = func.call @g(%x) : (i32) -> f32

// -----

// expected-error @+1 {{attribute 'function_type' must be a function type}}
"func.func"() <{sym_name = "f", function_type = i32}> ({}) : () -> ()

// -----

// expected-error @+1 {{has the block arguments (), but @f takes (i32)}}
"func.func"() <{sym_name = "f", function_type = (i32) -> ()}> ({
  return
}) : () -> ()
