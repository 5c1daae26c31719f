// RUN: cc -shared -fPIC -I %root/include %S/Inputs/faulty.c -o %t.so
// DEFINE: %{opt} = tinyhlo-opt --load-pass-plugin=%t.so
// DEFINE: %{saving} = %{opt} --mlir-pass-pipeline-crash-reproducer=%t.saved

func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.addi %x, %zero : i32
  return %y : i32
}

// RUN: %{opt} %s --verify-roundtrip --canonicalize -o %t.out
// RUN: echo 'faulty.forgetful {size = 3}' | not %{opt} --verify-roundtrip 2> %t.errors
// RUN: echo 'faulty.noisy' | not %{opt} --verify-roundtrip 2>> %t.errors
// RUN: FileCheck %s --check-prefix=TRIP < %t.errors
// TRIP: error: the custom form reads back as another program
// TRIP: note: before: "faulty.forgetful"() {size = 3 : i64} : () -> ()
// TRIP: note: after:  "faulty.forgetful"() : () -> ()
// TRIP: error: the custom form cannot be read back

// What is dumped can be run, and dumps the same.
// RUN: %{opt} %s --inline=force --pass-pipeline='func.func(cse)' --prepare-hlo --dump-pass-pipeline \
// RUN:   -o %t.out 2> %t.pipeline
// RUN: FileCheck %s --check-prefix=PIPELINE < %t.pipeline
// RUN: %{opt} %s --pass-pipeline="$(cat %t.pipeline)" --dump-pass-pipeline 2>&1 -o %t.out \
// RUN:   | diff - %t.pipeline
// PIPELINE: builtin.module(inline{max-growth=4000000 force=true},func.func(cse),{{.*}}hlo-refine-shapes

// RUN: %{opt} %s --canonicalize --trace-patterns 2>&1 -o %t.out | FileCheck %s --check-prefix=TRACE
// TRACE: debugging.mlir:7:8: remark: pattern 'fold' rewrote 'arith.addi'
// TRACE: debugging.mlir:6:11: remark: pattern 'erase' rewrote 'arith.constant'

// RUN: tinyhlo-opt %S/Inputs/trace.mlir --algebraic-simplify --trace-patterns 2>&1 -o %t.out \
// RUN:   | FileCheck %S/Inputs/trace.mlir

// RUN: rm -f %t.saved && %{saving} %s --cse -o %t.out && test ! -e %t.saved
// RUN: not %{saving} %s --canonicalize --damage 2>&1 | FileCheck %s --check-prefixes=DUMP,SAVED
// RUN: not %{opt} %t.saved --run-reproducer 2>&1 | FileCheck %s --check-prefix=DUMP
// DUMP:      func.func @f(%arg0: i32) -> i32 {
// DUMP-NEXT:   return %arg0
// DUMP:      "func.func"() <{function_type
// DUMP:      debugging.mlir:5:1: error: 'func.func' op is damaged
// SAVED:     note: wrote a reproducer to

// RUN: rm %t.saved && not --crash %{saving} %s --damage=crash 2> %t.errors
// RUN: FileCheck %s --check-prefix=CRASH < %t.saved
// CRASH: arith.addi
// CRASH: pipeline: "builtin.module(damage{crash=true})"

// RUN: not %{opt} %s --run-reproducer -o %t.out < /dev/null 2> %t.errors
// RUN: grep 'is no reproducer' %t.errors
