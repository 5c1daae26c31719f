// Blocks end in terminators, which fit their functions.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @f() {
// expected-error @+1 {{must be the last operation in its block}}
  return
  return
}

// -----

func.func @f() {
// expected-error @+1 {{but is not a terminator}}
  call @f() : () -> ()
}

// -----

// expected-error @+1 {{has an empty block}}
func.func @f(%x: i32) {
}

// -----

func.func @f() {
^entry:
// expected-error @+1 {{branches to the entry block}}
  "any.branch"()[^entry] : () -> ()
}

// -----

func.func @f(%x: i32) -> f32 {
// expected-error @+1 {{has the operands (i32), but @f returns (f32)}}
  return %x : i32
}

// -----

// expected-error @+1 {{must be directly inside a 'func.func'}}
func.return

// -----

// expected-error @+1 {{needs one block}}
"builtin.module"() ({}) : () -> ()
