// DEFINE: %{x} = --input='dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>'
// RUN: rm -rf %t
// RUN: tinyhlo-run %s %{x} | FileCheck %s
// RUN: tinyhlo-run - %{x} -backend interp < %s | FileCheck %s
// RUN: tinyhlo-run %s %{x} --profile 2>&1 | FileCheck %s --check-prefix=PROFILE
// CHECK:      dense<{{\[}}[2, 4, 6], [8, 10, 12]]> : tensor<2x3xi32>
// CHECK-NEXT: dense<true> : tensor<i1>

// Results go to files, also in a benchmark, and serve as arguments again.
// RUN: tinyhlo-run %s %{x} --benchmark=3 --output-dir=%t/new/folder | FileCheck %s --check-prefix=TIMES
// RUN: tinyhlo-run %s --input=%t/new/folder/result0.npy | FileCheck %s --check-prefix=AGAIN
// TIMES: {"compile_ms": {{[0-9.]+}}, "run_ms": {{[0-9.]+}}}
// TIMES-NOT: dense
// AGAIN: dense<{{\[}}[4, 8, 12], [16, 20, 24]]>

// RUN: tinyhlo-run %s --entry=seven | FileCheck %s --check-prefix=SEVEN
// SEVEN: dense<7> : tensor<i8>

// Bad input has the status 1, and leaves no file.
// DEFINE: %{status} = sh -c 'tinyhlo-run "$@" 2>&1; echo status $?' sh %s
// RUN: %{status} | FileCheck %s --check-prefixes=COUNT,BAD
// RUN: %{status} --input='dense<1.0> : tensor<2x3xf32>' | FileCheck %s --check-prefixes=TYPE,BAD
// RUN: %{status} --input=%t/new/folder/result1.npy | FileCheck %s --check-prefixes=NPY,BAD
// RUN: %{status} --input=%t/missing.npy | FileCheck %s --check-prefixes=MISSING,BAD
// RUN: %{status} --input='dense<[1, 2> : tensor<2x3xi32>' | FileCheck %s --check-prefixes=SYNTAX,BAD
// RUN: %{status} --entry=eight | FileCheck %s --check-prefixes=ENTRY,BAD
// RUN: %{status} --entry=fails --output-dir=%t/none | FileCheck %s --check-prefixes=FAILS,BAD
// RUN: not test -e %t/none
// COUNT: error: 'func.func' op takes 1 argument, (tensor<?x3xi32>), but --input gives 0
// TYPE: takes a tensor<?x3xi32> as argument 0, but --input gives a tensor<2x3xf32>
// NPY: result1.npy{{.*}}tensor<?x3xi32>
// MISSING: error: cannot read {{.*}}missing.npy: No such file or directory
// SYNTAX: --input:1:8: error:
// ENTRY: error: there is no function @eight; the module defines @main, @seven, @fails

// RUN: %{status} --backend=llvm | FileCheck %s --check-prefixes=BACKEND,USAGE
// RUN: %{status} --benchmark=0 | FileCheck %s --check-prefix=USAGE
// RUN: %{status} --profile --backend=interp | FileCheck %s --check-prefix=USAGE
// BACKEND: --backend takes tcc, cc, interp, cuda or opencl, not 'llvm'
// USAGE: status 2

func.func @main(%x: tensor<?x3xi32>) -> (tensor<?x3xi32>, tensor<i1>) {
  %sum = stablehlo.add %x, %x : tensor<?x3xi32>
  %true = stablehlo.constant dense<true> : tensor<i1>
  return %sum, %true : tensor<?x3xi32>, tensor<i1>
}
// PROFILE: ms a call share GFLOP/s runs fusion or kernel

func.func private @seven() -> tensor<i8> {
  %r = stablehlo.constant dense<7> : tensor<i8>
  return %r : tensor<i8>
}

func.func @fails() -> tensor<i8> {
  %r = call @seven() : () -> tensor<i8>
  // FAILS: run.mlir:[[@LINE+1]]:3: error: {{.*}}check.expect_eq_const{{.*}}7{{.*}}8
  check.expect_eq_const %r, dense<8> : tensor<i8>
  return %r : tensor<i8>
}
// BAD: status 1
