// RUN: tinyhlo-opt %s --pass-pipeline='builtin.module(func.func(cse), inline{max-growth=9})' \
// RUN:   --mlir-pass-statistics --mlir-timing 2>&1 > /dev/null | FileCheck %s
// CHECK:      'builtin.module' Pipeline
// CHECK-NEXT:   'func.func' Pipeline
// CHECK-NEXT:     cse
// CHECK-NEXT:       (S) 1 num-cse'd
// CHECK:      ms Parser
// CHECK:      ms inline
// CHECK:      ms Total

// RUN: tinyhlo-opt %s --cse --cse --symbol-dce --mlir-print-ir-before=symbol-dce \
// RUN:   --mlir-print-ir-after-all --mlir-print-ir-after-change 2>&1 > /dev/null \
// RUN:   | FileCheck %s --check-prefix=DUMP --implicit-check-not='IR Dump'
// DUMP: IR Dump After cse
// DUMP: return %0, %0
// DUMP: IR Dump Before symbol-dce

// RUN: not tinyhlo-opt %s --pass-pipeline='func.func(inline)' 2> %t
// RUN: not tinyhlo-opt %s --pass-pipeline='func.func(cse' 2>> %t
// RUN: not tinyhlo-opt %s --pass-pipeline='inlin' 2>> %t
// RUN: not tinyhlo-opt %s --inline=growth=1 2>> %t
// RUN: not tinyhlo-opt %s --inline=max-growth=lots 2>> %t
// RUN: FileCheck %s --check-prefix=BAD < %t
// BAD: 'func.func' op is not a symbol table
// BAD: expected ',' or ')' at column 14 of the pipeline 'func.func(cse'
// BAD: no pass is named 'inlin'; did you mean 'inline'?
// BAD: pass 'inline' has no option 'growth'; it has max-growth
// BAD: option 'max-growth' of pass 'inline' must be an integer, not 'lots'

func.func @f(%x: i32) -> (i32, i32) {
  %0 = arith.muli %x, %x : i32
  %1 = arith.muli %x, %x : i32
  return %0, %1 : i32, i32
}
