// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics
// RUN: not tinyhlo-opt %S/Inputs/wrong_expectations.mlir --verify-diagnostics 2>&1 | FileCheck %s

// CHECK: :3:4: error: malformed expectation
// CHECK: :4:4: error: the expectation has an invalid regular expression
// CHECK: :2:1: error: unexpected error:
// CHECK: :1:4: error: expected warning "nonsense" was not produced

func.func private @f() // expected-note {{see existing symbol}}
// expected-error @+1 {{redefinition of symbol named 'f'}}
func.func private @f()

// -----

// expected-note @below {{see existing}}
// expected-error-re @+2 {{named '{{[a-z]{2}}}'}}
func.func private @ab()
func.func private @ab()

// -----

func.func private @f()
// expected-note @above {{see existing}}
func.func private @f()
// expected-error @-1 {{redefinition}}
